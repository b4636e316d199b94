/* Loads, stores and converts the elements of views. Everything in this folder is plain C that both
 * back ends compile. Unlike in elementwise/, arithmetic is in each type's own precision.
 *
 * The GPU's kernels pass types as constants, so that the compiler removes every branch on them. */
#ifndef SERVER_BACKEND_VIEWS_NUMBER_H
#define SERVER_BACKEND_VIEWS_NUMBER_H

#include "server/backend/elementwise/access.h"

typedef struct __attribute__((aligned(8))) {
    float re, im;
} pairf;

typedef struct __attribute__((aligned(16))) {
    double re, im;
} pair;

/* Holds one element of any type, in the field that suits it. A signed integer is extended with its
 * sign, and a real number has an imaginary part of 0. */
typedef struct {
    uint64_t integer;
    pairf as_float;
    pair as_double;
} number;

ALWAYS_INLINE number number_from_integer(uint64_t value)
{
    const number made = {value, {0, 0}, {0, 0}};
    return made;
}

ALWAYS_INLINE number number_from_floats(float re, float im)
{
    const number made = {0, {re, im}, {0, 0}};
    return made;
}

ALWAYS_INLINE number number_from_doubles(double re, double im)
{
    const number made = {0, {0, 0}, {re, im}};
    return made;
}

ALWAYS_INLINE bool number_is_nonzero(number x, element_type type)
{
    return type_is_integer(type)  ? x.integer != 0
           : type_is_single(type) ? x.as_float.re != 0 || x.as_float.im != 0
                                  : x.as_double.re != 0 || x.as_double.im != 0;
}

/* Wraps a value into the range of an integer type. */
ALWAYS_INLINE uint64_t integer_narrowed(uint64_t value, element_type type)
{
    const int unused_bits = 64 - 8 * (int)type_bytes(type);
    if (type == TYPE_BOOL)
        return value != 0;
    value <<= unused_bits;
    return type_is_unsigned(type) ? value >> unused_bits
                                  : (uint64_t)((int64_t)value >> unused_bits);
}

ALWAYS_INLINE number number_load(const void *array, int64_t at, element_type type)
{
    const int64_t bytes = type_bytes(type);
    if (type_is_integer(type))
        return number_from_integer(integer_narrowed(bytes == 1   ? ((const uint8_t *)array)[at]
                                                    : bytes == 2 ? ((const uint16_t *)array)[at]
                                                    : bytes == 4 ? ((const uint32_t *)array)[at]
                                                                 : ((const uint64_t *)array)[at],
                                                    type));
    number x = number_from_integer(0);
    if (type == TYPE_F32)
        x.as_float.re = ((const float *)array)[at];
    else if (type == TYPE_F64)
        x.as_double.re = ((const double *)array)[at];
    else if (type == TYPE_C64)
        x.as_float = ((const pairf *)array)[at];
    else
        x.as_double = ((const pair *)array)[at];
    return x;
}

ALWAYS_INLINE void number_store(void *array, int64_t at, element_type type, number x)
{
    if (type == TYPE_F32)
        ((float *)array)[at] = x.as_float.re;
    else if (type == TYPE_F64)
        ((double *)array)[at] = x.as_double.re;
    else if (type == TYPE_C64)
        ((pairf *)array)[at] = x.as_float;
    else if (type == TYPE_C128)
        ((pair *)array)[at] = x.as_double;
    else if (type_bytes(type) == 1)
        ((uint8_t *)array)[at] = type == TYPE_BOOL ? x.integer != 0 : (uint8_t)x.integer;
    else if (type_bytes(type) == 2)
        ((uint16_t *)array)[at] = (uint16_t)x.integer;
    else if (type_bytes(type) == 4)
        ((uint32_t *)array)[at] = (uint32_t)x.integer;
    else
        ((uint64_t *)array)[at] = x.integer;
}

/* C leaves a value that does not fit undefined, and the CPU and the GPU would differ on it. */
ALWAYS_INLINE uint64_t integer_from_real(double x, element_type to)
{
    if (x >= 0x1p63)
        return to != TYPE_U64 ? INT64_MAX : x < 0x1p64 ? (uint64_t)x : UINT64_MAX;
    return x >= -0x1p63 ? (uint64_t)(int64_t)x : x < 0 ? (uint64_t)INT64_MIN : 0;
}

/* The result is for `number_store`, which wraps an integer and drops an imaginary part. */
ALWAYS_INLINE number number_convert(number x, element_type from, element_type to)
{
    if (to == TYPE_BOOL)
        return number_from_integer(number_is_nonzero(x, from));
    if (type_is_integer(from) && type_is_integer(to))
        return x;
    if (type_is_integer(from) && type_is_single(to))
        return number_from_floats(from == TYPE_U64 ? (float)x.integer : (float)(int64_t)x.integer,
                                  0);
    if (type_is_integer(from))
        return number_from_doubles(
            from == TYPE_U64 ? (double)x.integer : (double)(int64_t)x.integer, 0);
    if (type_is_single(from) && type_is_single(to))
        return x;
    const double re = type_is_single(from) ? x.as_float.re : x.as_double.re;
    const double im = type_is_single(from) ? x.as_float.im : x.as_double.im;
    return type_is_integer(to)  ? number_from_integer(integer_from_real(re, to))
           : type_is_single(to) ? number_from_floats((float)re, (float)im)
                                : number_from_doubles(re, im);
}

/* Says where element (i, j, k) of one of the primitive's views is, in elements from its address. */
ALWAYS_INLINE int64_t view_offset(const primitive *p, int array, int64_t i, int64_t j, int64_t k)
{
    const int64_t *strides = p->view_strides[array];
    return i * strides[0] + j * strides[1] + k * strides[2];
}

ALWAYS_INLINE number view_load(const primitive *p, int array, int64_t i, int64_t j, int64_t k,
                               element_type type)
{
    return number_load(p->arrays[array], view_offset(p, array, i, j, k), type);
}

ALWAYS_INLINE void view_store(const primitive *p, int array, int64_t i, int64_t j, int64_t k,
                              element_type type, number x)
{
    number_store(p->arrays[array], view_offset(p, array, i, j, k), type, x);
}

#endif
