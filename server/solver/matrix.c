#include "server/solver/matrix.h"

#include "server/backend/elementwise/lapack_steps.h"

#include <assert.h>

/* The vendors' fastest kernels need long columns to start on this boundary. */
enum { COLUMN_ALIGNMENT_BYTES = 128, LONG_COLUMN_BYTES = 2048 };

matrix matrix_at_address(void *data, element_type type, int64_t rows, int64_t cols, int64_t ld)
{
    return (matrix){.data = data,
                    .type = type,
                    .rows = rows,
                    .cols = cols,
                    .ld = max64(ld, 1),
                    .low = -UNBOUNDED,
                    .high = UNBOUNDED};
}

matrix matrix_new(solver *s, int64_t rows, int64_t cols)
{
    const int64_t bytes = type_bytes(solver_type(s));
    const int64_t ld =
        rows * bytes < LONG_COLUMN_BYTES ? rows : round_up(rows, COLUMN_ALIGNMENT_BYTES / bytes);
    return matrix_at_address(solver_take_device(s, ld * cols * bytes), solver_type(s), rows, cols,
                             ld);
}

matrix matrix_new_vector(solver *s, element_type type, int64_t length)
{
    return matrix_at_address(solver_take_device(s, length * type_bytes(type)), type, length, 1,
                             length);
}

matrix matrix_new_identity(solver *s, int64_t rows, int64_t cols)
{
    const matrix a = matrix_new(s, rows, cols);
    matrix_set_identity(s, a);
    return a;
}

static bool is_whole(matrix a)
{
    return a.low <= 1 - a.cols && a.high >= a.rows - 1;
}

matrix matrix_new_copy(solver *s, matrix a)
{
    const matrix copy = matrix_new(s, a.rows, a.cols);
    if (!is_whole(a))
        matrix_fill(s, copy, 0);
    matrix_copy(s, copy, a);
    return copy;
}

matrix matrix_part(matrix a, int64_t row, int64_t rows, int64_t col, int64_t cols)
{
    assert(row >= 0 && rows >= 0 && row + rows <= a.rows);
    assert(col >= 0 && cols >= 0 && col + cols <= a.cols);
    if (a.data && rows > 0 && cols > 0)
        a.data += (a.is_transposed ? col + row * a.ld : row + col * a.ld) * type_bytes(a.type);
    a.rows = rows;
    a.cols = cols;
    a.low -= row - col;
    a.high -= row - col;
    return a;
}

matrix matrix_top(matrix a, int64_t rows)
{
    return matrix_part(a, 0, rows, 0, a.cols);
}

matrix matrix_bottom(matrix a, int64_t first_row)
{
    return matrix_part(a, first_row, a.rows - first_row, 0, a.cols);
}

matrix matrix_left(matrix a, int64_t cols)
{
    return matrix_part(a, 0, a.rows, 0, cols);
}

matrix matrix_transpose(matrix a)
{
    matrix turned = a;
    turned.rows = a.cols;
    turned.cols = a.rows;
    turned.low = -a.high;
    turned.high = -a.low;
    turned.is_transposed = !a.is_transposed;
    return turned;
}

matrix matrix_adjoint(matrix a)
{
    a.is_conjugated = type_is_complex(a.type) && !a.is_conjugated;
    return matrix_transpose(a);
}

matrix matrix_lower(matrix a)
{
    a.low = max64(a.low, 0);
    return a;
}

matrix matrix_upper(matrix a)
{
    a.high = min64(a.high, 0);
    return a;
}

matrix matrix_without_diagonal(matrix triangle)
{
    triangle.low += triangle.low == 0;
    triangle.high -= triangle.high == 0;
    return triangle;
}

matrix matrix_diagonal(matrix a)
{
    matrix row = matrix_at_address(a.data, a.type, 1, min64(a.rows, a.cols), a.ld + 1);
    row.is_conjugated = a.is_conjugated;
    return matrix_transpose(row);
}

static matrix as_stored(matrix a)
{
    return a.is_transposed ? matrix_transpose(a) : a;
}

static mask mask_of(matrix a)
{
    return is_whole(a) ? (mask){0} : (mask){1, a.low, a.high};
}

void matrix_fill(solver *s, matrix a, double value)
{
    a = as_stored(a);
    if (!matrix_is_empty(a))
        solver_launch(s, (primitive){.op = OP_FILL,
                                     .type = a.type,
                                     .m = a.rows,
                                     .n = a.cols,
                                     .alpha.re = value,
                                     .only = mask_of(a),
                                     .arrays = {a.data},
                                     .strides = {a.ld}});
}

void matrix_set_identity(solver *s, matrix a)
{
    matrix_fill(s, a, 0);
    matrix_fill(s, matrix_diagonal(a), 1);
}

static void gather(solver *s, matrix to, matrix from, const int64_t *rows, const int64_t *cols,
                   int exponent)
{
    const bool turns = to.is_transposed;
    to = as_stored(to);
    if (matrix_is_empty(to))
        return;
    solver_launch(
        s, (primitive){.op = OP_GATHER,
                       .type = to.type,
                       .m = to.rows,
                       .n = to.cols,
                       .trans_a = from.is_transposed != turns ? TRANS_PLAIN : TRANS_NONE,
                       .trans_b = from.is_conjugated != to.is_conjugated ? TRANS_CONJ : TRANS_NONE,
                       .real_diagonal = from.has_real_diagonal,
                       .alpha.re = ldexp(1, exponent / 2),
                       .beta.re = ldexp(1, exponent - exponent / 2),
                       .only = mask_of(to),
                       .arrays = {from.data, (void *)(turns ? cols : rows), to.data,
                                  (void *)(turns ? rows : cols)},
                       .strides = {from.ld, 1, to.ld, 1}});
}

void matrix_gather(solver *s, matrix to, matrix from, const int64_t *rows, const int64_t *cols)
{
    assert(to.type == from.type);
    gather(s, to, from, rows, cols, 0);
}

void matrix_copy(solver *s, matrix to, matrix from)
{
    assert(to.rows == from.rows && to.cols == from.cols);
    to.low = max64(to.low, from.low);
    to.high = min64(to.high, from.high);
    matrix_gather(s, to, from, NULL, NULL);
}

void matrix_mirror(solver *s, matrix to, matrix triangle, bool is_hermitian)
{
    const matrix strict = matrix_without_diagonal(triangle);
    triangle.has_real_diagonal = is_hermitian;
    matrix_copy(s, to, triangle);
    matrix_copy(s, to, is_hermitian ? matrix_adjoint(strict) : matrix_transpose(strict));
}

/* Past these powers, every double that is not 0 overflows or underflows. */
void matrix_scale(solver *s, matrix a, int exponent)
{
    enum { MOST = 2046 };
    if (exponent != 0)
        gather(s, a, a, NULL, NULL, (int)clamp64(exponent, -MOST, MOST));
}

int matrix_trans(matrix a)
{
    assert(a.is_transposed || !a.is_conjugated);
    return a.is_conjugated ? TRANS_CONJ : a.is_transposed ? TRANS_PLAIN : TRANS_NONE;
}

void matrix_add(solver *s, matrix to, double factor, matrix a)
{
    assert(!to.is_transposed && to.rows == a.rows && to.cols == a.cols);
    if (!matrix_is_empty(to))
        solver_launch(s, (primitive){.op = OP_GEAM,
                                     .type = to.type,
                                     .m = to.rows,
                                     .n = to.cols,
                                     .trans_b = matrix_trans(a),
                                     .alpha.re = 1,
                                     .beta.re = factor,
                                     .arrays = {to.data, a.data, to.data},
                                     .strides = {to.ld, a.ld, to.ld}});
}

static void scale_by_vector(solver *s, matrix a, matrix vector, int side)
{
    assert(!a.is_transposed && vector.type == a.type);
    assert(vector.rows == (side == SIDE_LEFT ? a.rows : a.cols));
    if (!matrix_is_empty(a))
        solver_launch(s, (primitive){.op = OP_DGMM,
                                     .type = a.type,
                                     .m = a.rows,
                                     .n = a.cols,
                                     .side = side,
                                     .arrays = {a.data, vector.data, a.data},
                                     .strides = {a.ld, 1, a.ld}});
}

void matrix_scale_rows(solver *s, matrix a, matrix vector)
{
    scale_by_vector(s, a, vector, SIDE_LEFT);
}

void matrix_scale_columns(solver *s, matrix a, matrix vector)
{
    scale_by_vector(s, a, vector, SIDE_RIGHT);
}

void matrix_multiply(solver *s, matrix c, double alpha, matrix a, matrix b, double beta)
{
    assert(!c.is_transposed && c.rows == a.rows && a.cols == b.rows && b.cols == c.cols);
    assert(beta == 0 || beta == 1);
    if (a.cols == 0 && beta == 0)
        matrix_fill(s, c, 0);
    if (a.cols > 0 && !matrix_is_empty(c))
        solver_launch(s, (primitive){.op = OP_GEMM,
                                     .type = c.type,
                                     .m = c.rows,
                                     .n = c.cols,
                                     .k = a.cols,
                                     .trans_a = matrix_trans(a),
                                     .trans_b = matrix_trans(b),
                                     .alpha.re = alpha,
                                     .beta.re = beta,
                                     .arrays = {a.data, b.data, c.data},
                                     .strides = {a.ld, b.ld, c.ld}});
}

matrix matrix_new_product(solver *s, matrix a, matrix b)
{
    const matrix c = matrix_new(s, a.rows, b.cols);
    matrix_multiply(s, c, 1, a, b, 0);
    return c;
}

static matrix new_row_sums(solver *s, matrix terms)
{
    const matrix sums = matrix_new_vector(s, terms.type, terms.rows);
    const matrix ones = matrix_new_vector(s, terms.type, terms.cols);
    matrix_fill(s, ones, 1);
    matrix_multiply(s, sums, 1, terms, ones, 0);
    return sums;
}

matrix matrix_new_thin_product(solver *s, matrix a, matrix x)
{
    assert(a.cols == x.rows && x.cols == 2 && !x.is_transposed);
    const matrix sums = matrix_new(s, 2 * a.rows, min64(a.cols, PARTIAL_SUMS));
    if (!matrix_is_empty(a))
        solver_launch(s, (primitive){.op = OP_PARTIAL_PRODUCTS,
                                     .type = a.type,
                                     .m = a.is_transposed ? sums.cols : a.rows,
                                     .n = a.is_transposed ? a.rows : sums.cols,
                                     .k = a.cols,
                                     .kl = a.low,
                                     .ku = a.high,
                                     .trans_a = a.is_transposed ? TRANS_PLAIN : TRANS_NONE,
                                     .trans_b = a.is_conjugated ? TRANS_CONJ : TRANS_NONE,
                                     .real_diagonal = a.has_real_diagonal,
                                     .arrays = {a.data, x.data, sums.data},
                                     .strides = {a.ld, x.ld, sums.ld}});
    return matrix_at_address(new_row_sums(s, sums).data, x.type, a.rows, 2, a.rows);
}

/* Gives doubles whose sum in each row is that row's sum of squares. Each element is first
 * multiplied by 2 to this power. */
static matrix new_partial_squares(solver *s, matrix a, int exponent)
{
    const int64_t groups = divide_up(a.cols, SQUARES_PER_SUM);
    void *sums = matrix_new_vector(s, TYPE_F64, a.rows * groups).data;
    solver_launch(s, (primitive){.op = OP_SQUARES,
                                 .type = a.type,
                                 .m = a.rows,
                                 .n = groups,
                                 .k = a.cols,
                                 .kl = a.low,
                                 .ku = a.high,
                                 .trans_a = a.is_transposed ? TRANS_PLAIN : TRANS_NONE,
                                 .real_diagonal = a.has_real_diagonal,
                                 .alpha.re = ldexp(1, exponent),
                                 .arrays = {a.data, NULL, sums},
                                 .strides = {a.ld}});
    return matrix_at_address(sums, TYPE_F64, a.rows, groups, a.rows);
}

matrix matrix_new_row_squares(solver *s, matrix a)
{
    assert(!matrix_is_empty(a));
    return new_row_sums(s, new_partial_squares(s, a, 0));
}

static double sum_squares(solver *s, matrix a, int exponent)
{
    const arena_mark mark = solver_mark(s);
    const matrix sums = new_partial_squares(s, a, exponent);
    void *total = solver_take_device(s, sizeof(element));
    solver_launch(s, (primitive){.op = OP_ASUM,
                                 .type = TYPE_F64,
                                 .m = 1,
                                 .n = sums.rows * sums.cols,
                                 .arrays = {sums.data, NULL, total},
                                 .strides = {1}});
    double sum = 1;
    solver_copy(s, &sum, total, sizeof sum);
    solver_release(s, mark);
    return solver_is_live(s) ? sum : 1;
}

/* The square of a double can overflow or underflow. If the sum suggests either, it is taken again
 * with a factor that brings the largest square well into range. */
long double matrix_norm(solver *s, matrix a)
{
    enum { RESCALING = 600 };
    if (matrix_is_empty(a))
        return 0;
    a = as_stored(a);
    const double sum = sum_squares(s, a, 0);
    if (type_is_single(a.type) || isnan(sum) || (sum >= 0x1p-800 && isfinite(sum)))
        return sqrtl(sum);
    const int exponent = isfinite(sum) ? RESCALING : -RESCALING;
    return ldexpl(sqrtl(sum_squares(s, a, exponent)), -exponent);
}
