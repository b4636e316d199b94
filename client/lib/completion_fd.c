#include "client/lib/completion_fd.h"

#include "client/lib/thread_pool.h"
#include "protocol/os/descriptors.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* The thread checks the connection's timeout this often. */
enum { POLL_INTERVAL_MS = 250 };

static void *watch(void *context)
{
    completion_fd *c = context;
    pthread_mutex_lock(c->lock);
    while (!c->stopping) {
        if (request_queue_is_idle(c->requests)) {
            pthread_cond_wait(&c->has_work, c->lock);
            continue;
        }
        struct pollfd socket = {.fd = c->requests->transport.channel.socket, .events = POLLIN};
        pthread_mutex_unlock(c->lock);
        poll(&socket, 1, POLL_INTERVAL_MS);
        pthread_mutex_lock(c->lock);
        transport_check_descriptor(&c->requests->transport);
        request_queue_poll(c->requests, 0);
        completion_fd_update(c);
    }
    pthread_mutex_unlock(c->lock);
    return NULL;
}

static int make_eventfd(int flags)
{
    return eventfd(0, flags);
}

status completion_fd_start(completion_fd *c, request_queue *q, pthread_mutex_t *lock,
                           failure *error)
{
    if (c->running)
        return STATUS_OK;
    *c = (completion_fd){.fd = descriptor_make(make_eventfd, EFD_CLOEXEC | EFD_NONBLOCK),
                         .has_work = PTHREAD_COND_INITIALIZER,
                         .lock = lock,
                         .requests = q};
    if (c->fd < 0)
        return fail(error, STATUS_SYSTEM, "cannot make an eventfd: %s", strerror(errno));
    c->running = thread_start_without_signals(&c->thread, watch, c, "gpublas-watch");
    if (c->running)
        return STATUS_OK;
    close(c->fd);
    return fail(error, STATUS_SYSTEM, "cannot start a thread");
}

void completion_fd_update(completion_fd *c)
{
    if (!c->running)
        return;
    request_queue_arm(c->requests);
    if (c->readable == request_queue_is_idle(c->requests))
        return;
    c->readable = !c->readable;
    eventfd_t count;
    if (c->readable) {
        eventfd_write(c->fd, 1);
    } else {
        eventfd_read(c->fd, &count);
        pthread_cond_signal(&c->has_work);
    }
}

void completion_fd_stop(completion_fd *c)
{
    if (!c->running)
        return;
    pthread_mutex_lock(c->lock);
    c->stopping = true;
    pthread_cond_signal(&c->has_work);
    pthread_mutex_unlock(c->lock);
    pthread_join(c->thread, NULL);
    close(c->fd);
}
