/* gemm in double precision, by cuBLAS's emulation on integer tensor cores. In its dynamic mode,
 * cuBLAS looks at the operands, uses as many bits as make the result as accurate as a native one,
 * and computes natively if those are too many. None of its settings that give up accuracy are used.
 */
#ifndef SERVER_BACKEND_CUDA_EMULATED_GEMM_H
#define SERVER_BACKEND_CUDA_EMULATED_GEMM_H

#include "server/backend/cuda/context.h"
#include "server/backend/primitive.h"

status emulated_gemm_check(const cuda_context *c, failure *error);
int64_t emulated_gemm_scratch_bytes(const primitive *p);

/* The scalars are elements in host memory. The handle is left as it was. */
cublasStatus_t emulated_gemm_run(cublasHandle_t h, const primitive *p, cublasOperation_t op_a,
                                 cublasOperation_t op_b, const void *alpha, const void *beta);

#endif
