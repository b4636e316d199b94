#include "server/server.h"

#include "server/connection.h"
#include "server/listener.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { ACCEPTS_PER_TURN = 64, SHUTDOWN_MS = 60000, SHUTDOWN_AFTER_FAILURE_MS = 2000 };

typedef struct {
    listener listener;
    uv_poll_t poll;
} door;

typedef struct {
    connections connections; /* first, so that its callback finds the server */
    uv_loop_t loop;
    uv_async_t answers;
    uv_timer_t tick, deadline;
    uv_signal_t signals[2];
    door doors[MAX_LISTENERS];
    int door_count;
    executor executor;
    daemon_info about;
    bool stopping;
} server;

static server *server_of(const void *handle)
{
    return ((const uv_handle_t *)handle)->loop->data;
}

/* False if there was nobody, or no way to take them on. */
static bool accept_one(server *s, door *d)
{
    const int socket = accept4(d->listener.socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket >= 0) {
        connections_add(&s->connections, socket);
    } else if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED) {
        /* Out of descriptors, most likely. The next tick tries again, rather than spinning. */
        log_line(LEVEL_WARNING, "cannot accept a connection: %s", strerror(errno));
        uv_poll_stop(&d->poll);
    }
    return socket >= 0;
}

static void on_knock(uv_poll_t *handle, int result, int events)
{
    (void)result, (void)events;
    for (int i = 0; i < ACCEPTS_PER_TURN; i++)
        if (!accept_one(server_of(handle), handle->data))
            break;
}

static void on_tick(uv_timer_t *handle)
{
    server *s = server_of(handle);
    connections_send_progress(&s->connections);
    for (door *d = s->doors; d < s->doors + s->door_count; d++)
        if (!uv_is_active((uv_handle_t *)&d->poll))
            uv_poll_start(&d->poll, UV_READABLE, on_knock);
}

static void close_doors(server *s)
{
    while (s->door_count > 0) {
        door *d = &s->doors[--s->door_count];
        listener_remove_file(&d->listener);
        uv_close((uv_handle_t *)&d->poll, NULL);
        close(d->listener.socket);
    }
}

static void on_last_gone(connections *all)
{
    server *s = (server *)all;
    if (s->stopping)
        uv_stop(&s->loop);
}

static void on_deadline(uv_timer_t *handle)
{
    log_line(LEVEL_WARNING, "dropping the calls that have not finished");
    connections_drop(&server_of(handle)->connections);
}

static void stop(server *s, uint64_t within_ms)
{
    s->stopping = true;
    close_doors(s);
    uv_timer_start(&s->deadline, on_deadline, within_ms, 0);
    connections_finish(&s->connections);
    if (LIST_EMPTY(&s->connections.open))
        uv_stop(&s->loop);
}

static void on_signal(uv_signal_t *handle, int number)
{
    server *s = server_of(handle);
    if (s->stopping) {
        on_deadline(&s->deadline);
        return;
    }
    log_line(LEVEL_INFO, "%s: finishing the calls in flight",
             number == SIGINT ? "SIGINT" : "SIGTERM");
    stop(s, SHUTDOWN_MS);
}

static void on_answers(uv_async_t *handle)
{
    server *s = server_of(handle);
    connections_deliver(&s->connections);
    if (s->executor.device_failed && !s->stopping)
        stop(s, SHUTDOWN_AFTER_FAILURE_MS);
}

static void wake_loop(void *answers)
{
    uv_async_send(answers);
}

static void describe(daemon_info *out, const device *d)
{
    uint64_t instance = 0;
    if (getrandom(&instance, sizeof instance, GRND_NONBLOCK) != sizeof instance)
        instance = uv_hrtime();
    *out = (daemon_info){.version = PROTOCOL_VERSION,
                         .release = GPUBLAS_RELEASE,
                         .device = d->backend->info,
                         .rates = d->rates,
                         .max_message_bytes = MAX_MESSAGE_BYTES,
                         .max_in_flight = MAX_IN_FLIGHT};
    snprintf(out->instance, sizeof out->instance, "%016" PRIx64, instance);
    snprintf(out->note, sizeof out->note, "%s", d->note);
}

static status open_doors(server *s, const settings *wanted, failure *error)
{
    for (int i = 0; i < wanted->listen_count; i++) {
        door *d = &s->doors[i];
        const status result = listener_open(&d->listener, wanted->listen[i], error);
        if (result != STATUS_OK)
            return result;
        uv_poll_init(&s->loop, &d->poll, d->listener.socket);
        d->poll.data = d;
        uv_poll_start(&d->poll, UV_READABLE, on_knock);
        s->door_count++;
        log_line(LEVEL_INFO, "listening on %s", wanted->listen[i]);
    }
    return STATUS_OK;
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

status server_run(const settings *wanted, device *d, ledger *accounts, failure *error)
{
    server s = {.connections = {.loop = &s.loop,
                                .executor = &s.executor,
                                .ledger = accounts,
                                .about = &s.about,
                                .on_last_gone = on_last_gone}};
    if (uv_loop_init(&s.loop) != 0 || uv_async_init(&s.loop, &s.answers, on_answers) != 0 ||
        !executor_start(&s.executor, d, wake_loop, &s.answers))
        return fail(error, STATUS_SYSTEM, "cannot start: out of descriptors or threads");
    s.loop.data = &s;
    describe(&s.about, d);
    connections_init(&s.connections);
    uv_timer_init(&s.loop, &s.deadline);
    uv_timer_init(&s.loop, &s.tick);
    uv_timer_start(&s.tick, on_tick, PROGRESS_INTERVAL_MS, PROGRESS_INTERVAL_MS);
    for (int i = 0; i < COUNT_OF(s.signals); i++) {
        uv_signal_init(&s.loop, &s.signals[i]);
        uv_signal_start(&s.signals[i], on_signal, i == 0 ? SIGTERM : SIGINT);
    }

    const status result = open_doors(&s, wanted, error);
    if (result == STATUS_OK)
        uv_run(&s.loop, UV_RUN_DEFAULT);

    close_doors(&s);
    executor_stop(&s.executor);
    uv_walk(&s.loop, close_handle, NULL);
    uv_run(&s.loop, UV_RUN_DEFAULT);
    uv_loop_close(&s.loop);
    if (s.executor.device_failed)
        return fail(error, STATUS_DEVICE, "stopping, as the device cannot be used again");
    return result;
}
