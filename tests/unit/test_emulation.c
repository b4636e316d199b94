/* Which products of doubles are emulated, on GPUs with made-up rates. */
#include "tests/support/check.h"

#include "server/sched/cost_model.h"
#include "server/sched/emulation.h"

#define GIGA INT64_C(1000000000)

/* The emulated rates at sizes 512, 1024, 2048 and 4096, in GFLOP/s. */
typedef struct {
    int64_t native, emulated[4];
    int measurements;
} card;

static int64_t measure(void *context, int64_t size)
{
    card *c = context;
    c->measurements++;
    return c->emulated[__builtin_ctzll((unsigned long long)size / 512)] * GIGA;
}

static device_rates choose(card *c, fp64_choice choice)
{
    device_rates rates = {25 * GIGA, 25 * GIGA, 60000 * GIGA, c->native * GIGA, -1, -1};
    emulation_choose(&rates, choice, measure, c);
    return rates;
}

static void auto_emulates_from_the_least_size_that_is_clearly_faster(void **state)
{
    device_rates rates = choose(&(card){1800, {400, 2000, 6000, 14000}, 0}, FP64_AUTO);
    assert_int_equal(rates.emulated_from, 2048);
    assert_int_equal(rates.emulated_flops, 14000 * GIGA);
    assert_int_equal(choose(&(card){300, {400, 2000, 6000, 9000}, 0}, FP64_AUTO).emulated_from,
                     512);

    /* One lucky timing of a small size does not count. */
    rates = choose(&(card){1800, {9000, 2000, 2000, 14000}, 0}, FP64_AUTO);
    assert_int_equal(rates.emulated_from, 4096);
}

static void auto_leaves_a_card_with_fast_doubles_after_one_measurement(void **state)
{
    card fast = {55000, {1000, 5000, 12000, 60000}, 0};
    const device_rates rates = choose(&fast, FP64_AUTO);
    assert_int_equal(rates.emulated_from + rates.emulated_flops, 0);
    assert_int_equal(fast.measurements, 1);
    assert_int_equal(choose(&(card){1800, {0}, 0}, FP64_AUTO).emulated_from, 0);
}

static void the_other_two_choices_ignore_the_rates(void **state)
{
    card slow = {300, {400, 2000, 6000, 9000}, 0};
    assert_int_equal(choose(&slow, FP64_NATIVE).emulated_from, 0);
    assert_int_equal(slow.measurements, 0);
    assert_int_equal(choose(&(card){55000, {1, 1, 1, 1}, 0}, FP64_EMULATED).emulated_from, 1);
    assert_int_equal(choose(&(card){55000, {0}, 0}, FP64_EMULATED).emulated_from, 0);
}

static void only_large_products_of_doubles_suit_and_their_panels_stay_large(void **state)
{
    const device_rates rates = choose(&(card){1800, {400, 2000, 6000, 14000}, 0}, FP64_AUTO);
    const primitive large = {
        .op = OP_GEMM, .type = TYPE_C128, .m = 2048, .n = 9000, .k = 2048, .batch = 1};
    assert_true(emulation_suits(&rates, &large));
    primitive others[] = {large, large, large, large};
    others[0].k = 2047;
    others[1].type = TYPE_F32;
    others[2].op = OP_TRSM;
    others[3].batch = 2;
    for (int i = 0; i < COUNT_OF(others); i++)
        assert_false(emulation_suits(&rates, &others[i]));
    problem p = {.whole = large};
    p.whole.is_emulated = true;
    assert_int_equal(cost_model_limits(&rates, &p, GIB).panel_edge, 2048);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_emulates_from_the_least_size_that_is_clearly_faster),
        cmocka_unit_test(auto_leaves_a_card_with_fast_doubles_after_one_measurement),
        cmocka_unit_test(the_other_two_choices_ignore_the_rates),
        cmocka_unit_test(only_large_products_of_doubles_suit_and_their_panels_stay_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
