/* Gives the values of MAP_FUNCTIONS for integers and booleans. */
#ifndef SERVER_BACKEND_VIEWS_INTEGER_FUNCTIONS_H
#define SERVER_BACKEND_VIEWS_INTEGER_FUNCTIONS_H

#include "server/backend/views/number.h"

/* This makes one case of a switch over the functions. `is_costly` is a constant on the GPU, so each
 * of its kernels has the code of only one group of functions. */
#define FUNCTION_CASE(name, traits, value)            \
    case MAP_##name:                                  \
        if (is_costly == (((traits)&IS_COSTLY) != 0)) \
            result = (value);                         \
        break;

ALWAYS_INLINE bool is_less(uint64_t x, uint64_t y, element_type type)
{
    return type_is_unsigned(type) ? x < y : (int64_t)x < (int64_t)y;
}

/* Rounds down, as Python does. As in NumPy, a division by 0 gives 0. */
ALWAYS_INLINE uint64_t integer_quotient(uint64_t x, uint64_t y, element_type type)
{
    if (y == 0 || type_is_unsigned(type))
        return y == 0 ? 0 : x / y;
    if (y == UINT64_MAX)
        return -x; /* Dividing the least integer by -1 would trap. */
    const int64_t a = (int64_t)x, b = (int64_t)y;
    return (uint64_t)(a / b - (a % b != 0 && (a < 0) != (b < 0)));
}

/* A negative exponent gives the true power without its fraction, so 2 to the -1 is 0. */
ALWAYS_INLINE uint64_t integer_power(uint64_t x, uint64_t y, element_type type)
{
    if (is_less(y, 0, type) && x != 1 && x != UINT64_MAX)
        return 0;
    uint64_t power = 1;
    for (; y != 0; y >>= 1, x *= x)
        power *= y & 1 ? x : 1;
    return power;
}

ALWAYS_INLINE uint64_t shifted_right(uint64_t x, uint64_t y, element_type type)
{
    if (type_is_unsigned(type))
        return y < 64 ? x >> y : 0;
    return (uint64_t)((int64_t)x >> (y < 64 ? y : 63));
}

#define NONE 0
#define AS_INTEGER_CASE(name, word, traits, of_integers, ...) \
    FUNCTION_CASE(name, traits, (uint64_t)(of_integers))

ALWAYS_INLINE uint64_t integer_function(map_function function, bool is_costly, uint64_t x,
                                        uint64_t y, element_type type)
{
    uint64_t result = 0;
    switch (function) {
        MAP_FUNCTIONS(AS_INTEGER_CASE) // NOLINT(bugprone-branch-clone): many values are alike
    }
    return result;
}

#undef NONE

#endif
