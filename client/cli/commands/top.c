/* The top command. It shows the device's load over the last second, and each user's and each
 * program's part in it. */
#include "client/cli/commands/commands.h"
#include "client/cli/snapshot.h"
#include "client/cli/steps.h"
#include "client/lib/connection.h"
#include "protocol/os/duration.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CLEAR_SCREEN "\033[H\033[J"

enum { HEADER_LINES = 4 };

/* A user, or the connections of one process of theirs. */
typedef struct {
    const user_report *user;
    const client_report *client; /* the process's first connection; NULL in the user's own row */
    int64_t users_recent_us;
    int64_t recent_us, recent_calls, gpu_us, calls, device_bytes, connections;
} row;

/* Both kinds of report start with their id. */
static int by_id(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static row user_row(const user_report *u, const snapshot *before)
{
    const user_report *old =
        bsearch(u, before->users, (size_t)before->user_count, sizeof *u, by_id);
    const int64_t recent_us = u->gpu_us - (old ? old->gpu_us : 0);
    return (row){u,
                 NULL,
                 recent_us,
                 recent_us,
                 u->calls - (old ? old->calls : 0),
                 u->gpu_us,
                 u->calls,
                 u->device_used_bytes,
                 u->connections};
}

static void add_client(row *r, const client_report *c, const snapshot *before)
{
    const client_report *old =
        bsearch(c, before->clients, (size_t)before->client_count, sizeof *c, by_id);
    r->recent_us += c->gpu_us - (old ? old->gpu_us : 0);
    r->recent_calls += c->calls - (old ? old->calls : 0);
    r->gpu_us += c->gpu_us;
    r->calls += c->calls;
    r->device_bytes += c->device_used_bytes;
    r->connections++;
}

/* Two uids may share a name, and their clients then count for the first. */
static bool belongs_to(const client_report *c, const user_report *u, const snapshot *now)
{
    if (strcmp(c->user, u->user) != 0)
        return false;
    const user_report *first = now->users;
    while (strcmp(first->user, u->user) != 0)
        first++;
    return first == u;
}

/* Adds the rows of the user's programs after the user's own, and returns the end of them. */
static row *add_programs(row *of_user, const snapshot *now, const snapshot *before)
{
    row *end = of_user + 1;
    for (const client_report *c = now->clients; c < now->clients + now->client_count; c++) {
        if (!belongs_to(c, of_user->user, now))
            continue;
        row *r = of_user + 1;
        while (r < end && (r->client->pid != c->pid || strcmp(r->client->program, c->program) != 0))
            r++;
        if (r == end)
            *end++ = (row){of_user->user, c, .users_recent_us = of_user->recent_us};
        add_client(r, c, before);
    }
    return end;
}

/* The busiest user comes first, and under each user the busiest program. */
static int by_load(const void *first, const void *second)
{
    const row *a = first, *b = second;
    const int64_t keys[][2] = {{b->users_recent_us, a->users_recent_us},
                               {b->user->gpu_us, a->user->gpu_us},
                               {a->user->id, b->user->id},
                               {a->client != NULL, b->client != NULL},
                               {b->recent_us, a->recent_us},
                               {b->gpu_us, a->gpu_us}};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return by_id(&keys[i][0], &keys[i][1]);
    return a->client && b->client ? by_id(a->client, b->client) : 0;
}

static void print_row(const row *r, double interval_us)
{
    const client_report *c = r->client;
    if (c)
        printf("  %-18.18s %7" PRId64, *c->program ? c->program : "?", c->id);
    else
        printf("%-28s", r->user->user);
    printf(" %4" PRId64 " %4.0f %9.1f %8.0f %11" PRId64 " %10s", r->connections,
           100 * (double)r->recent_us / interval_us, (double)r->gpu_us / 1e6,
           1e6 * (double)r->recent_calls / interval_us, r->calls,
           format_size(r->device_bytes).text);
    if (c && *c->address)
        printf("  from %s", c->address);
    else if (c)
        printf("  pid %" PRId64, c->pid);
    if (!c && r->user->names > 0)
        printf("  %s in %" PRId64 " named", format_size(r->user->named_bytes).text, r->user->names);
    if (!c && r->user->suspended_s > 0)
        printf("  kept out for %s", format_duration(r->user->suspended_s).text);
    putchar('\n');
}

static void print_header(const daemon_info *info, const snapshot *now, int64_t busy_us,
                         double interval_us)
{
    const daemon_health *h = &now->health;
    printf("%s: %s, up for %s, %" PRId64 " connections\n", info->device.name, h->state,
           format_duration(h->uptime_s).text, h->connections);
    printf("load %3" PRId64 "%%, device memory %s of %s, pinned memory %s of %s\n\n",
           min64((int64_t)(100 * (double)busy_us / interval_us), 100),
           format_size(h->device_used_bytes).text, format_size(h->device_limit_bytes).text,
           format_size(h->pinned_used_bytes).text, format_size(h->pinned_limit_bytes).text);
    printf("%-20s %7s %4s %4s %9s %8s %11s %10s\n", "USER AND PROGRAM", "CLIENT", "CONN", "GPU%",
           "GPU TIME", "CALLS/S", "CALLS", "MEMORY");
}

static status print_frame(command_context *ctx, const snapshot *now, const snapshot *before)
{
    const double interval_us = (double)(now->taken_at_us - before->taken_at_us);
    row *rows = calloc((size_t)(now->user_count + now->client_count + 1), sizeof *rows),
        *end = rows;
    if (!rows)
        return fail(&ctx->error, STATUS_NO_MEMORY, "out of memory");
    for (int64_t i = 0; i < now->user_count; i++) {
        *end = user_row(&now->users[i], before);
        end = add_programs(end, now, before);
    }
    qsort(rows, (size_t)(end - rows), sizeof *rows, by_load);
    struct winsize screen;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) == 0) {
        fputs(CLEAR_SCREEN, stdout);
        end = screen.ws_row > HEADER_LINES + 1
                  ? rows + min64(end - rows, screen.ws_row - HEADER_LINES - 1)
                  : end;
    }
    print_header(&ctx->daemon.handle->connection->hello, now,
                 now->health.busy_us - before->health.busy_us, interval_us);
    for (const row *r = rows; r < end; r++)
        print_row(r, interval_us);
    free(rows);
    return steps_flush(ctx);
}

status run_top(command_context *ctx)
{
    const char *count = ctx->arguments.words[0];
    int64_t frames = isatty(STDOUT_FILENO) ? INT64_MAX : 1;
    if (count && (!number_parse_count(span_of(count), &frames) || frames == 0))
        return context_misuse(ctx, "the count is \"%s\", must be a whole number from 1", count);
    snapshot before, now;
    status result = snapshot_take(ctx, &before);
    for (; frames > 0 && result == STATUS_OK; frames--) {
        sleep(1);
        result = snapshot_take(ctx, &now);
        if (result == STATUS_OK)
            result = print_frame(ctx, &now, &before);
        snapshot_free(&before);
        before = now;
    }
    snapshot_free(&before);
    return result;
}
