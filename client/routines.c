/* The typed entry points. Each fills in a typeless call. */
#include "client/api.h"

// clang-format off
/* BEGIN GENERATED wrappers, by scripts/generate: do not edit */

gpublas_status gpublas_sgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             float alpha, const float *a, int64_t lda, const float *b, int64_t ldb,
                             float beta, float *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMM, .type = TYPE_F32,
                       .params = {0, layout, trans_a, trans_b, m, n, k},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             double alpha, const double *a, int64_t lda, const double *b,
                             int64_t ldb, double beta, double *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMM, .type = TYPE_F64,
                       .params = {0, layout, trans_a, trans_b, m, n, k},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_cgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             const void *alpha, const void *a, int64_t lda, const void *b,
                             int64_t ldb, const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMM, .type = TYPE_C64,
                       .params = {0, layout, trans_a, trans_b, m, n, k},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             const void *alpha, const void *a, int64_t lda, const void *b,
                             int64_t ldb, const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMM, .type = TYPE_C128,
                       .params = {0, layout, trans_a, trans_b, m, n, k},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_sgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
                             const float *x, int64_t incx, float beta, float *y, int64_t incy)
{
    const call made = {.family = FAMILY_GEMV, .type = TYPE_F32,
                       .params = {0, layout, trans, 0, m, n},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, double alpha, const double *a, int64_t lda,
                             const double *x, int64_t incx, double beta, double *y, int64_t incy)
{
    const call made = {.family = FAMILY_GEMV, .type = TYPE_F64,
                       .params = {0, layout, trans, 0, m, n},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_cgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_GEMV, .type = TYPE_C64,
                       .params = {0, layout, trans, 0, m, n},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_GEMV, .type = TYPE_C128,
                       .params = {0, layout, trans, 0, m, n},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_sger(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                            float alpha, const float *x, int64_t incx, const float *y,
                            int64_t incy, float *a, int64_t lda)
{
    const call made = {.family = FAMILY_GER, .type = TYPE_F32,
                       .params = {0, layout, 0, 0, m, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dger(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                            double alpha, const double *x, int64_t incx, const double *y,
                            int64_t incy, double *a, int64_t lda)
{
    const call made = {.family = FAMILY_GER, .type = TYPE_F64,
                       .params = {0, layout, 0, 0, m, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_cgeru(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_GER, .type = TYPE_C64,
                       .params = {0, layout, 0, 0, m, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zgeru(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_GER, .type = TYPE_C128,
                       .params = {0, layout, 0, 0, m, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_cgerc(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_GERC, .type = TYPE_C64,
                       .params = {0, layout, 0, 0, m, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zgerc(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_GERC, .type = TYPE_C128,
                       .params = {0, layout, 0, 0, m, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_saxpy(gpublas_handle h, int64_t n, float alpha, const float *x,
                             int64_t incx, float *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPY, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_daxpy(gpublas_handle h, int64_t n, double alpha, const double *x,
                             int64_t incx, double *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPY, .type = TYPE_F64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_caxpy(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                             int64_t incx, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPY, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zaxpy(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                             int64_t incx, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPY, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_sscal(gpublas_handle h, int64_t n, float alpha, float *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dscal(gpublas_handle h, int64_t n, double alpha, double *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL, .type = TYPE_F64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_cscal(gpublas_handle h, int64_t n, const void *alpha, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zscal(gpublas_handle h, int64_t n, const void *alpha, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_csscal(gpublas_handle h, int64_t n, float alpha, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL_REAL, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_zdscal(gpublas_handle h, int64_t n, double alpha, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL_REAL, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_scopy(gpublas_handle h, int64_t n, const float *x, int64_t incx, float *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_COPY, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dcopy(gpublas_handle h, int64_t n, const double *x, int64_t incx, double *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_COPY, .type = TYPE_F64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ccopy(gpublas_handle h, int64_t n, const void *x, int64_t incx, void *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_COPY, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zcopy(gpublas_handle h, int64_t n, const void *x, int64_t incx, void *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_COPY, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_sswap(gpublas_handle h, int64_t n, float *x, int64_t incx, float *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_SWAP, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dswap(gpublas_handle h, int64_t n, double *x, int64_t incx, double *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_SWAP, .type = TYPE_F64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_cswap(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_SWAP, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zswap(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_SWAP, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_sdot(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                            const float *y, int64_t incy, float *result)
{
    const call made = {.family = FAMILY_DOT, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ddot(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                            const double *y, int64_t incy, double *result)
{
    const call made = {.family = FAMILY_DOT, .type = TYPE_F64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_cdotu(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result)
{
    const call made = {.family = FAMILY_DOT, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zdotu(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result)
{
    const call made = {.family = FAMILY_DOT, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_cdotc(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result)
{
    const call made = {.family = FAMILY_DOTC, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zdotc(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result)
{
    const call made = {.family = FAMILY_DOTC, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_snrm2(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                             float *result)
{
    const call made = {.family = FAMILY_NRM2, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dnrm2(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                             double *result)
{
    const call made = {.family = FAMILY_NRM2, .type = TYPE_F64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_scnrm2(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              float *result)
{
    const call made = {.family = FAMILY_NRM2, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dznrm2(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              double *result)
{
    const call made = {.family = FAMILY_NRM2, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_sasum(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                             float *result)
{
    const call made = {.family = FAMILY_ASUM, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dasum(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                             double *result)
{
    const call made = {.family = FAMILY_ASUM, .type = TYPE_F64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_scasum(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              float *result)
{
    const call made = {.family = FAMILY_ASUM, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dzasum(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              double *result)
{
    const call made = {.family = FAMILY_ASUM, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_isamax(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMAX, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_idamax(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMAX, .type = TYPE_F64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_icamax(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMAX, .type = TYPE_C64,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_izamax(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMAX, .type = TYPE_C128,
                       .params = {0, 0, 0, 0, 0, n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_memcpy(gpublas_handle h, void *dst, const void *src, int64_t bytes)
{
    const call made = {.family = FAMILY_MEMCPY, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, 0, bytes},
                       .operands = {operand_at(dst, 0), operand_at(src, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_memcpy_2d(gpublas_handle h, void *dst, int64_t dst_pitch, const void *src,
                                 int64_t src_pitch, int64_t width, int64_t height)
{
    const call made = {.family = FAMILY_MEMCPY_2D, .type = TYPE_F32,
                       .params = {0, 0, 0, 0, width, height},
                       .operands = {operand_at(dst, dst_pitch), operand_at(src, src_pitch)}};
    return api_call(h, &made, NULL, NULL);
}
/* END GENERATED */
// clang-format on
