#include "server/server.h"

#include "server/config/reload.h"
#include "server/monitor/metrics.h"
#include "server/monitor/systemd.h"
#include "server/net/acceptor.h"
#include "server/net/admin.h"
#include "server/net/timeouts.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SHUTDOWN_AFTER_FAILURE_S = 2,
    EXIT_S = 20, /* The process must end this long after its last client is dropped. */
    OWN_DESCRIPTORS_AT_MOST = 1024,
};

typedef struct {
    uv_loop_t loop;
    uv_async_t answers;
    uv_timer_t tick, deadline, watchdog;
    uv_signal_t signals[3];
    executor executor;
    connection_table connections;
    acceptor acceptor;
    reload reload;
} server;

static server *server_of(const void *handle)
{
    return ((const uv_handle_t *)handle)->loop->data;
}

static bool is_stopping(const server *s)
{
    return s->connections.context.state == STATE_STOPPING ||
           s->connections.context.state == STATE_FAILED;
}

static void on_tick(uv_timer_t *handle)
{
    server *s = server_of(handle);
    timeouts_check(&s->connections);
    usage_log_flush(s->connections.context.ledger);
    admin_reserve_refill(&s->connections.reserve);
    acceptor_resume(&s->acceptor);
}

static void on_last_gone(connection_table *table)
{
    server *s = table->context.loop->data;
    if (is_stopping(s))
        uv_stop(&s->loop);
}

static void on_overdue_exit(int number)
{
    static const char line[] = "gpublasd: cannot stop in time; exiting anyway\n";
    static volatile sig_atomic_t has_tried_to_write;
    (void)number;
    if (!has_tried_to_write) {
        has_tried_to_write = true;
        alarm(1);
        (void)!write(STDERR_FILENO, line, sizeof line - 1);
    }
    _exit(EXIT_FAILURE);
}

/* The deadline is a signal, because any thread that checked a clock might be the one that is
 * stuck. */
static void exit_within(int64_t seconds)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_overdue_exit, .sa_flags = SA_NODEFER},
              NULL);
    alarm((unsigned)seconds);
}

static void drop(connection *c)
{
    connection_drop(
        c, &(failure){.code = STATUS_LOST, .message = "the daemon is stopping, and cannot wait"});
}

static void on_deadline(uv_timer_t *handle)
{
    exit_within(EXIT_S);
    connection_table_for_each(&server_of(handle)->connections, drop);
}

static void stop(server *s, daemon_state why, int64_t within_s)
{
    s->connections.context.state = why;
    systemd_note_stopping();
    exit_within(within_s + EXIT_S);
    acceptor_close(&s->acceptor);
    uv_timer_start(&s->deadline, on_deadline, (uint64_t)within_s * 1000, 0);
    connection_table_for_each(&s->connections, connection_finish);
    if (s->connections.count == 0)
        uv_stop(&s->loop);
}

static void on_signal(uv_signal_t *handle, int number)
{
    server *s = server_of(handle);
    if (number == SIGHUP && !is_stopping(s)) {
        systemd_note_reloading();
        reload_begin(&s->reload);
    } else if (!is_stopping(s)) {
        log_line(LEVEL_INFO, "%s: finishing the calls in flight",
                 number == SIGINT ? "SIGINT" : "SIGTERM");
        stop(s, STATE_STOPPING,
             s->connections.context.state == STATE_STUCK
                 ? 0
                 : s->connections.context.settings->deadlines.shutdown_s);
    } else if (number != SIGHUP) {
        on_deadline(&s->deadline);
    }
}

static void on_reloaded(reload *r)
{
    server *s = server_of(&r->done);
    ledger *accounts = s->connections.context.ledger;
    if (!ledger_set_quotas(accounts, &r->in_force->quotas))
        log_line(LEVEL_ERROR, "keeping the old limits, as there is no memory for the new ones");
    quotas_find_unmet(&r->in_force->quotas, &accounts->capacity, log_warning);
    s->executor.names.expiry_s = r->in_force->name_expiry_s;
    s->connections.context.memory_was_freed = true;
    connection_resume_waiters(&s->connections.context);
    if (!is_stopping(s))
        systemd_note_ready();
}

static void on_answers(uv_async_t *handle)
{
    server *s = server_of(handle);
    connection_table_deliver(&s->connections);
    if (s->executor.device_failed && !is_stopping(s))
        stop(s, STATE_FAILED, SHUTDOWN_AFTER_FAILURE_S);
}

static void wake_loop(void *answers)
{
    uv_async_send(answers);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

/* libuv aborts if it cannot grow its table of descriptors, so that is grown now, by watching a high
 * one. */
static void grow_descriptor_table(server *s)
{
    static uv_poll_t poll;
    const amounts most = ledger_balance(s->connections.context.ledger).limit;
    const int64_t highest = min64(most.of[RESOURCE_CONNECTIONS] + most.of[RESOURCE_DESCRIPTORS] +
                                      OWN_DESCRIPTORS_AT_MOST,
                                  s->connections.context.ledger->capacity.descriptors - 1);
    const int fd = fcntl(s->acceptor.each[0].listener.socket, F_DUPFD_CLOEXEC, (int)highest);
    if (fd >= 0 && uv_poll_init(&s->loop, &poll, fd) == 0) {
        uv_poll_start(&poll, UV_READABLE, NULL);
        uv_close((uv_handle_t *)&poll, NULL);
    }
    if (fd >= 0)
        close(fd);
}

static status serve(server *s, failure *error)
{
    static const int numbers[COUNT_OF(s->signals)] = {SIGTERM, SIGINT, SIGHUP};
    uv_timer_init(&s->loop, &s->deadline);
    uv_timer_init(&s->loop, &s->tick);
    uv_timer_start(&s->tick, on_tick, PROGRESS_INTERVAL_MS, PROGRESS_INTERVAL_MS);
    for (int i = 0; i < COUNT_OF(s->signals); i++) {
        uv_signal_init(&s->loop, &s->signals[i]);
        uv_signal_start(&s->signals[i], on_signal, numbers[i]);
    }
    const char *metrics_address = s->connections.context.settings->fixed.metrics;
    metrics *m =
        *metrics_address ? metrics_start(metrics_address, &s->connections.context, error) : NULL;
    const status result =
        *metrics_address && !m ? error->code : acceptor_open(&s->acceptor, &s->connections, error);
    if (result == STATUS_OK) {
        grow_descriptor_table(s);
        admin_reserve_refill(&s->connections.reserve);
        systemd_start(&s->watchdog, &s->connections.context);
        uv_run(&s->loop, UV_RUN_DEFAULT);
    }
    acceptor_close(&s->acceptor);
    metrics_stop(m);
    return result;
}

status server_run(const command_line *given, settings *in_force, device *d, ledger *accounts,
                  failure *error)
{
    static server s;
    const net_context context = {.loop = &s.loop,
                                 .executor = &s.executor,
                                 .ledger = accounts,
                                 .counters = &d->counters,
                                 .settings = in_force,
                                 .on_hello = admin_identify,
                                 .answer_locally = admin_answer,
                                 .on_closed = connection_table_remove};
    s = (server){.connections = {.context = context, .on_last_gone = on_last_gone},
                 .reload = {.command_line = given, .in_force = in_force, .on_done = on_reloaded}};
    if (uv_loop_init(&s.loop) != 0 || uv_async_init(&s.loop, &s.answers, on_answers) != 0 ||
        !executor_start(&s.executor, d, wake_loop, &s.answers) ||
        !net_context_open(&s.connections.context) || !reload_open(&s.reload, &s.loop))
        return fail(error, STATUS_DEVICE, "cannot start: out of descriptors or threads");
    s.loop.data = &s;
    s.executor.names.expiry_s = in_force->name_expiry_s;
    const status result = serve(&s, error);
    usage_log_flush(accounts);

    reload_close(&s.reload);
    executor_stop(&s.executor);
    net_context_close(&s.connections.context);
    connection_table_close(&s.connections);
    uv_walk(&s.loop, close_handle, NULL);
    uv_run(&s.loop, UV_RUN_DEFAULT);
    uv_loop_close(&s.loop);
    if (s.executor.device_failed)
        return fail(error, STATUS_DEVICE, "stopping, as the device cannot be used again");
    return result;
}
