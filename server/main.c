/* gpublasd. */
#include "server/server.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

static quotas with_defaults(quotas q, const backend *b)
{
    const int64_t half_ram_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    const int64_t usable_bytes = max64(b->usable_bytes, MIN_DEVICE_QUOTA_BYTES);
    q.device_bytes = q.device_bytes ? min64(q.device_bytes, b->info.memory_bytes) : usable_bytes;
    q.user_device_bytes = q.user_device_bytes ? q.user_device_bytes : q.device_bytes;
    q.pinned_bytes = q.pinned_bytes ? q.pinned_bytes : half_ram_bytes;
    q.inline_bytes = q.inline_bytes ? q.inline_bytes : half_ram_bytes;
    return q;
}

/* Each client takes a descriptor, and the usual soft limit is only 1024. */
static void allow_many_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static status serve(const settings *s, failure *error)
{
    static device d;
    static ledger accounts;
    status result = device_open(&d, s->backend, s->device_index, error);
    if (result != STATUS_OK)
        return result;
    const device_info *info = &d.backend->info;
    const quotas q = with_defaults(s->quotas, d.backend);
    log_line(LEVEL_INFO, "%s back end: %s, using up to %s (%s)", info->backend, info->name,
             format_size(q.device_bytes).text, info->libraries);
    if (d.note[0] && s->backend == BACKEND_AUTO)
        log_line(LEVEL_WARNING, "running on the CPU, not on a GPU: %s", d.note);

    ledger_init(&accounts, q);
    result = server_run(s, &d, &accounts, error);
    if (result == STATUS_DEVICE) {
        /* Tearing down a failed context can hang. */
        log_line(LEVEL_ERROR, "%s", error->message);
        _exit(EXIT_FAILURE);
    }
    device_close(&d);
    ledger_destroy(&accounts);
    return result;
}

int main(int argc, char **argv)
{
    settings s;
    failure error;
    if (settings_parse(&s, argc, argv, &error) != STATUS_OK) {
        log_line(LEVEL_ERROR, "%s; see gpublasd --help", error.message);
        return EXIT_USAGE;
    }
    if (s.action != ACTION_SERVE) {
        fputs(s.action == ACTION_HELP ? settings_help : "gpublasd " GPUBLAS_RELEASE "\n", stdout);
        return EXIT_SUCCESS;
    }
    log_set_level(s.log_level);
    signal(SIGPIPE, SIG_IGN); /* the log's reader may go away */
    allow_many_descriptors();
    if (serve(&s, &error) == STATUS_OK)
        return EXIT_SUCCESS;
    log_line(LEVEL_ERROR, "%s", error.message);
    return EXIT_FAILURE;
}
