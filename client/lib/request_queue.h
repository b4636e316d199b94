/* Sends requests through the socket or the ring, and matches the answers to them in order. It also
 * keeps the first failure among queued requests, until a request that waits can report it. Once
 * there is a ring, every request on the socket is waited for.
 *
 * The connection owns the queue, and the caller must hold the connection's lock. */
#ifndef CLIENT_LIB_REQUEST_QUEUE_H
#define CLIENT_LIB_REQUEST_QUEUE_H

#include "client/lib/ring_writer.h"
#include "client/lib/transport.h"

#define MAX_SENT_CHUNK_BYTES (256 * KIB)

typedef struct {
    transport transport;
    ring_writer ring;
    int64_t sent, answered; /* the last id that was sent, and answered; ids start at 1 */
    int64_t awaited;        /* the last request that was not queued */
    reply answer;           /* the last answer that has arrived */
    failure deferred;       /* the first unreported failure among queued calls */
    int64_t deferred_id;
    /* The first call that meets the transport's fault sets `fault_noticed`, and returns that fault.
     * `fault_reported` is set when that call ends, and later calls get STATUS_LOST. */
    bool fault_noticed, fault_reported;

    int fd; /* a descriptor to send with the first pending bytes, or -1 */
    size_t pending_bytes;
    char pending[MAX_ENCODED_BYTES + MAX_OPERANDS * CHUNK_HEADER_BYTES + MAX_SENT_CHUNK_BYTES];
} request_queue;

/* Returns STATUS_OK if a request may be sent. After a queued call has failed, a queued request gets
 * STATUS_SKIPPED instead. Any other request then waits for the earlier ones, and gets their
 * failure. */
status request_queue_admit(request_queue *q, bool queued, failure *error);

/* Records that a queued call failed before it was sent. */
void request_queue_defer(request_queue *q, const failure *cause);

/* To send a request, call `request_queue_begin`, then `request_queue_chunk` for each part of its
 * payload, and then `request_queue_flush`. The second returns space for the caller to fill, or NULL
 * once the transport is dead. */
void request_queue_begin(request_queue *q, request *r, int fd);
char *request_queue_chunk(request_queue *q, int64_t bytes);
void request_queue_flush(request_queue *q);

/* Reads answers, waiting up to `wait_us` for one to arrive. Returns whether the queue is now
 * idle. */
bool request_queue_poll(request_queue *q, int64_t wait_us);

/* The queue is idle when every request has been answered, or when the transport is dead. */
static inline bool request_queue_is_idle(const request_queue *q)
{
    return (q->answered == q->sent && q->ring.completed == q->ring.posted) ||
           transport_is_dead(&q->transport);
}

/* Makes sure that the socket becomes readable when the queue becomes idle, unless it is idle
 * already. Without this, the ring would complete its records silently. */
void request_queue_arm(request_queue *q);

/* Returns the outcome of the request that was just sent. It waits for the answer unless the request
 * was queued. */
status request_queue_finish(request_queue *q, failure *error);

/* Posts a request to the ring, which must exist, and then does as `request_queue_finish` does. */
status request_queue_post(request_queue *q, const request *r, failure *error);
status request_queue_post_record(request_queue *q, const ring_record *r, failure *error);

/* Admits, sends and finishes a request that has no payload. */
status request_queue_request(request_queue *q, request *r, int fd, failure *error);

/* Waits for the queued requests, and returns the first unreported failure among them. */
status request_queue_sync(request_queue *q, failure *error);

/* Returns STATUS_OK, or the reason why the connection is dead. */
status request_queue_health(request_queue *q, failure *error);

#endif
