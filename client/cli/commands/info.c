/* The info command. With no file, it prints each address that it tries, and then describes the
 * daemon or says what to do. */
#include "client/cli/commands/commands.h"
#include "client/cli/steps.h"
#include "client/lib/server_list.h"
#include "protocol/os/log_line.h"

#include <errno.h>
#include <grp.h>
#include <inttypes.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

/* Addresses, and the names of users and groups, may hold any bytes. */
__attribute__((format(printf, 1, 2))) static void print_line(const char *format, ...)
{
    char line[LINE_BYTES_MAX];
    va_list values;
    va_start(values, format);
    puts(format_line(line, format, values));
    va_end(values);
}

static void explain_denial(const char *path)
{
    struct stat socket;
    if (stat(path, &socket) != 0) {
        print_line("what to do:          ask for access to the folder that the socket is in");
        return;
    }
    const struct group *group = getgrgid(socket.st_gid);
    const struct passwd *user = getpwuid(geteuid());
    if (!(socket.st_mode & S_IWGRP) || !group || !user || group_member(socket.st_gid) ||
        getegid() == socket.st_gid) {
        print_line(
            "what to do:          the socket has mode %03o and belongs to uid %u; ask its owner "
            "to let you write to it",
            socket.st_mode & 0777, socket.st_uid);
        return;
    }
    bool is_listed = false;
    for (char **member = group->gr_mem; *member; member++)
        is_listed |= strcmp(*member, user->pw_name) == 0;
    if (is_listed)
        print_line("what to do:          you joined the group %s after logging in; log in again",
                   group->gr_name);
    else
        print_line(
            "what to do:          you are not in the group %s; ask for `sudo usermod -aG %s %s`, "
            "then log in again",
            group->gr_name, group->gr_name, user->pw_name);
}

static void explain_failure(const char *address, status result)
{
    const bool is_tcp = address_is_tcp(address);
    const bool is_absent = !is_tcp && access(address, F_OK) != 0 && errno == ENOENT;
    print_line("tried:               %s: %s", address,
               result != STATUS_NO_DAEMON || is_tcp ? gpublas_last_error()
               : is_absent                          ? "no daemon; there is no such socket"
                                                    : "no daemon; nobody listens there");
    const char *argument = gpublas_last_error_argument();
    if (result == STATUS_PERMISSION &&
        (strcmp(argument, "user") == 0 || strcmp(argument, "certificate") == 0))
        print_line("what to do:          ask the daemon's administrator");
    else if (result == STATUS_PERMISSION && is_tcp)
        print_line("what to do:          set GPUBLAS_TOKEN_FILE to a file with a token from the "
                   "daemon's administrator");
    else if (result == STATUS_PERMISSION)
        explain_denial(address);
    else if (result != STATUS_NO_DAEMON)
        print_line("what to do:          read that daemon's log; under systemd, `journalctl -u "
                   "'gpublasd*'`");
}

/* Returns the most serious failure, as the library would. */
static status try_each_and_report(const server_list *list, daemon_link *d)
{
    status worst = STATUS_NO_DAEMON;
    for (int i = 0; i < list->count && worst != STATUS_PERMISSION; i++) {
        const status result = (status)gpublas_connect(list->each[i], &d->handle);
        if (result == STATUS_OK)
            return STATUS_OK;
        explain_failure(list->each[i], result);
        worst = result == STATUS_NO_DAEMON ? worst : result;
    }
    if (worst == STATUS_NO_DAEMON)
        print_line(
            "what to do:          %s",
            list->are_named
                ? "start gpublasd there with --listen, or correct --server or $GPUBLAS_SERVER"
                : "start a daemon with `gpublasd &`, or `sudo systemctl enable --now "
                  "gpublasd.socket`");
    return worst;
}

static const char *advice_for(const char *note)
{
    if (strstr(note, "--backend cpu"))
        return "start it without that flag";
    if (strstr(note, "no NVIDIA driver"))
        return "install the driver, check it with nvidia-smi, and restart the daemon";
    if (strstr(note, "libcublas"))
        return "install the NVIDIA driver and that version of cuBLAS, and run ldconfig";
    if (strstr(note, "built without"))
        return "build gpublas again, with CUDA Toolkit 12 or later installed";
    return "check nvidia-smi, the driver's version and $CUDA_VISIBLE_DEVICES, then restart the "
           "daemon";
}

static void describe(const command_context *ctx)
{
    const gpublas_info *info = &ctx->daemon.info;
    print_line("back end:            %s", info->backend);
    if (*info->backend_note) {
        print_line("not on a GPU, since: %s", info->backend_note);
        print_line("what to do:          %s", advice_for(info->backend_note));
    }
    print_line("device:              %s", info->device_name);
    if (info->compute_major > 0)
        print_line("compute capability:  %d.%d", info->compute_major, info->compute_minor);
    print_line("memory:              %s", format_size(info->memory_bytes).text);
    print_line("your quota:          %s, with %s in use", format_size(info->quota_bytes).text,
               format_size(info->used_bytes).text);
    print_line("copies:              %.1f GB/s up, %.1f GB/s down",
               (double)info->upload_bytes_per_s / 1e9, (double)info->download_bytes_per_s / 1e9);
    print_line("gemm:                %.0f GFLOP/s in f32, %.0f in f64",
               (double)info->sgemm_flops_per_s / 1e9, (double)info->dgemm_flops_per_s / 1e9);
    if (info->emulated_from > 0)
        print_line("f64 products:        emulated from size %" PRId64 ", at %.0f GFLOP/s",
                   info->emulated_from, (double)info->emulated_flops_per_s / 1e9);
    else
        print_line("f64 products:        native");
    print_line("libraries:           %s", info->libraries);
    print_line("versions:            daemon %s, client %s, protocol %d", info->daemon_version,
               gpublas_version(), info->protocol_version);
    print_line("socket:              %s",
               ctx->daemon.private_pid > 0 ? "none (a private daemon)" : info->address);
}

status run_info(command_context *ctx)
{
    static server_list list;
    if (ctx->arguments.word_count > 0)
        return run_list_file(ctx);
    const char *unexpected = arguments_unexpected_flag(&ctx->arguments, FLAG(SERVER));
    if (unexpected)
        return context_misuse(ctx, "info does not take --%s without a file", unexpected);
    if (server_list_build(ctx->arguments.server, &list, &ctx->error) != STATUS_OK)
        return ctx->error.code;
    const status found = try_each_and_report(&list, &ctx->daemon);
    fflush(stdout);
    if (found != STATUS_OK && (found != STATUS_NO_DAEMON || list.are_named))
        return daemon_check((gpublas_status)found, &ctx->error);
    /* With no daemon, a private one shows what this machine can do. */
    if (daemon_connect(&ctx->daemon, NULL, true, &ctx->error) != STATUS_OK)
        return ctx->error.code;
    describe(ctx);
    return steps_flush(ctx);
}
