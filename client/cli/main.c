/* The entry point of gpublas-cli. It parses the arguments, runs one command, and removes its
 * temporary files however the program ends. */
#include "client/cli/command_table.h"
#include "client/cli/commands/commands.h"
#include "client/cli/messages.h"
#include "client/cli/resident.h"
#include "client/cli/signals.h"
#include "client/cli/steps.h"
#include "client/formats/scratch_file.h"
#include "protocol/os/descriptors.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

const char message_program[] = "gpublas-cli";

static command_context current;

/* The files are removed first, because writing to a terminal can block. */
static void clean_up(void)
{
    for (int i = 0; i < MAX_RESULTS; i++)
        if (*current.results[i].output.temporary)
            unlink(current.results[i].output.temporary);
    scratch_file_remove();
    daemon_remove_files(&current.daemon);
    message_clear_status();
}

static void on_fatal_signal(int number)
{
    clean_up();
    signals_reraise(number);
}

static void on_bus_error(int number, siginfo_t *about, void *context)
{
    static const char changed[] = "gpublas-cli: a file shrank, or its disk failed, while in use\n";
    (void)context;
    clean_up();
    const bool is_fault = about->si_code > 0; /* Otherwise a process sent the signal. */
    if (is_fault && write(STDERR_FILENO, changed, sizeof changed - 1) > 0)
        _exit(EXIT_FAILURE);
    signals_reraise(number);
}

static void clean_up_on_signals(void)
{
    struct sigaction before;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              &before);
    if (before.sa_handler == SIG_IGN)
        signal(SIGBUS, SIG_IGN);
    signals_catch_fatal(on_fatal_signal);
}

static status refuse_command(command_context *ctx, const char *typed)
{
    if (!typed)
        return context_misuse(ctx, "a command is missing");
    const char *meant = command_table_suggest(typed);
    if (!meant)
        return context_misuse(ctx, "unknown command \"%s\"", typed);
    return context_misuse(ctx, "unknown command \"%s\" (did you mean %s?)", typed, meant);
}

/* qgemm takes only quaternions, and the other commands that compute take none. Those that only copy
 * take either. */
static status check_quaternions(command_context *ctx, const command *c, matrix *m)
{
    const bool needs = c->run == run_qgemm, may_take = c->flags & FLAG(QUATERNIONS);
    if (m->layers && !needs && !(ctx->arguments.given & FLAG(QUATERNIONS)))
        return fail(&ctx->error, STATUS_ARGUMENT,
                    "%s has 3 dimensions, but a matrix has 2; if its last holds quaternions, %s",
                    m->name, may_take ? "add --quaternions" : "only qgemm takes it");
    if (m->layers)
        return matrix_as_quaternions(m, &ctx->error);
    if (may_take || (m->encoding.kind == 'q') == needs)
        return STATUS_OK;
    return fail(&ctx->error, STATUS_ARGUMENT,
                needs ? "%s is not an array of (rows, cols, 4) reals, so it holds no quaternions"
                      : "%s holds quaternions, which only qgemm takes",
                m->name);
}

static status run(command_context *ctx, const command *c)
{
    const arguments *a = &ctx->arguments;
    if (!c)
        return refuse_command(ctx, a->command);
    const char *unexpected = arguments_unexpected_flag(a, c->flags);
    if (unexpected)
        return context_misuse(ctx, "%s does not take --%s", c->name, unexpected);
    if (a->word_count < c->least_words || a->word_count > c->most_words ||
        (strstr(c->operands, "-o") && !a->output) || (strstr(c->operands, "--uplo") && !a->uplo))
        return context_misuse(ctx, "usage: gpublas-cli %s %s", c->name, c->operands);
    clean_up_on_signals();
    if (c->flags & FLAG(TIME))
        progress_start(&ctx->progress);
    ctx->only_saves = (c->run == run_show || c->run == run_get) && !resident_is_name(a->output);
    const int skipped = c->run == run_put;
    if ((c->flags & FLAG(SHAPE)) && c->run != run_info &&
        steps_read_inputs(ctx, a->words + skipped, a->word_count - skipped) != STATUS_OK)
        return ctx->error.code;
    for (int i = 0; i < ctx->inputs.count; i++)
        if (check_quaternions(ctx, c, &ctx->inputs.matrices[i]) != STATUS_OK)
            return ctx->error.code;
    ctx->error.code = STATUS_OK; /* Reading may have recovered from a failure. */
    const status result = c->run(ctx);
    if (result == STATUS_OK && (a->given & FLAG(TIME)))
        progress_report_times(&ctx->progress, ctx->flops);
    return result;
}

int main(int argc, char **argv)
{
    command_context *ctx = &current;
    const arguments *a = &ctx->arguments;
    descriptors_reserve_standard();
    status result = arguments_parse(&ctx->arguments, argc, argv, &ctx->error);
    ctx->misused = result != STATUS_OK;
    const bool is_help = a->command && strcmp(a->command, "help") == 0;
    const command *c = command_table_find(is_help ? a->words[0] : a->command);
    if (result == STATUS_OK && (a->given & FLAG(VERSION)))
        printf("gpublas-cli %s\n", gpublas_version());
    else if (result == STATUS_OK && (is_help || (a->given & FLAG(HELP))))
        command_table_print_help(c);
    else if (result == STATUS_OK)
        result = run(ctx, c);
    progress_hide(&ctx->progress);
    if (ctx->misused)
        message_print("%s; see gpublas-cli %s%s--help", ctx->error.message, c ? c->name : "",
                      c ? " " : "");
    else if (result != STATUS_OK)
        message_print("%s", ctx->error.message);
    for (int i = 0; i < MAX_RESULTS; i++)
        output_close(&ctx->results[i].output);
    inputs_release(&ctx->inputs);
    daemon_disconnect(&ctx->daemon);
    return result == STATUS_OK ? EXIT_SUCCESS : ctx->misused ? EXIT_USAGE : EXIT_FAILURE;
}
