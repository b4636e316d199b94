#include "client/lib/connection.h"

#include "client/lib/memfd.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, connection) connections;

static void before_fork(void)
{
    pthread_mutex_lock(&list_lock);
    pointer_map_lock();
}

static void after_fork(void)
{
    pointer_map_unlock();
    pthread_mutex_unlock(&list_lock);
}

/* The child sends nothing. It only closes its copy of the socket, which would otherwise hide the
 * parent's death from the daemon. */
static void after_fork_in_child(void)
{
    connection *c;
    LIST_FOREACH (c, &connections, link) {
        if (c->completion_fd.running && !c->is_inherited)
            close(c->completion_fd.fd);
        c->is_inherited = true;
        transport_close(&c->requests.transport);
        pointer_map_disown(&c->ranges);
    }
    after_fork();
}

static void watch_for_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

static void add_to_list(connection *c)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    c->requests.transport.channel = channel_plain(-1);
    pthread_mutex_lock(&list_lock);
    LIST_INSERT_HEAD(&connections, c, link);
    pthread_mutex_unlock(&list_lock);
}

/* Sockets are created under the list's lock, so that a fork never copies one that its handler
 * cannot find. */
static status connect_socket(connection *c, const char *address, failure *error)
{
    transport *t = &c->requests.transport;
    endpoints found;
    status result = address_resolve(address, &found, error);
    for (const endpoint *to = found.each; to < found.each + found.count; to++) {
        pthread_mutex_lock(&list_lock);
        transport_close(t);
        result = transport_open(t, to, c->options.timeout_ms, error);
        pthread_mutex_unlock(&list_lock);
        if (result == STATUS_OK && (result = transport_connect(t, to, address, error)) == STATUS_OK)
            break;
    }
    if (result == STATUS_OK && address_is_tls(address) &&
        transport_secure(t, found.host, c->options.tls_ca_file, error) != STATUS_OK)
        return failure_prefix(error, address);
    return result;
}

static status send_hello(connection *c, failure *error)
{
    const reply *answer = &c->requests.answer;
    request hello = {
        .op = REQUEST_HELLO, .version = PROTOCOL_VERSION, .administers = c->options.administers};
    snprintf(hello.program, sizeof hello.program, "%s", program_invocation_short_name);
    if (c->requests.transport.is_tcp && options_token(&c->options, hello.token, error) != STATUS_OK)
        return failure_prefix(error, c->address);
    if (request_queue_request(&c->requests, &hello, -1, error) != STATUS_OK) {
        /* The daemon refused the connection. */
        if (answer->fatal && answer->error.code != STATUS_OK)
            *error = answer->error;
        return failure_prefix(error, c->address);
    }
    if (!answer->has_info || answer->info.version != PROTOCOL_VERSION)
        return fail(error, STATUS_PROTOCOL, "%s: the daemon speaks protocol %" PRId64 ", not %d",
                    c->address, answer->info.version, PROTOCOL_VERSION);
    c->hello = answer->info;
    return STATUS_OK;
}

status connection_open(const char *address, const client_options *options, connection **out,
                       failure *error)
{
    connection *c = calloc(1, sizeof *c);
    if (!c)
        return fail(error, STATUS_NO_MEMORY, "out of memory");
    c->blocking = (struct gpublas_client){c, false};
    c->queueing = (struct gpublas_client){c, true};
    c->options = *options;
    snprintf(c->address, sizeof c->address, "%s", address);
    pthread_mutex_init(&c->lock, NULL);
    pointer_map_init_owner(&c->ranges);

    add_to_list(c);
    status result = connect_socket(c, address, error);
    if (result == STATUS_OK)
        result = send_hello(c, error);
    if (result == STATUS_OK)
        *out = c;
    else
        connection_close(c);
    return result;
}

void connection_close(connection *c)
{
    /* A forked child has neither the threads nor the slots, and its copy of the lock may never be
     * released. */
    if (!c->is_inherited) {
        pthread_mutex_lock(&c->lock);
        transport_fail(&c->requests.transport, &(failure){.code = STATUS_LOST});
        pthread_mutex_unlock(&c->lock);
        completion_fd_stop(&c->completion_fd);
        staged_transfer_close(&c->staged_transfer);
        ring_writer_release(&c->requests.ring);
        transport_release(&c->requests.transport);
    }
    pointer_map_release_all(&c->ranges);
    pthread_mutex_lock(&list_lock);
    transport_close(&c->requests.transport);
    LIST_REMOVE(c, link);
    pthread_mutex_unlock(&list_lock);
    free(c);
}

void connection_request_ring(connection *c)
{
    request_queue *q = &c->requests;
    if (c->has_asked_for_ring || c->options.avoids_ring || !request_queue_is_idle(q) ||
        q->deferred.code != STATUS_OK)
        return;
    c->has_asked_for_ring = true;
    char *memory;
    failure ignored; /* The socket can do all that the ring does. */
    if (memfd_share(q, &(request){.op = REQUEST_RING}, sizeof(ring), &memory, &ignored) ==
        STATUS_OK)
        ring_writer_adopt(&q->ring, memory);
}

status connection_enter(connection *c, failure *error)
{
    if (c->is_inherited)
        return fail(error, STATUS_LOST,
                    "this handle belongs to the parent process; a forked child connects anew");
    pthread_mutex_lock(&c->lock);
    return STATUS_OK;
}

void connection_leave(connection *c)
{
    c->requests.fault_reported = c->requests.fault_noticed;
    completion_fd_update(&c->completion_fd);
    pthread_mutex_unlock(&c->lock);
}
