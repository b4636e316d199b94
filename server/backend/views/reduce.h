/* Defines the steps of reduce, scan and argsort. A back end may combine the partial results of a
 * reduction in any order. */
#ifndef SERVER_BACKEND_VIEWS_REDUCE_H
#define SERVER_BACKEND_VIEWS_REDUCE_H

#include "server/backend/views/map.h"

/* The reduction of one or more elements. For an extreme, `index` is where it first occurs. */
typedef struct {
    number value;
    int64_t index;
} partial;

ALWAYS_INLINE number number_add(number x, number y, element_type type)
{
    return map_value(MAP_ADD, false, x, y, type);
}

ALWAYS_INLINE number number_multiply(number x, number y, element_type type)
{
    return map_value(MAP_MULTIPLY, false, x, y, type);
}

ALWAYS_INLINE number number_dot(number x, number y, element_type type)
{
    x.as_float.im = -x.as_float.im;
    x.as_double.im = -x.as_double.im;
    return number_multiply(x, y, type);
}

ALWAYS_INLINE bool number_is_less(number x, number y, element_type type)
{
    return type == TYPE_F32   ? x.as_float.re < y.as_float.re
           : type == TYPE_F64 ? x.as_double.re < y.as_double.re
                              : is_less(x.integer, y.integer, type);
}

ALWAYS_INLINE bool number_is_nan(number x, element_type type)
{
    return type == TYPE_F32 ? isnan(x.as_float.re) : type == TYPE_F64 && isnan(x.as_double.re);
}

ALWAYS_INLINE partial partial_of_element(const primitive *p, reduction which, int64_t i, int64_t j,
                                         int64_t k, element_type type)
{
    partial one = {view_load(p, 0, i, j, k, type), k};
    if (which == REDUCE_DOT)
        one.value = number_dot(one.value, view_load(p, 1, i, j, k, type), type);
    if (which == REDUCE_SQUARED_DISTANCE) {
        const number difference =
            map_value(MAP_SUBTRACT, false, one.value, view_load(p, 1, i, j, k, type), type);
        one.value = number_dot(difference, difference, type);
    }
    return one;
}

/* A NaN is more extreme than any number. */
ALWAYS_INLINE partial more_extreme(partial a, partial b, bool is_max, element_type type)
{
    const bool a_is_nan = number_is_nan(a.value, type), b_is_nan = number_is_nan(b.value, type);
    const bool is_below = number_is_less(b.value, a.value, type);
    const bool is_above = number_is_less(a.value, b.value, type);
    const bool takes_b = a_is_nan != b_is_nan   ? b_is_nan
                         : is_below || is_above ? is_above == is_max
                                                : b.index < a.index;
    return takes_b ? b : a;
}

ALWAYS_INLINE partial partial_combine(reduction which, partial a, partial b, element_type type)
{
    switch (which) {
    case REDUCE_SUM:
    case REDUCE_DOT:
    case REDUCE_SQUARED_DISTANCE:
        a.value = number_add(a.value, b.value, type);
        break;
    case REDUCE_PROD:
        a.value = number_multiply(a.value, b.value, type);
        break;
    case REDUCE_MIN:
    case REDUCE_ARGMIN:
    case REDUCE_MAX:
    case REDUCE_ARGMAX:
        return more_extreme(a, b, which == REDUCE_MAX || which == REDUCE_ARGMAX, type);
    }
    return a;
}

ALWAYS_INLINE void reduce_output(const primitive *p, reduction which, int64_t i, int64_t j,
                                 partial result, element_type type)
{
    const unsigned traits = reduction_traits(which);
    view_store(p, 2, i, j, 0, traits_result_type(traits, type),
               traits & GIVES_INDEX ? number_from_integer((uint64_t)result.index) : result.value);
}

ALWAYS_INLINE number scan_combine(const primitive *p, number x, number y, element_type type)
{
    return p->function == REDUCE_SUM ? number_add(x, y, type) : number_multiply(x, y, type);
}

/* Gives an unsigned integer, as wide as the element, that sorts as the element should. The two
 * zeros have the same key, and so do all NaNs. */
ALWAYS_INLINE uint64_t sort_key(const primitive *p, int64_t i, int64_t j, int64_t k)
{
    const element_type type = p->type;
    const int64_t key_bits = type_bytes(type) < 8 ? 8 * type_bytes(type) : 64;
    const uint64_t sign = UINT64_C(1) << (key_bits - 1), all = sign | (sign - 1);
    const number x = view_load(p, 0, i, j, k, type);
    uint64_t key = type_is_unsigned(type) ? x.integer : x.integer ^ sign;
    if (!type_is_integer(type)) {
        const uint64_t bits =
            view_load(p, 0, i, j, k, type == TYPE_F32 ? TYPE_U32 : TYPE_U64).integer;
        key = number_is_nan(x, type) ? all : bits > sign ? ~bits : bits | sign;
    }
    return (p->function == ORDER_DESCENDING ? ~key : key) & all;
}

#endif
