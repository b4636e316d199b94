#include "server/solver/triangle.h"

#include "server/solver/check.h"

#include <assert.h>
#include <math.h>

static bool is_lower(matrix t)
{
    return t.low >= 0;
}

static bool is_unit(matrix t)
{
    return t.low > 0 || t.high < 0;
}

static matrix diagonal_block(matrix t, int64_t first, int64_t size)
{
    return matrix_part(t, first, size, first, size);
}

typedef void triangle_step(solver *s, matrix t, matrix b);

static void run_blas(solver *s, primitive_op op, matrix t, matrix b)
{
    assert(t.rows == t.cols && t.rows == b.rows && !b.is_transposed);
    if (!matrix_is_empty(b))
        solver_launch(s,
                      (primitive){.op = op,
                                  .type = b.type,
                                  .m = b.rows,
                                  .n = b.cols,
                                  .k = b.rows,
                                  .side = SIDE_LEFT,
                                  .uplo = is_lower(t) != t.is_transposed ? UPLO_LOWER : UPLO_UPPER,
                                  .trans_a = matrix_trans(t),
                                  .diag = is_unit(t) ? DIAG_UNIT : DIAG_STORED,
                                  .alpha.re = 1,
                                  .arrays = {t.data, b.data},
                                  .strides = {t.ld, b.ld}});
}

static void trmm(solver *s, matrix t, matrix b)
{
    run_blas(s, OP_TRMM, t, b);
}

static void trsm(solver *s, matrix t, matrix b)
{
    run_blas(s, OP_TRSM, t, b);
}

/* The vendors' trsm may multiply by the inverses of diagonal blocks, which loses accuracy if they
 * are badly conditioned. Substitution, one row at a time, does not. */
static void substitute(solver *s, matrix t, matrix b)
{
    const int64_t n = t.rows;
    for (int64_t done = 0; done < n && solver_is_live(s); done++) {
        const int64_t k = is_lower(t) ? done : n - 1 - done;
        const int64_t first = is_lower(t) ? k + 1 : 0, rest = n - 1 - done;
        const matrix solved = matrix_part(b, k, 1, 0, b.cols);
        trsm(s, diagonal_block(t, k, 1), solved);
        matrix_multiply(s, matrix_part(b, first, rest, 0, b.cols), -1,
                        matrix_part(t, first, rest, k, 1), solved, 1);
    }
}

/* Where BLAS cannot conjugate the triangle, this conjugates the rest of the equation. */
static void apply(solver *s, triangle_step *step, matrix t, matrix b)
{
    if (!t.is_conjugated || t.is_transposed) {
        step(s, t, b);
        return;
    }
    const matrix conjugate = matrix_transpose(matrix_adjoint(b));
    t.is_conjugated = false;
    matrix_copy(s, b, conjugate);
    step(s, t, b);
    matrix_copy(s, b, conjugate);
}

void triangle_multiply(solver *s, matrix t, matrix b)
{
    apply(s, trmm, t, b);
}

matrix triangle_new_product(solver *s, matrix t, matrix x)
{
    const int64_t size = min64(t.rows, t.cols);
    const matrix product = matrix_new_thin_product(s, t, x);
    if (is_unit(t))
        matrix_add(s, matrix_top(product, size), 1, matrix_top(x, size));
    return product;
}

void triangle_solve_unchecked(solver *s, matrix t, matrix b)
{
    apply(s, s->attempt == ATTEMPT_SAFE ? substitute : trsm, t, b);
}

void triangle_solve(solver *s, matrix t, matrix b)
{
    if (matrix_is_empty(b))
        return;
    const arena_mark mark = solver_mark(s);
    const long double norm = matrix_norm(s, t) + (is_unit(t) ? sqrtl((long double)t.rows) : 0);
    sample of_adjoint = sample_new(s, t.rows, fmaxl(norm, matrix_norm(s, b)));
    of_adjoint.image = triangle_new_product(s, matrix_adjoint(t), of_adjoint.probes);
    const matrix projected = check_project(s, &of_adjoint, b);
    triangle_solve_unchecked(s, t, b);
    check_solution(s, &of_adjoint, projected, b, norm, "a triangular solve is inaccurate");
    solver_release(s, mark);
}

/* Skipping the inverse's zeros would save arithmetic. But at order 4000 on an H100, eight such
 * smaller solves take nearly three times as long as this one. */
matrix triangle_new_inverse(solver *s, matrix t)
{
    const matrix inverse = matrix_new_identity(s, t.rows, t.rows);
    triangle_solve(s, t, inverse);
    return inverse;
}
