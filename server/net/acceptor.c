#include "server/net/acceptor.h"

#include <errno.h>
#include <string.h>
#include <systemd/sd-daemon.h>

enum { ACCEPTS_PER_TURN = 64 };

/* Returns false if no client was waiting, or none could be accepted. errno then says which. */
static bool accept_one(listening_socket *entry)
{
    endpoint peer = {.bytes = sizeof peer.largest, .is_tls = entry->listener.address.is_tls};
    const int socket =
        accept4(entry->listener.socket, &peer.any, &peer.bytes, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket >= 0)
        connection_table_admit(entry->table, socket, &peer);
    return socket >= 0;
}

/* Without a free descriptor, `accept` fails whether or not anybody waits. So the reserve is used
 * only for a turn's first client, who is known to be there, and who may be an administrator. */
static void on_acceptable(uv_poll_t *handle, int result, int events)
{
    listening_socket *entry = handle->data;
    int count = 0;
    (void)result, (void)events;
    while (count < ACCEPTS_PER_TURN && accept_one(entry))
        count++;
    if (count > 0 || errno == EAGAIN || errno == EINTR || errno == ECONNABORTED)
        return;
    const int cause = errno;
    if ((cause == EMFILE || cause == ENFILE) &&
        (admin_reserve_free_descriptor(&entry->table->reserve)
             ? accept_one(entry)
             : connection_table_evict_from_reserve(entry->table)))
        return;
    log_line(LEVEL_WARNING, "cannot accept a connection: %s", strerror(cause));
    uv_poll_stop(&entry->poll);
}

/* Adds the next entry, whose listener the caller has just opened. */
static status add(acceptor *all, connection_table *table, failure *error)
{
    listening_socket *entry = &all->each[all->count];
    char text[ADDRESS_TEXT_BYTES];
    address_format(&entry->listener.address, text);
    status result = STATUS_OK;
    if (address_is_tcp(text) && !*table->context.settings->token_file)
        result = fail(error, STATUS_ARGUMENT, "listening on %s needs --token-file", text);
    else if (uv_poll_init(table->context.loop, &entry->poll, entry->listener.socket) != 0)
        result = fail(error, STATUS_SYSTEM, "cannot watch %s", text);
    if (result != STATUS_OK) {
        listener_close(&entry->listener);
        return result;
    }
    entry->poll.data = entry;
    entry->table = table;
    all->count++;
    log_line(LEVEL_INFO, "listening on %s", text);
    return STATUS_OK;
}

static bool is_open(const acceptor *all, const endpoint *address)
{
    char wanted[ADDRESS_TEXT_BYTES], text[ADDRESS_TEXT_BYTES];
    address_format(address, wanted);
    for (int i = 0; i < all->count; i++) {
        address_format(&all->each[i].listener.address, text);
        if (strcmp(text, wanted) == 0)
            return true;
    }
    return false;
}

/* If the host has several addresses, this listens on the first. */
static status open_named(acceptor *all, connection_table *table, const char *address,
                         failure *error)
{
    endpoints found;
    if (address_resolve(address, &found, error) != STATUS_OK)
        return error->code;
    if (is_open(all, &found.each[0]))
        return STATUS_OK;
    const status result = listener_open(&all->each[all->count].listener, &found.each[0], error);
    return result == STATUS_OK ? add(all, table, error) : result;
}

/* A socket that systemd passes on speaks TLS if the settings give its address with tls://. */
static status adopt(acceptor *all, connection_table *table, int socket, failure *error)
{
    const fixed_settings *wanted = &table->context.settings->fixed;
    listener *l = &all->each[all->count].listener;
    if (listener_adopt(l, socket, error) != STATUS_OK)
        return error->code;
    for (int i = 0; i < wanted->listen_count; i++) {
        endpoints found;
        if (!address_is_tls(wanted->listen[i]))
            continue;
        if (address_resolve(wanted->listen[i], &found, error) != STATUS_OK)
            return error->code;
        l->address.is_tls |= found.each[0].bytes == l->address.bytes &&
                             memcmp(&found.each[0].any, &l->address.any, l->address.bytes) == 0;
    }
    return add(all, table, error);
}

status acceptor_open(acceptor *all, connection_table *table, failure *error)
{
    const int passed = sd_listen_fds(0);
    if (passed < 0 || passed > MAX_LISTENERS)
        return fail(error, STATUS_SYSTEM, "LISTEN_FDS must be from 0 to %d open descriptors",
                    MAX_LISTENERS);
    for (int i = 0; i < passed; i++)
        if (adopt(all, table, SD_LISTEN_FDS_START + i, error) != STATUS_OK)
            return error->code;
    const fixed_settings *wanted = &table->context.settings->fixed;
    for (int i = 0; i < wanted->listen_count; i++)
        if (open_named(all, table, wanted->listen[i], error) != STATUS_OK)
            return error->code;
    char path[PATH_MAX];
    if (all->count == 0 &&
        open_named(all, table, address_of_user_socket(path) ? path : SYSTEM_SOCKET, error) !=
            STATUS_OK)
        return error->code;
    acceptor_resume(all);
    return STATUS_OK;
}

void acceptor_resume(acceptor *all)
{
    for (listening_socket *entry = all->each; entry < all->each + all->count; entry++)
        if (!uv_is_active((uv_handle_t *)&entry->poll))
            uv_poll_start(&entry->poll, UV_READABLE, on_acceptable);
}

void acceptor_close(acceptor *all)
{
    while (all->count > 0) {
        listening_socket *entry = &all->each[--all->count];
        uv_close((uv_handle_t *)&entry->poll, NULL);
        listener_close(&entry->listener);
    }
}
