/* The drop-in's choice between the CPU and the daemon, on simulated machines. */
#include "tests/support/check.h"

#include "client/blas/offload_model.h"

#define GIGA INT64_C(1000000000)

static const device_rates large_gpu = {50 * GIGA, 50 * GIGA, 50000 * GIGA, 50000 * GIGA, 0, 0};
static const device_rates consumer_gpu = {12 * GIGA, 12 * GIGA, 30000 * GIGA, 500 * GIGA, 0, 0};

static offload_model *machine(int cores, device_rates gpu)
{
    static offload_model f;
    f = (offload_model){
        .cores = cores, .copy_threads = (int)divide_up(3 * (int64_t)cores, 4), .gpu = gpu};
    return &f;
}

static workload workload_for(family_id family, element_type type, int64_t m, int64_t n, int64_t k)
{
    const operand anywhere = {.kind = OPERAND_STAGED, .stride = 1 << 20};
    const bool is_sided = family == FAMILY_TRSM || family == FAMILY_SYMM;
    const call c = {family,
                    type,
                    {[PARAM_LAYOUT] = LAYOUT_COL,
                     [PARAM_TRANS_A] = TRANS_NONE,
                     [PARAM_TRANS_B] = TRANS_NONE,
                     [PARAM_M] = m,
                     [PARAM_N] = n,
                     [PARAM_K] = k,
                     [PARAM_UPLO] = UPLO_UPPER,
                     [PARAM_SIDE] = is_sided ? SIDE_RIGHT : 0,
                     [PARAM_DIAG] = DIAG_STORED},
                    {{1, 0}},
                    {anywhere, anywhere, anywhere}};
    footprint f;
    failure error;
    assert_int_equal(validate_call(&c, &f, &error), STATUS_OK);
    return workload_of(&c, &f);
}

static workload dgemm(int64_t size)
{
    return workload_for(FAMILY_GEMM, TYPE_F64, size, size, size);
}

static bool offloads_at_once(offload_model *f, workload w)
{
    return offload_model_gain_s(f, &w, true) > 0;
}

/* Repeats a call that really takes these times, and gives the total over the CPU's alone. */
static double cost_ratio(offload_model *f, workload w, int calls, double cpu_s, double gpu_s)
{
    double now_s = 0, warm_until_s = -1;
    for (int i = 0; i < calls; i++) {
        const bool is_cold = now_s > warm_until_s;
        if (offload_model_gain_s(f, &w, is_cold) > 0) {
            offload_model_learn_gpu(f, &w, gpu_s + 0.05 * is_cold, is_cold);
            now_s += gpu_s + 0.05 * is_cold;
            warm_until_s = now_s + 5;
        } else {
            offload_model_learn_cpu(f, &w, cpu_s);
            now_s += cpu_s;
        }
    }
    return now_s / (calls * cpu_s);
}

static void flops_and_bytes_are_those_of_the_routine(void **state)
{
    const workload gemm = workload_for(FAMILY_GEMM, TYPE_C128, 10, 20, 30);
    const double measured[] = {gemm.flops,
                               gemm.up_bytes,
                               gemm.down_bytes,
                               workload_for(FAMILY_SYRK, TYPE_F64, 0, 20, 30).flops,
                               workload_for(FAMILY_SYR2K, TYPE_F64, 0, 20, 30).flops,
                               workload_for(FAMILY_SYMM, TYPE_F64, 10, 20, 0).flops,
                               workload_for(FAMILY_TRSM, TYPE_F64, 10, 20, 0).flops,
                               workload_for(FAMILY_GEMV, TYPE_F64, 9000, 9000, 0).flops};
    assert_doubles(measured, 48000, 14400, 3200, 12000, 24000, 8000, 4000, 0);
}

static void a_first_call_goes_only_if_it_beats_any_cpu_with_the_cold_start(void **state)
{
    assert_true(offloads_at_once(machine(16, large_gpu), dgemm(4096)));
    assert_false(offloads_at_once(machine(16, large_gpu), dgemm(2048)));
    assert_false(offloads_at_once(machine(16, large_gpu),
                                  workload_for(FAMILY_GEMM, TYPE_F64, 16384, 16384, 16)));
    assert_false(offloads_at_once(machine(16, consumer_gpu), dgemm(8192)));
    assert_true(offloads_at_once(machine(16, consumer_gpu),
                                 workload_for(FAMILY_GEMM, TYPE_F32, 8192, 8192, 8192)));
}

static void no_connection_is_made_for_a_call_that_no_gpu_could_win(void **state)
{
    assert_false(offloads_at_once(machine(16, (device_rates){0}), dgemm(1024)));
    assert_true(offloads_at_once(machine(16, (device_rates){0}), dgemm(8192)));
}

static void a_slow_cpu_is_found_out(void **state)
{
    assert_true(cost_ratio(machine(16, consumer_gpu), dgemm(4096), 10, 30, 0.3) < 0.12);
}

static void a_loop_earns_the_cold_start_and_then_gains(void **state)
{
    assert_true(cost_ratio(machine(16, large_gpu), dgemm(1024), 5000, 0.0028, 0.0013) < 0.6);
    assert_true(cost_ratio(machine(16, large_gpu), dgemm(2048), 500, 0.02, 0.0033) < 0.3);
}

static void a_slow_daemon_costs_a_loop_two_trial_calls_and_under_five_percent(void **state)
{
    for (int size = 384; size <= 2048; size += 416)
        for (int slowness = 1; slowness <= 4; slowness++)
            for (int calls = 1; calls < 30000; calls *= 3) {
                const double cpu_s = dgemm(size).flops / 5e11;
                assert_true(cost_ratio(machine(16, large_gpu), dgemm(size), calls, cpu_s,
                                       slowness * cpu_s) < 1.05 + 2.0 * slowness / calls);
            }
}

static void a_daemon_that_was_slow_for_a_while_is_tried_again(void **state)
{
    offload_model *f = machine(16, large_gpu);
    assert_true(cost_ratio(f, dgemm(4096), 10, 0.15, 1.5) > 1);
    assert_true(cost_ratio(f, dgemm(4096), 500, 0.15, 0.01) < 0.3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flops_and_bytes_are_those_of_the_routine),
        cmocka_unit_test(a_first_call_goes_only_if_it_beats_any_cpu_with_the_cold_start),
        cmocka_unit_test(no_connection_is_made_for_a_call_that_no_gpu_could_win),
        cmocka_unit_test(a_slow_cpu_is_found_out),
        cmocka_unit_test(a_loop_earns_the_cold_start_and_then_gains),
        cmocka_unit_test(a_slow_daemon_costs_a_loop_two_trial_calls_and_under_five_percent),
        cmocka_unit_test(a_daemon_that_was_slow_for_a_while_is_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
