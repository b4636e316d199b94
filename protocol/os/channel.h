/* A stream of bytes over a non-blocking socket, either plain or through TLS. The daemon and the
 * client both read and write through this. The caller owns the socket, and one thread at a time may
 * use a channel. */
#ifndef PROTOCOL_OS_CHANNEL_H
#define PROTOCOL_OS_CHANNEL_H

#include "protocol/call/status.h"

#include <sys/socket.h>

typedef struct channel channel;

typedef enum {
    HANDSHAKE_DONE,
    HANDSHAKE_MUST_READ,
    HANDSHAKE_MUST_WRITE,
    HANDSHAKE_FAILED
} handshake_result;

typedef struct {
    /* It is set if the socket's bytes are the stream's, so that a short read has emptied the
     * socket. */
    bool is_plain;

    /* Call this until it is done, before any other. */
    handshake_result (*handshake)(channel *c, failure *error);

    /* These act as recvmsg and sendmsg do, but only a plain channel carries descriptors. After a
     * send that has not taken everything, the next must start with the bytes that were left. */
    ssize_t (*receive)(channel *c, struct msghdr *message);
    ssize_t (*send)(channel *c, const struct msghdr *message);

    /* Gives the number of bytes that can be received although poll does not show them. */
    size_t (*buffered_bytes)(const channel *c);

    /* This is like `receive`, but leaves the socket alone. */
    ssize_t (*receive_buffered)(channel *c, struct msghdr *message);

    /* Tells the peer that no more will be sent, if that is possible without waiting. */
    void (*finish)(channel *c);

    /* Frees the channel's memory, after which it is plain. It sends nothing. */
    void (*release)(channel *c);
} channel_ops;

struct channel {
    const channel_ops *ops;
    int socket;
    struct tls_session *tls;
};

channel channel_plain(int socket);

#endif
