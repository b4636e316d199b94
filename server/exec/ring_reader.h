/* The daemon's side of one connection's ring, whose layout is in protocol/wire/ring.h. The client
 * can change the ring at any moment, so each record is copied before it is read. Only the executor
 * may call. */
#ifndef SERVER_EXEC_RING_READER_H
#define SERVER_EXEC_RING_READER_H

#include "protocol/wire/ring.h"
#include "server/exec/host_mapping.h"
#include "server/exec/job.h"

typedef struct {
    int socket;
    host_mapping *mapping;
    ring *shared;    /* NULL until the client sends its ring */
    bool is_shut;    /* no more records are taken */
    bool has_failed; /* all of its records are completed, and their error stays */
    int64_t posted, prefetched, taken, completed, published;
    int64_t busy_at_us;

    /* The loop thread reads this count of records that are posted and not yet completed. */
    atomic_int unfinished;
} ring_reader;

/* Carries out the `ring` request. */
void ring_reader_open(ring_reader *r, device *d, account *a, job *j);
void ring_reader_close(ring_reader *r);

/* The executor calls this for every ring before it reads any, so that their cache misses
 * overlap. */
static inline void ring_reader_prefetch(const ring_reader *r)
{
    if (r->shared)
        __builtin_prefetch(&r->shared->posted);
}

/* Gives the number of records that the client has posted so far. */
int64_t ring_reader_look(ring_reader *r);

/* Copies the first record that has not been taken. There must be one. */
void ring_reader_peek(ring_reader *r, ring_record *out);

/* Copies all of that record but its shape, and says whether it has this one. */
bool ring_reader_peek_if_same(ring_reader *r, const record_shape *shape, ring_record *out);

/* Takes that record, and turns it into a job. */
void ring_reader_take_job(ring_reader *r, job *out);

/* Completes the oldest unfinished record, with the outcome of its job. */
void ring_reader_answer(ring_reader *r, const job *j);

/* Completes the records before this number, which have all run. */
void ring_reader_complete(ring_reader *r, int64_t count);

/* Completes all that is posted, with a failure that ends the connection. Whatever becomes of those
 * records afterwards, the client is told nothing more. */
void ring_reader_fail(ring_reader *r, const failure *cause);

/* Lets the client see which records are completed, and wakes it if it has asked for that. */
void ring_reader_publish(ring_reader *r, int64_t now_us);

/* Call this when the ring has no work. It returns true if the executor can stop polling, because
 * the client will send `wake` with its next record. */
bool ring_reader_stop_polling(ring_reader *r, int64_t now_us);

#endif
