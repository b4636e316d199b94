/* What the daemon needs from a device: memory, streams, copies and a few primitives. A back end
 * embeds this struct first in a struct of its own, and each function gets that instance.
 *
 * Back ends never validate. Everything is column-major, sizes are positive, and addresses come
 * from `alloc` or `pin`. Only the executor thread calls, except where noted. Work on a stream is
 * asynchronous, and runs in the order in which it was queued.
 *
 * A function that can fail returns a status, and writes a sentence to `error`. Most errors concern
 * only the work that was being queued:
 *
 *      STATUS_UNSUPPORTED                  the device cannot do this, and nothing was queued
 *      STATUS_NO_MEMORY, STATUS_SYSTEM     a part of the work may have been queued
 *
 * STATUS_DEVICE is a sticky error, which leaves the device unusable. From then on, no more events
 * are done, and `check` returns that error. */
#ifndef SERVER_BACKEND_BACKEND_H
#define SERVER_BACKEND_BACKEND_H

#include "protocol/call/region.h"
#include "protocol/wire/messages.h"
#include "server/backend/lapack_call.h"
#include "server/backend/primitive.h"

typedef struct backend backend;
typedef struct backend_stream backend_stream;

/* Nothing can be launched while the driver pins memory, so a range may be pinned in parts of
 * `part_bytes`. No copy may span two parts. */
typedef struct {
    char *host;
    int64_t bytes, part_bytes;
} pin_range;

/* How long a call is expected to take. A stream of a shorter class overtakes one of a longer. */
typedef enum { CLASS_SHORT, CLASS_MEDIUM, CLASS_LONG } call_class;

/* A stream for LAPACK, whose routines block for seconds or minutes. The thread that opens one has
 * it to itself, and its work runs in order. A back end embeds this first in a struct of its own. */
typedef struct solver_stream {
    const struct solver_stream_ops *ops;
} solver_stream;

typedef struct solver_stream_ops {
    /* The primitive may still be running when this returns. */
    status (*run)(solver_stream *self, const primitive *p, failure *error);

    /* Waits for all earlier work, and then copies between device memory and ordinary memory. With 0
     * bytes it only waits. */
    status (*copy)(solver_stream *self, void *to, const void *from, int64_t bytes, failure *error);

    /* Sets the sizes of the call's workspace. The call need have no arrays yet. */
    status (*measure_lapack)(solver_stream *self, lapack_call *c, failure *error);

    /* Returns when the routine has finished. */
    status (*run_lapack)(solver_stream *self, lapack_call *c, failure *error);

    /* Any thread may call this, once the stream's own has ended. */
    void (*close)(solver_stream *self);
} solver_stream_ops;

typedef struct {
    /* Whether it can run this operation on these types. The primitive has no arrays yet. */
    status (*supports)(backend *self, const primitive *p, failure *error);

    /* How much device memory `p->scratch` must have while this primitive runs. Any thread may
     * call. */
    int64_t (*scratch_bytes)(backend *self, const primitive *p);

    /* The default limit on device memory. Call it after warming up, as that takes some. */
    int64_t (*usable_bytes)(backend *self);

    /* The new memory's contents are stale, and may be another client's. */
    status (*alloc)(backend *self, int64_t bytes, char **memory, failure *error);

    /* No stream may still be using the memory. `bytes` is what `alloc` was asked for. */
    void (*free)(backend *self, char *memory, int64_t bytes);

    /* Returns cached memory to the system, until it holds `keep_bytes` with what is in use. */
    void (*trim)(backend *self, int64_t keep_bytes);

    /* Makes host memory usable in copies, and gives its address there. These two are slow, and any
     * thread may call them. */
    status (*pin)(backend *self, pin_range range, char **pinned, failure *error);
    void (*unpin)(backend *self, pin_range range);

    /* Without `computes`, the stream takes only copies and OP_FILL. */
    status (*stream_open)(backend *self, call_class class, bool computes, backend_stream **stream,
                          failure *error);
    void (*stream_close)(backend *self, backend_stream *stream);

    status (*copy)(backend *self, backend_stream *stream, const strided_copy *copy, failure *error);
    status (*run)(backend *self, backend_stream *stream, const primitive *p, failure *error);

    /* Runs primitives on device memory, and records an event after them. One that `follows` runs
     * after the one before it, and the rest may run in any order or at once. They may share their
     * scratch. If any fails, `results` gets the status of each. */
    status (*run_batch)(backend *self, backend_stream *stream, const primitive *items, int count,
                        status *results, failure *error);

    /* An event is done when the work before it on its stream has finished. `events_done` counts all
     * that ever were. Neither function blocks, and both fail only with a sticky error. */
    status (*record_event)(backend *self, backend_stream *stream, failure *error);
    status (*events_done)(backend *self, backend_stream *stream, int64_t *count, failure *error);

    /* This may load a large library, so a thread other than the executor calls it. */
    status (*solver_stream_open)(backend *self, solver_stream **stream, failure *error);

    /* Gives the sticky error, if there has been one. */
    status (*check)(backend *self, failure *error);

    /* Frees the instance. Its streams must be closed, and its memory freed. */
    void (*close)(backend *self);
} backend_ops;

struct backend {
    const backend_ops *ops;
    device_info info;
    bool takes_host_memory;    /* it is a GPU whose memory is the machine's RAM */
    bool loads_kernels_lazily; /* so it must be warmed up before clients come */
};

/* A module exports one function of this type, under this name. The number changes with the structs
 * here, so a module from another build is refused. */
typedef status backend_open(int device_index, backend **opened, failure *error);
#define BACKEND_ENTRY gpublas_backend_open_4
#define BACKEND_ENTRY_NAME "gpublas_backend_open_4"

#endif
