/* Gathers the small calls that all connections make in one turn of the executor, and launches them
 * together, as one batch for each short lane. Nothing waits for a batch to fill, so batches grow
 * only when calls come faster than the device takes them. Only the executor may call. */
#ifndef SERVER_EXEC_BATCHER_H
#define SERVER_EXEC_BATCHER_H

#include "server/device/device.h"

typedef struct {
    lane *lane;
    int count, weight; /* of the batch being gathered */
    int64_t launched, completed;
    pending_op pending_ops[MAX_BATCHES_UNDER_WAY];
    primitive items[MAX_BATCH];

    /* How the last `batcher_launch` went. The rest is filled in only if some item failed. */
    bool has_failed;
    status results[MAX_BATCH];
    failure error;
} batch_queue;

typedef struct {
    device *device;
    batch_queue queues[SHORT_LANES];
    plan scratch_plan; /* The fast path plans a call here, to find out whether it is a single
                          primitive. */
} batcher;

void batcher_init(batcher *b, device *d);

/* Notes which batches have completed. Call it at the start of a turn, after `streams_poll`. */
void batcher_poll(batcher *b);

/* Gives the queue with the least work under way. */
batch_queue *batcher_pick(batcher *b);

/* Gives how much of a batch this primitive takes up. A batch holds a weight of MAX_BATCH. */
int batcher_weight(const primitive *p);

bool batcher_has_room(const batch_queue *q, int weight);

/* Adds a copy of the primitive to the batch, and returns it so that the caller can set its arrays.
 * If the queue's `launched` is 7 now, the primitive has run once `completed` reaches 8. */
primitive *batcher_add(batch_queue *q, const primitive *p, int weight);

/* Whether so many calls have been gathered that the device should start on them before the turn
 * ends. */
bool batcher_has_enough(const batcher *b);

/* Launches the batches that have been gathered, and returns false if any item failed. Call it at
 * the end of a turn, if not sooner. */
bool batcher_launch(batcher *b);

#endif
