/* Defines what map, cast, where, gather and scatter do to element (i, j, k). */
#ifndef SERVER_BACKEND_VIEWS_MAP_H
#define SERVER_BACKEND_VIEWS_MAP_H

#include "server/backend/views/integer_functions.h"

#ifdef __CUDACC__
#include <thrust/complex.h>
#else
#include <complex.h>
#endif

#define REAL float
#define F(name) name##f
#include "server/backend/views/float_functions.h"

#define REAL double
#define F(name) name
#include "server/backend/views/float_functions.h"

/* Gives an element of one of map's inputs, or the constant that stands for it. */
ALWAYS_INLINE number map_input(const primitive *p, int array, int64_t i, int64_t j, int64_t k,
                               element_type type)
{
    if (p->arrays[array])
        return view_load(p, array, i, j, k, type);
    if (type_is_integer(type))
        return number_from_integer(integer_narrowed((uint64_t)p->integer, type));
    const double im = type_is_complex(type) ? p->alpha.im : 0;
    return type_is_single(type) ? number_from_floats((float)p->alpha.re, (float)im)
                                : number_from_doubles(p->alpha.re, im);
}

/* A truth value comes back as 0 or 1 in the inputs' type. */
ALWAYS_INLINE number map_value(map_function function, bool is_costly, number x, number y,
                               element_type type)
{
    number z = number_from_integer(0);
    if (type == TYPE_F32)
        z.as_float.re = real_functionf(function, is_costly, x.as_float.re, y.as_float.re);
    else if (type == TYPE_F64)
        z.as_double.re = real_function(function, is_costly, x.as_double.re, y.as_double.re);
    else if (type == TYPE_C64)
        z.as_float = complex_functionf(function, is_costly, x.as_float, y.as_float);
    else if (type == TYPE_C128)
        z.as_double = complex_function(function, is_costly, x.as_double, y.as_double);
    else
        z.integer = integer_function(function, is_costly, x.integer, y.integer, type);
    return z;
}

ALWAYS_INLINE void map_output(const primitive *p, int64_t i, int64_t j, int64_t k, number z,
                              element_type type)
{
    if (p->type_b == type)
        view_store(p, 2, i, j, k, type, z);
    else if (p->type_b == TYPE_BOOL)
        view_store(p, 2, i, j, k, TYPE_BOOL, number_convert(z, type, TYPE_BOOL));
    else
        view_store(p, 2, i, j, k, type_real(type), z);
}

ALWAYS_INLINE void cast_output(const primitive *p, int64_t i, int64_t j, int64_t k, number x,
                               element_type type)
{
    view_store(p, 1, i, j, k, p->type_b, number_convert(x, type, p->type_b));
}

ALWAYS_INLINE number where_input(const primitive *p, int64_t i, int64_t j, int64_t k,
                                 element_type type)
{
    const bool is_first = view_load(p, 0, i, j, k, TYPE_BOOL).integer;
    return number_load(is_first ? p->arrays[1] : p->arrays[2],
                       is_first ? view_offset(p, 1, i, j, k) : view_offset(p, 2, i, j, k), type);
}

/* Reads the element's index, once, and gives the distance that it stands for. If it is out of
 * range, this sets the call's flag and returns false. The validator has checked that every index in
 * range stays inside the buffer. */
ALWAYS_INLINE bool checked_distance(const primitive *p, int64_t i, int64_t j, int64_t k,
                                    int64_t *distance)
{
    const int64_t index = (int64_t)view_load(p, 1, i, j, k, TYPE_I64).integer;
    const bool is_legal = index >= -p->length && index < p->length;
    if (is_legal)
        *distance = (index < 0 ? index + p->length : index) * p->step;
    else if (p->arrays[3])
        *(int64_t *)p->arrays[3] = 1;
    return is_legal;
}

ALWAYS_INLINE number gather_input(const primitive *p, int64_t i, int64_t j, int64_t k,
                                  element_type type)
{
    int64_t distance = 0;
    return checked_distance(p, i, j, k, &distance)
               ? number_load(p->arrays[0], view_offset(p, 0, i, j, k) + distance, type)
               : number_from_integer(0);
}

ALWAYS_INLINE void scatter_output(const primitive *p, int64_t i, int64_t j, int64_t k, number x,
                                  element_type type)
{
    int64_t distance = 0;
    if (checked_distance(p, i, j, k, &distance))
        number_store(p->arrays[2], view_offset(p, 2, i, j, k) + distance, type, x);
}

#endif
