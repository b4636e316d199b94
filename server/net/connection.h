/* One client's connection on the libuv loop. This module decides when it reads, writes, pauses and
 * closes. The connection table owns it, and only the loop thread may call. */
#ifndef SERVER_NET_CONNECTION_H
#define SERVER_NET_CONNECTION_H

#include "server/net/context.h"
#include "server/net/reply_writer.h"
#include "server/net/request_reader.h"

typedef struct {
    account *account;
    pid_t pid;        /* 0 over TCP */
    char address[64]; /* empty unless over TCP */
    bool uses_tls;

    /* It has a place in the administrators' reserve, so its account is not charged. */
    bool is_reserved;
} peer;

typedef struct connection {
    uv_poll_t poll;
    net_context *context;
    TAILQ_ENTRY(connection) memory_waiters;
    int64_t id;
    peer peer;
    channel channel;
    bool is_shaking_hands;

    int unanswered; /* the jobs that have been read and whose replies are not yet written */
    int watched_events;
    bool has_said_hello; /* its hello was good */
    bool is_waiting_for_memory;
    bool has_session; /* a job has gone to the executor */
    bool input_ended;
    bool peer_shut_down; /* it sends no more, but may still be reading */
    bool is_closed;

    /* It is freed once libuv has closed the handle and the executor has ended the session. */
    int closings_left;

    int64_t age_s;
    struct {
        int64_t total_bytes, stalled_s;
    } reading, writing;

    session session;
    job wake, last, end;
    request_reader reader;
    reply_writer writer;
} connection;

/* Takes over a non-blocking socket, and its charge on the peer's account. If there is no memory it
 * gives NULL, and both are still the caller's. The context's `on_closed` frees the connection. */
connection *connection_open(net_context *context, int64_t id, int socket, const peer *from);

/* Moves a connection that has only said hello, and its charge, to another account. */
status connection_change_account(connection *c, account *a, failure *error);

/* Reads and writes as much as the socket allows now. */
void connection_service(connection *c);

/* Takes back a job from the executor. `more_follow` lets a run of replies share a write. */
void connection_deliver(connection *c, job *j, bool more_follow);

/* Tells a client whose request is pending, or still arriving, that the daemon is alive. */
void connection_send_progress(connection *c);

/* Closes the connection once the requests that it has sent so far are answered. */
void connection_finish(connection *c);

/* Closes the connection now, abandons its work, and tells the client and the log why. */
void connection_drop(connection *c, const failure *cause);

/* Lets each connection that waits for memory try again. Call it after anything that may have freed
 * the memory of a payload. */
void connection_resume_waiters(net_context *context);

#endif
