/* The back end in use, with the streams and buffers that all clients share. The main thread opens
 * and closes the device. In between, only the executor may use it. */
#ifndef SERVER_DEVICE_DEVICE_H
#define SERVER_DEVICE_DEVICE_H

#include "server/backend/backend.h"
#include "server/device/counters.h"
#include "server/device/demand.h"
#include "server/device/solver_lanes.h"
#include "server/device/unpin_queue.h"
#include "server/sched/fairness.h"

/* The device's `lanes` are in this order. */
enum { SHORT_LANES = 4, MEDIUM_LANES = 1, LONG_LANES = 2 };
enum { STREAM_COUNT = SHORT_LANES + (MEDIUM_LANES + LONG_LANES) * QUEUE_COUNT };
enum { BOUNCE_COUNT = 32, BOUNCE_BYTES = 256 << 10 };
enum { WORKSPACE_SLAB_COUNT = 32, WORKSPACE_SLAB_BYTES = 512 << 10 };

/* Each stream has this much scratch for its primitives. One that needs more gets its own. */
enum { STREAM_SCRATCH_BYTES = 32 << 10 };

#define ALL_BOUNCE_BYTES ((int64_t)BOUNCE_COUNT * BOUNCE_BYTES)
#define ALL_SLAB_BYTES ((int64_t)WORKSPACE_SLAB_COUNT * WORKSPACE_SLAB_BYTES)

/* A copy, primitive or batch that is queued on a stream and has not yet been seen to finish. */
typedef struct pending_op {
    STAILQ_ENTRY(pending_op) link;
    user_clock *owner;
    usage *usage; /* that of the owner's connection */
    queue_id kind;
    float estimate_us;
    int64_t sequence; /* It has finished when its stream's `events_done` reaches this. */
} pending_op;

typedef struct {
    backend_stream *handle;
    char *scratch;

    /* The plan's queue that this stream serves. A call that moves little data puts its copies on
     * the QUEUE_RUN stream too. */
    queue_id queue;
    call_class class; /* the class of its lane */
    int64_t events_recorded, events_done;
    STAILQ_HEAD(, pending_op) pending_ops;
    int64_t head_since_us;
    overlap head_overlap;
    int stalled_s;
} stream;

/* A lane is one stream for each of a plan's three queues. No stream ever waits for a client, so any
 * number of calls can share a lane. A short lane uses a single stream for all three. */
typedef struct {
    stream *streams[QUEUE_COUNT];
    call_class class;
    int users;
} lane;

typedef struct {
    backend *backend;
    failure fault;  /* the sticky error, once there has been one */
    char note[256]; /* why `auto` fell back to the CPU */
    device_rates rates;
    stream streams[STREAM_COUNT];
    lane lanes[SHORT_LANES + MEDIUM_LANES + LONG_LANES];
    solver_lanes solver_lanes;

    /* Inline operands are in pageable memory, so they cross through these pinned buffers. */
    char *bounce_host, *bounce_mapped;
    uint64_t bounce_free;

    /* These blocks of device memory are allocated once, so that a small call needs no
     * allocation. */
    char *slabs;
    uint64_t slabs_free;

    demand demand; /* how much of the back end's memory has been needed lately */

    /* This thread pins and unmaps memory, which is too slow for the loop or the executor. */
    worker pin_worker;
    unpin_queue unpin_queue;
    fairness fairness;

    /* Until then, some request is waiting for memory, so new calls take as little as they can. */
    int64_t memory_pressure_until_us;
    counters counters;
} device;

static inline bool device_has_failed(const device *d)
{
    return d->fault.code != STATUS_OK;
}

static inline int64_t device_now_us(const device *d)
{
    return d->fairness.now_us;
}

/* These five call the back end's functions of the same names. */
static inline status device_supports(const device *d, const primitive *p, failure *error)
{
    return d->backend->ops->supports(d->backend, p, error);
}

static inline int64_t device_scratch_bytes(const device *d, const primitive *p)
{
    return d->backend->ops->scratch_bytes(d->backend, p);
}

static inline status device_copy(device *d, stream *s, const strided_copy *copy, failure *error)
{
    return d->backend->ops->copy(d->backend, s->handle, copy, error);
}

static inline status device_run(device *d, stream *s, const primitive *p, failure *error)
{
    return d->backend->ops->run(d->backend, s->handle, p, error);
}

static inline status device_run_batch(device *d, stream *s, const primitive *items, int count,
                                      status *results, failure *error)
{
    return d->backend->ops->run_batch(d->backend, s->handle, items, count, results, error);
}

/* Allocates from the back end, and gives NULL if there is no memory. */
char *device_alloc(device *d, int64_t bytes);
void device_free(device *d, char *memory, int64_t bytes);

/* Gives a call its workspace, which is a slab if that is large enough. It gives NULL if there is no
 * memory. */
char *device_take_workspace(device *d, int64_t bytes);
void device_return_workspace(device *d, char *workspace, int64_t bytes);

/* Gives the least busy lane of this class. The caller adds itself to the lane's `users`. */
lane *device_pick_lane(device *d, call_class class);

/* A set of free buffers has one bit for each. This takes a member of the set, or gives -1. */
static inline int take_free(uint64_t *free_set)
{
    const int index = __builtin_ffsll((long long)*free_set) - 1;
    *free_set &= *free_set - 1;
    return index;
}

static inline void give_back(uint64_t *free_set, int index)
{
    *free_set |= UINT64_C(1) << index;
}

static inline uint64_t all_free(int count)
{
    return UINT64_MAX >> (64 - count);
}

#endif
