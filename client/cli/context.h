/* The state of the one command that gpublas-cli runs. `main` owns it: it reads the inputs before
 * the command runs, and frees everything afterwards. Only the main thread uses it, except that a
 * signal handler removes its temporary files. */
#ifndef CLIENT_CLI_CONTEXT_H
#define CLIENT_CLI_CONTEXT_H

#include "client/cli/daemon.h"
#include "client/cli/operands.h"
#include "client/cli/progress.h"

/* A command may have several results, as svd has. The first is the one that -o names. */
enum { MAX_RESULTS = MAX_MEMBERS };

typedef struct {
    output output;
    const char *path; /* as it was given; NULL for standard output */
    const char *name; /* set if the result stays on the GPU */
    const char *role; /* what a decomposition calls it, such as q; or NULL */
    bool is_open;
    bool is_member; /* It is written as part of an earlier result's file. */
} command_result;

typedef struct {
    arguments arguments;
    inputs inputs;
    command_result results[MAX_RESULTS];
    daemon_link daemon;
    progress progress;
    double flops;
    bool only_saves; /* The command copies a matrix to a file, and so must use no device memory. */
    bool has_said_where; /* It has told the user whether it ran on a GPU. */
    bool misused;        /* The failure is an error of usage. */
    failure error;
} command_context;

/* Records an error of usage, for which the program exits with 2. */
#define context_misuse(ctx, ...) \
    ((ctx)->misused = true, fail(&(ctx)->error, STATUS_ARGUMENT, __VA_ARGS__))

static inline matrix *context_result(command_context *ctx)
{
    return &ctx->results[0].output.matrix;
}

static inline bool context_checks(const command_context *ctx)
{
    return ctx->arguments.given & FLAG(CHECK);
}

/* Returns the element type in which the command computes. */
static inline element_type context_type(const command_context *ctx)
{
    return operands_type(&ctx->inputs, &ctx->arguments);
}

#endif
