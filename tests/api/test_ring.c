/* Small calls through the ring: which may share a batch, and that batches keep each connection's
 * order. */
#include "tests/support/daemon.h"
#include "tests/support/invoke.h"
#include "tests/support/rng.h"

#include "client/lib/connection.h"
#include "server/exec/hazards.h"
#include "server/sched/cost_model.h"

#include <math.h>
#include <signal.h>

static access_range random_range(rng *d, int64_t memory_bytes)
{
    const uint64_t start = (uint64_t)rng_between(d, 1, memory_bytes);
    return rng_one_in(d, 4)
               ? (access_range){0}
               : (access_range){start, start + (uint64_t)rng_between(d, 1, 20), rng_one_in(d, 3)};
}

static bool share_a_written_byte(access_range a, access_range b)
{
    for (uint64_t byte = a.start; byte < a.end && (a.written || b.written); byte++)
        if (byte >= b.start && byte < b.end)
            return true;
    return false;
}

static void a_call_joins_a_batch_exactly_when_it_is_independent(void **state)
{
    static hazards h;
    static access_range admitted[MAX_TRACKED_CALLS * RECORD_ARRAYS];
    rng d = rng_new(1);
    int refusals = 0, full_batches = 0;
    for (int round = 0; round < 100; round++) {
        hazards_clear(&h);
        int count = 0;
        for (int attempt = 0; attempt < 200; attempt++) {
            access_range operands[RECORD_ARRAYS];
            bool fits = count < COUNT_OF(admitted);
            for (int i = 0; i < RECORD_ARRAYS; i++) {
                operands[i] = random_range(&d, 100 << round % 12);
                for (int earlier = 0; earlier < count; earlier++)
                    fits &= !share_a_written_byte(operands[i], admitted[earlier]);
            }
            assert_int_equal(hazards_admit(&h, operands), fits);
            refusals += !fits;
            for (int i = 0; i < RECORD_ARRAYS && fits; i++)
                admitted[count++] = operands[i];
        }
        full_batches += count == COUNT_OF(admitted);
    }
    assert_true(refusals > 1000 && full_batches > 5);
}

static void a_calls_class_follows_the_measured_rates(void **state)
{
    const int64_t giga = 1000000000;
    const device_rates fast = {50 * giga, 50 * giga, 50000 * giga, 50000 * giga, 0, 0};
    const device_rates consumer = {12 * giga, 12 * giga, 30000 * giga, 500 * giga, 0, 0};
    const plan_operand none[MAX_OPERANDS] = {0};
    problem p = {.whole = {.type = TYPE_F64, .m = 512, .n = 512, .k = 512, .batch = 1}};
    assert_int_equal(cost_model_class(&fast, &p, none), CLASS_SHORT);
    assert_int_equal(cost_model_class(&consumer, &p, none), CLASS_MEDIUM);
    assert_int_equal(cost_model_limits(&consumer, &p, GIB).max_launch_flops, 2e11);
    assert_int_equal(cost_model_limits(&consumer, &p, GIB).panel_bytes, 3600000);
    p.whole.type = TYPE_F32;
    assert_int_equal(cost_model_class(&consumer, &p, none), CLASS_SHORT);
    p.whole.m = p.whole.n = p.whole.k = 8192;
    assert_int_equal(cost_model_class(&fast, &p, none), CLASS_LONG);

    const device_rates busy = {giga, giga, giga, giga, 0, 0};
    p.whole.m = p.whole.n = p.whole.k = 215;
    assert_int_equal(cost_model_class(&busy, &p, none), CLASS_SHORT);
    p.whole.m = p.whole.n = p.whole.k = 216;
    assert_int_equal(cost_model_class(&busy, &p, none), CLASS_LONG);
}

enum { CELL = 12, CELL_COUNT = CELL * CELL, CELLS = 200, ARENA_BYTES = CELLS * CELL_COUNT * 8 };

/* A connection's resident cells, and the same in host memory for the reference. */
typedef struct {
    gpublas_handle handle;
    double *resident, model[CELLS * CELL_COUNT];
} arena;

static void open_arena(arena *a, rng *d)
{
    a->handle = daemon_connect(&common_daemon);
    for (int i = 0; i < COUNT_OF(a->model); i++)
        a->model[i] = (double)rng_between(d, -100, 100) / 100;
    assert_ok(gpublas_device_alloc(a->handle, ARENA_BYTES, (void **)&a->resident));
    assert_ok(gpublas_memcpy(a->handle, a->resident, a->model, ARENA_BYTES));
}

/* A gemm or an axpy, which are batched, or a dot product, which is a job. None makes values grow.
 */
static call random_step(rng *d)
{
    const int64_t kind = rng_between(d, 0, 19),
                  n = rng_one_in(d, 4) ? rng_between(d, 1, CELL) : CELL;
    const operand matrix = {.kind = OPERAND_POINTER, .stride = CELL};
    const operand vector = {.kind = OPERAND_POINTER, .stride = 1};
    if (kind == 0)
        return (call){FAMILY_DOT, TYPE_F64, {[PARAM_N] = 1}, {{0, 0}}, {vector, vector, vector}};
    if (kind < 3)
        return (call){FAMILY_AXPY, TYPE_F64, {[PARAM_N] = n * n}, {{0.25, 0}}, {vector, vector}};
    return (call){FAMILY_GEMM,
                  TYPE_F64,
                  {0, LAYOUT_COL, TRANS_NONE, TRANS_NONE, n, CELL, CELL},
                  {{0.05, 0}, {0.95, 0}},
                  {matrix, matrix, matrix}};
}

static void take_step(arena *a, rng *d, int64_t cells)
{
    call queued = random_step(d), reference = queued;
    for (int64_t i = 0, cell = rng_between(d, 0, cells - 1); i < 3; i++) {
        cell = (cell + rng_between(d, 1, (cells - 1) / 2)) % cells;
        if (queued.operands[i].kind == OPERAND_POINTER) {
            queued.operands[i].pointer = (char *)(a->resident + cell * CELL_COUNT);
            reference.operands[i].pointer = (char *)(a->model + cell * CELL_COUNT);
        }
    }
    assert_ok(invoke_gpublas(rng_one_in(d, 200) ? a->handle : gpublas_async(a->handle), &queued));
    invoke_reference(&reference);
}

static void batches_across_connections_keep_each_ones_order(void **state)
{
    static arena arenas[6];
    static double result[CELLS * CELL_COUNT];
    rng d = rng_new(2);
    for (int i = 0; i < COUNT_OF(arenas); i++)
        open_arena(&arenas[i], &d);
    /* With few cells most calls depend on each other, and with many, few do. */
    for (int step = 0; step < 600; step++)
        for (int i = 0; i < COUNT_OF(arenas); i++)
            take_step(&arenas[i], &d, i == 0 ? 12 : i == 1 ? 40 : CELLS);
    for (arena *a = arenas; a < arenas + COUNT_OF(arenas); a++) {
        assert_ok(gpublas_memcpy(a->handle, result, a->resident, ARENA_BYTES));
        for (int i = 0; i < COUNT_OF(result); i++)
            require(fabs(result[i] - a->model[i]) <= 1e-11 * (1 + fabs(a->model[i])),
                    "element %d is %g, not %g", i, result[i], a->model[i]);
        assert_ok(gpublas_close(a->handle));
    }
}

static void small_calls_make_no_request_on_the_socket(void **state)
{
    gpublas_handle h = daemon_connect(&common_daemon);
    double *x = resident_doubles(h, 2, 1), ordinary[2] = {0, 0}, dot = 0;
    const int64_t before = h->connection->requests.sent;
    for (int i = 0; i < 3 * RING_RECORDS; i++)
        assert_ok(gpublas_daxpy(gpublas_async(h), 1, 1, x, 1, x + 1, 1));
    assert_ok(gpublas_daxpy(h, 2, 1, x, 1, ordinary, 1));
    assert_ok(gpublas_ddot(h, 1, x, 1, x + 1, 1, &dot));
    assert_ok(gpublas_free(h, x));
    assert_doubles(ordinary, 1, 769);
    assert_doubles(&dot, 769);
    assert_int_equal(h->connection->requests.sent, before);
    assert_ok(gpublas_close(h));
}

static void an_idle_ring_is_left_alone_until_its_client_calls_again(void **state)
{
    double *x = resident_doubles(common, 1, 1), result;
    for (int round = 0; round < 5; round++) {
        for (int tries = 0; !common->connection->requests.ring.shared->asleep;)
            keep_waiting(&tries, "the daemon to stop looking");
        assert_ok(gpublas_dscal(common, 1, 2, x, 1));
    }
    assert_ok(gpublas_memcpy(common, &result, x, sizeof result));
    assert_doubles(&result, 32);
}

static void memory_is_unpinned_only_between_long_launches(void **state)
{
    enum { SIZE = 6000, LEAST_LENGTH = 20000000 };
    test_daemon d = daemon_start_faulty();
    gpublas_handle hog = daemon_connect(&d), leaver = daemon_connect(&d), h = daemon_connect(&d);
    void *x;
    /* With a zero increment, a call is as long as one likes on hardly any memory. A busy host
     * measures so low a rate that 4 ms of work would still count as short. */
    const int64_t length = max64(info_of(h).dgemm_flops_per_s / 500, LEAST_LENGTH);
    assert_ok(gpublas_device_alloc(hog, 16, &x));
    shared_doubles(leaver, SIZE, 0);
    daemon_set_fault(&d, "hold", true);
    const int64_t before_bytes = info_of(h).used_bytes;
    assert_ok(gpublas_ddot(gpublas_async(hog), length, x, 0, x, 0, (double *)x + 1));
    for (int tries = 0; info_of(h).used_bytes == before_bytes;)
        keep_waiting(&tries, "the long call to start");
    assert_ok(gpublas_close(leaver));
    for (int i = 0; i < 100; i++)
        assert_int_equal(info_of(h).pinned_used_bytes, SIZE * 8);
    daemon_set_fault(&d, "hold", false);
    for (int tries = 0; info_of(h).pinned_used_bytes > 0;)
        keep_waiting(&tries, "the memory to be unpinned");
    assert_ok(gpublas_close(h));
    daemon_end(&d, SIGKILL);
    gpublas_close(hog);
}

/* On a GPU, a call that keeps coming is replayed as a graph. These differ in one argument each. */
static void calls_that_are_repeated_in_turns_keep_their_own_arguments(void **state)
{
    enum { SIZE = 130, COUNT = SIZE * SIZE, REPEATS = 40 };
    double *a = resident_doubles(common, COUNT, 1), *b = resident_doubles(common, COUNT, 3);
    double *c = resident_doubles(common, COUNT, 0), *got = filled(COUNT, -1), wanted = 0;
    const struct {
        double alpha, *a;
        int64_t k;
        gpublas_transpose trans;
    } calls[] = {{1, a, SIZE, GPUBLAS_NO_TRANS},
                 {2, a, SIZE, GPUBLAS_NO_TRANS},
                 {1, b, SIZE, GPUBLAS_NO_TRANS},
                 {1, a, SIZE - 1, GPUBLAS_NO_TRANS},
                 {1, a, SIZE, GPUBLAS_TRANS}};
    for (int round = 0; round < REPEATS * COUNT_OF(calls); round++) {
        const int i = round % COUNT_OF(calls);
        assert_ok(gpublas_dgemm(round % 3 ? common : gpublas_async(common), GPUBLAS_COL_MAJOR,
                                calls[i].trans, GPUBLAS_NO_TRANS, SIZE, SIZE, calls[i].k,
                                calls[i].alpha, calls[i].a, SIZE, a, SIZE, 1, c, SIZE));
        wanted += calls[i].alpha * (double)calls[i].k * (calls[i].a == b ? 3 : 1);
    }
    assert_ok(gpublas_memcpy(common, got, c, COUNT * sizeof *got));
    assert_all(got, COUNT, wanted);
    free(got);
    assert_ok(gpublas_free(common, a));
    assert_ok(gpublas_free(common, b));
    assert_ok(gpublas_free(common, c));
}

static gpublas_status double_four(const double *x, double *y, int64_t incy)
{
    return gpublas_daxpy(common, 4, 2, x, 1, y, incy);
}

/* The library checks a call only in part if it is like the last one. */
static void a_repeated_call_is_still_refused_when_its_arrays_are_wrong(void **state)
{
    double *x = resident_doubles(common, 12, 1), *y = resident_doubles(common, 8, 0), got[8];
    assert_ok(double_four(x, y, 1));
    assert_ok(double_four(x + 8, y + 4, 1));
    assert_fails(double_four(x + 9, y, 1), GPUBLAS_ERR_POINTER, "x is out of range");
    assert_fails(double_four(x, y + 2, 2), GPUBLAS_ERR_POINTER, "y is out of range");
    assert_ok(gpublas_daxpy(common, 4, 3, x, 1, y, 1));
    assert_ok(gpublas_memcpy(common, got, y, sizeof got));
    assert_doubles(got, 5, 5, 5, 5, 2, 2, 2, 2);
    assert_ok(double_four(x, x + 4, 1));
    assert_fails(double_four(x + 1, x + 4, 1), GPUBLAS_ERR_OVERLAP, "overlaps x");
    assert_ok(gpublas_free(common, x));
    assert_fails(double_four(x, x + 4, 1), GPUBLAS_ERR_POINTER, "was freed");

    const double one[] = {1, 0};
    assert_ok(gpublas_zscal(common, 2, one, y, 1));
    assert_fails(gpublas_zscal(common, 2, y + 4, y, 1), GPUBLAS_ERR_ARGUMENT, "alpha is resident");
    assert_fails(gpublas_zscal(common, 2, NULL, y, 1), GPUBLAS_ERR_ARGUMENT, "alpha is NULL");
    assert_ok(gpublas_free(common, y));
}

static void a_device_error_reaches_a_client_that_waits_on_its_ring(void **state)
{
    test_daemon d = daemon_start_faulty();
    gpublas_handle h = daemon_connect(&d);
    double *x = resident_doubles(h, 1, 1);
    daemon_set_fault(&d, "hold", true);
    assert_ok(gpublas_dscal(gpublas_async(h), 1, 2, x, 1));
    daemon_set_fault(&d, "fail", true);
    assert_fails(gpublas_wait(h), GPUBLAS_ERR_DEVICE, "an injected fault");
    assert_int_not_equal(daemon_end(&d, 0), 0);
    gpublas_close(h);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_joins_a_batch_exactly_when_it_is_independent),
        cmocka_unit_test(a_calls_class_follows_the_measured_rates),
        cmocka_unit_test(batches_across_connections_keep_each_ones_order),
        cmocka_unit_test(calls_that_are_repeated_in_turns_keep_their_own_arguments),
        cmocka_unit_test(a_repeated_call_is_still_refused_when_its_arrays_are_wrong),
        cmocka_unit_test(small_calls_make_no_request_on_the_socket),
        cmocka_unit_test(an_idle_ring_is_left_alone_until_its_client_calls_again),
        cmocka_unit_test(memory_is_unpinned_only_between_long_launches),
        cmocka_unit_test(a_device_error_reaches_a_client_that_waits_on_its_ring),
    };
    return cmocka_run_group_tests(tests, start_common, stop_common);
}
