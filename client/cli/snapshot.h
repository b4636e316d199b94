/* Asks a running daemon about itself, its users and its clients. None of this involves its
 * executor, so it works even when that is stuck. A failure leaves its message in the context, and
 * only the main thread may call. */
#ifndef CLIENT_CLI_SNAPSHOT_H
#define CLIENT_CLI_SNAPSHOT_H

#include "client/cli/context.h"
#include "protocol/wire/messages.h"

/* The lists are in the order of their ids. Free it whatever the result. */
typedef struct {
    int64_t taken_at_us;
    daemon_health health;
    client_report *clients;
    user_report *users;
    int64_t client_count, user_count;
} snapshot;

status snapshot_take(command_context *ctx, snapshot *out);
void snapshot_free(snapshot *s);

/* Sends one request, and connects first if need be. It returns the answer, which lasts until the
 * next request, or NULL after a failure. */
const reply *snapshot_ask(command_context *ctx, request *r);

#endif
