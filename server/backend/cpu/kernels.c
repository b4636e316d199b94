#include "server/backend/cpu/kernels.h"

#include "server/backend/elementwise/elementwise.h"

#include <float.h>
#include <stdlib.h>

ALWAYS_INLINE scalar result_so_far(const primitive *p, element_type type)
{
    return p->first_col == 0 ? make_scalar(0, 0) : load(p->arrays[2], type);
}

ALWAYS_INLINE scalar add_products(const primitive *p, scalar sum, element_type type)
{
    for (int64_t i = 0; i < p->n; i++) {
        const scalar x = vector_load(p, 0, p->n, i, type), y = vector_load(p, 1, p->n, i, type);
        sum = plus(sum, times(p->op == OP_DOTC ? conjugated(x) : x, y, type));
    }
    return sum;
}

static void dsdot(const primitive *p)
{
    dsdot_state *state = p->arrays[2];
    const scalar start = make_scalar(p->first_col == 0 ? p->alpha.re : state->sum, 0);
    state->sum = add_products(p, start, TYPE_F32).re;
    store_part(state, 0, p->type_b, state->sum);
}

ALWAYS_INLINE void asum(const primitive *p, element_type type)
{
    double sum = result_so_far(p, type_real(type)).re;
    for (int64_t i = 0; i < p->n; i++)
        sum += magnitude(vector_load(p, 0, p->n, i, type), type);
    store_part(p->arrays[2], 0, type, sum);
}

_Static_assert(LDBL_MAX_EXP >= 4 * DBL_MAX_EXP, "a long double must hold any sum of squares");

ALWAYS_INLINE void nrm2(const primitive *p, element_type type)
{
    const long double before = result_so_far(p, type_real(type)).re, alpha = p->alpha.re;
    long double sum = 0;
    for (int64_t i = 0; i < p->n; i++) {
        const scalar value = vector_load(p, 0, p->n, i, type);
        sum += (long double)value.re * value.re + (long double)value.im * value.im;
    }
    store_part(p->arrays[2], 0, type, (double)sqrtl(before * before + alpha * alpha * sum));
}

/* Every comparison with a NaN is false, so a NaN wins only if it is the whole vector's first
 * element. */
ALWAYS_INLINE void find_argmax(const primitive *p, element_type type)
{
    argmax_state *best = p->arrays[2];
    for (int64_t i = 0; i < p->n; i++) {
        const double size = magnitude(vector_load(p, 0, p->n, i, type), type);
        const argmax_state each = {p->first_col + i, p->op == OP_IAMAX ? size : -size};
        if (each.index == 0 || each.score > best->score)
            *best = each;
    }
}

typedef void element_function(const primitive *p, int64_t i, int64_t j, element_type type);

ALWAYS_INLINE void apply_to_all(const primitive *p, element_function *apply, element_type type)
{
    for (int64_t j = 0; j < p->n; j++)
        for (int64_t i = mask_top(p->only, j, p->m); i < mask_bottom(p->only, j, p->m); i++)
            apply(p, i, j, type);
}

#define AS_LOOP(op, traits, function)    \
    case op:                             \
        apply_to_all(p, function, type); \
        return;

ALWAYS_INLINE void run(const primitive *p, element_type type)
{
    switch (p->op) {
        // NOLINTNEXTLINE(bugprone-branch-clone): several operations share a function
        ELEMENTWISE_OPS(AS_LOOP)
    case OP_DOT:
    case OP_DOTC:
        store(p->arrays[2], type, add_products(p, result_so_far(p, type), type));
        return;
    case OP_DSDOT:
        dsdot(p);
        return;
    case OP_ASUM:
        asum(p, type);
        return;
    case OP_NRM2:
        nrm2(p, type);
        return;
    case OP_IAMAX:
    case OP_IAMIN:
        find_argmax(p, type);
        return;
        PLAN_OPS(AS_CASE)
        BLAS_OPS(AS_CASE)
        VIEW_OPS(AS_CASE)
        abort();
    }
}

/* The copy lets the compiler keep the primitive's fields in registers, as no store to an array can
 * change a local variable. */
ALWAYS_INLINE void run_on_copy(const primitive *p, element_type type)
{
    const primitive copy = *p;
    run(&copy, type);
}

static void run_f32(const primitive *p)
{
    run_on_copy(p, TYPE_F32);
}

static void run_f64(const primitive *p)
{
    run_on_copy(p, TYPE_F64);
}

static void run_c64(const primitive *p)
{
    run_on_copy(p, TYPE_C64);
}

static void run_c128(const primitive *p)
{
    run_on_copy(p, TYPE_C128);
}

/* Four functions compile much faster than one of four times the size. */
void cpu_kernel_run(const primitive *p)
{
    static void (*const by_type[])(const primitive *) = {run_f32, run_f64, run_c64, run_c128};
    by_type[min64(p->type, TYPE_C128)](p);
}
