/* The CUDA back end's host code, on machines and with errors that one healthy GPU cannot show. */
#include "tests/support/daemon.h"

#include "client/lib/connection.h"
#include "protocol/os/machine_limits.h"
#include "tests/cuda/control.h"
#include "tests/support/test_case.h"

#include <cublas_v2.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 140, COUNT = SIZE * SIZE }; /* too large for the kernel of small products */

static stand_in_control *control;

static int reset_machine(void **state)
{
    *control = (stand_in_control){.device_count = 1, .memory_bytes = 4 * GIB, .has_pools = true};
    return 0;
}

static void inject(injected_fault fault, int at_call)
{
    control->fault = fault;
    control->calls_to_fault = at_call;
}

static void check_every_routine(const test_daemon *d)
{
    gpublas_handle h = daemon_connect(d);
    rng choices = rng_new(0);
    family_id family;
    element_type type;
    for (int position = 0; next_modelled_routine(&position, &family, &type);) {
        for (int round = 0; round < 6; round++) {
            test_case t = test_case_new(&choices, family, type, (test_case_shape){.most_size = 12});
            memory_kind kinds[MAX_OPERANDS];
            for (int i = 0; i < MAX_OPERANDS; i++)
                kinds[i] = (memory_kind)rng_between(&choices, 0, KIND_COUNT - 1);
            test_case_run(&t, h, kinds);
            test_case_check(&t);
        }
    }
    assert_ok(gpublas_close(h));
}

static void every_thread_uses_the_chosen_device(void **state)
{
    control->device_count = 3;
    test_daemon d = daemon_start_stand_in("--device", "2");
    check_every_routine(&d);
    daemon_stop(&d);
    assert_int_equal(control->devices_used, 1 << 2);
}

static gpublas_status add_product(gpublas_handle h, int64_t size, const double *a, double *c)
{
    return gpublas_dgemm(h, GPUBLAS_COL_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS, size, size, size,
                         1, a, size, a, size, 1, c, size);
}

static void assert_resident(gpublas_handle h, const double *array, int64_t count, double wanted)
{
    double *values = filled(count, -1);
    assert_ok(gpublas_memcpy(h, values, array, count * 8));
    assert_all(values, count, wanted);
    free(values);
}

static void without_cusolver_lapack_is_refused_and_blas_works(void **state)
{
    test_daemon d = daemon_start_stand_in(NULL, NULL);
    gpublas_handle h = daemon_connect(&d);
    double a = 4, c = 1;
    int64_t info = -1;
    assert_fails(gpublas_dpotrf(h, GPUBLAS_COL_MAJOR, GPUBLAS_LOWER, 1, &a, 1, &info),
                 GPUBLAS_ERR_UNSUPPORTED, "dpotrf: LAPACK on the GPU needs cuSOLVER");
    assert_ok(add_product(h, 1, &a, &c));
    assert_doubles(&c, 17);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void a_device_without_pools_works_and_reuses_its_blocks(void **state)
{
    control->has_pools = false;
    test_daemon d = daemon_start_stand_in(NULL, NULL);
    check_every_routine(&d);
    gpublas_handle h = daemon_connect(&d);
    assert_ok(gpublas_free(h, resident_doubles(h, COUNT, 1)));
    const int frees = control->synchronising_frees;
    for (int i = 0; i < 100; i++) {
        void *array;
        assert_ok(gpublas_device_alloc(h, COUNT * sizeof(double), &array));
        assert_resident(h, array, COUNT, 0);
        assert_ok(gpublas_memcpy(h, array, &(double){1}, 8));
        assert_ok(gpublas_free(h, array));
    }
    /* A trim may free the 32 spare blocks meanwhile, but the loop must not free its own. */
    assert_in_range(control->synchronising_frees, frees, frees + 40);

    /* Another program takes the rest, so only the spare blocks can make room. */
    control->taken_bytes = control->memory_bytes;
    assert_resident(h, resident_doubles(h, COUNT - 64, 3), COUNT - 64, 3);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

/* What a call meets, and what its caller must then be told. */
typedef struct {
    injected_fault fault;
    memory_kind kind;
    int size;
    gpublas_status outcome;
} fault_case;

static double *array_of(gpublas_handle h, memory_kind kind, double value)
{
    return kind == KIND_ORDINARY ? filled(COUNT, value)
           : kind == KIND_SHARED ? shared_doubles(h, COUNT, value)
                                 : resident_doubles(h, COUNT, value);
}

/* A refused call has changed nothing, and works when it is made again. */
static void check_case(const test_daemon *d, const fault_case *c)
{
    gpublas_handle h = daemon_connect(d);
    double *a = array_of(h, c->kind, 1), *sum = array_of(h, c->kind, 5);
    inject(c->fault, 1);
    const gpublas_status result = add_product(h, c->size, a, sum);
    require(result == c->outcome && control->calls_to_fault == 0,
            "%s with %d, kind %d: status %d, \"%s\"", c->fault.function, c->fault.result, c->kind,
            result, gpublas_last_error());
    if (result == GPUBLAS_ERR_DEVICE) {
        assert_fails(gpublas_wait(h), GPUBLAS_ERR_LOST, "the connection is dead");
    } else {
        if (result != GPUBLAS_OK) {
            assert_resident(h, sum, COUNT, 5);
            assert_ok(add_product(h, c->size, a, sum));
        }
        assert_resident(h, sum, (int64_t)c->size * c->size, 5 + (double)c->size);
    }
    gpublas_close(h);
    if (c->kind == KIND_ORDINARY) {
        free(a);
        free(sum);
    }
}

static void an_error_that_is_not_sticky_fails_only_its_own_call(void **state)
{
    // clang-format off
    static const fault_case cases[] = {
        {{"cublas", CUBLAS_STATUS_NOT_SUPPORTED},     KIND_ORDINARY, SIZE, GPUBLAS_ERR_UNSUPPORTED},
        {{"cublas", CUBLAS_STATUS_ARCH_MISMATCH},     KIND_SHARED,   SIZE, GPUBLAS_ERR_UNSUPPORTED},
        {{"cublas", CUBLAS_STATUS_ALLOC_FAILED},      KIND_ORDINARY, SIZE, GPUBLAS_ERR_NO_MEMORY},
        {{"cublas", CUBLAS_STATUS_INTERNAL_ERROR},    KIND_SHARED,   SIZE, GPUBLAS_ERR_SYSTEM},
        {{"cublas", CUBLAS_STATUS_EXECUTION_FAILED},  KIND_RESIDENT, SIZE, GPUBLAS_ERR_DEVICE},
        {{"cudaMemcpyAsync", cudaErrorInvalidValue},  KIND_ORDINARY, SIZE, GPUBLAS_ERR_SYSTEM},
        {{"cudaMemcpyAsync", cudaErrorInvalidValue},  KIND_SHARED,   SIZE, GPUBLAS_ERR_SYSTEM},
        {{"launch", cudaErrorMemoryAllocation},       KIND_RESIDENT, 8,    GPUBLAS_ERR_DEVICE},
        /* The daemon has another way to do each of these. */
        {{"launch", cudaErrorNoKernelImageForDevice}, KIND_RESIDENT, 8,    GPUBLAS_OK},
        {{"cudaEventRecord", cudaErrorInvalidValue},  KIND_SHARED,   SIZE, GPUBLAS_OK},
        {{"cudaHostRegister", cudaErrorInvalidValue}, KIND_ORDINARY, SIZE, GPUBLAS_OK},
    };
    // clang-format on
    test_daemon d = daemon_start_stand_in(NULL, NULL);
    gpublas_handle other = daemon_connect(&d);
    double *a = resident_doubles(other, COUNT, 1), *sum = resident_doubles(other, COUNT, 0);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        check_case(&d, &cases[i]);
        assert_ok(add_product(other, SIZE, a, sum));
        assert_resident(other, sum, COUNT, (i + 1) * SIZE);
    }
    assert_ok(gpublas_close(other));
    daemon_stop(&d);
}

static void a_refused_queued_call_keeps_the_connection_and_skips_the_rest(void **state)
{
    test_daemon d = daemon_start_stand_in(NULL, NULL);
    gpublas_handle h = daemon_connect(&d), queue = gpublas_async(h);
    const int64_t size = 400; /* too long for a batch */
    double *a = resident_doubles(h, size * size, 1), *sum = resident_doubles(h, size * size, 0);
    inject((injected_fault){"cublas", CUBLAS_STATUS_NOT_SUPPORTED}, 3);
    for (int i = 0; i < 6; i++)
        add_product(queue, size, a, sum);
    assert_fails(gpublas_wait(queue), GPUBLAS_ERR_UNSUPPORTED, "dgemm: an error on the GPU");
    assert_resident(h, sum, size * size, 2 * (double)size);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void a_chain_that_is_refused_is_tried_again_and_runs_once(void **state)
{
    test_daemon d = daemon_start_stand_in(NULL, NULL);
    gpublas_handle h = daemon_connect(&d);
    double *x = resident_doubles(h, 8, 0);
    inject((injected_fault){"launch", cudaErrorNoKernelImageForDevice}, 2);
    for (int i = 0; i < 40; i++)
        assert_ok(gpublas_map(gpublas_async(h), GPUBLAS_MAP_ADD, GPUBLAS_F64, 1, 1, 8, x, 0, 0, 1,
                              NULL, 0, 0, 0, x, 0, 0, 1, 1, 0, 0));
    assert_resident(h, x, 8, 40);
    assert_int_equal(control->calls_to_fault, 0);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void a_buffer_that_cannot_be_zeroed_is_not_handed_out(void **state)
{
    test_daemon d = daemon_start_stand_in(NULL, NULL);
    gpublas_handle h = daemon_connect(&d);
    void *array;
    inject((injected_fault){"launch", cudaErrorLaunchOutOfResources}, 1);
    assert_fails(gpublas_device_alloc(h, 64, &array), GPUBLAS_ERR_UNSUPPORTED, "launching");
    assert_int_equal(info_of(h).used_bytes, 0);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void a_sticky_error_ends_the_daemon(void **state)
{
    enum { UNLISTED = 226 }; /* cudaErrorContained, which older toolkits do not have */
    // clang-format off
    static const fault_case cases[] = {
        {{"execution", 0, cudaErrorIllegalAddress},        KIND_ORDINARY, SIZE, GPUBLAS_ERR_DEVICE},
        {{"execution", 0, cudaErrorIllegalAddress},        KIND_RESIDENT, 8,    GPUBLAS_ERR_DEVICE},
        {{"cublas", 0, cudaErrorLaunchFailure},            KIND_SHARED,   SIZE, GPUBLAS_ERR_DEVICE},
        {{"launch", UNLISTED, UNLISTED},                   KIND_RESIDENT, 8,    GPUBLAS_ERR_DEVICE},
        {{"cudaMemcpyAsync", cudaErrorECCUncorrectable},   KIND_SHARED,   SIZE, GPUBLAS_ERR_DEVICE},
        {{"cudaEventQuery", cudaErrorInvalidValue},        KIND_SHARED,   SIZE, GPUBLAS_ERR_DEVICE},
    };
    // clang-format on
    for (int i = 0; i < COUNT_OF(cases); i++) {
        reset_machine(state);
        test_daemon d = daemon_start_stand_in(NULL, NULL);
        check_case(&d, &cases[i]);
        const int outcome = daemon_end(&d, 0);
        assert_true(WIFEXITED(outcome) && WEXITSTATUS(outcome) == 1);
    }
}

static void an_error_at_the_start_falls_back_to_the_cpu_and_says_why(void **state)
{
    static const struct {
        injected_fault fault;
        const char *note;
    } cases[] = {
        {{"cublasCreate", CUBLAS_STATUS_NOT_INITIALIZED}, "starting cuBLAS"},
        {{"cudaHostAlloc", cudaErrorMemoryAllocation}, "making a stream"},
        {{"launch", cudaErrorNoKernelImageForDevice}, "launching a kernel"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        inject(cases[i].fault, 2);
        test_daemon d = daemon_start_stand_in("--backend", "auto");
        gpublas_handle h = daemon_connect(&d);
        const gpublas_info info = info_of(h);
        assert_string_equal(info.backend, "cpu");
        require(strstr(info.backend_note, cases[i].note), "the note is %s", info.backend_note);
        assert_ok(gpublas_close(h));
        daemon_stop(&d);
    }
}

static daemon_health health_of(const test_daemon *d)
{
    gpublas_handle h = daemon_connect(d);
    request_queue *x = &h->connection->requests;
    failure error;
    assert_int_equal(request_queue_request(x, &(request){.op = REQUEST_HEALTH}, -1, &error),
                     STATUS_OK);
    const daemon_health health = x->answer.health;
    assert_ok(gpublas_close(h));
    return health;
}

static void the_headroom_is_left_after_warming_up(void **state)
{
    test_daemon d = daemon_start_stand_in(NULL, NULL);
    assert_true(control->taken_bytes > 512 * MIB);
    assert_int_equal(health_of(&d).device_limit_bytes,
                     control->memory_bytes - control->taken_bytes - 512 * MIB);
    daemon_stop(&d);
}

static void an_integrated_gpus_quotas_fit_in_the_ram_together(void **state)
{
    const int64_t ram_bytes = machine_usable_ram_bytes();
    char most[32];
    snprintf(most, sizeof most, "%lld", (long long)ram_bytes / 4 * 3);
    for (int is_raised = 0; is_raised < 2; is_raised++) {
        control->is_integrated = true;
        control->memory_bytes = ram_bytes;
        test_daemon d = daemon_start_stand_in(is_raised ? "--device-memory" : NULL, most);
        const daemon_health h = health_of(&d);
        assert_in_range(h.device_limit_bytes + h.pinned_limit_bytes + h.inline_limit_bytes,
                        ram_bytes - KIB, ram_bytes);
        assert_int_equal(h.device_limit_bytes, is_raised ? ram_bytes / 4 * 3 : ram_bytes / 2);
        daemon_stop(&d);
    }
}

static void cached_memory_goes_back_while_small_calls_go_on(void **state)
{
    test_daemon d = daemon_start_stand_in(NULL, NULL);
    gpublas_handle h = daemon_connect(&d);
    const int64_t before_bytes = control->taken_bytes;
    void *array;
    assert_ok(gpublas_device_alloc(h, 16 * MIB, &array));
    assert_ok(gpublas_free(h, array));
    assert_int_equal(control->taken_bytes, before_bytes + 16 * MIB);
    for (int tries = 0; control->taken_bytes > before_bytes + MIB; usleep(100000)) {
        require(++tries < 600, "the memory is still cached");
        assert_ok(gpublas_free(h, resident_doubles(h, COUNT, 1)));
    }
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void a_repeated_call_becomes_a_graph_unless_that_fails(void **state)
{
    enum { REPEATS = 20 };
    static const char *const steps[] = {"cudaStreamBeginCapture", "cudaStreamEndCapture",
                                        "cudaGraphNodeGetType", "cudaGraphInstantiate", "nothing"};
    test_daemon d = daemon_start_stand_in(NULL, NULL);
    gpublas_handle h = daemon_connect(&d);
    double *a = resident_doubles(h, COUNT, 1);
    for (int i = 0; i < COUNT_OF(steps); i++) {
        injected_fault fault = {.result = cudaErrorMemoryAllocation};
        snprintf(fault.function, sizeof fault.function, "%s", steps[i]);
        inject(fault, 1);
        double *sum = resident_doubles(h, COUNT, 0);
        for (int repeat = 0; repeat < REPEATS; repeat++)
            assert_ok(add_product(h, SIZE, a, sum));
        assert_resident(h, sum, COUNT, REPEATS * SIZE);
        assert_int_equal(control->graph_launches > 0, i == COUNT_OF(steps) - 1);
    }
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
    assert_int_equal(control->graphs, 0);
}

static test_daemon start_emulating(const char *quota_flag)
{
    if (CUBLAS_VERSION < STAND_IN_EMULATING_VERSION)
        skip();
    control->can_emulate = true;
    control->memory_bytes = 8 * GIB;
    return daemon_start_stand_in("--fp64=emulated", quota_flag);
}

static void emulation_takes_its_scratch_from_the_quota(void **state)
{
    /* The quota is small because the test fills it, and TSan needs several times as much. */
    test_daemon d = start_emulating("--user-memory=1G");
    gpublas_handle h = daemon_connect(&d);
    assert_int_equal(info_of(h).emulated_from, 1);
    int before = control->emulated_products;
    check_every_routine(&d);
    assert_true(control->emulated_products > before + 50);

    /* With too little left for the scratch, the product is native. */
    void *rest;
    assert_ok(gpublas_device_alloc(h, info_of(h).resident_quota_bytes - MIB, &rest));
    before = control->emulated_products;
    double a = 2, c = 1;
    assert_ok(add_product(h, 1, &a, &c));
    assert_doubles(&c, 5);
    assert_int_equal(control->emulated_products, before);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

/* The quota has room for the scratch of only a few products. */
static void a_queue_of_emulated_products_holds_the_scratch_of_one(void **state)
{
    enum { EDGE = 512, ELEMENTS = EDGE * EDGE, CALLS = 8 };
    test_daemon d = start_emulating("--user-memory=600M");
    gpublas_handle h = daemon_connect(&d);
    double *a = resident_doubles(h, ELEMENTS, 1), *c = resident_doubles(h, ELEMENTS, 0);
    const int before = control->emulated_products;
    for (int i = 0; i < CALLS; i++)
        assert_ok(add_product(gpublas_async(h), EDGE, a, c));
    assert_resident(h, c, ELEMENTS, CALLS * EDGE);
    assert_int_equal(control->emulated_products, before + CALLS);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

int main(void)
{
    const int file = memfd_create("stand-in", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    setenv(STAND_IN_VARIABLE, path, 1);
    control = ftruncate(file, sizeof *control) == 0
                  ? mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                  : MAP_FAILED;
    if (control == MAP_FAILED)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_thread_uses_the_chosen_device, reset_machine),
        cmocka_unit_test_setup(without_cusolver_lapack_is_refused_and_blas_works, reset_machine),
        cmocka_unit_test_setup(a_device_without_pools_works_and_reuses_its_blocks, reset_machine),
        cmocka_unit_test_setup(an_error_that_is_not_sticky_fails_only_its_own_call, reset_machine),
        cmocka_unit_test_setup(a_refused_queued_call_keeps_the_connection_and_skips_the_rest,
                               reset_machine),
        cmocka_unit_test_setup(a_chain_that_is_refused_is_tried_again_and_runs_once, reset_machine),
        cmocka_unit_test_setup(a_buffer_that_cannot_be_zeroed_is_not_handed_out, reset_machine),
        cmocka_unit_test_setup(a_repeated_call_becomes_a_graph_unless_that_fails, reset_machine),
        cmocka_unit_test_setup(emulation_takes_its_scratch_from_the_quota, reset_machine),
        cmocka_unit_test_setup(a_queue_of_emulated_products_holds_the_scratch_of_one,
                               reset_machine),
        cmocka_unit_test_setup(a_sticky_error_ends_the_daemon, reset_machine),
        cmocka_unit_test_setup(an_error_at_the_start_falls_back_to_the_cpu_and_says_why,
                               reset_machine),
        cmocka_unit_test_setup(the_headroom_is_left_after_warming_up, reset_machine),
        cmocka_unit_test_setup(an_integrated_gpus_quotas_fit_in_the_ram_together, reset_machine),
        cmocka_unit_test_setup(cached_memory_goes_back_while_small_calls_go_on, reset_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
