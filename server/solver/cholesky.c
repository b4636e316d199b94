#include "server/solver/cholesky.h"

#include "server/solver/check.h"
#include "server/solver/condition.h"
#include "server/solver/routines.h"
#include "server/solver/triangle.h"

#include <math.h>

static matrix leading(matrix a, int64_t size)
{
    return matrix_part(a, 0, size, 0, size);
}

/* The operand holds L, or L^H in its upper triangle. */
static matrix as_lower(const solver *s, int index)
{
    const matrix triangle = operand_triangle(s, index);
    return solver_param(s, PARAM_UPLO) == UPLO_LOWER ? triangle : matrix_adjoint(triangle);
}

/* Reads only the lower triangle. Gives LAPACK's `info`, and checks the factor if that is 0. A
 * solver may miss a pivot that has become NaN, so the diagonal counts too. */
static int64_t factor_in_place(solver *s, matrix a, long double norm)
{
    if (matrix_is_empty(a))
        return 0;
    const arena_mark mark = solver_mark(s);
    const matrix l = matrix_lower(a);
    sample of_a = sample_new(s, a.rows, norm);
    of_a.image = matrix_new_thin_product(s, l, of_a.probes);
    matrix_add(s, of_a.image, 1,
               matrix_new_thin_product(s, matrix_adjoint(matrix_without_diagonal(l)), of_a.probes));
    int64_t info = solver_lapack(s, (lapack_call){.op = LAPACK_POTRF,
                                                  .type = a.type,
                                                  .m = a.rows,
                                                  .n = a.rows,
                                                  .a = matrix_for_lapack(a)});
    solver_require(s, info <= a.rows, "info is out of range");
    const value_list diagonal = values_download(s, matrix_diagonal(a));
    for (int64_t i = 0; i < diagonal.count && (info == 0 || i < info); i++)
        if (!(diagonal.at[i].re > 0 && isfinite(diagonal.at[i].re)))
            info = i + 1;
    if (info == 0)
        check_image(
            s, &of_a,
            triangle_new_product(s, l, triangle_new_product(s, matrix_adjoint(l), of_a.probes)),
            norm, "the factor does not reproduce the matrix");
    solver_release(s, mark);
    return solver_is_live(s) ? info : 0;
}

/* Checks the claim that the leading block of k + 1 rows is not positive definite. `a` holds the
 * factor L of the first k, and then the rest of the matrix. With c for the next column, the vector
 * v = (-(L L^H)^-1 c, 1) must make v^H A v zero or less, apart from rounding errors. */
static void check_indefinite(solver *s, const working_copy *a, int64_t k)
{
    const arena_mark mark = solver_mark(s);
    const matrix l = matrix_lower(leading(a->values, k));
    const value_list corner = values_download(s, matrix_part(a->values, k, 1, k, 1));
    const matrix v = matrix_new_copy(s, matrix_part(a->values, 0, k, k, 1));
    triangle_solve_unchecked(s, l, v);
    const long double halfway = matrix_norm(s, v);
    triangle_solve_unchecked(s, matrix_adjoint(l), v);
    const long double length = matrix_norm(s, v);
    const long double bound = check_tolerance(s, k) * a->norm * (1 + length * length);
    solver_require(s, !(corner.count > 0 && corner.at[0].re - halfway * halfway > bound),
                   "the solver took a positive definite matrix for an indefinite one");
    solver_release(s, mark);
}

/* What a solver leaves when it gives up is not defined, so the block before that place is factored
 * again by itself. Other rounding errors can then make it give up sooner still. */
matrix cholesky_factor(solver *s, int index)
{
    matrix given = as_lower(s, index);
    given.has_real_diagonal = true;
    const int64_t n = given.rows;
    working_copy a = {.values = matrix_new(s, n, n)};
    matrix_copy(s, a.values, given);
    a.norm = operand_screen(s, index, matrix_lower(a.values));
    int64_t size = n;
    for (int64_t info; (info = factor_in_place(s, leading(a.values, size), a.norm)) > 0;) {
        size = info - 1;
        matrix_mirror(s, leading(a.values, info), leading(operand_triangle(s, index), info), true);
    }
    if (size < n || (s->is_dry_run && n > 0))
        check_indefinite(s, &a, min64(size, n - 1));
    s->info = size < n ? size + 1 : 0;
    matrix l = matrix_lower(leading(a.values, size));
    l.has_real_diagonal = true;
    deliver(s, leading(as_lower(s, index), size), l);
    return l;
}

/* Reads the factor that the caller gives in the first operand, and sets `info`. */
static matrix read_factor(solver *s)
{
    const matrix l = as_lower(s, 0);
    operand_screen(s, 0, l);
    s->info = first_zero_on_diagonal(s, l);
    return l;
}

static void solve_second_operand(solver *s, matrix l)
{
    const matrix b = operand_view(s, 1), x = operand_copy(s, 1, b).values;
    if (s->info > 0)
        return;
    triangle_solve(s, l, x);
    triangle_solve(s, matrix_adjoint(l), x);
    deliver(s, b, x);
}

void solve_potrf(solver *s)
{
    cholesky_factor(s, 0);
}

void solve_potrs(solver *s)
{
    solve_second_operand(s, read_factor(s));
}

void solve_posv(solver *s)
{
    solve_second_operand(s, cholesky_factor(s, 0));
}

/* The inverse of L L^H is Z Z^H, where Z is the inverse of L^H. */
void solve_potri(solver *s)
{
    const matrix l = read_factor(s);
    if (s->info > 0 || matrix_is_empty(l))
        return;
    const matrix z = triangle_new_inverse(s, matrix_adjoint(l));
    const matrix inverse = matrix_new(s, z.rows, z.rows);
    solver_launch(s, (primitive){.op = type_is_complex(z.type) ? OP_HERK : OP_SYRK,
                                 .type = z.type,
                                 .m = z.rows,
                                 .n = z.rows,
                                 .k = z.rows,
                                 .uplo = UPLO_LOWER,
                                 .alpha.re = 1,
                                 .arrays = {z.data, inverse.data},
                                 .strides = {z.ld, inverse.ld}});
    deliver(s, as_lower(s, 0), matrix_lower(inverse));
}

void solve_pocon(solver *s)
{
    const matrix l = read_factor(s);
    deliver_reciprocal_condition(s, l, matrix_adjoint(l));
}
