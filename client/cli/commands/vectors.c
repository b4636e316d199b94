/* The level-1 commands. Those whose result does not depend on the elements' order also take
 * matrices. */
#include "client/cli/commands/commands.h"
#include "client/cli/steps.h"

/* Checks that the inputs match element for element, and converts the first `converted` of them to
 * the command's type. */
static status prepare(command_context *ctx, bool takes_matrices, int converted)
{
    const matrix *first = &ctx->inputs.matrices[0];
    for (int i = 0; i < ctx->inputs.count; i++) {
        matrix *m = &ctx->inputs.matrices[i];
        if (!takes_matrices && steps_require_vector(ctx, m) != STATUS_OK)
            return ctx->error.code;
        const bool both_vectors = matrix_is_vector(m) && matrix_is_vector(first);
        if (matrix_count(m) != matrix_count(first) || (!both_vectors && m->rows != first->rows))
            return fail(&ctx->error, STATUS_ARGUMENT,
                        "%s needs equal shapes, but %s is %s and %s is %s", ctx->arguments.command,
                        first->name, format_shape(first).text, m->name, format_shape(m).text);
        if (i < converted && steps_convert(ctx, m, first->row_major) != STATUS_OK)
            return ctx->error.code;
    }
    return STATUS_OK;
}

/* Builds a call on the inputs, in order. `result` follows them, or replaces the last if the routine
 * works in place. */
static call call_on_inputs(const command_context *ctx, family_id family, void *result)
{
    call c = {.family = family, .params = {[PARAM_N] = matrix_count(&ctx->inputs.matrices[0])}};
    for (int i = 0; i < ctx->inputs.count; i++)
        c.operands[i] = operand_at(ctx->inputs.matrices[i].data, 1);
    c.operands[family_operand_count(&families[family]) - 1] = operand_at(result, 1);
    return c;
}

/* The last input is copied into the output, which changes its type and order on the way. */
static status update(command_context *ctx, family_id family)
{
    matrix *first = &ctx->inputs.matrices[0], *last = first + ctx->inputs.count - 1, like = *last;
    like.encoding = encoding_of(context_type(ctx));
    like.row_major = first->row_major;
    if (prepare(ctx, true, ctx->inputs.count - 1) != STATUS_OK ||
        results_open_first(ctx, &like, last) != STATUS_OK ||
        steps_compute(ctx, call_on_inputs(ctx, family, context_result(ctx)->data)) != STATUS_OK)
        return ctx->error.code;
    return steps_finish(ctx,
                        (equation){.result = factor_of(context_result(ctx), TRANS_NONE),
                                   .a = factor_shaped(first, last),
                                   .c = last == first ? (factor){0} : factor_of(last, TRANS_NONE),
                                   .alpha = ctx->arguments.alpha,
                                   .beta = {1, 0}});
}

static status open_value(command_context *ctx, element_type type)
{
    return results_open_first(
        ctx, &(matrix){.rows = 1, .cols = 1, .row_major = true, .encoding = encoding_of(type)},
        NULL);
}

static status finish_value(command_context *ctx, equation_form form, bool conjugates)
{
    const matrix *x = &ctx->inputs.matrices[0];
    return steps_finish(ctx,
                        (equation){.form = form,
                                   .result = factor_of(context_result(ctx), TRANS_NONE),
                                   .a = factor_row(x, conjugates),
                                   .b = form == FORM_LINEAR ? factor_column(x + 1) : (factor){0},
                                   .alpha = {1, 0}});
}

static status reduce(command_context *ctx, family_id family, equation_form form)
{
    const bool is_norm = form != FORM_LINEAR;
    const element_type type = is_norm ? type_real(context_type(ctx)) : context_type(ctx);
    if (prepare(ctx, is_norm, ctx->inputs.count) != STATUS_OK ||
        open_value(ctx, type) != STATUS_OK ||
        steps_compute(ctx, call_on_inputs(ctx, family, context_result(ctx)->data)) != STATUS_OK)
        return ctx->error.code;
    return finish_value(ctx, form, family == FAMILY_DOTC);
}

status run_axpy(command_context *ctx)
{
    return update(ctx, FAMILY_AXPY);
}

status run_scal(command_context *ctx)
{
    /* A real factor scales each part alone, so that an infinity in one leaves the other intact. */
    const bool by_parts = type_is_complex(context_type(ctx)) && ctx->arguments.alpha.im == 0;
    return update(ctx, by_parts ? FAMILY_SCAL_REAL : FAMILY_SCAL);
}

status run_dot(command_context *ctx)
{
    return reduce(ctx, FAMILY_DOT, FORM_LINEAR);
}

status run_dotc(command_context *ctx)
{
    return reduce(ctx, type_is_complex(context_type(ctx)) ? FAMILY_DOTC : FAMILY_DOT, FORM_LINEAR);
}

status run_nrm2(command_context *ctx)
{
    return reduce(ctx, FAMILY_NRM2, FORM_NRM2);
}

status run_asum(command_context *ctx)
{
    return reduce(ctx, FAMILY_ASUM, FORM_ASUM);
}

status run_iamax(command_context *ctx)
{
    const matrix *x = &ctx->inputs.matrices[0];
    int64_t index = 0;
    if (matrix_count(x) == 0)
        return fail(&ctx->error, STATUS_ARGUMENT, "%s has no elements, so none is the largest",
                    x->name);
    if (prepare(ctx, false, 1) != STATUS_OK || open_value(ctx, TYPE_F64) != STATUS_OK ||
        steps_compute(ctx, call_on_inputs(ctx, FAMILY_IAMAX, &index)) != STATUS_OK)
        return ctx->error.code;
    const double value = (double)index;
    if (daemon_check(
            gpublas_memcpy(ctx->daemon.handle, context_result(ctx)->data, &value, sizeof value),
            &ctx->error) != STATUS_OK)
        return ctx->error.code;
    return finish_value(ctx, FORM_IAMAX, false);
}
