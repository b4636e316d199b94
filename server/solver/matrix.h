/* Views of matrices in device memory, and the arithmetic on them. A view owns nothing, and is
 * passed by value. Every function does nothing for an empty matrix. */
#ifndef SERVER_SOLVER_MATRIX_H
#define SERVER_SOLVER_MATRIX_H

#include "server/solver/context.h"

typedef struct {
    char *data;
    element_type type;
    int64_t rows, cols, ld;

    /* Element (i, j) belongs to the view if i - j is from `low` to `high`. Others are not touched.
     */
    int64_t low, high;
    bool is_transposed; /* element (i, j) is at data[j + i * ld] */
    bool is_conjugated;
    bool has_real_diagonal; /* the imaginary parts that are stored there are ignored */
} matrix;

matrix matrix_at_address(void *data, element_type type, int64_t rows, int64_t cols, int64_t ld);

/* These take new column-major matrices from the arena. The first has the call's type, and no values
 * yet. The last has the same values and shape as the view, and zeros outside a triangle. */
matrix matrix_new(solver *s, int64_t rows, int64_t cols);
matrix matrix_new_vector(solver *s, element_type type, int64_t length);
matrix matrix_new_identity(solver *s, int64_t rows, int64_t cols);
matrix matrix_new_copy(solver *s, matrix a);

/* These give other views of the same memory. */
matrix matrix_part(matrix a, int64_t row, int64_t rows, int64_t col, int64_t cols);
matrix matrix_top(matrix a, int64_t rows);
matrix matrix_bottom(matrix a, int64_t first_row);
matrix matrix_left(matrix a, int64_t cols);
matrix matrix_transpose(matrix a);
matrix matrix_adjoint(matrix a);
matrix matrix_lower(matrix a);
matrix matrix_upper(matrix a);
matrix matrix_without_diagonal(matrix triangle);
matrix matrix_diagonal(matrix a); /* as a column */

static inline bool matrix_is_empty(matrix a)
{
    return a.rows == 0 || a.cols == 0;
}

/* Describes a matrix from `matrix_new`, or a part of one, for the vendor's LAPACK. */
static inline lapack_matrix matrix_for_lapack(matrix a)
{
    return (lapack_matrix){a.data, a.ld};
}

void matrix_fill(solver *s, matrix a, double value);
void matrix_set_identity(solver *s, matrix a);

/* Copies the elements that belong to both views. */
void matrix_copy(solver *s, matrix to, matrix from);

/* Sets to(i, j) = from(rows[i], cols[j]) for the elements of `to`. The indices are in device
 * memory, and NULL leaves an index as it is. */
void matrix_gather(solver *s, matrix to, matrix from, const int64_t *rows, const int64_t *cols);

/* Stores the whole symmetric or Hermitian matrix for which a triangle stands. The triangle may be a
 * part of `to`. */
void matrix_mirror(solver *s, matrix to, matrix triangle, bool is_hermitian);

/* Multiplies by 2 to this power. */
void matrix_scale(solver *s, matrix a, int exponent);

/* In the next four, the result and the vector are column-major, and every element is used. In a
 * product, beta is 0 or 1. */
void matrix_add(solver *s, matrix to, double factor, matrix a); /* to += factor a */
void matrix_scale_rows(solver *s, matrix a, matrix vector);     /* a = diag(vector) a */
void matrix_scale_columns(solver *s, matrix a, matrix vector);  /* a = a diag(vector) */
void matrix_multiply(solver *s, matrix c, double alpha, matrix a, matrix b, double beta);
matrix matrix_new_product(solver *s, matrix a, matrix b);

/* Gives a x, where `a` may be any view, such as a triangle, and x has two columns. */
matrix matrix_new_thin_product(solver *s, matrix a, matrix x);

/* How BLAS must read the view's memory. BLAS cannot conjugate a matrix without transposing it. */
int matrix_trans(matrix a);

/* Gives the sum of the squares in each row, as doubles. The matrix is not empty. */
matrix matrix_new_row_squares(solver *s, matrix a);

/* Gives the Frobenius norm, which is finite exactly if every element is. A solver that is not live
 * gets 1. */
long double matrix_norm(solver *s, matrix a);

#endif
