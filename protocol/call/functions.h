/* The functions that `map` applies to each element, and the reductions of `reduce` and `scan`.
 *
 * The one list of functions gives the constants of gpublas.h, the words on the wire, the types that
 * the validator allows, and the kernels of both back ends. Any thread may call, and CUDA C++
 * includes this file too. */
#ifndef PROTOCOL_CALL_FUNCTIONS_H
#define PROTOCOL_CALL_FUNCTIONS_H

#include "protocol/call/numbers.h"

enum {
    ON_BOOL = 1 << 0,
    ON_INTEGER = 1 << 1,
    ON_REAL = 1 << 2,
    ON_COMPLEX = 1 << 3,
    ON_FLOATS = ON_REAL | ON_COMPLEX,
    ON_BITS = ON_BOOL | ON_INTEGER,
    ON_ORDERED = ON_BITS | ON_REAL,
    ON_NUMBERS = ON_INTEGER | ON_FLOATS,
    ON_ALL = ON_BOOL | ON_NUMBERS,

    IS_BINARY = 1 << 4,
    IS_COSTLY = 1 << 5, /* It needs many registers, so it is kept out of the others' kernel. */
    GIVES_BOOL = 1 << 6,
    GIVES_REAL = 1 << 7,      /* A complex type gives the real type of its precision. */
    GIVES_WIDE = 1 << 8,      /* An integer type gives 64 bits. */
    GIVES_INDEX = 1 << 9,     /* The result is an int64_t. */
    NEEDS_ELEMENTS = 1 << 10, /* This reduction of nothing has no value. */

    COSTLY_UNARY = ON_FLOATS | IS_COSTLY,
    COSTLY_BINARY = IS_BINARY | IS_COSTLY,
    COMPARISON = IS_BINARY | GIVES_BOOL,
};

/* A row has a constant, its word, its traits, and then its value for integers, for real numbers and
 * for complex ones. x and y are the arguments. Integers arrive widened to uint64_t, so that their
 * arithmetic wraps. server/backend/views/ defines the other names in the values, and NONE stands
 * where the traits rule a kind of number out.
 *
 * A row's position is its number in the interface, so a new one goes at the end. */
// clang-format off
#define MAP_FUNCTIONS(ROW)                                                                         \
    ROW(COPY, "copy", ON_ALL, x, x, x)                                                             \
    ROW(NEGATIVE, "negative", ON_NUMBERS, -x, -x, PAIR(-x.re, -x.im))                              \
    ROW(ABS, "abs", ON_ALL | GIVES_REAL,                                                           \
        is_less(x, 0, type) ? -x : x, F(fabs)(x), PAIR(F(hypotenuse)(x.re, x.im), 0))              \
    ROW(SIGN, "sign", ON_NUMBERS,                                                                  \
        is_less(x, 0, type) ? UINT64_MAX : x != 0, F(sign_of)(x), F(complex_sign)(x))              \
    ROW(SQUARE, "square", ON_NUMBERS, x * x, x * x, F(complex_times)(x, x))                        \
    ROW(CONJ, "conj", ON_ALL, x, x, PAIR(x.re, -x.im))                                             \
    ROW(CEIL, "ceil", ON_ORDERED, x, F(ceil)(x), NONE)                                             \
    ROW(FLOOR, "floor", ON_ORDERED, x, F(floor)(x), NONE)                                          \
    ROW(TRUNC, "trunc", ON_ORDERED, x, F(trunc)(x), NONE)                                          \
    ROW(ROUND, "round", ON_ALL, x, F(rint)(x), PAIR(F(rint)(x.re), F(rint)(x.im)))                 \
    ROW(ISFINITE, "isfinite", ON_ALL | GIVES_BOOL,                                                 \
        1, isfinite(x) != 0, TRUTH(isfinite(x.re) && isfinite(x.im)))                              \
    ROW(ISINF, "isinf", ON_ALL | GIVES_BOOL, 0, isinf(x) != 0, TRUTH(isinf(x.re) || isinf(x.im)))  \
    ROW(ISNAN, "isnan", ON_ALL | GIVES_BOOL, 0, isnan(x) != 0, TRUTH(isnan(x.re) || isnan(x.im)))  \
    ROW(SIGNBIT, "signbit", ON_ORDERED | GIVES_BOOL, is_less(x, 0, type), signbit(x) != 0, NONE)   \
    ROW(BITWISE_INVERT, "bitwise_invert", ON_BITS, type == TYPE_BOOL ? !x : ~x, NONE, NONE)        \
    ROW(SQRT, "sqrt", COSTLY_UNARY, NONE, F(sqrt)(x), COMPLEX(sqrt, x))                            \
    ROW(EXP, "exp", COSTLY_UNARY, NONE, F(exp)(x), COMPLEX(exp, x))                                \
    ROW(EXPM1, "expm1", COSTLY_UNARY, NONE, F(expm1)(x), F(complex_expm1)(x))                      \
    ROW(LOG, "log", COSTLY_UNARY, NONE, F(log)(x), F(complex_log)(x))                              \
    ROW(LOG1P, "log1p", COSTLY_UNARY, NONE, F(log1p)(x), F(complex_log1p)(x))                      \
    ROW(LOG2, "log2", COSTLY_UNARY, NONE, F(log2)(x), F(complex_log_times)(x, (REAL)M_LOG2E))      \
    ROW(LOG10, "log10", COSTLY_UNARY, NONE, F(log10)(x), F(complex_log_times)(x, (REAL)M_LOG10E))  \
    ROW(SIN, "sin", COSTLY_UNARY, NONE, F(sin)(x), COMPLEX(sin, x))                                \
    ROW(COS, "cos", COSTLY_UNARY, NONE, F(cos)(x), COMPLEX(cos, x))                                \
    ROW(TAN, "tan", COSTLY_UNARY, NONE, F(tan)(x), F(complex_tan)(x))                              \
    ROW(ASIN, "asin", COSTLY_UNARY, NONE, F(asin)(x), COMPLEX(asin, x))                            \
    ROW(ACOS, "acos", COSTLY_UNARY, NONE, F(acos)(x), COMPLEX(acos, x))                            \
    ROW(ATAN, "atan", COSTLY_UNARY, NONE, F(atan)(x), COMPLEX(atan, x))                            \
    ROW(SINH, "sinh", COSTLY_UNARY, NONE, F(sinh)(x), COMPLEX(sinh, x))                            \
    ROW(COSH, "cosh", COSTLY_UNARY, NONE, F(cosh)(x), COMPLEX(cosh, x))                            \
    ROW(TANH, "tanh", COSTLY_UNARY, NONE, F(tanh)(x), F(complex_tanh)(x))                          \
    ROW(ASINH, "asinh", COSTLY_UNARY, NONE, F(asinh)(x), COMPLEX(asinh, x))                        \
    ROW(ACOSH, "acosh", COSTLY_UNARY, NONE, F(acosh)(x), COMPLEX(acosh, x))                        \
    ROW(ATANH, "atanh", COSTLY_UNARY, NONE, F(atanh)(x), COMPLEX(atanh, x))                        \
    ROW(ADD, "add", ON_ALL | IS_BINARY, x + y, x + y, PAIR(x.re + y.re, x.im + y.im))              \
    ROW(SUBTRACT, "subtract", ON_NUMBERS | IS_BINARY, x - y, x - y, PAIR(x.re - y.re, x.im - y.im))\
    ROW(MULTIPLY, "multiply", ON_ALL | IS_BINARY, x * y, x * y, F(complex_times)(x, y))            \
    ROW(DIVIDE, "divide", ON_FLOATS | IS_BINARY, NONE, x / y, F(complex_divide)(x, y))             \
    ROW(FLOOR_DIVIDE, "floor_divide", ON_INTEGER | ON_REAL | COSTLY_BINARY,                        \
        integer_quotient(x, y, type), F(floor_quotient)(x, y), NONE)                               \
    ROW(REMAINDER, "remainder", ON_INTEGER | ON_REAL | COSTLY_BINARY,                              \
        y == 0 ? 0 : x - y * integer_quotient(x, y, type), F(floor_remainder)(x, y), NONE)         \
    ROW(POW, "pow", ON_NUMBERS | COSTLY_BINARY,                                                    \
        integer_power(x, y, type), F(pow)(x, y), F(complex_power)(x, y))                           \
    ROW(MAXIMUM, "maximum", ON_ORDERED | IS_BINARY,                                                \
        is_less(x, y, type) ? y : x, x > y || isnan(x) ? x : y, NONE)                              \
    ROW(MINIMUM, "minimum", ON_ORDERED | IS_BINARY,                                                \
        is_less(x, y, type) ? x : y, x < y || isnan(x) ? x : y, NONE)                              \
    ROW(EQUAL, "equal", ON_ALL | COMPARISON, x == y, x == y, TRUTH(x.re == y.re && x.im == y.im))  \
    ROW(NOT_EQUAL, "not_equal", ON_ALL | COMPARISON,                                               \
        x != y, x != y, TRUTH(x.re != y.re || x.im != y.im))                                       \
    ROW(LESS, "less", ON_ORDERED | COMPARISON, is_less(x, y, type), x < y, NONE)                   \
    ROW(LESS_EQUAL, "less_equal", ON_ORDERED | COMPARISON, !is_less(y, x, type), x <= y, NONE)     \
    ROW(GREATER, "greater", ON_ORDERED | COMPARISON, is_less(y, x, type), x > y, NONE)             \
    ROW(GREATER_EQUAL, "greater_equal", ON_ORDERED | COMPARISON,                                   \
        !is_less(x, y, type), x >= y, NONE)                                                        \
    ROW(BITWISE_AND, "bitwise_and", ON_BITS | IS_BINARY, x & y, NONE, NONE)                        \
    ROW(BITWISE_OR, "bitwise_or", ON_BITS | IS_BINARY, x | y, NONE, NONE)                          \
    ROW(BITWISE_XOR, "bitwise_xor", ON_BITS | IS_BINARY, x ^ y, NONE, NONE)                        \
    ROW(BITWISE_LEFT_SHIFT, "bitwise_left_shift", ON_INTEGER | IS_BINARY,                          \
        y < 64 ? x << y : 0, NONE, NONE)                                                           \
    ROW(BITWISE_RIGHT_SHIFT, "bitwise_right_shift", ON_INTEGER | IS_BINARY,                        \
        shifted_right(x, y, type), NONE, NONE)                                                     \
    ROW(COPYSIGN, "copysign", ON_REAL | IS_BINARY, NONE, F(copysign)(x, y), NONE)                  \
    ROW(ATAN2, "atan2", ON_REAL | COSTLY_BINARY, NONE, F(atan2)(x, y), NONE)                       \
    ROW(HYPOT, "hypot", ON_REAL | COSTLY_BINARY, NONE, F(hypotenuse)(x, y), NONE)                  \
    ROW(LOGADDEXP, "logaddexp", ON_REAL | COSTLY_BINARY, NONE, F(log_of_sum)(x, y), NONE)          \
    ROW(NEXTAFTER, "nextafter", ON_REAL | COSTLY_BINARY, NONE, F(nextafter)(x, y), NONE)

/* These rows have a constant, its word and its traits. DOT sums conj(a) b, and SQUARED_DISTANCE
 * sums |a - b|^2. */
#define REDUCTIONS(ROW)                                                            \
    ROW(SUM,              "sum",              ON_ALL | GIVES_WIDE)                 \
    ROW(PROD,             "prod",             ON_ALL | GIVES_WIDE)                 \
    ROW(MIN,              "min",              ON_ORDERED | NEEDS_ELEMENTS)         \
    ROW(MAX,              "max",              ON_ORDERED | NEEDS_ELEMENTS)         \
    ROW(ARGMIN,           "argmin",           ON_ORDERED | NEEDS_ELEMENTS | GIVES_INDEX) \
    ROW(ARGMAX,           "argmax",           ON_ORDERED | NEEDS_ELEMENTS | GIVES_INDEX) \
    ROW(DOT,              "dot",              ON_ALL | IS_BINARY)                  \
    ROW(SQUARED_DISTANCE, "squared_distance", ON_FLOATS | IS_BINARY | GIVES_REAL)

enum { FIRST_MAP_FUNCTION = 301, FIRST_REDUCTION = 401 };
enum { ORDER_ASCENDING = 231, ORDER_DESCENDING = 232 };

#define AS_MAP_ENUMERATOR(name, ...) MAP_##name,
#define AS_REDUCE_ENUMERATOR(name, ...) REDUCE_##name,
typedef enum { MAP_FUNCTIONS(AS_MAP_ENUMERATOR) } map_function;
typedef enum { REDUCTIONS(AS_REDUCE_ENUMERATOR) } reduction;

#define AS_MAP_TRAITS(name, word, traits, ...) case MAP_##name: return traits;
#define AS_REDUCE_TRAITS(name, word, traits) case REDUCE_##name: return traits;

PORTABLE unsigned map_traits(map_function function)
{
    switch (function) {
    MAP_FUNCTIONS(AS_MAP_TRAITS) // NOLINT(bugprone-branch-clone): many rows have the same traits
    }
    return 0;
}

PORTABLE unsigned reduction_traits(reduction which)
{
    switch (which) {
    REDUCTIONS(AS_REDUCE_TRAITS) // NOLINT(bugprone-branch-clone): likewise
    }
    return 0;
}
// clang-format on

PORTABLE bool traits_allow(unsigned traits, element_type type)
{
    return traits & (type == TYPE_BOOL       ? ON_BOOL
                     : type_is_integer(type) ? ON_INTEGER
                     : type_is_complex(type) ? ON_COMPLEX
                                             : ON_REAL);
}

PORTABLE element_type traits_result_type(unsigned traits, element_type type)
{
    if (traits & (GIVES_BOOL | GIVES_INDEX))
        return traits & GIVES_BOOL ? TYPE_BOOL : TYPE_I64;
    if ((traits & GIVES_WIDE) && type_is_integer(type))
        return type_is_unsigned(type) ? TYPE_U64 : TYPE_I64;
    return traits & GIVES_REAL ? type_real(type) : type;
}

#endif
