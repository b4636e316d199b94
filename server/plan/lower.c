#include "server/plan/lower.h"

#include "protocol/call/view_rules.h"

#include <math.h>
#include <string.h>

static const view no_view = {.operand = NO_OPERAND};

static bool is_row_major(const call *c)
{
    return c->params[PARAM_LAYOUT] == LAYOUT_ROW;
}

static int trans_of(const call *c, param_id param)
{
    const int trans = (int)c->params[param];
    return trans == TRANS_CONJ && type_parts(call_array_type(c, 0)) == 1 ? TRANS_PLAIN : trans;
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

static void view_as_stored(const call *c, const footprint *f, problem *out)
{
    for (int i = 0; i < f->count; i++)
        out->views[i] = call_family(c)->arrays[i].shape == SHAPE_VECTOR ? as_row(c, i)
                                                                        : as_matrix(i, TRANS_NONE);
}

static void take_size_of(const footprint *f, int index, primitive *p)
{
    p->m = f->operands[index].region.rows;
    p->n = f->operands[index].region.cols;
}

/* Some equations need their stored matrix conjugated but not transposed, which BLAS cannot express.
 * This conjugates the rest of the equation instead. */
static void conjugate_the_rest(const call *c, problem *out)
{
    for (int i = 0; i < PRIMITIVE_ARRAYS && type_is_complex(c->type); i++) {
        view *v = &out->views[i];
        v->conjugated =
            v->operand != NO_OPERAND && call_family(c)->arrays[v->operand].shape == SHAPE_VECTOR;
    }
    out->whole.alpha.im = -out->whole.alpha.im;
    out->whole.beta.im = -out->whole.beta.im;
}

/* In row-major layout, the stored C is C^T = op(B)^T op(A)^T. */
static void lower_gemm(const call *c, const footprint *f, problem *out)
{
    const bool swap = is_row_major(c);
    primitive *p = &out->whole;
    p->trans_a = trans_of(c, swap ? PARAM_TRANS_B : PARAM_TRANS_A);
    p->trans_b = trans_of(c, swap ? PARAM_TRANS_A : PARAM_TRANS_B);
    take_size_of(f, 2, p);
    p->k = c->params[PARAM_K];
    out->views[0] = as_matrix(swap ? 1 : 0, p->trans_a);
    out->views[1] = as_matrix(swap ? 0 : 1, p->trans_b);
    out->views[2] = as_matrix(2, TRANS_NONE);
}

static void lower_batched(const call *c, const footprint *f, problem *out)
{
    lower_gemm(c, f, out);
    if (c->params[PARAM_BATCH] == 1)
        return;
    out->form = FORM_UNTILED;
    out->whole.batch = c->params[PARAM_BATCH];
    out->whole.n /= out->whole.batch;
    out->views[0].transposed = out->views[1].transposed = false;
}

/* Quaternions do not commute, so when A and B trade places each keeps its side. */
static void lower_qgemm(const call *c, const footprint *f, problem *out)
{
    lower_gemm(c, f, out);
    out->quaternion_method = (int)c->params[PARAM_METHOD];
    out->whole.type_a = c->type;
    out->whole.side = is_row_major(c) ? SIDE_RIGHT : SIDE_LEFT;
}

/* The triangle is completed on the device, and the rest is gemm. cuBLAS's own symm multiplies the
 * missing half by zero, which turns an infinity into a NaN. */
static void lower_symm(const call *c, const footprint *f, problem *out)
{
    const int symmetric = out->whole.side == SIDE_LEFT ? 0 : 1;
    take_size_of(f, 2, &out->whole);
    out->whole.k = f->operands[0].region.rows;
    out->is_hermitian = c->family == FAMILY_HEMM;
    out->views[symmetric] = (view){.operand = 0, .mirrored = true};
    out->views[!symmetric] = as_matrix(1, TRANS_NONE);
    out->views[2] = as_matrix(2, TRANS_NONE);
}

static void lower_triangular(const call *c, const footprint *f, problem *out)
{
    view_as_stored(c, f, out);
    take_size_of(f, 1, &out->whole);
    out->whole.k = f->operands[0].region.rows;
    out->whole.trans_a = trans_of(c, PARAM_TRANS_A);
}

static void lower_syrk(const call *c, const footprint *f, problem *out)
{
    primitive *p = &out->whole;
    const bool hermitian = call_family(c)->rules & RULE_HERMITIAN;
    const bool plain = (c->params[PARAM_TRANS_A] == TRANS_NONE) != is_row_major(c);
    view_as_stored(c, f, out);
    p->trans_a = plain ? TRANS_NONE : hermitian ? TRANS_CONJ : TRANS_PLAIN;
    p->m = p->n = c->params[PARAM_N];
    p->k = c->params[PARAM_K];
    p->alpha.im = hermitian && is_row_major(c) ? -p->alpha.im : p->alpha.im;
}

/* Lowers any routine that applies a matrix to a vector. Row-major storage holds the transpose,
 * which for a Hermitian matrix is its conjugate. */
static void lower_matrix_vector(const call *c, const footprint *f, problem *out)
{
    primitive *p = &out->whole;
    const bool swap = is_row_major(c), is_hermitian = c->params[PARAM_TRANS_A] == 0;
    const int trans = is_hermitian ? TRANS_CONJ : trans_of(c, PARAM_TRANS_A);
    p->trans_a = !swap ? trans : trans == TRANS_NONE ? TRANS_PLAIN : TRANS_NONE;
    p->m = f->operands[f->count - 1].region.cols;
    p->k = f->operands[1].region.cols;
    p->kl = c->params[swap ? PARAM_KU : PARAM_KL] + c->params[PARAM_K];
    p->ku = c->params[swap ? PARAM_KL : PARAM_KU];
    view_as_stored(c, f, out);
    if (out->form == FORM_PRODUCT) {
        out->views[0].transposed = p->trans_a != TRANS_NONE;
        out->views[1].transposed = out->views[2].transposed = true;
    }
    if (swap && trans == TRANS_CONJ)
        conjugate_the_rest(c, out);
}

static void lower_syr(const call *c, const footprint *f, problem *out)
{
    primitive *p = &out->whole;
    const int matrix = f->count - 1;
    view_as_stored(c, f, out);
    out->views[matrix] = no_view;
    out->views[2] = as_matrix(matrix, TRANS_NONE);
    p->m = p->n = c->params[PARAM_N];
    p->trans_b = TRANS_CONJ;
    p->only = p->uplo == UPLO_UPPER ? (mask){1, -UNBOUNDED, 0} : (mask){1, 0, UNBOUNDED};
    p->real_diagonal = true;
    p->packed = call_family(c)->arrays[matrix].shape == SHAPE_PACKED;
    if (is_row_major(c))
        conjugate_the_rest(c, out);
}

/* In row-major layout x and y trade places, and gerc's conjugation goes with y. */
static void lower_ger(const call *c, const footprint *f, problem *out)
{
    const bool swap = is_row_major(c), conjugates = c->family == FAMILY_GERC;
    primitive *p = &out->whole;
    take_size_of(f, 2, p);
    p->beta = (scalar){1, 0};
    p->trans_b = conjugates && !swap ? TRANS_CONJ : TRANS_PLAIN;
    out->views[0] = as_column(c, swap ? 1 : 0);
    out->views[0].conjugated = conjugates && swap;
    out->views[1] = as_row(c, swap ? 0 : 1);
    out->views[2] = as_matrix(2, TRANS_NONE);
}

static view as_constant(int index)
{
    return (view){.operand = index, .constant = true};
}

static void lower_vectors(const call *c, const footprint *f, problem *out)
{
    out->whole.n = c->params[PARAM_N];
    for (int i = 0; i < f->count; i++) {
        if (call_family(c)->arrays[i].shape == SHAPE_VECTOR)
            out->views[i] = as_row(c, i);
        else
            out->views[2] = as_constant(i);
    }
}

/* A norm has no order, and n copies of one element have sqrt(n) times its norm. */
static void lower_nrm2(const call *c, const footprint *f, problem *out)
{
    out->whole.n = f->operands[0].region.cols;
    out->whole.alpha.re = c->operands[0].stride == 0 ? sqrt((double)c->params[PARAM_N]) : 1;
    out->views[0] = as_matrix(0, TRANS_NONE);
    out->views[2] = as_constant(1);
}

/* An input that is not read gets no view. Transposes mean the same in either layout. */
static void lower_elementwise(const call *c, const footprint *f, problem *out)
{
    primitive *p = &out->whole;
    const int output = f->count - 1;
    take_size_of(f, output, p);
    if (c->params[PARAM_TRANS_A] != 0) {
        p->trans_a = trans_of(c, PARAM_TRANS_A);
        p->trans_b = trans_of(c, PARAM_TRANS_B);
    } else if (c->family == FAMILY_CONVERT &&
               c->params[PARAM_LAYOUT] != c->params[PARAM_LAYOUT_B]) {
        p->trans_a = TRANS_PLAIN;
    }
    for (int i = 0; i < output; i++)
        if (f->operands[i].read)
            out->views[i] = as_matrix(i, i == 0 ? p->trans_a : p->trans_b);
    out->views[2] = as_matrix(output, TRANS_NONE);
    if (c->family == FAMILY_DGMM) {
        out->views[1] = p->side == SIDE_LEFT ? as_column(c, 1) : as_row(c, 1);
        out->views[1].spread = true;
    }
}

static void lower_fill(const call *c, const footprint *f, problem *out)
{
    view_as_stored(c, f, out);
    take_size_of(f, 0, &out->whole);
    out->whole.trans_a = is_row_major(c) ? TRANS_PLAIN : TRANS_NONE;
}

static void lower_memcpy(const call *c, const footprint *f, problem *out)
{
    (void)c;
    take_size_of(f, 0, &out->whole);
    out->views[0] = as_matrix(1, TRANS_NONE);
    out->views[1] = as_matrix(0, TRANS_NONE);
}

/* A reduction of nothing only writes its identity. */
static void lower_empty_reduction(primitive *p)
{
    p->alpha.re = (double)(p->integer = p->function == REDUCE_PROD);
    p->op = OP_MAP;
    p->function = MAP_COPY;
    p->type = p->type_b;
    p->k = 1;
}

static void lower_views(const call *c, const footprint *f, problem *out)
{
    primitive *p = &out->whole;
    p->type = p->type_a = (element_type)(c->params[PARAM_TYPE_A] - FIRST_TYPE_CONSTANT);
    p->m = c->params[PARAM_M];
    p->n = c->params[PARAM_N];
    p->k = c->params[PARAM_K];
    p->function = c->params[PARAM_FUNCTION] - (p->op == OP_MAP       ? FIRST_MAP_FUNCTION
                                               : p->op == OP_ARGSORT ? 0
                                                                     : FIRST_REDUCTION);
    p->length = c->params[PARAM_LENGTH];
    p->step = p->length > 1 ? c->params[PARAM_STEP] : 0;
    p->alpha.im = p->beta.re;
    for (int i = 0; i < f->count; i++) {
        if (!extent_is_used(&f->operands[i]))
            continue;
        const view_axes axes = view_axes_of(c, i);
        out->views[i] = as_matrix(i, TRANS_NONE);
        out->origins[i] = view_origin(&axes);
        memcpy(p->view_strides[i], axes.strides, sizeof p->view_strides[i]);
    }
    if (p->k == 0)
        lower_empty_reduction(p);
}

/* Lowers a call of which only output = beta * output is left, as when alpha is 0. A routine without
 * a beta writes zeros, except sdsdot, whose sum starts from alpha. */
static void lower_scaling(const call *c, const footprint *f, problem *out)
{
    primitive *p = &out->whole;
    int index = 0;
    while (!f->operands[index].written)
        index++;
    const element_type type = call_array_type(c, index);
    out->form = FORM_STREAMING;
    p->real_diagonal = call_family(c)->rules & RULE_HERMITIAN;
    p->op = !f->operands[index].read ? OP_FILL : p->real_diagonal ? OP_SCALE_REAL : OP_SCALE;
    p->type = type == TYPE_I64 ? TYPE_F64 : type; /* zero has the same bits in both */
    p->alpha = c->scalars[c->family == FAMILY_SDSDOT ? SCALAR_ALPHA : SCALAR_BETA];
    take_size_of(f, index, p);
    out->views[0] = as_matrix(index, TRANS_NONE);
    if (type_parts(type) == 4) {
        p->type = c->type;
        out->reals_each = 4;
    }
}

static const struct {
    problem_form form;
    primitive_op op;
    void (*lower)(const call *c, const footprint *f, problem *out);
} lowerings[FAMILY_COUNT] = {
    [FAMILY_GEMM] = {FORM_PRODUCT, OP_GEMM, lower_gemm},
    [FAMILY_GEMMT] = {FORM_PRODUCT, OP_GEMM, lower_gemm},
    [FAMILY_GEMM_REDUCED] = {FORM_PRODUCT, OP_GEMM, lower_gemm},
    [FAMILY_GEMM_BATCHED] = {FORM_PRODUCT, OP_GEMM, lower_batched},
    [FAMILY_QGEMM] = {FORM_PRODUCT, OP_GEMM, lower_qgemm},
    [FAMILY_SYMM] = {FORM_PRODUCT, OP_GEMM, lower_symm},
    [FAMILY_HEMM] = {FORM_PRODUCT, OP_GEMM, lower_symm},
    [FAMILY_SYRK] = {FORM_UNTILED, OP_SYRK, lower_syrk},
    [FAMILY_HERK] = {FORM_UNTILED, OP_HERK, lower_syrk},
    [FAMILY_SYR2K] = {FORM_UNTILED, OP_SYR2K, lower_syrk},
    [FAMILY_HER2K] = {FORM_UNTILED, OP_HER2K, lower_syrk},
    [FAMILY_TRMM] = {FORM_TRIANGULAR, OP_TRMM, lower_triangular},
    [FAMILY_TRSM] = {FORM_TRIANGULAR, OP_TRSM, lower_triangular},
    [FAMILY_GEMV] = {FORM_PRODUCT, OP_GEMV, lower_matrix_vector},
    [FAMILY_GBMV] = {FORM_UNTILED, OP_GBMV, lower_matrix_vector},
    [FAMILY_SYMV] = {FORM_UNTILED, OP_SYMV, lower_matrix_vector},
    [FAMILY_SBMV] = {FORM_UNTILED, OP_SBMV, lower_matrix_vector},
    [FAMILY_SPMV] = {FORM_UNTILED, OP_SPMV, lower_matrix_vector},
    [FAMILY_TRMV] = {FORM_UNTILED, OP_TRMV, lower_matrix_vector},
    [FAMILY_TBMV] = {FORM_UNTILED, OP_TBMV, lower_matrix_vector},
    [FAMILY_TPMV] = {FORM_UNTILED, OP_TPMV, lower_matrix_vector},
    [FAMILY_TRSV] = {FORM_UNTILED, OP_TRSV, lower_matrix_vector},
    [FAMILY_TBSV] = {FORM_UNTILED, OP_TBSV, lower_matrix_vector},
    [FAMILY_TPSV] = {FORM_UNTILED, OP_TPSV, lower_matrix_vector},
    [FAMILY_SYR] = {FORM_UNTILED, OP_SYR, lower_syr},
    [FAMILY_HER] = {FORM_UNTILED, OP_SYR, lower_syr},
    [FAMILY_SPR] = {FORM_UNTILED, OP_SYR, lower_syr},
    [FAMILY_HPR] = {FORM_UNTILED, OP_SYR, lower_syr},
    [FAMILY_SYR2] = {FORM_UNTILED, OP_SYR2, lower_syr},
    [FAMILY_SPR2] = {FORM_UNTILED, OP_SYR2, lower_syr},
    [FAMILY_GER] = {FORM_PRODUCT, OP_GER, lower_ger},
    [FAMILY_GERC] = {FORM_PRODUCT, OP_GER, lower_ger},
    [FAMILY_AXPY] = {FORM_STREAMING, OP_AXPY, lower_vectors},
    [FAMILY_SCAL] = {FORM_STREAMING, OP_SCALE, lower_vectors},
    [FAMILY_SCAL_REAL] = {FORM_STREAMING, OP_SCALE_REAL, lower_vectors},
    [FAMILY_COPY] = {FORM_STREAMING, OP_COPY, lower_vectors},
    [FAMILY_SWAP] = {FORM_STREAMING, OP_SWAP, lower_vectors},
    [FAMILY_DOT] = {FORM_STREAMING, OP_DOT, lower_vectors},
    [FAMILY_DOTC] = {FORM_STREAMING, OP_DOTC, lower_vectors},
    [FAMILY_NRM2] = {FORM_STREAMING, OP_NRM2, lower_nrm2},
    [FAMILY_ASUM] = {FORM_STREAMING, OP_ASUM, lower_vectors},
    [FAMILY_IAMAX] = {FORM_STREAMING, OP_IAMAX, lower_vectors},
    [FAMILY_AXPBY] = {FORM_STREAMING, OP_AXPBY, lower_vectors},
    [FAMILY_DSDOT] = {FORM_STREAMING, OP_DSDOT, lower_vectors},
    [FAMILY_IAMIN] = {FORM_STREAMING, OP_IAMIN, lower_vectors},
    [FAMILY_ROT] = {FORM_STREAMING, OP_ROT, lower_vectors},
    [FAMILY_ROTM] = {FORM_STREAMING, OP_ROTM, lower_vectors},
    [FAMILY_SDSDOT] = {FORM_STREAMING, OP_DSDOT, lower_vectors},
    [FAMILY_GEAM] = {FORM_STREAMING, OP_GEAM, lower_elementwise},
    [FAMILY_DGMM] = {FORM_STREAMING, OP_DGMM, lower_elementwise},
    [FAMILY_HADAMARD] = {FORM_STREAMING, OP_HADAMARD, lower_elementwise},
    [FAMILY_CONVERT] = {FORM_STREAMING, OP_CONVERT, lower_elementwise},
    [FAMILY_FILL] = {FORM_STREAMING, OP_FILL, lower_fill},
    [FAMILY_UNIFORM] = {FORM_STREAMING, OP_UNIFORM, lower_fill},
    [FAMILY_NORMAL] = {FORM_STREAMING, OP_NORMAL, lower_fill},
    [FAMILY_ROTG] = {FORM_UNTILED, OP_ROTG, view_as_stored},
    [FAMILY_ROTG_COMPLEX] = {FORM_UNTILED, OP_ROTG, view_as_stored},
    [FAMILY_ROTMG] = {FORM_UNTILED, OP_ROTMG, view_as_stored},
    [FAMILY_MEMCPY] = {FORM_STREAMING, OP_MOVE, lower_memcpy},
    [FAMILY_MEMCPY_2D] = {FORM_STREAMING, OP_MOVE, lower_memcpy},
    [FAMILY_MAP] = {FORM_VIEWS, OP_MAP, lower_views},
    [FAMILY_CAST] = {FORM_VIEWS, OP_CAST, lower_views},
    [FAMILY_WHERE] = {FORM_VIEWS, OP_WHERE, lower_views},
    [FAMILY_REDUCE] = {FORM_VIEWS, OP_REDUCE, lower_views},
    [FAMILY_SCAN] = {FORM_VIEWS, OP_SCAN, lower_views},
    [FAMILY_ARGSORT] = {FORM_VIEWS, OP_ARGSORT, lower_views},
    [FAMILY_GATHER] = {FORM_VIEWS, OP_VIEW_GATHER, lower_views},
    [FAMILY_SCATTER] = {FORM_VIEWS, OP_VIEW_SCATTER, lower_views},
};

/* The solver deals with the layout itself, because LU and QR do not survive a transposition. */
static void lower_lapack(const footprint *f, problem *out)
{
    out->form = FORM_WHOLE_CALL;
    out->whole.op = OP_SOLVE;
    out->whole.type_b = out->whole.type;
    for (int i = 0; i < f->count; i++)
        if (extent_is_used(&f->operands[i]))
            out->views[i] = as_matrix(i, TRANS_NONE);
}

problem lower(const call *c, const footprint *f)
{
    const bool swap = is_row_major(c);
    problem out = {
        .form = FORM_NOTHING,
        .reals_each = 1,
        .whole = {.op = lowerings[c->family].op,
                  .type = c->type,
                  .type_a = call_array_type(c, 0),
                  .type_b = call_array_type(c, f->count - 1),
                  .uplo = (c->params[PARAM_UPLO] == UPLO_UPPER) != swap ? UPLO_UPPER : UPLO_LOWER,
                  .side = (c->params[PARAM_SIDE] == SIDE_LEFT) != swap ? SIDE_LEFT : SIDE_RIGHT,
                  .diag = (int)c->params[PARAM_DIAG],
                  .seed = c->params[PARAM_SEED],
                  .batch = 1,
                  .trans_a = TRANS_NONE,
                  .trans_b = TRANS_NONE,
                  .m = 1,
                  .n = 1,
                  .k = 1,
                  .alpha = c->scalars[SCALAR_ALPHA],
                  .beta = c->scalars[SCALAR_BETA]},
        .views = {no_view, no_view, no_view, no_view, no_view, no_view}};
    if (family_is_lapack(call_family(c))) {
        lower_lapack(f, &out);
    } else if (f->effect == EFFECT_SCALE) {
        lower_scaling(c, f, &out);
    } else if (f->effect == EFFECT_FULL) {
        out.form = lowerings[c->family].form;
        lowerings[c->family].lower(c, f, &out);
    }
    return out;
}

void problem_make_product(problem *p)
{
    primitive *w = &p->whole;
    const bool has_two_terms = w->op == OP_SYR2K || w->op == OP_HER2K;
    const int a = p->views[0].operand;
    const int b = w->op == OP_GEMM || has_two_terms ? p->views[1].operand : a;
    if (w->op != OP_GEMM) {
        p->is_hermitian = w->op == OP_HERK || w->op == OP_HER2K;
        w->trans_b = w->trans_a != TRANS_NONE ? TRANS_NONE
                     : p->is_hermitian        ? TRANS_CONJ
                                              : TRANS_PLAIN;
        p->views[2] = p->views[has_two_terms ? 2 : 1];
    }
    p->views[0] = as_matrix(a, w->trans_a);
    p->views[1] = as_matrix(b, w->trans_b);
    if (has_two_terms) {
        p->views[3] = as_matrix(b, w->trans_a);
        p->views[4] = as_matrix(a, w->trans_b);
    }
    w->op = OP_GEMM;
    p->form = FORM_PRODUCT;
}

void problem_merge_inputs(problem *p, int earlier, int later)
{
    for (view *v = p->views; v < p->views + MAX_VIEWS; v++)
        v->operand = v->operand == later ? earlier : v->operand;
}

status problem_check_limits(const problem *p, failure *error)
{
    const primitive *w = &p->whole;
    const bool is_untiled = p->form == FORM_UNTILED && !primitive_has(w, TRAIT_LEVEL_3);
    const int64_t size = p->form == FORM_TRIANGULAR ? w->k
                         : is_untiled ? max64(max64(w->m, w->n), max64(w->k, w->kl + w->ku))
                                      : 0;
    const int power = is_untiled && w->op == OP_TBSV ? 24 : 28;
    if (size <= INT64_C(1) << power)
        return STATUS_OK;
    return fail(error, STATUS_LIMIT, "a size is past this routine's limit of 2^%d", power);
}

double problem_flops(const problem *p)
{
    const primitive *w = &p->whole;
    const bool is_banded = primitive_has(w, TRAIT_BANDED);
    const double each = p->quaternion_method == METHOD_DIRECT ? 32
                        : p->quaternion_method                ? 16
                        : type_is_complex(w->type)            ? 8
                                                              : 2;
    return each * (double)w->m * (double)w->n * (double)(is_banded ? w->kl + w->ku + 1 : w->k) *
           (double)w->batch;
}

double problem_padded_flops(const problem *p)
{
    enum { TILE_EDGE = 32 };
    if (p->whole.op != OP_GEMM || p->whole.batch <= 1)
        return problem_flops(p);
    problem padded = *p;
    padded.whole.m = max64(p->whole.m, TILE_EDGE);
    padded.whole.n = max64(p->whole.n, TILE_EDGE);
    return problem_flops(&padded);
}

int64_t problem_serial_steps(const problem *p)
{
    if (p->form == FORM_VIEWS)
        return 0;
    primitive probe = p->whole;
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++)
        probe.strides[array] = !p->views[array].repeated;
    if (primitive_is_serial(&probe))
        return probe.n;
    return primitive_has(&probe, TRAIT_SUBSTITUTES) ? probe.k : 0;
}
