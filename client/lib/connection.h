/* Opens and closes a connection to the daemon, and makes it unusable in a forked child. A
 * connection owns its socket, ring, slots, threads and buffers, and closing frees them all. Any
 * thread may use it between `connection_enter` and `connection_leave`, which take and release its
 * lock. */
#ifndef CLIENT_LIB_CONNECTION_H
#define CLIENT_LIB_CONNECTION_H

#include "client/lib/call_cache.h"
#include "client/lib/completion_fd.h"
#include "client/lib/pointer_map.h"
#include "client/lib/staged_transfer.h"

/* A gpublas_handle points to one of these. Each connection has one that blocks and one that
 * queues. */
struct gpublas_client {
    struct connection *connection;
    bool queues;
};

typedef struct connection {
    struct gpublas_client blocking, queueing;
    LIST_ENTRY(connection) link;
    bool is_inherited; /* This process is a fork of the one that connected. */
    char address[256];
    client_options options;
    daemon_info hello;

    pthread_mutex_t lock; /* It guards the fields below. */
    range_owner ranges;
    bool has_asked_for_ring;
    int64_t small_calls;
    call_cache call_cache;
    moved_bytes *moved; /* counts the copied bytes of ordinary arrays; may be NULL */
    staged_transfer staged_transfer;
    completion_fd completion_fd;
    request_queue requests;
} connection;

/* Connects to exactly this address, with no search, and exchanges `hello` with the daemon. */
status connection_open(const char *address, const client_options *options, connection **out,
                       failure *error);

/* Frees the connection. No other thread may be using it. */
void connection_close(connection *c);

/* Asks the daemon for a ring, if that has not been tried yet and no request is outstanding. A
 * connection works without one, so this cannot fail. The caller must hold the lock. */
void connection_request_ring(connection *c);

/* Takes the lock. It fails, without the lock, if the connection was inherited through a fork. */
status connection_enter(connection *c, failure *error);
void connection_leave(connection *c);

#endif
