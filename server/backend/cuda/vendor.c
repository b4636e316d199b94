#include "server/backend/cuda/vendor.h"

/* One call, to the function for p's precision. Arrays and scalars are void pointers, which C
 * converts to each function's own types. */
#define BY_TYPE(s, d, c, z, ...)                         \
    (p->type == TYPE_F32   ? cublas##s##_64(__VA_ARGS__) \
     : p->type == TYPE_F64 ? cublas##d##_64(__VA_ARGS__) \
     : p->type == TYPE_C64 ? cublas##c##_64(__VA_ARGS__) \
                           : cublas##z##_64(__VA_ARGS__))
#define SDCZ(name, ...) BY_TYPE(S##name, D##name, C##name, Z##name, __VA_ARGS__)

static cublasOperation_t operation(int trans)
{
    return trans == TRANS_NONE ? CUBLAS_OP_N : trans == TRANS_PLAIN ? CUBLAS_OP_T : CUBLAS_OP_C;
}

static cublasStatus_t reduce(cublasHandle_t h, const primitive *p, void *part)
{
    const void *x = p->arrays[0], *y = p->arrays[1];
    const int64_t n = p->n, incx = p->strides[0], incy = p->strides[1];
    switch (p->op) {
    case OP_DOT:
        return BY_TYPE(Sdot, Ddot, Cdotu, Zdotu, h, n, x, incx, y, incy, part);
    case OP_DOTC:
        return BY_TYPE(Sdot, Ddot, Cdotc, Zdotc, h, n, x, incx, y, incy, part);
    case OP_ASUM:
        return BY_TYPE(Sasum, Dasum, Scasum, Dzasum, h, n, x, incx, part);
    default:
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
}

static cublasStatus_t update(cublasHandle_t h, const primitive *p)
{
    const element scalars[] = {scalar_to_element(p->alpha, p->type),
                               scalar_to_element(p->beta, p->type)};
    const void *alpha = &scalars[0], *beta = &scalars[1];
    void *a = p->arrays[0], *b = p->arrays[1], *c = p->arrays[2];
    const int64_t m = p->m, n = p->n, k = p->k;
    const int64_t lda = p->strides[0], ldb = p->strides[1], ldc = p->strides[2];
    const cublasOperation_t op_a = operation(p->trans_a), op_b = operation(p->trans_b);
    const int64_t a_rows = op_a == CUBLAS_OP_N ? m : k, a_cols = op_a == CUBLAS_OP_N ? k : m;
    switch (p->op) {
    case OP_GEMM:
        return SDCZ(gemm, h, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    case OP_GEMV:
        return SDCZ(gemv, h, op_a, a_rows, a_cols, alpha, a, lda, b, ldb, beta, c, ldc);
    case OP_AXPY:
        return SDCZ(axpy, h, n, alpha, a, lda, b, ldb);
    case OP_COPY:
        return SDCZ(copy, h, n, a, lda, b, ldb);
    case OP_SWAP:
        return SDCZ(swap, h, n, a, lda, b, ldb);
    default:
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
}

cublasStatus_t vendor_run(cublasHandle_t handle, const primitive *p, void *part)
{
    /* With a host pointer for its result, a reduction would block this thread. */
    const bool reduces = primitive_is_reduction(p);
    const cublasStatus_t result = cublasSetPointerMode(handle, reduces ? CUBLAS_POINTER_MODE_DEVICE
                                                                       : CUBLAS_POINTER_MODE_HOST);
    if (result != CUBLAS_STATUS_SUCCESS)
        return result;
    return reduces ? reduce(handle, p, part) : update(handle, p);
}
