#include "server/device/open.h"

#include "server/backend/cpu/cpu.h"
#include "server/device/calibration.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static backend *open_cuda(int index, failure *error)
{
    char program[PATH_MAX], path[PATH_MAX + 64];
    if (!realpath("/proc/self/exe", program)) {
        failure_set(error, STATUS_SYSTEM, "", "cannot find this program: %s", strerror(errno));
        return NULL;
    }
    snprintf(path, sizeof path, "%s/" CUDA_MODULE_FROM_BIN, dirname(program));
    if (access(path, F_OK) != 0) {
        failure_set(error, STATUS_UNSUPPORTED, "", "gpublas was built without the CUDA Toolkit");
        return NULL;
    }
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const union {
        void *symbol;
        backend_open *open;
    } entry = {module ? dlsym(module, BACKEND_ENTRY_NAME) : NULL};
    if (!entry.open) {
        failure_set(error, STATUS_SYSTEM, "", "%s", dlerror());
        return NULL;
    }
    backend *opened = NULL;
    return entry.open(index, &opened, error) == STATUS_OK ? opened : NULL;
}

static backend *open_cpu(failure *error)
{
    backend *opened = NULL;
    return cpu_backend_open(0, &opened, error) == STATUS_OK ? opened : NULL;
}

/* A few copies run as kernels, and they must not wait behind a long one, so streams for copies get
 * the highest priority. */
static bool open_stream(device *d, stream *s, call_class class, queue_id queue, failure *error)
{
    const bool computes = queue == QUEUE_RUN;
    s->queue = queue;
    s->class = class;
    STAILQ_INIT(&s->pending_ops);
    if (d->backend->ops->stream_open(d->backend, computes ? class : CLASS_SHORT, computes,
                                     &s->handle, error) != STATUS_OK)
        return false;
    s->scratch = device_alloc(d, STREAM_SCRATCH_BYTES);
    if (!s->scratch)
        failure_set(error, STATUS_NO_MEMORY, "", "not enough memory to start");
    return s->scratch;
}

static bool open_lanes(device *d, failure *error)
{
    stream *next = d->streams;
    for (int i = 0; i < COUNT_OF(d->lanes); i++) {
        lane *l = &d->lanes[i];
        l->class = i < SHORT_LANES                  ? CLASS_SHORT
                   : i < SHORT_LANES + MEDIUM_LANES ? CLASS_MEDIUM
                                                    : CLASS_LONG;
        if (l->class == CLASS_SHORT) {
            l->streams[QUEUE_UP] = l->streams[QUEUE_RUN] = l->streams[QUEUE_DOWN] = next;
            if (!open_stream(d, next++, l->class, QUEUE_RUN, error))
                return false;
            continue;
        }
        for (queue_id queue = 0; queue < QUEUE_COUNT; queue++) {
            l->streams[queue] = next;
            if (!open_stream(d, next++, l->class, queue, error))
                return false;
        }
    }
    return true;
}

static pin_range bounce_range(const device *d)
{
    return (pin_range){d->bounce_host, ALL_BOUNCE_BYTES, ALL_BOUNCE_BYTES};
}

static void stop(device *d)
{
    for (stream *s = d->streams; s < d->streams + STREAM_COUNT; s++) {
        if (s->handle)
            d->backend->ops->stream_close(d->backend, s->handle);
        if (s->scratch)
            device_free(d, s->scratch, STREAM_SCRATCH_BYTES);
    }
    if (d->slabs)
        device_free(d, d->slabs, ALL_SLAB_BYTES);
    if (d->bounce_mapped)
        d->backend->ops->unpin(d->backend, bounce_range(d));
    if (d->bounce_host != MAP_FAILED)
        munmap(d->bounce_host, ALL_BOUNCE_BYTES);
    d->backend->ops->close(d->backend);
}

static bool start(device *d, backend *chosen, fp64_choice fp64, failure *error)
{
    if (!chosen)
        return false;
    *d = (device){.backend = chosen,
                  .bounce_free = all_free(BOUNCE_COUNT),
                  .slabs_free = all_free(WORKSPACE_SLAB_COUNT)};
    d->bounce_host =
        mmap(NULL, ALL_BOUNCE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (d->bounce_host != MAP_FAILED)
        chosen->ops->pin(chosen, bounce_range(d), &d->bounce_mapped, error);
    d->slabs = device_alloc(d, ALL_SLAB_BYTES);
    if (!d->slabs || !d->bounce_mapped)
        failure_set(error, STATUS_NO_MEMORY, "", "not enough memory to start");
    else if (open_lanes(d, error) && calibrate(d, fp64, error))
        return true;
    error->code = STATUS_DEVICE;
    stop(d);
    return false;
}

status device_open(device *d, backend_choice choice, int index, fp64_choice fp64, failure *error)
{
    failure no_gpu = {.message = "the daemon was started with --backend cpu"};
    if (choice == BACKEND_CPU || !start(d, open_cuda(index, &no_gpu), fp64, &no_gpu)) {
        if (choice == BACKEND_CUDA || fp64 == FP64_EMULATED)
            return fail(error, STATUS_DEVICE, "cannot use the CUDA back end%s: %s",
                        fp64 == FP64_EMULATED ? " for --fp64 emulated" : "", no_gpu.message);
        if (!start(d, open_cpu(error), FP64_NATIVE, error))
            return failure_prefix(error, "cannot use the CPU back end");
        snprintf(d->note, sizeof d->note, "%.255s", no_gpu.message);
    }
    solver_lanes_init(&d->solver_lanes, d->backend);
    if (worker_start(&d->pin_worker, "pin") &&
        unpin_queue_start(&d->unpin_queue, d->backend, &d->pin_worker))
        return STATUS_OK;
    stop(d);
    return fail(error, STATUS_SYSTEM, "cannot start a thread");
}

void device_close(device *d)
{
    solver_lanes_stop(&d->solver_lanes);
    unpin_queue_stop(&d->unpin_queue);
    worker_stop(&d->pin_worker);
    stop(d);
}

backend *device_open_backend(backend_choice choice, int index, failure *error)
{
    backend *opened = choice == BACKEND_CPU ? NULL : open_cuda(index, error);
    return opened || choice == BACKEND_CUDA ? opened : open_cpu(error);
}
