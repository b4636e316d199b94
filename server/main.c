/* The start of gpublasd: it reads the settings, opens the device, and runs the server. */
#include "protocol/os/descriptors.h"
#include "protocol/os/machine_limits.h"
#include "server/server.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };
enum { SMALL_STACK_BYTES = 2 << 20 }; /* what glibc itself gives under `ulimit -s unlimited` */

/* Each client takes a descriptor, and the usual soft limit is only 1024. */
static int64_t allow_many_descriptors(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur < INT_MAX ? (int64_t)limit.rlim_cur : INT_MAX;
}

/* By default each thread takes up to 72 MiB of address space for its stack and its own heap, and
 * the daemon has twenty threads. Call this before the first of them starts. */
static void economise_under_ulimit(void)
{
    pthread_attr_t small;
    if (machine_address_space_left_bytes() == INT64_MAX || pthread_attr_init(&small) != 0)
        return;
    mallopt(M_ARENA_MAX, 1);
    pthread_attr_setstacksize(&small, SMALL_STACK_BYTES);
    pthread_setattr_default_np(&small);
    pthread_attr_destroy(&small);
}

/* Under `ulimit -v`, the default limits on pinned, inline and the CPU's device memory come to a
 * quarter each of what is left. The last quarter is for everything else, so that the daemon cuts
 * a large call into tiles, or refuses it, before a library that cannot fail runs out. */
static capacity measure_capacity(backend *b, int64_t descriptors)
{
    const int64_t left_bytes = machine_address_space_left_bytes();
    const int64_t for_device_bytes = strcmp(b->info.backend, "cpu") == 0 ? left_bytes : INT64_MAX;
    return (capacity){.device_bytes = min64(b->info.memory_bytes, for_device_bytes / 2),
                      .usable_device_bytes = min64(b->ops->usable_bytes(b), for_device_bytes / 4),
                      .device_takes_ram = b->takes_host_memory,
                      .ram_bytes = min64(machine_usable_ram_bytes(), left_bytes / 2),
                      .descriptors = descriptors};
}

static bool has_size_of_device_memory(const quotas *q)
{
    bool has = q->daemon.of[RESOURCE_DEVICE] > 0 || q->user.limits.of[RESOURCE_DEVICE] > 0;
    for (int i = 0; i < q->section_count; i++)
        has |= q->sections[i].terms.limits.of[RESOURCE_DEVICE] > 0;
    return has;
}

/* Opening a GPU takes a second, so that is done only if a limit depends on it. A running daemon may
 * hold most of its memory, so all of that counts as usable. */
static void check_limits(const settings *s)
{
    failure error = {0};
    capacity c = {.device_bytes = MAX_SPAN_BYTES,
                  .ram_bytes = machine_usable_ram_bytes(),
                  .descriptors = allow_many_descriptors()};
    backend *b = has_size_of_device_memory(&s->quotas)
                     ? device_open_backend(s->fixed.backend, s->fixed.device_index, &error)
                     : NULL;
    if (b) {
        c = measure_capacity(b, c.descriptors);
        b->ops->close(b);
    } else if (error.code != STATUS_OK) {
        log_line(LEVEL_WARNING, "cannot compare the limits with the device's memory: %s",
                 error.message);
    }
    c.usable_device_bytes = c.device_takes_ram ? c.usable_device_bytes : c.device_bytes;
    quotas_find_unmet(&s->quotas, &c, log_warning);
}

static status serve(const command_line *given, settings *s, failure *error)
{
    static device d;
    static ledger accounts;
    const int64_t descriptors = allow_many_descriptors();
    status result = device_open(&d, s->fixed.backend, s->fixed.device_index, s->fixed.fp64, error);
    if (result != STATUS_OK)
        return result;
    const device_info *info = &d.backend->info;
    if (!ledger_open(&accounts, measure_capacity(d.backend, descriptors), &s->quotas))
        return fail(error, STATUS_SYSTEM, "cannot start a thread");
    log_line(LEVEL_INFO, "%s back end: %s, using up to %s (%s)", info->backend, info->name,
             format_size(accounts.total.limit.of[RESOURCE_DEVICE]).text, info->libraries);
    if (d.note[0] && s->fixed.backend == BACKEND_AUTO)
        log_line(LEVEL_WARNING, "running on the CPU, not on a GPU: %s", d.note);
    quotas_find_unmet(&s->quotas, &accounts.capacity, log_warning);

    result = server_run(given, s, &d, &accounts, error);
    if (result == STATUS_DEVICE) {
        /* Tearing down a failed context can hang. */
        log_line(LEVEL_ERROR, "%s", error->message);
        log_close();
        _exit(EXIT_FAILURE);
    }
    device_close(&d);
    ledger_close(&accounts);
    return result;
}

static int run(int argc, char **argv)
{
    static settings s;
    command_line given;
    failure error;
    if (command_line_parse(&given, argc, argv, &error) != STATUS_OK) {
        log_line(LEVEL_ERROR, "%s; see gpublasd --help", error.message);
        return EXIT_USAGE;
    }
    if (given.action == ACTION_HELP || given.action == ACTION_VERSION) {
        fputs(given.action == ACTION_HELP ? command_line_help : "gpublasd " GPUBLAS_RELEASE "\n",
              stdout);
        return EXIT_SUCCESS;
    }
    signal(SIGPIPE, SIG_IGN); /* the log's reader may go away */
    signal(SIGHUP, SIG_IGN);  /* SIGHUP is ignored until there are settings to reload. */
    int code = command_line_load(&given, &s, &error) == STATUS_OK ? EXIT_SUCCESS : EXIT_USAGE;
    if (code == EXIT_SUCCESS && given.action == ACTION_SERVE) {
        log_set_level(s.log_level);
        code = serve(&given, &s, &error) == STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (code == EXIT_SUCCESS && given.action == ACTION_CHECK)
        check_limits(&s);
    if (code != EXIT_SUCCESS)
        log_line(LEVEL_ERROR, "%s", error.message);
    settings_free(&s);
    return code;
}

int main(int argc, char **argv)
{
    descriptors_reserve_standard();
    economise_under_ulimit();
    log_open();
    const int code = run(argc, argv);
    log_close();
    return code;
}
