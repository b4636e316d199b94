/* The CUDA back end. It is a module of its own, because linking cuBLAS maps some 600 MB and would
 * keep the daemon from starting where there is none. */
#include "server/backend/backend.h"
#include "server/backend/cuda/kernels.h"
#include "server/backend/cuda/vendor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

/* The copy engines move one run at a time, so narrower runs than this go by a kernel. */
enum { MIN_DMA_WIDTH_BYTES = 128 };

/* Left free for cuBLAS, for kernels that load late, and for the pool's granularity. */
#define HEADROOM_BYTES (512 * MIB)

/* A failed kernel never reports, so the stream is asked after this many looks in vain. */
enum { LOOKS_PER_QUERY = 256 };

typedef struct event {
    STAILQ_ENTRY(event) link;
    cudaEvent_t cuda;
    int64_t ticket; /* if not 0, the board tells when it is reached, and `cuda` is not recorded */
} event;

struct backend_stream {
    cudaStream_t cuda;
    cublasHandle_t blas; /* one each, as cublasSetStream would reset a shared one's workspace */
    void *scratch;
    STAILQ_HEAD(, event) pending, spare;
    int64_t marks_reached;

    tiny_board *board;
    unsigned *blocks_done;
    int64_t tickets, looks;
};

static struct {
    int index;
    int64_t max_pitch_bytes;
    bool uses_host_addresses;
    cudaMemPool_t pool;
    cudaStream_t pool_stream; /* carries no work, so what is ordered on it happens at once */
    char failure[256];
} gpu;

static bool failed(void)
{
    return gpu.failure[0] != '\0';
}

static bool check(cudaError_t result, const char *doing)
{
    if (result != cudaSuccess && !failed())
        snprintf(gpu.failure, sizeof gpu.failure, "%s: %s", doing, cudaGetErrorString(result));
    return !failed();
}

static bool check_blas(cublasStatus_t result, const char *doing)
{
    if (result != CUBLAS_STATUS_SUCCESS && !failed())
        snprintf(gpu.failure, sizeof gpu.failure, "%s: %s", doing, cublasGetStatusString(result));
    return !failed();
}

static void *cuda_alloc(int64_t bytes)
{
    void *memory = NULL;
    const cudaError_t result =
        cudaMallocFromPoolAsync(&memory, (size_t)bytes, gpu.pool, gpu.pool_stream);
    if (result == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        return NULL;
    }
    const bool usable =
        check(result, "allocating") && check(cudaStreamSynchronize(gpu.pool_stream), "allocating");
    return usable ? memory : NULL;
}

static void cuda_free(void *memory)
{
    check(cudaFreeAsync(memory, gpu.pool_stream), "freeing");
}

static void cuda_trim(void)
{
    if (check(cudaStreamSynchronize(gpu.pool_stream), "trimming the pool"))
        check(cudaMemPoolTrimTo(gpu.pool, 0), "trimming the pool");
}

/* Parts are adjacent for the device only if it uses the host's addresses. */
static int64_t part_bytes_of(pin_range range)
{
    const bool can_part = gpu.uses_host_addresses && range.part_bytes % sysconf(_SC_PAGESIZE) == 0;
    return can_part ? range.part_bytes : range.bytes;
}

static void cuda_unpin(pin_range range)
{
    if (cudaSetDevice(gpu.index) == cudaSuccess)
        for (int64_t at = 0; at < range.bytes; at += part_bytes_of(range))
            cudaHostUnregister(range.host + at);
    cudaGetLastError();
}

static void *cuda_pin(pin_range range)
{
    /* Page faults are most of the cost. Taken here, they hold none of the driver's locks. */
    const int64_t page_bytes = sysconf(_SC_PAGESIZE);
    for (int64_t offset = 0; offset < range.bytes; offset += page_bytes)
        (void)((volatile char *)range.host)[offset];
    pin_range done = {range.host, 0, range.part_bytes};
    for (cudaError_t result = cudaSetDevice(gpu.index);
         result == cudaSuccess && done.bytes < range.bytes;) {
        const int64_t bytes = min64(part_bytes_of(range), range.bytes - done.bytes);
        result = cudaHostRegister(range.host + done.bytes, (size_t)bytes, cudaHostRegisterMapped);
        done.bytes += result == cudaSuccess ? bytes : 0;
    }
    void *mapped = NULL;
    if (done.bytes < range.bytes || cudaHostGetDevicePointer(&mapped, range.host, 0) != cudaSuccess)
        cuda_unpin(done);
    return mapped;
}

static backend_stream *cuda_stream_open(call_class class, bool computes)
{
    backend_stream *stream = calloc(1, sizeof *stream);
    if (!check(stream ? cudaSetDevice(gpu.index) : cudaErrorMemoryAllocation, "making a stream") ||
        !stream)
        return stream;
    STAILQ_INIT(&stream->pending);
    STAILQ_INIT(&stream->spare);
    int least = 0, greatest = 0;
    check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "making a stream");
    check(cudaStreamCreateWithPriority(&stream->cuda, cudaStreamNonBlocking,
                                       greatest + (least - greatest) * (int)class / CLASS_LONG),
          "making a stream");
    if (computes && check_blas(cublasCreate(&stream->blas), "starting cuBLAS")) {
        check_blas(cublasSetStream(stream->blas, stream->cuda), "starting cuBLAS");
        check(cudaMalloc(&stream->scratch, KERNEL_SCRATCH_BYTES), "making a stream");
        check(cudaMalloc((void **)&stream->blocks_done, sizeof(unsigned)), "making a stream");
        check(cudaMemsetAsync(stream->blocks_done, 0, sizeof(unsigned), stream->cuda),
              "making a stream");
        if (check(cudaHostAlloc((void **)&stream->board, sizeof(tiny_board), cudaHostAllocMapped),
                  "making a stream"))
            stream->board->finished = 0;
    }
    return stream;
}

static void cuda_stream_close(backend_stream *stream)
{
    STAILQ_CONCAT(&stream->spare, &stream->pending);
    for (event *e = STAILQ_FIRST(&stream->spare), *next; e; e = next) {
        next = STAILQ_NEXT(e, link);
        cudaEventDestroy(e->cuda);
        free(e);
    }
    if (stream->blas)
        cublasDestroy(stream->blas);
    cudaFree(stream->scratch);
    cudaFree(stream->blocks_done);
    cudaFreeHost(stream->board);
    cudaStreamDestroy(stream->cuda);
    free(stream);
}

static void cuda_copy(backend_stream *stream, const strided_copy *copy)
{
    const strided_copy c = strided_copy_merged(*copy);
    if (failed())
        return;
    const bool plain = strided_copy_is_plain(&c);
    if (plain && c.height == 1) {
        check(cudaMemcpyAsync(c.to.start, c.from.start, (size_t)c.width_bytes, cudaMemcpyDefault,
                              stream->cuda),
              "copying");
    } else if (plain && c.width_bytes >= MIN_DMA_WIDTH_BYTES &&
               max64(c.to.pitch_bytes, c.from.pitch_bytes) <= gpu.max_pitch_bytes) {
        check(cudaMemcpy2DAsync(c.to.start, (size_t)c.to.pitch_bytes, c.from.start,
                                (size_t)c.from.pitch_bytes, (size_t)c.width_bytes, (size_t)c.height,
                                cudaMemcpyDefault, stream->cuda),
              "copying");
    } else {
        kernel_copy(stream->cuda, &c);
        check(cudaGetLastError(), "copying");
    }
}

static void cuda_run(backend_stream *stream, const primitive *p)
{
    if (failed())
        return;
    if (vendor_takes(p)) {
        if (check_blas(vendor_run(stream->blas, p, stream->scratch), "calling cuBLAS") &&
            primitive_is_reduction(p))
            kernel_fold(stream->cuda, p, stream->scratch);
    } else if (primitive_is_reduction(p)) {
        kernel_reduce(stream->cuda, p, stream->scratch);
    } else {
        kernel_cells(stream->cuda, p);
    }
    check(cudaGetLastError(), "launching a kernel");
}

static int64_t cuda_marks_reached(backend_stream *stream);

/* For when there is no memory for an event. */
static void mark_by_waiting(backend_stream *stream)
{
    cudaGetLastError();
    if (check(cudaStreamSynchronize(stream->cuda), "running a stream"))
        stream->marks_reached = cuda_marks_reached(stream) + 1;
}

static void add_mark(backend_stream *stream, int64_t ticket)
{
    if (failed())
        return;
    event *e = STAILQ_FIRST(&stream->spare);
    if (e) {
        STAILQ_REMOVE_HEAD(&stream->spare, link);
    } else {
        e = calloc(1, sizeof *e);
        if (!e || cudaEventCreateWithFlags(&e->cuda, cudaEventDisableTiming) != cudaSuccess) {
            free(e);
            mark_by_waiting(stream);
            return;
        }
    }
    STAILQ_INSERT_TAIL(&stream->pending, e, link);
    e->ticket = ticket;
    if (ticket == 0)
        check(cudaEventRecord(e->cuda, stream->cuda), "recording an event");
}

static void cuda_mark(backend_stream *stream)
{
    add_mark(stream, 0);
}

static void cuda_run_batch(backend_stream *stream, const primitive *items, int count)
{
    for (const primitive *p = items; p < items + count; p++)
        if (!primitive_is_tiny_product(p))
            cuda_run(stream, p);
    const bool reports =
        !failed() && kernel_tiny_products(stream->cuda, items, count, stream->board,
                                          stream->blocks_done, stream->tickets + 1);
    check(cudaGetLastError(), "launching a kernel");
    add_mark(stream, reports ? ++stream->tickets : 0);
}

static bool is_reached(backend_stream *stream, const event *e)
{
    if (e->ticket != 0 &&
        __atomic_load_n(&stream->board->finished, __ATOMIC_ACQUIRE) >= e->ticket) {
        stream->looks = 0;
        return true;
    }
    if (e->ticket != 0 && ++stream->looks % LOOKS_PER_QUERY != 0)
        return false;
    const cudaError_t result = e->ticket ? cudaStreamQuery(stream->cuda) : cudaEventQuery(e->cuda);
    return result != cudaErrorNotReady && check(result, "running a stream");
}

static int64_t cuda_marks_reached(backend_stream *stream)
{
    for (event *e; !failed() && (e = STAILQ_FIRST(&stream->pending)) && is_reached(stream, e);) {
        STAILQ_REMOVE_HEAD(&stream->pending, link);
        STAILQ_INSERT_HEAD(&stream->spare, e, link);
        stream->marks_reached++;
    }
    return stream->marks_reached;
}

static const char *cuda_failure(void)
{
    return failed() ? gpu.failure : NULL;
}

/* These would change precision behind the caller's back. */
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

static bool open_pool(void)
{
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = gpu.index}};
    uint64_t keep_bytes = UINT64_MAX; /* by default a pool empties at every synchronisation */
    return check(cudaMemPoolCreate(&gpu.pool, &properties), "making a memory pool") &&
           check(cudaMemPoolSetAttribute(gpu.pool, cudaMemPoolAttrReleaseThreshold, &keep_bytes),
                 "making a memory pool") &&
           check(cudaStreamCreateWithFlags(&gpu.pool_stream, cudaStreamNonBlocking),
                 "making a stream");
}

static bool describe(backend *cuda)
{
    struct cudaDeviceProp device;
    size_t free_bytes = 0, total_bytes = 0;
    int driver = 0, runtime = 0, blas_major = 0, blas_minor = 0;
    if (!check(cudaGetDeviceProperties(&device, gpu.index), "reading the device's properties") ||
        !check(cudaMemGetInfo(&free_bytes, &total_bytes), "reading the device's memory"))
        return false;
    cudaDriverGetVersion(&driver);
    cudaRuntimeGetVersion(&runtime);
    cublasGetProperty(MAJOR_VERSION, &blas_major);
    cublasGetProperty(MINOR_VERSION, &blas_minor);
    snprintf(cuda->info.name, sizeof cuda->info.name, "%.127s", device.name);
    snprintf(cuda->info.libraries, sizeof cuda->info.libraries,
             "CUDA driver %d.%d, CUDA runtime %d.%d, cuBLAS %d.%d", driver / 1000,
             driver % 1000 / 10, runtime / 1000, runtime % 1000 / 10, blas_major, blas_minor);
    cuda->info.compute_major = device.major;
    cuda->info.compute_minor = device.minor;
    cuda->info.memory_bytes = (int64_t)total_bytes;
    cuda->usable_bytes = max64((int64_t)free_bytes - HEADROOM_BYTES, (int64_t)free_bytes / 2);
    gpu.uses_host_addresses = device.canUseHostPointerForRegisteredMem;
    gpu.max_pitch_bytes = (int64_t)device.memPitch;
    return true;
}

__attribute__((visibility("default"))) backend_open BACKEND_ENTRY;

const backend *BACKEND_ENTRY(int device_index, failure *error)
{
    static backend cuda = {
        .info.backend = "cuda",
        .alloc = cuda_alloc,
        .free = cuda_free,
        .trim = cuda_trim,
        .pin = cuda_pin,
        .unpin = cuda_unpin,
        .stream_open = cuda_stream_open,
        .stream_close = cuda_stream_close,
        .copy = cuda_copy,
        .run = cuda_run,
        .run_batch = cuda_run_batch,
        .mark = cuda_mark,
        .marks_reached = cuda_marks_reached,
        .failure = cuda_failure,
    };
    forget_precision_overrides();
    /* Streams that share a hardware queue wait for each other, and by default there are eight. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "16", 0);
    gpu.index = device_index;
    int driver = 0, count = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        failure_set(error, STATUS_DEVICE, "", "no NVIDIA driver is installed");
    else if (check(cudaGetDeviceCount(&count), "looking for a GPU") && device_index >= count)
        failure_set(error, STATUS_DEVICE, "", "there is no device %d: this machine has %d",
                    device_index, count);
    else if (!check(cudaSetDevice(device_index), "choosing the GPU") || !open_pool() ||
             !describe(&cuda))
        failure_set(error, STATUS_DEVICE, "", "%s", gpu.failure);
    else
        return &cuda;
    return NULL;
}
