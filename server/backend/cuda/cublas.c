#include "server/backend/cuda/cublas.h"

#include "server/backend/cuda/emulated_gemm.h"

#include <assert.h>

/* One call, to the function for p's precision. Arrays and scalars are void pointers, which C
 * converts to each function's own types. */
#define BY_TYPE(s, d, c, z, ...)                            \
    (p->type == TYPE_F32   ? cublas##s##_64(h, __VA_ARGS__) \
     : p->type == TYPE_F64 ? cublas##d##_64(h, __VA_ARGS__) \
                           : BY_COMPLEX_TYPE(c, z, __VA_ARGS__))
#define BY_COMPLEX_TYPE(c, z, ...) \
    (p->type == TYPE_C64 ? cublas##c##_64(h, __VA_ARGS__) : cublas##z##_64(h, __VA_ARGS__))
#define SDCZ(name, ...) BY_TYPE(S##name, D##name, C##name, Z##name, __VA_ARGS__)
#define SYHE(sy, he, ...) BY_TYPE(S##sy, D##sy, C##he, Z##he, __VA_ARGS__)
#define CZ(name, ...) BY_COMPLEX_TYPE(C##name, Z##name, __VA_ARGS__)

/* A primitive's arguments as cuBLAS takes them. */
typedef struct {
    cublasOperation_t op_a, op_b;
    cublasFillMode_t uplo;
    cublasSideMode_t side;
    cublasDiagType_t diag;
    const void *alpha, *beta;
    int64_t rows, cols; /* of a level-2 routine's matrix, as it is stored */
} translated;

#define A p->arrays[0], p->strides[0]
#define B p->arrays[1], p->strides[1]
#define C p->arrays[2], p->strides[2]

static cublasOperation_t operation(int trans)
{
    return trans == TRANS_NONE ? CUBLAS_OP_N : trans == TRANS_PLAIN ? CUBLAS_OP_T : CUBLAS_OP_C;
}

static cublasStatus_t gemm(cublasHandle_t h, const primitive *p, translated t)
{
    const int64_t *steps = p->batch_strides;
    if (p->is_emulated)
        return emulated_gemm_run(h, p, t.op_a, t.op_b, t.alpha, t.beta);
    if (p->batch > 1)
        return SDCZ(gemmStridedBatched, t.op_a, t.op_b, p->m, p->n, p->k, t.alpha, A, steps[0], B,
                    steps[1], t.beta, C, steps[2], p->batch);
    if (p->type_a != TYPE_F16 && p->type_a != TYPE_BF16 && p->type_a != TYPE_TF32)
        return SDCZ(gemm, t.op_a, t.op_b, p->m, p->n, p->k, t.alpha, A, B, t.beta, C);
    const cudaDataType stored = p->type_a == TYPE_F16    ? CUDA_R_16F
                                : p->type_a == TYPE_BF16 ? CUDA_R_16BF
                                                         : CUDA_R_32F;
    return cublasGemmEx_64(
        h, t.op_a, t.op_b, p->m, p->n, p->k, t.alpha, p->arrays[0], stored, p->strides[0],
        p->arrays[1], stored, p->strides[1], t.beta, p->arrays[2], CUDA_R_32F, p->strides[2],
        p->type_a == TYPE_TF32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F,
        CUBLAS_GEMM_DEFAULT);
}

static cublasStatus_t syrk(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(syrk, t.uplo, t.op_a, p->n, p->k, t.alpha, A, t.beta, B);
}

static cublasStatus_t herk(cublasHandle_t h, const primitive *p, translated t)
{
    return CZ(herk, t.uplo, t.op_a, p->n, p->k, t.alpha, A, t.beta, B);
}

static cublasStatus_t syr2k(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(syr2k, t.uplo, t.op_a, p->n, p->k, t.alpha, A, B, t.beta, C);
}

static cublasStatus_t her2k(cublasHandle_t h, const primitive *p, translated t)
{
    return CZ(her2k, t.uplo, t.op_a, p->n, p->k, t.alpha, A, B, t.beta, C);
}

/* It works in place when its output is B. */
static cublasStatus_t trmm(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(trmm, t.side, t.uplo, t.op_a, t.diag, p->m, p->n, t.alpha, A, B, B);
}

static cublasStatus_t trsm(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(trsm, t.side, t.uplo, t.op_a, t.diag, p->m, p->n, t.alpha, A, B);
}

static cublasStatus_t gemv(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(gemv, t.op_a, t.rows, t.cols, t.alpha, A, B, t.beta, C);
}

static cublasStatus_t gbmv(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(gbmv, t.op_a, t.rows, t.cols, p->kl, p->ku, t.alpha, A, B, t.beta, C);
}

static cublasStatus_t symv(cublasHandle_t h, const primitive *p, translated t)
{
    return SYHE(symv, hemv, t.uplo, p->k, t.alpha, A, B, t.beta, C);
}

static cublasStatus_t sbmv(cublasHandle_t h, const primitive *p, translated t)
{
    return SYHE(sbmv, hbmv, t.uplo, p->k, p->kl, t.alpha, A, B, t.beta, C);
}

static cublasStatus_t spmv(cublasHandle_t h, const primitive *p, translated t)
{
    return SYHE(spmv, hpmv, t.uplo, p->k, t.alpha, p->arrays[0], B, t.beta, C);
}

static cublasStatus_t trmv(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(trmv, t.uplo, t.op_a, t.diag, p->k, A, B);
}

static cublasStatus_t tbmv(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(tbmv, t.uplo, t.op_a, t.diag, p->k, p->kl, A, B);
}

static cublasStatus_t tpmv(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(tpmv, t.uplo, t.op_a, t.diag, p->k, p->arrays[0], B);
}

static cublasStatus_t trsv(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(trsv, t.uplo, t.op_a, t.diag, p->k, A, B);
}

static cublasStatus_t tbsv(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(tbsv, t.uplo, t.op_a, t.diag, p->k, p->kl, A, B);
}

static cublasStatus_t tpsv(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(tpsv, t.uplo, t.op_a, t.diag, p->k, p->arrays[0], B);
}

static cublasStatus_t axpy(cublasHandle_t h, const primitive *p, translated t)
{
    return SDCZ(axpy, p->n, t.alpha, A, B);
}

static cublasStatus_t copy(cublasHandle_t h, const primitive *p, translated t)
{
    (void)t;
    return SDCZ(copy, p->n, A, B);
}

static cublasStatus_t swap(cublasHandle_t h, const primitive *p, translated t)
{
    (void)t;
    return SDCZ(swap, p->n, A, B);
}

static cublasStatus_t dot(cublasHandle_t h, const primitive *p, translated t)
{
    (void)t;
    return BY_TYPE(Sdot, Ddot, Cdotu, Zdotu, p->n, A, B, p->scratch);
}

static cublasStatus_t dotc(cublasHandle_t h, const primitive *p, translated t)
{
    (void)t;
    return CZ(dotc, p->n, A, B, p->scratch);
}

static cublasStatus_t asum(cublasHandle_t h, const primitive *p, translated t)
{
    (void)t;
    return BY_TYPE(Sasum, Dasum, Scasum, Dzasum, p->n, A, p->scratch);
}

/* An operation without a row here is one of the back end's own kernels. */
static cublasStatus_t (*const routines[])(cublasHandle_t h, const primitive *p, translated t) = {
    [OP_GEMM] = gemm, [OP_SYRK] = syrk, [OP_HERK] = herk, [OP_SYR2K] = syr2k, [OP_HER2K] = her2k,
    [OP_TRMM] = trmm, [OP_TRSM] = trsm, [OP_GEMV] = gemv, [OP_GBMV] = gbmv,   [OP_SYMV] = symv,
    [OP_SBMV] = sbmv, [OP_SPMV] = spmv, [OP_TRMV] = trmv, [OP_TBMV] = tbmv,   [OP_TPMV] = tpmv,
    [OP_TRSV] = trsv, [OP_TBSV] = tbsv, [OP_TPSV] = tpsv, [OP_AXPY] = axpy,   [OP_COPY] = copy,
    [OP_SWAP] = swap, [OP_DOT] = dot,   [OP_DOTC] = dotc, [OP_ASUM] = asum,
};

bool cublas_takes(const primitive *p)
{
    return (int)p->op < COUNT_OF(routines) && routines[p->op] && !primitive_is_serial(p);
}

cublasStatus_t cublas_run(cublasHandle_t handle, const primitive *p)
{
    /* With a host pointer for its result, a reduction would block this thread. */
    const cublasStatus_t result = cublasSetPointerMode(
        handle, primitive_is_reduction(p) ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
    if (result != CUBLAS_STATUS_SUCCESS)
        return result;
    const element alpha = scalar_to_element(p->alpha, p->type),
                  beta = scalar_to_element(p->beta, p->type);
    const translated t = {operation(p->trans_a),
                          operation(p->trans_b),
                          p->uplo == UPLO_UPPER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER,
                          p->side == SIDE_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT,
                          p->diag == DIAG_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT,
                          &alpha,
                          &beta,
                          p->trans_a == TRANS_NONE ? p->m : p->k,
                          p->trans_a == TRANS_NONE ? p->k : p->m};
    assert((int)p->op < COUNT_OF(routines) && routines[p->op]);
    return routines[p->op](handle, p, t);
}
