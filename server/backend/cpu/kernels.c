#include "server/backend/cpu/kernels.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

/* Arithmetic is in double precision for every type, and rounds when it is stored. Each kernel is
 * inlined into a copy of `run` for one constant type, which leaves no branch on it. */
#define KERNEL static inline __attribute__((always_inline))

typedef struct {
    char *first;
    int64_t step_bytes;
} vector;

KERNEL vector vector_of(const primitive *p, int index, int64_t length, element_type type)
{
    const int64_t step_bytes = p->strides[index] * type_bytes(type);
    return (vector){(char *)p->arrays[index] - min64(step_bytes, 0) * (length - 1), step_bytes};
}

KERNEL char *at(vector v, int64_t i)
{
    return v.first + i * v.step_bytes;
}

KERNEL vector column_of(const primitive *p, int index, int64_t j, element_type type)
{
    return (vector){(char *)p->arrays[index] + j * p->strides[index] * type_bytes(type),
                    type_bytes(type)};
}

/* The textbook product, as in Fortran; C's recovers infinities from NaNs. */
KERNEL scalar times(scalar a, scalar b, element_type type)
{
    if (!type_is_complex(type))
        return (scalar){a.re * b.re, 0};
    return (scalar){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

KERNEL void add_to(void *sum, scalar term, element_type type)
{
    const scalar old = scalar_load(sum, type);
    scalar_store(sum, type, (scalar){old.re + term.re, old.im + term.im});
}

KERNEL double magnitude(const void *from, element_type type)
{
    const scalar x = scalar_load(from, type);
    const double sum = fabs(x.re) + fabs(x.im);
    return type_is_single(type) ? (float)sum : sum;
}

KERNEL scalar mapped(const primitive *p, const void *from, element_type type)
{
    if (p->op == OP_ZERO)
        return (scalar){0, 0};
    const scalar x = scalar_load(from, type);
    if (p->op == OP_CONJUGATE)
        return (scalar){x.re, -x.im};
    if (p->op == OP_SCALE_REAL)
        return (scalar){p->alpha.re * x.re, p->alpha.re * x.im};
    return times(p->alpha, x, type);
}

KERNEL void map(const primitive *p, element_type type)
{
    for (int64_t j = 0; j < p->n; j++) {
        const vector column = column_of(p, 0, j, type);
        for (int64_t i = 0; i < p->m; i++)
            scalar_store(at(column, i), type, mapped(p, at(column, i), type));
    }
}

KERNEL void pair(const primitive *p, element_type type)
{
    const vector x = vector_of(p, 0, p->n, type), y = vector_of(p, 1, p->n, type);
    const size_t bytes = (size_t)type_bytes(type);
    for (int64_t i = 0; i < p->n; i++) {
        element held;
        memcpy(&held, at(x, i), bytes);
        if (p->op == OP_SWAP)
            memmove(at(x, i), at(y, i), bytes);
        if (p->op == OP_AXPY)
            add_to(at(y, i), times(p->alpha, scalar_load(&held, type), type), type);
        else
            memcpy(at(y, i), &held, bytes);
    }
}

KERNEL void ger(const primitive *p, element_type type)
{
    const vector x = vector_of(p, 0, p->m, type), y = vector_of(p, 1, p->n, type);
    for (int64_t j = 0; j < p->n; j++) {
        scalar factor = scalar_load(at(y, j), type);
        if (scalar_is(factor, 0))
            continue;
        factor.im = p->trans_b == TRANS_CONJ ? -factor.im : factor.im;
        factor = times(p->alpha, factor, type);
        const vector column = column_of(p, 2, j, type);
        for (int64_t i = 0; i < p->m; i++)
            add_to(at(column, i), times(scalar_load(at(x, i), type), factor, type), type);
    }
}

KERNEL scalar result_so_far(const primitive *p, element_type type)
{
    return p->first == 0 ? (scalar){0, 0} : scalar_load(p->arrays[2], type);
}

KERNEL void dot(const primitive *p, element_type type)
{
    const vector x = vector_of(p, 0, p->n, type), y = vector_of(p, 1, p->n, type);
    scalar sum = result_so_far(p, type);
    for (int64_t i = 0; i < p->n; i++) {
        scalar left = scalar_load(at(x, i), type);
        left.im = p->op == OP_DOTC ? -left.im : left.im;
        const scalar term = times(left, scalar_load(at(y, i), type), type);
        sum = (scalar){sum.re + term.re, sum.im + term.im};
    }
    scalar_store(p->arrays[2], type, sum);
}

KERNEL void asum(const primitive *p, element_type type)
{
    const vector x = vector_of(p, 0, p->n, type);
    scalar sum = result_so_far(p, type_real(type));
    for (int64_t i = 0; i < p->n; i++)
        sum.re += magnitude(at(x, i), type);
    scalar_store(p->arrays[2], type_real(type), sum);
}

_Static_assert(LDBL_MAX_EXP >= 4 * DBL_MAX_EXP, "a long double must hold any sum of squares");

KERNEL void nrm2(const primitive *p, element_type type)
{
    const vector x = vector_of(p, 0, p->n, type);
    const long double before = result_so_far(p, type_real(type)).re, alpha = p->alpha.re;
    long double sum = 0;
    for (int64_t i = 0; i < p->n; i++) {
        const scalar value = scalar_load(at(x, i), type);
        sum += (long double)value.re * value.re + (long double)value.im * value.im;
    }
    scalar_store(p->arrays[2], type_real(type),
                 (scalar){(double)sqrtl(before * before + alpha * alpha * sum), 0});
}

/* No comparison with a NaN holds, so one wins only as the whole vector's first element. */
KERNEL void iamax(const primitive *p, element_type type)
{
    const vector x = vector_of(p, 0, p->n, type);
    iamax_state *best = p->arrays[2];
    if (p->first == 0)
        *best = (iamax_state){0, magnitude(at(x, 0), type)};
    for (int64_t i = 0; i < p->n; i++) {
        const double value = magnitude(at(x, i), type);
        if (value > best->magnitude)
            *best = (iamax_state){p->first + i, value};
    }
}

KERNEL void run(const primitive *p, element_type type)
{
    if (p->op >= OP_ZERO && p->op <= OP_CONJUGATE)
        map(p, type);
    else if (p->op >= OP_AXPY && p->op <= OP_SWAP)
        pair(p, type);
    else if (p->op == OP_GER)
        ger(p, type);
    else if (p->op == OP_DOT || p->op == OP_DOTC)
        dot(p, type);
    else if (p->op == OP_NRM2)
        nrm2(p, type);
    else if (p->op == OP_ASUM)
        asum(p, type);
    else if (p->op == OP_IAMAX)
        iamax(p, type);
    else
        assert(!"a primitive that neither OpenBLAS nor a kernel runs");
}

void cpu_kernel_run(const primitive *p)
{
    if (p->type == TYPE_F32)
        run(p, TYPE_F32);
    else if (p->type == TYPE_F64)
        run(p, TYPE_F64);
    else if (p->type == TYPE_C64)
        run(p, TYPE_C64);
    else
        run(p, TYPE_C128);
}
