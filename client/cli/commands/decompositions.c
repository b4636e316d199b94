/* The commands chol, qr, eigh, eig and svd. */
#include "client/cli/commands/commands.h"
#include "client/cli/device_work.h"
#include "client/cli/resident.h"

#include <inttypes.h>
#include <math.h>

/* Gives the usual count for the method, with `factor` times n^2 for each row or column of the
 * longer side. */
static void count_flops(command_context *ctx, double factor)
{
    const matrix *a = &ctx->inputs.matrices[0];
    ctx->flops = factor * (double)matrix_count(a) * (double)min64(a->rows, a->cols) *
                 (type_is_complex(context_type(ctx)) ? 4 : 1);
}

static factor orthonormal(const matrix *m, int trans)
{
    factor f = factor_of(m, trans);
    f.is_orthonormal = true;
    return f;
}

static factor diagonal(const matrix *vector)
{
    factor f = factor_column(vector);
    f.is_diagonal = true;
    return f;
}

/* The input of chol or eigh. With --uplo, one triangle stands for the whole. */
static factor hermitian_input(const command_context *ctx)
{
    factor f = factor_of(&ctx->inputs.matrices[0], TRANS_NONE);
    f.uplo = ctx->arguments.uplo;
    f.is_mirrored = f.uplo != 0;
    return f;
}

static void refuse_unsymmetric(command_context *ctx, const matrix *difference)
{
    const char *name = ctx->inputs.matrices[0].name;
    int64_t at = 0;
    work_call(ctx,
              (call){.family = FAMILY_IAMAX,
                     .params[PARAM_N] = matrix_count(difference),
                     .operands = {operand_at(difference->data, 1), operand_at(&at, 1)}},
              0, 0);
    const int64_t row = at % difference->rows + 1, col = at / difference->rows + 1;
    if (!work_failed(ctx))
        failure_set(&ctx->error, STATUS_ARGUMENT, "",
                    "%s is not %s: row %" PRId64 ", column %" PRId64 " does not mirror row %" PRId64
                    ", column %" PRId64 "; --uplo l or --uplo u reads only that triangle",
                    name, type_is_complex(context_type(ctx)) ? "Hermitian" : "symmetric", row, col,
                    col, row);
}

/* The two triangles may differ by rounding errors, as they do after a product such as X^T D X. */
static matrix load_hermitian(command_context *ctx)
{
    matrix *given = &ctx->inputs.matrices[0];
    const matrix a = work_load(ctx, given, given->rows);
    if (ctx->arguments.uplo)
        return a;
    const matrix difference = work_new(ctx, a);
    work_call(ctx,
              (call){.family = FAMILY_GEAM,
                     .params = {[PARAM_TRANS_A] = TRANS_NONE,
                                [PARAM_TRANS_B] = TRANS_CONJ,
                                [PARAM_M] = a.rows,
                                [PARAM_N] = a.rows},
                     .operands = {work_operand(&a), work_operand(&a), work_operand(&difference)}},
              0.5, -0.5);
    const double asymmetry = work_norm(ctx, &difference);
    if (!isfinite(asymmetry))
        failure_set(&ctx->error, STATUS_ARGUMENT, "", "%s holds a NaN or an infinity", given->name);
    else if (asymmetry > 32 * work_epsilon(ctx) * work_norm(ctx, &a))
        refuse_unsymmetric(ctx, &difference);
    if (!work_failed(ctx))
        daemon_check(gpublas_free(ctx->daemon.handle, difference.data), &ctx->error);
    return a;
}

static int triangle_of(const command_context *ctx)
{
    return ctx->arguments.uplo ? ctx->arguments.uplo : UPLO_LOWER;
}

status run_chol(command_context *ctx)
{
    const matrix *a = &ctx->inputs.matrices[0];
    if (work_require_square(ctx, a, "") != STATUS_OK)
        return ctx->error.code;
    work_open_result(ctx, 0, ctx->arguments.output, work_shape(ctx, a->rows, a->rows));
    const matrix f = load_hermitian(ctx);
    const int64_t info =
        work_lapack(ctx,
                    (call){.family = FAMILY_POTRF,
                           .params = {[PARAM_UPLO] = triangle_of(ctx), [PARAM_N] = f.rows},
                           .operands = {work_operand(&f)}},
                    0);
    if (info > 0)
        return fail(&ctx->error, STATUS_ARGUMENT,
                    "%s is not positive definite: its leading %" PRId64 "x%" PRId64 " block is not",
                    a->name, info, info);
    work_keep_triangle(ctx, &f, triangle_of(ctx));
    work_set_result(ctx, 0, &f);
    count_flops(ctx, 1.0 / 3);
    const factor plain = factor_of(&f, TRANS_NONE), turned = factor_of(&f, TRANS_CONJ);
    const identity lower = {"A = L L^H", {hermitian_input(ctx)}, .right = {plain, turned}};
    const identity upper = {"A = U^H U", {hermitian_input(ctx)}, .right = {turned, plain}};
    return work_finish(ctx, triangle_of(ctx) == UPLO_LOWER ? &lower : &upper, 1);
}

status run_qr(command_context *ctx)
{
    matrix *a = &ctx->inputs.matrices[0];
    const int64_t size = min64(a->rows, a->cols);
    results_name(ctx, (const char *[MAX_RESULTS]){"r", "q"},
                 (const char **[MAX_RESULTS]){NULL, &ctx->arguments.q_factor});
    work_open_result(ctx, 0, ctx->arguments.output, work_shape(ctx, size, a->cols));
    work_open_result(ctx, 1, ctx->arguments.q_factor, work_shape(ctx, a->rows, size));
    matrix q = work_load(ctx, a, a->rows);
    const matrix r = work_new(ctx, work_shape(ctx, size, a->cols));
    const matrix tau = work_new(ctx, work_shape(ctx, size, 1));
    call c = {.family = FAMILY_GEQRF,
              .params = {[PARAM_M] = a->rows, [PARAM_N] = a->cols},
              .operands = {work_operand(&q), work_operand(&tau)}};
    work_lapack(ctx, c, 0);
    work_copy(ctx, &r, &q);
    work_keep_triangle(ctx, &r, UPLO_UPPER);
    work_set_result(ctx, 0, &r);
    const bool forms_q = ctx->arguments.q_factor || context_checks(ctx);
    c.family = FAMILY_ORGQR;
    c.params[PARAM_N] = c.params[PARAM_K] = q.cols = size;
    if (forms_q)
        work_lapack(ctx, c, 0);
    work_set_result(ctx, 1, &q);
    count_flops(ctx, (forms_q ? 2 : 1) *
                         (2 - 2.0 / 3 * (double)size / fmax((double)max64(a->rows, a->cols), 1)));
    const identity identities[] = {
        {"A = Q R",
         {factor_of(a, TRANS_NONE)},
         .right = {orthonormal(&q, TRANS_NONE), factor_of(&r, TRANS_NONE)}},
        {"Q^H Q = I", .left = {orthonormal(&q, TRANS_CONJ), orthonormal(&q, TRANS_NONE)}}};
    return work_finish(ctx, identities, COUNT_OF(identities));
}

static int64_t vector_job(const command_context *ctx)
{
    return ctx->arguments.vectors || context_checks(ctx) ? 'V' : 'N';
}

status run_eigh(command_context *ctx)
{
    const matrix *a = &ctx->inputs.matrices[0];
    if (work_require_square(ctx, a, "; svd takes any shape") != STATUS_OK)
        return ctx->error.code;
    const matrix values_shape = work_vector_shape(type_real(context_type(ctx)), a->rows);
    results_name(ctx, (const char *[MAX_RESULTS]){"w", "v"},
                 (const char **[MAX_RESULTS]){NULL, &ctx->arguments.vectors});
    work_open_result(ctx, 0, ctx->arguments.output, values_shape);
    work_open_result(ctx, 1, ctx->arguments.vectors, work_shape(ctx, a->rows, a->rows));
    const matrix v = load_hermitian(ctx), w = work_new(ctx, values_shape);
    work_lapack(ctx,
                (call){.family = FAMILY_SYEVD,
                       .params = {[PARAM_JOB] = vector_job(ctx),
                                  [PARAM_UPLO] = triangle_of(ctx),
                                  [PARAM_N] = v.rows},
                       .operands = {work_operand(&v), work_operand(&w)}},
                0);
    work_set_result(ctx, 0, &w);
    work_set_result(ctx, 1, &v);
    count_flops(ctx, vector_job(ctx) == 'V' ? 14.0 / 3 : 4.0 / 3);
    const factor vectors = orthonormal(&v, TRANS_NONE);
    const identity identities[] = {
        {"A V = V diag(w)", {hermitian_input(ctx), vectors}, .right = {vectors, diagonal(&w)}},
        {"V^H V = I", .left = {orthonormal(&v, TRANS_CONJ), vectors}}};
    return work_finish(ctx, identities, COUNT_OF(identities));
}

/* LAPACK stores the vectors u + iv and u - iv of a real matrix's conjugate pair as the columns u
 * and v. */
static void join_pairs(const matrix *parts, const matrix *columns, const matrix *w, const matrix *v)
{
    for (int64_t j = 0; j < w->rows; j++) {
        const double imaginary = matrix_get(parts, j, 1, 0), sign = imaginary < 0 ? -1 : 1;
        const int64_t first = j - (imaginary < 0);
        matrix_set(w, j, 0, (double[]){matrix_get(parts, j, 0, 0), imaginary});
        for (int64_t i = 0; i < v->rows; i++)
            matrix_set(
                v, i, j,
                (double[]){matrix_get(columns, i, first, 0),
                           imaginary == 0 ? 0 : sign * matrix_get(columns, i, first + 1, 0)});
    }
}

/* `w` has the real and the imaginary parts of a real matrix's eigenvalues as its two columns. If
 * any is complex, this replaces both arguments by complex matrices in the host's memory. */
static void convert_real_results(command_context *ctx, matrix *w, matrix *v)
{
    matrix parts = *w, columns = *v;
    bool has_pairs = false;
    w->cols = 1;
    if (!work_failed(ctx) && resident_fetch(ctx, &parts) == STATUS_OK)
        for (int64_t j = 0; j < parts.rows; j++)
            has_pairs |= matrix_get(&parts, j, 1, 0) != 0;
    if (has_pairs && resident_fetch(ctx, &columns) == STATUS_OK) {
        w->encoding = v->encoding = encoding_of(type_promote(context_type(ctx), TYPE_C64));
        w->is_resident = v->is_resident = false;
        if (matrix_allocate(w, &ctx->error) == STATUS_OK &&
            matrix_allocate(v, &ctx->error) == STATUS_OK)
            join_pairs(&parts, &columns, w, v);
    }
    matrix_release(&parts);
    matrix_release(&columns);
}

status run_eig(command_context *ctx)
{
    matrix *a = &ctx->inputs.matrices[0];
    if (work_require_square(ctx, a, "; svd takes any shape") != STATUS_OK)
        return ctx->error.code;
    results_name(ctx, (const char *[MAX_RESULTS]){"w", "v"},
                 (const char **[MAX_RESULTS]){NULL, &ctx->arguments.vectors});
    /* The results' type is not known yet, so they are opened last. A name needs a running daemon.
     */
    if (resident_is_name(ctx->arguments.output) || resident_is_name(ctx->arguments.vectors))
        resident_connect(ctx);
    const bool is_real = !type_is_complex(context_type(ctx));
    const int64_t n = a->rows;
    const matrix copy = work_load(ctx, a, n);
    matrix w = work_new(ctx, work_shape(ctx, n, 1 + is_real));
    matrix v = work_new(ctx, work_shape(ctx, vector_job(ctx) == 'V' ? n : 0, n));
    call c = {.family = is_real ? FAMILY_GEEV : FAMILY_GEEV_COMPLEX,
              .params = {[PARAM_JOB_LEFT] = 'N', [PARAM_JOB] = vector_job(ctx), [PARAM_N] = n},
              .operands = {work_operand(&copy), work_operand(&w)}};
    if (is_real && w.data)
        c.operands[2] = operand_at(w.data + n * w.encoding.bytes, 1);
    c.operands[2 + is_real] = operand_at(NULL, 1);
    c.operands[3 + is_real] = work_operand(&v);
    work_lapack(ctx, c, 0);
    if (is_real)
        convert_real_results(ctx, &w, &v);

    matrix vectors_shape = work_shape(ctx, n, n);
    vectors_shape.encoding = v.encoding;
    work_open_result(ctx, 0, ctx->arguments.output, work_vector_shape(matrix_type(&w), n));
    work_open_result(ctx, 1, ctx->arguments.vectors, vectors_shape);
    work_set_result(ctx, 0, &w);
    work_set_result(ctx, 1, &v);
    count_flops(ctx, vector_job(ctx) == 'V' ? 25 : 10);
    const factor vectors = factor_of(&v, TRANS_NONE);
    work_finish(ctx,
                &(identity){"A V = V diag(w)",
                            {factor_of(a, TRANS_NONE), vectors},
                            .right = {vectors, diagonal(&w)}},
                1);
    matrix_release(&w);
    matrix_release(&v);
    return ctx->error.code;
}

status run_svd(command_context *ctx)
{
    matrix *a = &ctx->inputs.matrices[0];
    const arguments *given = &ctx->arguments;
    results_name(ctx, (const char *[MAX_RESULTS]){"s", "u", "vt"},
                 (const char **[MAX_RESULTS]){NULL, &ctx->arguments.u, &ctx->arguments.vt});
    const bool with_vectors = given->u || given->vt || context_checks(ctx);
    const int64_t size = min64(a->rows, a->cols), vectors = with_vectors ? size : 0;
    const matrix values_shape = work_vector_shape(type_real(context_type(ctx)), size);
    work_open_result(ctx, 0, given->output, values_shape);
    work_open_result(ctx, 1, given->u, work_shape(ctx, a->rows, size));
    work_open_result(ctx, 2, given->vt, work_shape(ctx, size, a->cols));
    const matrix copy = work_load(ctx, a, a->rows), s = work_new(ctx, values_shape);
    const matrix u = work_new(ctx, work_shape(ctx, a->rows, vectors));
    const matrix vt = work_new(ctx, work_shape(ctx, vectors, a->cols));
    work_lapack(
        ctx,
        (call){
            .family = FAMILY_GESDD,
            .params =
                {[PARAM_JOB] = with_vectors ? 'S' : 'N', [PARAM_M] = a->rows, [PARAM_N] = a->cols},
            .operands = {work_operand(&copy), work_operand(&s), work_operand(&u),
                         work_operand(&vt)}},
        0);
    work_set_result(ctx, 0, &s);
    work_set_result(ctx, 1, &u);
    work_set_result(ctx, 2, &vt);
    count_flops(ctx, with_vectors ? 14 : 4);
    const factor left = orthonormal(&u, TRANS_NONE), right = orthonormal(&vt, TRANS_NONE);
    const identity identities[] = {
        {"A = U diag(s) V^H", {factor_of(a, TRANS_NONE)}, .right = {left, diagonal(&s), right}},
        {"U^H U = I", .left = {orthonormal(&u, TRANS_CONJ), left}},
        {"V^H V = I", .left = {right, orthonormal(&vt, TRANS_CONJ)}}};
    return work_finish(ctx, identities, COUNT_OF(identities));
}
