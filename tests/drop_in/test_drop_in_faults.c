/* The drop-in BLAS, with every call offloaded, when the daemon or the program misbehaves. */
#include "tests/support/daemon.h"

#include "client/blas/daemon_link.h"
#include "client/blas/loaded_objects.h"
#include "client/blas/offload.h"
#include "client/blas/scalapack/panel_memory.h"
#include "protocol/os/backoff.h"
#include "tests/support/lapack_case.h"
#include "tests/support/test_case.h"

#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 180, COUNT = SIZE * SIZE, THREADS = 16 };

/* As the drop-in defines them, whose integers are whole words. */
void cblas_dgemm(int, int, int, int64_t, int64_t, int64_t, double, void *, int64_t, void *, int64_t,
                 double, void *, int64_t);
void cblas_dsyrk(int, int, int, int64_t, int64_t, double, void *, int64_t, double, void *, int64_t);
void cblas_dtrsm(int, int, int, int, int, int64_t, int64_t, double, void *, int64_t, void *,
                 int64_t);
void cblas_dswap(int64_t, void *, int64_t, void *, int64_t);
void cblas_dcopy(int64_t, void *, int64_t, void *, int64_t);

/* The linker puts these around each offload, and each write to an output. */
// NOLINTBEGIN(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__typeof__(offload_call) __real_offload_call, __wrap_offload_call;
__typeof__(daemon_link_call) __real_daemon_link_call, __wrap_daemon_link_call;
__typeof__(transfer_scatter) __real_transfer_scatter, __wrap_transfer_scatter;

static _Thread_local route_reason last_reason;
static _Atomic int64_t last_units;
static _Atomic route_reason last_link_reason;
static pid_t victim;
static int fatal_signal;
static atomic_int units_to_live;

route_reason __wrap_offload_call(routed_call *r)
{
    return last_reason = __real_offload_call(r);
}

route_reason __wrap_daemon_link_call(const call *c, const void *const scalars[SCALAR_COUNT],
                                     output_record *record, const atomic_bool *is_cancelled)
{
    const route_reason result = __real_daemon_link_call(c, scalars, record, is_cancelled);
    last_units = record->count;
    last_link_reason = result;
    return result;
}

void __wrap_transfer_scatter(const transfer *t, int index, rect part, const char *packed)
{
    if (atomic_fetch_sub(&units_to_live, 1) == 1) {
        kill(victim, fatal_signal);
        waitid(P_PID, (id_t)victim, &(siginfo_t){0}, WEXITED | WSTOPPED | WNOWAIT);
    }
    __real_transfer_scatter(t, index, part, packed);
}
// NOLINTEND(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Makes a staged product that depends on `factor`. Returns how it was routed, or REASON_COUNT if it
 * is wrong. It makes no cmocka call, so any thread or child may use it. */
static route_reason multiply(double factor)
{
    double *a = filled(COUNT, factor), *b = filled(COUNT, 2), *c = filled(COUNT, 7);
    last_reason = REASON_NO_DAEMON;
    cblas_dgemm(LAYOUT_COL, TRANS_NONE, TRANS_NONE, SIZE, SIZE, SIZE, 1, a, SIZE, b, SIZE, 1, c,
                SIZE);
    bool is_right = true;
    for (int i = 0; i < COUNT; i++)
        is_right &= c[i] == 2 * factor * SIZE + 7;
    free(a);
    free(b);
    free(c);
    return is_right ? last_reason : REASON_COUNT;
}

static test_daemon adopt(test_daemon d)
{
    setenv("GPUBLAS_SERVER", d.socket, 1);
    for (int tries = 0;; keep_waiting(&tries, "the drop-in to use the daemon again")) {
        const route_reason f = multiply(1);
        assert_int_not_equal(f, REASON_COUNT);
        if (f == REASON_OFFLOADED)
            return d;
    }
}

static void run_case(const test_case *t)
{
    const int64_t *p = t->call.params;
    const operand *o = t->call.operands;
    const double alpha = t->call.scalars[SCALAR_ALPHA].re, beta = t->call.scalars[SCALAR_BETA].re;
    const int layout = (int)p[PARAM_LAYOUT], trans = (int)p[PARAM_TRANS_A],
              uplo = (int)p[PARAM_UPLO];
    if (t->call.family == FAMILY_GEMM)
        cblas_dgemm(layout, trans, (int)p[PARAM_TRANS_B], p[PARAM_M], p[PARAM_N], p[PARAM_K], alpha,
                    o[0].pointer, o[0].stride, o[1].pointer, o[1].stride, beta, o[2].pointer,
                    o[2].stride);
    else if (t->call.family == FAMILY_SYRK)
        cblas_dsyrk(layout, uplo, trans, p[PARAM_N], p[PARAM_K], alpha, o[0].pointer, o[0].stride,
                    beta, o[1].pointer, o[1].stride);
    else if (t->call.family == FAMILY_TRSM)
        cblas_dtrsm(layout, (int)p[PARAM_SIDE], uplo, trans, (int)p[PARAM_DIAG], p[PARAM_M],
                    p[PARAM_N], alpha, o[0].pointer, o[0].stride, o[1].pointer, o[1].stride);
    else
        cblas_dswap(p[PARAM_N], o[0].pointer, o[0].stride, o[1].pointer, o[1].stride);
}

/* The same call each time. */
static test_case in_place_case(family_id family, int64_t size)
{
    for (rng d = rng_new((unsigned short)family);;) {
        test_case t = test_case_new(&d, family, TYPE_F64,
                                    (test_case_shape){.least_size = size, .most_size = size});
        if (t.footprint.effect == EFFECT_FULL && t.footprint.operands[t.footprint.count - 1].read &&
            t.call.operands[0].stride != 0 && t.call.operands[1].stride != 0)
            return t;
        for (int i = 0; i < t.footprint.count; i++) {
            free(t.arrays[i].actual);
            free(t.arrays[i].expected);
        }
    }
}

/* Gives the number of units that had come back. With `units` 0 the daemon lives. */
static int64_t run_and_lose(family_id family, int64_t size, int units, int signal_number)
{
    test_daemon d = adopt(daemon_start("--device-memory", "256K", NULL));
    test_case t = in_place_case(family, size);
    victim = d.pid;
    fatal_signal = signal_number;
    units_to_live = units;
    run_case(&t);
    test_case_check(&t);
    daemon_end(&d, SIGKILL);
    return last_units;
}

static void the_result_is_right_after_whichever_unit_the_daemon_dies(void **state)
{
    const struct {
        family_id family;
        int64_t size;
    } cases[] = {{FAMILY_GEMM, 220}, {FAMILY_SYRK, 260}, {FAMILY_TRSM, 220}, {FAMILY_SWAP, 1500}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const int64_t all = run_and_lose(cases[i].family, cases[i].size, 0, SIGKILL);
        assert_int_equal(last_reason, REASON_OFFLOADED);
        assert_in_range(all, 3, 40);
        int partial_results = 0;
        for (int units = 1; units <= all; units++)
            partial_results += run_and_lose(cases[i].family, cases[i].size, units, SIGKILL) < all;
        assert_true(partial_results > 0);
    }
}

/* Each routine loses its daemon after a random unit, and at least half of them in mid-result. */
static void a_call_of_lapack_is_right_whenever_the_daemon_dies(void **state)
{
    rng choices = rng_new(17);
    int partial_results = 0;
    fatal_signal = SIGKILL;
    for (lapack_variant variant = 0; variant < VARIANT_COUNT; variant++) {
        test_daemon d = adopt(daemon_start("--pinned-memory", "1M", NULL));
        lapack_case *c = lapack_case_new(variant, 260, &choices);
        any_function *function = entry_named(lapack_case_symbol(variant))->stub;
        last_link_reason = REASON_NO_DAEMON;
        units_to_live = 0;
        assert_true(lapack_case_passes(c, function));
        assert_int_equal(last_link_reason, REASON_OFFLOADED);
        const int all = -units_to_live;
        victim = d.pid;
        units_to_live = (int)rng_between(&choices, 1, max64(all / 3, 1));
        assert_true(lapack_case_passes(c, function));
        partial_results += last_link_reason == REASON_LOST && last_units > 0;
        lapack_case_free(c);
        daemon_end(&d, SIGKILL);
    }
    assert_in_range(partial_results, VARIANT_COUNT / 2, VARIANT_COUNT);
}

static void a_daemon_that_hangs_in_mid_call_is_given_up(void **state)
{
    assert_true(run_and_lose(FAMILY_GEMM, 300, 1, SIGSTOP) > 0);
    assert_int_equal(last_reason, REASON_LOST);
}

static void after_a_loss_it_backs_off(void **state)
{
    test_daemon d = adopt(daemon_start(NULL)), next = daemon_start(NULL);
    daemon_end(&d, SIGKILL);
    const int64_t start_us = clock_us();
    assert_int_equal(multiply(2), REASON_LOST);
    adopt(next);
    assert_true(clock_us() - start_us >= 250000);
    daemon_stop(&next);
}

static void a_restarted_daemon_gets_the_very_next_call(void **state)
{
    test_daemon old = adopt(daemon_start(NULL)), fresh = daemon_start(NULL);
    daemon_stop(&old);
    setenv("GPUBLAS_SERVER", fresh.socket, 1);
    assert_int_equal(multiply(2), REASON_OFFLOADED);
    daemon_stop(&fresh);
}

static void a_full_daemon_leaves_the_call_to_the_cpu(void **state)
{
    test_daemon d = daemon_start("--pinned-memory", "16K", "--inline-memory", "16K", NULL);
    setenv("GPUBLAS_SERVER", d.socket, 1);
    for (int tries = 0; multiply(2) != REASON_REFUSED;)
        keep_waiting(&tries, "the call to be refused");
    daemon_stop(&d);
}

static void a_device_error_leaves_the_call_to_the_cpu(void **state)
{
    test_daemon d = adopt(daemon_start_faulty());
    daemon_set_fault(&d, "fail", true);
    assert_int_equal(multiply(2), REASON_LOST);
    daemon_end(&d, 0);
}

static void *multiply_often(void *context)
{
    int *offloaded = context;
    for (int i = 0; i < 6; i++)
        *offloaded +=
            multiply((double)((uintptr_t)context % 1009 + (unsigned)i)) == REASON_OFFLOADED;
    return NULL;
}

static void sixteen_threads_are_all_right(void **state)
{
    test_daemon d = adopt(daemon_start(NULL));
    pthread_t threads[THREADS];
    int offloaded[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, multiply_often, &offloaded[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(offloaded[i], 6);
    }
    daemon_stop(&d);
}

static void a_fork_in_another_threads_call_leaves_both_sides_right(void **state)
{
#ifdef __SANITIZE_THREAD__
    skip(); /* it lets no child of a threaded program start threads */
#endif
    test_daemon d = adopt(daemon_start_faulty());
    gpublas_handle h = daemon_connect(&d);
    pthread_t thread;
    int offloaded = 0, outcome = -1;
    daemon_set_fault(&d, "hold", true);
    assert_int_equal(pthread_create(&thread, NULL, multiply_often, &offloaded), 0);
    for (int tries = 0; info_of(h).used_bytes == 0;)
        keep_waiting(&tries, "the call to start");
    const pid_t child = fork();
    if (child == 0)
        _exit(multiply(5) != REASON_OFFLOADED);
    daemon_set_fault(&d, "hold", false);
    pthread_join(thread, NULL);
    waitpid(child, &outcome, 0);
    assert_int_equal(outcome, 0);
    assert_int_equal(offloaded, 6);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static atomic_int alarms;

static void count_alarm(int number)
{
    alarms++;
}

static void signals_do_not_disturb_a_call(void **state)
{
    test_daemon d = adopt(daemon_start(NULL));
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_alarm}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL);
    while (alarms < 200)
        assert_int_equal(multiply(alarms), REASON_OFFLOADED);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    daemon_stop(&d);
}

static sigjmp_buf before_the_call;

static void jump_back(int number)
{
    siglongjmp(before_the_call, 1);
}

/* Multiplies until an alarm comes, and then takes the arrays away from whoever still uses them. */
static void multiply_until_alarm(int64_t size, int alarm_us)
{
    const size_t bytes = (size_t)(2 * size * size) * sizeof(double);
    double *a = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = jump_back}, NULL);
    if (sigsetjmp(before_the_call, true) == 0) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, alarm_us}}, NULL);
        for (;;)
            cblas_dgemm(LAYOUT_COL, TRANS_NONE, TRANS_NONE, size, size, size, 1, a, size, a, size,
                        1, a + size * size, size);
    }
    munmap(a, bytes);
}

static void a_handler_may_jump_out_of_a_call_at_any_moment(void **state)
{
#ifdef __SANITIZE_THREAD__
    skip(); /* It runs handlers later, inside its own functions, which a jump must not leave. */
#endif
    test_daemon d = adopt(daemon_start(NULL));
    for (int round = 0; round < 60; round++) {
        multiply_until_alarm(round % 3 ? 500 : 8, 50 + 4 * round * round);
        int cancellation;
        pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &cancellation);
        assert_int_equal(cancellation, PTHREAD_CANCEL_ENABLE);
        assert_int_equal(multiply(round), REASON_OFFLOADED);
    }
    daemon_stop(&d);
}

static void a_jump_does_not_wait_for_the_daemon(void **state)
{
#ifdef __SANITIZE_THREAD__
    skip();
#endif
    test_daemon d = adopt(daemon_start_faulty());
    daemon_set_fault(&d, "hold", true);
    multiply_until_alarm(SIZE, 50000);
    daemon_set_fault(&d, "hold", false);
    assert_int_equal(multiply(2), REASON_OFFLOADED);
    daemon_stop(&d);
}

static void a_jump_may_leave_a_call_of_lapack(void **state)
{
#ifdef __SANITIZE_THREAD__
    skip();
#endif
    test_daemon d = adopt(daemon_start_faulty());
    rng choices = rng_new(18);
    lapack_case *c = lapack_case_new(VARIANT_GESV, SIZE, &choices);
    any_function *dgesv = entry_named("dgesv_")->stub;
    assert_true(lapack_case_passes(c, dgesv));
    daemon_set_fault(&d, "block", true);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = jump_back}, NULL);
    if (sigsetjmp(before_the_call, true) == 0) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 200000}}, NULL);
        lapack_case_passes(c, dgesv);
        require(false, "the call has returned");
    }
    daemon_set_fault(&d, "block", false);
    assert_true(lapack_case_passes(c, dgesv));
    assert_int_equal(last_link_reason, REASON_OFFLOADED);
    lapack_case_free(c);
    daemon_stop(&d);
}

static void a_program_may_close_every_descriptor_and_use_their_numbers(void **state)
{
    test_daemon d = adopt(daemon_start(NULL));
    const int saved = fcntl(STDIN_FILENO, F_DUPFD, 200);
    for (int fd = 3; fd < 200; fd++)
        close(fd);
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    assert_int_equal(write(ends[1], "ab", 2), 2);
    close(STDIN_FILENO);
    assert_int_equal(multiply(2), REASON_OFFLOADED);
    assert_int_equal(fcntl(STDIN_FILENO, F_GETFD), -1);
    assert_int_equal(read(ends[0], (char[8]){0}, 8), 2);
    assert_int_equal(close(ends[0]) | close(ends[1]), 0);
    dup2(saved, STDIN_FILENO);
    daemon_stop(&d);
}

static void errno_and_the_floating_point_environment_stay(void **state)
{
    test_daemon d = adopt(daemon_start(NULL));
    double x = 3, y = 0;
    for (int round = 0; round < 3; round++) { /* with a daemon, a lost one, and none */
        feclearexcept(FE_ALL_EXCEPT);
        feraiseexcept(FE_DIVBYZERO);
        errno = EDOM;
        cblas_dcopy(1, &x, 1, &y, 1);
        assert_int_equal(errno, EDOM);
        assert_int_equal(fetestexcept(FE_ALL_EXCEPT), FE_DIVBYZERO);
        assert_doubles(&y, 3);
        if (round == 0)
            daemon_end(&d, SIGKILL);
    }
}

static void directed_rounding_and_overlapping_operands_stay_local(void **state)
{
    test_daemon d = adopt(daemon_start(NULL));
    fesetround(FE_UPWARD);
    assert_int_equal(multiply(2), REASON_NO_DAEMON);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    double x[] = {1, 2, 3};
    cblas_dcopy(2, x + 1, 1, x, 1);
    assert_int_equal(last_reason, REASON_NO_DAEMON);
    assert_doubles(x, 2, 3, 3);
    assert_int_equal(multiply(2), REASON_OFFLOADED);
    daemon_stop(&d);
}

/* Adds to a panel of ones, which is also the product's first input. */
static void update_panel(double *panel, double wanted)
{
    double *b = filled(COUNT, 2);
    cblas_dgemm(LAYOUT_COL, TRANS_NONE, TRANS_NONE, SIZE, SIZE, SIZE, 1, panel, SIZE, b, SIZE, 1,
                panel + COUNT, SIZE);
    assert_all(panel + COUNT, COUNT, wanted);
    free(b);
}

static double *borrow_ones(void)
{
    double *panel = (double *)panel_memory_acquire(MIB);
    require(panel, "there is no panel");
    for (int i = 0; i < 2 * COUNT; i++)
        panel[i] = 1;
    return panel;
}

static void an_acquired_panel_outlives_its_daemon_and_the_next_gets_a_new_one(void **state)
{
    test_daemon d = adopt(daemon_start("--device-memory", "256K", NULL));
    double *panel = borrow_ones();
    victim = d.pid;
    fatal_signal = SIGKILL;
    units_to_live = 1;
    update_panel(panel, 1 + 2 * SIZE);
    assert_int_equal(last_reason, REASON_LOST);
    daemon_end(&d, SIGKILL);

    d = adopt(daemon_start(NULL));
    update_panel(panel, 1 + 4 * SIZE);
    assert_int_equal(last_reason, REASON_OFFLOADED);
    panel_memory_release();
    gpublas_handle h = daemon_connect(&d);
    const int64_t before = info_of(h).pinned_used_bytes;
    update_panel(borrow_ones(), 1 + 2 * SIZE);
    assert_true(info_of(h).pinned_used_bytes >= before + MIB);
    panel_memory_release();
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

/* A constant pointer needs a relocation, so it lies in the pages that the loader then protects. */
static const char *const protected_slot = "";

static void *store_repeatedly(void *value)
{
    loaded_object self;
    bool is_stored = loaded_object_at(&protected_slot, &self);
    for (int i = 0; i < 20000 && is_stored; i++)
        is_stored = loaded_object_store(&self, (void **)&protected_slot, value);
    return is_stored ? value : NULL;
}

/* Threads whose first calls load the CPU library together each redirect its `xerbla_`. */
static void threads_may_store_into_one_protected_slot_at_once(void **state)
{
    (void)state;
    static char value;
    pthread_t threads[4];
    for (int i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, store_repeatedly, &value), 0);
    for (int i = 0; i < COUNT_OF(threads); i++) {
        void *stored;
        assert_int_equal(pthread_join(threads[i], &stored), 0);
        assert_ptr_equal(stored, &value);
    }
    assert_ptr_equal(*(const char *const volatile *)&protected_slot, &value);
}

/* An argument picks the cases whose names match it. */
int main(int argc, char **argv)
{
    setenv("GPUBLAS_OFFLOAD", "always", 1);
    setenv("GPUBLAS_TIMEOUT_MS", "5000", 1);
    setenv("GPUBLAS_COPY_THREADS", "1", 1); /* few slots, so the daemon cannot run far ahead */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_result_is_right_after_whichever_unit_the_daemon_dies),
        cmocka_unit_test(a_call_of_lapack_is_right_whenever_the_daemon_dies),
        cmocka_unit_test(a_daemon_that_hangs_in_mid_call_is_given_up),
        cmocka_unit_test(after_a_loss_it_backs_off),
        cmocka_unit_test(a_restarted_daemon_gets_the_very_next_call),
        cmocka_unit_test(a_full_daemon_leaves_the_call_to_the_cpu),
        cmocka_unit_test(a_device_error_leaves_the_call_to_the_cpu),
        cmocka_unit_test(sixteen_threads_are_all_right),
        cmocka_unit_test(threads_may_store_into_one_protected_slot_at_once),
        cmocka_unit_test(a_fork_in_another_threads_call_leaves_both_sides_right),
        cmocka_unit_test(signals_do_not_disturb_a_call),
        cmocka_unit_test(a_handler_may_jump_out_of_a_call_at_any_moment),
        cmocka_unit_test(a_jump_does_not_wait_for_the_daemon),
        cmocka_unit_test(a_jump_may_leave_a_call_of_lapack),
        cmocka_unit_test(a_program_may_close_every_descriptor_and_use_their_numbers),
        cmocka_unit_test(errno_and_the_floating_point_environment_stay),
        cmocka_unit_test(directed_rounding_and_overlapping_operands_stay_local),
        cmocka_unit_test(an_acquired_panel_outlives_its_daemon_and_the_next_gets_a_new_one),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
