#include "client/cli/snapshot.h"

#include "client/lib/connection.h"
#include "protocol/os/backoff.h"

#include <stdlib.h>

const reply *snapshot_ask(command_context *ctx, request *r)
{
    if (!ctx->daemon.handle &&
        daemon_connect_to_administer(&ctx->daemon, ctx->arguments.server, &ctx->error) != STATUS_OK)
        return NULL;
    request_queue *q = &ctx->daemon.handle->connection->requests;
    return request_queue_request(q, r, -1, &ctx->error) == STATUS_OK ? &q->answer : NULL;
}

/* Asks for the clients or for the users, one after another, and returns them as an array. */
static void *fetch_list(command_context *ctx, request_op op, int64_t *count)
{
    char *list = NULL;
    size_t bytes;
    FILE *stream = open_memstream(&list, &bytes);
    const bool of_users = op == REQUEST_USERS;
    const reply *answer;
    for (int64_t after = 0;
         stream && (answer = snapshot_ask(ctx, &(request){.op = op, .client = after})) &&
         (of_users ? answer->has_user : answer->has_client);
         after = of_users ? answer->user.id : answer->client.id)
        *count += (int64_t)(of_users ? fwrite(&answer->user, sizeof answer->user, 1, stream)
                                     : fwrite(&answer->client, sizeof answer->client, 1, stream));
    const bool has_failed = !stream || ferror(stream);
    if ((stream && fclose(stream) != 0) || has_failed)
        failure_set(&ctx->error, STATUS_NO_MEMORY, "", "out of memory");
    return list;
}

status snapshot_take(command_context *ctx, snapshot *out)
{
    const reply *answer = snapshot_ask(ctx, &(request){.op = REQUEST_HEALTH});
    *out = (snapshot){.taken_at_us = clock_us()};
    if (!answer)
        return ctx->error.code;
    out->health = answer->health;
    ctx->error.code = STATUS_OK;
    out->users = fetch_list(ctx, REQUEST_USERS, &out->user_count);
    if (ctx->error.code == STATUS_UNSUPPORTED) /* An older daemon does not list its users. */
        ctx->error.code = STATUS_OK;
    if (ctx->error.code == STATUS_OK)
        out->clients = fetch_list(ctx, REQUEST_CLIENTS, &out->client_count);
    return ctx->error.code;
}

void snapshot_free(snapshot *s)
{
    free(s->clients);
    free(s->users);
    *s = (snapshot){0};
}
