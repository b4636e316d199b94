/* The commands for named matrices: put, get, ls and rm. */
#include "client/cli/commands/commands.h"
#include "client/cli/resident.h"
#include "client/cli/steps.h"
#include "client/lib/connection.h"
#include "protocol/os/duration.h"

#include <jansson.h>
#include <unistd.h>

/* If there is no daemon, the second attempt explains that names need one. */
static status connect_to_list_or_remove(command_context *ctx)
{
    const status result =
        daemon_connect_to_administer(&ctx->daemon, ctx->arguments.server, &ctx->error);
    return result == STATUS_NO_DAEMON ? resident_connect(ctx) : result;
}

status run_put(command_context *ctx)
{
    ctx->results[0].name = ctx->arguments.words[0];
    return run_show(ctx);
}

status run_get(command_context *ctx)
{
    ctx->inputs.count = 1;
    return resident_open(ctx, ctx->arguments.words[0], &ctx->inputs.matrices[0]) != STATUS_OK
               ? ctx->error.code
               : run_show(ctx);
}

status run_rm(command_context *ctx)
{
    if (connect_to_list_or_remove(ctx) != STATUS_OK)
        return ctx->error.code;
    return daemon_check(gpublas_remove(ctx->daemon.handle, ctx->arguments.words[0]), &ctx->error);
}

static int64_t bytes_of(const gpublas_matrix *m)
{
    return m->rows * m->cols * type_bytes((element_type)(m->type - FIRST_TYPE_CONSTANT));
}

/* Scripts rely on the first six fields being all, so the last use shows only on a terminal. */
static void print_name(const gpublas_matrix *m, int64_t idle_s)
{
    const matrix shape = resident_describe(m);
    printf("@%s/%s\t%s\t%s\t%s\t%s\t%s", m->owner, m->name, format_shape(&shape).text,
           choice_word(&named_types, m->type), choice_word(&layouts, m->layout),
           format_size(bytes_of(m)).text, m->flags & GPUBLAS_PUBLIC ? "public" : "private");
    if (isatty(STDOUT_FILENO))
        printf("\tused %s ago", format_duration(idle_s).text);
    putchar('\n');
}

static json_t *name_as_json(const gpublas_matrix *m, int64_t idle_s)
{
    return json_pack("{ss ss sI sI ss ss sI sb sb sI}", "owner", m->owner, "name", m->name, "rows",
                     (json_int_t)m->rows, "cols", (json_int_t)m->cols, "type",
                     choice_word(&named_types, m->type), "layout", choice_word(&layouts, m->layout),
                     "bytes", (json_int_t)bytes_of(m), "public", (m->flags & GPUBLAS_PUBLIC) != 0,
                     "vector", (m->flags & GPUBLAS_VECTOR) != 0, "idle", (json_int_t)idle_s);
}

/* Appends the names to `array`, or prints them if it is NULL. */
static status list_names(command_context *ctx, json_t *array)
{
    gpublas_matrix each = {.size = sizeof each};
    gpublas_status result;
    while ((result = gpublas_next_name(ctx->daemon.handle, &each)) == GPUBLAS_OK) {
        const int64_t idle_s = ctx->daemon.handle->connection->requests.answer.named_idle_s;
        if (!array)
            print_name(&each, idle_s);
        else if (json_array_append_new(array, name_as_json(&each, idle_s)) != 0)
            return fail(&ctx->error, STATUS_NO_MEMORY, "out of memory");
    }
    return result == GPUBLAS_ERR_NOT_FOUND ? STATUS_OK : daemon_check(result, &ctx->error);
}

status run_ls(command_context *ctx)
{
    if (connect_to_list_or_remove(ctx) != STATUS_OK)
        return ctx->error.code;
    json_t *array = ctx->arguments.given & FLAG(JSON) ? json_array() : NULL;
    const status result = list_names(ctx, array);
    if (array && result == STATUS_OK) {
        json_dumpf(array, stdout, JSON_INDENT(2));
        putchar('\n');
    }
    json_decref(array);
    return result == STATUS_OK ? steps_flush(ctx) : result;
}
