/* Small kernels for what cuBLAS lacks, or computes unlike the reference. Each function only
 * queues work; the caller checks cudaGetLastError. */
#ifndef SERVER_BACKEND_CUDA_KERNELS_H
#define SERVER_BACKEND_CUDA_KERNELS_H

#include "server/backend/primitive.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The scratch that a reduction needs. */
enum { KERNEL_SCRATCH_BYTES = 32 << 10 };

void kernel_elementwise(cudaStream_t stream, const primitive *p);
void kernel_reduce(cudaStream_t stream, const primitive *p);

/* Adds cuBLAS's sum over p's elements, in its scratch, to the reduction's running result. */
void kernel_fold(cudaStream_t stream, const primitive *p);

/* A matrix has two steps, in elements. For a factor, `across_step` goes along m or n, and
 * `depth_step` goes along k. For C they go along m and n. */
typedef struct {
    void *start;
    int32_t across_step, depth_step;
} small_matrix;

typedef struct {
    small_matrix a, b, c;
    scalar alpha, beta;
    uint8_t m, n, k, type;
    bool conjugates_a, conjugates_b;
} small_gemm;

/* Each computing stream keeps one of these in pinned memory. The host writes a batch's products
 * here, and the kernel reports here that it has finished. */
typedef struct {
    small_gemm products[MAX_BATCHES_UNDER_WAY][MAX_BATCH];

    /* The sequence number of the last batch that has finished. */
    __attribute__((aligned(128))) int64_t finished;
} batch_mailbox;

/* Where a kernel reports its end. Sequence numbers count from 1, and `blocks_done` is a word of
 * device memory that starts as 0. */
typedef struct {
    batch_mailbox *mailbox;
    unsigned *blocks_done;
    int64_t sequence;
} batch_report;

/* Each of these launches the items of its kind, of which there must be some. The small vectors'
 * mailbox may be NULL, and they then report nothing. */
void kernel_small_gemms(cudaStream_t stream, const primitive *items, int count, batch_report to);
void kernel_small_vectors(cudaStream_t stream, const primitive *items, int count, batch_report to);

/* These three run the operations on views. The sort returns CUB's own error, which may not be the
 * thread's last. */
void kernel_map_view(cudaStream_t stream, const primitive *p);
void kernel_reduce_view(cudaStream_t stream, const primitive *p);
cudaError_t kernel_sort_view(cudaStream_t stream, const primitive *p);

/* A reduction or a scan splits its axis among blocks, and keeps their results in its scratch. Only
 * a large one is split finely enough to need more than its stream has. */
static inline int64_t kernel_view_scratch_bytes(const primitive *p)
{
    const bool is_large = p->op == OP_REDUCE && p->m * p->n > 1 && p->m * p->n * p->k > 1 << 23;
    return is_large ? 2 * MIB : (int64_t)KERNEL_SCRATCH_BYTES;
}

/* Queues any copy, with any alignment, between arrays in device or pinned memory. */
void kernel_copy(cudaStream_t stream, const strided_copy *c);

#ifdef __cplusplus
}
#endif

#endif
