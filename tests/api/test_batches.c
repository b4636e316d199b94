/* Large batches of small products that differ in shape and precision. */
#include "tests/support/daemon.h"
#include "tests/support/invoke.h"
#include "tests/support/random_call.h"

#include <stdlib.h>

enum { MOST_CALLS = 200, CONNECTIONS = 6, CALLS_EACH = 100 };

/* A connection's independent products of small integers, whose results are exact. Their operands
 * lie one after another, in `model` as in `resident`. */
typedef struct {
    gpublas_handle handle;
    int count;
    call calls[MOST_CALLS];
    int64_t starts[3 * MOST_CALLS + 1];
    char *model, *resident;
} products;

static int64_t products_bytes(const products *p)
{
    return p->starts[INT64_C(3) * p->count];
}

static void add_product(products *p, rng *d, family_id family, int64_t most_size)
{
    const element_type type = (element_type)rng_between(d, TYPE_F32, TYPE_C128);
    call *c = &p->calls[p->count];
    *c = random_call(d, family, type, (test_case_shape){.least_size = 1, .most_size = most_size});
    int64_t *starts = &p->starts[INT64_C(3) * p->count++];
    footprint f;
    assert_int_equal(validate_call(c, &f, &(failure){0}), STATUS_OK);
    for (int i = 0; i < 3; i++)
        starts[i + 1] = starts[i] + (region_span_bytes(&f.operands[i].region) / 16 + 2) * 16;
}

/* A call that is not a single product becomes a job, as do the calls that follow it closely. This
 * changes the first `count` calls so that none does. */
static void avoid_jobs(products *p, int count)
{
    for (call *c = p->calls; c < p->calls + count; c++) {
        if (c->scalars[0].re == 0)
            c->scalars[0].re = 2;
        if (c->family == FAMILY_GEMV && c->params[PARAM_LAYOUT] == LAYOUT_ROW &&
            c->params[PARAM_TRANS_A] == TRANS_CONJ)
            c->params[PARAM_TRANS_A] = TRANS_PLAIN;
    }
}

static void upload_products(products *p, const test_daemon *daemon, rng *d)
{
    p->model = malloc((size_t)products_bytes(p));
    for (int i = 0; i < 3 * p->count; i++) {
        const element_type real = type_real(p->calls[i / 3].type);
        for (int64_t at = p->starts[i]; at < p->starts[i + 1]; at += type_bytes(real))
            scalar_store(p->model + at, real, (scalar){(double)rng_between(d, -3, 3), 0});
    }
    p->handle = daemon_connect(daemon);
    assert_ok(gpublas_device_alloc(p->handle, products_bytes(p), (void **)&p->resident));
    assert_ok(gpublas_memcpy(p->handle, p->resident, p->model, products_bytes(p)));
}

static void queue_products(products *p)
{
    for (int n = 0; n < p->count; n++) {
        call reference = p->calls[n];
        for (int i = 0; i < 3; i++) {
            reference.operands[i].pointer = p->model + p->starts[3 * n + i];
            p->calls[n].operands[i].pointer = p->resident + p->starts[3 * n + i];
        }
        assert_ok(invoke_gpublas(gpublas_async(p->handle), &p->calls[n]));
        invoke_reference(&reference);
    }
}

static void check_products(const products *p)
{
    char *result = malloc((size_t)products_bytes(p));
    assert_ok(gpublas_memcpy(p->handle, result, p->resident, products_bytes(p)));
    for (int i = 0; i < 3 * p->count; i++) {
        const element_type real = type_real(p->calls[i / 3].type);
        for (int64_t at = p->starts[i]; at < p->starts[i + 1]; at += type_bytes(real))
            require(scalar_load(result + at, real).re == scalar_load(p->model + at, real).re,
                    "call %d, a %s, is wrong at byte %d of operand %d", i / 3,
                    call_name(&p->calls[i / 3]), (int)(at - p->starts[i]), i % 3);
    }
    free(result);
}

static void close_products(products *p)
{
    gpublas_close(p->handle);
    free(p->model);
    p->count = 0;
}

/* While the device is held, calls pile up, so the batches that follow are large and mixed. */
static void a_batch_may_mix_shapes_precisions_and_transposes(void **state)
{
    static products p;
    test_daemon daemon = daemon_start_faulty();
    rng d = rng_new(3);
    while (p.count < MOST_CALLS)
        add_product(&p, &d, rng_one_in(&d, 4) ? FAMILY_GEMV : FAMILY_GEMM, 40);
    avoid_jobs(&p, MOST_CALLS / 2);
    upload_products(&p, &daemon, &d);
    daemon_set_fault(&daemon, "hold", true);
    queue_products(&p);
    daemon_set_fault(&daemon, "hold", false);
    check_products(&p);
    assert_in_range(daemon_largest_batch(&daemon), 20, MOST_CALLS);
    close_products(&p);
    daemon_stop(&daemon);
}

/* The executor is frozen while the connections post their calls, so it finds them all at once. */
static void queue_in_one_turn(products all[CONNECTIONS], const test_daemon *daemon, rng *d,
                              int64_t most_size, const char *fault)
{
    for (products *p = all; p < all + CONNECTIONS; p++) {
        while (p->count < CALLS_EACH)
            add_product(p, d, FAMILY_GEMM, most_size);
        avoid_jobs(p, CALLS_EACH);
        upload_products(p, daemon, d);
    }
    daemon_set_fault(daemon, "freeze", true);
    if (fault)
        daemon_set_fault(daemon, fault, true);
    for (products *p = all; p < all + CONNECTIONS; p++)
        queue_products(p);
    daemon_set_fault(daemon, "freeze", false);
}

/* On a GPU, batches of this size have a kernel of their own. */
static void a_turn_with_very_many_calls_launches_them_in_several_batches(void **state)
{
    static products all[CONNECTIONS];
    test_daemon daemon = daemon_start_faulty();
    rng d = rng_new(4);
    queue_in_one_turn(all, &daemon, &d, 100, NULL);
    for (products *p = all; p < all + CONNECTIONS; p++) {
        check_products(p);
        close_products(p);
    }
    assert_in_range(daemon_largest_batch(&daemon), CALLS_EACH, 4 * CALLS_EACH);
    daemon_stop(&daemon);
}

static void a_launch_that_fails_within_a_turn_leaves_no_wrong_result(void **state)
{
    static products all[CONNECTIONS];
    test_daemon daemon = daemon_start_faulty();
    rng d = rng_new(5);
    int right = 0, failed = 0;
    for (int round = 0; round < 24; round++) {
        const char *fault = round % 2 ? "refuse" : "error";
        queue_in_one_turn(all, &daemon, &d, 6, fault);
        gpublas_status results[CONNECTIONS];
        for (int i = 0; i < CONNECTIONS; i++)
            results[i] = gpublas_wait(all[i].handle);
        daemon_set_fault(&daemon, fault, false);
        for (int i = 0; i < CONNECTIONS; i++) {
            if (results[i] == GPUBLAS_OK)
                check_products(&all[i]);
            ++*(results[i] == GPUBLAS_OK ? &right : &failed);
            close_products(&all[i]);
        }
    }
    assert_true(right > 0 && failed > 0);
    daemon_stop(&daemon);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_may_mix_shapes_precisions_and_transposes),
        cmocka_unit_test(a_turn_with_very_many_calls_launches_them_in_several_batches),
        cmocka_unit_test(a_launch_that_fails_within_a_turn_leaves_no_wrong_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
