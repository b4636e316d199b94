#include "server/backend/cuda/streams.h"

#include "server/backend/cuda/cublas.h"
#include "server/backend/cuda/graph_cache.h"
#include "server/backend/cuda/kernels.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/queue.h>

/* A copy engine moves one column at a time, so a copy of columns narrower than this is faster as a
 * kernel. */
enum { MIN_DMA_WIDTH_BYTES = 128 };

/* A kernel that fails never reports through the mailbox, so after this many looks at the mailbox
 * the driver is asked. */
enum { LOOKS_PER_QUERY = 256 };

typedef struct event {
    STAILQ_ENTRY(event) link;
    cudaEvent_t cuda;
    /* If this is not 0, the mailbox tells when the event is done, and `cuda` is not recorded. */
    int64_t sequence;
} event;

struct backend_stream {
    cudaStream_t cuda;
    /* Each stream has its own handle, because cublasSetStream would reset a shared handle's
     * workspace. */
    cublasHandle_t blas;
    STAILQ_HEAD(, event) pending, spare;
    int64_t events_done;

    batch_mailbox *mailbox;
    unsigned *blocks_done;
    int64_t last_sequence, looks;
    graph_cache graphs;
};

static cudaError_t create(backend_stream *stream, call_class class)
{
    int least = 0, greatest = 0;
    const cudaError_t result = cudaDeviceGetStreamPriorityRange(&least, &greatest);
    if (result != cudaSuccess)
        return result;
    return cudaStreamCreateWithPriority(&stream->cuda, cudaStreamNonBlocking,
                                        greatest + (least - greatest) * (int)class / CLASS_LONG);
}

static cudaError_t prepare_for_kernels(backend_stream *stream)
{
    cudaError_t result = cudaMalloc((void **)&stream->blocks_done, sizeof(unsigned));
    if (result == cudaSuccess)
        result = cudaMemsetAsync(stream->blocks_done, 0, sizeof(unsigned), stream->cuda);
    if (result == cudaSuccess)
        result =
            cudaHostAlloc((void **)&stream->mailbox, sizeof(batch_mailbox), cudaHostAllocMapped);
    if (result == cudaSuccess)
        stream->mailbox->finished = 0;
    return result;
}

status stream_start_blas(cuda_context *c, cudaStream_t cuda, cublasHandle_t *blas, failure *error)
{
    cublasStatus_t result = cublasCreate(blas);
    if (result == CUBLAS_STATUS_SUCCESS)
        result = cublasSetStream(*blas, cuda);
    return context_check_blas(c, result, "starting cuBLAS", error);
}

status stream_open(backend *self, call_class class, bool computes, backend_stream **opened,
                   failure *error)
{
    cuda_context *c = &instance_enter(self)->context;
    backend_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return fail(error, STATUS_NO_MEMORY, "out of memory");
    STAILQ_INIT(&stream->pending);
    STAILQ_INIT(&stream->spare);
    status result = context_check(c, create(stream, class), "making a stream", error);
    if (result == STATUS_OK && computes)
        result = stream_start_blas(c, stream->cuda, &stream->blas, error);
    if (result == STATUS_OK && computes)
        result = context_check(c, prepare_for_kernels(stream), "making a stream", error);
    if (result == STATUS_OK)
        *opened = stream;
    else
        stream_close(self, stream);
    return result;
}

void stream_close(backend *self, backend_stream *stream)
{
    instance_enter(self);
    STAILQ_CONCAT(&stream->spare, &stream->pending);
    for (event *e = STAILQ_FIRST(&stream->spare), *next; e; e = next) {
        next = STAILQ_NEXT(e, link);
        cudaEventDestroy(e->cuda);
        free(e);
    }
    graph_cache_clear(&stream->graphs);
    if (stream->blas)
        cublasDestroy(stream->blas);
    cudaFree(stream->blocks_done);
    cudaFreeHost(stream->mailbox);
    if (stream->cuda)
        cudaStreamDestroy(stream->cuda);
    free(stream);
}

static cudaError_t queue_copy(backend_stream *stream, const strided_copy *c,
                              int64_t max_pitch_bytes)
{
    const bool plain = strided_copy_is_plain(c);
    if (plain && c->height == 1)
        return cudaMemcpyAsync(c->to.start, c->from.start, (size_t)c->width_bytes,
                               cudaMemcpyDefault, stream->cuda);
    if (plain && c->width_bytes >= MIN_DMA_WIDTH_BYTES &&
        max64(c->to.pitch_bytes, c->from.pitch_bytes) <= max_pitch_bytes)
        return cudaMemcpy2DAsync(c->to.start, (size_t)c->to.pitch_bytes, c->from.start,
                                 (size_t)c->from.pitch_bytes, (size_t)c->width_bytes,
                                 (size_t)c->height, cudaMemcpyDefault, stream->cuda);
    kernel_copy(stream->cuda, c);
    return cudaGetLastError();
}

status stream_copy(backend *self, backend_stream *stream, const strided_copy *copy, failure *error)
{
    cuda_context *c = &instance_enter(self)->context;
    const strided_copy merged = strided_copy_merged(*copy);
    return context_check(c, queue_copy(stream, &merged, (int64_t)c->properties.memPitch), "copying",
                         error);
}

status stream_launch(cuda_context *c, cudaStream_t cuda, cublasHandle_t blas, const primitive *p,
                     failure *error)
{
    const bool is_cublas = cublas_takes(p);
    if (is_cublas &&
        context_check_blas(c, cublas_run(blas, p), "calling cuBLAS", error) != STATUS_OK)
        return error->code;
    switch (primitive_kind_of(p)) {
    case OP_KIND_REDUCTION:
        if (is_cublas)
            kernel_fold(cuda, p);
        else
            kernel_reduce(cuda, p);
        break;
    case OP_KIND_ELEMENTWISE:
        if (!is_cublas)
            kernel_elementwise(cuda, p);
        break;
    case OP_KIND_VIEW:
        if (p->op == OP_ARGSORT)
            return context_check(c, kernel_sort_view(cuda, p), "sorting", error);
        /* A reduction must give the same bits alone as in a batch, so it uses the same kernel. */
        if (primitive_is_small_vector(p))
            kernel_small_vectors(cuda, p, 1, (batch_report){0});
        else
            (primitive_has(p, TRAIT_WHOLE_AXIS) ? kernel_reduce_view : kernel_map_view)(cuda, p);
        break;
    case OP_KIND_BLAS:
    case OP_KIND_PLAN:
        assert(is_cublas);
        break;
    }
    return context_check(c, cudaGetLastError(), "launching a kernel", error);
}

status stream_run(backend *self, backend_stream *stream, const primitive *p, failure *error)
{
    return stream_launch(&instance_enter(self)->context, stream->cuda, stream->blas, p, error);
}

/* For when an event cannot be made or recorded. */
static status wait_instead(backend *self, backend_stream *stream, failure *error)
{
    cudaGetLastError();
    cuda_context *c = &instance_enter(self)->context;
    if (context_check_completion(c, cudaStreamSynchronize(stream->cuda), error) != STATUS_OK ||
        stream_events_done(self, stream, &(int64_t){0}, error) != STATUS_OK)
        return error->code;
    stream->events_done++;
    return STATUS_OK;
}

static bool has_spare_event(backend_stream *stream)
{
    if (!STAILQ_EMPTY(&stream->spare))
        return true;
    event *e = calloc(1, sizeof *e);
    if (!e || cudaEventCreateWithFlags(&e->cuda, cudaEventDisableTiming) != cudaSuccess) {
        free(e);
        return false;
    }
    STAILQ_INSERT_HEAD(&stream->spare, e, link);
    return true;
}

static status add_event(backend *self, backend_stream *stream, int64_t sequence, failure *error)
{
    event *e = has_spare_event(stream) ? STAILQ_FIRST(&stream->spare) : NULL;
    if (!e || (sequence == 0 && cudaEventRecord(e->cuda, stream->cuda) != cudaSuccess))
        return wait_instead(self, stream, error);
    e->sequence = sequence;
    STAILQ_REMOVE_HEAD(&stream->spare, link);
    STAILQ_INSERT_TAIL(&stream->pending, e, link);
    return STATUS_OK;
}

status stream_record_event(backend *self, backend_stream *stream, failure *error)
{
    instance_enter(self);
    return add_event(self, stream, 0, error);
}

static status run_short(cuda_context *c, backend_stream *stream, const primitive *p, failure *error)
{
    cudaGraphExec_t graph = graph_cache_find(&stream->graphs, stream->cuda, stream->blas, p);
    return graph
               ? context_check(c, cudaGraphLaunch(graph, stream->cuda), "launching a graph", error)
               : stream_launch(c, stream->cuda, stream->blas, p, error);
}

/* The small vectors share one launch, and the small products another. The last of those two reports
 * the batch's end through the mailbox. */
status stream_run_batch(backend *self, backend_stream *stream, const primitive *items, int count,
                        status *results, failure *error)
{
    cuda_context *c = &instance_enter(self)->context;
    bool has_failed = false, has_vectors = false, has_products = false;
    for (int i = 0; i < count; i++) {
        if (primitive_is_small_gemm(&items[i])) {
            has_products = true;
        } else if (primitive_is_small_vector(&items[i])) {
            has_vectors = true;
        } else {
            results[i] = run_short(c, stream, &items[i], error);
            has_failed |= results[i] != STATUS_OK;
        }
    }
    const batch_report report = {stream->mailbox, stream->blocks_done, stream->last_sequence + 1};
    status of_vectors = STATUS_OK, of_products = STATUS_OK;
    if (has_vectors) {
        kernel_small_vectors(stream->cuda, items, count, has_products ? (batch_report){0} : report);
        of_vectors = context_check(c, cudaGetLastError(), "launching a kernel", error);
    }
    if (has_products) {
        kernel_small_gemms(stream->cuda, items, count, report);
        of_products = context_check(c, cudaGetLastError(), "launching a kernel", error);
    }
    const bool is_reported =
        has_products ? of_products == STATUS_OK : has_vectors && of_vectors == STATUS_OK;
    if (add_event(self, stream, is_reported ? ++stream->last_sequence : 0, error) == STATUS_OK &&
        of_vectors == STATUS_OK && of_products == STATUS_OK && !has_failed)
        return STATUS_OK;
    for (int i = 0; i < count; i++)
        results[i] = primitive_is_small_gemm(&items[i])     ? of_products
                     : primitive_is_small_vector(&items[i]) ? of_vectors
                                                            : results[i];
    return error->code;
}

/* Gives cudaErrorNotReady while the event is not done. */
static cudaError_t query(backend_stream *stream, const event *e)
{
    if (e->sequence == 0)
        return cudaEventQuery(e->cuda);
    if (__atomic_load_n(&stream->mailbox->finished, __ATOMIC_ACQUIRE) >= e->sequence) {
        stream->looks = 0;
        return cudaSuccess;
    }
    return ++stream->looks % LOOKS_PER_QUERY == 0 ? cudaStreamQuery(stream->cuda)
                                                  : cudaErrorNotReady;
}

status stream_events_done(backend *self, backend_stream *stream, int64_t *count, failure *error)
{
    cuda_context *c = &instance_enter(self)->context;
    for (event *e; (e = STAILQ_FIRST(&stream->pending));) {
        const cudaError_t result = query(stream, e);
        if (result == cudaErrorNotReady)
            break;
        if (context_check_completion(c, result, error) != STATUS_OK)
            return error->code;
        STAILQ_REMOVE_HEAD(&stream->pending, link);
        STAILQ_INSERT_HEAD(&stream->spare, e, link);
        stream->events_done++;
    }
    *count = stream->events_done;
    return STATUS_OK;
}
