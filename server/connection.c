#include "server/connection.h"

#include "server/intake.h"
#include "server/log.h"
#include "server/outlet.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

struct connection {
    uv_poll_t poll;
    connections *all;
    LIST_ENTRY(connection) open;
    TAILQ_ENTRY(connection) starved;
    pid_t pid;

    int unanswered; /* jobs that are submitted and not yet written */
    int watched_events;
    bool is_starved;
    bool input_ended;
    bool peer_shut_down; /* it sends no more, but may still be reading */
    bool is_closed;
    int closings_left; /* libuv's of the handle, and the executor's of the session */

    session session;
    job wake, last, end;
    intake intake;
    outlet outlet;
};

static void on_poll(uv_poll_t *handle, int result, int events);

static void set_starved(connection *c, bool starved)
{
    if (starved && !c->is_starved)
        TAILQ_INSERT_TAIL(&c->all->starved, c, starved);
    if (!starved && c->is_starved)
        TAILQ_REMOVE(&c->all->starved, c, starved);
    c->is_starved = starved;
}

static void release_jobs(connection *c, mail_queue *jobs)
{
    for (job *j; (j = (job *)mail_pop(jobs)); c->unanswered--)
        c->all->memory_was_freed |= intake_release(&c->intake, j);
}

static void count_closing(connection *c)
{
    if (--c->closings_left > 0)
        return;
    connections *all = c->all;
    LIST_REMOVE(c, open);
    close(c->intake.socket);
    free(c);
    if (LIST_EMPTY(&all->open))
        all->on_last_gone(all);
}

static void on_closed(uv_handle_t *handle)
{
    count_closing(handle->data);
}

static void submit(connection *c, job *j)
{
    j->connection = c;
    j->session = &c->session;
    executor_submit(c->all->executor, j);
}

/* The connection lives on until libuv and the executor have both let go of it. */
static void close_connection(connection *c)
{
    if (c->is_closed)
        return;
    log_line(LEVEL_DEBUG, "process %d disconnected", (int)c->pid);
    c->is_closed = true;
    c->closings_left = 2;
    set_starved(c, false);
    mail_queue dropped = STAILQ_HEAD_INITIALIZER(dropped);
    outlet_discard(&c->outlet, &dropped);
    release_jobs(c, &dropped);
    intake_destroy(&c->intake);
    c->all->memory_was_freed = true;
    uv_close((uv_handle_t *)&c->poll, on_closed);
    shutdown(c->intake.socket, SHUT_RDWR);
    submit(c, &c->end);
}

/* Whether the client has closed its socket, as opposed to shutting down only its sending half. */
static bool has_hung_up(const connection *c)
{
    struct pollfd socket = {.fd = c->intake.socket};
    return poll(&socket, 1, 0) > 0;
}

/* Returns whether it wants more bytes. */
static bool read_requests(connection *c)
{
    while (!c->input_ended && c->unanswered < MAX_IN_FLIGHT) {
        job *j = NULL;
        const intake_result result = intake_next(&c->intake, &j);
        set_starved(c, result == INTAKE_NEEDS_MEMORY);
        c->input_ended = result == INTAKE_ENDED || (j && j->reply.fatal);
        if (result == INTAKE_NEEDS_BYTES || result == INTAKE_NEEDS_MEMORY)
            return result == INTAKE_NEEDS_BYTES;
        if (result == INTAKE_WAKE && !atomic_exchange(&c->session.has_wake, true))
            executor_submit(c->all->executor, &c->wake);
        if (j && j->reply.fatal)
            log_line(LEVEL_WARNING, "dropping process %d: %s", (int)c->pid, j->reply.error.message);
        c->unanswered += (j != NULL) + c->input_ended;
        if (j)
            submit(c, j);
        if (c->input_ended)
            submit(c, &c->last);
    }
    return false;
}

static void service(connection *c)
{
    if (c->is_closed)
        return;
    mail_queue written = STAILQ_HEAD_INITIALIZER(written);
    const outlet_result output = outlet_flush(&c->outlet, &written);
    release_jobs(c, &written);
    const bool wants_bytes = output != OUTLET_BROKEN && read_requests(c);
    if (output == OUTLET_BROKEN ||
        (c->input_ended && c->unanswered == 0 && output == OUTLET_EMPTY)) {
        close_connection(c);
        return;
    }
    /* A connection that is not reading must still notice that its client has gone. */
    const int events = (wants_bytes ? UV_READABLE : 0) |
                       (output == OUTLET_HAS_MORE ? UV_WRITABLE : 0) |
                       (c->peer_shut_down ? 0 : UV_DISCONNECT);
    if (events != c->watched_events)
        uv_poll_start(&c->poll, events, on_poll);
    c->watched_events = events;
}

static void feed_the_starved(connections *all)
{
    while (all->memory_was_freed) {
        all->memory_was_freed = false;
        for (connection *c = TAILQ_FIRST(&all->starved), *next; c; c = next) {
            next = TAILQ_NEXT(c, starved);
            service(c);
        }
    }
}

static void on_poll(uv_poll_t *handle, int result, int events)
{
    connection *c = handle->data;
    c->peer_shut_down |= (events & UV_DISCONNECT) != 0;
    if (events & UV_READABLE)
        intake_new_turn(&c->intake);
    if (result < 0 || ((events & UV_DISCONNECT) && has_hung_up(c)))
        close_connection(c);
    else
        service(c);
    feed_the_starved(c->all);
}

void connections_init(connections *all)
{
    LIST_INIT(&all->open);
    TAILQ_INIT(&all->starved);
}

void connections_add(connections *all, int socket)
{
    struct ucred peer;
    socklen_t peer_bytes = sizeof peer;
    account *a = getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &peer_bytes) == 0
                     ? ledger_account(all->ledger, peer.uid)
                     : NULL;
    connection *c = a ? calloc(1, sizeof *c) : NULL;
    if (!c || uv_poll_init(all->loop, &c->poll, socket) != 0) {
        log_line(LEVEL_WARNING, "cannot take on a connection");
        free(c);
        close(socket);
        return;
    }
    log_line(LEVEL_DEBUG, "process %d of user %u connected", (int)peer.pid, (unsigned)peer.uid);
    device *d = all->executor->device;
    c->poll.data = c;
    c->all = all;
    c->pid = peer.pid;
    c->wake = (job){.origin = JOB_WAKE, .session = &c->session};
    c->last.origin = JOB_LAST;
    c->end.origin = JOB_END;
    session_init(&c->session, socket, d, a, &all->executor->names, all->about);
    intake_init(&c->intake, socket, a, &d->chores);
    outlet_init(&c->outlet, socket);
    LIST_INSERT_HEAD(&all->open, c, open);
    service(c);
}

void connections_deliver(connections *all)
{
    mail_queue answered = STAILQ_HEAD_INITIALIZER(answered);
    executor_collect(all->executor, &answered);
    for (job *j; (j = (job *)mail_pop(&answered));) {
        connection *c = j->connection;
        const job *next = (job *)STAILQ_FIRST(&answered);
        if (j->origin == JOB_END) {
            count_closing(c);
        } else if (j->origin == JOB_LAST) {
            c->unanswered--;
            service(c);
        } else if (c->is_closed) {
            all->memory_was_freed |= intake_release(&c->intake, j);
        } else {
            outlet_add(&c->outlet, j);
            if (!next || next->connection != c) /* so that a run of replies shares a write */
                service(c);
        }
    }
    feed_the_starved(all);
}

static void for_each_open(connections *all, void (*action)(connection *c))
{
    connection *c;
    LIST_FOREACH (c, &all->open, open)
        if (!c->is_closed)
            action(c);
    feed_the_starved(all);
}

static void send_progress(connection *c)
{
    if (c->unanswered > 0 || c->is_starved || c->session.ring.has_work) {
        outlet_add_progress(&c->outlet);
        service(c);
    }
}

static void finish(connection *c)
{
    intake_cut_off(&c->intake);
    service(c);
}

void connections_send_progress(connections *all)
{
    for_each_open(all, send_progress);
}

void connections_finish(connections *all)
{
    for_each_open(all, finish);
}

void connections_drop(connections *all)
{
    for_each_open(all, close_connection);
}
