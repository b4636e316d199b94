#include "server/net/handshake.h"

#include "server/net/reply_writer.h"

#include <errno.h>
#include <string.h>

enum { HANDSHAKE_RECORD = 0x16 };

/* A client that has used tcp:// by mistake can understand only a plain reply. */
static handshake_result refuse_plain(channel *c, failure *error)
{
    char unread[MAX_HELLO_BYTES];
    failure_set(error, STATUS_PROTOCOL, "", "this port speaks only TLS; use a tls:// address");
    recv(c->socket, unread, sizeof unread, 0);
    explicit_bzero(unread, sizeof unread);
    reply_writer_send_last(&(reply_writer){.channel = c}, error);
    return HANDSHAKE_FAILED;
}

handshake_result handshake_continue(channel *c, tls_identity *identity, failure *error)
{
    if (c->ops->is_plain) {
        unsigned char first;
        const ssize_t got = recv(c->socket, &first, 1, MSG_PEEK);
        if (got <= 0)
            return got < 0 && (errno == EAGAIN || errno == EINTR) ? HANDSHAKE_MUST_READ
                                                                  : HANDSHAKE_FAILED;
        if (first != HANDSHAKE_RECORD)
            return refuse_plain(c, error);
        if (tls_accept(c, identity, error) != STATUS_OK)
            return HANDSHAKE_FAILED;
    }
    return c->ops->handshake(c, error);
}
