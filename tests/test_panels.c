/* How wide ScaLAPACK's panels are made. */
#include "client/blas/panel_width.h"
#include "tests/support/check.h"

#include <limits.h>

static int width_of(int64_t smallest, int64_t largest, int64_t block, int64_t edge, int wish)
{
    return panel_width(&(panel_call){smallest, largest, block, edge, sizeof(double)}, wish);
}

static void panels_grow_with_the_product_up_to_a_point(void **state)
{
    assert_int_equal(width_of(1000, 1000, 64, 2, PANELS_BY_SIZE), 512);
    assert_int_equal(width_of(8192, 8192, 64, 2, PANELS_BY_SIZE), 2048);
    assert_int_equal(width_of(200000, 200000, 64, 10, PANELS_BY_SIZE), 4096);
    assert_int_equal(width_of(8192, 8192, 64, 2, 1000), 1000);
}

static void they_are_no_wider_than_the_thinnest_size(void **state)
{
    assert_int_equal(width_of(100, 8192, 64, 2, PANELS_BY_SIZE), 100);
    assert_int_equal(width_of(32, 8192, 64, 2, PANELS_BY_SIZE), 0);
    assert_int_equal(width_of(-1, -1, 0, 2, PANELS_BY_SIZE), 0);
    assert_int_equal(width_of(8192, 8192, 64, 0, PANELS_AS_THEY_ARE), 0);
}

static void a_tall_matrixs_panel_still_fits_an_int(void **state)
{
    for (int64_t rows = 1000; rows < INT_MAX; rows *= 3) {
        assert_true(width_of(5000, rows, 64, 1, 1 << 16) * rows * 8 < INT_MAX);
        assert_true(width_of(5000, rows, rows, 16, PANELS_BY_SIZE) * rows * 8 < INT_MAX);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(panels_grow_with_the_product_up_to_a_point),
        cmocka_unit_test(they_are_no_wider_than_the_thinnest_size),
        cmocka_unit_test(a_tall_matrixs_panel_still_fits_an_int),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
