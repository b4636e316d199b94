#include "client/exchange.h"

#include <inttypes.h>

/* Answers to queued calls are read in batches, and well before the daemon would stop for them. */
enum { UNREAD_ANSWERS = MAX_IN_FLIGHT / 4 };

status exchange_health(exchange *x, failure *error)
{
    if (!channel_is_dead(&x->channel))
        return STATUS_OK;
    if (x->death_reported)
        return fail(error, STATUS_LOST, "the connection is dead: %s", x->channel.fault.message);
    x->death_noticed = true;
    *error = x->channel.fault;
    return error->code;
}

static void defer(exchange *x, const failure *cause, int64_t id)
{
    if (x->deferred.code == STATUS_OK || id < x->deferred_id) {
        x->deferred = *cause;
        x->deferred_id = id;
    }
}

void exchange_defer(exchange *x, const failure *cause)
{
    defer(x, cause, x->sent + 1);
}

static void absorb(exchange *x)
{
    reply *r = &x->answer;
    while (x->answered < x->sent && channel_receive(&x->channel, r)) {
        failure cause = r->error;
        if (r->fatal) {
            cause.code = cause.code < STATUS_LOST ? STATUS_PROTOCOL : cause.code;
            channel_fail(&x->channel, &cause);
        } else if (r->id != ++x->answered || (r->id != x->awaited && r->payload_bytes > 0)) {
            failure_set(&cause, STATUS_PROTOCOL, "",
                        "the daemon's message is not the answer to request %" PRId64, x->answered);
            channel_fail(&x->channel, &cause);
        } else if (r->id != x->awaited && cause.code != STATUS_OK) {
            defer(x, &cause, r->id);
        }
    }
}

bool exchange_poll(exchange *x, int64_t nap_us)
{
    if (!exchange_is_settled(x) && channel_wait(&x->channel, false, nap_us))
        absorb(x);
    return exchange_is_settled(x);
}

static void wait_for_answers(exchange *x)
{
    while (!exchange_poll(x, NAP_FOREVER))
        continue;
}

void exchange_begin(exchange *x, request *r, int fd)
{
    r->id = ++x->sent;
    x->awaited = r->queued ? x->awaited : r->id;
    x->fd = fd;
    x->pending_bytes = request_encode(r, x->pending);
    channel_note_life(&x->channel);
}

char *exchange_chunk(exchange *x, int64_t bytes)
{
    const size_t needed_bytes = CHUNK_HEADER_BYTES + (size_t)bytes;
    if (needed_bytes > sizeof x->pending - x->pending_bytes)
        exchange_flush(x);
    if (channel_is_dead(&x->channel))
        return NULL;
    char *chunk = x->pending + x->pending_bytes;
    frame_chunk_header(chunk, bytes);
    x->pending_bytes += needed_bytes;
    return chunk + CHUNK_HEADER_BYTES;
}

/* The daemon stops reading from a client that does not read, so a full socket means: read. */
void exchange_flush(exchange *x)
{
    for (size_t done = 0; done < x->pending_bytes && !channel_is_dead(&x->channel);) {
        const size_t sent =
            channel_send(&x->channel, x->pending + done, x->pending_bytes - done, x->fd);
        done += sent;
        if (sent > 0)
            x->fd = -1;
        else if (channel_wait(&x->channel, true, NAP_FOREVER))
            absorb(x);
        if (sent == 0 && x->answered == x->sent)
            channel_fail(&x->channel, &(failure){.code = STATUS_PROTOCOL,
                                                 .message = "the daemon answered half a request"});
    }
    x->pending_bytes = 0;
}

status exchange_finish(exchange *x, failure *error)
{
    if (x->awaited != x->sent) {
        if (x->sent - x->answered >= UNREAD_ANSWERS)
            absorb(x);
        return exchange_health(x, error);
    }
    wait_for_answers(x);
    if (channel_is_dead(&x->channel))
        return exchange_health(x, error);
    const failure *outcome = x->deferred.code != STATUS_OK ? &x->deferred : &x->answer.error;
    const status result = outcome->code;
    if (result != STATUS_OK)
        *error = *outcome;
    x->deferred.code = STATUS_OK;
    return result;
}

static status send_and_finish(exchange *x, request *r, int fd, failure *error)
{
    exchange_begin(x, r, fd);
    exchange_flush(x);
    return exchange_finish(x, error);
}

/* It sends nothing if all went well, so it also works with a daemon that is shutting down. After a
 * failure, the request tells the daemon to stop skipping. */
status exchange_sync(exchange *x, failure *error)
{
    wait_for_answers(x);
    if (channel_is_dead(&x->channel) || x->deferred.code == STATUS_OK)
        return exchange_health(x, error);
    return send_and_finish(x, &(request){.op = REQUEST_SYNC}, -1, error);
}

status exchange_admit(exchange *x, bool queued, failure *error)
{
    if (channel_is_dead(&x->channel) || x->deferred.code == STATUS_OK)
        return exchange_health(x, error);
    if (queued)
        return fail(error, STATUS_SKIPPED, "skipped, as an earlier queued call failed: %s",
                    x->deferred.message);
    return exchange_sync(x, error);
}

/* Freeing is never skipped. */
status exchange_request(exchange *x, request *r, int fd, failure *error)
{
    const status result =
        r->op == REQUEST_FREE ? exchange_health(x, error) : exchange_admit(x, r->queued, error);
    return result != STATUS_OK ? result : send_and_finish(x, r, fd, error);
}
