/* Threads, signals, fork, and one side ending while the other is at work. */
#include "tests/support/daemon.h"

#include "client/lib/connection.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 180, COUNT = SIZE * SIZE, THREADS = 16 };

/* A staged product with a result that depends on `factor`. It makes no cmocka call, so any thread
 * or child may use it. */
static gpublas_status try_product(gpublas_handle h, double factor)
{
    double *memory = malloc(sizeof(double[3][COUNT]));
    if (!memory)
        return GPUBLAS_ERR_NO_MEMORY;
    double *a = memory, *b = a + COUNT, *c = b + COUNT;
    for (int i = 0; i < COUNT; i++) {
        a[i] = factor;
        b[i] = c[i] = i % 7;
    }
    gpublas_status result = gpublas_dgemm(h, GPUBLAS_COL_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS,
                                          SIZE, SIZE, SIZE, 1, a, SIZE, b, SIZE, 1, c, SIZE);
    for (int column = 0; column < COUNT && result == GPUBLAS_OK; column += SIZE) {
        double sum = 0;
        for (int l = 0; l < SIZE; l++)
            sum += factor * b[column + l];
        for (int i = column; i < column + SIZE; i++)
            result = c[i] == sum + b[i] ? result : (gpublas_status)-1;
    }
    free(memory);
    return result;
}

typedef struct {
    pthread_t thread;
    gpublas_handle handle;
    int rounds;
    gpublas_status result;
    char message[512];
} caller;

static void *call_products(void *context)
{
    caller *c = context;
    for (int i = 0; i < c->rounds && c->result == GPUBLAS_OK; i++)
        c->result = try_product(c->handle, (double)((uintptr_t)c % 1009 + (unsigned)i));
    snprintf(c->message, sizeof c->message, "%s", gpublas_last_error());
    return NULL;
}

static void start_caller(caller *c, gpublas_handle h, int rounds)
{
    *c = (caller){.handle = h, .rounds = rounds};
    assert_int_equal(pthread_create(&c->thread, NULL, call_products, c), 0);
}

static void finish_caller(caller *c, gpublas_status wanted, const char *text)
{
    pthread_join(c->thread, NULL);
    require(c->result == wanted && strstr(c->message, text), "status %d: %s", c->result,
            c->message);
}

static void wait_until_a_call_holds_memory(const test_daemon *d, int64_t more_than_bytes)
{
    gpublas_handle h = daemon_connect(d);
    for (int tries = 0; info_of(h).used_bytes <= more_than_bytes;)
        keep_waiting(&tries, "a call to start");
    assert_ok(gpublas_close(h));
}

/* A daemon with one staged call in flight, which stays so until "hold" is switched off. */
static test_daemon start_held_call(caller *c, const char *option)
{
    test_daemon d = daemon_start_faulty();
    gpublas_handle h;
    assert_ok(gpublas_connect_with(d.socket, (const char *[]){option, NULL}, &h));
    daemon_set_fault(&d, "hold", true);
    start_caller(c, h, 1);
    wait_until_a_call_holds_memory(&d, 0);
    return d;
}

static void sixteen_threads_share_one_handle(void **state)
{
    caller callers[THREADS];
    for (int i = 0; i < THREADS; i++)
        start_caller(&callers[i], common, 3);
    for (int i = 0; i < THREADS; i++)
        finish_caller(&callers[i], GPUBLAS_OK, "");
}

static void sixteen_connections_take_turns_in_little_memory(void **state)
{
    test_daemon d = daemon_start("--device-memory", "512K", "--inline-memory", "2M", NULL);
    caller callers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        gpublas_handle h = daemon_connect(&d);
        if (i % 2)
            inline_everything(h);
        start_caller(&callers[i], h, 3);
    }
    for (int i = 0; i < THREADS; i++) {
        finish_caller(&callers[i], GPUBLAS_OK, "");
        assert_ok(gpublas_close(callers[i].handle));
    }
    daemon_stop(&d);
}

static atomic_int alarms;

static void count_alarm(int number)
{
    alarms++;
}

static void signals_do_not_interrupt_a_call(void **state)
{
    gpublas_handle h = daemon_connect(&common_daemon);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_alarm}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    gpublas_status result = GPUBLAS_OK;
    for (int i = 0; result == GPUBLAS_OK && (i < 20 || alarms < 200); i++) {
        h->connection->options.max_inline_bytes = i % 2 ? 0 : INT64_MAX;
        result = try_product(h, i);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    assert_ok(result);
    assert_ok(gpublas_close(h));
}

static bool child_gets_errors_then_connects_anew(double *shared, double *resident)
{
    gpublas_handle h;
    /* One copy thread, as TSan cannot follow a thread that starts after a fork. */
    return gpublas_dscal(common, 1, 2, resident, 1) == GPUBLAS_ERR_LOST &&
           gpublas_connect_with(common_daemon.socket, (const char *[]){"copy_threads=1", NULL},
                                &h) == GPUBLAS_OK &&
           gpublas_dscal(h, 1, 2, shared, 1) == GPUBLAS_ERR_POINTER &&
           gpublas_dscal(h, 1, 2, resident, 1) == GPUBLAS_ERR_POINTER &&
           gpublas_close(common) == GPUBLAS_OK && try_product(h, 5) == GPUBLAS_OK;
}

static void both_sides_of_a_fork_go_on(void **state)
{
    double *shared = shared_doubles(common, 1, 3), *resident = resident_doubles(common, 1, 4), dot;
    assert_ok(try_product(common, 1));
    const pid_t child = fork();
    if (child == 0)
        _exit(!child_gets_errors_then_connects_anew(shared, resident));
    assert_ok(try_product(common, 2));
    int outcome = -1;
    waitpid(child, &outcome, 0);
    assert_int_equal(outcome, 0);
    assert_ok(gpublas_ddot(common, 1, shared, 1, resident, 1, &dot));
    assert_doubles(&dot, 12);
}

/* Holds buffers, leaves a child of its own behind, and stalls in a staged call. */
static _Noreturn void be_a_doomed_client(const test_daemon *d, int orphan_waits_on)
{
    gpublas_handle h;
    void *memory;
    char byte;
    if (gpublas_connect_with(d->socket, (const char *[]){"copy_threads=1", NULL}, &h) ||
        gpublas_host_alloc(h, MIB, &memory) || gpublas_device_alloc(h, MIB, &memory))
        _exit(EXIT_FAILURE);
    if (fork() == 0)
        _exit(read(orphan_waits_on, &byte, 1) != 0);
    daemon_set_fault(d, "hold", true);
    _exit((int)try_product(h, 1));
}

static void a_killed_clients_memory_comes_back(void **state)
{
    test_daemon d = daemon_start_faulty();
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        close(ends[1]);
        be_a_doomed_client(&d, ends[0]);
    }
    wait_until_a_call_holds_memory(&d, MIB);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    daemon_set_fault(&d, "hold", false);
    gpublas_handle h = daemon_connect(&d);
    for (int tries = 0; info_of(h).used_bytes + info_of(h).pinned_used_bytes > 0;)
        keep_waiting(&tries, "the memory to come back");
    close(ends[0]);
    close(ends[1]);
    assert_ok(try_product(h, 2));
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void a_killed_daemon_fails_the_call_and_all_later_ones(void **state)
{
    caller c;
    test_daemon d = start_held_call(&c, "timeout_ms=0");
    daemon_end(&d, SIGKILL);
    finish_caller(&c, GPUBLAS_ERR_LOST, "the daemon has closed the connection");
    assert_fails(try_product(c.handle, 1), GPUBLAS_ERR_LOST, "the connection is dead");
    assert_fails(gpublas_close(c.handle), GPUBLAS_ERR_LOST, "the connection is dead");
}

static void shared_arrays_outlive_the_daemon(void **state)
{
    test_daemon d = daemon_start(NULL);
    gpublas_handle h = daemon_connect(&d);
    double *x = shared_doubles(h, 2, 7);
    daemon_end(&d, SIGKILL);
    assert_fails(gpublas_dscal(h, 2, 2, x, 1), GPUBLAS_ERR_LOST, "");
    assert_doubles(x, 7, 7);
    gpublas_close(h);
}

static void after_a_restart_old_pointers_are_errors_and_a_new_connection_works(void **state)
{
    test_daemon old = daemon_start(NULL);
    gpublas_handle before = daemon_connect(&old);
    double *stale = resident_doubles(before, 2, 7), got[2] = {0};
    kill(old.pid, SIGKILL);
    waitid(P_PID, (id_t)old.child, &(siginfo_t){0}, WEXITED | WNOWAIT);
    test_daemon successor = daemon_start("--listen", old.socket, NULL);
    gpublas_handle after = daemon_connect(&old);
    double *fresh = resident_doubles(after, 2, 9); /* it has the same handle on the wire */
    assert_fails(gpublas_memcpy(before, got, stale, sizeof got), GPUBLAS_ERR_LOST, "");
    assert_fails(gpublas_memcpy(after, got, stale, sizeof got), GPUBLAS_ERR_POINTER, "");
    gpublas_close(before);
    assert_fails(gpublas_memcpy(after, got, stale, sizeof got), GPUBLAS_ERR_POINTER, "");
    assert_doubles(got, 0, 0);
    assert_ok(gpublas_memcpy(after, got, fresh, sizeof got));
    assert_doubles(got, 9, 9);
    assert_ok(gpublas_close(after));
    daemon_stop(&successor);
    daemon_end(&old, 0);
}

static void progress_keeps_a_long_call_from_timing_out(void **state)
{
    caller c;
    test_daemon d = start_held_call(&c, "timeout_ms=2500");
    sleep(3);
    daemon_set_fault(&d, "hold", false);
    finish_caller(&c, GPUBLAS_OK, "");
    assert_ok(gpublas_close(c.handle));
    daemon_stop(&d);
}

static void a_stopped_daemon_times_out(void **state)
{
    test_daemon d = daemon_start(NULL);
    gpublas_handle h = daemon_connect(&d), late;
    h->connection->requests.transport.timeout_ms = 200;
    kill(d.pid, SIGSTOP);
    waitpid(d.pid, NULL, WUNTRACED);
    assert_fails(try_product(h, 1), GPUBLAS_ERR_TIMEOUT, "silent for 200 ms");
    assert_fails(gpublas_connect_with(d.socket, (const char *[]){"timeout_ms=100", NULL}, &late),
                 GPUBLAS_ERR_TIMEOUT, "silent for 100 ms");
    kill(d.pid, SIGCONT);
    assert_fails(gpublas_close(h), GPUBLAS_ERR_LOST, "the connection is dead");
    daemon_stop(&d);
}

static void sigterm_finishes_the_calls_in_flight_and_removes_the_socket(void **state)
{
    caller c;
    test_daemon d = start_held_call(&c, "timeout_ms=0");
    gpublas_handle idle = daemon_connect(&d), queuing = daemon_connect(&d);
    gpublas_handle by_ring = daemon_connect(&d);
    inline_everything(queuing);
    double *x = shared_doubles(queuing, 2, 1), *y = shared_doubles(by_ring, 2, 1);
    for (int i = 0; i < 300; i++)
        assert_ok(gpublas_daxpy(gpublas_async(queuing), 1, 1, x, 1, x + 1, 1));
    for (int i = 0; i < RING_RECORDS; i++)
        assert_ok(gpublas_daxpy(gpublas_async(by_ring), 1, 1, y, 1, y + 1, 1));
    kill(d.pid, SIGTERM);
    for (int tries = 0; access(d.socket, F_OK) == 0;)
        keep_waiting(&tries, "the socket to go");
    daemon_set_fault(&d, "hold", false);
    finish_caller(&c, GPUBLAS_OK, "");
    assert_ok(gpublas_wait(queuing));
    assert_doubles(x, 1, 301);
    assert_int_equal(daemon_end(&d, 0), 0);
    assert_ok(gpublas_wait(by_ring));
    assert_doubles(y, 1, 257);
    gpublas_close(by_ring);
    gpublas_close(c.handle);
    gpublas_close(queuing);
    gpublas_close(idle);
}

static void a_device_error_fails_the_calls_in_flight_and_ends_the_daemon(void **state)
{
    caller c;
    test_daemon d = start_held_call(&c, "timeout_ms=0");
    daemon_set_fault(&d, "fail", true);
    finish_caller(&c, GPUBLAS_ERR_DEVICE, "an injected fault");
    const int outcome = daemon_end(&d, 0);
    assert_true(WIFEXITED(outcome) && WEXITSTATUS(outcome) == 1);
    gpublas_close(c.handle);
}

static void a_reused_descriptor_is_left_alone(void **state)
{
    gpublas_handle h = daemon_connect(&common_daemon);
    const int number = h->connection->requests.transport.channel.socket;
    int ends[2];
    char byte;
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    assert_int_equal(dup2(ends[1], number), number);
    assert_fails(try_product(h, 1), GPUBLAS_ERR_LOST, "this program has closed");
    gpublas_close(h);
    assert_int_equal(read(ends[0], &byte, 1), -1);
    assert_int_equal(close(number), 0);
    close(ends[0]);
    close(ends[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_threads_share_one_handle),
        cmocka_unit_test(sixteen_connections_take_turns_in_little_memory),
        cmocka_unit_test(signals_do_not_interrupt_a_call),
        cmocka_unit_test(both_sides_of_a_fork_go_on),
        cmocka_unit_test(a_killed_clients_memory_comes_back),
        cmocka_unit_test(a_killed_daemon_fails_the_call_and_all_later_ones),
        cmocka_unit_test(shared_arrays_outlive_the_daemon),
        cmocka_unit_test(after_a_restart_old_pointers_are_errors_and_a_new_connection_works),
        cmocka_unit_test(progress_keeps_a_long_call_from_timing_out),
        cmocka_unit_test(a_stopped_daemon_times_out),
        cmocka_unit_test(sigterm_finishes_the_calls_in_flight_and_removes_the_socket),
        cmocka_unit_test(a_device_error_fails_the_calls_in_flight_and_ends_the_daemon),
        cmocka_unit_test(a_reused_descriptor_is_left_alone),
    };
    return cmocka_run_group_tests(tests, start_common, stop_common);
}
