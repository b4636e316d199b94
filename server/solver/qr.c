#include "server/solver/qr.h"

#include "server/solver/check.h"
#include "server/solver/routines.h"
#include "server/solver/triangle.h"

#include <math.h>

static void multiply_unchecked(solver *s, const qr_factors *f, bool is_adjoint, matrix b)
{
    if (f->tau.rows > 0 && !matrix_is_empty(b))
        solver_lapack(s, (lapack_call){.op = LAPACK_ORMQR,
                                       .type = b.type,
                                       .m = b.rows,
                                       .n = f->tau.rows,
                                       .k = b.cols,
                                       .is_adjoint = is_adjoint,
                                       .a = matrix_for_lapack(f->stored),
                                       .b = matrix_for_lapack(b),
                                       .values = f->tau.data});
}

/* Gives the product of x with as many of Q's first columns as x has rows. */
static matrix new_product(solver *s, const qr_factors *f, matrix x)
{
    const matrix product = matrix_new(s, f->stored.rows, x.cols);
    matrix_copy(s, matrix_top(product, x.rows), x);
    matrix_fill(s, matrix_bottom(product, x.rows), 0);
    multiply_unchecked(s, f, false, product);
    return product;
}

/* A reflector that is built from numbers near underflow can be wrong and still reproduce the
 * matrix, because its row of R is nearly 0. The reflector I - tau v v^H is unitary exactly if
 * |tau|^2 |v|^2 = 2 Re tau. The first element of v is 1, and is not stored. */
static void check_unitary(solver *s, const qr_factors *f)
{
    const matrix v = matrix_without_diagonal(matrix_lower(matrix_left(f->stored, f->tau.rows)));
    const value_list tau = values_download(s, f->tau);
    const value_list squares = values_download(s, matrix_new_row_squares(s, matrix_transpose(v)));
    for (int64_t i = 0; i < squares.count; i++) {
        const scalar t = tau.at[i];
        const double length = 1 + squares.at[i].re;
        const double excess = (t.re * t.re + t.im * t.im) * length - 2 * t.re;
        solver_require(s, fabs(excess) * length <= check_tolerance(s, v.rows),
                       "Q is not orthogonal");
    }
}

qr_factors qr_factor(solver *s, working_copy *a)
{
    const matrix stored = a->values;
    const qr_factors f = {stored,
                          matrix_new_vector(s, stored.type, min64(stored.rows, stored.cols))};
    if (matrix_is_empty(stored))
        return f;
    working_copy_scale(s, a);
    const arena_mark mark = solver_mark(s);
    const sample of_a = sample_of(s, stored, a->norm);
    solver_lapack(s, (lapack_call){.op = LAPACK_GEQRF,
                                   .type = stored.type,
                                   .m = stored.rows,
                                   .n = stored.cols,
                                   .a = matrix_for_lapack(stored),
                                   .values = f.tau.data});
    check_image(s, &of_a, new_product(s, &f, triangle_new_product(s, qr_triangle(&f), of_a.probes)),
                a->norm, "the factors Q and R do not reproduce the matrix");
    check_unitary(s, &f);
    solver_release(s, mark);
    return f;
}

/* The result is Q b if z^H (Q b) equals (Q^H z)^H b for the probes z. */
void qr_multiply(solver *s, const qr_factors *f, bool is_adjoint, matrix b)
{
    if (f->tau.rows == 0 || matrix_is_empty(b))
        return;
    const arena_mark mark = solver_mark(s);
    sample turned = sample_new(s, b.rows, 1);
    turned.image = matrix_new_copy(s, turned.probes);
    multiply_unchecked(s, f, !is_adjoint, turned.probes);
    const matrix projected = check_project(s, &turned, b);
    multiply_unchecked(s, f, is_adjoint, b);
    check_solution(s, &turned, projected, b, 1, "a product with Q is inaccurate");
    solver_release(s, mark);
}

void qr_form(solver *s, const qr_factors *f)
{
    const matrix q = f->stored;
    if (f->tau.rows == 0) {
        matrix_set_identity(s, q);
        return;
    }
    const arena_mark mark = solver_mark(s);
    sample of_q = sample_new(s, q.cols, 1);
    of_q.image = new_product(s, f, of_q.probes);
    solver_lapack(s, (lapack_call){.op = LAPACK_ORGQR,
                                   .type = q.type,
                                   .m = q.rows,
                                   .n = q.cols,
                                   .k = f->tau.rows,
                                   .a = matrix_for_lapack(q),
                                   .values = f->tau.data});
    check_image(s, &of_q, matrix_new_product(s, q, of_q.probes), matrix_norm(s, q),
                "Q differs from the product of its reflectors");
    solver_release(s, mark);
}

void solve_geqrf(solver *s)
{
    working_copy a = operand_copy(s, 0, operand_view(s, 0));
    const qr_factors f = qr_factor(s, &a);
    matrix_scale(s, qr_triangle(&f), -a.exponent);
    deliver(s, operand_view(s, 0), f.stored);
    deliver(s, operand_view(s, 1), f.tau);
}

/* Reads the reflectors that the caller gives in the first two operands. They are copied, as a
 * solver may change them while it runs. The rest of the first operand may hold anything. */
static qr_factors read_reflectors(solver *s)
{
    const matrix given = operand_view(s, 0), tau = operand_view(s, 1);
    const matrix stored = matrix_new(s, given.rows, given.cols);
    matrix_fill(s, stored, 0);
    matrix_copy(s, matrix_left(stored, tau.rows),
                matrix_without_diagonal(matrix_lower(matrix_left(given, tau.rows))));
    operand_screen(s, 0, stored);
    return (qr_factors){stored, operand_copy(s, 1, tau).values};
}

void solve_orgqr(solver *s)
{
    const qr_factors f = read_reflectors(s);
    qr_form(s, &f);
    deliver(s, operand_view(s, 0), f.stored);
}

/* C Q is the adjoint of Q^H C^H. */
void solve_ormqr(solver *s)
{
    const bool is_left = solver_param(s, PARAM_SIDE) == SIDE_LEFT;
    const matrix c = is_left ? operand_view(s, 2) : matrix_adjoint(operand_view(s, 2));
    const qr_factors f = read_reflectors(s);
    working_copy product = operand_copy(s, 2, c);
    working_copy_scale(s, &product);
    qr_multiply(s, &f, (solver_param(s, PARAM_TRANS_A) != TRANS_NONE) == is_left, product.values);
    matrix_scale(s, product.values, -product.exponent);
    deliver(s, c, product.values);
}
