#include "protocol/os/channel.h"

#include <errno.h>

static handshake_result no_handshake(channel *c, failure *error)
{
    (void)c, (void)error;
    return HANDSHAKE_DONE;
}

static ssize_t receive_plain(channel *c, struct msghdr *message)
{
    return recvmsg(c->socket, message, MSG_CMSG_CLOEXEC);
}

static ssize_t send_plain(channel *c, const struct msghdr *message)
{
    return sendmsg(c->socket, message, MSG_NOSIGNAL);
}

static size_t nothing_buffered(const channel *c)
{
    (void)c;
    return 0;
}

static ssize_t receive_nothing(channel *c, struct msghdr *message)
{
    (void)c, (void)message;
    errno = EAGAIN;
    return -1;
}

static void do_nothing(channel *c)
{
    (void)c;
}

channel channel_plain(int socket)
{
    static const channel_ops plain = {true,       no_handshake,     receive_plain,
                                      send_plain, nothing_buffered, receive_nothing,
                                      do_nothing, do_nothing};
    return (channel){&plain, socket, NULL};
}
