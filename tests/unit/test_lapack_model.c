/* The drop-in's choice of a side for calls of LAPACK, on simulated machines. */
#include "tests/support/check.h"

#include "client/blas/lapack/model.h"

#define GIGA INT64_C(1000000000)

static const lapack_machine server = {
    16, 12, {50 * GIGA, 50 * GIGA, 50000 * GIGA, 50000 * GIGA, 0, 0}};
static const lapack_machine desktop = {
    16, 12, {12 * GIGA, 12 * GIGA, 30000 * GIGA, 500 * GIGA, 0, 0}};

static bool gains(const lapack_machine *machine, family_id family, element_type type, int64_t m,
                  int64_t n)
{
    const call c = lapack_model_example(family, type, m, n, 1, true);
    footprint f;
    failure error;
    assert_int_equal(validate_call(&c, &f, &error), STATUS_OK);
    return lapack_model_gains(machine, &c, &f, 0);
}

static void every_routine_moves_to_the_gpu_once_and_stays_there(void **state)
{
    for (family_id family = FAMILY_GETRF; family < FAMILY_COUNT; family++) {
        const element_type type = family == FAMILY_GEEV_COMPLEX ? TYPE_C128 : TYPE_F64;
        int64_t least = 0;
        for (int64_t n = 50; n <= 30000; n += 50) {
            const bool is_faster = gains(&server, family, type, n, n);
            require(is_faster || least == 0, "%s returns to the CPU", families[family].names[type]);
            least = is_faster && least == 0 ? n : least;
        }
        print_message("%s moves at %d\n", families[family].names[type], (int)least);
        assert_in_range(least, 301, 16000);
    }
}

static void the_sizes_of_everyday_large_jobs_are_offloaded(void **state)
{
    assert_true(gains(&server, FAMILY_GESV, TYPE_F64, 4000, 4000));
    assert_true(gains(&server, FAMILY_GECON, TYPE_F64, 4000, 4000));
    assert_true(gains(&server, FAMILY_POTRF, TYPE_F64, 8000, 8000));
    assert_true(gains(&server, FAMILY_SYEVD, TYPE_F64, 1000, 1000));
    assert_true(gains(&server, FAMILY_GESDD, TYPE_F64, 1500, 30000));
    assert_true(gains(&server, FAMILY_GEQRF, TYPE_F64, 50000, 200));
    assert_true(gains(&server, FAMILY_GELSD, TYPE_F64, 20000, 2000));
    assert_true(gains(&server, FAMILY_GEEV, TYPE_F64, 2000, 2000));
}

static void a_card_that_is_slow_at_doubles_gets_only_the_floats(void **state)
{
    assert_false(gains(&desktop, FAMILY_GETRF, TYPE_F64, 10000, 10000));
    assert_true(gains(&desktop, FAMILY_GETRF, TYPE_F32, 10000, 10000));
}

static void with_fewer_cores_smaller_calls_are_offloaded(void **state)
{
    assert_false(gains(&server, FAMILY_GETRF, TYPE_F64, 2000, 2000));
    assert_true(gains(&(lapack_machine){2, 2, server.gpu}, FAMILY_GETRF, TYPE_F64, 2000, 2000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_routine_moves_to_the_gpu_once_and_stays_there),
        cmocka_unit_test(the_sizes_of_everyday_large_jobs_are_offloaded),
        cmocka_unit_test(a_card_that_is_slow_at_doubles_gets_only_the_floats),
        cmocka_unit_test(with_fewer_cores_smaller_calls_are_offloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
