/* Defines the element types, the scalars and the integer helpers that every part of gpublas uses.
 * The functions keep no state, so any thread may call them. CUDA C++ includes this file too. */
#ifndef PROTOCOL_CALL_NUMBERS_H
#define PROTOCOL_CALL_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define KIB INT64_C(1024)
#define MIB (KIB * 1024)
#define GIB (MIB * 1024)

/* This marks a function that GPU kernels call too. */
#ifdef __CUDACC__
#define PORTABLE static inline __host__ __device__
#else
#define PORTABLE static inline
#endif

typedef enum {
    TYPE_F32,
    TYPE_F64,
    TYPE_C64,
    TYPE_C128,
    TYPE_Q128, /* quaternions */
    TYPE_Q256,
    TYPE_F16,
    TYPE_BF16,
    TYPE_TF32, /* stored as f32, and multiplied with fewer bits */
    TYPE_I64,
    TYPE_U8,
    TYPE_BOOL, /* one byte, which is true unless it is 0 */
    TYPE_I8,
    TYPE_I16,
    TYPE_I32,
    TYPE_U16,
    TYPE_U32,
    TYPE_U64,
    TYPE_BYTE /* a byte with no meaning of its own */
} element_type;

/* The first four types are BLAS's s, d, c and z. */
enum { PRECISION_COUNT = 4 };

/* These have the same values as in CBLAS. */
enum { LAYOUT_ROW = 101, LAYOUT_COL = 102 };
enum { TRANS_NONE = 111, TRANS_PLAIN = 112, TRANS_CONJ = 113 };
enum { UPLO_UPPER = 121, UPLO_LOWER = 122 };
enum { DIAG_STORED = 131, DIAG_UNIT = 132 };
enum { SIDE_LEFT = 141, SIDE_RIGHT = 142 };

/* These constants are gpublas's own. A gpublas_type is FIRST_TYPE_CONSTANT plus an element_type. */
enum { FIRST_TYPE_CONSTANT = 201 };
enum { METHOD_DIRECT = 221, METHOD_EIGHT = 222 };

typedef struct {
    double re, im;
} scalar;

PORTABLE int64_t type_bytes(element_type type)
{
    switch (type) {
    case TYPE_F16:
    case TYPE_BF16:
    case TYPE_I16:
    case TYPE_U16:
        return 2;
    case TYPE_F32:
    case TYPE_TF32:
    case TYPE_I32:
    case TYPE_U32:
        return 4;
    case TYPE_F64:
    case TYPE_C64:
    case TYPE_I64:
    case TYPE_U64:
        return 8;
    case TYPE_C128:
    case TYPE_Q128:
        return 16;
    case TYPE_Q256:
        return 32;
    case TYPE_BOOL:
    case TYPE_I8:
    case TYPE_U8:
    case TYPE_BYTE:
        break;
    }
    return 1;
}

PORTABLE bool type_is_complex(element_type type)
{
    return type == TYPE_C64 || type == TYPE_C128;
}

PORTABLE bool type_is_unsigned(element_type type)
{
    return type == TYPE_U8 || type == TYPE_U16 || type == TYPE_U32 || type == TYPE_U64;
}

/* Booleans count as integers here. */
PORTABLE bool type_is_integer(element_type type)
{
    return type == TYPE_BOOL || type == TYPE_I8 || type == TYPE_I16 || type == TYPE_I32 ||
           type == TYPE_I64 || type_is_unsigned(type);
}

PORTABLE bool type_is_single(element_type type)
{
    return type == TYPE_F32 || type == TYPE_C64 || type == TYPE_Q128;
}

/* Returns how many real numbers make up one element. */
PORTABLE int type_parts(element_type type)
{
    return type == TYPE_Q128 || type == TYPE_Q256 ? 4 : type_is_complex(type) ? 2 : 1;
}

PORTABLE element_type type_real(element_type type)
{
    return type_parts(type) == 1 ? type : type_is_single(type) ? TYPE_F32 : TYPE_F64;
}

PORTABLE bool scalar_is(scalar value, double real)
{
    return value.re == real && value.im == 0;
}

/* Holds a scalar in the form of an array element of its precision, for interfaces that take scalars
 * by address. */
typedef union {
    float f32[2];
    double f64[2];
} __attribute__((aligned(16))) element;

static inline element scalar_to_element(scalar value, element_type type)
{
    element out;
    if (type_is_single(type)) {
        out.f32[0] = (float)value.re;
        out.f32[1] = (float)value.im;
    } else {
        out.f64[0] = value.re;
        out.f64[1] = value.im;
    }
    return out;
}

static inline scalar scalar_load(const void *from, element_type type)
{
    element in;
    __builtin_memset(&in, 0, sizeof in);
    __builtin_memcpy(&in, from, (unsigned long)type_bytes(type));
    const bool single = type_is_single(type);
    const scalar out = {single ? in.f32[0] : in.f64[0], single ? in.f32[1] : in.f64[1]};
    return out;
}

static inline void scalar_store(void *to, element_type type, scalar value)
{
    const element out = scalar_to_element(value, type);
    __builtin_memcpy(to, &out, (unsigned long)type_bytes(type));
}

PORTABLE int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

PORTABLE int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

PORTABLE int64_t clamp64(int64_t value, int64_t low, int64_t high)
{
    return max64(low, min64(value, high));
}

/* Divides and rounds up. The sum cannot overflow when the divisor is 1, so INT64_MAX is a legal
 * value then. */
PORTABLE int64_t divide_up(int64_t value, int64_t divisor)
{
    return (value + (divisor - 1)) / divisor;
}

PORTABLE int64_t round_up(int64_t value, int64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

#endif
