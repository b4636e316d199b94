/* Bunch and Kaufman's factorisation of a symmetric matrix, and its solve.
 *
 * The work is always done in the lower triangle. U D U^T is the same factorisation of the matrix
 * with its rows and columns in reverse order, so an upper triangle is reversed on its way in and
 * out. */
#include "server/solver/block_diagonal.h"
#include "server/solver/check.h"
#include "server/solver/routines.h"
#include "server/solver/triangle.h"

#include <inttypes.h>
#include <math.h>

/* L D L^T is A with its rows and columns in this order. */
typedef struct {
    matrix lower;
    block_diagonal d;
    index_list order;
} ldl_factors;

static bool is_reversed(const solver *s)
{
    return solver_param(s, PARAM_UPLO) == UPLO_UPPER;
}

/* Gives the indices that turn the caller's order into the working order, or back. */
static const int64_t *upload_order(solver *s, int64_t n)
{
    const index_list order = indices_new(s, n);
    for (int64_t i = 0; is_reversed(s) && i < order.count; i++)
        order.at[i] = n - 1 - i;
    return indices_upload(s, order);
}

/* Does the same for a position that counts from 1. A negative one stays negative, and one that is
 * out of range stays so. */
static int64_t reorder_position(const solver *s, int64_t position, int64_t n)
{
    if (!is_reversed(s) || position == 0 || position > n || position < -n)
        return position;
    return (position > 0 ? n + 1 : -n - 1) - position;
}

static index_list reorder_pivots(solver *s, index_list pivots)
{
    const int64_t n = pivots.length;
    const index_list reordered = indices_new(s, n);
    for (int64_t i = 0; i < reordered.count; i++)
        reordered.at[i] = reorder_position(s, pivots.at[is_reversed(s) ? n - 1 - i : i], n);
    return reordered;
}

/* A block of two rows has two equal negative pivots. A block's last row is exchanged with itself or
 * with a later row. This gives the first pivot that breaks those rules, or -1. */
static int64_t first_illegal(index_list pivots)
{
    const int64_t n = pivots.count;
    for (int64_t i = 0; i < n; i += pivots.at[i] < 0 ? 2 : 1) {
        const int64_t pivot = pivots.at[i];
        if (pivot > 0 ? pivot <= i || pivot > n
                      : pivot < -n || pivot > -(i + 2) || pivots.at[i + 1] != pivot)
            return i;
    }
    return -1;
}

/* LAPACK stores L as a product of steps, and does not apply an exchange to the earlier columns.
 * This applies them, in place, which gives a plain triangle. It also sets `info`. */
static ldl_factors unpack(solver *s, matrix stored, index_list pivots)
{
    const int64_t n = stored.rows;
    const value_list below = values_download(s, matrix_diagonal(matrix_bottom(stored, 1)));
    const block_diagonal d = block_diagonal_new(s, values_download(s, matrix_diagonal(stored)));
    const index_list swaps = indices_new(s, n), block_ends = indices_new(s, n);
    for (int64_t i = 0; i < block_ends.count;) {
        const int64_t end = i + (pivots.at[i] < 0 ? 2 : 1);
        if (pivots.at[i] < 0)
            block_diagonal_join(&d, i, below.at[i], below.at[i]);
        swaps.at[end - 1] = imaxabs(pivots.at[i]) - 1;
        for (; i < end; i++)
            block_ends.at[i] = end;
    }
    const int64_t *others = indices_upload(s, swaps), *firsts = indices_upload(s, block_ends);
    solver_launch(s, (primitive){.op = OP_INTERCHANGE,
                                 .type = stored.type,
                                 .m = 1,
                                 .n = n,
                                 .arrays = {stored.data, (void *)others, NULL, (void *)firsts},
                                 .strides = {stored.ld, 1, 0, 1}});
    s->info = reorder_position(s, block_diagonal_first_singular(&d), n);
    return (ldl_factors){matrix_without_diagonal(matrix_lower(stored)), d,
                         permutation_from_swaps(s, swaps, 0, n)};
}

static index_list factor_in_place(solver *s, matrix a)
{
    const int64_t n = a.rows, bytes = n * (int64_t)sizeof(int32_t);
    void *on_device = solver_take_device(s, bytes);
    int32_t *narrow = solver_take_host(s, bytes);
    solver_lapack(s, (lapack_call){.op = LAPACK_SYTRF,
                                   .type = a.type,
                                   .m = n,
                                   .n = n,
                                   .a = matrix_for_lapack(a),
                                   .values = on_device});
    solver_copy(s, narrow, on_device, bytes);
    const index_list pivots = indices_new(s, n);
    for (int64_t i = 0; i < pivots.count; i++)
        pivots.at[i] = narrow[i];
    solver_require(s, first_illegal(pivots) < 0, "a pivot is out of range");
    return pivots;
}

static long double norm_of(const block_diagonal *d)
{
    long double norm = 0;
    for (int64_t i = 0; i < d->partner.count; i++)
        norm = hypotl(norm, hypotl(hypotl(d->diagonal.at[i].re, d->diagonal.at[i].im),
                                   hypotl(d->beside.at[i].re, d->beside.at[i].im)));
    return norm;
}

void solve_sytrf(solver *s)
{
    const working_copy given = operand_copy_mirrored(s, 0, false);
    const int64_t n = given.values.rows;
    if (n == 0)
        return;
    const int64_t *order = upload_order(s, n);
    const matrix a = matrix_new(s, n, n), result = given.values;
    matrix_gather(s, a, given.values, order, order);
    sample of_a = sample_of(s, a, given.norm);
    const index_list pivots = factor_in_place(s, a);
    matrix_gather(s, result, a, order, order);

    const ldl_factors f = unpack(s, a, pivots);
    const matrix halfway = triangle_new_product(s, matrix_transpose(f.lower),
                                                matrix_new_permuted(s, of_a.probes, f.order));
    block_diagonal_multiply(s, &f.d, halfway);
    of_a.image = matrix_new_permuted(s, of_a.image, f.order);
    check_image(s, &of_a, triangle_new_product(s, f.lower, halfway), given.norm + norm_of(&f.d),
                "the factors do not reproduce a");
    deliver(s, operand_view(s, 0), result);
    deliver_indices(s, 1, reorder_pivots(s, pivots));
}

static index_list read_pivots(solver *s, int64_t n)
{
    const index_list given = indices_download(s, operand_view(s, 1).data, n);
    const index_list pivots = reorder_pivots(s, given);
    const int64_t bad = reorder_position(s, first_illegal(pivots) + 1, n) - 1;
    if (bad >= 0)
        failure_set(&s->error, STATUS_ARGUMENT, "ipiv",
                    "ipiv[%" PRId64 "] is %" PRId64 ", which sytrf cannot give for this n and uplo",
                    bad, given.at[bad]);
    return pivots;
}

void solve_sytrs(solver *s)
{
    const matrix stored = operand_view(s, 0), b = operand_view(s, 2);
    const int64_t n = stored.rows;
    if (n == 0)
        return;
    const index_list pivots = read_pivots(s, n);
    operand_screen(s, 0, stored);
    operand_screen(s, 2, b);
    const matrix a = matrix_new(s, n, n);
    const int64_t *order = upload_order(s, n);
    matrix_gather(s, matrix_lower(a), stored, order, order);
    const ldl_factors f = unpack(s, a, pivots);
    if (s->info > 0)
        return;

    for (int64_t i = 0; i < f.order.count; i++)
        f.order.at[i] = reorder_position(s, f.order.at[i] + 1, n) - 1;
    const matrix x = matrix_new_permuted(s, b, f.order);
    const block_diagonal inverse = block_diagonal_inverse(s, &f.d);
    triangle_solve(s, f.lower, x);
    block_diagonal_multiply(s, &inverse, x);
    triangle_solve(s, matrix_transpose(f.lower), x);
    deliver(s, b, matrix_new_permuted(s, x, permutation_inverse(s, f.order)));
}
