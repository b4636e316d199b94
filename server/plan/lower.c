#include "server/plan/lower.h"

#include <math.h>

static const view no_view = {.operand = NO_OPERAND};

static bool is_row_major(const call *c)
{
    return c->params[PARAM_LAYOUT] == LAYOUT_ROW;
}

static int trans_of(const call *c, param_id param)
{
    const int trans = (int)c->params[param];
    return trans == TRANS_CONJ && !type_is_complex(c->type) ? TRANS_PLAIN : trans;
}

static view as_matrix(int index, int trans)
{
    return (view){.operand = index, .transposed = trans != TRANS_NONE};
}

static view as_row(const call *c, int index)
{
    const int64_t inc = c->operands[index].stride;
    return (view){.operand = index, .reversed = inc < 0, .repeated = inc == 0};
}

static view as_column(const call *c, int index)
{
    view column = as_row(c, index);
    column.transposed = true;
    return column;
}

/* In row-major layout, the stored C is C^T = op(B)^T op(A)^T. */
static void lower_gemm(const call *c, const footprint *f, problem *out)
{
    const bool swap = is_row_major(c);
    primitive *p = &out->whole;
    p->trans_a = trans_of(c, swap ? PARAM_TRANS_B : PARAM_TRANS_A);
    p->trans_b = trans_of(c, swap ? PARAM_TRANS_A : PARAM_TRANS_B);
    p->m = f->operands[2].region.rows;
    p->n = f->operands[2].region.cols;
    p->k = c->params[PARAM_K];
    out->views[0] = as_matrix(swap ? 1 : 0, p->trans_a);
    out->views[1] = as_matrix(swap ? 0 : 1, p->trans_b);
    out->views[2] = as_matrix(2, TRANS_NONE);
}

static void lower_gemv(const call *c, const footprint *f, problem *out)
{
    const int trans = trans_of(c, PARAM_TRANS_A);
    primitive *p = &out->whole;
    p->trans_a = !is_row_major(c) ? trans : trans == TRANS_NONE ? TRANS_PLAIN : TRANS_NONE;
    p->m = f->operands[2].region.cols;
    p->k = f->operands[1].region.cols;
    out->views[0] = as_matrix(0, p->trans_a);
    out->views[1] = as_column(c, 1);
    out->views[2] = as_column(c, 2);
    /* This wants the stored matrix conjugated but not transposed, which BLAS cannot say. So the
     * rest of the equation is conjugated instead. */
    if (is_row_major(c) && trans == TRANS_CONJ) {
        out->views[1].conjugated = out->views[2].conjugated = true;
        p->alpha.im = -p->alpha.im;
        p->beta.im = -p->beta.im;
    }
}

/* In row-major layout x and y trade places, and gerc's conjugation goes with y. */
static void lower_ger(const call *c, const footprint *f, problem *out)
{
    const bool swap = is_row_major(c), conjugates = c->family == FAMILY_GERC;
    primitive *p = &out->whole;
    p->m = f->operands[2].region.rows;
    p->n = f->operands[2].region.cols;
    p->beta = (scalar){1, 0};
    p->trans_b = conjugates && !swap ? TRANS_CONJ : TRANS_PLAIN;
    out->views[0] = as_column(c, swap ? 1 : 0);
    out->views[0].conjugated = conjugates && swap;
    out->views[1] = as_row(c, swap ? 0 : 1);
    out->views[2] = as_matrix(2, TRANS_NONE);
}

static void lower_vectors(const call *c, const footprint *f, problem *out)
{
    const int vectors = f->count - primitive_is_reduction(&out->whole);
    out->whole.n = c->params[PARAM_N];
    for (int i = 0; i < vectors; i++)
        out->views[i] = as_row(c, i);
    if (vectors < f->count)
        out->views[2] = as_matrix(vectors, TRANS_NONE);
}

/* A norm has no order, and n copies of one element have sqrt(n) times its norm. */
static void lower_nrm2(const call *c, const footprint *f, problem *out)
{
    out->whole.n = f->operands[0].region.cols;
    out->whole.alpha.re = c->operands[0].stride == 0 ? sqrt((double)c->params[PARAM_N]) : 1;
    out->views[0] = as_matrix(0, TRANS_NONE);
    out->views[2] = as_matrix(1, TRANS_NONE);
}

static void lower_memcpy(const call *c, const footprint *f, problem *out)
{
    (void)c;
    out->whole.m = f->operands[0].region.rows;
    out->whole.n = f->operands[0].region.cols;
    out->views[0] = as_matrix(1, TRANS_NONE);
    out->views[1] = as_matrix(0, TRANS_NONE);
}

/* All that is left of the call is output = beta * output, where no beta means 0. */
static void lower_scaling(const call *c, const footprint *f, problem *out)
{
    int index = 0;
    while (!f->operands[index].written)
        index++;
    const element_type type = array_type(&call_family(c)->arrays[index], c->type);
    out->form = FORM_SWEEP;
    out->whole.op = f->operands[index].read ? OP_SCALE : OP_ZERO;
    out->whole.type = type == TYPE_I64 ? TYPE_F64 : type; /* zero has the same bits in both */
    out->whole.alpha = c->scalars[SCALAR_BETA];
    out->whole.m = f->operands[index].region.rows;
    out->whole.n = f->operands[index].region.cols;
    out->views[0] = as_matrix(index, TRANS_NONE);
}

static const struct {
    problem_form form;
    primitive_op op;
    void (*lower)(const call *c, const footprint *f, problem *out);
} lowerings[FAMILY_COUNT] = {
    [FAMILY_GEMM] = {FORM_PRODUCT, OP_GEMM, lower_gemm},
    [FAMILY_GEMV] = {FORM_PRODUCT, OP_GEMV, lower_gemv},
    [FAMILY_GER] = {FORM_PRODUCT, OP_GER, lower_ger},
    [FAMILY_GERC] = {FORM_PRODUCT, OP_GER, lower_ger},
    [FAMILY_AXPY] = {FORM_SWEEP, OP_AXPY, lower_vectors},
    [FAMILY_SCAL] = {FORM_SWEEP, OP_SCALE, lower_vectors},
    [FAMILY_SCAL_REAL] = {FORM_SWEEP, OP_SCALE_REAL, lower_vectors},
    [FAMILY_COPY] = {FORM_SWEEP, OP_COPY, lower_vectors},
    [FAMILY_SWAP] = {FORM_SWEEP, OP_SWAP, lower_vectors},
    [FAMILY_DOT] = {FORM_SWEEP, OP_DOT, lower_vectors},
    [FAMILY_DOTC] = {FORM_SWEEP, OP_DOTC, lower_vectors},
    [FAMILY_NRM2] = {FORM_SWEEP, OP_NRM2, lower_nrm2},
    [FAMILY_ASUM] = {FORM_SWEEP, OP_ASUM, lower_vectors},
    [FAMILY_IAMAX] = {FORM_SWEEP, OP_IAMAX, lower_vectors},
    [FAMILY_MEMCPY] = {FORM_SWEEP, OP_MOVE, lower_memcpy},
    [FAMILY_MEMCPY_2D] = {FORM_SWEEP, OP_MOVE, lower_memcpy},
};

problem lower(const call *c, const footprint *f)
{
    problem out = {.form = FORM_NOTHING,
                   .whole = {.op = lowerings[c->family].op,
                             .type = c->type,
                             .trans_a = TRANS_NONE,
                             .trans_b = TRANS_NONE,
                             .m = 1,
                             .n = 1,
                             .k = 1,
                             .alpha = c->scalars[SCALAR_ALPHA],
                             .beta = c->scalars[SCALAR_BETA]},
                   .views = {no_view, no_view, no_view}};
    if (f->effect == EFFECT_SCALE) {
        lower_scaling(c, f, &out);
    } else if (f->effect == EFFECT_FULL) {
        out.form = lowerings[c->family].form;
        lowerings[c->family].lower(c, f, &out);
    }
    return out;
}

double problem_flops(const problem *p, int64_t m, int64_t n, int64_t k)
{
    return (type_is_complex(p->whole.type) ? 8.0 : 2.0) * (double)m * (double)n * (double)k;
}
