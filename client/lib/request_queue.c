#include "client/lib/request_queue.h"

#include "protocol/os/backoff.h"

#include <inttypes.h>

/* Answers to queued calls are read in batches of this size, which is well below the number at which
 * the daemon stops reading requests. */
enum { UNREAD_ANSWERS = MAX_IN_FLIGHT / 4 };

status request_queue_health(request_queue *q, failure *error)
{
    if (!transport_is_dead(&q->transport))
        return STATUS_OK;
    if (q->fault_reported)
        return fail(error, STATUS_LOST, "the connection is dead: %s", q->transport.fault.message);
    q->fault_noticed = true;
    *error = q->transport.fault;
    return error->code;
}

static void defer(request_queue *q, const failure *cause, int64_t id)
{
    if (q->deferred.code == STATUS_OK || id < q->deferred_id) {
        q->deferred = *cause;
        q->deferred_id = id;
    }
}

void request_queue_defer(request_queue *q, const failure *cause)
{
    defer(q, cause, q->sent + 1);
}

static void read_ring_results(request_queue *q)
{
    failure cause;
    if (!ring_writer_collect(&q->ring, &cause))
        return;
    if (status_is_fatal(cause.code))
        transport_fail(&q->transport, &cause);
    else
        defer(q, &cause, 0); /* It is earlier than any other unreported failure. */
}

/* Reads the answers that have arrived. It stops after the last outstanding one, whose payload may
 * follow. */
static void read_answers(request_queue *q)
{
    reply *r = &q->answer;
    read_ring_results(q);
    for (bool more = !request_queue_is_idle(q); more && transport_receive(&q->transport, r);
         more = q->answered < q->sent) {
        failure cause = r->error;
        if (r->fatal) {
            cause.code = status_is_fatal(cause.code) ? cause.code : STATUS_PROTOCOL;
            transport_fail(&q->transport, &cause);
        } else if (r->id != ++q->answered || r->id > q->sent ||
                   (r->id != q->awaited && r->payload_bytes > 0)) {
            failure_set(&cause, STATUS_PROTOCOL, "",
                        "the daemon's message is not the answer to request %" PRId64, q->answered);
            transport_fail(&q->transport, &cause);
        } else if (r->id != q->awaited && cause.code != STATUS_OK) {
            defer(q, &cause, r->id);
        }
    }
    read_ring_results(q);
}

void request_queue_arm(request_queue *q)
{
    ring_writer_wake_at(&q->ring, q->ring.posted);
    read_ring_results(q);
}

bool request_queue_poll(request_queue *q, int64_t wait_us)
{
    if (!request_queue_is_idle(q) && transport_wait(&q->transport, false, wait_us))
        read_answers(q);
    return request_queue_is_idle(q);
}

static void wait_for_records(request_queue *q, int64_t count)
{
    ring_writer *w = &q->ring;
    if (w->completed >= count)
        return;
    const int64_t start_us = clock_us();
    ring_writer_spin(w, count, start_us);
    read_ring_results(q);
    if (w->completed < count)
        transport_check_descriptor(&q->transport);
    ring_writer_wake_at(w, count);
    read_ring_results(q);
    while (w->completed < count && !request_queue_poll(q, WAIT_FOREVER))
        continue;
    w->last_wait_us = clock_us() - start_us;
}

static void wait_for_answers(request_queue *q)
{
    if (q->answered == q->sent)
        wait_for_records(q, q->ring.posted);
    while (!request_queue_poll(q, WAIT_FOREVER))
        continue;
}

void request_queue_begin(request_queue *q, request *r, int fd)
{
    transport_check_descriptor(&q->transport);
    r->id = ++q->sent;
    q->awaited = r->queued ? q->awaited : r->id;
    q->fd = fd;
    q->pending_bytes = request_encode(r, q->pending);
    transport_restart_timeout(&q->transport);
}

char *request_queue_chunk(request_queue *q, int64_t bytes)
{
    const size_t needed_bytes = CHUNK_HEADER_BYTES + (size_t)bytes;
    if (needed_bytes > sizeof q->pending - q->pending_bytes)
        request_queue_flush(q);
    if (transport_is_dead(&q->transport))
        return NULL;
    char *chunk = q->pending + q->pending_bytes;
    frame_chunk_header(chunk, bytes);
    q->pending_bytes += needed_bytes;
    return chunk + CHUNK_HEADER_BYTES;
}

/* The daemon stops reading from a client that does not read its answers. So when the socket is
 * full, this reads answers until there is room. */
void request_queue_flush(request_queue *q)
{
    for (size_t done = 0; done < q->pending_bytes && !transport_is_dead(&q->transport);) {
        const size_t sent =
            transport_send(&q->transport, q->pending + done, q->pending_bytes - done, q->fd);
        done += sent;
        if (sent > 0)
            q->fd = -1;
        else if (transport_wait(&q->transport, true, WAIT_FOREVER))
            read_answers(q);
        if (sent == 0 && q->answered == q->sent)
            transport_fail(&q->transport,
                           &(failure){.code = STATUS_PROTOCOL,
                                      .message = "the daemon answered half a request"});
    }
    q->pending_bytes = 0;
}

/* An earlier queued request's failure takes precedence over the request's own. */
static status wait_for_outcome(request_queue *q, const failure *own, failure *error)
{
    wait_for_answers(q);
    if (transport_is_dead(&q->transport))
        return request_queue_health(q, error);
    const failure *outcome = q->deferred.code != STATUS_OK ? &q->deferred : own;
    const status result = outcome ? outcome->code : STATUS_OK;
    if (result != STATUS_OK)
        *error = *outcome;
    q->deferred.code = STATUS_OK;
    return result;
}

status request_queue_finish(request_queue *q, failure *error)
{
    if (q->awaited == q->sent)
        return wait_for_outcome(q, &q->answer.error, error);
    if (q->sent - q->answered >= UNREAD_ANSWERS)
        read_answers(q);
    return request_queue_health(q, error);
}

/* With no request outstanding the socket has room, unless wake-ups that the daemon has yet to read
 * have filled it. */
static void wake_daemon(request_queue *q)
{
    transport_check_descriptor(&q->transport);
    if (!transport_is_dead(&q->transport))
        transport_send(&q->transport, q->pending,
                       request_encode(&(request){.op = REQUEST_WAKE}, q->pending), -1);
}

status request_queue_post_record(request_queue *q, const ring_record *r, failure *error)
{
    if (q->ring.posted - q->ring.completed == RING_RECORDS)
        wait_for_records(q, q->ring.posted - RING_RECORDS / 2);
    if (transport_is_dead(&q->transport))
        return request_queue_health(q, error);
    transport_restart_timeout(&q->transport);
    if (ring_writer_post(&q->ring, r))
        wake_daemon(q);
    return r->queued ? request_queue_health(q, error) : wait_for_outcome(q, NULL, error);
}

status request_queue_post(request_queue *q, const request *r, failure *error)
{
    ring_record record = {.op = RECORD_FREE, .queued = r->queued, .arrays[0].handle = r->handle};
    if (r->op == REQUEST_CALL) {
        record.op = RECORD_CALL;
        record_encode(&r->call, &record);
    }
    return request_queue_post_record(q, &record, error);
}

static status send_and_finish(request_queue *q, request *r, int fd, failure *error)
{
    request_queue_begin(q, r, fd);
    request_queue_flush(q);
    return request_queue_finish(q, error);
}

/* This sends nothing if no request has failed, so it also works with a daemon that is shutting
 * down. After a failure, the `sync` request tells the daemon to stop skipping. */
status request_queue_sync(request_queue *q, failure *error)
{
    if (q->answered < q->sent)
        transport_check_descriptor(&q->transport);
    wait_for_answers(q);
    if (transport_is_dead(&q->transport) || q->deferred.code == STATUS_OK)
        return request_queue_health(q, error);
    return send_and_finish(q, &(request){.op = REQUEST_SYNC}, -1, error);
}

status request_queue_admit(request_queue *q, bool queued, failure *error)
{
    if (transport_is_dead(&q->transport) || q->deferred.code == STATUS_OK)
        return request_queue_health(q, error);
    if (queued)
        return fail(error, STATUS_SKIPPED, "skipped, as an earlier queued call failed: %s",
                    q->deferred.message);
    return request_queue_sync(q, error);
}

/* A free is sent even after a queued call has failed. */
status request_queue_request(request_queue *q, request *r, int fd, failure *error)
{
    const status result = r->op == REQUEST_FREE ? request_queue_health(q, error)
                                                : request_queue_admit(q, r->queued, error);
    if (result != STATUS_OK)
        return result;
    return r->op == REQUEST_FREE && q->ring.shared ? request_queue_post(q, r, error)
                                                   : send_and_finish(q, r, fd, error);
}
