#include "server/solver/hermitian_eigen.h"

#include "server/solver/check.h"
#include "server/solver/cholesky.h"
#include "server/solver/routines.h"
#include "server/solver/triangle.h"

#include <math.h>

void check_sum_of_squares(solver *s, value_list values, long double norm, const char *problem)
{
    long double sum = 0;
    for (int64_t i = 0; i < values.count; i++)
        sum += (long double)values.at[i].re * values.at[i].re;
    solver_require(s, fabsl(sqrtl(sum) - norm) <= check_tolerance(s, values.length) * norm,
                   problem);
}

void put_in_order(solver *s, value_list values, bool is_rising, const char *problem)
{
    const double largest =
        values.count > 0 ? fmax(fabs(values.at[0].re), fabs(values.at[values.count - 1].re)) : 0;
    for (int64_t i = 0; i < values.count; i++) {
        const double before = values.at[max64(i - 1, 0)].re, value = values.at[i].re;
        const double step = is_rising ? value - before : before - value;
        solver_require(s, step >= -check_tolerance(s, values.length) * largest, problem);
        values.at[i] = (scalar){step < 0 ? before : value, 0};
    }
}

/* Without the vectors, this is all that can be checked in n^2 operations. */
static void check_values(solver *s, value_list values, value_list diagonal, long double norm)
{
    long double excess = 0;
    for (int64_t i = 0; i < values.count; i++)
        excess += (long double)values.at[i].re - diagonal.at[i].re;
    const long double bound = check_tolerance(s, values.length) * sqrtl(values.length) * norm;
    solver_require(s, fabsl(excess) <= bound, "the eigenvalues do not sum to the trace");
    check_sum_of_squares(s, values, norm, "the eigenvalues do not match the matrix's norm");
}

static value_list decompose(solver *s, lapack_op op, matrix a, bool with_vectors)
{
    const matrix w = matrix_new_vector(s, type_real(a.type), a.rows);
    const int64_t info = solver_lapack(s, (lapack_call){.op = op,
                                                        .type = a.type,
                                                        .m = a.rows,
                                                        .n = a.rows,
                                                        .with_vectors = with_vectors,
                                                        .a = matrix_for_lapack(a),
                                                        .values = w.data});
    solver_require(s, info == 0, "the eigenvalues did not converge");
    return values_download(s, w);
}

/* The errors of Jacobi's many rotations add up, most of all in clusters of eigenvalues. So one step
 * of Newton's method, V = V (3 I - V^H V) / 2, makes the vectors orthonormal again, and the values
 * are taken from V^H A V. */
static value_list decompose_safely(solver *s, matrix a)
{
    const matrix v = matrix_new_copy(s, a);
    decompose(s, LAPACK_EIGH_SAFE, v, true);
    const matrix small = matrix_new_identity(s, a.rows, a.rows), refined = matrix_new_copy(s, v);
    matrix_multiply(s, small, -1, matrix_adjoint(v), v, 1);
    matrix_multiply(s, refined, 0.5, v, small, 1);
    matrix_multiply(s, v, 1, a, refined, 0);
    matrix_multiply(s, small, 1, matrix_adjoint(refined), v, 0);
    matrix_copy(s, a, refined);
    return values_download(s, matrix_diagonal(small));
}

value_list hermitian_eigen(solver *s, working_copy *a, bool with_vectors)
{
    const matrix v = a->values;
    if (matrix_is_empty(v))
        return values_new(s, 0);
    working_copy_scale(s, a);
    const value_list diagonal = values_download(s, matrix_diagonal(v));
    const sample of_a = sample_of(s, v, a->norm);
    with_vectors |= s->attempt == ATTEMPT_SAFE;
    const value_list values = s->attempt == ATTEMPT_SAFE
                                  ? decompose_safely(s, v)
                                  : decompose(s, LAPACK_EIGH, v, with_vectors);
    put_in_order(s, values, true, "the eigenvalues are out of order");
    check_values(s, values, diagonal, a->norm);
    if (with_vectors) {
        const matrix halfway = matrix_new_product(s, matrix_adjoint(v), of_a.probes);
        matrix_scale_rows(s, halfway, values_upload(s, values, v.type));
        check_image(s, &of_a, matrix_new_product(s, v, halfway), a->norm,
                    "the eigenvectors do not reproduce the matrix");
        check_orthonormal(s, v, "the eigenvectors are not orthonormal");
    }
    return values;
}

static bool wants_vectors(const solver *s)
{
    return solver_param(s, PARAM_JOB) == 'V';
}

/* Delivers `count` eigenvalues from `first` on to this operand, and their vectors to the first. */
static void deliver_pairs(solver *s, int index, const working_copy *a, value_list values,
                          int64_t first, int64_t count)
{
    const matrix all = values_upload(s, values, type_real(solver_type(s)));
    matrix_scale(s, all, -a->exponent);
    deliver(s, matrix_top(operand_view(s, index), count), matrix_part(all, first, count, 0, 1));
    if (wants_vectors(s))
        deliver(s, matrix_left(operand_view(s, 0), count),
                matrix_part(a->values, 0, a->values.rows, first, count));
}

void solve_syevd(solver *s)
{
    working_copy a = operand_copy_mirrored(s, 0, true);
    const value_list values = hermitian_eigen(s, &a, wants_vectors(s));
    deliver_pairs(s, 1, &a, values, 0, values.length);
}

/* The values are compared as the caller will get them, so that each lies in the range. */
static int64_t count_up_to(const solver *s, value_list values, int exponent, double limit)
{
    int64_t count = 0;
    for (int64_t i = 0; i < values.count; i++) {
        const double value = ldexp(values.at[i].re, -exponent);
        count += (type_is_single(solver_type(s)) ? (float)value : value) <= limit;
    }
    return count;
}

/* Reducing the matrix to tridiagonal form is most of the work, and does not depend on the range. So
 * this solves the whole problem, which can be checked, and picks from the result. */
void solve_syevdx(solver *s)
{
    working_copy a = operand_copy_mirrored(s, 0, true);
    const value_list values = hermitian_eigen(s, &a, wants_vectors(s));
    const scalar *bounds = s->request->call.scalars;
    int64_t first = 0, end = values.length;
    if (solver_param(s, PARAM_RANGE) == 'I') {
        first = solver_param(s, PARAM_IL) - 1;
        end = solver_param(s, PARAM_IU);
    } else if (solver_param(s, PARAM_RANGE) == 'V' && solver_is_live(s)) {
        first = count_up_to(s, values, a.exponent, bounds[SCALAR_ALPHA].re);
        end = count_up_to(s, values, a.exponent, bounds[SCALAR_BETA].re);
    }
    deliver_integer(s, 1, end - first);
    deliver_pairs(s, 2, &a, values, first, end - first);
}

/* With B = L L^H, the first type of problem has the eigenvalues of L^-1 A L^-H, and the other two
 * have those of L^H A L. */
static void reduce_to_standard(solver *s, working_copy *a, matrix l)
{
    const arena_mark mark = solver_mark(s);
    const bool divides = solver_param(s, PARAM_ITYPE) == 1;
    void (*const step)(solver *, matrix, matrix) = divides ? triangle_solve : triangle_multiply;
    const matrix t = divides ? l : matrix_adjoint(l);
    step(s, t, a->values);
    const matrix turned = matrix_new_copy(s, matrix_adjoint(a->values));
    step(s, t, turned);
    matrix_mirror(s, a->values, matrix_lower(turned), true);
    solver_release(s, mark);
    a->norm = matrix_norm(s, a->values);
    solver_require(s, isfinite(a->norm), "the result overflows");
}

void solve_sygvd(solver *s)
{
    working_copy a = operand_copy_mirrored(s, 0, true);
    const matrix l = cholesky_factor(s, 1);
    if (s->info > 0) {
        s->info += a.values.rows;
        return;
    }
    reduce_to_standard(s, &a, l);
    const value_list values = hermitian_eigen(s, &a, wants_vectors(s));
    if (wants_vectors(s) && solver_param(s, PARAM_ITYPE) == 3)
        triangle_multiply(s, l, a.values);
    else if (wants_vectors(s))
        triangle_solve(s, matrix_adjoint(l), a.values);
    deliver_pairs(s, 2, &a, values, 0, values.length);
}
