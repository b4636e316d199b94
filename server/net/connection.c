#include "server/net/connection.h"

#include "server/net/handshake.h"
#include "server/sched/usage_log.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static void on_poll(uv_poll_t *handle, int result, int events);

typedef struct {
    char text[192];
} label;

static label label_of(const connection *c)
{
    label out;
    char process[24];
    snprintf(process, sizeof process, "process %d", (int)c->peer.pid);
    snprintf(out.text, sizeof out.text, "client %" PRId64 " (%s, user %s)", c->id,
             *c->peer.address ? c->peer.address : process, account_name(c->peer.account));
    return out;
}

static void set_waiting_for_memory(connection *c, bool waits)
{
    if (waits && !c->is_waiting_for_memory)
        TAILQ_INSERT_TAIL(&c->context->memory_waiters, c, memory_waiters);
    if (!waits && c->is_waiting_for_memory)
        TAILQ_REMOVE(&c->context->memory_waiters, c, memory_waiters);
    c->context->memory_waiter_count += waits - c->is_waiting_for_memory;
    c->is_waiting_for_memory = waits;
}

static void release_jobs(connection *c, mail_queue *jobs)
{
    for (job *j; (j = (job *)mail_pop(jobs)); c->unanswered--)
        c->context->memory_was_freed |= request_reader_release(&c->reader, j);
}

static void count_closing(connection *c)
{
    if (--c->closings_left > 0)
        return;
    c->channel.ops->release(&c->channel);
    close(c->channel.socket);
    usage_log_departure(c->peer.account, &c->session.buffers.usage, &c->session.identity, c->age_s);
    c->context->on_closed(c);
}

static void on_closed(uv_handle_t *handle)
{
    count_closing(handle->data);
}

static void submit(connection *c, job *j)
{
    c->has_session = true;
    j->connection = c;
    j->session = &c->session;
    executor_submit(c->context->executor, j);
}

/* The connection lives on until libuv and the executor have both let go of it. */
static void close_connection(connection *c)
{
    log_line(LEVEL_DEBUG, "%s disconnected", label_of(c).text);
    c->is_closed = true;
    c->closings_left = 1 + c->has_session;
    set_waiting_for_memory(c, false);
    mail_queue dropped = STAILQ_HEAD_INITIALIZER(dropped);
    reply_writer_discard(&c->writer, &dropped);
    release_jobs(c, &dropped);
    request_reader_destroy(&c->reader);
    c->context->memory_was_freed = true;
    uv_close((uv_handle_t *)&c->poll, on_closed);
    c->channel.ops->finish(&c->channel);
    shutdown(c->channel.socket, SHUT_RDWR);
    if (c->has_session)
        submit(c, &c->end);
}

static void log_drop(const connection *c, const failure *cause)
{
    log_line(LEVEL_WARNING, "dropping %s: %s", label_of(c).text, cause->message);
}

void connection_drop(connection *c, const failure *cause)
{
    if (c->is_closed)
        return;
    log_drop(c, cause);
    c->context->counters->errors[cause->code]++;
    if (!c->is_shaking_hands)
        reply_writer_send_last(&c->writer, cause);
    c->end.reply.error = *cause;
    close_connection(c);
}

/* Whether the client has closed its socket, as opposed to shutting down only its sending half. TCP
 * tells those apart only once something is written, which `progress` sees to. */
static bool has_hung_up(const connection *c)
{
    struct pollfd socket = {.fd = c->channel.socket};
    return poll(&socket, 1, 0) > 0;
}

static void answer(connection *c, job *j)
{
    if (!job_has_failed(j))
        c->context->answer_locally(c, j);
    if (job_has_failed(j)) {
        c->context->counters->errors[j->reply.error.code]++;
        usage_log_refusal(c->peer.account, &c->session.identity, &j->reply.error);
    }
    reply_writer_add(&c->writer, j);
}

static bool needs_no_device(request_op op)
{
    return op == REQUEST_HELLO || op == REQUEST_INFO || op == REQUEST_HEALTH ||
           op == REQUEST_CLIENTS || op == REQUEST_USERS || op == REQUEST_KICK ||
           op == REQUEST_SUSPEND;
}

/* Until some request has needed the executor, there is no order to keep, so requests that need no
 * device are answered at once. That is how a daemon whose executor is stuck can still say so. */
static void dispatch(connection *c, job *j)
{
    if (j->request.op == REQUEST_HELLO && !job_has_failed(j))
        c->context->on_hello(c, j);
    if (j->reply.fatal)
        log_drop(c, &j->reply.error);
    c->has_said_hello |= !j->reply.fatal;
    c->input_ended = j->reply.fatal;
    c->unanswered++;
    if (!c->has_session &&
        (j->reply.fatal || (needs_no_device(j->request.op) && !j->request.queued)))
        answer(c, j);
    else
        submit(c, j);
}

/* Returns whether it wants more bytes. */
static bool read_requests(connection *c)
{
    while (!c->input_ended && c->unanswered < MAX_IN_FLIGHT) {
        job *j = NULL;
        const read_result result = request_reader_next(&c->reader, &j);
        set_waiting_for_memory(c, result == READ_NEEDS_MEMORY);
        if (result == READ_JOB)
            dispatch(c, j);
        else if (result == READ_ENDED)
            c->input_ended = true;
        else if (result != READ_WAKE)
            return result == READ_NEEDS_BYTES;
        else if (c->has_session && !atomic_exchange(&c->session.has_wake, true))
            submit(c, &c->wake);
        if (c->input_ended && c->has_session) {
            c->unanswered++;
            submit(c, &c->last);
        }
    }
    return false;
}

static void watch(connection *c, int events)
{
    if (events != c->watched_events)
        uv_poll_start(&c->poll, events, on_poll);
    c->watched_events = events;
}

/* Returns whether the handshake is done. */
static bool shake_hands(connection *c)
{
    failure cause = {0};
    const handshake_result step =
        handshake_continue(&c->channel, c->context->settings->tls, &cause);
    c->is_shaking_hands = step != HANDSHAKE_DONE;
    if (step == HANDSHAKE_FAILED && cause.code == STATUS_OK)
        close_connection(c);
    else if (step == HANDSHAKE_FAILED)
        connection_drop(c, &cause);
    else if (c->is_shaking_hands)
        watch(c, step == HANDSHAKE_MUST_READ ? UV_READABLE : UV_WRITABLE);
    return !c->is_shaking_hands;
}

void connection_service(connection *c)
{
    if (c->is_closed || (c->is_shaking_hands && !shake_hands(c)))
        return;
    write_result output;
    bool wants_bytes;
    do { /* This repeats if a request was answered at once, so that its reply is written. */
        mail_queue written = STAILQ_HEAD_INITIALIZER(written);
        output = reply_writer_flush(&c->writer, &written);
        release_jobs(c, &written);
        wants_bytes = output != WRITE_BROKEN && read_requests(c);
    } while (output == WRITE_EMPTY && !STAILQ_EMPTY(&c->writer.jobs));
    if (output == WRITE_BROKEN || (c->input_ended && c->unanswered == 0 && output == WRITE_EMPTY)) {
        close_connection(c);
        return;
    }
    /* A connection that is not reading must still notice that its client has gone. */
    watch(c, (wants_bytes ? UV_READABLE : 0) | (output == WRITE_HAS_MORE ? UV_WRITABLE : 0) |
                 (c->peer_shut_down ? 0 : UV_DISCONNECT));
}

static void on_poll(uv_poll_t *handle, int result, int events)
{
    connection *c = handle->data;
    c->peer_shut_down |= (events & UV_DISCONNECT) != 0;
    if (events & UV_READABLE)
        request_reader_new_turn(&c->reader);
    if (result < 0 || ((events & UV_DISCONNECT) && has_hung_up(c)))
        close_connection(c);
    else
        connection_service(c);
    connection_resume_waiters(c->context);
}

connection *connection_open(net_context *context, int64_t id, int socket, const peer *from)
{
    connection *c = calloc(1, sizeof *c);
    if (!c || uv_poll_init(context->loop, &c->poll, socket) != 0) {
        free(c);
        return NULL;
    }
    c->poll.data = c;
    c->context = context;
    c->id = id;
    c->peer = *from;
    c->channel = channel_plain(socket);
    c->is_shaking_hands = from->uses_tls;
    c->wake.origin = JOB_WAKE;
    c->last.origin = JOB_LAST;
    c->end.origin = JOB_END;
    failure_set(&c->end.reply.error, STATUS_LOST, "", "the daemon has closed the connection");
    session_init(&c->session, socket, context->executor->device, from->account,
                 &context->executor->names);
    c->session.broken = (job){.connection = c, .origin = JOB_BROKEN};
    c->session.identity.id = id;
    request_reader_init(&c->reader, &c->channel, from->account, &context->deferred_free);
    reply_writer_init(&c->writer, &c->channel);
    log_line(LEVEL_DEBUG, "%s connected", label_of(c).text);
    return c;
}

status connection_change_account(connection *c, account *a, failure *error)
{
    if (account_require(a, RESOURCE_CONNECTIONS, 1, error) != STATUS_OK)
        return error->code;
    account_release(c->peer.account, RESOURCE_CONNECTIONS, 1);
    c->peer.account = c->reader.account = c->session.buffers.account = a;
    c->session.buffers.usage.user = &a->usage;
    return STATUS_OK;
}

void connection_deliver(connection *c, job *j, bool more_follow)
{
    if (j->origin == JOB_END) {
        count_closing(c);
        return;
    }
    if (j->origin == JOB_BROKEN) {
        log_drop(c, &j->reply.error);
        connection_finish(c);
    } else if (j->origin == JOB_LAST)
        c->unanswered--;
    else if (c->is_closed)
        c->context->memory_was_freed |= request_reader_release(&c->reader, j);
    else
        answer(c, j);
    if (!more_follow)
        connection_service(c);
}

void connection_send_progress(connection *c)
{
    /* A link may hold megabytes, so a client that has sent all of its request may be waiting while
     * the daemon is still receiving it. */
    const bool is_receiving =
        c->has_said_hello && request_reader_is_midway(&c->reader) && c->reading.stalled_s == 0;
    if (is_receiving || c->unanswered > 0 || c->is_waiting_for_memory ||
        c->session.ring.unfinished > 0) {
        reply_writer_add_progress(&c->writer);
        connection_service(c);
    }
}

void connection_finish(connection *c)
{
    request_reader_cut_off(&c->reader);
    if (c->is_shaking_hands && !c->is_closed)
        close_connection(c);
    connection_service(c);
}

/* A retry can close other connections and so remove them from the queue. The queue is therefore
 * rotated and not iterated over: each connection moves to the back before it tries again. */
void connection_resume_waiters(net_context *context)
{
    while (context->memory_was_freed) {
        context->memory_was_freed = false;
        for (int turns = context->memory_waiter_count;
             turns > 0 && !TAILQ_EMPTY(&context->memory_waiters); turns--) {
            connection *c = TAILQ_FIRST(&context->memory_waiters);
            TAILQ_REMOVE(&context->memory_waiters, c, memory_waiters);
            TAILQ_INSERT_TAIL(&context->memory_waiters, c, memory_waiters);
            connection_service(c);
        }
    }
}
