/* The routine table, in which one row describes a family, such as gemm or axpy, in all of its
 * precisions. Validation, encoding, transfers and the generator all read it, so a new routine
 * starts as a family_id here and a row in routines.c. The table is constant, and any thread may use
 * it. */
#ifndef PROTOCOL_CALL_ROUTINES_H
#define PROTOCOL_CALL_ROUTINES_H

#include "protocol/call/numbers.h"

#include <stddef.h>

enum { MAX_OPERANDS = 6, MAX_ARGS = 21, MAX_CHOICES = 64 };

/* A view has this many axes, and the last one varies fastest in a kernel. */
enum { VIEW_AXES = 3 };

typedef enum {
    FAMILY_GEMM,
    FAMILY_GEMV,
    FAMILY_GER,
    FAMILY_GERC,
    FAMILY_GEMMT,
    FAMILY_SYMM,
    FAMILY_HEMM,
    FAMILY_SYRK,
    FAMILY_HERK,
    FAMILY_SYR2K,
    FAMILY_HER2K,
    FAMILY_TRMM,
    FAMILY_TRSM,
    FAMILY_GBMV,
    FAMILY_SYMV,
    FAMILY_SBMV,
    FAMILY_SPMV,
    FAMILY_TRMV,
    FAMILY_TBMV,
    FAMILY_TPMV,
    FAMILY_TRSV,
    FAMILY_TBSV,
    FAMILY_TPSV,
    FAMILY_SYR,
    FAMILY_HER,
    FAMILY_SPR,
    FAMILY_HPR,
    FAMILY_SYR2,
    FAMILY_SPR2,
    FAMILY_AXPY,
    FAMILY_AXPBY,
    FAMILY_SCAL,
    FAMILY_SCAL_REAL,
    FAMILY_COPY,
    FAMILY_SWAP,
    FAMILY_DOT,
    FAMILY_DOTC,
    FAMILY_SDSDOT,
    FAMILY_DSDOT,
    FAMILY_NRM2,
    FAMILY_ASUM,
    FAMILY_IAMAX,
    FAMILY_IAMIN,
    FAMILY_ROT,
    FAMILY_ROTM,
    FAMILY_ROTG,
    FAMILY_ROTG_COMPLEX,
    FAMILY_ROTMG,
    FAMILY_GEMM_BATCHED,
    FAMILY_GEMM_REDUCED,
    FAMILY_QGEMM,
    FAMILY_GEAM,
    FAMILY_DGMM,
    FAMILY_HADAMARD,
    FAMILY_CONVERT,
    FAMILY_FILL,
    FAMILY_UNIFORM,
    FAMILY_NORMAL,
    FAMILY_MEMCPY,
    FAMILY_MEMCPY_2D,
    FAMILY_MAP,
    FAMILY_CAST,
    FAMILY_WHERE,
    FAMILY_REDUCE,
    FAMILY_SCAN,
    FAMILY_ARGSORT,
    FAMILY_GATHER,
    FAMILY_SCATTER,
    FAMILY_GETRF,
    FAMILY_GETRS,
    FAMILY_GESV,
    FAMILY_GETRI,
    FAMILY_GECON,
    FAMILY_POTRF,
    FAMILY_POTRS,
    FAMILY_POSV,
    FAMILY_POTRI,
    FAMILY_POCON,
    FAMILY_SYTRF,
    FAMILY_SYTRS,
    FAMILY_TRTRI,
    FAMILY_GEQRF,
    FAMILY_ORGQR,
    FAMILY_ORMQR,
    FAMILY_GELS,
    FAMILY_GELSD,
    FAMILY_GELSS,
    FAMILY_SYEVD,
    FAMILY_SYEVDX,
    FAMILY_SYGVD,
    FAMILY_GEEV,
    FAMILY_GEEV_COMPLEX,
    FAMILY_GESDD,
    FAMILY_COUNT
} family_id;

/* These index a call's integer arguments, other than its strides. */
typedef enum {
    PARAM_NONE,
    PARAM_LAYOUT,
    PARAM_TRANS_A,
    PARAM_TRANS_B,
    PARAM_M,
    PARAM_N,
    PARAM_K,
    PARAM_UPLO,
    PARAM_SIDE,
    PARAM_DIAG,
    PARAM_KL,
    PARAM_KU,
    PARAM_BATCH,
    PARAM_METHOD,
    PARAM_SEED,
    PARAM_TYPE_A,
    PARAM_TYPE_B,
    PARAM_LAYOUT_B,
    PARAM_NRHS,
    PARAM_JOB,
    PARAM_JOB_LEFT,
    PARAM_RANGE,
    PARAM_IL,
    PARAM_IU,
    PARAM_ITYPE,
    PARAM_COUNT,

    /* These are not arguments, but an array's shape may name them as its sizes. */
    SIZE_MIN_MN,
    SIZE_MAX_MN,
    SIZE_ZERO,

    /* The routines on views keep these in places that they have no other use for, so that a call
     * stays small. Their three sizes are in PARAM_M, PARAM_N and PARAM_K. */
    PARAM_FUNCTION = PARAM_METHOD,
    PARAM_INTEGER = PARAM_SEED,
    PARAM_LENGTH = PARAM_KL,
    PARAM_STEP = PARAM_KU,
} param_id;

enum { SCALAR_ALPHA, SCALAR_BETA, SCALAR_COUNT };

typedef enum {
    ARG_END,
    ARG_CHOICE,       /* one of a few constants; `index` is a param_id */
    ARG_SIZE,         /* `index` is a param_id */
    ARG_INTEGER,      /* any integer, such as a seed; `index` is a param_id */
    ARG_SCALAR,       /* `index` is SCALAR_ALPHA or SCALAR_BETA */
    ARG_REAL_SCALAR,  /* the same, and real even in a complex routine */
    ARG_ARRAY,        /* `index` is an operand */
    ARG_STRIDE,       /* that operand's leading dimension or increment */
    ARG_BATCH_STRIDE, /* the distance from one matrix of that operand to the next */
    ARG_VIEW_STRIDE,  /* that operand's stride along `axis` */
} arg_kind;

typedef struct {
    const char *c_type;
    const char *legal; /* the names of the constants, for an error message */
    int first;         /* the first constant's value, which the others follow; or LETTERS */

    /* These are the constants as the wire spells them, and then NULL. An empty word stands for a
     * value that is left out. */
    const char *words[MAX_CHOICES + 1];
} choice_spec;

/* The constants of such a choice are LAPACK's job letters, so the word "v" stands for 'V'. */
enum { LETTERS = 0 };

/* LAPACK takes a job letter in either case. Unlike toupper, this ignores the program's locale. */
static inline int64_t upper_case(char letter)
{
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

/* Returns the value of the choice's constant with this index. */
static inline int64_t choice_value(const choice_spec *choices, int index)
{
    return choices->first == LETTERS ? upper_case(choices->words[index][0])
                                     : choices->first + index;
}

typedef struct {
    arg_kind kind;
    int index;
    const char *name;
    const choice_spec *choices;
    int axis;
} arg_spec;

static inline bool arg_is_param(const arg_spec *arg)
{
    return arg->kind == ARG_CHOICE || arg->kind == ARG_SIZE || arg->kind == ARG_INTEGER;
}

static inline bool arg_is_scalar(const arg_spec *arg)
{
    return arg->kind == ARG_SCALAR || arg->kind == ARG_REAL_SCALAR;
}

static inline bool arg_is_real_scalar(const arg_spec *arg, element_type precision)
{
    return arg->kind == ARG_REAL_SCALAR || (arg->kind == ARG_SCALAR && !type_is_complex(precision));
}

static inline bool arg_is_layout(const arg_spec *arg)
{
    return arg->kind == ARG_CHOICE && arg->index == PARAM_LAYOUT;
}

typedef enum {
    SHAPE_NONE,
    SHAPE_MATRIX,    /* rows x cols, with a leading dimension */
    SHAPE_VECTOR,    /* `rows` elements, with an increment */
    SHAPE_FLAT,      /* `rows` adjacent elements, or `length` of them if `rows` is PARAM_NONE */
    SHAPE_TRIANGLE,  /* a triangle of a square matrix of order `rows`, without a unit diagonal */
    SHAPE_PACKED,    /* such a triangle, column after column, with no leading dimension */
    SHAPE_BAND,      /* m x n, with kl and ku diagonals */
    SHAPE_HALF_BAND, /* of order n, with k diagonals on one side */
    SHAPE_VIEW,      /* three axes, each with any stride */
} array_shape;

typedef enum {
    ROLE_INPUT,
    ROLE_OUTPUT,     /* written, never read */
    ROLE_UPDATE,     /* read and written */
    ROLE_SCALED,     /* written, and read unless beta is 0 */
    ROLE_MULTIPLIED, /* written, and read unless alpha is 0 */
} array_role;

typedef enum {
    HOLDS_ELEMENTS,
    HOLDS_REALS,
    HOLDS_DOUBLES,
    HOLDS_QUATERNIONS,
    HOLDS_INDEX,
    HOLDS_BYTES,
    HOLDS_TYPE_A, /* The argument PARAM_TYPE_A gives the type. */
    HOLDS_TYPE_B,
    HOLDS_BOOLEANS,
    HOLDS_RESULTS, /* PARAM_FUNCTION and PARAM_TYPE_A give the type. */
} array_content;

typedef struct {
    array_shape shape;
    array_role role;
    param_id rows, cols;
    /* `rows` and `cols` are swapped when this parameter says "transposed" or "right". */
    param_id swapped_by;
    array_content content;
    int length;
    bool in_layout_b;
    bool dropped_by[SCALAR_COUNT]; /* The input is not read when this scalar is 0. */
} array_spec;

enum {
    RULE_NEGATIVE_SIZE_IS_ZERO = 1 << 0, /* Level 1 has no illegal arguments. */
    RULE_NONZERO_INCREMENTS = 1 << 1,
    RULE_POSITIVE_INCREMENT = 1 << 2, /* With any other increment, the vector counts as empty. */
    RULE_ELEMENTWISE = 1 << 3,        /* An output may be the very same array as an input. */
    RULE_ZERO_ALPHA_SKIPS_INPUTS = 1 << 4,
    RULE_UNIT_ALPHA_RETURNS = 1 << 5,
    /* An empty input makes the call return without even applying beta. */
    RULE_EMPTY_INPUT_RETURNS = 1 << 6,
    RULE_HERMITIAN = 1 << 7, /* A plain transpose is illegal, and the output's diagonal is real. */
    RULE_SYMMETRIC = 1 << 8, /* For complex types, a conjugate transpose is illegal. */
    /* The output's elements depend on each other's old values, as in trsv. Once some are
     * overwritten, the others cannot be computed again. */
    RULE_COUPLED_OUTPUT = 1 << 9,
    RULE_EXTENSION = 1 << 10, /* The routine is in neither the reference BLAS nor LAPACK. */
    /* The routine is LAPACK's. Its last array is `info`, which even an empty problem sets. */
    RULE_LAPACK = 1 << 11,
    RULE_VIEWS = 1 << 12,   /* The arrays are views, and must be resident. */
    RULE_UNITARY = 1 << 13, /* For complex types, a plain transpose is illegal. */
};

typedef struct {
    const char *constant;               /* the name of its family_id, for the generator */
    const char *names[PRECISION_COUNT]; /* NULL for a precision that the family lacks */
    const char *summary;
    unsigned rules;
    /* These are in CBLAS's order, which is the layout and then Fortran's order. */
    arg_spec args[MAX_ARGS + 1];
    array_spec arrays[MAX_OPERANDS]; /* in the same order */
} family_spec;

extern const family_spec families[FAMILY_COUNT];
extern const choice_spec layouts, map_functions, reductions;

/* These are the types that `convert` takes, those that a view can hold, and both together. */
extern const choice_spec stored_types, view_types, named_types;

static inline bool family_is_blas(const family_spec *family)
{
    return !(family->rules & (RULE_EXTENSION | RULE_LAPACK));
}

static inline bool family_is_lapack(const family_spec *family)
{
    return family->rules & RULE_LAPACK;
}

static inline bool family_refuses_transpose(const family_spec *family, element_type type,
                                            int64_t trans_a)
{
    const unsigned against = trans_a == TRANS_PLAIN  ? RULE_HERMITIAN | RULE_UNITARY
                             : trans_a == TRANS_CONJ ? RULE_SYMMETRIC
                                                     : 0;
    return (family->rules & against) && type_is_complex(type);
}

static inline bool family_takes_views(const family_spec *family)
{
    return family->rules & RULE_VIEWS;
}

/* Returns whether the family is in level 3 of the reference BLAS. By default, only those calls are
 * offloaded by the drop-in. */
bool family_is_level_3(family_id family);

/* Looks a routine up by its name, such as "dgemm". Returns false if there is none. */
bool routine_find(const char *name, family_id *family, element_type *type);

int family_operand_count(const family_spec *family);

/* Returns the name of the argument with this kind and index, which must exist. */
const char *family_arg_name(const family_spec *family, arg_kind kind, int index);

/* Returns the name of a size in an array's shape, such as "n" or "min(m, n)". */
const char *family_size_name(const family_spec *family, param_id size);

/* Returns the element type of an array, or TYPE_BYTE if that depends on an argument. */
element_type array_type(const array_spec *array, element_type precision);

/* Returns the routine's name in the reference BLAS, or NULL if the reference lacks it. */
const char *reference_name(const family_spec *family, element_type precision);

/* Returns the argument that the reference's Fortran or CBLAS function gives as its return value
 * instead, such as the `result` of ddot. Returns NULL if there is none. */
const arg_spec *reference_result(const family_spec *family, element_type precision,
                                 bool is_fortran);

/* Returns the wire's word for a constant, or NULL if the constant is not one of the choices.
 * `choice_find` goes the other way. */
const char *choice_word(const choice_spec *choices, int64_t value);
bool choice_find(const choice_spec *choices, const char *word, int64_t *value);

#endif
