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
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             double alpha, const double *a, int64_t lda, const double *b,
                             int64_t ldb, double beta, double *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMM, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_cgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             const void *alpha, const void *a, int64_t lda, const void *b,
                             int64_t ldb, const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMM, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             const void *alpha, const void *a, int64_t lda, const void *b,
                             int64_t ldb, const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMM, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_sgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
                             const float *x, int64_t incx, float beta, float *y, int64_t incy)
{
    const call made = {.family = FAMILY_GEMV, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, double alpha, const double *a, int64_t lda,
                             const double *x, int64_t incx, double beta, double *y, int64_t incy)
{
    const call made = {.family = FAMILY_GEMV, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_cgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_GEMV, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_GEMV, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_sger(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                            float alpha, const float *x, int64_t incx, const float *y,
                            int64_t incy, float *a, int64_t lda)
{
    const call made = {.family = FAMILY_GER, .type = TYPE_F32,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dger(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                            double alpha, const double *x, int64_t incx, const double *y,
                            int64_t incy, double *a, int64_t lda)
{
    const call made = {.family = FAMILY_GER, .type = TYPE_F64,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_cgeru(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_GER, .type = TYPE_C64,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zgeru(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_GER, .type = TYPE_C128,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_cgerc(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_GERC, .type = TYPE_C64,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zgerc(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_GERC, .type = TYPE_C128,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_sgemmt(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t n,
                              int64_t k, float alpha, const float *a, int64_t lda, const float *b,
                              int64_t ldb, float beta, float *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMMT, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [5] = n, [6] = k,
                                  [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dgemmt(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t n,
                              int64_t k, double alpha, const double *a, int64_t lda,
                              const double *b, int64_t ldb, double beta, double *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMMT, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [5] = n, [6] = k,
                                  [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_cgemmt(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t n,
                              int64_t k, const void *alpha, const void *a, int64_t lda,
                              const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMMT, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [5] = n, [6] = k,
                                  [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zgemmt(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t n,
                              int64_t k, const void *alpha, const void *a, int64_t lda,
                              const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEMMT, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [5] = n, [6] = k,
                                  [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_ssymm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, float alpha, const float *a,
                             int64_t lda, const float *b, int64_t ldb, float beta, float *c,
                             int64_t ldc)
{
    const call made = {.family = FAMILY_SYMM, .type = TYPE_F32,
                       .params = {[1] = layout, [4] = m, [5] = n, [7] = uplo, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dsymm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, double alpha,
                             const double *a, int64_t lda, const double *b, int64_t ldb,
                             double beta, double *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYMM, .type = TYPE_F64,
                       .params = {[1] = layout, [4] = m, [5] = n, [7] = uplo, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_csymm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *b, int64_t ldb,
                             const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYMM, .type = TYPE_C64,
                       .params = {[1] = layout, [4] = m, [5] = n, [7] = uplo, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zsymm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *b, int64_t ldb,
                             const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYMM, .type = TYPE_C128,
                       .params = {[1] = layout, [4] = m, [5] = n, [7] = uplo, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_chemm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *b, int64_t ldb,
                             const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HEMM, .type = TYPE_C64,
                       .params = {[1] = layout, [4] = m, [5] = n, [7] = uplo, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zhemm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *b, int64_t ldb,
                             const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HEMM, .type = TYPE_C128,
                       .params = {[1] = layout, [4] = m, [5] = n, [7] = uplo, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_ssyrk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, float alpha,
                             const float *a, int64_t lda, float beta, float *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYRK, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dsyrk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, double alpha,
                             const double *a, int64_t lda, double beta, double *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYRK, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_csyrk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                             const void *a, int64_t lda, const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYRK, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zsyrk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                             const void *a, int64_t lda, const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYRK, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_cherk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, float alpha,
                             const void *a, int64_t lda, float beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HERK, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_zherk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, double alpha,
                             const void *a, int64_t lda, double beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HERK, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_ssyr2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, float alpha,
                              const float *a, int64_t lda, const float *b, int64_t ldb, float beta,
                              float *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYR2K, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dsyr2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, double alpha,
                              const double *a, int64_t lda, const double *b, int64_t ldb,
                              double beta, double *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYR2K, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_csyr2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                              const void *a, int64_t lda, const void *b, int64_t ldb,
                              const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYR2K, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zsyr2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                              const void *a, int64_t lda, const void *b, int64_t ldb,
                              const void *beta, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_SYR2K, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_cher2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                              const void *a, int64_t lda, const void *b, int64_t ldb, float beta,
                              void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HER2K, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, &beta);
}

gpublas_status gpublas_zher2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                              const void *a, int64_t lda, const void *b, int64_t ldb, double beta,
                              void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HER2K, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, &beta);
}

gpublas_status gpublas_strmm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
                             float *b, int64_t ldb)
{
    const call made = {.family = FAMILY_TRMM, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [7] = uplo,
                                  [8] = side, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(b, ldb)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dtrmm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, double alpha, const double *a, int64_t lda,
                             double *b, int64_t ldb)
{
    const call made = {.family = FAMILY_TRMM, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [7] = uplo,
                                  [8] = side, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(b, ldb)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_ctrmm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             void *b, int64_t ldb)
{
    const call made = {.family = FAMILY_TRMM, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [7] = uplo,
                                  [8] = side, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(b, ldb)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_ztrmm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             void *b, int64_t ldb)
{
    const call made = {.family = FAMILY_TRMM, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [7] = uplo,
                                  [8] = side, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(b, ldb)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_strsm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
                             float *b, int64_t ldb)
{
    const call made = {.family = FAMILY_TRSM, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [7] = uplo,
                                  [8] = side, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(b, ldb)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dtrsm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, double alpha, const double *a, int64_t lda,
                             double *b, int64_t ldb)
{
    const call made = {.family = FAMILY_TRSM, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [7] = uplo,
                                  [8] = side, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(b, ldb)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_ctrsm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             void *b, int64_t ldb)
{
    const call made = {.family = FAMILY_TRSM, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [7] = uplo,
                                  [8] = side, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(b, ldb)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_ztrsm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             void *b, int64_t ldb)
{
    const call made = {.family = FAMILY_TRSM, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [7] = uplo,
                                  [8] = side, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(b, ldb)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_sgbmv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t kl, int64_t ku, float alpha,
                             const float *a, int64_t lda, const float *x, int64_t incx, float beta,
                             float *y, int64_t incy)
{
    const call made = {.family = FAMILY_GBMV, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [10] = kl,
                                  [11] = ku},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dgbmv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t kl, int64_t ku, double alpha,
                             const double *a, int64_t lda, const double *x, int64_t incx,
                             double beta, double *y, int64_t incy)
{
    const call made = {.family = FAMILY_GBMV, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [10] = kl,
                                  [11] = ku},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_cgbmv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t kl, int64_t ku, const void *alpha,
                             const void *a, int64_t lda, const void *x, int64_t incx,
                             const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_GBMV, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [10] = kl,
                                  [11] = ku},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zgbmv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t kl, int64_t ku, const void *alpha,
                             const void *a, int64_t lda, const void *x, int64_t incx,
                             const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_GBMV, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [4] = m, [5] = n, [10] = kl,
                                  [11] = ku},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_ssymv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             float alpha, const float *a, int64_t lda, const float *x,
                             int64_t incx, float beta, float *y, int64_t incy)
{
    const call made = {.family = FAMILY_SYMV, .type = TYPE_F32,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dsymv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             double alpha, const double *a, int64_t lda, const double *x,
                             int64_t incx, double beta, double *y, int64_t incy)
{
    const call made = {.family = FAMILY_SYMV, .type = TYPE_F64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_chemv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *a, int64_t lda, const void *x,
                             int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_SYMV, .type = TYPE_C64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zhemv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *a, int64_t lda, const void *x,
                             int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_SYMV, .type = TYPE_C128,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_ssbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t k, float alpha, const float *a, int64_t lda, const float *x,
                             int64_t incx, float beta, float *y, int64_t incy)
{
    const call made = {.family = FAMILY_SBMV, .type = TYPE_F32,
                       .params = {[1] = layout, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dsbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t k, double alpha, const double *a, int64_t lda,
                             const double *x, int64_t incx, double beta, double *y, int64_t incy)
{
    const call made = {.family = FAMILY_SBMV, .type = TYPE_F64,
                       .params = {[1] = layout, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_chbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t k, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_SBMV, .type = TYPE_C64,
                       .params = {[1] = layout, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zhbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t k, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_SBMV, .type = TYPE_C128,
                       .params = {[1] = layout, [5] = n, [6] = k, [7] = uplo},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_sspmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             float alpha, const float *ap, const float *x, int64_t incx,
                             float beta, float *y, int64_t incy)
{
    const call made = {.family = FAMILY_SPMV, .type = TYPE_F32,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(ap, 0), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dspmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             double alpha, const double *ap, const double *x, int64_t incx,
                             double beta, double *y, int64_t incy)
{
    const call made = {.family = FAMILY_SPMV, .type = TYPE_F64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(ap, 0), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_chpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *ap, const void *x, int64_t incx,
                             const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_SPMV, .type = TYPE_C64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(ap, 0), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zhpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *ap, const void *x, int64_t incx,
                             const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_SPMV, .type = TYPE_C128,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(ap, 0), operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_strmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const float *a,
                             int64_t lda, float *x, int64_t incx)
{
    const call made = {.family = FAMILY_TRMV, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dtrmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const double *a, int64_t lda, double *x, int64_t incx)
{
    const call made = {.family = FAMILY_TRMV, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ctrmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *a,
                             int64_t lda, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TRMV, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ztrmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *a,
                             int64_t lda, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TRMV, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_stbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const float *a, int64_t lda, float *x, int64_t incx)
{
    const call made = {.family = FAMILY_TBMV, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo,
                                  [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dtbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const double *a, int64_t lda, double *x, int64_t incx)
{
    const call made = {.family = FAMILY_TBMV, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo,
                                  [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ctbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const void *a, int64_t lda, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TBMV, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo,
                                  [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ztbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const void *a, int64_t lda, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TBMV, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo,
                                  [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_stpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const float *ap, float *x, int64_t incx)
{
    const call made = {.family = FAMILY_TPMV, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(ap, 0), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dtpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const double *ap, double *x, int64_t incx)
{
    const call made = {.family = FAMILY_TPMV, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(ap, 0), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ctpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *ap,
                             void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TPMV, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(ap, 0), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ztpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *ap,
                             void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TPMV, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(ap, 0), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_strsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const float *a,
                             int64_t lda, float *x, int64_t incx)
{
    const call made = {.family = FAMILY_TRSV, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dtrsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const double *a, int64_t lda, double *x, int64_t incx)
{
    const call made = {.family = FAMILY_TRSV, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ctrsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *a,
                             int64_t lda, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TRSV, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ztrsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *a,
                             int64_t lda, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TRSV, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_stbsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const float *a, int64_t lda, float *x, int64_t incx)
{
    const call made = {.family = FAMILY_TBSV, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo,
                                  [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dtbsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const double *a, int64_t lda, double *x, int64_t incx)
{
    const call made = {.family = FAMILY_TBSV, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo,
                                  [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ctbsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const void *a, int64_t lda, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TBSV, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo,
                                  [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ztbsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const void *a, int64_t lda, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TBSV, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [6] = k, [7] = uplo,
                                  [9] = diag},
                       .operands = {operand_at(a, lda), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_stpsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const float *ap, float *x, int64_t incx)
{
    const call made = {.family = FAMILY_TPSV, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(ap, 0), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dtpsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const double *ap, double *x, int64_t incx)
{
    const call made = {.family = FAMILY_TPSV, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(ap, 0), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ctpsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *ap,
                             void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TPSV, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(ap, 0), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ztpsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *ap,
                             void *x, int64_t incx)
{
    const call made = {.family = FAMILY_TPSV, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans, [5] = n, [7] = uplo, [9] = diag},
                       .operands = {operand_at(ap, 0), operand_at(x, incx)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ssyr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            float alpha, const float *x, int64_t incx, float *a, int64_t lda)
{
    const call made = {.family = FAMILY_SYR, .type = TYPE_F32,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dsyr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            double alpha, const double *x, int64_t incx, double *a, int64_t lda)
{
    const call made = {.family = FAMILY_SYR, .type = TYPE_F64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_cher(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            float alpha, const void *x, int64_t incx, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_HER, .type = TYPE_C64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_zher(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            double alpha, const void *x, int64_t incx, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_HER, .type = TYPE_C128,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_sspr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            float alpha, const float *x, int64_t incx, float *ap)
{
    const call made = {.family = FAMILY_SPR, .type = TYPE_F32,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(ap, 0)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dspr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            double alpha, const double *x, int64_t incx, double *ap)
{
    const call made = {.family = FAMILY_SPR, .type = TYPE_F64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(ap, 0)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_chpr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            float alpha, const void *x, int64_t incx, void *ap)
{
    const call made = {.family = FAMILY_HPR, .type = TYPE_C64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(ap, 0)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_zhpr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            double alpha, const void *x, int64_t incx, void *ap)
{
    const call made = {.family = FAMILY_HPR, .type = TYPE_C128,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(ap, 0)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_ssyr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             float alpha, const float *x, int64_t incx, const float *y,
                             int64_t incy, float *a, int64_t lda)
{
    const call made = {.family = FAMILY_SYR2, .type = TYPE_F32,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dsyr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             double alpha, const double *x, int64_t incx, const double *y,
                             int64_t incy, double *a, int64_t lda)
{
    const call made = {.family = FAMILY_SYR2, .type = TYPE_F64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_cher2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_SYR2, .type = TYPE_C64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zher2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_SYR2, .type = TYPE_C128,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_sspr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             float alpha, const float *x, int64_t incx, const float *y,
                             int64_t incy, float *ap)
{
    const call made = {.family = FAMILY_SPR2, .type = TYPE_F32,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(ap, 0)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dspr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             double alpha, const double *x, int64_t incx, const double *y,
                             int64_t incy, double *ap)
{
    const call made = {.family = FAMILY_SPR2, .type = TYPE_F64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(ap, 0)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_chpr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *ap)
{
    const call made = {.family = FAMILY_SPR2, .type = TYPE_C64,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(ap, 0)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zhpr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *ap)
{
    const call made = {.family = FAMILY_SPR2, .type = TYPE_C128,
                       .params = {[1] = layout, [5] = n, [7] = uplo},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(ap, 0)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_saxpy(gpublas_handle h, int64_t n, float alpha, const float *x,
                             int64_t incx, float *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPY, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_daxpy(gpublas_handle h, int64_t n, double alpha, const double *x,
                             int64_t incx, double *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPY, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_caxpy(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                             int64_t incx, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPY, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zaxpy(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                             int64_t incx, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPY, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_saxpby(gpublas_handle h, int64_t n, float alpha, const float *x,
                              int64_t incx, float beta, float *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPBY, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_daxpby(gpublas_handle h, int64_t n, double alpha, const double *x,
                              int64_t incx, double beta, double *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPBY, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_caxpby(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                              int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPBY, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zaxpby(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                              int64_t incx, const void *beta, void *y, int64_t incy)
{
    const call made = {.family = FAMILY_AXPBY, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_sscal(gpublas_handle h, int64_t n, float alpha, float *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dscal(gpublas_handle h, int64_t n, double alpha, double *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_cscal(gpublas_handle h, int64_t n, const void *alpha, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zscal(gpublas_handle h, int64_t n, const void *alpha, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_csscal(gpublas_handle h, int64_t n, float alpha, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL_REAL, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_zdscal(gpublas_handle h, int64_t n, double alpha, void *x, int64_t incx)
{
    const call made = {.family = FAMILY_SCAL_REAL, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_scopy(gpublas_handle h, int64_t n, const float *x, int64_t incx, float *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_COPY, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dcopy(gpublas_handle h, int64_t n, const double *x, int64_t incx, double *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_COPY, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ccopy(gpublas_handle h, int64_t n, const void *x, int64_t incx, void *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_COPY, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zcopy(gpublas_handle h, int64_t n, const void *x, int64_t incx, void *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_COPY, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_sswap(gpublas_handle h, int64_t n, float *x, int64_t incx, float *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_SWAP, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dswap(gpublas_handle h, int64_t n, double *x, int64_t incx, double *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_SWAP, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_cswap(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_SWAP, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zswap(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy)
{
    const call made = {.family = FAMILY_SWAP, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_sdot(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                            const float *y, int64_t incy, float *result)
{
    const call made = {.family = FAMILY_DOT, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ddot(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                            const double *y, int64_t incy, double *result)
{
    const call made = {.family = FAMILY_DOT, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_cdotu(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result)
{
    const call made = {.family = FAMILY_DOT, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zdotu(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result)
{
    const call made = {.family = FAMILY_DOT, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_cdotc(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result)
{
    const call made = {.family = FAMILY_DOTC, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zdotc(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result)
{
    const call made = {.family = FAMILY_DOTC, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_sdsdot(gpublas_handle h, int64_t n, float alpha, const float *x,
                              int64_t incx, const float *y, int64_t incy, float *result)
{
    const call made = {.family = FAMILY_SDSDOT, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dsdot(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                             const float *y, int64_t incy, double *result)
{
    const call made = {.family = FAMILY_DSDOT, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy),
                                    operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_snrm2(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                             float *result)
{
    const call made = {.family = FAMILY_NRM2, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dnrm2(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                             double *result)
{
    const call made = {.family = FAMILY_NRM2, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_scnrm2(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              float *result)
{
    const call made = {.family = FAMILY_NRM2, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dznrm2(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              double *result)
{
    const call made = {.family = FAMILY_NRM2, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_sasum(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                             float *result)
{
    const call made = {.family = FAMILY_ASUM, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dasum(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                             double *result)
{
    const call made = {.family = FAMILY_ASUM, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_scasum(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              float *result)
{
    const call made = {.family = FAMILY_ASUM, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_dzasum(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              double *result)
{
    const call made = {.family = FAMILY_ASUM, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_isamax(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMAX, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_idamax(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMAX, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_icamax(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMAX, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_izamax(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMAX, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_isamin(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMIN, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_idamin(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMIN, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_icamin(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMIN, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_izamin(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result)
{
    const call made = {.family = FAMILY_IAMIN, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(result, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_srot(gpublas_handle h, int64_t n, float *x, int64_t incx, float *y,
                            int64_t incy, float c, float s)
{
    const call made = {.family = FAMILY_ROT, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &c, &s);
}

gpublas_status gpublas_drot(gpublas_handle h, int64_t n, double *x, int64_t incx, double *y,
                            int64_t incy, double c, double s)
{
    const call made = {.family = FAMILY_ROT, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &c, &s);
}

gpublas_status gpublas_csrot(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy, float c, float s)
{
    const call made = {.family = FAMILY_ROT, .type = TYPE_C64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &c, &s);
}

gpublas_status gpublas_zdrot(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy, double c, double s)
{
    const call made = {.family = FAMILY_ROT, .type = TYPE_C128,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy)}};
    return api_call(h, &made, &c, &s);
}

gpublas_status gpublas_srotm(gpublas_handle h, int64_t n, float *x, int64_t incx, float *y,
                             int64_t incy, const float *param)
{
    const call made = {.family = FAMILY_ROTM, .type = TYPE_F32,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(param, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_drotm(gpublas_handle h, int64_t n, double *x, int64_t incx, double *y,
                             int64_t incy, const double *param)
{
    const call made = {.family = FAMILY_ROTM, .type = TYPE_F64,
                       .params = {[5] = n},
                       .operands = {operand_at(x, incx), operand_at(y, incy), operand_at(param, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_srotg(gpublas_handle h, float *a, float *b, float *c, float *s)
{
    const call made = {.family = FAMILY_ROTG, .type = TYPE_F32,
                       .params = {0},
                       .operands = {operand_at(a, 0), operand_at(b, 0), operand_at(c, 0),
                                    operand_at(s, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_drotg(gpublas_handle h, double *a, double *b, double *c, double *s)
{
    const call made = {.family = FAMILY_ROTG, .type = TYPE_F64,
                       .params = {0},
                       .operands = {operand_at(a, 0), operand_at(b, 0), operand_at(c, 0),
                                    operand_at(s, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_crotg(gpublas_handle h, void *a, const void *b, float *c, void *s)
{
    const call made = {.family = FAMILY_ROTG_COMPLEX, .type = TYPE_C64,
                       .params = {0},
                       .operands = {operand_at(a, 0), operand_at(b, 0), operand_at(c, 0),
                                    operand_at(s, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zrotg(gpublas_handle h, void *a, const void *b, double *c, void *s)
{
    const call made = {.family = FAMILY_ROTG_COMPLEX, .type = TYPE_C128,
                       .params = {0},
                       .operands = {operand_at(a, 0), operand_at(b, 0), operand_at(c, 0),
                                    operand_at(s, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_srotmg(gpublas_handle h, float *d1, float *d2, float *x1, float y1,
                              float *param)
{
    const call made = {.family = FAMILY_ROTMG, .type = TYPE_F32,
                       .params = {0},
                       .operands = {operand_at(d1, 0), operand_at(d2, 0), operand_at(x1, 0),
                                    operand_at(param, 0)}};
    return api_call(h, &made, &y1, NULL);
}

gpublas_status gpublas_drotmg(gpublas_handle h, double *d1, double *d2, double *x1, double y1,
                              double *param)
{
    const call made = {.family = FAMILY_ROTMG, .type = TYPE_F64,
                       .params = {0},
                       .operands = {operand_at(d1, 0), operand_at(d2, 0), operand_at(x1, 0),
                                    operand_at(param, 0)}};
    return api_call(h, &made, &y1, NULL);
}

gpublas_status gpublas_sgemm_strided_batched(gpublas_handle h, gpublas_layout layout,
                                             gpublas_transpose trans_a, gpublas_transpose trans_b,
                                             int64_t m, int64_t n, int64_t k, float alpha,
                                             const float *a, int64_t lda, int64_t stride_a,
                                             const float *b, int64_t ldb, int64_t stride_b,
                                             float beta, float *c, int64_t ldc, int64_t stride_c,
                                             int64_t batch_count)
{
    const call made = {.family = FAMILY_GEMM_BATCHED, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k, [12] = batch_count},
                       .operands = {batch_at(a, lda, stride_a), batch_at(b, ldb, stride_b),
                                    batch_at(c, ldc, stride_c)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dgemm_strided_batched(gpublas_handle h, gpublas_layout layout,
                                             gpublas_transpose trans_a, gpublas_transpose trans_b,
                                             int64_t m, int64_t n, int64_t k, double alpha,
                                             const double *a, int64_t lda, int64_t stride_a,
                                             const double *b, int64_t ldb, int64_t stride_b,
                                             double beta, double *c, int64_t ldc, int64_t stride_c,
                                             int64_t batch_count)
{
    const call made = {.family = FAMILY_GEMM_BATCHED, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k, [12] = batch_count},
                       .operands = {batch_at(a, lda, stride_a), batch_at(b, ldb, stride_b),
                                    batch_at(c, ldc, stride_c)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_cgemm_strided_batched(gpublas_handle h, gpublas_layout layout,
                                             gpublas_transpose trans_a, gpublas_transpose trans_b,
                                             int64_t m, int64_t n, int64_t k, const void *alpha,
                                             const void *a, int64_t lda, int64_t stride_a,
                                             const void *b, int64_t ldb, int64_t stride_b,
                                             const void *beta, void *c, int64_t ldc,
                                             int64_t stride_c, int64_t batch_count)
{
    const call made = {.family = FAMILY_GEMM_BATCHED, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k, [12] = batch_count},
                       .operands = {batch_at(a, lda, stride_a), batch_at(b, ldb, stride_b),
                                    batch_at(c, ldc, stride_c)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zgemm_strided_batched(gpublas_handle h, gpublas_layout layout,
                                             gpublas_transpose trans_a, gpublas_transpose trans_b,
                                             int64_t m, int64_t n, int64_t k, const void *alpha,
                                             const void *a, int64_t lda, int64_t stride_a,
                                             const void *b, int64_t ldb, int64_t stride_b,
                                             const void *beta, void *c, int64_t ldc,
                                             int64_t stride_c, int64_t batch_count)
{
    const call made = {.family = FAMILY_GEMM_BATCHED, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k, [12] = batch_count},
                       .operands = {batch_at(a, lda, stride_a), batch_at(b, ldb, stride_b),
                                    batch_at(c, ldc, stride_c)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_sgemm_reduced(gpublas_handle h, gpublas_layout layout,
                                     gpublas_transpose trans_a, gpublas_transpose trans_b,
                                     int64_t m, int64_t n, int64_t k, float alpha, const void *a,
                                     int64_t lda, const void *b, int64_t ldb, float beta, float *c,
                                     int64_t ldc, gpublas_type input_type)
{
    const call made = {.family = FAMILY_GEMM_REDUCED, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k, [15] = input_type},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_sqgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                              gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                              float alpha, const float *a, int64_t lda, const float *b,
                              int64_t ldb, float beta, float *c, int64_t ldc,
                              gpublas_qgemm_method method)
{
    const call made = {.family = FAMILY_QGEMM, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k, [13] = method},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dqgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                              gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                              double alpha, const double *a, int64_t lda, const double *b,
                              int64_t ldb, double beta, double *c, int64_t ldc,
                              gpublas_qgemm_method method)
{
    const call made = {.family = FAMILY_QGEMM, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n,
                                  [6] = k, [13] = method},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_sgeam(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, float alpha,
                             const float *a, int64_t lda, float beta, const float *b, int64_t ldb,
                             float *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEAM, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_dgeam(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, double alpha,
                             const double *a, int64_t lda, double beta, const double *b,
                             int64_t ldb, double *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEAM, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, &beta);
}

gpublas_status gpublas_cgeam(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *beta, const void *b,
                             int64_t ldb, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEAM, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_zgeam(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *beta, const void *b,
                             int64_t ldb, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_GEAM, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, beta);
}

gpublas_status gpublas_sdgmm(gpublas_handle h, gpublas_layout layout, gpublas_side side, int64_t m,
                             int64_t n, const float *a, int64_t lda, const float *x, int64_t incx,
                             float *c, int64_t ldc)
{
    const call made = {.family = FAMILY_DGMM, .type = TYPE_F32,
                       .params = {[1] = layout, [4] = m, [5] = n, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(c, ldc)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_ddgmm(gpublas_handle h, gpublas_layout layout, gpublas_side side, int64_t m,
                             int64_t n, const double *a, int64_t lda, const double *x,
                             int64_t incx, double *c, int64_t ldc)
{
    const call made = {.family = FAMILY_DGMM, .type = TYPE_F64,
                       .params = {[1] = layout, [4] = m, [5] = n, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(c, ldc)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_cdgmm(gpublas_handle h, gpublas_layout layout, gpublas_side side, int64_t m,
                             int64_t n, const void *a, int64_t lda, const void *x, int64_t incx,
                             void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_DGMM, .type = TYPE_C64,
                       .params = {[1] = layout, [4] = m, [5] = n, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(c, ldc)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_zdgmm(gpublas_handle h, gpublas_layout layout, gpublas_side side, int64_t m,
                             int64_t n, const void *a, int64_t lda, const void *x, int64_t incx,
                             void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_DGMM, .type = TYPE_C128,
                       .params = {[1] = layout, [4] = m, [5] = n, [8] = side},
                       .operands = {operand_at(a, lda), operand_at(x, incx), operand_at(c, ldc)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_shadamard(gpublas_handle h, gpublas_layout layout,
                                 gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t m,
                                 int64_t n, float alpha, const float *a, int64_t lda,
                                 const float *b, int64_t ldb, float *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HADAMARD, .type = TYPE_F32,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dhadamard(gpublas_handle h, gpublas_layout layout,
                                 gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t m,
                                 int64_t n, double alpha, const double *a, int64_t lda,
                                 const double *b, int64_t ldb, double *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HADAMARD, .type = TYPE_F64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_chadamard(gpublas_handle h, gpublas_layout layout,
                                 gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t m,
                                 int64_t n, const void *alpha, const void *a, int64_t lda,
                                 const void *b, int64_t ldb, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HADAMARD, .type = TYPE_C64,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zhadamard(gpublas_handle h, gpublas_layout layout,
                                 gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t m,
                                 int64_t n, const void *alpha, const void *a, int64_t lda,
                                 const void *b, int64_t ldb, void *c, int64_t ldc)
{
    const call made = {.family = FAMILY_HADAMARD, .type = TYPE_C128,
                       .params = {[1] = layout, [2] = trans_a, [3] = trans_b, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda), operand_at(b, ldb), operand_at(c, ldc)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_convert(gpublas_handle h, int64_t m, int64_t n, gpublas_type type_a,
                               gpublas_layout layout_a, const void *a, int64_t lda,
                               gpublas_type type_b, gpublas_layout layout_b, void *b, int64_t ldb)
{
    const call made = {.family = FAMILY_CONVERT, .type = TYPE_F32,
                       .params = {[1] = layout_a, [4] = m, [5] = n, [15] = type_a, [16] = type_b,
                                  [17] = layout_b},
                       .operands = {operand_at(a, lda), operand_at(b, ldb)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_sfill(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             float alpha, float *a, int64_t lda)
{
    const call made = {.family = FAMILY_FILL, .type = TYPE_F32,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_dfill(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             double alpha, double *a, int64_t lda)
{
    const call made = {.family = FAMILY_FILL, .type = TYPE_F64,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &alpha, NULL);
}

gpublas_status gpublas_cfill(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_FILL, .type = TYPE_C64,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_zfill(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_FILL, .type = TYPE_C128,
                       .params = {[1] = layout, [4] = m, [5] = n},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, alpha, NULL);
}

gpublas_status gpublas_sfill_uniform(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                     int64_t seed, float low, float high, float *a, int64_t lda)
{
    const call made = {.family = FAMILY_UNIFORM, .type = TYPE_F32,
                       .params = {[1] = layout, [4] = m, [5] = n, [14] = seed},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &low, &high);
}

gpublas_status gpublas_dfill_uniform(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                     int64_t seed, double low, double high, double *a, int64_t lda)
{
    const call made = {.family = FAMILY_UNIFORM, .type = TYPE_F64,
                       .params = {[1] = layout, [4] = m, [5] = n, [14] = seed},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &low, &high);
}

gpublas_status gpublas_cfill_uniform(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                     int64_t seed, float low, float high, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_UNIFORM, .type = TYPE_C64,
                       .params = {[1] = layout, [4] = m, [5] = n, [14] = seed},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &low, &high);
}

gpublas_status gpublas_zfill_uniform(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                     int64_t seed, double low, double high, void *a, int64_t lda)
{
    const call made = {.family = FAMILY_UNIFORM, .type = TYPE_C128,
                       .params = {[1] = layout, [4] = m, [5] = n, [14] = seed},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &low, &high);
}

gpublas_status gpublas_sfill_normal(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                    int64_t seed, float mean, float deviation, float *a,
                                    int64_t lda)
{
    const call made = {.family = FAMILY_NORMAL, .type = TYPE_F32,
                       .params = {[1] = layout, [4] = m, [5] = n, [14] = seed},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &mean, &deviation);
}

gpublas_status gpublas_dfill_normal(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                    int64_t seed, double mean, double deviation, double *a,
                                    int64_t lda)
{
    const call made = {.family = FAMILY_NORMAL, .type = TYPE_F64,
                       .params = {[1] = layout, [4] = m, [5] = n, [14] = seed},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &mean, &deviation);
}

gpublas_status gpublas_cfill_normal(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                    int64_t seed, float mean, float deviation, void *a,
                                    int64_t lda)
{
    const call made = {.family = FAMILY_NORMAL, .type = TYPE_C64,
                       .params = {[1] = layout, [4] = m, [5] = n, [14] = seed},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &mean, &deviation);
}

gpublas_status gpublas_zfill_normal(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                    int64_t seed, double mean, double deviation, void *a,
                                    int64_t lda)
{
    const call made = {.family = FAMILY_NORMAL, .type = TYPE_C128,
                       .params = {[1] = layout, [4] = m, [5] = n, [14] = seed},
                       .operands = {operand_at(a, lda)}};
    return api_call(h, &made, &mean, &deviation);
}

gpublas_status gpublas_memcpy(gpublas_handle h, void *dst, const void *src, int64_t bytes)
{
    const call made = {.family = FAMILY_MEMCPY, .type = TYPE_F32,
                       .params = {[5] = bytes},
                       .operands = {operand_at(dst, 0), operand_at(src, 0)}};
    return api_call(h, &made, NULL, NULL);
}

gpublas_status gpublas_memcpy_2d(gpublas_handle h, void *dst, int64_t dst_pitch, const void *src,
                                 int64_t src_pitch, int64_t width, int64_t height)
{
    const call made = {.family = FAMILY_MEMCPY_2D, .type = TYPE_F32,
                       .params = {[4] = width, [5] = height},
                       .operands = {operand_at(dst, dst_pitch), operand_at(src, src_pitch)}};
    return api_call(h, &made, NULL, NULL);
}
/* END GENERATED */
// clang-format on
