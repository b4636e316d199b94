/* The commands that administer a running daemon: status and kick. */
#include "client/cli/commands/commands.h"
#include "client/cli/snapshot.h"
#include "client/cli/steps.h"
#include "client/lib/connection.h"
#include "protocol/os/duration.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

#define UID_PREFIX "uid:"

static json_t *as_json(const report_field *fields, const void *record)
{
    json_t *object = json_object();
    for (const report_field *f = fields; f->key; f++)
        json_object_set_new(object, f->key,
                            f->text_capacity ? json_string(report_text(record, f))
                                             : json_integer(*report_number(record, f)));
    return object;
}

static void print_memory(const char *label, int64_t used_bytes, int64_t limit_bytes,
                         int64_t own_bytes, int64_t quota_bytes)
{
    printf("%-15s%s of %s; yours: %s of %s\n", label, format_size(used_bytes).text,
           format_size(limit_bytes).text, format_size(own_bytes).text,
           format_size(quota_bytes).text);
}

static void print_health(const daemon_health *h, const daemon_info *info)
{
    printf("health:        %s, up for %" PRId64 " s\n", h->state, h->uptime_s);
    printf("back end:      %s (%s)\n", info->device.backend, info->device.name);
    if (*info->note)
        printf("not on a GPU:  %s\n", info->note);
    printf("you:           %s\n", h->user);
    print_memory("device memory:", h->device_used_bytes, h->device_limit_bytes,
                 info->device_used_bytes, info->device_quota_bytes);
    printf("               your arrays may fill %s, and the rest is kept for running calls\n",
           format_size(info->resident_quota_bytes).text);
    print_memory("pinned memory:", h->pinned_used_bytes, h->pinned_limit_bytes,
                 info->pinned_used_bytes, info->pinned_quota_bytes);
    print_memory("inline memory:", h->inline_used_bytes, h->inline_limit_bytes,
                 info->inline_used_bytes, info->inline_quota_bytes);
    printf("calls:         %" PRId64 ", and %" PRId64 " errors\n", h->calls, h->errors);
    printf("connections:   %" PRId64 "\n", h->connections);
}

static void print_client(const client_report *c, bool is_first)
{
    if (is_first)
        printf("\n%7s %8s %-12s %8s %12s %7s %11s %11s %11s\n", "CLIENT", "PID", "USER", "AGE/S",
               "CALLS", "PENDING", "DEVICE", "PINNED", "INLINE");
    printf("%7" PRId64 " %8" PRId64 " %-12s %8" PRId64 " %12" PRId64 " %7" PRId64
           " %11s %11s %11s%s%s\n",
           c->id, c->pid, c->user, c->age_s, c->calls, c->pending,
           format_size(c->device_used_bytes).text, format_size(c->pinned_used_bytes).text,
           format_size(c->inline_used_bytes).text, *c->address ? " " : "", c->address);
}

static status print_json(command_context *ctx, const snapshot *s, const daemon_info *info)
{
    json_t *clients = json_array(), *users = json_array();
    int faults = 0;
    for (int64_t i = 0; i < s->client_count; i++)
        faults |= json_array_append_new(clients, as_json(client_fields, &s->clients[i]));
    for (int64_t i = 0; i < s->user_count; i++)
        faults |= json_array_append_new(users, as_json(user_fields, &s->users[i]));
    json_t *all = json_pack("{so so so so}", "health", as_json(health_fields, &s->health), "info",
                            as_json(info_fields, info), "clients", clients, "users", users);
    if (all && !faults) {
        json_dumpf(all, stdout, JSON_INDENT(2));
        putchar('\n');
    }
    const status result =
        all && !faults ? STATUS_OK : fail(&ctx->error, STATUS_NO_MEMORY, "out of memory");
    json_decref(all);
    return result;
}

static status print_status(command_context *ctx, const snapshot *s)
{
    const daemon_info *info = &ctx->daemon.handle->connection->hello;
    if (ctx->arguments.given & FLAG(JSON))
        return print_json(ctx, s, info);
    print_health(&s->health, info);
    for (int64_t i = 0; i < s->client_count; i++)
        print_client(&s->clients[i], i == 0);
    return STATUS_OK;
}

status run_status(command_context *ctx)
{
    snapshot s;
    if (snapshot_take(ctx, &s) == STATUS_OK && print_status(ctx, &s) == STATUS_OK &&
        steps_flush(ctx) == STATUS_OK && strcmp(s.health.state, HEALTHY) != 0)
        failure_set(&ctx->error, STATUS_DEVICE, "", "the daemon is %s; see its log",
                    s.health.state);
    snapshot_free(&s);
    return ctx->error.code;
}

status run_kick(command_context *ctx)
{
    const char *duration = ctx->arguments.duration;
    span word = span_of(ctx->arguments.words[0]);
    request r = {.op = REQUEST_SUSPEND};
    if (duration && !duration_parse(duration, &r.seconds))
        return context_misuse(ctx, "--duration is \"%s\", must be " DURATION_EXAMPLES, duration);
    if (number_parse_count(word, &r.client)) {
        r.op = duration ? REQUEST_SUSPEND : REQUEST_KICK;
    } else if (duration) {
        span_skip(&word, UID_PREFIX);
        snprintf(r.named.id.owner, sizeof r.named.id.owner, "%s", word.start);
    } else {
        return context_misuse(ctx,
                              "the client is \"%s\", must be a number from status's CLIENT column; "
                              "to kick a user, add --duration",
                              word.start);
    }
    return snapshot_ask(ctx, &r) ? STATUS_OK : ctx->error.code;
}
