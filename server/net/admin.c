#include "server/net/admin.h"

#include "protocol/os/backoff.h"
#include "server/net/suspension.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *admin_state_word(daemon_state state)
{
    static const char *const words[] = {HEALTHY, "stuck", "failed", "stopping"};
    return words[state];
}

static status check_token(connection *c, const char *token, failure *error)
{
    if (!*token)
        return fail_argument(error, STATUS_PERMISSION, "token", "a TCP connection needs a token");
    const char *id = tokens_match(&c->context->settings->tokens, token);
    if (!id)
        return fail_argument(error, STATUS_PERMISSION, "token",
                             "the daemon does not know this token");
    account *a = ledger_token_account(c->context->ledger, id);
    return a ? connection_change_account(c, a, error)
             : fail(error, STATUS_NO_MEMORY, "the daemon is out of memory");
}

void admin_identify(connection *c, job *j)
{
    if (c->peer.account == &c->context->ledger->unauthenticated)
        j->reply.fatal = check_token(c, j->request.token, &j->reply.error) != STATUS_OK;
    else if (c->peer.is_reserved && !j->request.administers)
        j->reply.fatal =
            connection_table_leave_reserve(connection_table_of(c), c, &j->reply.error) != STATUS_OK;
    if (!c->has_said_hello) {
        client_identity_set_program(&c->session.identity, j->request.program);
        j->reply.fatal = j->reply.fatal || suspension_check(c->peer.account, j->request.administers,
                                                            &j->reply.error) != STATUS_OK;
    }
    explicit_bzero(j->request.token, sizeof j->request.token);
}

static void report_info(const connection *c, daemon_info *out)
{
    account *a = c->peer.account;
    *out = c->context->about;
    out->device_quota_bytes = account_limit(a, RESOURCE_DEVICE);
    out->device_used_bytes = account_used(a, RESOURCE_DEVICE);
    out->resident_quota_bytes = account_limit(a, RESOURCE_RESIDENT);
    out->pinned_quota_bytes = account_limit(a, RESOURCE_PINNED);
    out->pinned_used_bytes = account_used(a, RESOURCE_PINNED);
    out->inline_quota_bytes = account_limit(a, RESOURCE_INLINE);
    out->inline_used_bytes = account_used(a, RESOURCE_INLINE);
}

static void report_health(const connection *c, daemon_health *out)
{
    const connection_table *table = connection_table_of(c);
    const balance total = ledger_balance(table->context.ledger);
    *out = (daemon_health){.uptime_s = (clock_us() - table->context.started_at_us) / 1000000,
                           .connections =
                               total.used.of[RESOURCE_CONNECTIONS] + table->reserve.taken - 1,
                           .calls = table->context.counters->calls,
                           .busy_us = table->context.counters->busy_us[QUEUE_RUN],
                           .device_used_bytes = total.used.of[RESOURCE_DEVICE],
                           .device_limit_bytes = total.limit.of[RESOURCE_DEVICE],
                           .pinned_used_bytes = total.used.of[RESOURCE_PINNED],
                           .pinned_limit_bytes = total.limit.of[RESOURCE_PINNED],
                           .inline_used_bytes = total.used.of[RESOURCE_INLINE],
                           .inline_limit_bytes = total.limit.of[RESOURCE_INLINE]};
    for (int code = 0; code < STATUS_COUNT; code++)
        out->errors += table->context.counters->errors[code];
    snprintf(out->state, sizeof out->state, "%s", admin_state_word(table->context.state));
    snprintf(out->user, sizeof out->user, "%s", account_name(c->peer.account));
}

static bool is_visible(const connection *other, const connection *asker)
{
    return other != asker && !other->is_closed &&
           (asker->peer.account->is_admin || other->peer.account == asker->peer.account);
}

static bool report_client(const connection *asker, int64_t after, client_report *out)
{
    const connection_table *table = connection_table_of(asker);
    int position = connection_table_position(table, min64(after, table->last_id) + 1);
    while (position < table->count && !is_visible(table->by_id[position], asker))
        position++;
    if (position == table->count)
        return false;
    const connection *c = table->by_id[position];
    const session *s = &c->session;
    *out = (client_report){.id = c->id,
                           .pid = c->peer.pid,
                           .age_s = c->age_s,
                           .calls = s->buffers.usage.of[USED_CALLS],
                           .gpu_us = s->buffers.usage.of[USED_GPU_NS] / 1000,
                           .moved_bytes = s->buffers.usage.of[USED_BYTES],
                           .device_peak_bytes = s->buffers.usage.device_peak_bytes,
                           .pending = c->reader.held_jobs + s->ring.unfinished,
                           .device_used_bytes = s->buffers.device_bytes,
                           .pinned_used_bytes = s->buffers.pinned_bytes + s->gauges.slots_bytes,
                           .inline_used_bytes = c->reader.inline_bytes};
    snprintf(out->user, sizeof out->user, "%s", account_name(c->peer.account));
    snprintf(out->address, sizeof out->address, "%s", c->peer.address);
    snprintf(out->program, sizeof out->program, "%s", s->identity.program);
    return true;
}

static bool report_user(const connection *asker, int64_t after, user_report *out)
{
    account *own = asker->peer.account, *a = own->is_admin ? ledger_first(own->ledger) : own;
    while (a && a->number <= after)
        a = own->is_admin ? ledger_next(a) : NULL;
    if (!a)
        return false;
    *out = (user_report){.id = a->number,
                         .connections = account_used(a, RESOURCE_CONNECTIONS) -
                                        (a == own && !asker->peer.is_reserved),
                         .calls = a->usage.of[USED_CALLS],
                         .gpu_us = a->usage.of[USED_GPU_NS] / 1000,
                         .moved_bytes = a->usage.of[USED_BYTES],
                         .device_used_bytes = account_used(a, RESOURCE_DEVICE),
                         .device_quota_bytes = account_limit(a, RESOURCE_DEVICE),
                         .pinned_used_bytes = account_used(a, RESOURCE_PINNED),
                         .inline_used_bytes = account_used(a, RESOURCE_INLINE),
                         .names = account_used(a, RESOURCE_NAMES),
                         .named_bytes = a->named_bytes,
                         .weight_percent = lroundf(100 * a->clock.share_weight),
                         .suspended_s = suspension_left_s(a)};
    snprintf(out->user, sizeof out->user, "%s", account_name(a));
    return true;
}

/* Gives NULL after a failure. */
static connection *find_client(const connection *asker, int64_t id, failure *error)
{
    const connection_table *table = connection_table_of(asker);
    const int position = connection_table_position(table, id);
    if (position < table->count && table->by_id[position]->id == id &&
        is_visible(table->by_id[position], asker))
        return table->by_id[position];
    failure_set(error, STATUS_NOT_FOUND, "client", "there is no client %" PRId64, id);
    return NULL;
}

static status require_admin(const connection *asker, failure *error)
{
    return asker->peer.account->is_admin
               ? STATUS_OK
               : fail(error, STATUS_PERMISSION,
                      "only root and the daemon's user can kick a client");
}

static void kick(const connection *asker, int64_t id, failure *error)
{
    connection *target =
        require_admin(asker, error) == STATUS_OK ? find_client(asker, id, error) : NULL;
    failure cause;
    failure_set(&cause, STATUS_LOST, "", "kicked by %s", account_name(asker->peer.account));
    if (target)
        connection_drop(target, &cause);
}

static void suspend(const connection *asker, const request *r, failure *error)
{
    const char *name = r->named.id.owner;
    if (require_admin(asker, error) != STATUS_OK)
        return;
    const connection *client = *name ? NULL : find_client(asker, r->client, error);
    account *a = client ? client->peer.account : ledger_find(asker->context->ledger, name);
    if (r->seconds < 0 || r->seconds > INT32_MAX)
        failure_set(error, STATUS_ARGUMENT, "seconds", "seconds must be from 0 to %d", INT32_MAX);
    else if (a)
        suspension_begin(asker, a, r->seconds);
    else if (*name)
        failure_set(error, STATUS_NOT_FOUND, "user",
                    "no user %s has connected since the daemon started", name);
}

void admin_answer(connection *c, job *j)
{
    reply *out = &j->reply;
    switch (j->request.op) {
    case REQUEST_HELLO:
    case REQUEST_INFO:
        out->has_info = true;
        report_info(c, &out->info);
        break;
    case REQUEST_HEALTH:
        out->has_health = true;
        report_health(c, &out->health);
        break;
    case REQUEST_CLIENTS:
        out->has_client = report_client(c, j->request.client, &out->client);
        break;
    case REQUEST_KICK:
        kick(c, j->request.client, &out->error);
        break;
    case REQUEST_USERS:
        out->has_user = report_user(c, j->request.client, &out->user);
        break;
    case REQUEST_SUSPEND:
        suspend(c, &j->request, &out->error);
        break;
    default:
        break;
    }
}
