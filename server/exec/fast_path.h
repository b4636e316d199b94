/* The fast path takes a connection's calls straight from its ring to the batcher, with no job. It
 * is for short calls that are a single primitive on resident operands.
 *
 * It takes only calls that are plainly valid. Any other record becomes a job, which checks it fully
 * and can explain what is wrong. The session owns this state, and only the executor may call. */
#ifndef SERVER_EXEC_FAST_PATH_H
#define SERVER_EXEC_FAST_PATH_H

#include "server/exec/batcher.h"
#include "server/exec/buffers.h"
#include "server/exec/ring_reader.h"

enum { CACHED_PLANS = 16 };

/* What the validator and the planner made of a record's shape, which is all of a call but where its
 * arrays are. A loop repeats a few shapes, so they run only once for each. */
typedef struct {
    record_shape shape;
    unsigned
        absent; /* This has a bit for each array that is NULL, which map takes as a constant. */
    bool is_fast, is_small_vector;
    int weight;
    double estimate_us;
    primitive primitive;
    place places[PRIMITIVE_ARRAYS];
    struct {
        int64_t span_bytes, element_bytes; /* the span is 0 if the operand is not used */
        bool written;
        unsigned may_be; /* This has a bit for each earlier operand that it may coincide with. */
    } operands[RECORD_ARRAYS];
} cached_plan;

typedef struct {
    cached_plan plans[CACHED_PLANS];
    int last_used, last_made; /* A new plan replaces the one after `last_made`. */
    const buffer *recent[RECORD_ARRAYS];

    /* All of the connection's calls that are under way are in this one queue, whose stream keeps
     * them in order. */
    batch_queue *queue;

    /* How many batches it has joined, and how many of those have completed. */
    int64_t joined, finished;
    struct {
        int64_t number, records_taken;
        int weight;
    } batches[MAX_BATCHES_UNDER_WAY + 1];

    int first_item, item_count; /* its part of the last batch that it joined */
    int64_t declines_until;     /* the records before this number go back to be tried as jobs */
} fast_path;

typedef enum {
    FAST_PATH_DECLINED, /* the next record needs a job */
    FAST_PATH_LATER,    /* the fast path takes no more in this turn */
} fast_path_result;

/* Moves records, up to number `limit`, into this turn's batch. They are either independent, or a
 * chain of calls on small vectors, which run in order. Call it at most once a turn. */
fast_path_result fast_path_start(fast_path *path, batcher *b, ring_reader *r, int64_t limit,
                                 buffer_table *buffers);

/* Finds out what a failed `batcher_launch` means for this connection. Call it before the next one.
 *
 * If the back end refused this connection's last few records and launched all the others, the
 * refused ones go back into the ring, and jobs try them again. Any other failure may have changed
 * an output, or let a later call run after a failed one. The connection must then end, and this
 * returns the cause. Otherwise it returns NULL. */
const failure *fast_path_check_launch(fast_path *path, ring_reader *r);

/* Completes the records whose batches have run, and returns true if there were any. */
bool fast_path_finish(fast_path *path, ring_reader *r, const buffer_table *buffers);

static inline bool fast_path_is_idle(const fast_path *path)
{
    return path->joined == path->finished;
}

/* Call this before a buffer is freed, as the fast path caches pointers to buffers. */
void fast_path_forget_buffers(fast_path *path);

#endif
