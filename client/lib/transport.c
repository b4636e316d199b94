#include "client/lib/transport.h"

#include "protocol/os/backoff.h"
#include "protocol/os/descriptors.h"
#include "protocol/os/tls.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CONNECT_RETRY_MS = 2 };

static size_t receive(void *context, char *into, size_t capacity)
{
    transport *t = context;
    const ssize_t got = t->channel.ops->receive(
        &t->channel, &(struct msghdr){.msg_iov = &(struct iovec){into, capacity}, .msg_iovlen = 1});
    if (got > 0) {
        transport_restart_timeout(t);
        return (size_t)got;
    }
    t->at_end |= got == 0 || (errno != EAGAIN && errno != EINTR);
    return 0;
}

static int make_socket(int family)
{
    return socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

status transport_open(transport *t, const endpoint *to, int64_t timeout_ms, failure *error)
{
    struct stat identity;
    *t = (transport){.channel = channel_plain(descriptor_make(make_socket, to->any.sa_family)),
                     .is_tcp = to->any.sa_family != AF_UNIX,
                     .timeout_ms = timeout_ms,
                     .framer = {.read = receive, .context = t}};
    if (t->channel.socket < 0 || fstat(t->channel.socket, &identity) != 0)
        return fail(error, STATUS_SYSTEM, "cannot make a socket: %s", strerror(errno));
    t->device = identity.st_dev;
    t->inode = identity.st_ino;
    if (t->is_tcp)
        address_tune_tcp(t->channel.socket);
    return STATUS_OK;
}

static int64_t time_left_us(const transport *t)
{
    return max64(0, t->last_activity_us + t->timeout_ms * 1000 - clock_us());
}

/* Calling connect again gives the outcome for a TCP socket, and retries a Unix socket whose backlog
 * was full. */
status transport_connect(transport *t, const endpoint *to, const char *address, failure *error)
{
    transport_restart_timeout(t);
    while (connect(t->channel.socket, &to->any, to->bytes) != 0 && errno != EISCONN) {
        const bool is_under_way = errno == EINPROGRESS || errno == EALREADY;
        if (errno == EACCES || errno == EPERM)
            return fail(error, STATUS_PERMISSION, "no permission to use %s", address);
        if (!is_under_way && errno != EAGAIN && errno != EINTR)
            return fail(error, STATUS_NO_DAEMON, "no daemon at %s: %s", address, strerror(errno));
        if (t->timeout_ms > 0 && time_left_us(t) == 0)
            return fail(error, STATUS_TIMEOUT, "the daemon at %s is not accepting connections",
                        address);
        poll(&(struct pollfd){t->channel.socket, POLLOUT, 0}, is_under_way, CONNECT_RETRY_MS);
    }
    return STATUS_OK;
}

status transport_secure(transport *t, const char *host, const char *authorities_file,
                        failure *error)
{
    if (tls_connect(&t->channel, host, authorities_file, error) != STATUS_OK)
        return error->code;
    transport_restart_timeout(t);
    for (;;) {
        const handshake_result step = t->channel.ops->handshake(&t->channel, error);
        if (step == HANDSHAKE_DONE || step == HANDSHAKE_FAILED)
            return step == HANDSHAKE_DONE ? STATUS_OK : error->code;
        transport_wait(t, step == HANDSHAKE_MUST_WRITE, WAIT_FOREVER);
        if (transport_is_dead(t)) {
            *error = t->fault;
            return error->code;
        }
    }
}

void transport_release(transport *t)
{
    t->channel.ops->release(&t->channel);
}

static bool owns_descriptor(const transport *t)
{
    struct stat now;
    return t->channel.socket >= 0 && fstat(t->channel.socket, &now) == 0 &&
           now.st_dev == t->device && now.st_ino == t->inode;
}

void transport_close(transport *t)
{
    if (owns_descriptor(t))
        close(t->channel.socket);
    t->channel.socket = -1;
}

/* The descriptor stays open, since another thread may be polling it. */
void transport_shut_down(const transport *t)
{
    const int error_number = errno;
    if (owns_descriptor(t))
        shutdown(t->channel.socket, SHUT_RDWR);
    errno = error_number;
}

void transport_fail(transport *t, const failure *cause)
{
    if (transport_is_dead(t))
        return;
    t->fault = *cause;
    transport_shut_down(t);
}

void transport_check_descriptor(transport *t)
{
    if (!transport_is_dead(t) && !owns_descriptor(t))
        failure_set(&t->fault, STATUS_LOST, "", "this program has closed the connection's socket");
}

void transport_restart_timeout(transport *t)
{
    t->last_activity_us = clock_us();
}

size_t transport_send(transport *t, const char *data, size_t bytes, int fd)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof fd)];
    } control = {.bytes = {0}};
    struct iovec content = {(char *)data, bytes};
    struct msghdr message = {.msg_iov = &content, .msg_iovlen = 1};
    if (fd >= 0) {
        control.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(control.bytes + CMSG_LEN(0), &fd, sizeof fd);
        message.msg_control = &control;
        message.msg_controllen = sizeof control;
    }
    const ssize_t sent = t->channel.ops->send(&t->channel, &message);
    if (sent > 0) {
        transport_restart_timeout(t);
        return (size_t)sent;
    }
    /* A daemon that has closed the connection may have sent its reason first, so the next read
     * reports the failure. */
    t->at_end |= errno == EPIPE || errno == ECONNRESET;
    if (errno != EAGAIN && errno != EINTR && !t->at_end) {
        failure cause;
        failure_set(&cause, STATUS_LOST, "", "cannot send to the daemon: %s", strerror(errno));
        transport_fail(t, &cause);
    }
    return 0;
}

/* Returns whether the frame is complete. If it never will be, the transport fails. */
static bool check_frame(transport *t, frame_result result, failure *fault)
{
    if (result == FRAME_MORE && t->at_end)
        failure_set(fault, STATUS_LOST, "", "the daemon has closed the connection");
    if (result == FRAME_BAD || (result == FRAME_MORE && t->at_end))
        transport_fail(t, fault);
    return result == FRAME_DONE;
}

bool transport_receive(transport *t, reply *out)
{
    frame message;
    failure fault;
    while (
        !transport_is_dead(t) &&
        check_frame(t, framer_message(&t->framer, MAX_MESSAGE_BYTES, &message, &fault), &fault)) {
        if (reply_decode(message, out, &fault) != STATUS_OK) {
            transport_fail(t, &fault);
            break;
        }
        framer_expect(&t->framer, out->payload_bytes);
        if (out->kind == REPLY_ANSWER)
            return true;
        transport_receive_payload(t, NULL, out->payload_bytes);
    }
    return false;
}

void transport_receive_payload(transport *t, char *into, int64_t bytes)
{
    failure fault;
    int64_t done_bytes = 0;
    while (!transport_is_dead(t) &&
           !check_frame(t, framer_payload(&t->framer, into, bytes, &done_bytes, &fault), &fault))
        transport_wait(t, false, WAIT_FOREVER);
}

bool transport_wait(transport *t, bool for_room, int64_t wait_us)
{
    if (transport_is_dead(t))
        return false;
    if (t->channel.ops->buffered_bytes(&t->channel) > 0)
        return true;
    if (t->timeout_ms > 0)
        wait_us = wait_us == WAIT_FOREVER ? time_left_us(t) : min64(wait_us, time_left_us(t));
    /* This is decided before the poll, so that a process that was suspended first reads what has
     * arrived in the meantime. */
    const bool has_expired = t->timeout_ms > 0 && time_left_us(t) == 0;
    struct pollfd watched = {t->channel.socket, (short)(POLLIN | (for_room ? POLLOUT : 0)), 0};
    const struct timespec timeout = timespec_from_us(wait_us);
    const int ready = ppoll(&watched, 1, wait_us == WAIT_FOREVER ? NULL : &timeout, NULL);
    if (ready == 0 && has_expired) {
        failure cause;
        failure_set(&cause, STATUS_TIMEOUT, "",
                    "the daemon has been silent for %" PRId64 " ms; GPUBLAS_TIMEOUT_MS sets that",
                    t->timeout_ms);
        transport_fail(t, &cause);
    }
    return ready > 0;
}
