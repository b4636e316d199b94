/* Small kernels for what cuBLAS lacks, or computes unlike the reference. Each function only
 * queues work; the caller checks cudaGetLastError. */
#ifndef SERVER_BACKEND_CUDA_KERNELS_H
#define SERVER_BACKEND_CUDA_KERNELS_H

#include "server/backend/primitive.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Device memory that each computing stream keeps for its reductions. */
enum { KERNEL_SCRATCH_BYTES = 32 << 10 };

void kernel_cells(cudaStream_t stream, const primitive *p);
void kernel_reduce(cudaStream_t stream, const primitive *p, void *scratch);

/* Adds cuBLAS's sum over p's elements, at `part`, to the reduction's running result. */
void kernel_fold(cudaStream_t stream, const primitive *p, const void *part);

/* Any copy, with any alignment, between device or pinned memory. */
void kernel_copy(cudaStream_t stream, const strided_copy *c);

#ifdef __cplusplus
}
#endif

#endif
