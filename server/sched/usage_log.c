#include "server/sched/usage_log.h"

#include "server/util/log.h"

#include <inttypes.h>
#include <string.h>

enum { LINES_PER_SECOND = 10 }; /* for each user */

typedef struct {
    char text[MAX_NAME_BYTES + 1];
} word;

static word as_word(const char *text)
{
    word out;
    snprintf(out.text, sizeof out.text, "%s", *text ? text : "-");
    for (char *at = out.text; (at = strpbrk(at, " =\"\\"));)
        *at = '_';
    return out;
}

void client_identity_set_program(client_identity *client, const char *name)
{
    snprintf(client->program, sizeof client->program, "%.*s", PROGRAM_NAME_BYTES - 1,
             *name ? as_word(name).text : "");
}

static void write_line(const account *a, const char *program, const char *which, int64_t number,
                       const departed_clients *sum)
{
    log_unlimited(LEVEL_INFO,
                  "usage: user=%s program=%s %s=%" PRId64 " seconds=%" PRId64
                  " gpu_seconds=%.6f calls=%" PRId64 " bytes=%" PRId64 " peak_memory=%" PRId64,
                  as_word(account_name(a)).text, as_word(program).text, which, number, sum->age_s,
                  (double)sum->of[USED_GPU_NS] / 1e9, sum->of[USED_CALLS], sum->of[USED_BYTES],
                  sum->device_peak_bytes);
}

void usage_log_departure(account *a, const usage *used, const client_identity *client,
                         int64_t age_s)
{
    if (used->of[USED_CALLS] == 0 && used->of[USED_GPU_NS] == 0 && used->device_peak_bytes == 0)
        return;
    departed_clients alone = {0},
                     *sum = a->usage_lines++ < LINES_PER_SECOND ? &alone : &a->unlogged;
    for (usage_kind kind = 0; kind < USED_KINDS; kind++)
        sum->of[kind] += used->of[kind];
    sum->count++;
    sum->age_s += age_s;
    sum->device_peak_bytes = max64(sum->device_peak_bytes, used->device_peak_bytes);
    if (sum == &alone)
        write_line(a, client->program, "client", client->id, sum);
}

void usage_log_flush(ledger *l)
{
    for (account *a = ledger_first(l); a; a = ledger_next(a)) {
        if (a->unlogged.count > 0)
            write_line(a, "", "clients", a->unlogged.count, &a->unlogged);
        a->unlogged = (departed_clients){0};
        a->usage_lines = 0;
    }
}

void usage_log_refusal(const account *a, const client_identity *client, const failure *cause)
{
    if (cause->code == STATUS_LIMIT || cause->code == STATUS_NO_MEMORY ||
        cause->code == STATUS_PERMISSION)
        log_line(LEVEL_INFO, "refused: user=%s program=%s client=%" PRId64 " status=%s: %s",
                 as_word(account_name(a)).text, as_word(client->program).text, client->id,
                 status_table[cause->code].constant, cause->message);
}
