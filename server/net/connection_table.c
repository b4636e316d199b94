#include "server/net/connection_table.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void connection_table_close(connection_table *table)
{
    admin_reserve_close(&table->reserve);
    free(table->by_id);
}

/* An ordinary connection must leave the reserve whole, and fit its user's limits. */
static status charge(connection_table *table, account *a, failure *error)
{
    if (!admin_reserve_refill(&table->reserve))
        return fail(error, STATUS_LIMIT, "the daemon is out of descriptors (ulimit -n)");
    if (!table->reserve.memory || !has_memory_for_connection())
        return fail(error, STATUS_NO_MEMORY, "the daemon is out of memory");
    if (a != &table->context.ledger->unauthenticated)
        return account_require(a, RESOURCE_CONNECTIONS, 1, error);
    if (account_charge(a, RESOURCE_CONNECTIONS, 1))
        return STATUS_OK;
    return fail(error, STATUS_LIMIT,
                "the limit of connections, or of %" PRId64
                " that have yet to show a token, is reached (setting: connections)",
                account_limit(a, RESOURCE_CONNECTIONS));
}

static void release(connection_table *table, const peer *who)
{
    if (who->is_reserved)
        table->reserve.taken--;
    else
        account_release(who->account, RESOURCE_CONNECTIONS, 1);
}

/* The oldest goes, but one that has not said hello goes before any that has. */
bool connection_table_evict_from_reserve(connection_table *table)
{
    connection *chosen = NULL;
    for (int i = 0; i < table->count && table->reserve.taken > 0; i++) {
        connection *c = table->by_id[i];
        if (c->peer.is_reserved && !c->is_closed &&
            (!chosen || (chosen->has_said_hello && !c->has_said_hello)))
            chosen = c;
    }
    if (chosen)
        connection_drop(chosen,
                        &(failure){.code = STATUS_LIMIT,
                                   .message = "the limit of connections is reached, and a newer "
                                              "one takes this place in the reserve"});
    return chosen;
}

/* The connection stays only if its hello asks to administer: see `admin_identify`. */
static void enter_reserve(connection_table *table, peer *who)
{
    if (table->reserve.taken >= RESERVED_CONNECTIONS)
        connection_table_evict_from_reserve(table);
    who->is_reserved = true;
    table->reserve.taken++;
}

status connection_table_leave_reserve(connection_table *table, connection *c, failure *error)
{
    table->reserve.taken--;
    c->peer.is_reserved = charge(table, c->peer.account, error) != STATUS_OK;
    table->reserve.taken += c->peer.is_reserved;
    return c->peer.is_reserved ? error->code : STATUS_OK;
}

static status identify(connection_table *table, int socket, const endpoint *from, peer *out,
                       failure *error)
{
    struct ucred local;
    if (from->any.sa_family != AF_UNIX) {
        char text[ADDRESS_TEXT_BYTES];
        address_format(from, text);
        address_tune_tcp(socket);
        *out = (peer){.account = &table->context.ledger->unauthenticated, .uses_tls = from->is_tls};
        snprintf(out->address, sizeof out->address, "%.63s", text + strlen(TCP_PREFIX));
        return charge(table, out->account, error);
    }
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &local, &(socklen_t){sizeof local}) != 0)
        return fail(error, STATUS_SYSTEM, "cannot tell who connects: %s", strerror(errno));
    if (uid_is_admin(local.uid) && !has_memory_for_connection())
        admin_reserve_free_memory(&table->reserve);
    *out =
        (peer){.account = ledger_local_account(table->context.ledger, local.uid), .pid = local.pid};
    if (!out->account)
        return fail(error, STATUS_NO_MEMORY, "the daemon is out of memory");
    const status result = charge(table, out->account, error);
    if (result == STATUS_OK || !out->account->is_admin)
        return result;
    enter_reserve(table, out);
    return STATUS_OK;
}

static bool make_room(connection_table *table)
{
    if (table->count < table->capacity)
        return true;
    const int capacity = 2 * table->capacity + 64;
    connection **grown = reallocarray(table->by_id, (size_t)capacity, sizeof(connection *));
    if (grown) {
        table->by_id = grown;
        table->capacity = capacity;
    }
    return grown;
}

void connection_table_admit(connection_table *table, int socket, const endpoint *from)
{
    peer who = {0};
    failure error;
    if (identify(table, socket, from, &who, &error) == STATUS_OK) {
        connection *c = make_room(table)
                            ? connection_open(&table->context, ++table->last_id, socket, &who)
                            : NULL;
        if (c) {
            table->by_id[table->count++] = c;
            connection_service(c);
            return;
        }
        release(table, &who);
        failure_set(&error, STATUS_NO_MEMORY, "", "the daemon is out of memory");
    }
    log_line(LEVEL_WARNING, "turning away user %s: %s",
             who.account ? account_name(who.account) : "?", error.message);
    table->context.counters->errors[error.code]++;
    channel plain = channel_plain(socket);
    if (!from->is_tls)
        reply_writer_send_last(&(reply_writer){.channel = &plain}, &error);
    close(socket);
    admin_reserve_refill(&table->reserve);
}

int connection_table_position(const connection_table *table, int64_t id)
{
    int low = 0;
    for (int high = table->count; low < high;) {
        const int middle = low + (high - low) / 2;
        if (table->by_id[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void connection_table_remove(connection *c)
{
    connection_table *table = connection_table_of(c);
    const int position = connection_table_position(table, c->id);
    memmove(table->by_id + position, table->by_id + position + 1,
            (size_t)(--table->count - position) * sizeof(connection *));
    release(table, &c->peer);
    free(c);
    admin_reserve_refill(&table->reserve);
    if (table->count == 0)
        table->on_last_gone(table);
}

void connection_table_deliver(connection_table *table)
{
    mail_queue answered = STAILQ_HEAD_INITIALIZER(answered);
    executor_collect(table->context.executor, &answered);
    for (job *j; (j = (job *)mail_pop(&answered));) {
        const job *next = (job *)STAILQ_FIRST(&answered);
        connection_deliver(j->connection, j, next && next->connection == j->connection);
    }
    connection_resume_waiters(&table->context);
}

void connection_table_for_each(connection_table *table, void (*action)(connection *c))
{
    for (int i = 0; i < table->count; i++)
        if (!table->by_id[i]->is_closed)
            action(table->by_id[i]);
    connection_resume_waiters(&table->context);
}
