/* The commands gemm, qgemm, gemv, ger, trsm and transpose. */
#include "client/cli/commands/commands.h"
#include "client/cli/steps.h"
#include "client/cli/triangle.h"

#include <inttypes.h>

static int flipped(int trans)
{
    return trans == TRANS_NONE ? TRANS_PLAIN : TRANS_NONE;
}

static int layout_of(const matrix *m)
{
    return m->row_major ? LAYOUT_ROW : LAYOUT_COL;
}

static operand operand_of(const matrix *m)
{
    return operand_at(m->data, matrix_ld(m));
}

/* Returns the third input, to which the product is added, or NULL. */
static matrix *addend_of(command_context *ctx)
{
    return ctx->inputs.count == 3 ? &ctx->inputs.matrices[2] : NULL;
}

static status open_result(command_context *ctx, matrix result)
{
    result.encoding = encoding_of(context_type(ctx));
    if (operands_check_addend(&ctx->inputs, &ctx->arguments, &result, &ctx->error) == STATUS_OK)
        return results_open_first(ctx, &result, addend_of(ctx));
    ctx->misused = *ctx->error.argument;
    return ctx->error.code;
}

static status finish_product(command_context *ctx, call c, factor a, factor b)
{
    const matrix *result = context_result(ctx), *addend = addend_of(ctx);
    if (steps_compute(ctx, c) != STATUS_OK)
        return ctx->error.code;
    return steps_finish(ctx, (equation){.result = factor_of(result, TRANS_NONE),
                                        .a = a,
                                        .b = b,
                                        .c = addend ? factor_shaped(addend, result) : (factor){0},
                                        .alpha = ctx->arguments.alpha,
                                        .beta = ctx->arguments.beta});
}

static status multiply(command_context *ctx, family_id family)
{
    matrix *a = &ctx->inputs.matrices[0], *b = &ctx->inputs.matrices[1];
    const int trans_a = ctx->arguments.trans_a, trans_b = ctx->arguments.trans_b;
    matrix result = {0};
    if (operands_product(&ctx->inputs, &ctx->arguments, &result, &ctx->error) != STATUS_OK)
        return ctx->error.code;

    /* A matrix in the other order is just its transpose, but BLAS cannot conjugate without
     * transposing. So the result has A's order, unless that would cost a copy of B. */
    const bool has_parts = type_parts(context_type(ctx)) > 1;
    const bool conjugates_a = has_parts && trans_a == TRANS_CONJ;
    const bool conjugates_b = has_parts && trans_b == TRANS_CONJ;
    const bool follows_b = conjugates_b && !conjugates_a && !ctx->inputs.first_is_raw &&
                           ctx->arguments.format != FORMAT_RAW;
    const bool is_quaternion = family == FAMILY_QGEMM; /* .npy stores quaternions by rows. */
    const bool row_major = is_quaternion || (follows_b ? b : a)->row_major;
    result.row_major = row_major;
    if (open_result(ctx, result) != STATUS_OK ||
        steps_convert(ctx, a, conjugates_a ? row_major : a->row_major) != STATUS_OK ||
        steps_convert(ctx, b, conjugates_b ? row_major : b->row_major) != STATUS_OK)
        return ctx->error.code;
    const call c = {
        .family = family,
        .params = {[PARAM_LAYOUT] = layout_of(context_result(ctx)),
                   [PARAM_TRANS_A] = a->row_major == row_major ? trans_a : flipped(trans_a),
                   [PARAM_TRANS_B] = b->row_major == row_major ? trans_b : flipped(trans_b),
                   [PARAM_M] = result.rows,
                   [PARAM_N] = result.cols,
                   [PARAM_K] = op_cols(a, trans_a),
                   [PARAM_METHOD] = ctx->arguments.method},
        .operands = {operand_of(a), operand_of(b), operand_of(context_result(ctx))}};
    return finish_product(ctx, c, factor_of(a, trans_a), factor_of(b, trans_b));
}

status run_gemm(command_context *ctx)
{
    return multiply(ctx, FAMILY_GEMM);
}

status run_qgemm(command_context *ctx)
{
    if (ctx->arguments.alpha.im != 0 || ctx->arguments.beta.im != 0)
        return context_misuse(ctx, "qgemm's --alpha and --beta are real");
    return multiply(ctx, FAMILY_QGEMM);
}

status run_gemv(command_context *ctx)
{
    matrix *a = &ctx->inputs.matrices[0], *x = &ctx->inputs.matrices[1];
    const int trans = ctx->arguments.trans_a;
    if (steps_require_vector(ctx, x) != STATUS_OK)
        return ctx->error.code;
    if (op_cols(a, trans) != matrix_count(x))
        return fail(&ctx->error, STATUS_ARGUMENT,
                    "cannot multiply %s (%s%s) by %s: %" PRId64 " columns against %" PRId64
                    " elements%s",
                    a->name, format_shape(a).text, trans == TRANS_NONE ? "" : ", transposed",
                    x->name, op_cols(a, trans), matrix_count(x),
                    op_rows(a, trans) != matrix_count(x) ? ""
                    : trans == TRANS_NONE                ? "; try --trans t"
                                                         : "; try --trans n");
    if (open_result(ctx, (matrix){.rows = op_rows(a, trans),
                                  .cols = 1,
                                  .dimensions = x->dimensions == 2 ? 2 : 1,
                                  .row_major = a->row_major}) != STATUS_OK ||
        steps_convert(ctx, a, a->row_major) != STATUS_OK ||
        steps_convert(ctx, x, true) != STATUS_OK)
        return ctx->error.code;
    const call c = {.family = FAMILY_GEMV,
                    .params = {[PARAM_LAYOUT] = layout_of(a),
                               [PARAM_TRANS_A] = trans,
                               [PARAM_M] = a->rows,
                               [PARAM_N] = a->cols},
                    .operands = {operand_of(a), operand_at(x->data, 1),
                                 operand_at(context_result(ctx)->data, 1)}};
    return finish_product(ctx, c, factor_of(a, trans), factor_column(x));
}

status run_ger(command_context *ctx)
{
    matrix *x = &ctx->inputs.matrices[0], *y = &ctx->inputs.matrices[1];
    const matrix *a = context_result(ctx);
    if (steps_require_vector(ctx, x) != STATUS_OK || steps_require_vector(ctx, y) != STATUS_OK ||
        open_result(ctx, (matrix){.rows = matrix_count(x),
                                  .cols = matrix_count(y),
                                  .dimensions = 2,
                                  .row_major = x->row_major}) != STATUS_OK ||
        steps_convert(ctx, x, true) != STATUS_OK || steps_convert(ctx, y, true) != STATUS_OK)
        return ctx->error.code;
    const bool conjugates =
        (ctx->arguments.given & FLAG(CONJ)) && type_is_complex(context_type(ctx));
    const call c = {
        .family = conjugates ? FAMILY_GERC : FAMILY_GER,
        .params = {[PARAM_LAYOUT] = layout_of(a), [PARAM_M] = a->rows, [PARAM_N] = a->cols},
        .operands = {operand_at(x->data, 1), operand_at(y->data, 1), operand_of(a)}};
    return finish_product(ctx, c, factor_column(x), factor_row(y, conjugates));
}

status run_trsm(command_context *ctx)
{
    const arguments *given = &ctx->arguments;
    matrix *a = &ctx->inputs.matrices[0], *b = &ctx->inputs.matrices[1], x = *b;
    const bool is_left = given->side == SIDE_LEFT, is_unit = given->given & FLAG(UNIT);
    if (matrix_is_vector(b) && matrix_count(b) == a->rows) {
        x.rows = is_left ? a->rows : 1;
        x.cols = is_left ? 1 : a->rows;
        x.dimensions = is_left ? x.dimensions : 2;
    }
    if (a->rows != a->cols)
        return fail(&ctx->error, STATUS_ARGUMENT, "trsm needs a square matrix, but %s is %s",
                    a->name, format_shape(a).text);
    if ((is_left ? x.rows : x.cols) != a->rows)
        return fail(&ctx->error, STATUS_ARGUMENT,
                    "cannot solve with %s (%s) for %s (%s), which must have %" PRId64 " %s%s",
                    a->name, format_shape(a).text, b->name, format_shape(b).text, a->rows,
                    is_left ? "rows" : "columns",
                    (is_left ? x.cols : x.rows) != a->rows ? ""
                    : is_left                              ? "; try --side r"
                                                           : "; try --side l");
    x.encoding = encoding_of(context_type(ctx));
    x.row_major = a->row_major;
    if (results_open_first(ctx, &x, b) != STATUS_OK ||
        steps_convert(ctx, a, a->row_major) != STATUS_OK ||
        triangle_inspect(ctx, a, given->uplo, is_unit) != STATUS_OK)
        return ctx->error.code;
    const call c = {.family = FAMILY_TRSM,
                    .params = {[PARAM_LAYOUT] = layout_of(a),
                               [PARAM_SIDE] = given->side,
                               [PARAM_UPLO] = given->uplo,
                               [PARAM_TRANS_A] = given->trans_a,
                               [PARAM_DIAG] = is_unit ? DIAG_UNIT : DIAG_STORED,
                               [PARAM_M] = x.rows,
                               [PARAM_N] = x.cols},
                    .operands = {operand_of(a), operand_of(context_result(ctx))}};
    if (steps_compute(ctx, c) != STATUS_OK)
        return ctx->error.code;
    factor triangle = factor_of(a, given->trans_a);
    const factor solution = factor_of(context_result(ctx), TRANS_NONE);
    triangle.uplo = given->uplo;
    triangle.is_unit = is_unit;
    return steps_finish(ctx, (equation){.a = is_left ? triangle : solution,
                                        .b = is_left ? solution : triangle,
                                        .c = factor_shaped(b, &x),
                                        .alpha = {-1, 0},
                                        .beta = given->alpha});
}

status run_transpose(command_context *ctx)
{
    matrix *a = &ctx->inputs.matrices[0];
    const int trans = ctx->arguments.given & FLAG(CONJ) ? TRANS_CONJ : TRANS_PLAIN;
    const matrix shape = {
        .rows = a->cols, .cols = a->rows, .dimensions = 2, .row_major = a->row_major};
    if (open_result(ctx, shape) != STATUS_OK || steps_convert(ctx, a, a->row_major) != STATUS_OK)
        return ctx->error.code;
    const operand result = operand_of(context_result(ctx));
    const call c = {.family = FAMILY_GEAM,
                    .params = {[PARAM_LAYOUT] = layout_of(a),
                               [PARAM_TRANS_A] = trans,
                               [PARAM_TRANS_B] = TRANS_NONE,
                               [PARAM_M] = shape.rows,
                               [PARAM_N] = shape.cols},
                    .operands = {operand_of(a), operand_at(NULL, result.stride), result}};
    return finish_product(ctx, c, factor_of(a, trans), (factor){0});
}
