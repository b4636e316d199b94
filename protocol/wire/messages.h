/* Defines the requests and replies, and converts them to and from msgpack. docs/protocol.md is the
 * specification. The structs own no memory, and any thread may call. */
#ifndef PROTOCOL_WIRE_MESSAGES_H
#define PROTOCOL_WIRE_MESSAGES_H

#include "protocol/call/call.h"
#include "protocol/os/token.h"
#include "protocol/wire/framer.h"
#include "protocol/wire/reports.h"

enum {
    PROTOCOL_VERSION = 1,
    MAX_ENCODED_BYTES = 2048, /* No message that gpublas writes is longer. */
    /* The daemon reads at most this many unanswered requests from one connection. */
    MAX_IN_FLIGHT = 256,
    PROGRESS_INTERVAL_MS = 1000,
};

typedef enum {
    REQUEST_UNKNOWN,
    REQUEST_HELLO,
    REQUEST_INFO,
    REQUEST_SYNC,
    REQUEST_CALL,
    REQUEST_ALLOC,
    REQUEST_MAP,
    REQUEST_FREE,
    REQUEST_SLOTS,
    REQUEST_RING,
    REQUEST_WAKE,
    REQUEST_HEALTH,
    REQUEST_CLIENTS,
    REQUEST_KICK,
    REQUEST_PUBLISH,
    REQUEST_OPEN,
    REQUEST_REMOVE,
    REQUEST_LIST,
    REQUEST_USERS,
    REQUEST_SUSPEND,
    REQUEST_COUNT
} request_op;

typedef struct {
    request_op op;
    int64_t id;
    /* The client is not waiting for the answer. */
    bool queued;
    int64_t payload_bytes;
    int64_t version;                  /* hello: the newest version that the client speaks */
    char token[MAX_TOKEN_BYTES + 2];  /* hello, over TCP */
    bool administers;                 /* hello: admit an administrator past the limits */
    char program[PROGRAM_NAME_BYTES]; /* hello */
    bool takes_integers;              /* open and list: the client knows the integer types */
    int64_t client;                   /* clients, users, kick and suspend */
    int64_t seconds;                  /* suspend */
    int64_t bytes;                    /* alloc */
    int64_t handle;                   /* free and publish */
    int64_t slot_count, slot_bytes;   /* slots */
    named_matrix
        named; /* publish; only its id for open, remove and list, and its owner for suspend */
    call call;
} request;

static inline bool request_takes_descriptor(request_op op)
{
    return op == REQUEST_MAP || op == REQUEST_SLOTS || op == REQUEST_RING;
}

/* Returns whether the request carries a matrix's name without the rest of its description. */
static inline bool request_has_name(request_op op)
{
    return op == REQUEST_OPEN || op == REQUEST_REMOVE || op == REQUEST_LIST;
}

typedef enum { REPLY_ANSWER, REPLY_PROGRESS, REPLY_WAKE, REPLY_UNKNOWN } reply_kind;

typedef struct {
    reply_kind kind;
    int64_t id;
    failure error;
    bool fatal; /* The daemon closes the connection after this reply. */
    int64_t payload_bytes;
    int64_t handle; /* alloc, map and open; 0 otherwise */
    bool has_info, has_health, has_client, has_user, has_named;
    daemon_info info;
    daemon_health health;
    client_report client;
    user_report user;
    named_matrix named;
    int64_t named_idle_s; /* how long ago the matrix was last used */
} reply;

size_t request_encode(const request *r, char out[MAX_ENCODED_BYTES]);
size_t reply_encode(const reply *r, char out[MAX_ENCODED_BYTES]);

/* After STATUS_PROTOCOL, nothing more can be read from the stream. After any other failure, `id`,
 * `queued` and `payload_bytes` are valid, so the caller can skip the payload and refuse the
 * request. */
status request_decode(frame message, request *out, failure *error);
status reply_decode(frame message, reply *out, failure *error);

#endif
