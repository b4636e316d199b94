/* Defines the element-wise operations with which server/solver prepares and checks its matrices.
 * Their indices are int64_t in device memory, and the solver has checked their range. */
#ifndef SERVER_BACKEND_ELEMENTWISE_LAPACK_STEPS_H
#define SERVER_BACKEND_ELEMENTWISE_LAPACK_STEPS_H

#include "server/backend/elementwise/access.h"

/* c(i, j) = alpha beta op(a)(b[i], d[j]), where a missing b or d leaves the index as it is. The two
 * real factors together reach powers of two that no one double holds. The element is conjugated if
 * `trans_b` is TRANS_CONJ. */
ALWAYS_INLINE void gather_element(const primitive *p, int64_t i, int64_t j, element_type type)
{
    const int64_t *rows = (const int64_t *)p->arrays[1], *cols = (const int64_t *)p->arrays[3];
    scalar value =
        load(matrix_at(p, 0, p->trans_a, rows ? rows[i] : i, cols ? cols[j] : j, type), type);
    value = scaled(p->beta.re, scaled(p->alpha.re, value));
    value.im = p->real_diagonal && i == j ? 0 : p->trans_b == TRANS_CONJ ? -value.im : value.im;
    store(matrix_at(p, 2, TRANS_NONE, i, j, type), type, value);
}

enum { SQUARES_PER_SUM = 32 };

/* op(a) has m rows and k columns, and c holds m x n doubles. c(i, j) becomes the sum of |alpha a|^2
 * over the j-th group of SQUARES_PER_SUM elements of row i. Only the elements whose row less their
 * column is from kl to ku are read. */
ALWAYS_INLINE void squares_element(const primitive *p, int64_t i, int64_t j, element_type type)
{
    const int64_t end = min64(min64((j + 1) * SQUARES_PER_SUM, p->k), i - p->kl + 1);
    double sum = 0;
    for (int64_t col = max64(j * SQUARES_PER_SUM, i - p->ku); col < end; col++) {
        const scalar value =
            scaled(p->alpha.re, load(matrix_at(p, 0, p->trans_a, i, col, type), type));
        sum += value.re * value.re;
        if (type_is_complex(type) && !(p->real_diagonal && i == col))
            sum += value.im * value.im;
    }
    ((double *)p->arrays[2])[i + j * p->m] = sum;
}

enum { PARTIAL_SUMS = 64 };

/* Multiplies op(a), which has k columns, by the two columns of b. cuBLAS's trmm takes twelve times
 * as long for so thin a product. Each element of the result is left as several partial sums, of
 * which sum q takes terms q, q + PARTIAL_SUMS and so on. Column q of c holds those sums for the
 * result's first column and then for its second.
 *
 * i is the result's row and j is q, or the other way round if a is transposed, so that neighbours
 * read neighbouring elements. `trans_b`, kl and ku mean what they do above, for op(a). */
ALWAYS_INLINE void partial_products_element(const primitive *p, int64_t i, int64_t j,
                                            element_type type)
{
    const bool is_plain = p->trans_a == TRANS_NONE;
    const int64_t row = is_plain ? i : j, rows = is_plain ? p->m : p->n, q = is_plain ? j : i;
    const int64_t first = max64(row - p->ku, 0), end = min64(p->k, row - p->kl + 1);
    scalar left = make_scalar(0, 0), right = left;
    for (int64_t col = first + ((q - first) & (PARTIAL_SUMS - 1)); col < end; col += PARTIAL_SUMS) {
        scalar a = load(matrix_at(p, 0, p->trans_a, row, col, type), type);
        a.im = p->real_diagonal && row == col ? 0 : p->trans_b == TRANS_CONJ ? -a.im : a.im;
        left = plus(left, times(a, load(matrix_at(p, 1, TRANS_NONE, col, 0, type), type), type));
        right = plus(right, times(a, load(matrix_at(p, 1, TRANS_NONE, col, 1, type), type), type));
    }
    store(matrix_at(p, 2, TRANS_NONE, row, q, type), type, left);
    store(matrix_at(p, 2, TRANS_NONE, rows + row, q, type), type, right);
}

/* Turns column j of sytrf's lower factor into a column of a plain triangle. Each row r from d[j] on
 * trades places with row b[r], in order. A row between j and d[j] belongs to D, and becomes 0. */
ALWAYS_INLINE void interchange_element(const primitive *p, int64_t i, int64_t j, element_type type)
{
    (void)i;
    const int64_t *others = (const int64_t *)p->arrays[1];
    const int64_t first = ((const int64_t *)p->arrays[3])[j];
    if (first > j + 1)
        store(matrix_at(p, 0, TRANS_NONE, j + 1, j, type), type, make_scalar(0, 0));
    for (int64_t row = first; row < p->n; row++) {
        if (others[row] == row)
            continue;
        char *x = matrix_at(p, 0, TRANS_NONE, row, j, type);
        char *y = matrix_at(p, 0, TRANS_NONE, others[row], j, type);
        const scalar held = load(x, type);
        store(x, type, load(y, type));
        store(y, type, held);
    }
}

#endif
