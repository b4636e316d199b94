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

void kernel_map(cudaStream_t stream, const primitive *p);  /* OP_ZERO to OP_CONJUGATE */
void kernel_pair(cudaStream_t stream, const primitive *p); /* OP_AXPY to OP_SWAP, in order */
void kernel_ger(cudaStream_t stream, const primitive *p);
void kernel_reduce(cudaStream_t stream, const primitive *p, void *scratch); /* nrm2, iamax */

/* Merges a reduction's value for p's elements, at `part`, into its running result. */
void kernel_fold(cudaStream_t stream, const primitive *p, const void *part);

/* A strided copy with any pitch and alignment, between device or pinned memory. */
void kernel_copy(cudaStream_t stream, char *to, int64_t to_pitch_bytes, const char *from,
                 int64_t from_pitch_bytes, int64_t width_bytes, int64_t height);

#ifdef __cplusplus
}
#endif

#endif
