/* Writes the log's lines of key=value pairs, from which an administrator can add up who has used
 * the device. docs/operations.md gives their format. Only the loop thread may call, except where
 * noted. */
#ifndef SERVER_SCHED_USAGE_LOG_H
#define SERVER_SCHED_USAGE_LOG_H

#include "protocol/wire/reports.h"
#include "server/sched/account.h"

typedef struct {
    int64_t id;
    char program[PROGRAM_NAME_BYTES];
} client_identity;

/* Keeps the name as one word with no = in it, so that a client cannot forge a field. */
void client_identity_set_program(client_identity *client, const char *name);

/* A client that never used the device gets no line. If a user's clients leave faster than the log
 * allows, they are added up instead, and `usage_log_flush` writes that sum. */
void usage_log_departure(account *a, const usage *used, const client_identity *client,
                         int64_t age_s);

/* Call this once a second, and after the last client has gone. */
void usage_log_flush(ledger *l);

/* Logs the failure if it is a refusal for a limit or a permission. Any thread may call. */
void usage_log_refusal(const account *a, const client_identity *client, const failure *cause);

#endif
