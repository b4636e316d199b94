#include "server/net/suspension.h"

#include "protocol/os/backoff.h"
#include "protocol/os/duration.h"

void suspension_begin(const connection *asker, account *a, int64_t seconds)
{
    const connection_table *table = connection_table_of(asker);
    const char *admin = account_name(asker->peer.account);
    failure cause;
    if (seconds > 0)
        failure_set(&cause, STATUS_LOST, "", "kicked by %s, and kept out for %s", admin,
                    format_duration(seconds).text);
    else
        failure_set(&cause, STATUS_LOST, "", "kicked by %s", admin);
    a->suspended_until_us = clock_us() + seconds * 1000000;
    log_line(LEVEL_WARNING, "user %s is %s", account_name(a), cause.message);
    for (int i = 0; i < table->count; i++)
        if (table->by_id[i]->peer.account == a && table->by_id[i] != asker)
            connection_drop(table->by_id[i], &cause);
}

int64_t suspension_left_s(const account *a)
{
    return divide_up(max64(a->suspended_until_us - clock_us(), 0), 1000000);
}

status suspension_check(const account *a, bool administers, failure *error)
{
    const int64_t left_s = suspension_left_s(a);
    if (left_s == 0 || (a->is_admin && administers))
        return STATUS_OK;
    return fail_argument(error, STATUS_PERMISSION, "user",
                         "an administrator is keeping user %s out for another %s", account_name(a),
                         format_duration(left_s).text);
}
