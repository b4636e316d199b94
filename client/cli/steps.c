#include "client/cli/steps.h"

#include "client/cli/messages.h"
#include "client/cli/resident.h"
#include "client/lib/api.h"
#include "client/lib/connection.h"

#include <errno.h>
#include <string.h>

status steps_read_inputs(command_context *ctx, char *const words[], int count)
{
    const char *paths[MAX_INPUTS] = {NULL};
    for (int i = 0; i < count; i++)
        paths[i] = resident_is_name(words[i]) ? NULL : words[i];
    ctx->inputs.count = count;
    if (inputs_read(&ctx->inputs, paths, &ctx->arguments.files, &ctx->progress.reporter,
                    &ctx->error) != STATUS_OK) {
        ctx->misused = *ctx->error.argument;
        return ctx->error.code;
    }
    for (int i = 0; i < count; i++)
        if (!paths[i] && resident_open(ctx, words[i], &ctx->inputs.matrices[i]) != STATUS_OK)
            return ctx->error.code;
    return STATUS_OK;
}

status steps_convert(command_context *ctx, matrix *m, bool row_major)
{
    const element_type type = context_type(ctx);
    if (!m->is_resident || matrix_is_stored_as(m, type, row_major))
        return matrix_convert(m, type, row_major, &ctx->error);
    const matrix old = *m;
    m->encoding = encoding_of(type);
    m->row_major = row_major;
    return resident_allocate(ctx, m) != STATUS_OK ? ctx->error.code : resident_copy(ctx, m, &old);
}

status steps_require_vector(command_context *ctx, const matrix *m)
{
    if (matrix_is_vector(m))
        return STATUS_OK;
    return fail(&ctx->error, STATUS_ARGUMENT, "%s needs a vector, but %s is %s",
                ctx->arguments.command, m->name, format_shape(m).text);
}

status steps_flush(command_context *ctx)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail(&ctx->error, STATUS_SYSTEM, "cannot write standard output: %s",
                    strerror(errno));
    return STATUS_OK;
}

static void expect_transfers(command_context *ctx)
{
    progress *p = &ctx->progress;
    for (const matrix *m = ctx->inputs.matrices; m < ctx->inputs.matrices + ctx->inputs.count; m++)
        p->to_move.up += m->is_resident ? 0 : matrix_bytes(m);
    p->to_move.down = ctx->results[0].name ? 0 : matrix_bytes(context_result(ctx));
    ctx->daemon.handle->connection->moved = &p->moved;
}

status steps_connect(command_context *ctx)
{
    progress_enter(&ctx->progress, PHASE_CONNECT);
    const status result = daemon_connect(&ctx->daemon, ctx->arguments.server, true, &ctx->error);
    progress_enter(&ctx->progress, PHASE_COMPUTE);
    return result;
}

void steps_say_where(command_context *ctx, const call *c)
{
    const gpublas_info *info = &ctx->daemon.info;
    if (ctx->has_said_where)
        return;
    ctx->has_said_where = true;
    if (*info->backend_note)
        message_print("%s ran on the %s, not on a GPU: %s", call_name(c), info->device_name,
                      info->backend_note);
    else
        message_print("%s ran on the GPU: %s", call_name(c), info->device_name);
}

status steps_compute(command_context *ctx, call c)
{
    if (steps_connect(ctx) != STATUS_OK)
        return ctx->error.code;
    c.type = c.family == FAMILY_QGEMM ? type_real(context_type(ctx)) : context_type(ctx);
    const element alpha = scalar_to_element(ctx->arguments.alpha, c.type);
    const element beta =
        scalar_to_element(ctx->inputs.count == 3 ? ctx->arguments.beta : (scalar){0, 0}, c.type);
    expect_transfers(ctx);
    if (daemon_check(api_call(ctx->daemon.handle, &c, &alpha, &beta), &ctx->error) != STATUS_OK)
        return ctx->error.code;
    steps_say_where(ctx, &c);
    return STATUS_OK;
}

/* Afterwards the factors are in the host's memory, and each owns only the copy that was made here.
 */
static status fetch_factors(command_context *ctx, factor *const factors[], int count)
{
    status result = STATUS_OK;
    progress_enter(&ctx->progress, PHASE_CHECK);
    for (int i = 0; i < count; i++) {
        factors[i]->m.mapping = NULL;
        if (result == STATUS_OK && factors[i]->m.is_resident)
            result = resident_fetch(ctx, &factors[i]->m);
    }
    return result;
}

static void release_factors(factor *const factors[], int count)
{
    for (int i = 0; i < count; i++)
        matrix_release(&factors[i]->m);
}

static status check(command_context *ctx, equation e)
{
    factor *const factors[] = {&e.result, &e.a, &e.b, &e.c};
    status result = fetch_factors(ctx, factors, COUNT_OF(factors));
    if (result == STATUS_OK)
        result = verify_equation(&e, &ctx->progress.reporter, &ctx->error);
    release_factors(factors, COUNT_OF(factors));
    return result;
}

status steps_check_identity(command_context *ctx, identity i)
{
    factor *const factors[] = {&i.left[0],  &i.left[1],  &i.left[2],
                               &i.right[0], &i.right[1], &i.right[2]};
    status result = fetch_factors(ctx, factors, COUNT_OF(factors));
    if (result == STATUS_OK)
        result = verify_identity(&i, context_type(ctx), &ctx->progress.reporter, &ctx->error);
    release_factors(factors, COUNT_OF(factors));
    return result;
}

status steps_finish(command_context *ctx, equation e)
{
    e.type = context_type(ctx);
    ctx->flops = verify_flops(&e);
    if (context_checks(ctx) && check(ctx, e) != STATUS_OK)
        return ctx->error.code;
    return results_commit(ctx);
}
