#include "server/backend/cuda/emulated_gemm.h"

/* This cuBLAS came with CUDA 13.0 Update 2. */
#define FIRST_VERSION 130100
enum { FIRST_COMPUTE_MAJOR = 8 };

status emulated_gemm_check(const cuda_context *c, failure *error)
{
    int major = 0, minor = 0;
    cublasGetProperty(MAJOR_VERSION, &major);
    cublasGetProperty(MINOR_VERSION, &minor);
    if (min64(major * 10000 + minor * 100, CUBLAS_VERSION) < FIRST_VERSION)
        return fail(error, STATUS_UNSUPPORTED,
                    "emulating doubles needs cuBLAS 13.1 or later, both to build and to run");
    if (c->properties.major < FIRST_COMPUTE_MAJOR)
        return fail(error, STATUS_UNSUPPORTED,
                    "emulating doubles needs an Ampere GPU or a later one");
    return STATUS_OK;
}

/* This is the bound in cuBLAS's manual. Each number becomes up to ten bytes, and each of those has
 * its own 32-bit sums. With less scratch, cuBLAS would allocate memory that no quota counts. */
int64_t emulated_gemm_scratch_bytes(const primitive *p)
{
    enum { DIGITS = 10, PADDING = 1024 };
    const int64_t parts = type_is_complex(p->type) ? 2 : 1;
    const int64_t m = round_up(p->m, PADDING), n = round_up(p->n, PADDING);
    const int64_t inputs_bytes = (m + n) * parts * (DIGITS * round_up(p->k, 128) + 4);
    const int64_t sums_bytes = min64(4 * m * n * parts * parts * DIGITS, 4 * GIB);
    return round_up((inputs_bytes + sums_bytes) / 4 * 5, MIB) + 128 * MIB;
}

cublasStatus_t emulated_gemm_run(cublasHandle_t h, const primitive *p, cublasOperation_t op_a,
                                 cublasOperation_t op_b, const void *alpha, const void *beta)
{
#if CUBLAS_VERSION >= FIRST_VERSION
    const cudaDataType type = type_is_complex(p->type) ? CUDA_C_64F : CUDA_R_64F;
    cudaStream_t stream;
    cublasStatus_t result = cublasGetStream(h, &stream);
    if (result != CUBLAS_STATUS_SUCCESS)
        return result;
    result = cublasSetEmulationStrategy(h, CUBLAS_EMULATION_STRATEGY_EAGER);
    if (result == CUBLAS_STATUS_SUCCESS)
        result = cublasSetWorkspace(h, p->scratch, (size_t)emulated_gemm_scratch_bytes(p));
    if (result == CUBLAS_STATUS_SUCCESS)
        result = cublasGemmEx_64(h, op_a, op_b, p->m, p->n, p->k, alpha, p->arrays[0], type,
                                 p->strides[0], p->arrays[1], type, p->strides[1], beta,
                                 p->arrays[2], type, p->strides[2],
                                 CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT, CUBLAS_GEMM_DEFAULT);
    /* Setting the stream gives the handle its own workspace back. */
    const cublasStatus_t restored = cublasSetStream(h, stream);
    return result != CUBLAS_STATUS_SUCCESS ? result : restored;
#else
    (void)h, (void)p, (void)op_a, (void)op_b, (void)alpha, (void)beta;
    return CUBLAS_STATUS_NOT_SUPPORTED;
#endif
}
