#include "protocol/call/routines.h"

#include "protocol/call/functions.h"

#include <assert.h>
#include <string.h>

const choice_spec layouts = {
    "gpublas_layout ", "GPUBLAS_ROW_MAJOR or GPUBLAS_COL_MAJOR", LAYOUT_ROW, {"row", "col"}};
static const choice_spec transposes = {"gpublas_transpose ",
                                       "GPUBLAS_NO_TRANS, GPUBLAS_TRANS or GPUBLAS_CONJ_TRANS",
                                       TRANS_NONE,
                                       {"n", "t", "c"}};

static const choice_spec triangles = {
    "gpublas_uplo ", "GPUBLAS_UPPER or GPUBLAS_LOWER", UPLO_UPPER, {"u", "l"}};
static const choice_spec diagonals = {
    "gpublas_diag ", "GPUBLAS_NON_UNIT or GPUBLAS_UNIT", DIAG_STORED, {"n", "u"}};
static const choice_spec sides = {
    "gpublas_side ", "GPUBLAS_LEFT or GPUBLAS_RIGHT", SIDE_LEFT, {"l", "r"}};
static const choice_spec methods = {"gpublas_qgemm_method ",
                                    "GPUBLAS_QGEMM_DIRECT or GPUBLAS_QGEMM_EIGHT",
                                    METHOD_DIRECT,
                                    {"direct", "eight"}};
static const choice_spec reduced_types = {"gpublas_type ",
                                          "GPUBLAS_F16, GPUBLAS_BF16 or GPUBLAS_TF32",
                                          FIRST_TYPE_CONSTANT + TYPE_F16,
                                          {"f16", "bf16", "tf32"}};
const choice_spec stored_types = {"gpublas_type ",
                                  "a gpublas_type from GPUBLAS_F32 to GPUBLAS_BF16",
                                  FIRST_TYPE_CONSTANT,
                                  {"f32", "f64", "c64", "c128", "q128", "q256", "f16", "bf16"}};
#define INTEGER_WORDS "i64", "u8", "bool", "i8", "i16", "i32", "u16", "u32", "u64"
const choice_spec view_types = {"gpublas_type ",
                                "a gpublas_type of booleans, integers, floats or doubles",
                                FIRST_TYPE_CONSTANT,
                                {"f32", "f64", "c64", "c128", "", "", "", "", "", INTEGER_WORDS}};
const choice_spec named_types = {
    "gpublas_type ",
    "a gpublas_type other than GPUBLAS_TF32",
    FIRST_TYPE_CONSTANT,
    {"f32", "f64", "c64", "c128", "q128", "q256", "f16", "bf16", "", INTEGER_WORDS}};
#define AS_WORD(name, word, ...) word,
const choice_spec map_functions = {
    "gpublas_function ", "a gpublas_function", FIRST_MAP_FUNCTION, {MAP_FUNCTIONS(AS_WORD)}};
const choice_spec reductions = {
    "gpublas_reduction ", "a gpublas_reduction", FIRST_REDUCTION, {REDUCTIONS(AS_WORD)}};
static const choice_spec scans = {"gpublas_reduction ",
                                  "GPUBLAS_REDUCE_SUM or GPUBLAS_REDUCE_PROD",
                                  FIRST_REDUCTION,
                                  {"sum", "prod"}};
static const choice_spec orders = {"gpublas_order ",
                                   "GPUBLAS_ASCENDING or GPUBLAS_DESCENDING",
                                   ORDER_ASCENDING,
                                   {"ascending", "descending"}};
static const choice_spec vector_jobs = {"char ", "'N' or 'V'", LETTERS, {"n", "v"}};
static const choice_spec svd_jobs = {
    "char ", "'A', 'S', 'O' or 'N'", LETTERS, {"a", "s", "o", "n"}};
static const choice_spec ranges = {"char ", "'A', 'V' or 'I'", LETTERS, {"a", "v", "i"}};
static const choice_spec norms = {"char ", "'1', 'O' or 'I'", LETTERS, {"1", "o", "i"}};
static const choice_spec problem_types = {"int64_t ", "1, 2 or 3", 1, {"1", "2", "3"}};

// clang-format off
#define CHOICE(param, name, of) {ARG_CHOICE, PARAM_##param, name, &(of), 0}
#define UPLO              CHOICE(UPLO, "uplo", triangles)
#define SIDE              CHOICE(SIDE, "side", sides)
#define DIAG              CHOICE(DIAG, "diag", diagonals)
#define LAYOUT            CHOICE(LAYOUT, "layout", layouts)
#define TRANS             CHOICE(TRANS_A, "trans", transposes)
#define TRANS_A           CHOICE(TRANS_A, "trans_a", transposes)
#define TRANS_B           CHOICE(TRANS_B, "trans_b", transposes)
#define SIZE(param, name) {ARG_SIZE, PARAM_##param, name, NULL, 0}
#define M                 SIZE(M, "m")
#define N                 SIZE(N, "n")
#define K                 SIZE(K, "k")
#define ALPHA             {ARG_SCALAR, SCALAR_ALPHA, "alpha", NULL, 0}
#define REAL(i, name)     {ARG_REAL_SCALAR, SCALAR_##i, name, NULL, 0}
#define REAL_ALPHA        REAL(ALPHA, "alpha")
#define REAL_BETA         REAL(BETA, "beta")
#define INTEGER(i, name)  {ARG_INTEGER, PARAM_##i, name, NULL, 0}
#define SEED              INTEGER(SEED, "seed")
#define BATCH(i, name)    {ARG_BATCH_STRIDE, i, name, NULL, 0}
#define AP(i)             ARRAY(i, "ap")
#define BETA              {ARG_SCALAR, SCALAR_BETA, "beta", NULL, 0}
#define ARRAY(i, name)    {ARG_ARRAY, i, name, NULL, 0}
#define STRIDE(i, name)   {ARG_STRIDE, i, name, NULL, 0}
#define A(i)              ARRAY(i, "a"), STRIDE(i, "lda")
#define B(i)              ARRAY(i, "b"), STRIDE(i, "ldb")
#define C(i)              ARRAY(i, "c"), STRIDE(i, "ldc")
#define X(i)              ARRAY(i, "x"), STRIDE(i, "incx")
#define Y(i)              ARRAY(i, "y"), STRIDE(i, "incy")
#define RESULT(i)         ARRAY(i, "result")
#define NRHS              SIZE(NRHS, "nrhs")
#define JOBZ              CHOICE(JOB, "jobz", vector_jobs)
#define JOBS_OF_GEEV      CHOICE(JOB_LEFT, "jobvl", vector_jobs), CHOICE(JOB, "jobvr", vector_jobs)
#define IPIV(i)           ARRAY(i, "ipiv")
#define TAU(i)            ARRAY(i, "tau")
#define W(i)              ARRAY(i, "w")
#define VL(i)             ARRAY(i, "vl"), STRIDE(i, "ldvl")
#define VR(i)             ARRAY(i, "vr"), STRIDE(i, "ldvr")
#define INFO(i)           ARRAY(i, "info")
#define ALONG(i, name, k) {ARG_VIEW_STRIDE, i, name, NULL, k}
#define PLANE(i, name)    ARRAY(i, name), ALONG(i, name "0", 0), ALONG(i, name "1", 1)
#define VIEW(i, name)     PLANE(i, name), ALONG(i, name "2", 2)
#define TYPE              CHOICE(TYPE_A, "type", view_types)
#define SIZES             SIZE(M, "n0"), SIZE(N, "n1"), SIZE(K, "n2")
#define INDEXED           TYPE, SIZES, SIZE(LENGTH, "length"), INTEGER(STEP, "step"), \
                          VIEW(0, "a"), VIEW(1, "index"), VIEW(2, "c"), ARRAY(3, "out_of_range")

#define SPEC(form, use, ...)       {.shape = SHAPE_##form, .role = use, __VA_ARGS__}
#define MATRIX(use, r, c)          SPEC(MATRIX, ROLE_##use, .rows = PARAM_##r, .cols = PARAM_##c)
#define OP_MATRIX(use, r, c, swap) SPEC(MATRIX, ROLE_##use, .rows = PARAM_##r, .cols = PARAM_##c, \
                                        .swapped_by = PARAM_##swap)
#define VECTOR(use, length)        SPEC(VECTOR, ROLE_##use, .rows = PARAM_##length)
#define OP_VECTOR(use, r, c)       SPEC(VECTOR, ROLE_##use, .rows = PARAM_##r, .cols = PARAM_##c, \
                                        .swapped_by = PARAM_TRANS_A)
#define TYPED(use, r, c, swap, of) SPEC(MATRIX, ROLE_##use, .rows = PARAM_##r, .cols = PARAM_##c, \
                                        .swapped_by = PARAM_##swap, .content = HOLDS_##of)
#define TERM(swap, factor)         SPEC(MATRIX, ROLE_INPUT, .rows = PARAM_M, .cols = PARAM_N, \
                                        .swapped_by = PARAM_##swap, .dropped_by[SCALAR_##factor] = true)
#define SIDED(form)                SPEC(form, ROLE_INPUT, .rows = PARAM_M, .cols = PARAM_N, \
                                        .swapped_by = PARAM_SIDE)
#define SQUARE(form, use)          SPEC(form, ROLE_##use, .rows = PARAM_N)
#define FEW(use, count, of)        SPEC(FLAT, ROLE_##use, .length = (count), .content = HOLDS_##of)
#define VALUE(of)                  FEW(OUTPUT, 1, of)
#define BYTE_RUN(use)              SPEC(FLAT, ROLE_##use, .rows = PARAM_N, .content = HOLDS_BYTES)
#define BYTE_RUNS(use)             SPEC(MATRIX, ROLE_##use, .rows = PARAM_M, .cols = PARAM_N, \
                                        .content = HOLDS_BYTES)
#define LIST(use, size, of)        SPEC(FLAT, ROLE_##use, .rows = (size), .content = HOLDS_##of)
#define PIVOTS(use)                LIST(use, PARAM_N, INDEX)
#define EIGENVALUES(of)            LIST(OUTPUT, PARAM_N, of)
#define RIGHT_HAND_SIDES           MATRIX(UPDATE, N, NRHS)
#define LEAST_SQUARES_SIDES        SPEC(MATRIX, ROLE_UPDATE, .rows = SIZE_MAX_MN, .cols = PARAM_NRHS)
#define VIEW_OF(use, of)           SPEC(VIEW, ROLE_##use, .content = HOLDS_##of)

#define FAMILY(id, ...) [FAMILY_##id] = {.constant = "FAMILY_" #id, __VA_ARGS__}
#define SDCZ(name) {"s" name, "d" name, "c" name, "z" name}
#define SD(name)   {"s" name, "d" name}
#define SYHE(sy, he) {"s" sy, "d" sy, "c" he, "z" he}
#define CZ(name)   {NULL, NULL, "c" name, "z" name}

#define LEVEL_1 RULE_NEGATIVE_SIZE_IS_ZERO
#define LEVEL_2 (RULE_NONZERO_INCREMENTS | RULE_ZERO_ALPHA_SKIPS_INPUTS | RULE_EMPTY_INPUT_RETURNS)
#define LEVEL_3 RULE_ZERO_ALPHA_SKIPS_INPUTS
#define IN_PLACE (RULE_NONZERO_INCREMENTS | RULE_COUPLED_OUTPUT)
#define VIEWS (RULE_EXTENSION | RULE_VIEWS)
#define ELEMENTWISE (RULE_EXTENSION | RULE_ELEMENTWISE)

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
    FAMILY(GEMMT,
        SDCZ("gemmt"), "one triangle of C = alpha op(A) op(B) + beta C",
        LEVEL_3 | RULE_EXTENSION,
        {LAYOUT, UPLO, TRANS_A, TRANS_B, N, K, ALPHA, A(0), B(1), BETA, C(2)},
        {OP_MATRIX(INPUT, N, K, TRANS_A), OP_MATRIX(INPUT, K, N, TRANS_B),
         SQUARE(TRIANGLE, SCALED)}),
    FAMILY(SYMM,
        SDCZ("symm"), "C = alpha A B + beta C, or with B A; A is symmetric",
        LEVEL_3,
        {LAYOUT, SIDE, UPLO, M, N, ALPHA, A(0), B(1), BETA, C(2)},
        {SIDED(TRIANGLE), MATRIX(INPUT, M, N), MATRIX(SCALED, M, N)}),
    FAMILY(HEMM,
        CZ("hemm"), "C = alpha A B + beta C, or with B A; A is Hermitian",
        LEVEL_3,
        {LAYOUT, SIDE, UPLO, M, N, ALPHA, A(0), B(1), BETA, C(2)},
        {SIDED(TRIANGLE), MATRIX(INPUT, M, N), MATRIX(SCALED, M, N)}),
    FAMILY(SYRK,
        SDCZ("syrk"), "C = alpha op(A) op(A)^T + beta C; C is symmetric",
        LEVEL_3 | RULE_SYMMETRIC,
        {LAYOUT, UPLO, TRANS, N, K, ALPHA, A(0), BETA, C(1)},
        {OP_MATRIX(INPUT, N, K, TRANS_A), SQUARE(TRIANGLE, SCALED)}),
    FAMILY(HERK,
        CZ("herk"), "C = alpha op(A) op(A)^H + beta C; C is Hermitian",
        LEVEL_3 | RULE_HERMITIAN,
        {LAYOUT, UPLO, TRANS, N, K, REAL_ALPHA, A(0), REAL_BETA, C(1)},
        {OP_MATRIX(INPUT, N, K, TRANS_A), SQUARE(TRIANGLE, SCALED)}),
    FAMILY(SYR2K,
        SDCZ("syr2k"), "C = X + X^T + beta C, with X = alpha op(A) op(B)^T",
        LEVEL_3 | RULE_SYMMETRIC,
        {LAYOUT, UPLO, TRANS, N, K, ALPHA, A(0), B(1), BETA, C(2)},
        {OP_MATRIX(INPUT, N, K, TRANS_A), OP_MATRIX(INPUT, N, K, TRANS_A),
         SQUARE(TRIANGLE, SCALED)}),
    FAMILY(HER2K,
        CZ("her2k"), "C = X + X^H + beta C, with X = alpha op(A) op(B)^H",
        LEVEL_3 | RULE_HERMITIAN,
        {LAYOUT, UPLO, TRANS, N, K, ALPHA, A(0), B(1), REAL_BETA, C(2)},
        {OP_MATRIX(INPUT, N, K, TRANS_A), OP_MATRIX(INPUT, N, K, TRANS_A),
         SQUARE(TRIANGLE, SCALED)}),
    FAMILY(TRMM,
        SDCZ("trmm"), "B = alpha op(A) B, or alpha B op(A); A is triangular",
        LEVEL_3 | RULE_COUPLED_OUTPUT,
        {LAYOUT, SIDE, UPLO, TRANS, DIAG, M, N, ALPHA, A(0), B(1)},
        {SIDED(TRIANGLE), MATRIX(MULTIPLIED, M, N)}),
    FAMILY(TRSM,
        SDCZ("trsm"), "B = alpha op(A)^-1 B, or alpha B op(A)^-1; A is triangular",
        LEVEL_3 | RULE_COUPLED_OUTPUT,
        {LAYOUT, SIDE, UPLO, TRANS, DIAG, M, N, ALPHA, A(0), B(1)},
        {SIDED(TRIANGLE), MATRIX(MULTIPLIED, M, N)}),
    FAMILY(GBMV,
        SDCZ("gbmv"), "y = alpha op(A) x + beta y; A is banded",
        LEVEL_2,
        {LAYOUT, TRANS, M, N, SIZE(KL, "kl"), SIZE(KU, "ku"), ALPHA, A(0), X(1), BETA, Y(2)},
        {SQUARE(BAND, INPUT), OP_VECTOR(INPUT, N, M), OP_VECTOR(SCALED, M, N)}),
    FAMILY(SYMV,
        SYHE("symv", "hemv"), "y = alpha A x + beta y; A is symmetric or Hermitian",
        LEVEL_2,
        {LAYOUT, UPLO, N, ALPHA, A(0), X(1), BETA, Y(2)},
        {SQUARE(TRIANGLE, INPUT), VECTOR(INPUT, N), VECTOR(SCALED, N)}),
    FAMILY(SBMV,
        SYHE("sbmv", "hbmv"), "y = alpha A x + beta y; A is symmetric or Hermitian, and banded",
        LEVEL_2,
        {LAYOUT, UPLO, N, K, ALPHA, A(0), X(1), BETA, Y(2)},
        {SQUARE(HALF_BAND, INPUT), VECTOR(INPUT, N), VECTOR(SCALED, N)}),
    FAMILY(SPMV,
        SYHE("spmv", "hpmv"), "y = alpha A x + beta y; A is symmetric or Hermitian, and packed",
        LEVEL_2,
        {LAYOUT, UPLO, N, ALPHA, AP(0), X(1), BETA, Y(2)},
        {SQUARE(PACKED, INPUT), VECTOR(INPUT, N), VECTOR(SCALED, N)}),
    FAMILY(TRMV,
        SDCZ("trmv"), "x = op(A) x; A is triangular",
        IN_PLACE,
        {LAYOUT, UPLO, TRANS, DIAG, N, A(0), X(1)},
        {SQUARE(TRIANGLE, INPUT), VECTOR(UPDATE, N)}),
    FAMILY(TBMV,
        SDCZ("tbmv"), "x = op(A) x; A is triangular and banded",
        IN_PLACE,
        {LAYOUT, UPLO, TRANS, DIAG, N, K, A(0), X(1)},
        {SQUARE(HALF_BAND, INPUT), VECTOR(UPDATE, N)}),
    FAMILY(TPMV,
        SDCZ("tpmv"), "x = op(A) x; A is triangular and packed",
        IN_PLACE,
        {LAYOUT, UPLO, TRANS, DIAG, N, AP(0), X(1)},
        {SQUARE(PACKED, INPUT), VECTOR(UPDATE, N)}),
    FAMILY(TRSV,
        SDCZ("trsv"), "x = op(A)^-1 x; A is triangular",
        IN_PLACE,
        {LAYOUT, UPLO, TRANS, DIAG, N, A(0), X(1)},
        {SQUARE(TRIANGLE, INPUT), VECTOR(UPDATE, N)}),
    FAMILY(TBSV,
        SDCZ("tbsv"), "x = op(A)^-1 x; A is triangular and banded",
        IN_PLACE,
        {LAYOUT, UPLO, TRANS, DIAG, N, K, A(0), X(1)},
        {SQUARE(HALF_BAND, INPUT), VECTOR(UPDATE, N)}),
    FAMILY(TPSV,
        SDCZ("tpsv"), "x = op(A)^-1 x; A is triangular and packed",
        IN_PLACE,
        {LAYOUT, UPLO, TRANS, DIAG, N, AP(0), X(1)},
        {SQUARE(PACKED, INPUT), VECTOR(UPDATE, N)}),
    FAMILY(SYR,
        SD("syr"), "A = alpha x x^T + A; A is symmetric",
        LEVEL_2,
        {LAYOUT, UPLO, N, REAL_ALPHA, X(0), A(1)},
        {VECTOR(INPUT, N), SQUARE(TRIANGLE, UPDATE)}),
    FAMILY(HER,
        CZ("her"), "A = alpha x x^H + A; A is Hermitian",
        LEVEL_2,
        {LAYOUT, UPLO, N, REAL_ALPHA, X(0), A(1)},
        {VECTOR(INPUT, N), SQUARE(TRIANGLE, UPDATE)}),
    FAMILY(SPR,
        SD("spr"), "A = alpha x x^T + A; A is symmetric and packed",
        LEVEL_2,
        {LAYOUT, UPLO, N, REAL_ALPHA, X(0), AP(1)},
        {VECTOR(INPUT, N), SQUARE(PACKED, UPDATE)}),
    FAMILY(HPR,
        CZ("hpr"), "A = alpha x x^H + A; A is Hermitian and packed",
        LEVEL_2,
        {LAYOUT, UPLO, N, REAL_ALPHA, X(0), AP(1)},
        {VECTOR(INPUT, N), SQUARE(PACKED, UPDATE)}),
    FAMILY(SYR2,
        SYHE("syr2", "her2"), "A = X + X^H + A, with X = alpha x y^H",
        LEVEL_2,
        {LAYOUT, UPLO, N, ALPHA, X(0), Y(1), A(2)},
        {VECTOR(INPUT, N), VECTOR(INPUT, N), SQUARE(TRIANGLE, UPDATE)}),
    FAMILY(SPR2,
        SYHE("spr2", "hpr2"), "A = X + X^H + A, with X = alpha x y^H; A is packed",
        LEVEL_2,
        {LAYOUT, UPLO, N, ALPHA, X(0), Y(1), AP(2)},
        {VECTOR(INPUT, N), VECTOR(INPUT, N), SQUARE(PACKED, UPDATE)}),
    FAMILY(AXPY,
        SDCZ("axpy"), "y = alpha x + y",
        LEVEL_1 | RULE_ELEMENTWISE | RULE_ZERO_ALPHA_SKIPS_INPUTS,
        {N, ALPHA, X(0), Y(1)},
        {VECTOR(INPUT, N), VECTOR(UPDATE, N)}),
    FAMILY(AXPBY,
        SDCZ("axpby"), "y = alpha x + beta y",
        LEVEL_1 | ELEMENTWISE | RULE_ZERO_ALPHA_SKIPS_INPUTS | RULE_NONZERO_INCREMENTS,
        {N, ALPHA, X(0), BETA, Y(1)},
        {VECTOR(INPUT, N), VECTOR(SCALED, N)}),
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
    FAMILY(SDSDOT,
        {"sdsdot"}, "result = alpha + x^T y, summed in double precision",
        LEVEL_1,
        {N, ALPHA, X(0), Y(1), RESULT(2)},
        {VECTOR(INPUT, N), VECTOR(INPUT, N), VALUE(ELEMENTS)}),
    FAMILY(DSDOT,
        {"dsdot"}, "result = x^T y, of floats, as a double",
        LEVEL_1,
        {N, X(0), Y(1), RESULT(2)},
        {VECTOR(INPUT, N), VECTOR(INPUT, N), VALUE(DOUBLES)}),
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
    FAMILY(IAMIN,
        {"isamin", "idamin", "icamin", "izamin"}, "result = as iamax, of the smallest",
        LEVEL_1 | RULE_POSITIVE_INCREMENT | RULE_EXTENSION,
        {N, X(0), RESULT(1)},
        {VECTOR(INPUT, N), VALUE(INDEX)}),
    FAMILY(ROT,
        {"srot", "drot", "csrot", "zdrot"}, "(x, y) = (c x + s y, c y - s x)",
        LEVEL_1,
        {N, X(0), Y(1), REAL(ALPHA, "c"), REAL(BETA, "s")},
        {VECTOR(UPDATE, N), VECTOR(UPDATE, N)}),
    FAMILY(ROTM,
        SD("rotm"), "applies the modified rotation in param to (x, y)",
        LEVEL_1,
        {N, X(0), Y(1), ARRAY(2, "param")},
        {VECTOR(UPDATE, N), VECTOR(UPDATE, N), FEW(INPUT, 5, ELEMENTS)}),
    FAMILY(ROTG,
        SD("rotg"), "(c, s) = the rotation that zeroes b; a becomes r, and b encodes (c, s)",
        0,
        {ARRAY(0, "a"), ARRAY(1, "b"), ARRAY(2, "c"), ARRAY(3, "s")},
        {FEW(UPDATE, 1, ELEMENTS), FEW(UPDATE, 1, ELEMENTS), VALUE(REALS), VALUE(ELEMENTS)}),
    FAMILY(ROTG_COMPLEX,
        CZ("rotg"), "(c, s) = the rotation that zeroes b; a becomes r",
        0,
        {ARRAY(0, "a"), ARRAY(1, "b"), ARRAY(2, "c"), ARRAY(3, "s")},
        {FEW(UPDATE, 1, ELEMENTS), FEW(INPUT, 1, ELEMENTS), VALUE(REALS), VALUE(ELEMENTS)}),
    FAMILY(ROTMG,
        SD("rotmg"), "param = the modified rotation that zeroes y1",
        0,
        {ARRAY(0, "d1"), ARRAY(1, "d2"), ARRAY(2, "x1"), REAL(ALPHA, "y1"), ARRAY(3, "param")},
        {FEW(UPDATE, 1, ELEMENTS), FEW(UPDATE, 1, ELEMENTS), FEW(UPDATE, 1, ELEMENTS),
         FEW(UPDATE, 5, ELEMENTS)}),
    FAMILY(GEMM_BATCHED,
        SDCZ("gemm_strided_batched"), "gemm on each of a batch of matrices",
        LEVEL_3 | RULE_EXTENSION,
        {LAYOUT, TRANS_A, TRANS_B, M, N, K, ALPHA, A(0), BATCH(0, "stride_a"), B(1),
         BATCH(1, "stride_b"), BETA, C(2), BATCH(2, "stride_c"), SIZE(BATCH, "batch_count")},
        {OP_MATRIX(INPUT, M, K, TRANS_A), OP_MATRIX(INPUT, K, N, TRANS_B), MATRIX(SCALED, M, N)}),
    FAMILY(GEMM_REDUCED,
        {"sgemm_reduced"}, "sgemm with A and B in f16 or bf16, or multiplied as TF32",
        LEVEL_3 | RULE_EXTENSION,
        {LAYOUT, TRANS_A, TRANS_B, M, N, K, ALPHA, A(0), B(1), BETA, C(2),
         CHOICE(TYPE_A, "input_type", reduced_types)},
        {TYPED(INPUT, M, K, TRANS_A, TYPE_A), TYPED(INPUT, K, N, TRANS_B, TYPE_A),
         MATRIX(SCALED, M, N)}),
    FAMILY(QGEMM,
        SD("qgemm"), "gemm on quaternions, with real alpha and beta",
        LEVEL_3 | RULE_EXTENSION,
        {LAYOUT, TRANS_A, TRANS_B, M, N, K, ALPHA, A(0), B(1), BETA, C(2),
         CHOICE(METHOD, "method", methods)},
        {TYPED(INPUT, M, K, TRANS_A, QUATERNIONS), TYPED(INPUT, K, N, TRANS_B, QUATERNIONS),
         TYPED(SCALED, M, N, NONE, QUATERNIONS)}),
    FAMILY(GEAM,
        SDCZ("geam"), "C = alpha op(A) + beta op(B)",
        ELEMENTWISE,
        {LAYOUT, TRANS_A, TRANS_B, M, N, ALPHA, A(0), BETA, B(1), C(2)},
        {TERM(TRANS_A, ALPHA), TERM(TRANS_B, BETA), MATRIX(OUTPUT, M, N)}),
    FAMILY(DGMM,
        SDCZ("dgmm"), "C = diag(x) A, or A diag(x)",
        ELEMENTWISE,
        {LAYOUT, SIDE, M, N, A(0), X(1), C(2)},
        {MATRIX(INPUT, M, N), SIDED(VECTOR), MATRIX(OUTPUT, M, N)}),
    FAMILY(HADAMARD,
        SDCZ("hadamard"), "C = alpha op(A) op(B), element by element",
        ELEMENTWISE | RULE_ZERO_ALPHA_SKIPS_INPUTS,
        {LAYOUT, TRANS_A, TRANS_B, M, N, ALPHA, A(0), B(1), C(2)},
        {OP_MATRIX(INPUT, M, N, TRANS_A), OP_MATRIX(INPUT, M, N, TRANS_B), MATRIX(OUTPUT, M, N)}),
    FAMILY(CONVERT,
        {"convert"}, "B = A, in another type or layout",
        ELEMENTWISE,
        {M, N, CHOICE(TYPE_A, "type_a", stored_types), CHOICE(LAYOUT, "layout_a", layouts), A(0),
         CHOICE(TYPE_B, "type_b", stored_types), CHOICE(LAYOUT_B, "layout_b", layouts), B(1)},
        {TYPED(INPUT, M, N, NONE, TYPE_A),
         SPEC(MATRIX, ROLE_OUTPUT, PARAM_M, PARAM_N, .content = HOLDS_TYPE_B, .in_layout_b = true)}),
    FAMILY(FILL,
        SDCZ("fill"), "each element of A = alpha",
        RULE_EXTENSION,
        {LAYOUT, M, N, ALPHA, A(0)},
        {MATRIX(OUTPUT, M, N)}),
    FAMILY(UNIFORM,
        SDCZ("fill_uniform"), "A = seeded random values from low to high",
        RULE_EXTENSION,
        {LAYOUT, M, N, SEED, REAL(ALPHA, "low"), REAL(BETA, "high"), A(0)},
        {MATRIX(OUTPUT, M, N)}),
    FAMILY(NORMAL,
        SDCZ("fill_normal"), "A = seeded random values from a normal distribution",
        RULE_EXTENSION,
        {LAYOUT, M, N, SEED, REAL(ALPHA, "mean"), REAL(BETA, "deviation"), A(0)},
        {MATRIX(OUTPUT, M, N)}),
    FAMILY(MEMCPY,
        {"memcpy"}, "dst = src, between any two kinds of memory", ELEMENTWISE,
        {ARRAY(0, "dst"), ARRAY(1, "src"), SIZE(N, "bytes")},
        {BYTE_RUN(OUTPUT), BYTE_RUN(INPUT)}),
    FAMILY(MEMCPY_2D,
        {"memcpy_2d"}, "dst = src, for `height` runs of `width` bytes; pitches are in bytes",
        ELEMENTWISE,
        {ARRAY(0, "dst"), STRIDE(0, "dst_pitch"), ARRAY(1, "src"), STRIDE(1, "src_pitch"),
         SIZE(M, "width"), SIZE(N, "height")},
        {BYTE_RUNS(OUTPUT), BYTE_RUNS(INPUT)}),
    /* A routine on views has one name for all types. It stands in the place of doubles, which makes
     * its scalars doubles. */
    FAMILY(MAP,
        {NULL, "map"}, "c = function(a) or function(a, b); a NULL input stands for the constant",
        VIEWS | RULE_ELEMENTWISE,
        {CHOICE(FUNCTION, "function", map_functions), TYPE, SIZES, VIEW(0, "a"), VIEW(1, "b"),
         VIEW(2, "c"), REAL(ALPHA, "real"), REAL(BETA, "imaginary"), INTEGER(INTEGER, "integer")},
        {VIEW_OF(INPUT, TYPE_A), VIEW_OF(INPUT, TYPE_A), VIEW_OF(OUTPUT, RESULTS)}),
    FAMILY(CAST,
        {NULL, "cast"}, "c = a, in another type", VIEWS | RULE_ELEMENTWISE,
        {CHOICE(TYPE_A, "type_a", view_types), CHOICE(TYPE_B, "type_c", view_types), SIZES,
         VIEW(0, "a"), VIEW(1, "c")},
        {VIEW_OF(INPUT, TYPE_A), VIEW_OF(OUTPUT, TYPE_B)}),
    FAMILY(WHERE,
        {NULL, "where"}, "c = a where mask is true, and b elsewhere", VIEWS | RULE_ELEMENTWISE,
        {TYPE, SIZES, VIEW(0, "mask"), VIEW(1, "a"), VIEW(2, "b"), VIEW(3, "c")},
        {VIEW_OF(INPUT, BOOLEANS), VIEW_OF(INPUT, TYPE_A), VIEW_OF(INPUT, TYPE_A),
         VIEW_OF(OUTPUT, TYPE_A)}),
    FAMILY(REDUCE,
        {NULL, "reduce"}, "c = the reduction of a, or of a and b, along the last axis", VIEWS,
        {CHOICE(FUNCTION, "reduction", reductions), TYPE, SIZES, VIEW(0, "a"), VIEW(1, "b"),
         PLANE(2, "c")},
        {VIEW_OF(INPUT, TYPE_A), VIEW_OF(INPUT, TYPE_A), VIEW_OF(OUTPUT, RESULTS)}),
    FAMILY(SCAN,
        {NULL, "scan"}, "c = the running sums or products of a along the last axis", VIEWS,
        {CHOICE(FUNCTION, "reduction", scans), TYPE, SIZES, VIEW(0, "a"), VIEW(1, "c")},
        {VIEW_OF(INPUT, TYPE_A), VIEW_OF(OUTPUT, RESULTS)}),
    FAMILY(ARGSORT,
        {NULL, "argsort"}, "c = the indices that sort a along the last axis, stably", VIEWS,
        {CHOICE(FUNCTION, "order", orders), TYPE, SIZES, VIEW(0, "a"), VIEW(1, "c")},
        {VIEW_OF(INPUT, TYPE_A), VIEW_OF(OUTPUT, INDEX)}),
    FAMILY(GATHER,
        {NULL, "gather"}, "each element of c = the one of a that is `index` steps further on", VIEWS,
        {INDEXED},
        {VIEW_OF(INPUT, TYPE_A), VIEW_OF(INPUT, INDEX), VIEW_OF(OUTPUT, TYPE_A),
         FEW(UPDATE, 1, INDEX)}),
    FAMILY(SCATTER,
        {NULL, "scatter"}, "each element of a goes to the one of c that is `index` steps further on",
        VIEWS,
        {INDEXED},
        {VIEW_OF(INPUT, TYPE_A), VIEW_OF(INPUT, INDEX), VIEW_OF(OUTPUT, TYPE_A),
         FEW(UPDATE, 1, INDEX)}),
    FAMILY(GETRF,
        SDCZ("getrf"), "factors A as P L U", RULE_LAPACK,
        {LAYOUT, M, N, A(0), IPIV(1), INFO(2)},
        {MATRIX(UPDATE, M, N), LIST(OUTPUT, SIZE_MIN_MN, INDEX), VALUE(INDEX)}),
    FAMILY(GETRS,
        SDCZ("getrs"), "B = op(A)^-1 B, from getrf's factors", RULE_LAPACK,
        {LAYOUT, TRANS, N, NRHS, A(0), IPIV(1), B(2), INFO(3)},
        {MATRIX(INPUT, N, N), PIVOTS(INPUT), RIGHT_HAND_SIDES, VALUE(INDEX)}),
    FAMILY(GESV,
        SDCZ("gesv"), "B = A^-1 B, and A becomes getrf's factors", RULE_LAPACK,
        {LAYOUT, N, NRHS, A(0), IPIV(1), B(2), INFO(3)},
        {MATRIX(UPDATE, N, N), PIVOTS(OUTPUT), RIGHT_HAND_SIDES, VALUE(INDEX)}),
    FAMILY(GETRI,
        SDCZ("getri"), "A = A^-1, from getrf's factors", RULE_LAPACK,
        {LAYOUT, N, A(0), IPIV(1), INFO(2)},
        {MATRIX(UPDATE, N, N), PIVOTS(INPUT), VALUE(INDEX)}),
    FAMILY(GECON,
        SDCZ("gecon"), "rcond = about 1 / (anorm |A^-1|), from getrf's factors", RULE_LAPACK,
        {LAYOUT, CHOICE(JOB, "norm", norms), N, A(0), REAL(ALPHA, "anorm"), ARRAY(1, "rcond"),
         INFO(2)},
        {MATRIX(INPUT, N, N), VALUE(REALS), VALUE(INDEX)}),
    FAMILY(POTRF,
        SDCZ("potrf"), "factors a positive definite A as L L^H or U^H U", RULE_LAPACK,
        {LAYOUT, UPLO, N, A(0), INFO(1)},
        {SQUARE(TRIANGLE, UPDATE), VALUE(INDEX)}),
    FAMILY(POTRS,
        SDCZ("potrs"), "B = A^-1 B, from potrf's factor", RULE_LAPACK,
        {LAYOUT, UPLO, N, NRHS, A(0), B(1), INFO(2)},
        {SQUARE(TRIANGLE, INPUT), RIGHT_HAND_SIDES, VALUE(INDEX)}),
    FAMILY(POSV,
        SDCZ("posv"), "B = A^-1 B, and A becomes potrf's factor", RULE_LAPACK,
        {LAYOUT, UPLO, N, NRHS, A(0), B(1), INFO(2)},
        {SQUARE(TRIANGLE, UPDATE), RIGHT_HAND_SIDES, VALUE(INDEX)}),
    FAMILY(POTRI,
        SDCZ("potri"), "one triangle of A^-1, from potrf's factor", RULE_LAPACK,
        {LAYOUT, UPLO, N, A(0), INFO(1)},
        {SQUARE(TRIANGLE, UPDATE), VALUE(INDEX)}),
    FAMILY(POCON,
        SDCZ("pocon"), "rcond = about 1 / (anorm |A^-1|), from potrf's factor", RULE_LAPACK,
        {LAYOUT, UPLO, N, A(0), REAL(ALPHA, "anorm"), ARRAY(1, "rcond"), INFO(2)},
        {SQUARE(TRIANGLE, INPUT), VALUE(REALS), VALUE(INDEX)}),
    FAMILY(SYTRF,
        SDCZ("sytrf"), "factors a symmetric A as L D L^T or U D U^T", RULE_LAPACK,
        {LAYOUT, UPLO, N, A(0), IPIV(1), INFO(2)},
        {SQUARE(TRIANGLE, UPDATE), PIVOTS(OUTPUT), VALUE(INDEX)}),
    FAMILY(SYTRS,
        SDCZ("sytrs"), "B = A^-1 B, from sytrf's factors", RULE_LAPACK,
        {LAYOUT, UPLO, N, NRHS, A(0), IPIV(1), B(2), INFO(3)},
        {SQUARE(TRIANGLE, INPUT), PIVOTS(INPUT), RIGHT_HAND_SIDES, VALUE(INDEX)}),
    FAMILY(TRTRI,
        SDCZ("trtri"), "A = A^-1; A is triangular", RULE_LAPACK,
        {LAYOUT, UPLO, DIAG, N, A(0), INFO(1)},
        {SQUARE(TRIANGLE, UPDATE), VALUE(INDEX)}),
    FAMILY(GEQRF,
        SDCZ("geqrf"), "factors A as Q R, with Q as reflectors", RULE_LAPACK,
        {LAYOUT, M, N, A(0), TAU(1), INFO(2)},
        {MATRIX(UPDATE, M, N), LIST(OUTPUT, SIZE_MIN_MN, ELEMENTS), VALUE(INDEX)}),
    FAMILY(ORGQR,
        SYHE("orgqr", "ungqr"), "A = the first n columns of Q, from k of geqrf's reflectors",
        RULE_LAPACK,
        {LAYOUT, M, N, K, A(0), TAU(1), INFO(2)},
        {MATRIX(UPDATE, M, N), LIST(INPUT, PARAM_K, ELEMENTS), VALUE(INDEX)}),
    FAMILY(ORMQR,
        SYHE("ormqr", "unmqr"), "C = op(Q) C, or C op(Q), from k of geqrf's reflectors",
        RULE_LAPACK | RULE_UNITARY,
        {LAYOUT, SIDE, TRANS, M, N, K, A(0), TAU(1), C(2), INFO(3)},
        {MATRIX(INPUT, M, K), LIST(INPUT, PARAM_K, ELEMENTS), MATRIX(UPDATE, M, N), VALUE(INDEX)}),
    FAMILY(GELS,
        SDCZ("gels"), "B = the least-squares solution of op(A) X = B; A has full rank",
        RULE_LAPACK | RULE_UNITARY,
        {LAYOUT, TRANS, M, N, NRHS, A(0), B(1), INFO(2)},
        {MATRIX(UPDATE, M, N), LEAST_SQUARES_SIDES, VALUE(INDEX)}),
    FAMILY(GELSD,
        SDCZ("gelsd"), "B = the shortest least-squares solution of A X = B; A has any rank",
        RULE_LAPACK,
        {LAYOUT, M, N, NRHS, A(0), B(1), ARRAY(2, "s"), REAL(ALPHA, "rcond"), ARRAY(3, "rank"),
         INFO(4)},
        {MATRIX(INPUT, M, N), LEAST_SQUARES_SIDES, LIST(OUTPUT, SIZE_MIN_MN, REALS), VALUE(INDEX),
         VALUE(INDEX)}),
    FAMILY(GELSS,
        SDCZ("gelss"), "as gelsd, and the first min(m, n) rows of A become V^H", RULE_LAPACK,
        {LAYOUT, M, N, NRHS, A(0), B(1), ARRAY(2, "s"), REAL(ALPHA, "rcond"), ARRAY(3, "rank"),
         INFO(4)},
        {MATRIX(UPDATE, M, N), LEAST_SQUARES_SIDES, LIST(OUTPUT, SIZE_MIN_MN, REALS), VALUE(INDEX),
         VALUE(INDEX)}),
    FAMILY(SYEVD,
        SYHE("syevd", "heevd"), "w = the eigenvalues of a Hermitian A, and A = its eigenvectors",
        RULE_LAPACK,
        {LAYOUT, JOBZ, UPLO, N, A(0), W(1), INFO(2)},
        {MATRIX(UPDATE, N, N), EIGENVALUES(REALS), VALUE(INDEX)}),
    FAMILY(SYEVDX,
        SYHE("syevdx", "heevdx"), "as syevd, for the m eigenvalues in a range", RULE_LAPACK,
        {LAYOUT, JOBZ, CHOICE(RANGE, "range", ranges), UPLO, N, A(0), REAL(ALPHA, "vl"),
         REAL(BETA, "vu"), INTEGER(IL, "il"), INTEGER(IU, "iu"), ARRAY(1, "m"), W(2), INFO(3)},
        {MATRIX(UPDATE, N, N), VALUE(INDEX), EIGENVALUES(REALS), VALUE(INDEX)}),
    FAMILY(SYGVD,
        SYHE("sygvd", "hegvd"), "as syevd, for A x = w B x; B becomes potrf's factor", RULE_LAPACK,
        {LAYOUT, CHOICE(ITYPE, "itype", problem_types), JOBZ, UPLO, N, A(0), B(1), W(2), INFO(3)},
        {MATRIX(UPDATE, N, N), SQUARE(TRIANGLE, UPDATE), EIGENVALUES(REALS), VALUE(INDEX)}),
    FAMILY(GEEV,
        SD("geev"), "wr + i wi = the eigenvalues of A, and vr = its right eigenvectors",
        RULE_LAPACK,
        {LAYOUT, JOBS_OF_GEEV, N, A(0), ARRAY(1, "wr"), ARRAY(2, "wi"), VL(3), VR(4), INFO(5)},
        {MATRIX(INPUT, N, N), EIGENVALUES(ELEMENTS), EIGENVALUES(ELEMENTS), MATRIX(OUTPUT, N, N),
         MATRIX(OUTPUT, N, N), VALUE(INDEX)}),
    FAMILY(GEEV_COMPLEX,
        CZ("geev"), "w = the eigenvalues of A, and vr = its right eigenvectors", RULE_LAPACK,
        {LAYOUT, JOBS_OF_GEEV, N, A(0), W(1), VL(2), VR(3), INFO(4)},
        {MATRIX(INPUT, N, N), EIGENVALUES(ELEMENTS), MATRIX(OUTPUT, N, N), MATRIX(OUTPUT, N, N),
         VALUE(INDEX)}),
    FAMILY(GESDD,
        SDCZ("gesdd"), "factors A as U diag(s) V^H", RULE_LAPACK,
        {LAYOUT, CHOICE(JOB, "jobz", svd_jobs), M, N, A(0), ARRAY(1, "s"), ARRAY(2, "u"),
         STRIDE(2, "ldu"), ARRAY(3, "vt"), STRIDE(3, "ldvt"), INFO(4)},
        {MATRIX(UPDATE, M, N), LIST(OUTPUT, SIZE_MIN_MN, REALS), MATRIX(OUTPUT, M, M),
         MATRIX(OUTPUT, N, N), VALUE(INDEX)}),
};
// clang-format on

bool family_is_level_3(family_id family)
{
    static const bool is_level_3[FAMILY_COUNT] = {
        [FAMILY_GEMM] = true, [FAMILY_GEMMT] = true, [FAMILY_SYMM] = true,  [FAMILY_HEMM] = true,
        [FAMILY_SYRK] = true, [FAMILY_HERK] = true,  [FAMILY_SYR2K] = true, [FAMILY_HER2K] = true,
        [FAMILY_TRMM] = true, [FAMILY_TRSM] = true};
    return is_level_3[family];
}

bool routine_find(const char *name, family_id *family, element_type *type)
{
    for (int f = 0; f < FAMILY_COUNT; f++) {
        for (int t = 0; t < PRECISION_COUNT; t++) {
            const char *known = families[f].names[t];
            if (known && known[0] == name[0] && strcmp(known, name) == 0) {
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

const char *family_size_name(const family_spec *family, param_id size)
{
    return size == SIZE_MIN_MN   ? "min(m, n)"
           : size == SIZE_MAX_MN ? "max(m, n)"
           : size == SIZE_ZERO   ? "0"
                                 : family_arg_name(family, ARG_SIZE, (int)size);
}

element_type array_type(const array_spec *array, element_type precision)
{
    const element_type types[] = {[HOLDS_ELEMENTS] = precision,
                                  [HOLDS_REALS] = type_real(precision),
                                  [HOLDS_DOUBLES] = TYPE_F64,
                                  [HOLDS_QUATERNIONS] =
                                      type_is_single(precision) ? TYPE_Q128 : TYPE_Q256,
                                  [HOLDS_INDEX] = TYPE_I64,
                                  [HOLDS_TYPE_A] = TYPE_BYTE,
                                  [HOLDS_TYPE_B] = TYPE_BYTE,
                                  [HOLDS_BOOLEANS] = TYPE_BOOL,
                                  [HOLDS_RESULTS] = TYPE_BYTE,
                                  [HOLDS_BYTES] = TYPE_BYTE};
    return types[array->content];
}

/* gemmt and axpby count as extensions here, but recent releases of the reference have them too, and
 * call the first gemmtr. */
const char *reference_name(const family_spec *family, element_type precision)
{
    static const char *const gemmtr[] = SDCZ("gemmtr");
    if (family == &families[FAMILY_GEMMT])
        return gemmtr[precision];
    const bool has_it = family == &families[FAMILY_AXPBY] || family_is_blas(family);
    return has_it ? family->names[precision] : NULL;
}

const arg_spec *reference_result(const family_spec *family, element_type precision, bool is_fortran)
{
    const arg_spec *last = family->args;
    while (last[1].kind != ARG_END)
        last++;
    if (last->kind != ARG_ARRAY || strcmp(last->name, "result") != 0)
        return NULL;
    const bool is_complex = type_is_complex(array_type(&family->arrays[last->index], precision));
    return is_fortran || !is_complex ? last : NULL;
}

bool choice_find(const choice_spec *choices, const char *word, int64_t *value)
{
    for (int i = 0; choices->words[i]; i++) {
        if (*word && strcmp(word, choices->words[i]) == 0) {
            *value = choice_value(choices, i);
            return true;
        }
    }
    return false;
}

const char *choice_word(const choice_spec *choices, int64_t value)
{
    for (int i = 0; choices->first == LETTERS && choices->words[i]; i++)
        if (choice_value(choices, i) == value)
            return choices->words[i];
    if (choices->first == LETTERS || value < choices->first ||
        value >= choices->first + COUNT_OF(choices->words))
        return NULL;
    const char *word = choices->words[value - choices->first];
    return word && *word ? word : NULL;
}
