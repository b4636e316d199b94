#include "server/backend/cpu/cpu.h"

#include "protocol/os/huge_pages.h"
#include "protocol/os/machine_limits.h"
#include "server/backend/cpu/kernels.h"
#include "server/backend/cpu/lapack.h"
#include "server/backend/cpu/openblas.h"
#include "server/backend/cpu/views.h"
#include "server/util/worker.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The table of functions fixes their parameters, and this back end has no use for many of them. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

typedef struct {
    worker_task task;
    backend_stream *stream;
    union {
        strided_copy copy;
        primitive primitive;
    };
} command;

struct backend_stream {
    worker worker;
    _Atomic int64_t events_done;
    command spare; /* A command goes here when malloc fails. */
    atomic_bool spare_is_taken;
};

static bool is_for_openblas(const primitive *p)
{
    return primitive_kind_of(p) == OP_KIND_BLAS;
}

static status cpu_supports(backend *self, const primitive *p, failure *error)
{
    if (p->is_emulated || (is_for_openblas(p) && !openblas_has(p)))
        return fail(error, STATUS_UNSUPPORTED, "the CPU back end cannot do this operation");
    return STATUS_OK;
}

static int64_t cpu_scratch_bytes(backend *self, const primitive *p)
{
    return is_for_openblas(p) ? openblas_scratch_bytes(p) : 0;
}

static int64_t cpu_usable_bytes(backend *self)
{
    return self->info.memory_bytes / 2;
}

static status cpu_alloc(backend *self, int64_t bytes, char **memory, failure *error)
{
    if (posix_memalign((void **)memory, 256, (size_t)bytes + OPENBLAS_SLACK_BYTES) != 0)
        return fail(error, STATUS_NO_MEMORY, "out of memory");
    huge_pages_advise(*memory, bytes);
    return STATUS_OK;
}

static void cpu_free(backend *self, char *memory, int64_t bytes)
{
    free(memory);
}

static void cpu_trim(backend *self, int64_t keep_bytes)
{
    malloc_trim(0);
}

static status cpu_pin(backend *self, pin_range range, char **pinned, failure *error)
{
    *pinned = range.host;
    return STATUS_OK;
}

static void cpu_unpin(backend *self, pin_range range)
{
}

static status cpu_stream_open(backend *self, call_class class, bool computes,
                              backend_stream **stream, failure *error)
{
    backend_stream *opened = calloc(1, sizeof *opened);
    if (!opened || !worker_start(&opened->worker, "cpu-stream")) {
        free(opened);
        return fail(error, STATUS_SYSTEM, "making a stream: cannot start a thread");
    }
    *stream = opened;
    return STATUS_OK;
}

static void cpu_stream_close(backend *self, backend_stream *stream)
{
    worker_stop(&stream->worker);
    free(stream);
}

/* Host memory comes back as other calls end, so running out of it only makes this wait. */
static void enqueue(backend_stream *stream, const command *wanted, void (*run)(worker_task *))
{
    command *queued;
    while (!(queued = malloc(sizeof *queued)) && atomic_exchange(&stream->spare_is_taken, true))
        usleep(1000);
    queued = queued ? queued : &stream->spare;
    *queued = *wanted;
    queued->stream = stream;
    worker_post(&stream->worker, &queued->task, run);
}

static void retire(command *done)
{
    if (done == &done->stream->spare)
        done->stream->spare_is_taken = false;
    else
        free(done);
}

static void do_copy(worker_task *task)
{
    strided_copy_run(((command *)task)->copy);
    retire((command *)task);
}

void cpu_run_now(const primitive *p)
{
    if (is_for_openblas(p))
        openblas_run(p);
    else if (primitive_kind_of(p) == OP_KIND_VIEW)
        cpu_views_run(p);
    else
        cpu_kernel_run(p);
}

static void do_primitive(worker_task *task)
{
    cpu_run_now(&((command *)task)->primitive);
    retire((command *)task);
}

static void do_event(worker_task *task)
{
    ((command *)task)->stream->events_done++;
    retire((command *)task);
}

static status cpu_copy(backend *self, backend_stream *stream, const strided_copy *copy,
                       failure *error)
{
    enqueue(stream, &(command){.copy = *copy}, do_copy);
    return STATUS_OK;
}

static status cpu_run(backend *self, backend_stream *stream, const primitive *p, failure *error)
{
    enqueue(stream, &(command){.primitive = *p}, do_primitive);
    return STATUS_OK;
}

static status cpu_record_event(backend *self, backend_stream *stream, failure *error)
{
    enqueue(stream, &(command){.stream = stream}, do_event);
    return STATUS_OK;
}

/* The items run last to first wherever they may, so that a batch that is not independent gives
 * wrong results here too, where the tests see it. */
static status cpu_run_batch(backend *self, backend_stream *stream, const primitive *items,
                            int count, status *results, failure *error)
{
    for (int start = count - 1, end = count; start >= 0; start--) {
        if (start > 0 && items[start].follows)
            continue;
        for (int i = start; i < end; i++)
            cpu_run(self, stream, &items[i], error);
        end = start;
    }
    return cpu_record_event(self, stream, error);
}

static status cpu_events_done(backend *self, backend_stream *stream, int64_t *count, failure *error)
{
    *count = stream->events_done;
    return STATUS_OK;
}

static status solver_run(solver_stream *self, const primitive *p, failure *error)
{
    cpu_run_now(p);
    return STATUS_OK;
}

static status solver_copy(solver_stream *self, void *to, const void *from, int64_t bytes,
                          failure *error)
{
    if (bytes > 0)
        memcpy(to, from, (size_t)bytes);
    return STATUS_OK;
}

static status solver_measure_lapack(solver_stream *self, lapack_call *c, failure *error)
{
    return lapack_measure(c, error);
}

static status solver_run_lapack(solver_stream *self, lapack_call *c, failure *error)
{
    lapack_run(c);
    return STATUS_OK;
}

static void solver_close(solver_stream *self)
{
}

/* The caller's own thread does the work, so every solver can have the same stream. */
static status cpu_solver_stream_open(backend *self, solver_stream **stream, failure *error)
{
    static const solver_stream_ops ops = {solver_run, solver_copy, solver_measure_lapack,
                                          solver_run_lapack, solver_close};
    static solver_stream only = {&ops};
    *stream = &only;
    return STATUS_OK;
}

static status cpu_check(backend *self, failure *error)
{
    return STATUS_OK;
}

static void cpu_close(backend *self)
{
    free(self);
}

status cpu_backend_open(int device_index, backend **opened, failure *error)
{
    static const backend_ops ops = {
        .supports = cpu_supports,
        .scratch_bytes = cpu_scratch_bytes,
        .usable_bytes = cpu_usable_bytes,
        .alloc = cpu_alloc,
        .free = cpu_free,
        .trim = cpu_trim,
        .pin = cpu_pin,
        .unpin = cpu_unpin,
        .stream_open = cpu_stream_open,
        .stream_close = cpu_stream_close,
        .copy = cpu_copy,
        .run = cpu_run,
        .run_batch = cpu_run_batch,
        .record_event = cpu_record_event,
        .events_done = cpu_events_done,
        .solver_stream_open = cpu_solver_stream_open,
        .check = cpu_check,
        .close = cpu_close,
    };
    backend cpu = {.ops = &ops,
                   .info = {.backend = "cpu", .memory_bytes = machine_usable_ram_bytes()}};
    if (openblas_load(&cpu.info, error) != STATUS_OK)
        return error->code;
    *opened = malloc(sizeof cpu);
    if (!*opened)
        return fail(error, STATUS_NO_MEMORY, "out of memory");
    **opened = cpu;
    return STATUS_OK;
}
// NOLINTEND(misc-unused-parameters)
