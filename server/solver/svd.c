#include "server/solver/svd.h"

#include "server/solver/check.h"
#include "server/solver/hermitian_eigen.h"
#include "server/solver/routines.h"
#include "server/solver/triangle.h"

#include <float.h>
#include <math.h>

/* Up to this order, QR iteration is the first method. It is then fast, suits any rank, and is exact
 * on the simplest matrices. */
enum { TINY_ORDER = 4 };

static bool has_vectors(const svd_factors *f)
{
    return f->u.cols > 0;
}

/* cuSOLVER's fast method fails on a matrix that is singular to working precision. R's diagonal
 * usually shows that beforehand, which saves the time of trying. */
static void require_full_rank(solver *s, matrix r, long double norm)
{
    const double epsilon = type_is_single(r.type) ? FLT_EPSILON : DBL_EPSILON;
    const value_list diagonal = values_download(s, matrix_diagonal(r));
    for (int64_t i = 0; i < diagonal.count; i++)
        solver_require(s, hypot(diagonal.at[i].re, diagonal.at[i].im) > 16 * epsilon * norm,
                       "the matrix is too close to singular for the fast method");
}

static void decompose_by_vendor(solver *s, svd_factors *f, matrix r)
{
    const bool is_safe = s->attempt == ATTEMPT_SAFE || r.rows <= TINY_ORDER;
    const matrix a = matrix_new_copy(s, r),
                 values = matrix_new_vector(s, type_real(r.type), r.rows);
    const int64_t info =
        solver_lapack(s, (lapack_call){.op = is_safe ? LAPACK_SVD_SAFE : LAPACK_SVD,
                                       .type = a.type,
                                       .m = a.rows,
                                       .n = a.rows,
                                       .with_vectors = has_vectors(f),
                                       .a = matrix_for_lapack(a),
                                       .b = matrix_for_lapack(f->u),
                                       .c = matrix_for_lapack(f->v),
                                       .values = values.data});
    solver_require(s, info == 0, "the singular values did not converge");
    if (is_safe && has_vectors(f)) {
        matrix_copy(s, a, f->v);
        matrix_copy(s, f->v, matrix_adjoint(a));
    }
    const value_list found = values_download(s, values);
    for (int64_t i = 0; i < found.count; i++)
        f->values.at[i] = found.at[i];
}

/* Replaces each column by the unit vector in its direction that is orthogonal to those before it.
 */
static void orthonormalise(solver *s, matrix columns)
{
    const arena_mark mark = solver_mark(s);
    working_copy a = {.values = columns, .norm = matrix_norm(s, columns)};
    const qr_factors f = qr_factor(s, &a);
    const value_list signs = values_download(s, matrix_diagonal(columns));
    for (int64_t i = 0; i < signs.count; i++) {
        const scalar r = signs.at[i];
        const double size = hypot(r.re, r.im);
        signs.at[i] = size > 0 ? (scalar){r.re / size, r.im / size} : (scalar){1, 0};
    }
    qr_form(s, &f);
    matrix_scale_columns(s, columns, values_upload(s, signs, columns.type));
    solver_release(s, mark);
}

/* The Hermitian matrix (0 R; R^H 0) has the eigenvalues s and -s for each singular value s, with
 * the eigenvectors (u; v) and (u; -v). Its solver is accurate at any rank. Where s is nearly 0
 * those two vectors mix, so U and V are made orthonormal afterwards. That moves each vector by
 * about the rounding error over its s, and so moves their product by only the rounding error. */
static void decompose_by_eigenvalues(solver *s, svd_factors *f, matrix r, long double norm)
{
    const int64_t n = r.rows;
    const arena_mark mark = solver_mark(s);
    working_copy doubled = {.values = matrix_new(s, 2 * n, 2 * n), .norm = sqrtl(2) * norm};
    matrix_fill(s, doubled.values, 0);
    matrix_copy(s, matrix_part(doubled.values, 0, n, n, n), r);
    matrix_copy(s, matrix_part(doubled.values, n, n, 0, n), matrix_adjoint(r));
    const value_list rising = hermitian_eigen(s, &doubled, has_vectors(f));
    const index_list largest = indices_new(s, n);
    for (int64_t i = 0; i < largest.count; i++) {
        largest.at[i] = 2 * n - 1 - i;
        f->values.at[i].re = ldexp(fmax(rising.at[largest.at[i]].re, 0), -doubled.exponent);
    }
    const int64_t *cols = indices_upload(s, largest);
    matrix_gather(s, f->u, matrix_top(doubled.values, n), NULL, cols);
    matrix_gather(s, f->v, matrix_bottom(doubled.values, n), NULL, cols);
    solver_release(s, mark);
    if (has_vectors(f)) {
        orthonormalise(s, f->u);
        orthonormalise(s, f->v);
    }
}

static void check(solver *s, const svd_factors *f, matrix r, long double norm)
{
    put_in_order(s, f->values, false, "the singular values are out of order");
    solver_require(s, f->values.count == 0 || f->values.at[f->values.count - 1].re >= 0,
                   "a singular value is negative");
    check_sum_of_squares(s, f->values, norm, "the singular values do not match the matrix's norm");
    if (!has_vectors(f))
        return;
    sample of_r = sample_new(s, r.rows, norm);
    of_r.image = triangle_new_product(s, r, of_r.probes);
    const matrix halfway = matrix_new_product(s, matrix_adjoint(f->v), of_r.probes);
    matrix_scale_rows(s, halfway, values_upload(s, f->values, r.type));
    check_image(s, &of_r, matrix_new_product(s, f->u, halfway), norm,
                "the singular vectors do not reproduce the matrix");
    check_orthonormal(s, f->u, "the singular vectors are not orthonormal");
    check_orthonormal(s, f->v, "the singular vectors are not orthonormal");
}

static void decompose_and_check(solver *s, svd_factors factors, matrix r, long double norm)
{
    const arena_mark mark = solver_mark(s);
    svd_factors *f = &factors;
    if (s->attempt == ATTEMPT_FAST && r.rows > TINY_ORDER)
        require_full_rank(s, r, norm);
    /* Asked for no vectors, cuSOLVER's fast method reports success and stores no values. */
    if (s->attempt == ATTEMPT_FAST && !has_vectors(f)) {
        f->u = matrix_new(s, r.rows, r.rows);
        f->v = matrix_new(s, r.rows, r.rows);
    }
    if (s->attempt == ATTEMPT_SECOND)
        decompose_by_eigenvalues(s, f, r, norm);
    else
        decompose_by_vendor(s, f, r);
    check(s, f, r, norm);
    solver_release(s, mark);
}

/* Low rank is common, so the second method starts from the same R. */
static void decompose_triangle(solver *s, svd_factors *f)
{
    const matrix r = qr_triangle(&f->qr);
    const long double norm = matrix_norm(s, r);
    const bool was_live = solver_is_live(s);
    if (norm == 0) {
        matrix_set_identity(s, f->u);
        matrix_set_identity(s, f->v);
        return;
    }
    decompose_and_check(s, *f, r, norm);
    if (was_live && solver_fall_back(s, ATTEMPT_SECOND))
        decompose_and_check(s, *f, r, norm);
}

svd_factors svd_factor(solver *s, int values_index, bool with_vectors)
{
    const matrix given = operand_view(s, 0);
    const int64_t size = min64(given.rows, given.cols);
    svd_factors f = {.is_of_adjoint = given.rows < given.cols};
    working_copy tall = operand_copy(s, 0, f.is_of_adjoint ? matrix_adjoint(given) : given);
    f.qr = qr_factor(s, &tall);
    f.exponent = tall.exponent;
    f.values = values_new(s, size);
    f.u = matrix_new(s, size, with_vectors ? size : 0);
    f.v = matrix_new(s, size, f.u.cols);
    decompose_triangle(s, &f);
    const matrix values = values_upload(s, f.values, type_real(given.type));
    matrix_scale(s, values, -f.exponent);
    deliver(s, operand_view(s, values_index), values);
    return f;
}

matrix svd_new_long_vectors(solver *s, const svd_factors *f, int64_t count)
{
    const matrix vectors = matrix_new_identity(s, f->qr.stored.rows, count);
    matrix_copy(s, matrix_part(vectors, 0, f->u.rows, 0, f->u.rows), f->u);
    qr_multiply(s, &f->qr, false, vectors);
    return vectors;
}

void solve_gesdd(solver *s)
{
    const int64_t job = solver_param(s, PARAM_JOB);
    const svd_factors f = svd_factor(s, 1, job != 'N');
    if (job == 'N')
        return;
    const matrix long_vectors =
        svd_new_long_vectors(s, &f, job == 'A' ? f.qr.stored.rows : f.u.rows);

    /* With the job 'O', the long vectors overwrite A. */
    const int u_index = job == 'O' && !f.is_of_adjoint ? 0 : 2;
    const int vt_index = job == 'O' && f.is_of_adjoint ? 0 : 3;
    deliver(s, operand_view(s, u_index), f.is_of_adjoint ? f.v : long_vectors);
    deliver(s, operand_view(s, vt_index), matrix_adjoint(f.is_of_adjoint ? long_vectors : f.v));
}
