/* Numerical cases that BLAS libraries have got wrong, with their right values. */
#include "tests/support/daemon.h"

#include "tests/support/rng.h"

#include <float.h>
#include <math.h>

#define ROW GPUBLAS_ROW_MAJOR
#define COL GPUBLAS_COL_MAJOR
#define N GPUBLAS_NO_TRANS
#define T GPUBLAS_TRANS

static void gemm_with_zero_beta_ignores_nan_in_c(void **state)
{
    const double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8};
    double c[4], *on_device = resident_doubles(common, 4, NAN);
    assert_ok(gpublas_dgemm(common, ROW, N, N, 2, 2, 2, 1, a, 2, b, 2, 0, on_device, 2));
    assert_ok(gpublas_memcpy(common, c, on_device, sizeof c));
    assert_doubles(c, 19, 22, 43, 50);
}

/* Emulation keeps a row of A, or a column of B, in fixed point. Here the small elements of each
 * meet the large ones of the other, so losing any of them shows. */
static void dgemm_is_accurate_in_each_element_over_wide_ranges_of_exponents(void **state)
{
    enum { SIZE = 160, COUNT = SIZE * SIZE };
    static const int spreads[] = {0, 4, 10, 30, 100, 480}, shifts[] = {0, -500, 500};
    static double a[COUNT], b[COUNT], c[COUNT];
    rng choices = rng_new(3);
    for (int round = 0; round < COUNT_OF(spreads) * COUNT_OF(shifts); round++) {
        const int spread = spreads[round / COUNT_OF(shifts)],
                  shift = shifts[round % COUNT_OF(shifts)];
        for (int l = 0; l < SIZE; l++) {
            const int exponent = (int)rng_between(&choices, -spread, spread);
            for (int i = 0; i < SIZE; i++) {
                a[i + l * SIZE] =
                    ldexp(1 / (double)rng_between(&choices, 500, 999), shift + exponent);
                b[l + i * SIZE] = ldexp(1 / (double)rng_between(&choices, 500, 999), -exponent);
            }
        }
        assert_ok(
            gpublas_dgemm(common, COL, N, N, SIZE, SIZE, SIZE, 1, a, SIZE, b, SIZE, 0, c, SIZE));
        for (int at = 0; at < COUNT; at++) {
            long double wanted = 0;
            for (int l = 0; l < SIZE; l++)
                wanted += (long double)a[at % SIZE + l * SIZE] * b[l + at / SIZE * SIZE];
            require(fabsl(c[at] - wanted) <= 16 * DBL_EPSILON * wanted,
                    "with exponents within %d of %d, %La came out as %a", spread, shift, wanted,
                    c[at]);
        }
    }
}

static void dgemm_keeps_nan_and_infinity_to_their_rows_and_columns(void **state)
{
    enum { SIZE = 160, COUNT = SIZE * SIZE };
    double *a = filled(COUNT, 1), *b = filled(COUNT, 2), *c = filled(COUNT, NAN);
    a[3] = NAN;
    a[4 + SIZE] = INFINITY;
    b[2 + 7 * SIZE] = -INFINITY;
    assert_ok(gpublas_dgemm(common, COL, N, N, SIZE, SIZE, SIZE, 1, a, SIZE, b, SIZE, 0, c, SIZE));
    for (int at = 0; at < COUNT; at++) {
        const int row = at % SIZE, col = at / SIZE;
        const double wanted =
            2 * SIZE + (row == 3 ? NAN : 0) + (row == 4 ? INFINITY : 0) - (col == 7 ? INFINITY : 0);
        require(c[at] == wanted || (isnan(c[at]) && isnan(wanted)), "c(%d, %d) is %g", row, col,
                c[at]);
    }
    free(a);
    free(b);
    free(c);
}

static void gemm_with_zero_k_or_alpha_scales_c_and_needs_no_a_or_b(void **state)
{
    double c[] = {1, 2, 3, 4};
    assert_ok(gpublas_dgemm(common, ROW, N, N, 2, 2, 0, 1, NULL, 1, NULL, 2, 2, c, 2));
    assert_doubles(c, 2, 4, 6, 8);
    assert_ok(gpublas_dgemm(common, ROW, N, N, 2, 2, 5, 0, NULL, 5, NULL, 2, -1, c, 2));
    assert_doubles(c, -2, -4, -6, -8);
}

static void gemv_with_no_columns_leaves_y_unscaled(void **state)
{
    double y[] = {1, 2};
    assert_ok(gpublas_dgemv(common, COL, N, 2, 0, 1, NULL, 2, NULL, 1, 5, y, 1));
    assert_doubles(y, 1, 2);
}

/* The daemon inherits the variables that `main` sets to ask cuBLAS for less precision. */
static void sgemm_keeps_full_precision(void **state)
{
    enum { SIZE = 256, COUNT = SIZE * SIZE };
    static float a[COUNT], identity[COUNT], c[COUNT];
    for (int i = 0; i < COUNT; i += SIZE + 1) {
        a[i] = 2049;
        identity[i] = 1;
    }
    a[1] = 1 + FLT_EPSILON;
    assert_ok(
        gpublas_sgemm(common, COL, N, N, SIZE, SIZE, SIZE, 1, a, SIZE, identity, SIZE, 0, c, SIZE));
    for (int i = 0; i < COUNT; i++)
        assert_true(c[i] == a[i]);
}

static void dgemm_on_real_valued_data_is_within_the_rounding_bound(void **state)
{
    enum { SIZE = 200, COUNT = SIZE * SIZE };
    static double a[COUNT], b[COUNT], c[COUNT];
    rng d = rng_new(1);
    for (int i = 0; i < COUNT; i++) {
        a[i] = erand48(d.state) - 0.5;
        b[i] = erand48(d.state) - 0.5;
    }
    assert_ok(gpublas_dgemm(common, ROW, N, T, SIZE, SIZE, SIZE, 1, a, SIZE, b, SIZE, 0, c, SIZE));
    for (int i = 0; i < COUNT; i++) {
        long double sum = 0, magnitude = 0;
        for (int l = 0; l < SIZE; l++) {
            const long double term = (long double)a[i / SIZE * SIZE + l] * b[i % SIZE * SIZE + l];
            sum += term;
            magnitude += fabsl(term);
        }
        assert_true(fabsl(c[i] - sum) <= SIZE * DBL_EPSILON * magnitude);
    }
}

static void scal_by_zero_keeps_nan_and_makes_nan_of_infinity(void **state)
{
    double x[] = {NAN, INFINITY, 3}, z[] = {INFINITY, 1};
    assert_ok(gpublas_dscal(common, 3, 0, x, 1));
    assert_doubles(x, NAN, NAN, 0);
    assert_ok(gpublas_zdscal(common, 1, 2, z, 1));
    assert_doubles(z, INFINITY, 2);
}

static void axpy_with_a_negative_increment_runs_backwards(void **state)
{
    const double x[] = {1, 2, 3};
    double y[] = {0, 0, 0};
    assert_ok(gpublas_daxpy(common, 3, 1, x, -1, y, 1));
    assert_doubles(y, 3, 2, 1);
}

static void an_output_with_a_zero_increment_is_updated_in_order(void **state)
{
    double x[] = {1, 2, 3}, y = 10;
    assert_ok(gpublas_daxpy(common, 3, 2, x, 1, &y, 0));
    assert_doubles(&y, 22);
    assert_ok(gpublas_dswap(common, 3, x, 1, &y, 0));
    assert_doubles(x, 22, 1, 2);
    assert_doubles(&y, 3);
}

static double dnrm2(int64_t n, const double *x, int64_t incx)
{
    double norm = -1;
    assert_ok(gpublas_dnrm2(common, n, x, incx, &norm));
    return norm;
}

static void nrm2_takes_any_increment(void **state)
{
    assert_true(dnrm2(2, (const double[]){3, 4}, -1) == 5);
    assert_true(dnrm2(4, (const double[]){-3}, 0) == 6);
    assert_true(dnrm2(0, NULL, 1) == 0);
}

static void nrm2_neither_overflows_nor_underflows(void **state)
{
    assert_true(fabs(dnrm2(2, (const double[]){3e200, 4e200}, 1) / 5e200 - 1) < 1e-15);
    assert_true(fabs(dnrm2(2, (const double[]){3e-200, 4e-200}, 1) / 5e-200 - 1) < 1e-15);
    assert_true(dnrm2(2, (const double[]){DBL_MAX, 1}, 1) == DBL_MAX);
    assert_true(dnrm2(3, (const double[]){INFINITY, 1, -INFINITY}, 1) == INFINITY);
    assert_true(isnan(dnrm2(2, (const double[]){INFINITY, NAN}, 1)));
    double *apart = filled(1000, 1);
    apart[10] = INFINITY;
    apart[900] = NAN;
    assert_true(isnan(dnrm2(1000, apart, 1)));
    free(apart);
    float single = 0;
    assert_ok(gpublas_scnrm2(common, 1, (const float[]){3e30F, 4e30F}, 1, &single));
    assert_true(fabsf(single / 5e30F - 1) < 1e-6F);
    assert_ok(gpublas_snrm2(common, 2, (const float[]){3e-30F, 4e-30F}, 1, &single));
    assert_true(fabsf(single / 5e-30F - 1) < 1e-6F);
}

static int64_t idamax(gpublas_handle h, int64_t n, const double *x)
{
    int64_t index = -1;
    assert_ok(gpublas_idamax(h, n, x, 1, &index));
    return index;
}

static void iamax_takes_the_first_of_a_tie_and_only_a_leading_nan(void **state)
{
    assert_int_equal(idamax(common, 4, (const double[]){1, -3, 3, 2}), 1);
    assert_int_equal(idamax(common, 3, (const double[]){NAN, INFINITY, 2}), 0);
    assert_int_equal(idamax(common, 3, (const double[]){1, NAN, 2}), 2);
    assert_int_equal(idamax(common, 3, (const double[]){0, NAN, NAN}), 0);
}

static void iamax_is_not_misled_by_a_chunk_that_starts_with_nan(void **state)
{
    test_daemon small = daemon_start("--device-memory", "16K", NULL);
    gpublas_handle h = daemon_connect(&small);
    double *x = filled(5000, NAN);
    x[0] = 1;
    x[3001] = x[4001] = -2;
    assert_int_equal(idamax(h, 5000, x), 3001);
    free(x);
    assert_ok(gpublas_close(h));
    daemon_stop(&small);
}

static void ger_skips_a_zero_of_y_even_against_nan(void **state)
{
    double a[] = {1, 2, 3, 4};
    assert_ok(gpublas_dger(common, COL, 2, 2, 1, (const double[]){NAN, 1}, 1,
                           (const double[]){0, 2}, 1, a, 2));
    assert_doubles(a, 1, 2, NAN, 6);
}

static void a_nan_in_one_symv_does_not_reach_the_next(void **state)
{
    enum { FIRST = 12, SECOND = 6 };
    float a[FIRST * FIRST], x[FIRST], y[FIRST];
    for (int i = 0; i < FIRST * FIRST; i++)
        a[i] = 1;
    for (int n = FIRST; n >= SECOND; n -= FIRST - SECOND) {
        for (int i = 0; i < n; i++)
            x[i] = n == FIRST ? NAN : 1;
        assert_ok(gpublas_ssymv(common, COL, GPUBLAS_LOWER, n, 1, a, n, x, 1, 0, y, 1));
    }
    for (int i = 0; i < SECOND; i++)
        assert_true(y[i] == SECOND);
}

static void row_major_conjugate_gemv_with_no_rows_touches_nothing(void **state)
{
    const double one[] = {1, 0}, zero[] = {0, 0};
    double y[] = {1, 2, 3, 4};
    assert_ok(
        gpublas_zgemv(common, ROW, GPUBLAS_CONJ_TRANS, 0, 2, one, NULL, 2, NULL, 1, zero, y, 1));
    assert_doubles(y, 1, 2, 3, 4);
}

static void gemm_into_a_view_leaves_its_surroundings(void **state)
{
    const double a[] = {1, 2, 3, 4, 5, 6}, b[] = {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
    double *around = filled(24, -7);
    assert_ok(gpublas_dgemm(common, ROW, T, N, 2, 4, 3, 1, a, 2, b, 4, 0, around + 7, 6));
    assert_all(around, 7, -7);
    assert_doubles(around + 7, 1, 3, 5, 9, -7, -7, 2, 4, 6, 12);
    assert_all(around + 17, 7, -7);
    free(around);
}

static void interleaved_blocks_of_one_array_do_not_overlap(void **state)
{
    /* LAPACK's update of a trailing block: A22 -= A21 A12. */
    const double start[] = {9, 1, 2, 3, 10, 20, 4, 30, 40};
    double ordinary[9],
        *arrays[] = {ordinary, shared_doubles(common, 9, 0), resident_doubles(common, 9, 0)};
    for (int i = 0; i < COUNT_OF(arrays); i++) {
        double *m = arrays[i], result[9];
        assert_ok(gpublas_memcpy(common, m, start, sizeof start));
        assert_ok(gpublas_dgemm(common, COL, N, N, 2, 2, 1, -1, m + 1, 3, m + 3, 3, 1, m + 4, 3));
        assert_ok(gpublas_memcpy(common, result, m, sizeof result));
        assert_doubles(result, 9, 1, 2, 3, 7, 14, 4, 26, 32);
    }
}

static void an_elementwise_output_may_be_its_input(void **state)
{
    enum { COUNT = 300000 };
    double *arrays[] = {filled(COUNT, 2), shared_doubles(common, COUNT, 2),
                        resident_doubles(common, COUNT, 2)};
    for (int i = 0; i < COUNT_OF(arrays); i++) {
        double square = 0;
        assert_ok(gpublas_daxpy(common, COUNT, 2, arrays[i], 1, arrays[i], 1));
        assert_ok(gpublas_ddot(common, COUNT, arrays[i], 1, arrays[i], 1, &square));
        assert_doubles(&square, 36.0 * COUNT);
    }
    free(arrays[0]);
}

static void syrk_writes_neither_the_other_triangle_nor_the_padding(void **state)
{
    const double a[] = {1, 2, 3};
    double ordinary[12],
        *arrays[] = {ordinary, shared_doubles(common, 12, 0), resident_doubles(common, 12, 0)};
    for (int i = 0; i < COUNT_OF(arrays); i++) {
        double c[12];
        assert_ok(gpublas_dfill(common, ROW, 3, 4, -7, arrays[i], 4));
        assert_ok(gpublas_dsyrk(common, ROW, GPUBLAS_UPPER, N, 3, 1, 1, a, 1, 0, arrays[i], 4));
        assert_ok(gpublas_memcpy(common, c, arrays[i], sizeof c));
        assert_doubles(c, 1, 2, 3, -7, -7, 4, 6, -7, -7, -7, 9, -7);
    }
}

static void an_input_may_lie_in_the_other_triangle_of_the_output(void **state)
{
    double m[] = {1, 2, 3, 0, 1, 0, 0, 0, 1}; /* x is under the first column's diagonal */
    assert_ok(
        gpublas_dtrmv(common, COL, GPUBLAS_UPPER, N, GPUBLAS_NON_UNIT, 2, m + 4, 3, m + 1, 1));
    assert_ok(gpublas_dsyr(common, COL, GPUBLAS_UPPER, 2, 1, m + 1, 1, m, 3));
    assert_doubles(m, 5, 2, 3, 6, 10, 0, 0, 0, 1);
    assert_fails(gpublas_dsyr(common, COL, GPUBLAS_LOWER, 2, 1, m + 1, 1, m, 3),
                 GPUBLAS_ERR_OVERLAP, "a overlaps x");
}

static void trsm_with_zero_alpha_clears_nan_from_b(void **state)
{
    double b[] = {NAN, 1};
    assert_ok(gpublas_dtrsm(common, COL, GPUBLAS_LEFT, GPUBLAS_UPPER, N, GPUBLAS_NON_UNIT, 2, 1, 0,
                            NULL, 2, b, 2));
    assert_doubles(b, 0, 0);
}

static void rotg_does_not_overflow(void **state)
{
    double a = 3e300, b = 4e300, c, s, f[] = {3e-300, 0}, g[] = {0, 4e-300}, zs[2];
    assert_ok(gpublas_drotg(common, &a, &b, &c, &s));
    assert_true(fabs(a / 5e300 - 1) + fabs(c - 0.6) + fabs(s - 0.8) + fabs(b - 1 / 0.6) < 2e-15);
    assert_ok(gpublas_zrotg(common, f, g, &c, zs));
    assert_true(fabs(f[0] / 5e-300 - 1) + fabs(c - 0.6) + fabs(zs[0]) + fabs(zs[1] + 0.8) < 2e-15);
}

static void rotmg_zeroes_y_however_often_it_rescales(void **state)
{
    const double weights[] = {1e-30, 1e-9, 1, 1e9, 1e30};
    for (int i = 0; i < 25; i++) {
        double d1 = weights[i / 5], d2 = weights[i % 5], x1 = 2, x = 2, y = 3, param[5] = {0};
        const double norm = d1 * x * x + d2 * y * y;
        assert_ok(gpublas_drotmg(common, &d1, &d2, &x1, y, param));
        assert_ok(gpublas_drotm(common, 1, &x, 1, &y, 1, param));
        assert_true(fabs(x / x1 - 1) < 1e-14 && fabs(d1 * x * x / norm - 1) < 1e-14);
        assert_true(d2 * y * y < 1e-28 * norm);
        assert_true(fmax(d1, d2) < 0x1p24 && fmin(d1, d2) > 0x1p-24);
    }
    double d1 = INFINITY, d2 = 1, x1 = 1, param[5] = {7};
    assert_ok(gpublas_drotmg(common, &d1, &d2, &x1, 1, param));
    assert_doubles(param, 0, 0, -1, 0, 0);
}

static void dsdot_sums_in_double_precision(void **state)
{
    const float x[] = {1e8F, 1, -1e8F}, ones[] = {1, 1, 1};
    double wide = 0;
    float narrow = 0;
    assert_ok(gpublas_dsdot(common, 2, x, 1, ones, 1, &wide));
    assert_ok(gpublas_sdsdot(common, 3, 0.5F, x, 1, ones, 1, &narrow));
    assert_doubles(((double[]){wide, narrow}), 100000001, 1.5);
}

int main(void)
{
    setenv("NVIDIA_TF32_OVERRIDE", "1", 1);
    setenv("CUBLAS_EMULATE_SINGLE_PRECISION", "1", 1);
    setenv("CUBLAS_EMULATE_DOUBLE_PRECISION", "1", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemm_with_zero_beta_ignores_nan_in_c),
        cmocka_unit_test(gemm_with_zero_k_or_alpha_scales_c_and_needs_no_a_or_b),
        cmocka_unit_test(gemv_with_no_columns_leaves_y_unscaled),
        cmocka_unit_test(dgemm_is_accurate_in_each_element_over_wide_ranges_of_exponents),
        cmocka_unit_test(dgemm_keeps_nan_and_infinity_to_their_rows_and_columns),
        cmocka_unit_test(sgemm_keeps_full_precision),
        cmocka_unit_test(dgemm_on_real_valued_data_is_within_the_rounding_bound),
        cmocka_unit_test(scal_by_zero_keeps_nan_and_makes_nan_of_infinity),
        cmocka_unit_test(axpy_with_a_negative_increment_runs_backwards),
        cmocka_unit_test(an_output_with_a_zero_increment_is_updated_in_order),
        cmocka_unit_test(nrm2_takes_any_increment),
        cmocka_unit_test(nrm2_neither_overflows_nor_underflows),
        cmocka_unit_test(iamax_takes_the_first_of_a_tie_and_only_a_leading_nan),
        cmocka_unit_test(iamax_is_not_misled_by_a_chunk_that_starts_with_nan),
        cmocka_unit_test(ger_skips_a_zero_of_y_even_against_nan),
        cmocka_unit_test(a_nan_in_one_symv_does_not_reach_the_next),
        cmocka_unit_test(row_major_conjugate_gemv_with_no_rows_touches_nothing),
        cmocka_unit_test(gemm_into_a_view_leaves_its_surroundings),
        cmocka_unit_test(interleaved_blocks_of_one_array_do_not_overlap),
        cmocka_unit_test(an_elementwise_output_may_be_its_input),
        cmocka_unit_test(syrk_writes_neither_the_other_triangle_nor_the_padding),
        cmocka_unit_test(an_input_may_lie_in_the_other_triangle_of_the_output),
        cmocka_unit_test(trsm_with_zero_alpha_clears_nan_from_b),
        cmocka_unit_test(rotg_does_not_overflow),
        cmocka_unit_test(rotmg_zeroes_y_however_often_it_rescales),
        cmocka_unit_test(dsdot_sums_in_double_precision),
    };
    return cmocka_run_group_tests(tests, start_common, stop_common);
}
