#include "client/cli/device_work.h"

#include "client/cli/resident.h"
#include "client/lib/api.h"

#include <float.h>
#include <string.h>

/* A step that recovers from a failure, as by starting a private daemon, may leave that failure
 * behind. So only what it returns counts. */
static bool succeeds(command_context *ctx, status result)
{
    ctx->error.code = result;
    return result == STATUS_OK;
}

matrix work_shape(const command_context *ctx, int64_t rows, int64_t cols)
{
    return (matrix){.name = "the result",
                    .rows = rows,
                    .cols = cols,
                    .dimensions = 2,
                    .row_major = ctx->inputs.matrices[0].row_major,
                    .encoding = encoding_of(context_type(ctx))};
}

matrix work_vector_shape(element_type type, int64_t length)
{
    return (matrix){.name = "the result",
                    .rows = length,
                    .cols = 1,
                    .dimensions = 1,
                    .encoding = encoding_of(type)};
}

matrix work_new(command_context *ctx, matrix shape)
{
    shape.row_major = false;
    if (!work_failed(ctx) && succeeds(ctx, steps_connect(ctx)))
        succeeds(ctx, resident_allocate(ctx, &shape));
    return shape;
}

matrix work_load(command_context *ctx, matrix *input, int64_t rows)
{
    if (!work_failed(ctx) && !input->is_resident)
        succeeds(ctx, steps_convert(ctx, input, input->row_major));
    const matrix copy = work_new(ctx, work_shape(ctx, rows, input->cols));
    work_copy(ctx, &copy, input);
    return copy;
}

void work_copy(command_context *ctx, const matrix *to, const matrix *from)
{
    if (!work_failed(ctx))
        resident_copy_corner(ctx, to, from);
}

matrix work_fetch_diagonal(command_context *ctx, const matrix *m)
{
    matrix diagonal = work_vector_shape(matrix_type(m), min64(m->rows, m->cols));
    if (!work_failed(ctx))
        matrix_allocate(&diagonal, &ctx->error);
    work_call(ctx,
              (call){.family = FAMILY_COPY,
                     .params[PARAM_N] = diagonal.rows,
                     .operands = {operand_at(m->data, m->rows + 1), operand_at(diagonal.data, 1)}},
              0, 0);
    return diagonal;
}

static void run_on(command_context *ctx, gpublas_handle h, call *c, double alpha, double beta)
{
    c->type = context_type(ctx);
    c->params[PARAM_LAYOUT] = LAYOUT_COL;
    const element first = scalar_to_element((scalar){alpha, 0}, c->type);
    const element second = scalar_to_element((scalar){beta, 0}, c->type);
    if (!work_failed(ctx))
        daemon_check(api_call(h, c, &first, &second), &ctx->error);
}

void work_call(command_context *ctx, call c, double alpha, double beta)
{
    run_on(ctx, ctx->daemon.handle, &c, alpha, beta);
}

void work_keep_triangle(command_context *ctx, const matrix *m, int uplo)
{
    for (int64_t col = 0; col < m->cols && !work_failed(ctx); col++) {
        const int64_t first = uplo == UPLO_LOWER ? 0 : min64(col + 1, m->rows);
        const int64_t end = uplo == UPLO_LOWER ? min64(col, m->rows) : m->rows;
        call fill = {.family = FAMILY_FILL,
                     .params = {[PARAM_M] = end - first, [PARAM_N] = 1},
                     .operands = {operand_at(m->data + (first + col * m->rows) * m->encoding.bytes,
                                             matrix_ld(m))}};
        if (end > first)
            run_on(ctx, gpublas_async(ctx->daemon.handle), &fill, 0, 0);
    }
    if (!work_failed(ctx))
        daemon_check(gpublas_wait(ctx->daemon.handle), &ctx->error);
}

/* LAPACK calls the command's inputs a and b. */
int64_t work_lapack(command_context *ctx, call c, double alpha)
{
    int64_t info = 0;
    if (work_failed(ctx))
        return 0;
    c.operands[family_operand_count(call_family(&c)) - 1] = operand_at(&info, 1);
    run_on(ctx, ctx->daemon.handle, &c, alpha, 0);
    if (!work_failed(ctx)) {
        steps_say_where(ctx, &c);
        return info;
    }
    const char *argument = gpublas_last_error_argument();
    const int input = strcmp(argument, "a") == 0 ? 0 : strcmp(argument, "b") == 0 ? 1 : MAX_INPUTS;
    if (input < ctx->inputs.count)
        failure_prefix(&ctx->error, ctx->inputs.matrices[input].name);
    return 0;
}

double work_norm(command_context *ctx, const matrix *m)
{
    element norm = {{0}};
    work_call(ctx,
              (call){.family = FAMILY_NRM2,
                     .params[PARAM_N] = matrix_count(m),
                     .operands = {operand_at(m->data, 1), operand_at(&norm, 1)}},
              0, 0);
    return scalar_load(&norm, type_real(context_type(ctx))).re;
}

double work_epsilon(const command_context *ctx)
{
    return type_is_single(context_type(ctx)) ? FLT_EPSILON : DBL_EPSILON;
}

void work_open_result(command_context *ctx, int index, const char *path, matrix shape)
{
    if (!work_failed(ctx) && (path || index == 0))
        succeeds(ctx, results_open(ctx, index, path, &shape));
}

void work_set_result(command_context *ctx, int index, const matrix *values)
{
    if (ctx->results[index].is_open)
        work_copy(ctx, &ctx->results[index].output.matrix, values);
}

status work_finish(command_context *ctx, const identity *identities, int count)
{
    for (int i = 0; i < count && context_checks(ctx) && !work_failed(ctx); i++)
        steps_check_identity(ctx, identities[i]);
    return work_failed(ctx) ? ctx->error.code : results_commit(ctx);
}

status work_require_square(command_context *ctx, const matrix *m, const char *advice)
{
    if (m->rows == m->cols)
        return STATUS_OK;
    return fail(&ctx->error, STATUS_ARGUMENT, "%s needs a square matrix, but %s is %s%s",
                ctx->arguments.command, m->name, format_shape(m).text, advice);
}
