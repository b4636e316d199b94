/* The Unix, TCP or TLS link to the daemon. It connects, sends and receives, and fails if the daemon
 * is silent for too long. The first fault is kept, and the transport is dead from then on. The
 * transport owns its socket, and one thread at a time may use it. */
#ifndef CLIENT_LIB_TRANSPORT_H
#define CLIENT_LIB_TRANSPORT_H

#include "protocol/os/address.h"
#include "protocol/os/channel.h"
#include "protocol/wire/messages.h"

#include <sys/types.h>

enum { WAIT_FOREVER = -1 };

typedef struct {
    channel channel;
    /* These identify the socket, in case the program closes it and a file takes its number. */
    dev_t device;
    ino_t inode;
    int64_t timeout_ms; /* 0 for no limit */
    int64_t last_activity_us;
    bool is_tcp, at_end;
    failure fault;
    framer framer;
} transport;

/* Creating the socket is separate from connecting it, so that the caller can hold a lock for the
 * first without holding it during the second, which can take long. */
status transport_open(transport *t, const endpoint *to, int64_t timeout_ms, failure *error);
status transport_connect(transport *t, const endpoint *to, const char *address, failure *error);

/* Starts TLS on a connected transport, and verifies the daemon. tls.h describes the arguments. */
status transport_secure(transport *t, const char *host, const char *authorities_file,
                        failure *error);

/* The first closes only the socket, so a forked child may call it. The second frees what TLS has
 * allocated. */
void transport_close(transport *t);
void transport_release(transport *t);

static inline bool transport_is_dead(const transport *t)
{
    return t->fault.code != STATUS_OK;
}

/* Marks the transport as dead, and shuts the socket down so that the daemon notices. */
void transport_fail(transport *t, const failure *cause);

/* Marks the transport as dead if the program has closed its descriptor. */
void transport_check_descriptor(transport *t);

void transport_restart_timeout(transport *t);

/* Sends as many bytes as fit without blocking, and returns their number. It also passes `fd`,
 * unless that is -1. */
size_t transport_send(transport *t, const char *data, size_t bytes, int fd);

/* Gives the next answer, or returns false if none has arrived. It skips progress messages and
 * messages of unknown kinds. */
bool transport_receive(transport *t, reply *out);

/* Blocks until this much of the last answer's payload has arrived, or the transport is dead. */
void transport_receive_payload(transport *t, char *into, int64_t bytes);

/* Waits up to `wait_us` for something to read, or with `for_room` also for room to write. Returns
 * whether the socket is ready. */
bool transport_wait(transport *t, bool for_room, int64_t wait_us);

/* Breaks the link, which the transport's own thread then finds. Any thread or signal handler may
 * call. */
void transport_shut_down(const transport *t);

#endif
