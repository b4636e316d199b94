/* The back end in use, with the streams and pinned buffers that all clients share.
 * The main thread opens and closes it; in between it is the executor's. */
#ifndef SERVER_DEVICE_H
#define SERVER_DEVICE_H

#include "server/backend/backend.h"
#include "server/plan/plan.h"
#include "server/worker.h"

typedef enum { BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU } backend_choice;

/* Eight streams in all, which is as many hardware queues as CUDA opens by default. */
enum { LONG_LANES = 2, SHORT_LANES = 2, STREAM_COUNT = LONG_LANES * QUEUE_COUNT + SHORT_LANES };
enum { BOUNCE_COUNT = 32, BOUNCE_BYTES = 256 << 10 };

typedef struct {
    backend_stream *handle;
    int64_t marked, reached;
} stream;

/* The streams for a plan's three queues. No stream waits on a client, so calls can share a lane.
 * A short lane has a single, urgent stream. */
typedef struct {
    stream *streams[QUEUE_COUNT];
    bool is_short;
    int users;
} lane;

typedef struct {
    const backend *backend;
    char note[256]; /* why `auto` fell back to the CPU */
    stream streams[STREAM_COUNT];
    lane lanes[LONG_LANES + SHORT_LANES];

    /* Inline operands are in pageable memory, so they cross through these pinned buffers. */
    char *bounce_host, *bounce_mapped;
    uint64_t bounce_free;

    worker chores; /* pins, unpins and unmaps, which are too slow for the loop or the executor */
} device;

/* Returns once the back end has been warmed up. */
status device_open(device *d, backend_choice choice, int index, failure *error);
void device_close(device *d);

/* Updates every stream's `reached`; true if one moved. */
bool device_poll(device *d);

/* The value that `reached` has once the stream's work so far is finished. */
int64_t device_mark(device *d, stream *s);

/* The least busy lane of the kind. The caller counts itself in `users`. */
lane *device_pick_lane(device *d, bool is_short);

/* Takes a member of a set of free buffers, or gives -1. */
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
