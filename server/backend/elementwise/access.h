/* Loads, stores and arithmetic for the element-wise operations. Everything in this folder is plain
 * C that both back ends compile: the CPU loops over the elements, and the GPU spreads them over its
 * threads.
 *
 * Arithmetic is in double precision for every type, and a value is rounded when it is stored.
 * Callers pass `type` as a constant, so that the compiler removes every branch on it. */
#ifndef SERVER_BACKEND_ELEMENTWISE_ACCESS_H
#define SERVER_BACKEND_ELEMENTWISE_ACCESS_H

#include "server/backend/primitive.h"

#include <math.h>

#define ALWAYS_INLINE PORTABLE __attribute__((always_inline))

ALWAYS_INLINE scalar make_scalar(double re, double im)
{
    const scalar value = {re, im};
    return value;
}

ALWAYS_INLINE double load_part(const void *from, int part, element_type type)
{
    return type_is_single(type) ? ((const float *)from)[part] : ((const double *)from)[part];
}

ALWAYS_INLINE void store_part(void *to, int part, element_type type, double value)
{
    if (type_is_single(type))
        ((float *)to)[part] = (float)value;
    else
        ((double *)to)[part] = value;
}

ALWAYS_INLINE scalar load(const void *from, element_type type)
{
    return make_scalar(load_part(from, 0, type),
                       type_is_complex(type) ? load_part(from, 1, type) : 0);
}

ALWAYS_INLINE void store(void *to, element_type type, scalar value)
{
    store_part(to, 0, type, value.re);
    if (type_is_complex(type))
        store_part(to, 1, type, value.im);
}

ALWAYS_INLINE scalar plus(scalar a, scalar b)
{
    return make_scalar(a.re + b.re, a.im + b.im);
}

ALWAYS_INLINE scalar scaled(double factor, scalar a)
{
    return make_scalar(factor * a.re, factor * a.im);
}

ALWAYS_INLINE scalar conjugated(scalar a)
{
    return make_scalar(a.re, -a.im);
}

/* This is the textbook product, as in Fortran. C's own complex product would turn some NaNs back
 * into infinities. */
ALWAYS_INLINE scalar times(scalar a, scalar b, element_type type)
{
    if (!type_is_complex(type))
        return make_scalar(a.re * b.re, 0);
    return make_scalar(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/* BLAS's measure of size, |Re| + |Im|, rounded as the type would. */
ALWAYS_INLINE double magnitude(scalar x, element_type type)
{
    const double sum = fabs(x.re) + fabs(x.im);
    return type_is_single(type) ? (float)sum : sum;
}

/* CUDA's hypot can be too large by a unit in the last place, which turns the largest finite number
 * into infinity. These two give the longer side then, if the shorter is too small to count. */
ALWAYS_INLINE double hypotenuse(double x, double y)
{
    const double length = hypot(x, y), longer = fmax(fabs(x), fabs(y));
    return isinf(length) && fmin(fabs(x), fabs(y)) < 0x1p-27 * longer ? longer : length;
}

ALWAYS_INLINE float hypotenusef(float x, float y)
{
    const float length = hypotf(x, y), longer = fmaxf(fabsf(x), fabsf(y));
    return isinf(length) && fminf(fabsf(x), fabsf(y)) < 0x1p-13F * longer ? longer : length;
}

/* Element (i, j) of op(matrix). */
ALWAYS_INLINE char *matrix_at(const primitive *p, int array, int trans, int64_t i, int64_t j,
                              element_type type)
{
    const int64_t ld = p->strides[array];
    return (char *)p->arrays[array] +
           (trans == TRANS_NONE ? i + j * ld : j + i * ld) * type_bytes(type);
}

ALWAYS_INLINE scalar matrix_load(const primitive *p, int array, int trans, int64_t i, int64_t j,
                                 element_type type)
{
    const scalar value = load(matrix_at(p, array, trans, i, j, type), type);
    return trans == TRANS_CONJ ? conjugated(value) : value;
}

ALWAYS_INLINE char *vector_at(const primitive *p, int array, int64_t length, int64_t i,
                              element_type type)
{
    const int64_t stride = p->strides[array];
    return (char *)p->arrays[array] + (stride < 0 ? i - length + 1 : i) * stride * type_bytes(type);
}

ALWAYS_INLINE scalar vector_load(const primitive *p, int array, int64_t length, int64_t i,
                                 element_type type)
{
    return load(vector_at(p, array, length, i, type), type);
}

#endif
