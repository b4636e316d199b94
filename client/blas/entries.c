/* The drop-in's Fortran and CBLAS entry points. This file is compiled once for each set of names;
 * entry.h has the terms. */
#include "client/blas/entry.h"

#pragma GCC visibility push(default)

// clang-format off
/* BEGIN GENERATED quick tests, by scripts/generate: do not edit */

QUICK bool gemm_is_plain(element_type type, int layout, int trans_a, int trans_b, int64_t m,
                         int64_t n, int64_t k, int64_t lda, int64_t ldb, int64_t ldc)
{
    return is_among(layout, 101, 102) &&
           is_among(trans_a, 111, 113) &&
           is_among(trans_b, 111, 113) &&
           m >= 0 &&
           n >= 0 &&
           k >= 0 &&
           holds(lda, swaps(trans_a) != (layout == LAYOUT_ROW) ? k : m) &&
           holds(ldb, swaps(trans_b) != (layout == LAYOUT_ROW) ? n : k) &&
           holds(ldc, layout == LAYOUT_ROW ? n : m) &&
           is_small(type, m, n, k);
}

QUICK bool gemv_is_plain(int layout, int trans, int64_t m, int64_t n, int64_t lda, int64_t incx,
                         int64_t incy)
{
    return is_among(layout, 101, 102) &&
           is_among(trans, 111, 113) &&
           m >= 0 &&
           n >= 0 &&
           holds(lda, layout == LAYOUT_ROW ? n : m) &&
           incx != 0 &&
           incy != 0;
}

QUICK bool ger_is_plain(int layout, int64_t m, int64_t n, int64_t incx, int64_t incy, int64_t lda)
{
    return is_among(layout, 101, 102) &&
           m >= 0 &&
           n >= 0 &&
           incx != 0 &&
           incy != 0 &&
           holds(lda, layout == LAYOUT_ROW ? n : m);
}

QUICK bool gerc_is_plain(int layout, int64_t m, int64_t n, int64_t incx, int64_t incy, int64_t lda)
{
    return is_among(layout, 101, 102) &&
           m >= 0 &&
           n >= 0 &&
           incx != 0 &&
           incy != 0 &&
           holds(lda, layout == LAYOUT_ROW ? n : m);
}

QUICK bool symm_is_plain(element_type type, int layout, int side, int uplo, int64_t m, int64_t n,
                         int64_t lda, int64_t ldb, int64_t ldc)
{
    return is_among(layout, 101, 102) &&
           is_among(side, 141, 142) &&
           is_among(uplo, 121, 122) &&
           m >= 0 &&
           n >= 0 &&
           holds(lda, swaps(side) ? n : m) &&
           holds(ldb, layout == LAYOUT_ROW ? n : m) &&
           holds(ldc, layout == LAYOUT_ROW ? n : m) &&
           is_small(type, m, n, swaps(side) ? n : m);
}

QUICK bool hemm_is_plain(element_type type, int layout, int side, int uplo, int64_t m, int64_t n,
                         int64_t lda, int64_t ldb, int64_t ldc)
{
    return is_among(layout, 101, 102) &&
           is_among(side, 141, 142) &&
           is_among(uplo, 121, 122) &&
           m >= 0 &&
           n >= 0 &&
           holds(lda, swaps(side) ? n : m) &&
           holds(ldb, layout == LAYOUT_ROW ? n : m) &&
           holds(ldc, layout == LAYOUT_ROW ? n : m) &&
           is_small(type, m, n, swaps(side) ? n : m);
}

QUICK bool syrk_is_plain(element_type type, int layout, int uplo, int trans, int64_t n, int64_t k,
                         int64_t lda, int64_t ldc)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           n >= 0 &&
           k >= 0 &&
           holds(lda, swaps(trans) != (layout == LAYOUT_ROW) ? k : n) &&
           holds(ldc, n) &&
           (trans != TRANS_CONJ || !type_is_complex(type)) &&
           is_small(type, n, n, k);
}

QUICK bool herk_is_plain(element_type type, int layout, int uplo, int trans, int64_t n, int64_t k,
                         int64_t lda, int64_t ldc)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           n >= 0 &&
           k >= 0 &&
           holds(lda, swaps(trans) != (layout == LAYOUT_ROW) ? k : n) &&
           holds(ldc, n) &&
           trans != TRANS_PLAIN &&
           is_small(type, n, n, k);
}

QUICK bool syr2k_is_plain(element_type type, int layout, int uplo, int trans, int64_t n, int64_t k,
                          int64_t lda, int64_t ldb, int64_t ldc)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           n >= 0 &&
           k >= 0 &&
           holds(lda, swaps(trans) != (layout == LAYOUT_ROW) ? k : n) &&
           holds(ldb, swaps(trans) != (layout == LAYOUT_ROW) ? k : n) &&
           holds(ldc, n) &&
           (trans != TRANS_CONJ || !type_is_complex(type)) &&
           is_small(type, n, n, k);
}

QUICK bool her2k_is_plain(element_type type, int layout, int uplo, int trans, int64_t n, int64_t k,
                          int64_t lda, int64_t ldb, int64_t ldc)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           n >= 0 &&
           k >= 0 &&
           holds(lda, swaps(trans) != (layout == LAYOUT_ROW) ? k : n) &&
           holds(ldb, swaps(trans) != (layout == LAYOUT_ROW) ? k : n) &&
           holds(ldc, n) &&
           trans != TRANS_PLAIN &&
           is_small(type, n, n, k);
}

QUICK bool trmm_is_plain(element_type type, int layout, int side, int uplo, int trans, int diag,
                         int64_t m, int64_t n, int64_t lda, int64_t ldb)
{
    return is_among(layout, 101, 102) &&
           is_among(side, 141, 142) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           is_among(diag, 131, 132) &&
           m >= 0 &&
           n >= 0 &&
           holds(lda, swaps(side) ? n : m) &&
           holds(ldb, layout == LAYOUT_ROW ? n : m) &&
           is_small(type, m, n, swaps(side) ? n : m);
}

QUICK bool trsm_is_plain(element_type type, int layout, int side, int uplo, int trans, int diag,
                         int64_t m, int64_t n, int64_t lda, int64_t ldb)
{
    return is_among(layout, 101, 102) &&
           is_among(side, 141, 142) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           is_among(diag, 131, 132) &&
           m >= 0 &&
           n >= 0 &&
           holds(lda, swaps(side) ? n : m) &&
           holds(ldb, layout == LAYOUT_ROW ? n : m) &&
           is_small(type, m, n, swaps(side) ? n : m);
}

QUICK bool gbmv_is_plain(int layout, int trans, int64_t m, int64_t n, int64_t kl, int64_t ku,
                         int64_t lda, int64_t incx, int64_t incy)
{
    return is_among(layout, 101, 102) &&
           is_among(trans, 111, 113) &&
           m >= 0 &&
           n >= 0 &&
           kl >= 0 &&
           ku >= 0 &&
           lda - kl > ku &&
           incx != 0 &&
           incy != 0;
}

QUICK bool symv_is_plain(int layout, int uplo, int64_t n, int64_t lda, int64_t incx, int64_t incy)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           n >= 0 &&
           holds(lda, n) &&
           incx != 0 &&
           incy != 0;
}

QUICK bool sbmv_is_plain(int layout, int uplo, int64_t n, int64_t k, int64_t lda, int64_t incx,
                         int64_t incy)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           n >= 0 &&
           k >= 0 &&
           lda - k > 0 &&
           incx != 0 &&
           incy != 0;
}

QUICK bool spmv_is_plain(int layout, int uplo, int64_t n, int64_t incx, int64_t incy)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           n >= 0 &&
           incx != 0 &&
           incy != 0;
}

QUICK bool trmv_is_plain(int layout, int uplo, int trans, int diag, int64_t n, int64_t lda,
                         int64_t incx)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           is_among(diag, 131, 132) &&
           n >= 0 &&
           holds(lda, n) &&
           incx != 0;
}

QUICK bool tbmv_is_plain(int layout, int uplo, int trans, int diag, int64_t n, int64_t k,
                         int64_t lda, int64_t incx)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           is_among(diag, 131, 132) &&
           n >= 0 &&
           k >= 0 &&
           lda - k > 0 &&
           incx != 0;
}

QUICK bool tpmv_is_plain(int layout, int uplo, int trans, int diag, int64_t n, int64_t incx)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           is_among(diag, 131, 132) &&
           n >= 0 &&
           incx != 0;
}

QUICK bool trsv_is_plain(int layout, int uplo, int trans, int diag, int64_t n, int64_t lda,
                         int64_t incx)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           is_among(diag, 131, 132) &&
           n >= 0 &&
           holds(lda, n) &&
           incx != 0;
}

QUICK bool tbsv_is_plain(int layout, int uplo, int trans, int diag, int64_t n, int64_t k,
                         int64_t lda, int64_t incx)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           is_among(diag, 131, 132) &&
           n >= 0 &&
           k >= 0 &&
           lda - k > 0 &&
           incx != 0;
}

QUICK bool tpsv_is_plain(int layout, int uplo, int trans, int diag, int64_t n, int64_t incx)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           is_among(trans, 111, 113) &&
           is_among(diag, 131, 132) &&
           n >= 0 &&
           incx != 0;
}

QUICK bool syr_is_plain(int layout, int uplo, int64_t n, int64_t incx, int64_t lda)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           n >= 0 &&
           incx != 0 &&
           holds(lda, n);
}

QUICK bool her_is_plain(int layout, int uplo, int64_t n, int64_t incx, int64_t lda)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           n >= 0 &&
           incx != 0 &&
           holds(lda, n);
}

QUICK bool spr_is_plain(int layout, int uplo, int64_t n, int64_t incx)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           n >= 0 &&
           incx != 0;
}

QUICK bool hpr_is_plain(int layout, int uplo, int64_t n, int64_t incx)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           n >= 0 &&
           incx != 0;
}

QUICK bool syr2_is_plain(int layout, int uplo, int64_t n, int64_t incx, int64_t incy, int64_t lda)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           n >= 0 &&
           incx != 0 &&
           incy != 0 &&
           holds(lda, n);
}

QUICK bool spr2_is_plain(int layout, int uplo, int64_t n, int64_t incx, int64_t incy)
{
    return is_among(layout, 101, 102) &&
           is_among(uplo, 121, 122) &&
           n >= 0 &&
           incx != 0 &&
           incy != 0;
}
/* END GENERATED */

/* BEGIN GENERATED entry points, by scripts/generate: do not edit */

void FORTRAN(sgemm)(const char *trans_a, const char *trans_b, const integer *m, const integer *n,
                    const integer *k, void *alpha, void *a, const integer *lda, void *b,
                    const integer *ldb, void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(sgemm, FAMILY_GEMM, TYPE_F32);
    const bool is_plain =
        gemm_is_plain(TYPE_F32, LAYOUT_COL, trans_of(*trans_a), trans_of(*trans_b), *m, *n, *k,
                      *lda, *ldb, *ldc);
    if (STAYS_LOCAL(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
                          LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(sgemm)(int layout, int trans_a, int trans_b, word m, word n, word k, float alpha,
                  void *a, word lda, void *b, word ldb, float beta, void *c, word ldc)
{
    CBLAS_ENTRY(sgemm, FAMILY_GEMM, TYPE_F32);
    const bool is_plain =
        gemm_is_plain(TYPE_F32, layout, trans_a, trans_b, (integer)m, (integer)n, (integer)k,
                      (integer)lda, (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &trans_a, &trans_b, &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c,
                    &ldc)) {
        CBLAS_CPU(sgemm)(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(dgemm)(const char *trans_a, const char *trans_b, const integer *m, const integer *n,
                    const integer *k, void *alpha, void *a, const integer *lda, void *b,
                    const integer *ldb, void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(dgemm, FAMILY_GEMM, TYPE_F64);
    const bool is_plain =
        gemm_is_plain(TYPE_F64, LAYOUT_COL, trans_of(*trans_a), trans_of(*trans_b), *m, *n, *k,
                      *lda, *ldb, *ldc);
    if (STAYS_LOCAL(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
                          LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dgemm)(int layout, int trans_a, int trans_b, word m, word n, word k, double alpha,
                  void *a, word lda, void *b, word ldb, double beta, void *c, word ldc)
{
    CBLAS_ENTRY(dgemm, FAMILY_GEMM, TYPE_F64);
    const bool is_plain =
        gemm_is_plain(TYPE_F64, layout, trans_a, trans_b, (integer)m, (integer)n, (integer)k,
                      (integer)lda, (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &trans_a, &trans_b, &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c,
                    &ldc)) {
        CBLAS_CPU(dgemm)(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(cgemm)(const char *trans_a, const char *trans_b, const integer *m, const integer *n,
                    const integer *k, void *alpha, void *a, const integer *lda, void *b,
                    const integer *ldb, void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(cgemm, FAMILY_GEMM, TYPE_C64);
    const bool is_plain =
        gemm_is_plain(TYPE_C64, LAYOUT_COL, trans_of(*trans_a), trans_of(*trans_b), *m, *n, *k,
                      *lda, *ldb, *ldc);
    if (STAYS_LOCAL(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
                          LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(cgemm)(int layout, int trans_a, int trans_b, word m, word n, word k, void *alpha,
                  void *a, word lda, void *b, word ldb, void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(cgemm, FAMILY_GEMM, TYPE_C64);
    const bool is_plain =
        gemm_is_plain(TYPE_C64, layout, trans_a, trans_b, (integer)m, (integer)n, (integer)k,
                      (integer)lda, (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &trans_a, &trans_b, &m, &n, &k, alpha, a, &lda, b, &ldb, beta, c,
                    &ldc)) {
        CBLAS_CPU(cgemm)(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(zgemm)(const char *trans_a, const char *trans_b, const integer *m, const integer *n,
                    const integer *k, void *alpha, void *a, const integer *lda, void *b,
                    const integer *ldb, void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(zgemm, FAMILY_GEMM, TYPE_C128);
    const bool is_plain =
        gemm_is_plain(TYPE_C128, LAYOUT_COL, trans_of(*trans_a), trans_of(*trans_b), *m, *n, *k,
                      *lda, *ldb, *ldc);
    if (STAYS_LOCAL(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
                          LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zgemm)(int layout, int trans_a, int trans_b, word m, word n, word k, void *alpha,
                  void *a, word lda, void *b, word ldb, void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(zgemm, FAMILY_GEMM, TYPE_C128);
    const bool is_plain =
        gemm_is_plain(TYPE_C128, layout, trans_a, trans_b, (integer)m, (integer)n, (integer)k,
                      (integer)lda, (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &trans_a, &trans_b, &m, &n, &k, alpha, a, &lda, b, &ldb, beta, c,
                    &ldc)) {
        CBLAS_CPU(zgemm)(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(sgemv)(const char *trans, const integer *m, const integer *n, void *alpha, void *a,
                    const integer *lda, void *x, const integer *incx, void *beta, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(sgemv, FAMILY_GEMV, TYPE_F32);
    const bool is_plain =
        gemv_is_plain(LAYOUT_COL, trans_of(*trans), *m, *n, *lda, *incx, *incy);
    if (STAYS_LOCAL(trans, m, n, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(sgemv)(int layout, int trans, word m, word n, float alpha, void *a, word lda, void *x,
                  word incx, float beta, void *y, word incy)
{
    CBLAS_ENTRY(sgemv, FAMILY_GEMV, TYPE_F32);
    const bool is_plain =
        gemv_is_plain(layout, trans, (integer)m, (integer)n, (integer)lda, (integer)incx,
                      (integer)incy);
    if (STAYS_LOCAL(&layout, &trans, &m, &n, &alpha, a, &lda, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(sgemv)(layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(dgemv)(const char *trans, const integer *m, const integer *n, void *alpha, void *a,
                    const integer *lda, void *x, const integer *incx, void *beta, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(dgemv, FAMILY_GEMV, TYPE_F64);
    const bool is_plain =
        gemv_is_plain(LAYOUT_COL, trans_of(*trans), *m, *n, *lda, *incx, *incy);
    if (STAYS_LOCAL(trans, m, n, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dgemv)(int layout, int trans, word m, word n, double alpha, void *a, word lda, void *x,
                  word incx, double beta, void *y, word incy)
{
    CBLAS_ENTRY(dgemv, FAMILY_GEMV, TYPE_F64);
    const bool is_plain =
        gemv_is_plain(layout, trans, (integer)m, (integer)n, (integer)lda, (integer)incx,
                      (integer)incy);
    if (STAYS_LOCAL(&layout, &trans, &m, &n, &alpha, a, &lda, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(dgemv)(layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(cgemv)(const char *trans, const integer *m, const integer *n, void *alpha, void *a,
                    const integer *lda, void *x, const integer *incx, void *beta, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(cgemv, FAMILY_GEMV, TYPE_C64);
    const bool is_plain =
        gemv_is_plain(LAYOUT_COL, trans_of(*trans), *m, *n, *lda, *incx, *incy);
    if (STAYS_LOCAL(trans, m, n, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(cgemv)(int layout, int trans, word m, word n, void *alpha, void *a, word lda, void *x,
                  word incx, void *beta, void *y, word incy)
{
    CBLAS_ENTRY(cgemv, FAMILY_GEMV, TYPE_C64);
    const bool is_plain =
        gemv_is_plain(layout, trans, (integer)m, (integer)n, (integer)lda, (integer)incx,
                      (integer)incy);
    if (STAYS_LOCAL(&layout, &trans, &m, &n, alpha, a, &lda, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(cgemv)(layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(zgemv)(const char *trans, const integer *m, const integer *n, void *alpha, void *a,
                    const integer *lda, void *x, const integer *incx, void *beta, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(zgemv, FAMILY_GEMV, TYPE_C128);
    const bool is_plain =
        gemv_is_plain(LAYOUT_COL, trans_of(*trans), *m, *n, *lda, *incx, *incy);
    if (STAYS_LOCAL(trans, m, n, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zgemv)(int layout, int trans, word m, word n, void *alpha, void *a, word lda, void *x,
                  word incx, void *beta, void *y, word incy)
{
    CBLAS_ENTRY(zgemv, FAMILY_GEMV, TYPE_C128);
    const bool is_plain =
        gemv_is_plain(layout, trans, (integer)m, (integer)n, (integer)lda, (integer)incx,
                      (integer)incy);
    if (STAYS_LOCAL(&layout, &trans, &m, &n, alpha, a, &lda, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(zgemv)(layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(sger)(const integer *m, const integer *n, void *alpha, void *x, const integer *incx,
                   void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(sger, FAMILY_GER, TYPE_F32);
    const bool is_plain =
        ger_is_plain(LAYOUT_COL, *m, *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(m, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void CBLAS(sger)(int layout, word m, word n, float alpha, void *x, word incx, void *y, word incy,
                 void *a, word lda)
{
    CBLAS_ENTRY(sger, FAMILY_GER, TYPE_F32);
    const bool is_plain =
        ger_is_plain(layout, (integer)m, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &m, &n, &alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(sger)(layout, m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(dger)(const integer *m, const integer *n, void *alpha, void *x, const integer *incx,
                   void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(dger, FAMILY_GER, TYPE_F64);
    const bool is_plain =
        ger_is_plain(LAYOUT_COL, *m, *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(m, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void CBLAS(dger)(int layout, word m, word n, double alpha, void *x, word incx, void *y, word incy,
                 void *a, word lda)
{
    CBLAS_ENTRY(dger, FAMILY_GER, TYPE_F64);
    const bool is_plain =
        ger_is_plain(layout, (integer)m, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &m, &n, &alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(dger)(layout, m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(cgeru)(const integer *m, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(cgeru, FAMILY_GER, TYPE_C64);
    const bool is_plain =
        ger_is_plain(LAYOUT_COL, *m, *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(m, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void CBLAS(cgeru)(int layout, word m, word n, void *alpha, void *x, word incx, void *y, word incy,
                  void *a, word lda)
{
    CBLAS_ENTRY(cgeru, FAMILY_GER, TYPE_C64);
    const bool is_plain =
        ger_is_plain(layout, (integer)m, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &m, &n, alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(cgeru)(layout, m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(zgeru)(const integer *m, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(zgeru, FAMILY_GER, TYPE_C128);
    const bool is_plain =
        ger_is_plain(LAYOUT_COL, *m, *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(m, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void CBLAS(zgeru)(int layout, word m, word n, void *alpha, void *x, word incx, void *y, word incy,
                  void *a, word lda)
{
    CBLAS_ENTRY(zgeru, FAMILY_GER, TYPE_C128);
    const bool is_plain =
        ger_is_plain(layout, (integer)m, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &m, &n, alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(zgeru)(layout, m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(cgerc)(const integer *m, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(cgerc, FAMILY_GERC, TYPE_C64);
    const bool is_plain =
        gerc_is_plain(LAYOUT_COL, *m, *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(m, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void CBLAS(cgerc)(int layout, word m, word n, void *alpha, void *x, word incx, void *y, word incy,
                  void *a, word lda)
{
    CBLAS_ENTRY(cgerc, FAMILY_GERC, TYPE_C64);
    const bool is_plain =
        gerc_is_plain(layout, (integer)m, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &m, &n, alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(cgerc)(layout, m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(zgerc)(const integer *m, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(zgerc, FAMILY_GERC, TYPE_C128);
    const bool is_plain =
        gerc_is_plain(LAYOUT_COL, *m, *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(m, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void CBLAS(zgerc)(int layout, word m, word n, void *alpha, void *x, word incx, void *y, word incy,
                  void *a, word lda)
{
    CBLAS_ENTRY(zgerc, FAMILY_GERC, TYPE_C128);
    const bool is_plain =
        gerc_is_plain(layout, (integer)m, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &m, &n, alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(zgerc)(layout, m, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(ssymm)(const char *side, const char *uplo, const integer *m, const integer *n,
                    void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                    void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(ssymm, FAMILY_SYMM, TYPE_F32);
    const bool is_plain =
        symm_is_plain(TYPE_F32, LAYOUT_COL, side_of(*side), uplo_of(*uplo), *m, *n, *lda, *ldb,
                      *ldc);
    if (STAYS_LOCAL(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ssymm)(int layout, int side, int uplo, word m, word n, float alpha, void *a, word lda,
                  void *b, word ldb, float beta, void *c, word ldc)
{
    CBLAS_ENTRY(ssymm, FAMILY_SYMM, TYPE_F32);
    const bool is_plain =
        symm_is_plain(TYPE_F32, layout, side, uplo, (integer)m, (integer)n, (integer)lda,
                      (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &side, &uplo, &m, &n, &alpha, a, &lda, b, &ldb, &beta, c, &ldc)) {
        CBLAS_CPU(ssymm)(layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(dsymm)(const char *side, const char *uplo, const integer *m, const integer *n,
                    void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                    void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(dsymm, FAMILY_SYMM, TYPE_F64);
    const bool is_plain =
        symm_is_plain(TYPE_F64, LAYOUT_COL, side_of(*side), uplo_of(*uplo), *m, *n, *lda, *ldb,
                      *ldc);
    if (STAYS_LOCAL(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dsymm)(int layout, int side, int uplo, word m, word n, double alpha, void *a, word lda,
                  void *b, word ldb, double beta, void *c, word ldc)
{
    CBLAS_ENTRY(dsymm, FAMILY_SYMM, TYPE_F64);
    const bool is_plain =
        symm_is_plain(TYPE_F64, layout, side, uplo, (integer)m, (integer)n, (integer)lda,
                      (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &side, &uplo, &m, &n, &alpha, a, &lda, b, &ldb, &beta, c, &ldc)) {
        CBLAS_CPU(dsymm)(layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(csymm)(const char *side, const char *uplo, const integer *m, const integer *n,
                    void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                    void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(csymm, FAMILY_SYMM, TYPE_C64);
    const bool is_plain =
        symm_is_plain(TYPE_C64, LAYOUT_COL, side_of(*side), uplo_of(*uplo), *m, *n, *lda, *ldb,
                      *ldc);
    if (STAYS_LOCAL(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(csymm)(int layout, int side, int uplo, word m, word n, void *alpha, void *a, word lda,
                  void *b, word ldb, void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(csymm, FAMILY_SYMM, TYPE_C64);
    const bool is_plain =
        symm_is_plain(TYPE_C64, layout, side, uplo, (integer)m, (integer)n, (integer)lda,
                      (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &side, &uplo, &m, &n, alpha, a, &lda, b, &ldb, beta, c, &ldc)) {
        CBLAS_CPU(csymm)(layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(zsymm)(const char *side, const char *uplo, const integer *m, const integer *n,
                    void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                    void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(zsymm, FAMILY_SYMM, TYPE_C128);
    const bool is_plain =
        symm_is_plain(TYPE_C128, LAYOUT_COL, side_of(*side), uplo_of(*uplo), *m, *n, *lda, *ldb,
                      *ldc);
    if (STAYS_LOCAL(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zsymm)(int layout, int side, int uplo, word m, word n, void *alpha, void *a, word lda,
                  void *b, word ldb, void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(zsymm, FAMILY_SYMM, TYPE_C128);
    const bool is_plain =
        symm_is_plain(TYPE_C128, layout, side, uplo, (integer)m, (integer)n, (integer)lda,
                      (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &side, &uplo, &m, &n, alpha, a, &lda, b, &ldb, beta, c, &ldc)) {
        CBLAS_CPU(zsymm)(layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(chemm)(const char *side, const char *uplo, const integer *m, const integer *n,
                    void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                    void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(chemm, FAMILY_HEMM, TYPE_C64);
    const bool is_plain =
        hemm_is_plain(TYPE_C64, LAYOUT_COL, side_of(*side), uplo_of(*uplo), *m, *n, *lda, *ldb,
                      *ldc);
    if (STAYS_LOCAL(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(chemm)(int layout, int side, int uplo, word m, word n, void *alpha, void *a, word lda,
                  void *b, word ldb, void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(chemm, FAMILY_HEMM, TYPE_C64);
    const bool is_plain =
        hemm_is_plain(TYPE_C64, layout, side, uplo, (integer)m, (integer)n, (integer)lda,
                      (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &side, &uplo, &m, &n, alpha, a, &lda, b, &ldb, beta, c, &ldc)) {
        CBLAS_CPU(chemm)(layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(zhemm)(const char *side, const char *uplo, const integer *m, const integer *n,
                    void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                    void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(zhemm, FAMILY_HEMM, TYPE_C128);
    const bool is_plain =
        hemm_is_plain(TYPE_C128, LAYOUT_COL, side_of(*side), uplo_of(*uplo), *m, *n, *lda, *ldb,
                      *ldc);
    if (STAYS_LOCAL(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zhemm)(int layout, int side, int uplo, word m, word n, void *alpha, void *a, word lda,
                  void *b, word ldb, void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(zhemm, FAMILY_HEMM, TYPE_C128);
    const bool is_plain =
        hemm_is_plain(TYPE_C128, layout, side, uplo, (integer)m, (integer)n, (integer)lda,
                      (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &side, &uplo, &m, &n, alpha, a, &lda, b, &ldb, beta, c, &ldc)) {
        CBLAS_CPU(zhemm)(layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(ssyrk)(const char *uplo, const char *trans, const integer *n, const integer *k,
                    void *alpha, void *a, const integer *lda, void *beta, void *c,
                    const integer *ldc)
{
    FORTRAN_ENTRY(ssyrk, FAMILY_SYRK, TYPE_F32);
    const bool is_plain =
        syrk_is_plain(TYPE_F32, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ssyrk)(int layout, int uplo, int trans, word n, word k, float alpha, void *a, word lda,
                  float beta, void *c, word ldc)
{
    CBLAS_ENTRY(ssyrk, FAMILY_SYRK, TYPE_F32);
    const bool is_plain =
        syrk_is_plain(TYPE_F32, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                      (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, &alpha, a, &lda, &beta, c, &ldc)) {
        CBLAS_CPU(ssyrk)(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(dsyrk)(const char *uplo, const char *trans, const integer *n, const integer *k,
                    void *alpha, void *a, const integer *lda, void *beta, void *c,
                    const integer *ldc)
{
    FORTRAN_ENTRY(dsyrk, FAMILY_SYRK, TYPE_F64);
    const bool is_plain =
        syrk_is_plain(TYPE_F64, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dsyrk)(int layout, int uplo, int trans, word n, word k, double alpha, void *a, word lda,
                  double beta, void *c, word ldc)
{
    CBLAS_ENTRY(dsyrk, FAMILY_SYRK, TYPE_F64);
    const bool is_plain =
        syrk_is_plain(TYPE_F64, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                      (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, &alpha, a, &lda, &beta, c, &ldc)) {
        CBLAS_CPU(dsyrk)(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(csyrk)(const char *uplo, const char *trans, const integer *n, const integer *k,
                    void *alpha, void *a, const integer *lda, void *beta, void *c,
                    const integer *ldc)
{
    FORTRAN_ENTRY(csyrk, FAMILY_SYRK, TYPE_C64);
    const bool is_plain =
        syrk_is_plain(TYPE_C64, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(csyrk)(int layout, int uplo, int trans, word n, word k, void *alpha, void *a, word lda,
                  void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(csyrk, FAMILY_SYRK, TYPE_C64);
    const bool is_plain =
        syrk_is_plain(TYPE_C64, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                      (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, alpha, a, &lda, beta, c, &ldc)) {
        CBLAS_CPU(csyrk)(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(zsyrk)(const char *uplo, const char *trans, const integer *n, const integer *k,
                    void *alpha, void *a, const integer *lda, void *beta, void *c,
                    const integer *ldc)
{
    FORTRAN_ENTRY(zsyrk, FAMILY_SYRK, TYPE_C128);
    const bool is_plain =
        syrk_is_plain(TYPE_C128, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zsyrk)(int layout, int uplo, int trans, word n, word k, void *alpha, void *a, word lda,
                  void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(zsyrk, FAMILY_SYRK, TYPE_C128);
    const bool is_plain =
        syrk_is_plain(TYPE_C128, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                      (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, alpha, a, &lda, beta, c, &ldc)) {
        CBLAS_CPU(zsyrk)(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(cherk)(const char *uplo, const char *trans, const integer *n, const integer *k,
                    void *alpha, void *a, const integer *lda, void *beta, void *c,
                    const integer *ldc)
{
    FORTRAN_ENTRY(cherk, FAMILY_HERK, TYPE_C64);
    const bool is_plain =
        herk_is_plain(TYPE_C64, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(cherk)(int layout, int uplo, int trans, word n, word k, float alpha, void *a, word lda,
                  float beta, void *c, word ldc)
{
    CBLAS_ENTRY(cherk, FAMILY_HERK, TYPE_C64);
    const bool is_plain =
        herk_is_plain(TYPE_C64, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                      (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, &alpha, a, &lda, &beta, c, &ldc)) {
        CBLAS_CPU(cherk)(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(zherk)(const char *uplo, const char *trans, const integer *n, const integer *k,
                    void *alpha, void *a, const integer *lda, void *beta, void *c,
                    const integer *ldc)
{
    FORTRAN_ENTRY(zherk, FAMILY_HERK, TYPE_C128);
    const bool is_plain =
        herk_is_plain(TYPE_C128, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zherk)(int layout, int uplo, int trans, word n, word k, double alpha, void *a, word lda,
                  double beta, void *c, word ldc)
{
    CBLAS_ENTRY(zherk, FAMILY_HERK, TYPE_C128);
    const bool is_plain =
        herk_is_plain(TYPE_C128, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                      (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, &alpha, a, &lda, &beta, c, &ldc)) {
        CBLAS_CPU(zherk)(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(ssyr2k)(const char *uplo, const char *trans, const integer *n, const integer *k,
                     void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                     void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(ssyr2k, FAMILY_SYR2K, TYPE_F32);
    const bool is_plain =
        syr2k_is_plain(TYPE_F32, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldb,
                       *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ssyr2k)(int layout, int uplo, int trans, word n, word k, float alpha, void *a, word lda,
                   void *b, word ldb, float beta, void *c, word ldc)
{
    CBLAS_ENTRY(ssyr2k, FAMILY_SYR2K, TYPE_F32);
    const bool is_plain =
        syr2k_is_plain(TYPE_F32, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                       (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &ldc)) {
        CBLAS_CPU(ssyr2k)(layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(dsyr2k)(const char *uplo, const char *trans, const integer *n, const integer *k,
                     void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                     void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(dsyr2k, FAMILY_SYR2K, TYPE_F64);
    const bool is_plain =
        syr2k_is_plain(TYPE_F64, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldb,
                       *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dsyr2k)(int layout, int uplo, int trans, word n, word k, double alpha, void *a,
                   word lda, void *b, word ldb, double beta, void *c, word ldc)
{
    CBLAS_ENTRY(dsyr2k, FAMILY_SYR2K, TYPE_F64);
    const bool is_plain =
        syr2k_is_plain(TYPE_F64, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                       (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &ldc)) {
        CBLAS_CPU(dsyr2k)(layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(csyr2k)(const char *uplo, const char *trans, const integer *n, const integer *k,
                     void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                     void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(csyr2k, FAMILY_SYR2K, TYPE_C64);
    const bool is_plain =
        syr2k_is_plain(TYPE_C64, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldb,
                       *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(csyr2k)(int layout, int uplo, int trans, word n, word k, void *alpha, void *a, word lda,
                   void *b, word ldb, void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(csyr2k, FAMILY_SYR2K, TYPE_C64);
    const bool is_plain =
        syr2k_is_plain(TYPE_C64, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                       (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, alpha, a, &lda, b, &ldb, beta, c, &ldc)) {
        CBLAS_CPU(csyr2k)(layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(zsyr2k)(const char *uplo, const char *trans, const integer *n, const integer *k,
                     void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                     void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(zsyr2k, FAMILY_SYR2K, TYPE_C128);
    const bool is_plain =
        syr2k_is_plain(TYPE_C128, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldb,
                       *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zsyr2k)(int layout, int uplo, int trans, word n, word k, void *alpha, void *a, word lda,
                   void *b, word ldb, void *beta, void *c, word ldc)
{
    CBLAS_ENTRY(zsyr2k, FAMILY_SYR2K, TYPE_C128);
    const bool is_plain =
        syr2k_is_plain(TYPE_C128, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                       (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, alpha, a, &lda, b, &ldb, beta, c, &ldc)) {
        CBLAS_CPU(zsyr2k)(layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(cher2k)(const char *uplo, const char *trans, const integer *n, const integer *k,
                     void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                     void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(cher2k, FAMILY_HER2K, TYPE_C64);
    const bool is_plain =
        her2k_is_plain(TYPE_C64, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldb,
                       *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(cher2k)(int layout, int uplo, int trans, word n, word k, void *alpha, void *a, word lda,
                   void *b, word ldb, float beta, void *c, word ldc)
{
    CBLAS_ENTRY(cher2k, FAMILY_HER2K, TYPE_C64);
    const bool is_plain =
        her2k_is_plain(TYPE_C64, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                       (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, alpha, a, &lda, b, &ldb, &beta, c, &ldc)) {
        CBLAS_CPU(cher2k)(layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(zher2k)(const char *uplo, const char *trans, const integer *n, const integer *k,
                     void *alpha, void *a, const integer *lda, void *b, const integer *ldb,
                     void *beta, void *c, const integer *ldc)
{
    FORTRAN_ENTRY(zher2k, FAMILY_HER2K, TYPE_C128);
    const bool is_plain =
        her2k_is_plain(TYPE_C128, LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), *n, *k, *lda, *ldb,
                       *ldc);
    if (STAYS_LOCAL(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) {
        FORTRAN_CPU(void)(uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zher2k)(int layout, int uplo, int trans, word n, word k, void *alpha, void *a, word lda,
                   void *b, word ldb, double beta, void *c, word ldc)
{
    CBLAS_ENTRY(zher2k, FAMILY_HER2K, TYPE_C128);
    const bool is_plain =
        her2k_is_plain(TYPE_C128, layout, uplo, trans, (integer)n, (integer)k, (integer)lda,
                       (integer)ldb, (integer)ldc);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &n, &k, alpha, a, &lda, b, &ldb, &beta, c, &ldc)) {
        CBLAS_CPU(zher2k)(layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        leave(&way);
    }
}

void FORTRAN(strmm)(const char *side, const char *uplo, const char *trans, const char *diag,
                    const integer *m, const integer *n, void *alpha, void *a, const integer *lda,
                    void *b, const integer *ldb)
{
    FORTRAN_ENTRY(strmm, FAMILY_TRMM, TYPE_F32);
    const bool is_plain =
        trmm_is_plain(TYPE_F32, LAYOUT_COL, side_of(*side), uplo_of(*uplo), trans_of(*trans),
                      diag_of(*diag), *m, *n, *lda, *ldb);
    if (STAYS_LOCAL(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)) {
        FORTRAN_CPU(void)(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, LETTER_LENGTH,
                          LETTER_LENGTH, LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(strmm)(int layout, int side, int uplo, int trans, int diag, word m, word n, float alpha,
                  void *a, word lda, void *b, word ldb)
{
    CBLAS_ENTRY(strmm, FAMILY_TRMM, TYPE_F32);
    const bool is_plain =
        trmm_is_plain(TYPE_F32, layout, side, uplo, trans, diag, (integer)m, (integer)n,
                      (integer)lda, (integer)ldb);
    if (STAYS_LOCAL(&layout, &side, &uplo, &trans, &diag, &m, &n, &alpha, a, &lda, b, &ldb)) {
        CBLAS_CPU(strmm)(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
        leave(&way);
    }
}

void FORTRAN(dtrmm)(const char *side, const char *uplo, const char *trans, const char *diag,
                    const integer *m, const integer *n, void *alpha, void *a, const integer *lda,
                    void *b, const integer *ldb)
{
    FORTRAN_ENTRY(dtrmm, FAMILY_TRMM, TYPE_F64);
    const bool is_plain =
        trmm_is_plain(TYPE_F64, LAYOUT_COL, side_of(*side), uplo_of(*uplo), trans_of(*trans),
                      diag_of(*diag), *m, *n, *lda, *ldb);
    if (STAYS_LOCAL(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)) {
        FORTRAN_CPU(void)(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, LETTER_LENGTH,
                          LETTER_LENGTH, LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dtrmm)(int layout, int side, int uplo, int trans, int diag, word m, word n,
                  double alpha, void *a, word lda, void *b, word ldb)
{
    CBLAS_ENTRY(dtrmm, FAMILY_TRMM, TYPE_F64);
    const bool is_plain =
        trmm_is_plain(TYPE_F64, layout, side, uplo, trans, diag, (integer)m, (integer)n,
                      (integer)lda, (integer)ldb);
    if (STAYS_LOCAL(&layout, &side, &uplo, &trans, &diag, &m, &n, &alpha, a, &lda, b, &ldb)) {
        CBLAS_CPU(dtrmm)(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
        leave(&way);
    }
}

void FORTRAN(ctrmm)(const char *side, const char *uplo, const char *trans, const char *diag,
                    const integer *m, const integer *n, void *alpha, void *a, const integer *lda,
                    void *b, const integer *ldb)
{
    FORTRAN_ENTRY(ctrmm, FAMILY_TRMM, TYPE_C64);
    const bool is_plain =
        trmm_is_plain(TYPE_C64, LAYOUT_COL, side_of(*side), uplo_of(*uplo), trans_of(*trans),
                      diag_of(*diag), *m, *n, *lda, *ldb);
    if (STAYS_LOCAL(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)) {
        FORTRAN_CPU(void)(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, LETTER_LENGTH,
                          LETTER_LENGTH, LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ctrmm)(int layout, int side, int uplo, int trans, int diag, word m, word n, void *alpha,
                  void *a, word lda, void *b, word ldb)
{
    CBLAS_ENTRY(ctrmm, FAMILY_TRMM, TYPE_C64);
    const bool is_plain =
        trmm_is_plain(TYPE_C64, layout, side, uplo, trans, diag, (integer)m, (integer)n,
                      (integer)lda, (integer)ldb);
    if (STAYS_LOCAL(&layout, &side, &uplo, &trans, &diag, &m, &n, alpha, a, &lda, b, &ldb)) {
        CBLAS_CPU(ctrmm)(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
        leave(&way);
    }
}

void FORTRAN(ztrmm)(const char *side, const char *uplo, const char *trans, const char *diag,
                    const integer *m, const integer *n, void *alpha, void *a, const integer *lda,
                    void *b, const integer *ldb)
{
    FORTRAN_ENTRY(ztrmm, FAMILY_TRMM, TYPE_C128);
    const bool is_plain =
        trmm_is_plain(TYPE_C128, LAYOUT_COL, side_of(*side), uplo_of(*uplo), trans_of(*trans),
                      diag_of(*diag), *m, *n, *lda, *ldb);
    if (STAYS_LOCAL(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)) {
        FORTRAN_CPU(void)(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, LETTER_LENGTH,
                          LETTER_LENGTH, LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ztrmm)(int layout, int side, int uplo, int trans, int diag, word m, word n, void *alpha,
                  void *a, word lda, void *b, word ldb)
{
    CBLAS_ENTRY(ztrmm, FAMILY_TRMM, TYPE_C128);
    const bool is_plain =
        trmm_is_plain(TYPE_C128, layout, side, uplo, trans, diag, (integer)m, (integer)n,
                      (integer)lda, (integer)ldb);
    if (STAYS_LOCAL(&layout, &side, &uplo, &trans, &diag, &m, &n, alpha, a, &lda, b, &ldb)) {
        CBLAS_CPU(ztrmm)(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
        leave(&way);
    }
}

void FORTRAN(strsm)(const char *side, const char *uplo, const char *trans, const char *diag,
                    const integer *m, const integer *n, void *alpha, void *a, const integer *lda,
                    void *b, const integer *ldb)
{
    FORTRAN_ENTRY(strsm, FAMILY_TRSM, TYPE_F32);
    const bool is_plain =
        trsm_is_plain(TYPE_F32, LAYOUT_COL, side_of(*side), uplo_of(*uplo), trans_of(*trans),
                      diag_of(*diag), *m, *n, *lda, *ldb);
    if (STAYS_LOCAL(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)) {
        FORTRAN_CPU(void)(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, LETTER_LENGTH,
                          LETTER_LENGTH, LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(strsm)(int layout, int side, int uplo, int trans, int diag, word m, word n, float alpha,
                  void *a, word lda, void *b, word ldb)
{
    CBLAS_ENTRY(strsm, FAMILY_TRSM, TYPE_F32);
    const bool is_plain =
        trsm_is_plain(TYPE_F32, layout, side, uplo, trans, diag, (integer)m, (integer)n,
                      (integer)lda, (integer)ldb);
    if (STAYS_LOCAL(&layout, &side, &uplo, &trans, &diag, &m, &n, &alpha, a, &lda, b, &ldb)) {
        CBLAS_CPU(strsm)(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
        leave(&way);
    }
}

void FORTRAN(dtrsm)(const char *side, const char *uplo, const char *trans, const char *diag,
                    const integer *m, const integer *n, void *alpha, void *a, const integer *lda,
                    void *b, const integer *ldb)
{
    FORTRAN_ENTRY(dtrsm, FAMILY_TRSM, TYPE_F64);
    const bool is_plain =
        trsm_is_plain(TYPE_F64, LAYOUT_COL, side_of(*side), uplo_of(*uplo), trans_of(*trans),
                      diag_of(*diag), *m, *n, *lda, *ldb);
    if (STAYS_LOCAL(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)) {
        FORTRAN_CPU(void)(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, LETTER_LENGTH,
                          LETTER_LENGTH, LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dtrsm)(int layout, int side, int uplo, int trans, int diag, word m, word n,
                  double alpha, void *a, word lda, void *b, word ldb)
{
    CBLAS_ENTRY(dtrsm, FAMILY_TRSM, TYPE_F64);
    const bool is_plain =
        trsm_is_plain(TYPE_F64, layout, side, uplo, trans, diag, (integer)m, (integer)n,
                      (integer)lda, (integer)ldb);
    if (STAYS_LOCAL(&layout, &side, &uplo, &trans, &diag, &m, &n, &alpha, a, &lda, b, &ldb)) {
        CBLAS_CPU(dtrsm)(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
        leave(&way);
    }
}

void FORTRAN(ctrsm)(const char *side, const char *uplo, const char *trans, const char *diag,
                    const integer *m, const integer *n, void *alpha, void *a, const integer *lda,
                    void *b, const integer *ldb)
{
    FORTRAN_ENTRY(ctrsm, FAMILY_TRSM, TYPE_C64);
    const bool is_plain =
        trsm_is_plain(TYPE_C64, LAYOUT_COL, side_of(*side), uplo_of(*uplo), trans_of(*trans),
                      diag_of(*diag), *m, *n, *lda, *ldb);
    if (STAYS_LOCAL(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)) {
        FORTRAN_CPU(void)(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, LETTER_LENGTH,
                          LETTER_LENGTH, LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ctrsm)(int layout, int side, int uplo, int trans, int diag, word m, word n, void *alpha,
                  void *a, word lda, void *b, word ldb)
{
    CBLAS_ENTRY(ctrsm, FAMILY_TRSM, TYPE_C64);
    const bool is_plain =
        trsm_is_plain(TYPE_C64, layout, side, uplo, trans, diag, (integer)m, (integer)n,
                      (integer)lda, (integer)ldb);
    if (STAYS_LOCAL(&layout, &side, &uplo, &trans, &diag, &m, &n, alpha, a, &lda, b, &ldb)) {
        CBLAS_CPU(ctrsm)(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
        leave(&way);
    }
}

void FORTRAN(ztrsm)(const char *side, const char *uplo, const char *trans, const char *diag,
                    const integer *m, const integer *n, void *alpha, void *a, const integer *lda,
                    void *b, const integer *ldb)
{
    FORTRAN_ENTRY(ztrsm, FAMILY_TRSM, TYPE_C128);
    const bool is_plain =
        trsm_is_plain(TYPE_C128, LAYOUT_COL, side_of(*side), uplo_of(*uplo), trans_of(*trans),
                      diag_of(*diag), *m, *n, *lda, *ldb);
    if (STAYS_LOCAL(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)) {
        FORTRAN_CPU(void)(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, LETTER_LENGTH,
                          LETTER_LENGTH, LETTER_LENGTH, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ztrsm)(int layout, int side, int uplo, int trans, int diag, word m, word n, void *alpha,
                  void *a, word lda, void *b, word ldb)
{
    CBLAS_ENTRY(ztrsm, FAMILY_TRSM, TYPE_C128);
    const bool is_plain =
        trsm_is_plain(TYPE_C128, layout, side, uplo, trans, diag, (integer)m, (integer)n,
                      (integer)lda, (integer)ldb);
    if (STAYS_LOCAL(&layout, &side, &uplo, &trans, &diag, &m, &n, alpha, a, &lda, b, &ldb)) {
        CBLAS_CPU(ztrsm)(layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb);
        leave(&way);
    }
}

void FORTRAN(sgbmv)(const char *trans, const integer *m, const integer *n, const integer *kl,
                    const integer *ku, void *alpha, void *a, const integer *lda, void *x,
                    const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(sgbmv, FAMILY_GBMV, TYPE_F32);
    const bool is_plain =
        gbmv_is_plain(LAYOUT_COL, trans_of(*trans), *m, *n, *kl, *ku, *lda, *incx, *incy);
    if (STAYS_LOCAL(trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(sgbmv)(int layout, int trans, word m, word n, word kl, word ku, float alpha, void *a,
                  word lda, void *x, word incx, float beta, void *y, word incy)
{
    CBLAS_ENTRY(sgbmv, FAMILY_GBMV, TYPE_F32);
    const bool is_plain =
        gbmv_is_plain(layout, trans, (integer)m, (integer)n, (integer)kl, (integer)ku,
                      (integer)lda, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &trans, &m, &n, &kl, &ku, &alpha, a, &lda, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(sgbmv)(layout, trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(dgbmv)(const char *trans, const integer *m, const integer *n, const integer *kl,
                    const integer *ku, void *alpha, void *a, const integer *lda, void *x,
                    const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(dgbmv, FAMILY_GBMV, TYPE_F64);
    const bool is_plain =
        gbmv_is_plain(LAYOUT_COL, trans_of(*trans), *m, *n, *kl, *ku, *lda, *incx, *incy);
    if (STAYS_LOCAL(trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dgbmv)(int layout, int trans, word m, word n, word kl, word ku, double alpha, void *a,
                  word lda, void *x, word incx, double beta, void *y, word incy)
{
    CBLAS_ENTRY(dgbmv, FAMILY_GBMV, TYPE_F64);
    const bool is_plain =
        gbmv_is_plain(layout, trans, (integer)m, (integer)n, (integer)kl, (integer)ku,
                      (integer)lda, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &trans, &m, &n, &kl, &ku, &alpha, a, &lda, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(dgbmv)(layout, trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(cgbmv)(const char *trans, const integer *m, const integer *n, const integer *kl,
                    const integer *ku, void *alpha, void *a, const integer *lda, void *x,
                    const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(cgbmv, FAMILY_GBMV, TYPE_C64);
    const bool is_plain =
        gbmv_is_plain(LAYOUT_COL, trans_of(*trans), *m, *n, *kl, *ku, *lda, *incx, *incy);
    if (STAYS_LOCAL(trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(cgbmv)(int layout, int trans, word m, word n, word kl, word ku, void *alpha, void *a,
                  word lda, void *x, word incx, void *beta, void *y, word incy)
{
    CBLAS_ENTRY(cgbmv, FAMILY_GBMV, TYPE_C64);
    const bool is_plain =
        gbmv_is_plain(layout, trans, (integer)m, (integer)n, (integer)kl, (integer)ku,
                      (integer)lda, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &trans, &m, &n, &kl, &ku, alpha, a, &lda, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(cgbmv)(layout, trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(zgbmv)(const char *trans, const integer *m, const integer *n, const integer *kl,
                    const integer *ku, void *alpha, void *a, const integer *lda, void *x,
                    const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(zgbmv, FAMILY_GBMV, TYPE_C128);
    const bool is_plain =
        gbmv_is_plain(LAYOUT_COL, trans_of(*trans), *m, *n, *kl, *ku, *lda, *incx, *incy);
    if (STAYS_LOCAL(trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zgbmv)(int layout, int trans, word m, word n, word kl, word ku, void *alpha, void *a,
                  word lda, void *x, word incx, void *beta, void *y, word incy)
{
    CBLAS_ENTRY(zgbmv, FAMILY_GBMV, TYPE_C128);
    const bool is_plain =
        gbmv_is_plain(layout, trans, (integer)m, (integer)n, (integer)kl, (integer)ku,
                      (integer)lda, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &trans, &m, &n, &kl, &ku, alpha, a, &lda, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(zgbmv)(layout, trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(ssymv)(const char *uplo, const integer *n, void *alpha, void *a, const integer *lda,
                    void *x, const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(ssymv, FAMILY_SYMV, TYPE_F32);
    const bool is_plain =
        symv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *lda, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ssymv)(int layout, int uplo, word n, float alpha, void *a, word lda, void *x, word incx,
                  float beta, void *y, word incy)
{
    CBLAS_ENTRY(ssymv, FAMILY_SYMV, TYPE_F32);
    const bool is_plain =
        symv_is_plain(layout, uplo, (integer)n, (integer)lda, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, a, &lda, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(ssymv)(layout, uplo, n, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(dsymv)(const char *uplo, const integer *n, void *alpha, void *a, const integer *lda,
                    void *x, const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(dsymv, FAMILY_SYMV, TYPE_F64);
    const bool is_plain =
        symv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *lda, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dsymv)(int layout, int uplo, word n, double alpha, void *a, word lda, void *x,
                  word incx, double beta, void *y, word incy)
{
    CBLAS_ENTRY(dsymv, FAMILY_SYMV, TYPE_F64);
    const bool is_plain =
        symv_is_plain(layout, uplo, (integer)n, (integer)lda, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, a, &lda, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(dsymv)(layout, uplo, n, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(chemv)(const char *uplo, const integer *n, void *alpha, void *a, const integer *lda,
                    void *x, const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(chemv, FAMILY_SYMV, TYPE_C64);
    const bool is_plain =
        symv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *lda, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(chemv)(int layout, int uplo, word n, void *alpha, void *a, word lda, void *x, word incx,
                  void *beta, void *y, word incy)
{
    CBLAS_ENTRY(chemv, FAMILY_SYMV, TYPE_C64);
    const bool is_plain =
        symv_is_plain(layout, uplo, (integer)n, (integer)lda, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, alpha, a, &lda, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(chemv)(layout, uplo, n, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(zhemv)(const char *uplo, const integer *n, void *alpha, void *a, const integer *lda,
                    void *x, const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(zhemv, FAMILY_SYMV, TYPE_C128);
    const bool is_plain =
        symv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *lda, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zhemv)(int layout, int uplo, word n, void *alpha, void *a, word lda, void *x, word incx,
                  void *beta, void *y, word incy)
{
    CBLAS_ENTRY(zhemv, FAMILY_SYMV, TYPE_C128);
    const bool is_plain =
        symv_is_plain(layout, uplo, (integer)n, (integer)lda, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, alpha, a, &lda, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(zhemv)(layout, uplo, n, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(ssbmv)(const char *uplo, const integer *n, const integer *k, void *alpha, void *a,
                    const integer *lda, void *x, const integer *incx, void *beta, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(ssbmv, FAMILY_SBMV, TYPE_F32);
    const bool is_plain =
        sbmv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *k, *lda, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, k, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, k, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ssbmv)(int layout, int uplo, word n, word k, float alpha, void *a, word lda, void *x,
                  word incx, float beta, void *y, word incy)
{
    CBLAS_ENTRY(ssbmv, FAMILY_SBMV, TYPE_F32);
    const bool is_plain =
        sbmv_is_plain(layout, uplo, (integer)n, (integer)k, (integer)lda, (integer)incx,
                      (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &k, &alpha, a, &lda, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(ssbmv)(layout, uplo, n, k, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(dsbmv)(const char *uplo, const integer *n, const integer *k, void *alpha, void *a,
                    const integer *lda, void *x, const integer *incx, void *beta, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(dsbmv, FAMILY_SBMV, TYPE_F64);
    const bool is_plain =
        sbmv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *k, *lda, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, k, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, k, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dsbmv)(int layout, int uplo, word n, word k, double alpha, void *a, word lda, void *x,
                  word incx, double beta, void *y, word incy)
{
    CBLAS_ENTRY(dsbmv, FAMILY_SBMV, TYPE_F64);
    const bool is_plain =
        sbmv_is_plain(layout, uplo, (integer)n, (integer)k, (integer)lda, (integer)incx,
                      (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &k, &alpha, a, &lda, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(dsbmv)(layout, uplo, n, k, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(chbmv)(const char *uplo, const integer *n, const integer *k, void *alpha, void *a,
                    const integer *lda, void *x, const integer *incx, void *beta, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(chbmv, FAMILY_SBMV, TYPE_C64);
    const bool is_plain =
        sbmv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *k, *lda, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, k, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, k, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(chbmv)(int layout, int uplo, word n, word k, void *alpha, void *a, word lda, void *x,
                  word incx, void *beta, void *y, word incy)
{
    CBLAS_ENTRY(chbmv, FAMILY_SBMV, TYPE_C64);
    const bool is_plain =
        sbmv_is_plain(layout, uplo, (integer)n, (integer)k, (integer)lda, (integer)incx,
                      (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &k, alpha, a, &lda, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(chbmv)(layout, uplo, n, k, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(zhbmv)(const char *uplo, const integer *n, const integer *k, void *alpha, void *a,
                    const integer *lda, void *x, const integer *incx, void *beta, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(zhbmv, FAMILY_SBMV, TYPE_C128);
    const bool is_plain =
        sbmv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *k, *lda, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, k, alpha, a, lda, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, k, alpha, a, lda, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zhbmv)(int layout, int uplo, word n, word k, void *alpha, void *a, word lda, void *x,
                  word incx, void *beta, void *y, word incy)
{
    CBLAS_ENTRY(zhbmv, FAMILY_SBMV, TYPE_C128);
    const bool is_plain =
        sbmv_is_plain(layout, uplo, (integer)n, (integer)k, (integer)lda, (integer)incx,
                      (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &k, alpha, a, &lda, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(zhbmv)(layout, uplo, n, k, alpha, a, lda, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(sspmv)(const char *uplo, const integer *n, void *alpha, void *ap, void *x,
                    const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(sspmv, FAMILY_SPMV, TYPE_F32);
    const bool is_plain =
        spmv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, ap, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, alpha, ap, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(sspmv)(int layout, int uplo, word n, float alpha, void *ap, void *x, word incx,
                  float beta, void *y, word incy)
{
    CBLAS_ENTRY(sspmv, FAMILY_SPMV, TYPE_F32);
    const bool is_plain =
        spmv_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, ap, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(sspmv)(layout, uplo, n, alpha, ap, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(dspmv)(const char *uplo, const integer *n, void *alpha, void *ap, void *x,
                    const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(dspmv, FAMILY_SPMV, TYPE_F64);
    const bool is_plain =
        spmv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, ap, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, alpha, ap, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dspmv)(int layout, int uplo, word n, double alpha, void *ap, void *x, word incx,
                  double beta, void *y, word incy)
{
    CBLAS_ENTRY(dspmv, FAMILY_SPMV, TYPE_F64);
    const bool is_plain =
        spmv_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, ap, x, &incx, &beta, y, &incy)) {
        CBLAS_CPU(dspmv)(layout, uplo, n, alpha, ap, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(chpmv)(const char *uplo, const integer *n, void *alpha, void *ap, void *x,
                    const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(chpmv, FAMILY_SPMV, TYPE_C64);
    const bool is_plain =
        spmv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, ap, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, alpha, ap, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(chpmv)(int layout, int uplo, word n, void *alpha, void *ap, void *x, word incx,
                  void *beta, void *y, word incy)
{
    CBLAS_ENTRY(chpmv, FAMILY_SPMV, TYPE_C64);
    const bool is_plain =
        spmv_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, alpha, ap, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(chpmv)(layout, uplo, n, alpha, ap, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(zhpmv)(const char *uplo, const integer *n, void *alpha, void *ap, void *x,
                    const integer *incx, void *beta, void *y, const integer *incy)
{
    FORTRAN_ENTRY(zhpmv, FAMILY_SPMV, TYPE_C128);
    const bool is_plain =
        spmv_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, ap, x, incx, beta, y, incy)) {
        FORTRAN_CPU(void)(uplo, n, alpha, ap, x, incx, beta, y, incy, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zhpmv)(int layout, int uplo, word n, void *alpha, void *ap, void *x, word incx,
                  void *beta, void *y, word incy)
{
    CBLAS_ENTRY(zhpmv, FAMILY_SPMV, TYPE_C128);
    const bool is_plain =
        spmv_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, alpha, ap, x, &incx, beta, y, &incy)) {
        CBLAS_CPU(zhpmv)(layout, uplo, n, alpha, ap, x, incx, beta, y, incy);
        leave(&way);
    }
}

void FORTRAN(strmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(strmv, FAMILY_TRMV, TYPE_F32);
    const bool is_plain =
        trmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(strmv)(int layout, int uplo, int trans, int diag, word n, void *a, word lda, void *x,
                  word incx)
{
    CBLAS_ENTRY(strmv, FAMILY_TRMV, TYPE_F32);
    const bool is_plain =
        trmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)lda, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, a, &lda, x, &incx)) {
        CBLAS_CPU(strmv)(layout, uplo, trans, diag, n, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(dtrmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dtrmv, FAMILY_TRMV, TYPE_F64);
    const bool is_plain =
        trmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dtrmv)(int layout, int uplo, int trans, int diag, word n, void *a, word lda, void *x,
                  word incx)
{
    CBLAS_ENTRY(dtrmv, FAMILY_TRMV, TYPE_F64);
    const bool is_plain =
        trmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)lda, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, a, &lda, x, &incx)) {
        CBLAS_CPU(dtrmv)(layout, uplo, trans, diag, n, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(ctrmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ctrmv, FAMILY_TRMV, TYPE_C64);
    const bool is_plain =
        trmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ctrmv)(int layout, int uplo, int trans, int diag, word n, void *a, word lda, void *x,
                  word incx)
{
    CBLAS_ENTRY(ctrmv, FAMILY_TRMV, TYPE_C64);
    const bool is_plain =
        trmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)lda, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, a, &lda, x, &incx)) {
        CBLAS_CPU(ctrmv)(layout, uplo, trans, diag, n, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(ztrmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ztrmv, FAMILY_TRMV, TYPE_C128);
    const bool is_plain =
        trmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ztrmv)(int layout, int uplo, int trans, int diag, word n, void *a, word lda, void *x,
                  word incx)
{
    CBLAS_ENTRY(ztrmv, FAMILY_TRMV, TYPE_C128);
    const bool is_plain =
        trmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)lda, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, a, &lda, x, &incx)) {
        CBLAS_CPU(ztrmv)(layout, uplo, trans, diag, n, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(stbmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    const integer *k, void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(stbmv, FAMILY_TBMV, TYPE_F32);
    const bool is_plain =
        tbmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *k, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, k, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, k, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(stbmv)(int layout, int uplo, int trans, int diag, word n, word k, void *a, word lda,
                  void *x, word incx)
{
    CBLAS_ENTRY(stbmv, FAMILY_TBMV, TYPE_F32);
    const bool is_plain =
        tbmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)k, (integer)lda,
                      (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, &k, a, &lda, x, &incx)) {
        CBLAS_CPU(stbmv)(layout, uplo, trans, diag, n, k, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(dtbmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    const integer *k, void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dtbmv, FAMILY_TBMV, TYPE_F64);
    const bool is_plain =
        tbmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *k, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, k, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, k, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dtbmv)(int layout, int uplo, int trans, int diag, word n, word k, void *a, word lda,
                  void *x, word incx)
{
    CBLAS_ENTRY(dtbmv, FAMILY_TBMV, TYPE_F64);
    const bool is_plain =
        tbmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)k, (integer)lda,
                      (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, &k, a, &lda, x, &incx)) {
        CBLAS_CPU(dtbmv)(layout, uplo, trans, diag, n, k, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(ctbmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    const integer *k, void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ctbmv, FAMILY_TBMV, TYPE_C64);
    const bool is_plain =
        tbmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *k, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, k, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, k, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ctbmv)(int layout, int uplo, int trans, int diag, word n, word k, void *a, word lda,
                  void *x, word incx)
{
    CBLAS_ENTRY(ctbmv, FAMILY_TBMV, TYPE_C64);
    const bool is_plain =
        tbmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)k, (integer)lda,
                      (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, &k, a, &lda, x, &incx)) {
        CBLAS_CPU(ctbmv)(layout, uplo, trans, diag, n, k, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(ztbmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    const integer *k, void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ztbmv, FAMILY_TBMV, TYPE_C128);
    const bool is_plain =
        tbmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *k, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, k, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, k, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ztbmv)(int layout, int uplo, int trans, int diag, word n, word k, void *a, word lda,
                  void *x, word incx)
{
    CBLAS_ENTRY(ztbmv, FAMILY_TBMV, TYPE_C128);
    const bool is_plain =
        tbmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)k, (integer)lda,
                      (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, &k, a, &lda, x, &incx)) {
        CBLAS_CPU(ztbmv)(layout, uplo, trans, diag, n, k, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(stpmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *ap, void *x, const integer *incx)
{
    FORTRAN_ENTRY(stpmv, FAMILY_TPMV, TYPE_F32);
    const bool is_plain =
        tpmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, ap, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, ap, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(stpmv)(int layout, int uplo, int trans, int diag, word n, void *ap, void *x, word incx)
{
    CBLAS_ENTRY(stpmv, FAMILY_TPMV, TYPE_F32);
    const bool is_plain =
        tpmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, ap, x, &incx)) {
        CBLAS_CPU(stpmv)(layout, uplo, trans, diag, n, ap, x, incx);
        leave(&way);
    }
}

void FORTRAN(dtpmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *ap, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dtpmv, FAMILY_TPMV, TYPE_F64);
    const bool is_plain =
        tpmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, ap, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, ap, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dtpmv)(int layout, int uplo, int trans, int diag, word n, void *ap, void *x, word incx)
{
    CBLAS_ENTRY(dtpmv, FAMILY_TPMV, TYPE_F64);
    const bool is_plain =
        tpmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, ap, x, &incx)) {
        CBLAS_CPU(dtpmv)(layout, uplo, trans, diag, n, ap, x, incx);
        leave(&way);
    }
}

void FORTRAN(ctpmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *ap, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ctpmv, FAMILY_TPMV, TYPE_C64);
    const bool is_plain =
        tpmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, ap, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, ap, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ctpmv)(int layout, int uplo, int trans, int diag, word n, void *ap, void *x, word incx)
{
    CBLAS_ENTRY(ctpmv, FAMILY_TPMV, TYPE_C64);
    const bool is_plain =
        tpmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, ap, x, &incx)) {
        CBLAS_CPU(ctpmv)(layout, uplo, trans, diag, n, ap, x, incx);
        leave(&way);
    }
}

void FORTRAN(ztpmv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *ap, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ztpmv, FAMILY_TPMV, TYPE_C128);
    const bool is_plain =
        tpmv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, ap, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, ap, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ztpmv)(int layout, int uplo, int trans, int diag, word n, void *ap, void *x, word incx)
{
    CBLAS_ENTRY(ztpmv, FAMILY_TPMV, TYPE_C128);
    const bool is_plain =
        tpmv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, ap, x, &incx)) {
        CBLAS_CPU(ztpmv)(layout, uplo, trans, diag, n, ap, x, incx);
        leave(&way);
    }
}

void FORTRAN(strsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(strsv, FAMILY_TRSV, TYPE_F32);
    const bool is_plain =
        trsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(strsv)(int layout, int uplo, int trans, int diag, word n, void *a, word lda, void *x,
                  word incx)
{
    CBLAS_ENTRY(strsv, FAMILY_TRSV, TYPE_F32);
    const bool is_plain =
        trsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)lda, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, a, &lda, x, &incx)) {
        CBLAS_CPU(strsv)(layout, uplo, trans, diag, n, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(dtrsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dtrsv, FAMILY_TRSV, TYPE_F64);
    const bool is_plain =
        trsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dtrsv)(int layout, int uplo, int trans, int diag, word n, void *a, word lda, void *x,
                  word incx)
{
    CBLAS_ENTRY(dtrsv, FAMILY_TRSV, TYPE_F64);
    const bool is_plain =
        trsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)lda, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, a, &lda, x, &incx)) {
        CBLAS_CPU(dtrsv)(layout, uplo, trans, diag, n, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(ctrsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ctrsv, FAMILY_TRSV, TYPE_C64);
    const bool is_plain =
        trsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ctrsv)(int layout, int uplo, int trans, int diag, word n, void *a, word lda, void *x,
                  word incx)
{
    CBLAS_ENTRY(ctrsv, FAMILY_TRSV, TYPE_C64);
    const bool is_plain =
        trsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)lda, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, a, &lda, x, &incx)) {
        CBLAS_CPU(ctrsv)(layout, uplo, trans, diag, n, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(ztrsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ztrsv, FAMILY_TRSV, TYPE_C128);
    const bool is_plain =
        trsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ztrsv)(int layout, int uplo, int trans, int diag, word n, void *a, word lda, void *x,
                  word incx)
{
    CBLAS_ENTRY(ztrsv, FAMILY_TRSV, TYPE_C128);
    const bool is_plain =
        trsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)lda, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, a, &lda, x, &incx)) {
        CBLAS_CPU(ztrsv)(layout, uplo, trans, diag, n, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(stbsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    const integer *k, void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(stbsv, FAMILY_TBSV, TYPE_F32);
    const bool is_plain =
        tbsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *k, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, k, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, k, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(stbsv)(int layout, int uplo, int trans, int diag, word n, word k, void *a, word lda,
                  void *x, word incx)
{
    CBLAS_ENTRY(stbsv, FAMILY_TBSV, TYPE_F32);
    const bool is_plain =
        tbsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)k, (integer)lda,
                      (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, &k, a, &lda, x, &incx)) {
        CBLAS_CPU(stbsv)(layout, uplo, trans, diag, n, k, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(dtbsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    const integer *k, void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dtbsv, FAMILY_TBSV, TYPE_F64);
    const bool is_plain =
        tbsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *k, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, k, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, k, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dtbsv)(int layout, int uplo, int trans, int diag, word n, word k, void *a, word lda,
                  void *x, word incx)
{
    CBLAS_ENTRY(dtbsv, FAMILY_TBSV, TYPE_F64);
    const bool is_plain =
        tbsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)k, (integer)lda,
                      (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, &k, a, &lda, x, &incx)) {
        CBLAS_CPU(dtbsv)(layout, uplo, trans, diag, n, k, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(ctbsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    const integer *k, void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ctbsv, FAMILY_TBSV, TYPE_C64);
    const bool is_plain =
        tbsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *k, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, k, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, k, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ctbsv)(int layout, int uplo, int trans, int diag, word n, word k, void *a, word lda,
                  void *x, word incx)
{
    CBLAS_ENTRY(ctbsv, FAMILY_TBSV, TYPE_C64);
    const bool is_plain =
        tbsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)k, (integer)lda,
                      (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, &k, a, &lda, x, &incx)) {
        CBLAS_CPU(ctbsv)(layout, uplo, trans, diag, n, k, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(ztbsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    const integer *k, void *a, const integer *lda, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ztbsv, FAMILY_TBSV, TYPE_C128);
    const bool is_plain =
        tbsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *k, *lda,
                      *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, k, a, lda, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, k, a, lda, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ztbsv)(int layout, int uplo, int trans, int diag, word n, word k, void *a, word lda,
                  void *x, word incx)
{
    CBLAS_ENTRY(ztbsv, FAMILY_TBSV, TYPE_C128);
    const bool is_plain =
        tbsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)k, (integer)lda,
                      (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, &k, a, &lda, x, &incx)) {
        CBLAS_CPU(ztbsv)(layout, uplo, trans, diag, n, k, a, lda, x, incx);
        leave(&way);
    }
}

void FORTRAN(stpsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *ap, void *x, const integer *incx)
{
    FORTRAN_ENTRY(stpsv, FAMILY_TPSV, TYPE_F32);
    const bool is_plain =
        tpsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, ap, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, ap, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(stpsv)(int layout, int uplo, int trans, int diag, word n, void *ap, void *x, word incx)
{
    CBLAS_ENTRY(stpsv, FAMILY_TPSV, TYPE_F32);
    const bool is_plain =
        tpsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, ap, x, &incx)) {
        CBLAS_CPU(stpsv)(layout, uplo, trans, diag, n, ap, x, incx);
        leave(&way);
    }
}

void FORTRAN(dtpsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *ap, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dtpsv, FAMILY_TPSV, TYPE_F64);
    const bool is_plain =
        tpsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, ap, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, ap, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dtpsv)(int layout, int uplo, int trans, int diag, word n, void *ap, void *x, word incx)
{
    CBLAS_ENTRY(dtpsv, FAMILY_TPSV, TYPE_F64);
    const bool is_plain =
        tpsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, ap, x, &incx)) {
        CBLAS_CPU(dtpsv)(layout, uplo, trans, diag, n, ap, x, incx);
        leave(&way);
    }
}

void FORTRAN(ctpsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *ap, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ctpsv, FAMILY_TPSV, TYPE_C64);
    const bool is_plain =
        tpsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, ap, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, ap, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ctpsv)(int layout, int uplo, int trans, int diag, word n, void *ap, void *x, word incx)
{
    CBLAS_ENTRY(ctpsv, FAMILY_TPSV, TYPE_C64);
    const bool is_plain =
        tpsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, ap, x, &incx)) {
        CBLAS_CPU(ctpsv)(layout, uplo, trans, diag, n, ap, x, incx);
        leave(&way);
    }
}

void FORTRAN(ztpsv)(const char *uplo, const char *trans, const char *diag, const integer *n,
                    void *ap, void *x, const integer *incx)
{
    FORTRAN_ENTRY(ztpsv, FAMILY_TPSV, TYPE_C128);
    const bool is_plain =
        tpsv_is_plain(LAYOUT_COL, uplo_of(*uplo), trans_of(*trans), diag_of(*diag), *n, *incx);
    if (STAYS_LOCAL(uplo, trans, diag, n, ap, x, incx)) {
        FORTRAN_CPU(void)(uplo, trans, diag, n, ap, x, incx, LETTER_LENGTH, LETTER_LENGTH,
                          LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ztpsv)(int layout, int uplo, int trans, int diag, word n, void *ap, void *x, word incx)
{
    CBLAS_ENTRY(ztpsv, FAMILY_TPSV, TYPE_C128);
    const bool is_plain =
        tpsv_is_plain(layout, uplo, trans, diag, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &trans, &diag, &n, ap, x, &incx)) {
        CBLAS_CPU(ztpsv)(layout, uplo, trans, diag, n, ap, x, incx);
        leave(&way);
    }
}

void FORTRAN(ssyr)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                   void *a, const integer *lda)
{
    FORTRAN_ENTRY(ssyr, FAMILY_SYR, TYPE_F32);
    const bool is_plain =
        syr_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *lda);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, a, lda)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, a, lda, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ssyr)(int layout, int uplo, word n, float alpha, void *x, word incx, void *a, word lda)
{
    CBLAS_ENTRY(ssyr, FAMILY_SYR, TYPE_F32);
    const bool is_plain =
        syr_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)lda);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, a, &lda)) {
        CBLAS_CPU(ssyr)(layout, uplo, n, alpha, x, incx, a, lda);
        leave(&way);
    }
}

void FORTRAN(dsyr)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                   void *a, const integer *lda)
{
    FORTRAN_ENTRY(dsyr, FAMILY_SYR, TYPE_F64);
    const bool is_plain =
        syr_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *lda);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, a, lda)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, a, lda, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dsyr)(int layout, int uplo, word n, double alpha, void *x, word incx, void *a, word lda)
{
    CBLAS_ENTRY(dsyr, FAMILY_SYR, TYPE_F64);
    const bool is_plain =
        syr_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)lda);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, a, &lda)) {
        CBLAS_CPU(dsyr)(layout, uplo, n, alpha, x, incx, a, lda);
        leave(&way);
    }
}

void FORTRAN(cher)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                   void *a, const integer *lda)
{
    FORTRAN_ENTRY(cher, FAMILY_HER, TYPE_C64);
    const bool is_plain =
        her_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *lda);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, a, lda)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, a, lda, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(cher)(int layout, int uplo, word n, float alpha, void *x, word incx, void *a, word lda)
{
    CBLAS_ENTRY(cher, FAMILY_HER, TYPE_C64);
    const bool is_plain =
        her_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)lda);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, a, &lda)) {
        CBLAS_CPU(cher)(layout, uplo, n, alpha, x, incx, a, lda);
        leave(&way);
    }
}

void FORTRAN(zher)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                   void *a, const integer *lda)
{
    FORTRAN_ENTRY(zher, FAMILY_HER, TYPE_C128);
    const bool is_plain =
        her_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *lda);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, a, lda)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, a, lda, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zher)(int layout, int uplo, word n, double alpha, void *x, word incx, void *a, word lda)
{
    CBLAS_ENTRY(zher, FAMILY_HER, TYPE_C128);
    const bool is_plain =
        her_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)lda);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, a, &lda)) {
        CBLAS_CPU(zher)(layout, uplo, n, alpha, x, incx, a, lda);
        leave(&way);
    }
}

void FORTRAN(sspr)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                   void *ap)
{
    FORTRAN_ENTRY(sspr, FAMILY_SPR, TYPE_F32);
    const bool is_plain =
        spr_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, ap)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, ap, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(sspr)(int layout, int uplo, word n, float alpha, void *x, word incx, void *ap)
{
    CBLAS_ENTRY(sspr, FAMILY_SPR, TYPE_F32);
    const bool is_plain =
        spr_is_plain(layout, uplo, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, ap)) {
        CBLAS_CPU(sspr)(layout, uplo, n, alpha, x, incx, ap);
        leave(&way);
    }
}

void FORTRAN(dspr)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                   void *ap)
{
    FORTRAN_ENTRY(dspr, FAMILY_SPR, TYPE_F64);
    const bool is_plain =
        spr_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, ap)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, ap, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dspr)(int layout, int uplo, word n, double alpha, void *x, word incx, void *ap)
{
    CBLAS_ENTRY(dspr, FAMILY_SPR, TYPE_F64);
    const bool is_plain =
        spr_is_plain(layout, uplo, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, ap)) {
        CBLAS_CPU(dspr)(layout, uplo, n, alpha, x, incx, ap);
        leave(&way);
    }
}

void FORTRAN(chpr)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                   void *ap)
{
    FORTRAN_ENTRY(chpr, FAMILY_HPR, TYPE_C64);
    const bool is_plain =
        hpr_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, ap)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, ap, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(chpr)(int layout, int uplo, word n, float alpha, void *x, word incx, void *ap)
{
    CBLAS_ENTRY(chpr, FAMILY_HPR, TYPE_C64);
    const bool is_plain =
        hpr_is_plain(layout, uplo, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, ap)) {
        CBLAS_CPU(chpr)(layout, uplo, n, alpha, x, incx, ap);
        leave(&way);
    }
}

void FORTRAN(zhpr)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                   void *ap)
{
    FORTRAN_ENTRY(zhpr, FAMILY_HPR, TYPE_C128);
    const bool is_plain =
        hpr_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, ap)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, ap, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zhpr)(int layout, int uplo, word n, double alpha, void *x, word incx, void *ap)
{
    CBLAS_ENTRY(zhpr, FAMILY_HPR, TYPE_C128);
    const bool is_plain =
        hpr_is_plain(layout, uplo, (integer)n, (integer)incx);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, ap)) {
        CBLAS_CPU(zhpr)(layout, uplo, n, alpha, x, incx, ap);
        leave(&way);
    }
}

void FORTRAN(ssyr2)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(ssyr2, FAMILY_SYR2, TYPE_F32);
    const bool is_plain =
        syr2_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, y, incy, a, lda, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(ssyr2)(int layout, int uplo, word n, float alpha, void *x, word incx, void *y,
                  word incy, void *a, word lda)
{
    CBLAS_ENTRY(ssyr2, FAMILY_SYR2, TYPE_F32);
    const bool is_plain =
        syr2_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(ssyr2)(layout, uplo, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(dsyr2)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(dsyr2, FAMILY_SYR2, TYPE_F64);
    const bool is_plain =
        syr2_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, y, incy, a, lda, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dsyr2)(int layout, int uplo, word n, double alpha, void *x, word incx, void *y,
                  word incy, void *a, word lda)
{
    CBLAS_ENTRY(dsyr2, FAMILY_SYR2, TYPE_F64);
    const bool is_plain =
        syr2_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(dsyr2)(layout, uplo, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(cher2)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(cher2, FAMILY_SYR2, TYPE_C64);
    const bool is_plain =
        syr2_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, y, incy, a, lda, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(cher2)(int layout, int uplo, word n, void *alpha, void *x, word incx, void *y,
                  word incy, void *a, word lda)
{
    CBLAS_ENTRY(cher2, FAMILY_SYR2, TYPE_C64);
    const bool is_plain =
        syr2_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &uplo, &n, alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(cher2)(layout, uplo, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(zher2)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *a, const integer *lda)
{
    FORTRAN_ENTRY(zher2, FAMILY_SYR2, TYPE_C128);
    const bool is_plain =
        syr2_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy, *lda);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, y, incy, a, lda)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, y, incy, a, lda, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zher2)(int layout, int uplo, word n, void *alpha, void *x, word incx, void *y,
                  word incy, void *a, word lda)
{
    CBLAS_ENTRY(zher2, FAMILY_SYR2, TYPE_C128);
    const bool is_plain =
        syr2_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy, (integer)lda);
    if (STAYS_LOCAL(&layout, &uplo, &n, alpha, x, &incx, y, &incy, a, &lda)) {
        CBLAS_CPU(zher2)(layout, uplo, n, alpha, x, incx, y, incy, a, lda);
        leave(&way);
    }
}

void FORTRAN(sspr2)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *ap)
{
    FORTRAN_ENTRY(sspr2, FAMILY_SPR2, TYPE_F32);
    const bool is_plain =
        spr2_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, y, incy, ap)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, y, incy, ap, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(sspr2)(int layout, int uplo, word n, float alpha, void *x, word incx, void *y,
                  word incy, void *ap)
{
    CBLAS_ENTRY(sspr2, FAMILY_SPR2, TYPE_F32);
    const bool is_plain =
        spr2_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, y, &incy, ap)) {
        CBLAS_CPU(sspr2)(layout, uplo, n, alpha, x, incx, y, incy, ap);
        leave(&way);
    }
}

void FORTRAN(dspr2)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *ap)
{
    FORTRAN_ENTRY(dspr2, FAMILY_SPR2, TYPE_F64);
    const bool is_plain =
        spr2_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, y, incy, ap)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, y, incy, ap, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(dspr2)(int layout, int uplo, word n, double alpha, void *x, word incx, void *y,
                  word incy, void *ap)
{
    CBLAS_ENTRY(dspr2, FAMILY_SPR2, TYPE_F64);
    const bool is_plain =
        spr2_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, &alpha, x, &incx, y, &incy, ap)) {
        CBLAS_CPU(dspr2)(layout, uplo, n, alpha, x, incx, y, incy, ap);
        leave(&way);
    }
}

void FORTRAN(chpr2)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *ap)
{
    FORTRAN_ENTRY(chpr2, FAMILY_SPR2, TYPE_C64);
    const bool is_plain =
        spr2_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, y, incy, ap)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, y, incy, ap, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(chpr2)(int layout, int uplo, word n, void *alpha, void *x, word incx, void *y,
                  word incy, void *ap)
{
    CBLAS_ENTRY(chpr2, FAMILY_SPR2, TYPE_C64);
    const bool is_plain =
        spr2_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, alpha, x, &incx, y, &incy, ap)) {
        CBLAS_CPU(chpr2)(layout, uplo, n, alpha, x, incx, y, incy, ap);
        leave(&way);
    }
}

void FORTRAN(zhpr2)(const char *uplo, const integer *n, void *alpha, void *x, const integer *incx,
                    void *y, const integer *incy, void *ap)
{
    FORTRAN_ENTRY(zhpr2, FAMILY_SPR2, TYPE_C128);
    const bool is_plain =
        spr2_is_plain(LAYOUT_COL, uplo_of(*uplo), *n, *incx, *incy);
    if (STAYS_LOCAL(uplo, n, alpha, x, incx, y, incy, ap)) {
        FORTRAN_CPU(void)(uplo, n, alpha, x, incx, y, incy, ap, LETTER_LENGTH);
        leave(&way);
    }
}

void CBLAS(zhpr2)(int layout, int uplo, word n, void *alpha, void *x, word incx, void *y,
                  word incy, void *ap)
{
    CBLAS_ENTRY(zhpr2, FAMILY_SPR2, TYPE_C128);
    const bool is_plain =
        spr2_is_plain(layout, uplo, (integer)n, (integer)incx, (integer)incy);
    if (STAYS_LOCAL(&layout, &uplo, &n, alpha, x, &incx, y, &incy, ap)) {
        CBLAS_CPU(zhpr2)(layout, uplo, n, alpha, x, incx, y, incy, ap);
        leave(&way);
    }
}

void FORTRAN(saxpy)(const integer *n, void *alpha, void *x, const integer *incx, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(saxpy, FAMILY_AXPY, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(saxpy)(word n, float alpha, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(saxpy, FAMILY_AXPY, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, &alpha, x, &incx, y, &incy)) {
        CBLAS_CPU(saxpy)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(daxpy)(const integer *n, void *alpha, void *x, const integer *incx, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(daxpy, FAMILY_AXPY, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(daxpy)(word n, double alpha, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(daxpy, FAMILY_AXPY, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, &alpha, x, &incx, y, &incy)) {
        CBLAS_CPU(daxpy)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(caxpy)(const integer *n, void *alpha, void *x, const integer *incx, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(caxpy, FAMILY_AXPY, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(caxpy)(word n, void *alpha, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(caxpy, FAMILY_AXPY, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, alpha, x, &incx, y, &incy)) {
        CBLAS_CPU(caxpy)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(zaxpy)(const integer *n, void *alpha, void *x, const integer *incx, void *y,
                    const integer *incy)
{
    FORTRAN_ENTRY(zaxpy, FAMILY_AXPY, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(zaxpy)(word n, void *alpha, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(zaxpy, FAMILY_AXPY, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, alpha, x, &incx, y, &incy)) {
        CBLAS_CPU(zaxpy)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(sscal)(const integer *n, void *alpha, void *x, const integer *incx)
{
    FORTRAN_ENTRY(sscal, FAMILY_SCAL, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx)) {
        FORTRAN_CPU(void)(n, alpha, x, incx);
        leave(&way);
    }
}

void CBLAS(sscal)(word n, float alpha, void *x, word incx)
{
    CBLAS_ENTRY(sscal, FAMILY_SCAL, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, &alpha, x, &incx)) {
        CBLAS_CPU(sscal)(n, alpha, x, incx);
        leave(&way);
    }
}

void FORTRAN(dscal)(const integer *n, void *alpha, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dscal, FAMILY_SCAL, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx)) {
        FORTRAN_CPU(void)(n, alpha, x, incx);
        leave(&way);
    }
}

void CBLAS(dscal)(word n, double alpha, void *x, word incx)
{
    CBLAS_ENTRY(dscal, FAMILY_SCAL, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, &alpha, x, &incx)) {
        CBLAS_CPU(dscal)(n, alpha, x, incx);
        leave(&way);
    }
}

void FORTRAN(cscal)(const integer *n, void *alpha, void *x, const integer *incx)
{
    FORTRAN_ENTRY(cscal, FAMILY_SCAL, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx)) {
        FORTRAN_CPU(void)(n, alpha, x, incx);
        leave(&way);
    }
}

void CBLAS(cscal)(word n, void *alpha, void *x, word incx)
{
    CBLAS_ENTRY(cscal, FAMILY_SCAL, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, alpha, x, &incx)) {
        CBLAS_CPU(cscal)(n, alpha, x, incx);
        leave(&way);
    }
}

void FORTRAN(zscal)(const integer *n, void *alpha, void *x, const integer *incx)
{
    FORTRAN_ENTRY(zscal, FAMILY_SCAL, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx)) {
        FORTRAN_CPU(void)(n, alpha, x, incx);
        leave(&way);
    }
}

void CBLAS(zscal)(word n, void *alpha, void *x, word incx)
{
    CBLAS_ENTRY(zscal, FAMILY_SCAL, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, alpha, x, &incx)) {
        CBLAS_CPU(zscal)(n, alpha, x, incx);
        leave(&way);
    }
}

void FORTRAN(csscal)(const integer *n, void *alpha, void *x, const integer *incx)
{
    FORTRAN_ENTRY(csscal, FAMILY_SCAL_REAL, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx)) {
        FORTRAN_CPU(void)(n, alpha, x, incx);
        leave(&way);
    }
}

void CBLAS(csscal)(word n, float alpha, void *x, word incx)
{
    CBLAS_ENTRY(csscal, FAMILY_SCAL_REAL, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, &alpha, x, &incx)) {
        CBLAS_CPU(csscal)(n, alpha, x, incx);
        leave(&way);
    }
}

void FORTRAN(zdscal)(const integer *n, void *alpha, void *x, const integer *incx)
{
    FORTRAN_ENTRY(zdscal, FAMILY_SCAL_REAL, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx)) {
        FORTRAN_CPU(void)(n, alpha, x, incx);
        leave(&way);
    }
}

void CBLAS(zdscal)(word n, double alpha, void *x, word incx)
{
    CBLAS_ENTRY(zdscal, FAMILY_SCAL_REAL, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, &alpha, x, &incx)) {
        CBLAS_CPU(zdscal)(n, alpha, x, incx);
        leave(&way);
    }
}

void FORTRAN(scopy)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(scopy, FAMILY_COPY, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(scopy)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(scopy, FAMILY_COPY, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy)) {
        CBLAS_CPU(scopy)(n, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(dcopy)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(dcopy, FAMILY_COPY, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(dcopy)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(dcopy, FAMILY_COPY, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy)) {
        CBLAS_CPU(dcopy)(n, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(ccopy)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(ccopy, FAMILY_COPY, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(ccopy)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(ccopy, FAMILY_COPY, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy)) {
        CBLAS_CPU(ccopy)(n, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(zcopy)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(zcopy, FAMILY_COPY, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(zcopy)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(zcopy, FAMILY_COPY, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy)) {
        CBLAS_CPU(zcopy)(n, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(sswap)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(sswap, FAMILY_SWAP, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(sswap)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(sswap, FAMILY_SWAP, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy)) {
        CBLAS_CPU(sswap)(n, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(dswap)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(dswap, FAMILY_SWAP, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(dswap)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(dswap, FAMILY_SWAP, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy)) {
        CBLAS_CPU(dswap)(n, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(cswap)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(cswap, FAMILY_SWAP, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(cswap)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(cswap, FAMILY_SWAP, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy)) {
        CBLAS_CPU(cswap)(n, x, incx, y, incy);
        leave(&way);
    }
}

void FORTRAN(zswap)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(zswap, FAMILY_SWAP, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy);
        leave(&way);
    }
}

void CBLAS(zswap)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(zswap, FAMILY_SWAP, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy)) {
        CBLAS_CPU(zswap)(n, x, incx, y, incy);
        leave(&way);
    }
}

float FORTRAN(sdot)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(sdot, FAMILY_DOT, TYPE_F32);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, &result)) {
        result = FORTRAN_CPU(float)(n, x, incx, y, incy);
        leave(&way);
    }
    return result;
}

float CBLAS(sdot)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(sdot, FAMILY_DOT, TYPE_F32);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, &result)) {
        result = CBLAS_CPU(sdot)(n, x, incx, y, incy);
        leave(&way);
    }
    return result;
}

double FORTRAN(ddot)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(ddot, FAMILY_DOT, TYPE_F64);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, &result)) {
        result = FORTRAN_CPU(double)(n, x, incx, y, incy);
        leave(&way);
    }
    return result;
}

double CBLAS(ddot)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(ddot, FAMILY_DOT, TYPE_F64);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, &result)) {
        result = CBLAS_CPU(ddot)(n, x, incx, y, incy);
        leave(&way);
    }
    return result;
}

float _Complex FORTRAN(cdotu)(const integer *n, void *x, const integer *incx, void *y,
                              const integer *incy, void *spare)
{
    FORTRAN_ENTRY(cdotu, FAMILY_DOT, TYPE_C64);
    float _Complex result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, &result)) {
        result = FORTRAN_CPU(float _Complex)(n, x, incx, y, incy, spare);
        leave(&way);
    }
    return result;
}

void CBLAS(cdotu_sub)(word n, void *x, word incx, void *y, word incy, void *result)
{
    CBLAS_ENTRY(cdotu_sub, FAMILY_DOT, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, result)) {
        CBLAS_CPU(cdotu_sub)(n, x, incx, y, incy, result);
        leave(&way);
    }
}

double _Complex FORTRAN(zdotu)(const integer *n, void *x, const integer *incx, void *y,
                               const integer *incy, void *spare)
{
    FORTRAN_ENTRY(zdotu, FAMILY_DOT, TYPE_C128);
    double _Complex result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, &result)) {
        result = FORTRAN_CPU(double _Complex)(n, x, incx, y, incy, spare);
        leave(&way);
    }
    return result;
}

void CBLAS(zdotu_sub)(word n, void *x, word incx, void *y, word incy, void *result)
{
    CBLAS_ENTRY(zdotu_sub, FAMILY_DOT, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, result)) {
        CBLAS_CPU(zdotu_sub)(n, x, incx, y, incy, result);
        leave(&way);
    }
}

float _Complex FORTRAN(cdotc)(const integer *n, void *x, const integer *incx, void *y,
                              const integer *incy, void *spare)
{
    FORTRAN_ENTRY(cdotc, FAMILY_DOTC, TYPE_C64);
    float _Complex result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, &result)) {
        result = FORTRAN_CPU(float _Complex)(n, x, incx, y, incy, spare);
        leave(&way);
    }
    return result;
}

void CBLAS(cdotc_sub)(word n, void *x, word incx, void *y, word incy, void *result)
{
    CBLAS_ENTRY(cdotc_sub, FAMILY_DOTC, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, result)) {
        CBLAS_CPU(cdotc_sub)(n, x, incx, y, incy, result);
        leave(&way);
    }
}

double _Complex FORTRAN(zdotc)(const integer *n, void *x, const integer *incx, void *y,
                               const integer *incy, void *spare)
{
    FORTRAN_ENTRY(zdotc, FAMILY_DOTC, TYPE_C128);
    double _Complex result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, &result)) {
        result = FORTRAN_CPU(double _Complex)(n, x, incx, y, incy, spare);
        leave(&way);
    }
    return result;
}

void CBLAS(zdotc_sub)(word n, void *x, word incx, void *y, word incy, void *result)
{
    CBLAS_ENTRY(zdotc_sub, FAMILY_DOTC, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, result)) {
        CBLAS_CPU(zdotc_sub)(n, x, incx, y, incy, result);
        leave(&way);
    }
}

float FORTRAN(sdsdot)(const integer *n, void *alpha, void *x, const integer *incx, void *y,
                      const integer *incy)
{
    FORTRAN_ENTRY(sdsdot, FAMILY_SDSDOT, TYPE_F32);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, alpha, x, incx, y, incy, &result)) {
        result = FORTRAN_CPU(float)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
    return result;
}

float CBLAS(sdsdot)(word n, float alpha, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(sdsdot, FAMILY_SDSDOT, TYPE_F32);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, &alpha, x, &incx, y, &incy, &result)) {
        result = CBLAS_CPU(sdsdot)(n, alpha, x, incx, y, incy);
        leave(&way);
    }
    return result;
}

double FORTRAN(dsdot)(const integer *n, void *x, const integer *incx, void *y, const integer *incy)
{
    FORTRAN_ENTRY(dsdot, FAMILY_DSDOT, TYPE_F32);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, &result)) {
        result = FORTRAN_CPU(double)(n, x, incx, y, incy);
        leave(&way);
    }
    return result;
}

double CBLAS(dsdot)(word n, void *x, word incx, void *y, word incy)
{
    CBLAS_ENTRY(dsdot, FAMILY_DSDOT, TYPE_F32);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, &result)) {
        result = CBLAS_CPU(dsdot)(n, x, incx, y, incy);
        leave(&way);
    }
    return result;
}

float FORTRAN(snrm2)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(snrm2, FAMILY_NRM2, TYPE_F32);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(float)(n, x, incx);
        leave(&way);
    }
    return result;
}

float CBLAS(snrm2)(word n, void *x, word incx)
{
    CBLAS_ENTRY(snrm2, FAMILY_NRM2, TYPE_F32);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(snrm2)(n, x, incx);
        leave(&way);
    }
    return result;
}

double FORTRAN(dnrm2)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dnrm2, FAMILY_NRM2, TYPE_F64);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(double)(n, x, incx);
        leave(&way);
    }
    return result;
}

double CBLAS(dnrm2)(word n, void *x, word incx)
{
    CBLAS_ENTRY(dnrm2, FAMILY_NRM2, TYPE_F64);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(dnrm2)(n, x, incx);
        leave(&way);
    }
    return result;
}

float FORTRAN(scnrm2)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(scnrm2, FAMILY_NRM2, TYPE_C64);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(float)(n, x, incx);
        leave(&way);
    }
    return result;
}

float CBLAS(scnrm2)(word n, void *x, word incx)
{
    CBLAS_ENTRY(scnrm2, FAMILY_NRM2, TYPE_C64);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(scnrm2)(n, x, incx);
        leave(&way);
    }
    return result;
}

double FORTRAN(dznrm2)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dznrm2, FAMILY_NRM2, TYPE_C128);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(double)(n, x, incx);
        leave(&way);
    }
    return result;
}

double CBLAS(dznrm2)(word n, void *x, word incx)
{
    CBLAS_ENTRY(dznrm2, FAMILY_NRM2, TYPE_C128);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(dznrm2)(n, x, incx);
        leave(&way);
    }
    return result;
}

float FORTRAN(sasum)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(sasum, FAMILY_ASUM, TYPE_F32);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(float)(n, x, incx);
        leave(&way);
    }
    return result;
}

float CBLAS(sasum)(word n, void *x, word incx)
{
    CBLAS_ENTRY(sasum, FAMILY_ASUM, TYPE_F32);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(sasum)(n, x, incx);
        leave(&way);
    }
    return result;
}

double FORTRAN(dasum)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dasum, FAMILY_ASUM, TYPE_F64);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(double)(n, x, incx);
        leave(&way);
    }
    return result;
}

double CBLAS(dasum)(word n, void *x, word incx)
{
    CBLAS_ENTRY(dasum, FAMILY_ASUM, TYPE_F64);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(dasum)(n, x, incx);
        leave(&way);
    }
    return result;
}

float FORTRAN(scasum)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(scasum, FAMILY_ASUM, TYPE_C64);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(float)(n, x, incx);
        leave(&way);
    }
    return result;
}

float CBLAS(scasum)(word n, void *x, word incx)
{
    CBLAS_ENTRY(scasum, FAMILY_ASUM, TYPE_C64);
    float result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(scasum)(n, x, incx);
        leave(&way);
    }
    return result;
}

double FORTRAN(dzasum)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(dzasum, FAMILY_ASUM, TYPE_C128);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(double)(n, x, incx);
        leave(&way);
    }
    return result;
}

double CBLAS(dzasum)(word n, void *x, word incx)
{
    CBLAS_ENTRY(dzasum, FAMILY_ASUM, TYPE_C128);
    double result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(dzasum)(n, x, incx);
        leave(&way);
    }
    return result;
}

int64_t FORTRAN(isamax)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(isamax, FAMILY_IAMAX, TYPE_F32);
    int64_t result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(int64_t)(n, x, incx);
        leave(&way);
    }
    return result;
}

int64_t CBLAS(isamax)(word n, void *x, word incx)
{
    CBLAS_ENTRY(isamax, FAMILY_IAMAX, TYPE_F32);
    int64_t result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(isamax)(n, x, incx);
        leave(&way);
    }
    return result;
}

int64_t FORTRAN(idamax)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(idamax, FAMILY_IAMAX, TYPE_F64);
    int64_t result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(int64_t)(n, x, incx);
        leave(&way);
    }
    return result;
}

int64_t CBLAS(idamax)(word n, void *x, word incx)
{
    CBLAS_ENTRY(idamax, FAMILY_IAMAX, TYPE_F64);
    int64_t result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(idamax)(n, x, incx);
        leave(&way);
    }
    return result;
}

int64_t FORTRAN(icamax)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(icamax, FAMILY_IAMAX, TYPE_C64);
    int64_t result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(int64_t)(n, x, incx);
        leave(&way);
    }
    return result;
}

int64_t CBLAS(icamax)(word n, void *x, word incx)
{
    CBLAS_ENTRY(icamax, FAMILY_IAMAX, TYPE_C64);
    int64_t result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(icamax)(n, x, incx);
        leave(&way);
    }
    return result;
}

int64_t FORTRAN(izamax)(const integer *n, void *x, const integer *incx)
{
    FORTRAN_ENTRY(izamax, FAMILY_IAMAX, TYPE_C128);
    int64_t result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, &result)) {
        result = FORTRAN_CPU(int64_t)(n, x, incx);
        leave(&way);
    }
    return result;
}

int64_t CBLAS(izamax)(word n, void *x, word incx)
{
    CBLAS_ENTRY(izamax, FAMILY_IAMAX, TYPE_C128);
    int64_t result = 0;
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, &result)) {
        result = CBLAS_CPU(izamax)(n, x, incx);
        leave(&way);
    }
    return result;
}

void FORTRAN(srot)(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
                   void *c, void *s)
{
    FORTRAN_ENTRY(srot, FAMILY_ROT, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, c, s)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy, c, s);
        leave(&way);
    }
}

void CBLAS(srot)(word n, void *x, word incx, void *y, word incy, float c, float s)
{
    CBLAS_ENTRY(srot, FAMILY_ROT, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, &c, &s)) {
        CBLAS_CPU(srot)(n, x, incx, y, incy, c, s);
        leave(&way);
    }
}

void FORTRAN(drot)(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
                   void *c, void *s)
{
    FORTRAN_ENTRY(drot, FAMILY_ROT, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, c, s)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy, c, s);
        leave(&way);
    }
}

void CBLAS(drot)(word n, void *x, word incx, void *y, word incy, double c, double s)
{
    CBLAS_ENTRY(drot, FAMILY_ROT, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, &c, &s)) {
        CBLAS_CPU(drot)(n, x, incx, y, incy, c, s);
        leave(&way);
    }
}

void FORTRAN(csrot)(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
                    void *c, void *s)
{
    FORTRAN_ENTRY(csrot, FAMILY_ROT, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, c, s)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy, c, s);
        leave(&way);
    }
}

void CBLAS(csrot)(word n, void *x, word incx, void *y, word incy, float c, float s)
{
    CBLAS_ENTRY(csrot, FAMILY_ROT, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, &c, &s)) {
        CBLAS_CPU(csrot)(n, x, incx, y, incy, c, s);
        leave(&way);
    }
}

void FORTRAN(zdrot)(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
                    void *c, void *s)
{
    FORTRAN_ENTRY(zdrot, FAMILY_ROT, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, c, s)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy, c, s);
        leave(&way);
    }
}

void CBLAS(zdrot)(word n, void *x, word incx, void *y, word incy, double c, double s)
{
    CBLAS_ENTRY(zdrot, FAMILY_ROT, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, &c, &s)) {
        CBLAS_CPU(zdrot)(n, x, incx, y, incy, c, s);
        leave(&way);
    }
}

void FORTRAN(srotm)(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
                    void *param)
{
    FORTRAN_ENTRY(srotm, FAMILY_ROTM, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, param)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy, param);
        leave(&way);
    }
}

void CBLAS(srotm)(word n, void *x, word incx, void *y, word incy, void *param)
{
    CBLAS_ENTRY(srotm, FAMILY_ROTM, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, param)) {
        CBLAS_CPU(srotm)(n, x, incx, y, incy, param);
        leave(&way);
    }
}

void FORTRAN(drotm)(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
                    void *param)
{
    FORTRAN_ENTRY(drotm, FAMILY_ROTM, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(n, x, incx, y, incy, param)) {
        FORTRAN_CPU(void)(n, x, incx, y, incy, param);
        leave(&way);
    }
}

void CBLAS(drotm)(word n, void *x, word incx, void *y, word incy, void *param)
{
    CBLAS_ENTRY(drotm, FAMILY_ROTM, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(&n, x, &incx, y, &incy, param)) {
        CBLAS_CPU(drotm)(n, x, incx, y, incy, param);
        leave(&way);
    }
}

void FORTRAN(srotg)(void *a, void *b, void *c, void *s)
{
    FORTRAN_ENTRY(srotg, FAMILY_ROTG, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(a, b, c, s)) {
        FORTRAN_CPU(void)(a, b, c, s);
        leave(&way);
    }
}

void CBLAS(srotg)(void *a, void *b, void *c, void *s)
{
    CBLAS_ENTRY(srotg, FAMILY_ROTG, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(a, b, c, s)) {
        CBLAS_CPU(srotg)(a, b, c, s);
        leave(&way);
    }
}

void FORTRAN(drotg)(void *a, void *b, void *c, void *s)
{
    FORTRAN_ENTRY(drotg, FAMILY_ROTG, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(a, b, c, s)) {
        FORTRAN_CPU(void)(a, b, c, s);
        leave(&way);
    }
}

void CBLAS(drotg)(void *a, void *b, void *c, void *s)
{
    CBLAS_ENTRY(drotg, FAMILY_ROTG, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(a, b, c, s)) {
        CBLAS_CPU(drotg)(a, b, c, s);
        leave(&way);
    }
}

void FORTRAN(crotg)(void *a, void *b, void *c, void *s)
{
    FORTRAN_ENTRY(crotg, FAMILY_ROTG_COMPLEX, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(a, b, c, s)) {
        FORTRAN_CPU(void)(a, b, c, s);
        leave(&way);
    }
}

void CBLAS(crotg)(void *a, void *b, void *c, void *s)
{
    CBLAS_ENTRY(crotg, FAMILY_ROTG_COMPLEX, TYPE_C64);
    const bool is_plain = true;
    if (STAYS_LOCAL(a, b, c, s)) {
        CBLAS_CPU(crotg)(a, b, c, s);
        leave(&way);
    }
}

void FORTRAN(zrotg)(void *a, void *b, void *c, void *s)
{
    FORTRAN_ENTRY(zrotg, FAMILY_ROTG_COMPLEX, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(a, b, c, s)) {
        FORTRAN_CPU(void)(a, b, c, s);
        leave(&way);
    }
}

void CBLAS(zrotg)(void *a, void *b, void *c, void *s)
{
    CBLAS_ENTRY(zrotg, FAMILY_ROTG_COMPLEX, TYPE_C128);
    const bool is_plain = true;
    if (STAYS_LOCAL(a, b, c, s)) {
        CBLAS_CPU(zrotg)(a, b, c, s);
        leave(&way);
    }
}

void FORTRAN(srotmg)(void *d1, void *d2, void *x1, void *y1, void *param)
{
    FORTRAN_ENTRY(srotmg, FAMILY_ROTMG, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(d1, d2, x1, y1, param)) {
        FORTRAN_CPU(void)(d1, d2, x1, y1, param);
        leave(&way);
    }
}

void CBLAS(srotmg)(void *d1, void *d2, void *x1, float y1, void *param)
{
    CBLAS_ENTRY(srotmg, FAMILY_ROTMG, TYPE_F32);
    const bool is_plain = true;
    if (STAYS_LOCAL(d1, d2, x1, &y1, param)) {
        CBLAS_CPU(srotmg)(d1, d2, x1, y1, param);
        leave(&way);
    }
}

void FORTRAN(drotmg)(void *d1, void *d2, void *x1, void *y1, void *param)
{
    FORTRAN_ENTRY(drotmg, FAMILY_ROTMG, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(d1, d2, x1, y1, param)) {
        FORTRAN_CPU(void)(d1, d2, x1, y1, param);
        leave(&way);
    }
}

void CBLAS(drotmg)(void *d1, void *d2, void *x1, double y1, void *param)
{
    CBLAS_ENTRY(drotmg, FAMILY_ROTMG, TYPE_F64);
    const bool is_plain = true;
    if (STAYS_LOCAL(d1, d2, x1, &y1, param)) {
        CBLAS_CPU(drotmg)(d1, d2, x1, y1, param);
        leave(&way);
    }
}
/* END GENERATED */

#if HAS_REFERENCE_NAMES
/* BEGIN GENERATED result subroutines, by scripts/generate: do not edit */

void sdotsub_(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
              float *result)
{
    *result = sdot_(n, x, incx, y, incy);
}

void ddotsub_(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
              double *result)
{
    *result = ddot_(n, x, incx, y, incy);
}

void cdotusub_(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
               float _Complex *result)
{
    *result = cdotu_(n, x, incx, y, incy, NULL);
}

void zdotusub_(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
               double _Complex *result)
{
    *result = zdotu_(n, x, incx, y, incy, NULL);
}

void cdotcsub_(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
               float _Complex *result)
{
    *result = cdotc_(n, x, incx, y, incy, NULL);
}

void zdotcsub_(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
               double _Complex *result)
{
    *result = zdotc_(n, x, incx, y, incy, NULL);
}

void sdsdotsub_(const integer *n, void *alpha, void *x, const integer *incx, void *y,
                const integer *incy, float *result)
{
    *result = sdsdot_(n, alpha, x, incx, y, incy);
}

void dsdotsub_(const integer *n, void *x, const integer *incx, void *y, const integer *incy,
               double *result)
{
    *result = dsdot_(n, x, incx, y, incy);
}

void snrm2sub_(const integer *n, void *x, const integer *incx, float *result)
{
    *result = snrm2_(n, x, incx);
}

void dnrm2sub_(const integer *n, void *x, const integer *incx, double *result)
{
    *result = dnrm2_(n, x, incx);
}

void scnrm2sub_(const integer *n, void *x, const integer *incx, float *result)
{
    *result = scnrm2_(n, x, incx);
}

void dznrm2sub_(const integer *n, void *x, const integer *incx, double *result)
{
    *result = dznrm2_(n, x, incx);
}

void sasumsub_(const integer *n, void *x, const integer *incx, float *result)
{
    *result = sasum_(n, x, incx);
}

void dasumsub_(const integer *n, void *x, const integer *incx, double *result)
{
    *result = dasum_(n, x, incx);
}

void scasumsub_(const integer *n, void *x, const integer *incx, float *result)
{
    *result = scasum_(n, x, incx);
}

void dzasumsub_(const integer *n, void *x, const integer *incx, double *result)
{
    *result = dzasum_(n, x, incx);
}

void isamaxsub_(const integer *n, void *x, const integer *incx, integer *result)
{
    *result = (integer)isamax_(n, x, incx);
}

void idamaxsub_(const integer *n, void *x, const integer *incx, integer *result)
{
    *result = (integer)idamax_(n, x, incx);
}

void icamaxsub_(const integer *n, void *x, const integer *incx, integer *result)
{
    *result = (integer)icamax_(n, x, incx);
}

void izamaxsub_(const integer *n, void *x, const integer *incx, integer *result)
{
    *result = (integer)izamax_(n, x, incx);
}
/* END GENERATED */
#endif
// clang-format on
