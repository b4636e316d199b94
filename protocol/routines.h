/* The routine table: one row describes a family (gemm, axpy, ...) in all its precisions. It drives
 * validation, encoding, transfers and the generator. Constant data. */
#ifndef PROTOCOL_ROUTINES_H
#define PROTOCOL_ROUTINES_H

#include "protocol/numbers.h"

#include <stddef.h>

enum { MAX_OPERANDS = 3, MAX_ARGS = 14 };

typedef enum {
    FAMILY_GEMM,
    FAMILY_GEMV,
    FAMILY_GER,
    FAMILY_GERC,
    FAMILY_AXPY,
    FAMILY_SCAL,
    FAMILY_SCAL_REAL,
    FAMILY_COPY,
    FAMILY_SWAP,
    FAMILY_DOT,
    FAMILY_DOTC,
    FAMILY_NRM2,
    FAMILY_ASUM,
    FAMILY_IAMAX,
    FAMILY_MEMCPY,
    FAMILY_MEMCPY_2D,
    FAMILY_COUNT
} family_id;

/* A call's integer arguments, other than strides. */
typedef enum {
    PARAM_NONE,
    PARAM_LAYOUT,
    PARAM_TRANS_A,
    PARAM_TRANS_B,
    PARAM_M,
    PARAM_N,
    PARAM_K,
    PARAM_COUNT
} param_id;

enum { SCALAR_ALPHA, SCALAR_BETA, SCALAR_COUNT };

typedef enum {
    ARG_END,
    ARG_CHOICE,      /* one of a few constants; `index` is a param_id */
    ARG_SIZE,        /* `index` is a param_id */
    ARG_SCALAR,      /* `index` is SCALAR_ALPHA or SCALAR_BETA */
    ARG_REAL_SCALAR, /* the same, and real even in a complex routine */
    ARG_ARRAY,       /* `index` is an operand */
    ARG_STRIDE,      /* that operand's leading dimension or increment */
} arg_kind;

typedef struct {
    const char *c_type;
    const char *legal;    /* the constants, for a message */
    int first;            /* the first one's value; the others follow it */
    const char *words[4]; /* each as the wire spells it, then NULL */
} choice_spec;

typedef struct {
    arg_kind kind;
    int index;
    const char *name;
    const choice_spec *choices;
} arg_spec;

typedef enum {
    SHAPE_NONE,
    SHAPE_MATRIX, /* rows x cols, with a leading dimension */
    SHAPE_VECTOR, /* `rows` elements, with an increment */
    SHAPE_FLAT,   /* `rows` adjacent elements; one, if `rows` is PARAM_NONE */
} array_shape;

typedef enum {
    ROLE_INPUT,
    ROLE_OUTPUT, /* written, never read */
    ROLE_UPDATE, /* read and written */
    ROLE_SCALED, /* written, and read unless beta is 0 */
} array_role;

typedef enum { HOLDS_ELEMENTS, HOLDS_REALS, HOLDS_INDEX, HOLDS_BYTES } array_content;

typedef struct {
    array_shape shape;
    array_role role;
    param_id rows, cols;
    param_id swapped_by; /* rows and cols trade places when this argument says "transposed" */
    array_content content;
} array_spec;

enum {
    RULE_NEGATIVE_SIZE_IS_ZERO = 1 << 0, /* level 1 has no illegal arguments */
    RULE_NONZERO_INCREMENTS = 1 << 1,
    RULE_POSITIVE_INCREMENT = 1 << 2, /* with any other, the vector counts as empty */
    RULE_ELEMENTWISE = 1 << 3,        /* an output may be the very same array as an input */
    RULE_ZERO_ALPHA_SKIPS_INPUTS = 1 << 4,
    RULE_UNIT_ALPHA_RETURNS = 1 << 5,
    RULE_EMPTY_INPUT_RETURNS = 1 << 6, /* without even applying beta */
};

typedef struct {
    const char *constant;               /* its family_id, for the generator */
    const char *names[PRECISION_COUNT]; /* NULL where the precision has none */
    const char *summary;
    unsigned rules;
    arg_spec args[MAX_ARGS + 1];     /* in CBLAS's order: Fortran's, after the layout */
    array_spec arrays[MAX_OPERANDS]; /* in the same order */
} family_spec;

extern const family_spec families[FAMILY_COUNT];

bool routine_find(const char *name, family_id *family, element_type *type);

int family_operand_count(const family_spec *family);

/* The name of the argument with this kind and index, which must exist. */
const char *family_arg_name(const family_spec *family, arg_kind kind, int index);

element_type array_type(const array_spec *array, element_type precision);

/* The wire's word for a constant, or NULL if it is not one of the choices. */
const char *choice_word(const choice_spec *choices, int64_t value);

#endif
