/* The commands gemm, qgemm, gemv and ger. The result takes the first matrix's order. */
#include "client/cli/work.h"

#include <inttypes.h>

static int64_t op_rows(const matrix *m, int trans)
{
    return trans == TRANS_NONE ? m->rows : m->cols;
}

static int64_t op_cols(const matrix *m, int trans)
{
    return trans == TRANS_NONE ? m->cols : m->rows;
}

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

/* The third input, which the product is added to, or NULL. */
static matrix *addend_of(work *w)
{
    return w->inputs.count == 3 ? &w->inputs.matrices[2] : NULL;
}

static status open_result(work *w, matrix result)
{
    matrix *addend = addend_of(w);
    result.encoding = encoding_of(work_type(w));
    if (!addend && (w->arguments.given & FLAG(BETA)))
        return work_misuse(w, "--beta scales a third operand, and there is none");
    const bool fits = !addend || (addend->rows == result.rows && addend->cols == result.cols) ||
                      (matrix_is_vector(addend) && matrix_is_vector(&result) &&
                       matrix_count(addend) == matrix_count(&result));
    if (!fits)
        return fail(&w->error, STATUS_ARGUMENT, "cannot add %s (%s) to the product, which is %s",
                    addend->name, format_shape(addend).text, format_shape(&result).text);
    return work_open_output(w, &result, addend);
}

static status refuse_gemm(work *w, const matrix *a, const matrix *b)
{
    const int trans_a = w->arguments.trans_a, trans_b = w->arguments.trans_b;
    const char *hint = "";
    if (op_cols(a, trans_a) == op_cols(b, trans_b))
        hint = trans_b == TRANS_NONE ? "; try --trans-b t" : "; try --trans-b n";
    else if (op_rows(a, trans_a) == op_rows(b, trans_b))
        hint = trans_a == TRANS_NONE ? "; try --trans-a t" : "; try --trans-a n";
    return fail(&w->error, STATUS_ARGUMENT,
                "cannot multiply %s (%s%s) by %s (%s%s): %" PRId64 " columns against %" PRId64
                " rows%s",
                a->name, format_shape(a).text, trans_a == TRANS_NONE ? "" : ", transposed", b->name,
                format_shape(b).text, trans_b == TRANS_NONE ? "" : ", transposed",
                op_cols(a, trans_a), op_rows(b, trans_b), hint);
}

static status multiply(work *w, family_id family)
{
    matrix *a = &w->inputs.matrices[0], *b = &w->inputs.matrices[1];
    const int trans_a = w->arguments.trans_a, trans_b = w->arguments.trans_b;
    const int64_t m = op_rows(a, trans_a), n = op_cols(b, trans_b), k = op_cols(a, trans_a);
    if (k != op_rows(b, trans_b))
        return refuse_gemm(w, a, b);

    /* B in the other order is just B transposed, but BLAS cannot conjugate without transposing. */
    const bool conjugates_b = trans_b == TRANS_CONJ && type_parts(work_type(w)) > 1;
    const bool row_major = a->row_major || family == FAMILY_QGEMM; /* as .npy holds quaternions */
    if (open_result(w, (matrix){.rows = m,
                                .cols = n,
                                .dimensions = b->dimensions == 1 && n == 1 ? 1 : 2,
                                .row_major = row_major}) != STATUS_OK ||
        work_convert(w, a, row_major) != STATUS_OK ||
        work_convert(w, b, conjugates_b ? a->row_major : b->row_major) != STATUS_OK)
        return w->error.code;
    return work_finish(
        w,
        (call){
            .family = family,
            .params = {[PARAM_LAYOUT] = layout_of(a),
                       [PARAM_TRANS_A] = trans_a,
                       [PARAM_TRANS_B] = b->row_major == a->row_major ? trans_b : flipped(trans_b),
                       [PARAM_M] = m,
                       [PARAM_N] = n,
                       [PARAM_K] = k,
                       [PARAM_METHOD] = w->arguments.eight_products ? METHOD_EIGHT : METHOD_DIRECT},
            .operands = {operand_of(a), operand_of(b), operand_of(&w->output.matrix)}});
}

status run_gemm(work *w)
{
    return multiply(w, FAMILY_GEMM);
}

status run_qgemm(work *w)
{
    if (w->arguments.alpha.im != 0 || w->arguments.beta.im != 0)
        return work_misuse(w, "qgemm's --alpha and --beta are real");
    return multiply(w, FAMILY_QGEMM);
}

status run_gemv(work *w)
{
    matrix *a = &w->inputs.matrices[0], *x = &w->inputs.matrices[1];
    const int trans = w->arguments.trans_a;
    if (work_require_vector(w, x) != STATUS_OK)
        return w->error.code;
    if (op_cols(a, trans) != matrix_count(x))
        return fail(&w->error, STATUS_ARGUMENT,
                    "cannot multiply %s (%s%s) by %s: %" PRId64 " columns against %" PRId64
                    " elements%s",
                    a->name, format_shape(a).text, trans == TRANS_NONE ? "" : ", transposed",
                    x->name, op_cols(a, trans), matrix_count(x),
                    op_rows(a, trans) != matrix_count(x) ? ""
                    : trans == TRANS_NONE                ? "; try --trans t"
                                                         : "; try --trans n");
    if (open_result(w, (matrix){.rows = op_rows(a, trans),
                                .cols = 1,
                                .dimensions = x->dimensions == 2 ? 2 : 1,
                                .row_major = a->row_major}) != STATUS_OK ||
        work_convert(w, a, a->row_major) != STATUS_OK || work_convert(w, x, true) != STATUS_OK)
        return w->error.code;
    return work_finish(w, (call){.family = FAMILY_GEMV,
                                 .params = {[PARAM_LAYOUT] = layout_of(a),
                                            [PARAM_TRANS_A] = trans,
                                            [PARAM_M] = a->rows,
                                            [PARAM_N] = a->cols},
                                 .operands = {operand_of(a), operand_at(x->data, 1),
                                              operand_at(w->output.matrix.data, 1)}});
}

status run_ger(work *w)
{
    matrix *x = &w->inputs.matrices[0], *y = &w->inputs.matrices[1];
    const matrix *a = &w->output.matrix;
    if (work_require_vector(w, x) != STATUS_OK || work_require_vector(w, y) != STATUS_OK ||
        open_result(w, (matrix){.rows = matrix_count(x),
                                .cols = matrix_count(y),
                                .dimensions = 2,
                                .row_major = x->row_major}) != STATUS_OK ||
        work_convert(w, x, true) != STATUS_OK || work_convert(w, y, true) != STATUS_OK)
        return w->error.code;
    const bool conjugates = (w->arguments.given & FLAG(CONJ)) && type_is_complex(work_type(w));
    return work_finish(
        w,
        (call){.family = conjugates ? FAMILY_GERC : FAMILY_GER,
               .params = {[PARAM_LAYOUT] = layout_of(a), [PARAM_M] = a->rows, [PARAM_N] = a->cols},
               .operands = {operand_at(x->data, 1), operand_at(y->data, 1), operand_of(a)}});
}
