#include "server/exec/ring_reader.h"

#include "protocol/os/backoff.h"

#include <inttypes.h>
#include <string.h>
#include <sys/socket.h>

/* This is long enough for a client that slept through its last call to wake up and make the next
 * one. */
enum { RING_IDLE_US = SPIN_US / 2 };

/* The client has just written its records, so each is in another core's cache. */
enum { PREFETCHED_RECORDS = 12 };

void ring_reader_open(ring_reader *r, device *d, account *a, job *j)
{
    failure *error = &j->reply.error;
    if (r->mapping) {
        failure_set(error, STATUS_ARGUMENT, "", "this connection has its ring already");
    } else if (host_mapping_open(d, a, j, MAPPING_RING, &r->mapping) == STATUS_OK) {
        r->shared = (ring *)r->mapping->host;
        r->busy_at_us = clock_us();
    }
}

void ring_reader_close(ring_reader *r)
{
    if (r->mapping)
        host_mapping_destroy(r->mapping);
    r->mapping = NULL;
    r->shared = NULL;
}

static void report(ring_reader *r, const failure *cause)
{
    r->shared->error.status = cause->code;
    snprintf(r->shared->error.argument, sizeof cause->argument, "%s", cause->argument);
    snprintf(r->shared->error.message, sizeof cause->message, "%s", cause->message);
    r->shared->failed = r->completed + 1;
}

int64_t ring_reader_look(ring_reader *r)
{
    if (!r->shared || r->is_shut)
        return r->posted;
    const int64_t posted = r->shared->posted;
    if (posted >= r->posted && posted <= r->published + RING_RECORDS)
        return r->posted = posted;
    r->is_shut = true;
    report(r, &(failure){.code = STATUS_PROTOCOL,
                         .message = "the count of records in the ring is impossible"});
    return r->posted;
}

static const ring_record *next_record(ring_reader *r)
{
    for (; r->prefetched < min64(r->posted, r->taken + PREFETCHED_RECORDS); r->prefetched++)
        for (size_t at = 0; at < sizeof(ring_record); at += 64)
            __builtin_prefetch((char *)&r->shared->records[r->prefetched % RING_RECORDS] + at);
    return &r->shared->records[r->taken % RING_RECORDS];
}

/* Without the fences, the compiler could read the client's memory again in place of the copy. */
void ring_reader_peek(ring_reader *r, ring_record *out)
{
    *out = *next_record(r);
    atomic_signal_fence(memory_order_seq_cst);
}

bool ring_reader_peek_if_same(ring_reader *r, const record_shape *shape, ring_record *out)
{
    const ring_record *next = next_record(r);
    memcpy(out, next, offsetof(ring_record, shape));
    atomic_signal_fence(memory_order_seq_cst);
    return memcmp(&next->shape, shape, sizeof *shape) == 0;
}

static void read_call(const ring_reader *r, const ring_record *record, job *j)
{
    call *c = &j->request.call;
    failure *error = &j->reply.error;
    if (record_decode(record, c, error) != STATUS_OK ||
        validate_call(c, &j->footprint, error) != STATUS_OK)
        return;
    const int64_t input_bytes = call_request_bytes(c);
    const int64_t bytes = input_bytes + call_reply_bytes(c, &j->footprint);
    if (bytes > RING_PAYLOAD_BYTES) {
        failure_set(error, STATUS_LIMIT, "",
                    "%s: the inline operands need %" PRId64 " bytes, but the ring has %d",
                    call_name(c), bytes, RING_PAYLOAD_BYTES);
        return;
    }
    j->input = r->shared->payload;
    j->output = j->input + input_bytes;
}

void ring_reader_take_job(ring_reader *r, job *out)
{
    ring_record record;
    ring_reader_peek(r, &record);
    r->taken++;
    *out = (job){.origin = JOB_FROM_RING, .fd = -1, .request.queued = record.queued != 0};
    if (record.op == RECORD_CALL) {
        out->request.op = REQUEST_CALL;
        read_call(r, &record, out);
    } else if (record.op == RECORD_FREE) {
        out->request.op = REQUEST_FREE;
        out->request.handle = record.arrays[0].handle;
    } else {
        failure_set(&out->reply.error, STATUS_UNSUPPORTED, "op", "unknown op %" PRId32, record.op);
    }
}

/* The client may be reading the first failure of a run of queued requests, so later ones do not
 * overwrite it. */
void ring_reader_answer(ring_reader *r, const job *j)
{
    if (job_has_failed(j) && !j->follows_failure && !r->has_failed)
        report(r, &j->reply.error);
    ring_reader_complete(r, r->completed + 1);
}

void ring_reader_complete(ring_reader *r, int64_t count)
{
    if (!r->has_failed)
        r->completed = count;
}

void ring_reader_fail(ring_reader *r, const failure *cause)
{
    if (r->shared && ring_reader_look(r) > r->completed)
        report(r, cause);
    r->taken = r->completed = r->posted;
    r->is_shut = r->has_failed = true;
}

/* The executor sends this message itself, as going through the loop would double the time to wake
 * the client. It cannot end up inside a reply, because a client posts no records while it waits for
 * one. If the socket is full, the client will wake anyway. */
static void wake_client(const ring_reader *r)
{
    char message[MAX_ENCODED_BYTES];
    send(r->socket, message, reply_encode(&(reply){.kind = REPLY_WAKE}, message),
         MSG_DONTWAIT | MSG_NOSIGNAL);
}

void ring_reader_publish(ring_reader *r, int64_t now_us)
{
    atomic_store_explicit(&r->unfinished, (int)(r->posted - r->completed), memory_order_relaxed);
    if (r->published == r->completed)
        return;
    r->shared->completed = r->completed;
    const int64_t wake_at = r->shared->wake_at;
    if (wake_at > r->published && wake_at <= r->completed)
        wake_client(r);
    r->published = r->completed;
    r->busy_at_us = now_us;
}

bool ring_reader_stop_polling(ring_reader *r, int64_t now_us)
{
    if (!r->shared || r->is_shut)
        return true;
    if (now_us - r->busy_at_us < RING_IDLE_US)
        return false;
    r->shared->asleep = 1;
    return ring_reader_look(r) == r->taken;
}
