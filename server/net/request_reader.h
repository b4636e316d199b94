/* Turns a connection's bytes and descriptors into jobs, which are decoded and validated. Memory for
 * a payload is reserved before the payload is read. Only the loop thread may call. */
#ifndef SERVER_NET_REQUEST_READER_H
#define SERVER_NET_REQUEST_READER_H

#include "protocol/os/channel.h"
#include "server/exec/job.h"
#include "server/net/deferred_free.h"

enum { MAX_UNCLAIMED_DESCRIPTORS = 4 };

typedef struct {
    channel *channel;
    account *account;
    deferred_free *deferred_free;

    bool greeted, at_end, too_many_descriptors;
    int64_t allowance_bytes; /* what may still be read in this turn of the loop */
    int64_t total_bytes;     /* read so far */
    int64_t cutoff_bytes;    /* no request that starts here or later is read */
    int descriptors[MAX_UNCLAIMED_DESCRIPTORS], descriptor_count;

    /* A connection's first job is not charged, so a user at the limit can still make progress. */
    int held_jobs, charged_jobs;
    int64_t inline_bytes;
    job *partial;
    bool has_room; /* memory is reserved for the partial job's payloads */
    int64_t received_bytes;
    framer framer;
} request_reader;

typedef enum {
    READ_JOB,
    READ_WAKE, /* the ring has records */
    READ_NEEDS_BYTES,
    READ_NEEDS_MEMORY, /* try again when a payload has been freed */
    READ_NEEDS_ANSWER, /* try again when one of its jobs has been released */
    READ_ENDED,
} read_result;

void request_reader_init(request_reader *reader, channel *from, account *a, deferred_free *d);
void request_reader_destroy(request_reader *reader);

/* Lets the reader take a bounded amount more, so that one client cannot hold up the loop. */
void request_reader_new_turn(request_reader *reader);

/* Reads up to the next job. A job whose reply is marked fatal is the last one. */
read_result request_reader_next(request_reader *reader, job **out);

/* Whether the reader has a part of a request, and is waiting for the rest. */
static inline bool request_reader_is_midway(const request_reader *reader)
{
    return reader->partial || framer_buffered_bytes(&reader->framer) > 0;
}

/* Ends the stream after the requests that the client has sent, or begun to send, by now. */
void request_reader_cut_off(request_reader *reader);

/* Frees a job and all that it holds. It returns true if that released memory for which others may
 * wait. */
bool request_reader_release(request_reader *reader, job *j);

#endif
