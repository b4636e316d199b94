#include "protocol/routines.h"

#include <assert.h>
#include <string.h>

static const choice_spec layouts = {
    "gpublas_layout ", "GPUBLAS_ROW_MAJOR or GPUBLAS_COL_MAJOR", LAYOUT_ROW, {"row", "col"}};
static const choice_spec transposes = {"gpublas_transpose ",
                                       "GPUBLAS_NO_TRANS, GPUBLAS_TRANS or GPUBLAS_CONJ_TRANS",
                                       TRANS_NONE,
                                       {"n", "t", "c"}};

// clang-format off
#define LAYOUT            {ARG_CHOICE, PARAM_LAYOUT, "layout", &layouts}
#define TRANS             {ARG_CHOICE, PARAM_TRANS_A, "trans", &transposes}
#define TRANS_A           {ARG_CHOICE, PARAM_TRANS_A, "trans_a", &transposes}
#define TRANS_B           {ARG_CHOICE, PARAM_TRANS_B, "trans_b", &transposes}
#define SIZE(param, name) {ARG_SIZE, PARAM_##param, name, NULL}
#define M                 SIZE(M, "m")
#define N                 SIZE(N, "n")
#define K                 SIZE(K, "k")
#define ALPHA             {ARG_SCALAR, SCALAR_ALPHA, "alpha", NULL}
#define REAL_ALPHA        {ARG_REAL_SCALAR, SCALAR_ALPHA, "alpha", NULL}
#define BETA              {ARG_SCALAR, SCALAR_BETA, "beta", NULL}
#define ARRAY(i, name)    {ARG_ARRAY, i, name, NULL}
#define STRIDE(i, name)   {ARG_STRIDE, i, name, NULL}
#define A(i)              ARRAY(i, "a"), STRIDE(i, "lda")
#define B(i)              ARRAY(i, "b"), STRIDE(i, "ldb")
#define C(i)              ARRAY(i, "c"), STRIDE(i, "ldc")
#define X(i)              ARRAY(i, "x"), STRIDE(i, "incx")
#define Y(i)              ARRAY(i, "y"), STRIDE(i, "incy")
#define RESULT(i)         ARRAY(i, "result")

#define SPEC(form, use, ...)       {.shape = SHAPE_##form, .role = use, __VA_ARGS__}
#define MATRIX(use, r, c)          SPEC(MATRIX, ROLE_##use, .rows = PARAM_##r, .cols = PARAM_##c)
#define OP_MATRIX(use, r, c, swap) SPEC(MATRIX, ROLE_##use, .rows = PARAM_##r, .cols = PARAM_##c, \
                                        .swapped_by = PARAM_##swap)
#define VECTOR(use, length)        SPEC(VECTOR, ROLE_##use, .rows = PARAM_##length)
#define OP_VECTOR(use, r, c)       SPEC(VECTOR, ROLE_##use, .rows = PARAM_##r, .cols = PARAM_##c, \
                                        .swapped_by = PARAM_TRANS_A)
#define VALUE(of)                  SPEC(FLAT, ROLE_OUTPUT, .content = HOLDS_##of)
#define BYTE_RUN(use)              SPEC(FLAT, ROLE_##use, .rows = PARAM_N, .content = HOLDS_BYTES)
#define BYTE_RUNS(use)             SPEC(MATRIX, ROLE_##use, .rows = PARAM_M, .cols = PARAM_N, \
                                        .content = HOLDS_BYTES)

#define FAMILY(id, ...) [FAMILY_##id] = {"FAMILY_" #id, __VA_ARGS__}
#define SDCZ(name) {"s" name, "d" name, "c" name, "z" name}
#define CZ(name)   {NULL, NULL, "c" name, "z" name}

#define LEVEL_1 RULE_NEGATIVE_SIZE_IS_ZERO
#define LEVEL_2 (RULE_NONZERO_INCREMENTS | RULE_ZERO_ALPHA_SKIPS_INPUTS | RULE_EMPTY_INPUT_RETURNS)
#define LEVEL_3 RULE_ZERO_ALPHA_SKIPS_INPUTS

const family_spec families[FAMILY_COUNT] = {
    FAMILY(GEMM,
        SDCZ("gemm"), "C = alpha op(A) op(B) + beta C", LEVEL_3,
        {LAYOUT, TRANS_A, TRANS_B, M, N, K, ALPHA, A(0), B(1), BETA, C(2)},
        {OP_MATRIX(INPUT, M, K, TRANS_A), OP_MATRIX(INPUT, K, N, TRANS_B), MATRIX(SCALED, M, N)}),
    FAMILY(GEMV,
        SDCZ("gemv"), "y = alpha op(A) x + beta y", LEVEL_2,
        {LAYOUT, TRANS, M, N, ALPHA, A(0), X(1), BETA, Y(2)},
        {MATRIX(INPUT, M, N), OP_VECTOR(INPUT, N, M), OP_VECTOR(SCALED, M, N)}),
    FAMILY(GER,
        {"sger", "dger", "cgeru", "zgeru"}, "A = alpha x y^T + A", LEVEL_2,
        {LAYOUT, M, N, ALPHA, X(0), Y(1), A(2)},
        {VECTOR(INPUT, M), VECTOR(INPUT, N), MATRIX(UPDATE, M, N)}),
    FAMILY(GERC,
        CZ("gerc"), "A = alpha x y^H + A", LEVEL_2,
        {LAYOUT, M, N, ALPHA, X(0), Y(1), A(2)},
        {VECTOR(INPUT, M), VECTOR(INPUT, N), MATRIX(UPDATE, M, N)}),
    FAMILY(AXPY,
        SDCZ("axpy"), "y = alpha x + y",
        LEVEL_1 | RULE_ELEMENTWISE | RULE_ZERO_ALPHA_SKIPS_INPUTS,
        {N, ALPHA, X(0), Y(1)},
        {VECTOR(INPUT, N), VECTOR(UPDATE, N)}),
    FAMILY(SCAL,
        SDCZ("scal"), "x = alpha x",
        LEVEL_1 | RULE_POSITIVE_INCREMENT | RULE_UNIT_ALPHA_RETURNS,
        {N, ALPHA, X(0)},
        {VECTOR(UPDATE, N)}),
    FAMILY(SCAL_REAL,
        {NULL, NULL, "csscal", "zdscal"}, "x = alpha x, with a real alpha",
        LEVEL_1 | RULE_POSITIVE_INCREMENT | RULE_UNIT_ALPHA_RETURNS,
        {N, REAL_ALPHA, X(0)},
        {VECTOR(UPDATE, N)}),
    FAMILY(COPY,
        SDCZ("copy"), "y = x", LEVEL_1 | RULE_ELEMENTWISE,
        {N, X(0), Y(1)},
        {VECTOR(INPUT, N), VECTOR(OUTPUT, N)}),
    FAMILY(SWAP,
        SDCZ("swap"), "x and y trade places", LEVEL_1 | RULE_ELEMENTWISE,
        {N, X(0), Y(1)},
        {VECTOR(UPDATE, N), VECTOR(UPDATE, N)}),
    FAMILY(DOT,
        {"sdot", "ddot", "cdotu", "zdotu"}, "result = x^T y", LEVEL_1,
        {N, X(0), Y(1), RESULT(2)},
        {VECTOR(INPUT, N), VECTOR(INPUT, N), VALUE(ELEMENTS)}),
    FAMILY(DOTC,
        CZ("dotc"), "result = x^H y", LEVEL_1,
        {N, X(0), Y(1), RESULT(2)},
        {VECTOR(INPUT, N), VECTOR(INPUT, N), VALUE(ELEMENTS)}),
    FAMILY(NRM2,
        {"snrm2", "dnrm2", "scnrm2", "dznrm2"}, "result = the Euclidean norm of x", LEVEL_1,
        {N, X(0), RESULT(1)},
        {VECTOR(INPUT, N), VALUE(REALS)}),
    FAMILY(ASUM,
        {"sasum", "dasum", "scasum", "dzasum"}, "result = the sum of |Re x| + |Im x|",
        LEVEL_1 | RULE_POSITIVE_INCREMENT,
        {N, X(0), RESULT(1)},
        {VECTOR(INPUT, N), VALUE(REALS)}),
    FAMILY(IAMAX,
        {"isamax", "idamax", "icamax", "izamax"},
        "result = the first index, from 0, of the largest |Re x| + |Im x|",
        LEVEL_1 | RULE_POSITIVE_INCREMENT,
        {N, X(0), RESULT(1)},
        {VECTOR(INPUT, N), VALUE(INDEX)}),
    FAMILY(MEMCPY,
        {"memcpy"}, "dst = src, between any two kinds of memory", RULE_ELEMENTWISE,
        {ARRAY(0, "dst"), ARRAY(1, "src"), SIZE(N, "bytes")},
        {BYTE_RUN(OUTPUT), BYTE_RUN(INPUT)}),
    FAMILY(MEMCPY_2D,
        {"memcpy_2d"}, "dst = src, for `height` runs of `width` bytes; pitches are in bytes",
        RULE_ELEMENTWISE,
        {ARRAY(0, "dst"), STRIDE(0, "dst_pitch"), ARRAY(1, "src"), STRIDE(1, "src_pitch"),
         SIZE(M, "width"), SIZE(N, "height")},
        {BYTE_RUNS(OUTPUT), BYTE_RUNS(INPUT)}),
};
// clang-format on

bool routine_find(const char *name, family_id *family, element_type *type)
{
    for (int f = 0; f < FAMILY_COUNT; f++) {
        for (int t = 0; t < PRECISION_COUNT; t++) {
            if (families[f].names[t] && strcmp(families[f].names[t], name) == 0) {
                *family = (family_id)f;
                *type = (element_type)t;
                return true;
            }
        }
    }
    return false;
}

int family_operand_count(const family_spec *family)
{
    int count = 0;
    while (count < MAX_OPERANDS && family->arrays[count].shape != SHAPE_NONE)
        count++;
    return count;
}

const char *family_arg_name(const family_spec *family, arg_kind kind, int index)
{
    const arg_spec *arg = family->args;
    for (; arg->kind != kind || arg->index != index; arg++)
        assert(arg->kind != ARG_END);
    return arg->name;
}

element_type array_type(const array_spec *array, element_type precision)
{
    const element_type types[] = {[HOLDS_ELEMENTS] = precision,
                                  [HOLDS_REALS] = type_real(precision),
                                  [HOLDS_INDEX] = TYPE_I64,
                                  [HOLDS_BYTES] = TYPE_BYTE};
    return types[array->content];
}

const char *choice_word(const choice_spec *choices, int64_t value)
{
    if (value < choices->first || value >= choices->first + COUNT_OF(choices->words))
        return NULL;
    return choices->words[value - choices->first];
}
