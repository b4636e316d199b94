/* The clients' connections on the libuv loop: when each reads, writes, pauses and closes.
 * Loop thread only. */
#ifndef SERVER_CONNECTION_H
#define SERVER_CONNECTION_H

#include "server/executor.h"

#include <uv.h>

typedef struct connection connection;

typedef struct connections {
    uv_loop_t *loop;
    executor *executor;
    ledger *ledger;
    const daemon_info *about;
    void (*on_last_gone)(struct connections *all);

    LIST_HEAD(, connection) open;
    TAILQ_HEAD(, connection) starved; /* waiting for inline memory, longest first */
    bool memory_was_freed;
} connections;

/* The fields above `open` must be set. */
void connections_init(connections *all);

/* Takes over a non-blocking socket. */
void connections_add(connections *all, int socket);

/* Writes out what the executor has answered. */
void connections_deliver(connections *all);

/* Tells each client with a request pending that the daemon is alive. */
void connections_send_progress(connections *all);

/* Closes each connection once what it has sent so far is answered. */
void connections_finish(connections *all);

/* Closes them all now, and drops their work. */
void connections_drop(connections *all);

#endif
