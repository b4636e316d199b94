#include "server/exec/batcher.h"

#include "server/device/streams.h"

#include <string.h>

/* Gathering this many calls takes several times as long as a launch. */
enum { ENOUGH_ITEMS = 256 };

void batcher_init(batcher *b, device *d)
{
    b->device = d;
    for (int i = 0; i < SHORT_LANES; i++) {
        batch_queue *q = &b->queues[i];
        q->lane = &d->lanes[i];
        q->launched = q->completed = q->count = q->weight = 0;
    }
}

void batcher_poll(batcher *b)
{
    for (batch_queue *q = b->queues; q < b->queues + SHORT_LANES; q++) {
        while (q->completed < q->launched &&
               q->lane->streams[QUEUE_RUN]->events_done >=
                   q->pending_ops[q->completed % MAX_BATCHES_UNDER_WAY].sequence) {
            q->completed++;
            q->lane->users--;
        }
    }
}

batch_queue *batcher_pick(batcher *b)
{
    return &b->queues[device_pick_lane(b->device, CLASS_SHORT) - b->queues[0].lane];
}

int batcher_weight(const primitive *p)
{
    return primitive_is_small_gemm(p)     ? 1
           : primitive_is_small_vector(p) ? MAX_BATCH / MAX_SMALL_VECTORS
                                          : LAUNCH_WEIGHT;
}

bool batcher_has_room(const batch_queue *q, int weight)
{
    return q->launched - q->completed < MAX_BATCHES_UNDER_WAY && q->weight + weight <= MAX_BATCH;
}

primitive *batcher_add(batch_queue *q, const primitive *p, int weight)
{
    q->weight += weight;
    /* For an assignment or a memcpy, the compiler emits `rep movsq`, which is slower than the C
     * library at this size. */
    memmove(&q->items[q->count], p, sizeof *p);
    q->items[q->count].scratch = q->lane->streams[QUEUE_RUN]->scratch;
    return &q->items[q->count++];
}

bool batcher_has_enough(const batcher *b)
{
    int count = 0;
    for (const batch_queue *q = b->queues; q < b->queues + SHORT_LANES; q++)
        count += q->count;
    return count >= ENOUGH_ITEMS;
}

bool batcher_launch(batcher *b)
{
    bool has_failed = false;
    for (batch_queue *q = b->queues; q < b->queues + SHORT_LANES; q++) {
        q->has_failed = false;
        if (q->count == 0)
            continue;
        stream *s = q->lane->streams[QUEUE_RUN];
        q->has_failed =
            device_run_batch(b->device, s, q->items, q->count, q->results, &q->error) != STATUS_OK;
        streams_track_batch(b->device, s, &q->pending_ops[q->launched++ % MAX_BATCHES_UNDER_WAY]);
        q->lane->users++;
        q->count = q->weight = 0;
        has_failed |= q->has_failed;
    }
    return !has_failed;
}
