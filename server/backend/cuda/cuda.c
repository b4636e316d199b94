/* The CUDA back end. It is a module of its own, because linking cuBLAS maps some 600 MB and would
 * keep the daemon from starting where there is none. */
#include "server/backend/cuda/cublas.h"
#include "server/backend/cuda/emulated_gemm.h"
#include "server/backend/cuda/kernels.h"
#include "server/backend/cuda/memory.h"
#include "server/backend/cuda/solver_stream.h"
#include "server/backend/cuda/streams.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* These variables would make cuBLAS change precision without the caller's knowledge. */
static void forget_precision_overrides(void)
{
    unsetenv("NVIDIA_TF32_OVERRIDE");
    for (char **entry = environ; *entry;) {
        char name[128];
        const bool overrides = strncmp(*entry, "CUBLAS_EMULAT", strlen("CUBLAS_EMULAT")) == 0 &&
                               sscanf(*entry, "%127[^=]", name) == 1 && getenv(name);
        if (overrides)
            unsetenv(name);
        entry = overrides ? environ : entry + 1;
    }
}

static void describe(const struct cudaDeviceProp *device, device_info *info)
{
    int driver = 0, runtime = 0, blas_major = 0, blas_minor = 0;
    cudaDriverGetVersion(&driver);
    cudaRuntimeGetVersion(&runtime);
    cublasGetProperty(MAJOR_VERSION, &blas_major);
    cublasGetProperty(MINOR_VERSION, &blas_minor);
    snprintf(info->name, sizeof info->name, "%.127s", device->name);
    snprintf(info->libraries, sizeof info->libraries,
             "CUDA driver %d.%d, CUDA runtime %d.%d, cuBLAS %d.%d", driver / 1000,
             driver % 1000 / 10, runtime / 1000, runtime % 1000 / 10, blas_major, blas_minor);
    info->compute_major = device->major;
    info->compute_minor = device->minor;
    info->memory_bytes = (int64_t)device->totalGlobalMem;
}

/* The back end's own kernels do every operation but BLAS's. */
static status cuda_supports(backend *self, const primitive *p, failure *error)
{
    if (primitive_kind_of(p) == OP_KIND_BLAS && !cublas_takes(p))
        return fail(error, STATUS_UNSUPPORTED, "%s cannot do this operation", self->info.name);
    return p->is_emulated ? emulated_gemm_check(&((cuda_backend *)self)->context, error)
                          : STATUS_OK;
}

static int64_t cuda_scratch_bytes(backend *self, const primitive *p)
{
    (void)self;
    if (primitive_kind_of(p) == OP_KIND_VIEW)
        return kernel_view_scratch_bytes(p);
    return p->is_emulated              ? emulated_gemm_scratch_bytes(p)
           : primitive_is_reduction(p) ? KERNEL_SCRATCH_BYTES
                                       : 0;
}

static status cuda_check(backend *self, failure *error)
{
    return context_check_completion(&((cuda_backend *)self)->context, cudaSuccess, error);
}

static void cuda_close(backend *self)
{
    cuda_backend *gpu = (cuda_backend *)self;
    memory_close(gpu);
    context_close(&gpu->context);
    free(gpu);
}

__attribute__((visibility("default"))) backend_open BACKEND_ENTRY;

status BACKEND_ENTRY(int device_index, backend **opened, failure *error)
{
    static const backend_ops ops = {
        .supports = cuda_supports,
        .scratch_bytes = cuda_scratch_bytes,
        .usable_bytes = memory_usable_bytes,
        .alloc = memory_alloc,
        .free = memory_free,
        .trim = memory_trim,
        .pin = memory_pin,
        .unpin = memory_unpin,
        .stream_open = stream_open,
        .stream_close = stream_close,
        .copy = stream_copy,
        .run = stream_run,
        .run_batch = stream_run_batch,
        .record_event = stream_record_event,
        .events_done = stream_events_done,
        .solver_stream_open = solver_stream_open,
        .check = cuda_check,
        .close = cuda_close,
    };
    forget_precision_overrides();
    /* Streams that share a hardware queue wait for each other, and by default there are eight. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    cuda_backend *gpu = malloc(sizeof *gpu);
    if (!gpu)
        return fail(error, STATUS_NO_MEMORY, "out of memory");
    *gpu =
        (cuda_backend){.base = {.ops = &ops, .info.backend = "cuda", .loads_kernels_lazily = true}};
    if (context_open(&gpu->context, device_index, error) != STATUS_OK ||
        memory_open(gpu, error) != STATUS_OK) {
        cuda_close(&gpu->base);
        return error->code;
    }
    describe(&gpu->context.properties, &gpu->base.info);
    gpu->base.takes_host_memory = gpu->context.properties.integrated;
    *opened = &gpu->base;
    return STATUS_OK;
}
