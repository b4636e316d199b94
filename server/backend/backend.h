/* What the daemon needs from a device: memory, streams, copies and a few primitives.
 *
 * Back ends never validate. Everything is column-major, sizes are positive, and addresses come
 * from `alloc` or `pin`. Only the executor thread calls, except where noted. Work on a stream is
 * asynchronous and in order.
 *
 * A device error is sticky: from then on calls do nothing, no more marks are reached, and
 * `failure` says what happened. */
#ifndef SERVER_BACKEND_BACKEND_H
#define SERVER_BACKEND_BACKEND_H

#include "protocol/messages.h"
#include "protocol/region.h"
#include "server/backend/primitive.h"

typedef struct backend_stream backend_stream;

/* Nothing can be launched while the driver pins, so it may go in parts, which no copy may span. */
typedef struct {
    char *host;
    int64_t bytes, part_bytes;
} pin_range;

/* Work on a stream overtakes that on streams of a later class. */
typedef enum { CLASS_SHORT, CLASS_MIDDLING, CLASS_LONG } call_class;

typedef struct {
    device_info info;
    int64_t usable_bytes; /* the default cap on device memory */

    /* NULL when there is no memory. The contents are stale, maybe another client's. */
    void *(*alloc)(int64_t bytes);
    /* No stream may still be using it. */
    void (*free)(void *memory);
    /* Returns cached memory to the system. */
    void (*trim)(void);

    /* Makes host memory usable in copies, and gives its address there, or NULL.
     * These two are slow, and may be called from any thread. */
    void *(*pin)(pin_range range);
    void (*unpin)(pin_range range);

    /* Without `computes`, it takes only copies and OP_FILL. */
    backend_stream *(*stream_open)(call_class class, bool computes);
    void (*stream_close)(backend_stream *stream);
    void (*copy)(backend_stream *stream, const strided_copy *copy);
    void (*run)(backend_stream *stream, const primitive *p);

    /* Runs independent primitives on device memory, in any order or at once, and then a mark. */
    void (*run_batch)(backend_stream *stream, const primitive *items, int count);

    /* A mark is reached when the work before it has finished. Neither call blocks. */
    void (*mark)(backend_stream *stream);
    int64_t (*marks_reached)(backend_stream *stream);

    const char *(*failure)(void);
} backend;

/* A module exports one function of this type, under this name. The number changes with the structs
 * here, so a module from another build is refused. */
typedef const backend *backend_open(int device_index, failure *error);
#define BACKEND_ENTRY gpublas_backend_open_1
#define BACKEND_ENTRY_NAME "gpublas_backend_open_1"

#endif
