/* A primitive is one operation on column-major arrays in device memory, and is all that a back end
 * ever computes. Lowering reduces every routine to these. CUDA C++ includes this file too. */
#ifndef SERVER_BACKEND_PRIMITIVE_H
#define SERVER_BACKEND_PRIMITIVE_H

#include "protocol/call/copy.h"
#include "protocol/call/functions.h"

/* What the planner and the back ends need to know about an operation. */
enum {
    TRAIT_LEVEL_3 = 1 << 0,
    TRAIT_BANDED = 1 << 1,
    TRAIT_SUBSTITUTES = 1 << 2, /* it solves for a vector, one element after another */
    TRAIT_UPDATES_A = 1 << 3,   /* it pairs the vectors a and b, and writes this one */
    TRAIT_UPDATES_B = 1 << 4,
    TRAIT_RARE = 1 << 5,       /* it is heavy and seldom used, so it gets a kernel of its own */
    TRAIT_WHOLE_AXIS = 1 << 6, /* it cannot be cut along k */
};

/* The table of operations, in five parts. Each row gives an operation and its traits, and both the
 * enum and `primitive_has` are made from the rows. Nothing depends on their order. A switch over
 * operations has no default, so the compiler points to every place that a new row needs.
 *
 * In the comments, a, b, c and d are arrays[0] to arrays[3]. */

// clang-format off
/* Only plans have these, and a back end never sees them. */
#define PLAN_OPS(ROW)                                                             \
    ROW(OP_MOVE,  0) /* a's bytes go to b, with nothing to compute */             \
    ROW(OP_SOLVE, 0) /* a whole routine of LAPACK, which server/solver runs */

/* The BLAS routines of these names, with their arrays in order, for the vendor's library. In level
 * 2, b has k elements and c has m, and a half band has kl diagonals. */
#define BLAS_OPS(ROW)                                                             \
    ROW(OP_GEMM,  TRAIT_LEVEL_3) /* `batch` times, on inputs of type_a */         \
    ROW(OP_SYRK,  TRAIT_LEVEL_3)                                                  \
    ROW(OP_HERK,  TRAIT_LEVEL_3)                                                  \
    ROW(OP_SYR2K, TRAIT_LEVEL_3)                                                  \
    ROW(OP_HER2K, TRAIT_LEVEL_3)                                                  \
    ROW(OP_TRMM,  TRAIT_LEVEL_3)                                                  \
    ROW(OP_TRSM,  TRAIT_LEVEL_3)                                                  \
    ROW(OP_GEMV,  0)                                                              \
    ROW(OP_GBMV,  TRAIT_BANDED)                                                   \
    ROW(OP_SYMV,  0) /* this and the next two are Hermitian for complex types */  \
    ROW(OP_SBMV,  TRAIT_BANDED)                                                   \
    ROW(OP_SPMV,  0)                                                              \
    ROW(OP_TRMV,  0)                                                              \
    ROW(OP_TBMV,  TRAIT_BANDED)                                                   \
    ROW(OP_TPMV,  0)                                                              \
    ROW(OP_TRSV,  TRAIT_SUBSTITUTES)                                              \
    ROW(OP_TBSV,  TRAIT_SUBSTITUTES | TRAIT_BANDED)                               \
    ROW(OP_TPSV,  TRAIT_SUBSTITUTES)

/* Operations on each of m x n elements, where a vector is one row. The last column is the function
 * in elementwise/ that does one element, for both back ends. OP_SYR and OP_SYR2 are Hermitian for
 * complex types. */
#define ELEMENTWISE_OPS(ROW)                                                                      \
    ROW(OP_AXPY,               TRAIT_UPDATES_B,                   axpy_element)                   \
    ROW(OP_AXPBY,              TRAIT_UPDATES_B,                   axpby_element)                  \
    ROW(OP_COPY,               TRAIT_UPDATES_B,                   copy_element)                   \
    ROW(OP_SWAP,               TRAIT_UPDATES_A | TRAIT_UPDATES_B, swap_element)                   \
    ROW(OP_ROT,                TRAIT_UPDATES_A | TRAIT_UPDATES_B, rot_element)                    \
    ROW(OP_ROTM,               TRAIT_UPDATES_A | TRAIT_UPDATES_B, rotm_element)                   \
    ROW(OP_FILL,               0,                                 fill_element)                   \
    ROW(OP_SCALE,              0,                                 scale_element)                  \
    ROW(OP_SCALE_REAL,         0,                                 scale_real_element)             \
    ROW(OP_CONJUGATE,          0,                                 conjugate_element)              \
    ROW(OP_GER,                0,                                 update_element)                 \
    ROW(OP_SYR,                0,                                 update_element)                 \
    ROW(OP_SYR2,               0,                                 update_element)                 \
    ROW(OP_GEAM,               0,                                 geam_element)                   \
    ROW(OP_DGMM,               0,                                 dgmm_element)                   \
    ROW(OP_HADAMARD,           0,                                 hadamard_element)               \
    ROW(OP_GATHER,             0,                                 gather_element)                 \
    ROW(OP_SQUARES,            0,                                 squares_element)                \
    ROW(OP_PARTIAL_PRODUCTS,   0,                                 partial_products_element)       \
    ROW(OP_INTERCHANGE,        TRAIT_RARE,                        interchange_element)            \
    ROW(OP_CONVERT,            TRAIT_RARE,                        convert_element)                \
    ROW(OP_UNIFORM,            TRAIT_RARE,                        random_element)                 \
    ROW(OP_NORMAL,             TRAIT_RARE,                        random_element)                 \
    ROW(OP_ROTG,               TRAIT_RARE,                        rotg_element)                   \
    ROW(OP_ROTMG,              TRAIT_RARE,                        rotmg_element)                  \
    ROW(OP_QUATERNION_COPY,    TRAIT_RARE,                        quaternion_copy_element)        \
    ROW(OP_QUATERNION_EXPAND,  TRAIT_RARE,                        quaternion_expand_element)      \
    ROW(OP_QUATERNION_SPLIT,   TRAIT_RARE,                        quaternion_split_element)       \
    ROW(OP_QUATERNION_COMBINE, TRAIT_RARE,                        quaternion_combine_element)

/* Reductions of n elements into c, which has 16 bytes and starts with the result. */
#define REDUCTION_OPS(ROW)                                                        \
    ROW(OP_DOT,   0)                                                              \
    ROW(OP_DOTC,  0)                                                              \
    ROW(OP_ASUM,  0)                                                              \
    ROW(OP_NRM2,  0) /* of alpha.re times a, whose stride is positive */          \
    ROW(OP_DSDOT, 0) /* alpha.re plus a dot product of floats, summed in double;  \
                        the result has type_b */                                  \
    ROW(OP_IAMAX, 0)                                                              \
    ROW(OP_IAMIN, 0)

/* The routines on views, over m x n x k elements and with their arrays in order. `type` is that of
 * the inputs, and `type_b` that of the output. views/ says what they do to each element. */
#define VIEW_OPS(ROW)                                                             \
    ROW(OP_MAP,          0) /* alpha or `integer` stands for a NULL input */      \
    ROW(OP_CAST,         0)                                                       \
    ROW(OP_WHERE,        0)                                                       \
    ROW(OP_VIEW_GATHER,  0)                                                       \
    ROW(OP_VIEW_SCATTER, 0)                                                       \
    ROW(OP_REDUCE,       TRAIT_WHOLE_AXIS)                                        \
    ROW(OP_SCAN,         TRAIT_WHOLE_AXIS)                                        \
    ROW(OP_ARGSORT,      TRAIT_WHOLE_AXIS) /* c is a workspace of `sort_workspace_bytes` */

#define AS_ENUMERATOR(op, ...) op,
#define FIRST_OF(first, ...) first
#define AS_TRAITS(op, ...) case op: return (FIRST_OF(__VA_ARGS__, 0)) & wanted;

/* The labels for one whole part of the table, as in `BLAS_OPS(AS_CASE) return false;`. */
#define AS_CASE(op, ...) case op:

typedef enum {
    PLAN_OPS(AS_ENUMERATOR)
    BLAS_OPS(AS_ENUMERATOR)
    ELEMENTWISE_OPS(AS_ENUMERATOR)
    REDUCTION_OPS(AS_ENUMERATOR)
    VIEW_OPS(AS_ENUMERATOR)
} primitive_op;
// clang-format on

typedef enum {
    OP_KIND_PLAN,
    OP_KIND_BLAS,
    OP_KIND_ELEMENTWISE,
    OP_KIND_REDUCTION,
    OP_KIND_VIEW
} primitive_kind;

enum {
    PRIMITIVE_ARRAYS = 4,
    MAX_BATCH = 1024,          /* the most primitives in one batch */
    MAX_BATCHES_UNDER_WAY = 2, /* the most batches that one stream may have queued */
    MAX_SMALL_VECTORS = 64,    /* the most calls on small vectors in one batch */
    SMALL_GEMM_SIZE = 128,
    SMALL_VECTOR_LENGTH = 4096,
};

/* No size or stride in a primitive is larger, except on views, so a 32-bit BLAS can run it. */
#define MAX_PRIMITIVE_EXTENT (INT64_C(1) << 30)

typedef struct {
    primitive_op op;
    element_type type, type_a, type_b;
    int trans_a, trans_b, uplo, side, diag;
    bool real_diagonal; /* the elements on the edge of `only` lose their imaginary parts */
    bool is_emulated;   /* a gemm of doubles is computed with integers, as accurately */
    bool packed;        /* c is a packed triangle */
    bool follows;       /* in a batch, this and the item before are small vectors, run in order */
    int64_t m, n, k, kl, ku, batch;
    union {
        int64_t seed, integer;
    };
    scalar alpha, beta;

    /* A primitive may be one part of a larger problem, and these say where its m x n elements
     * start. If `first_col` is above 0, a reduction continues from what c holds. */
    int64_t first_row, first_col;
    union {
        mask only; /* the elements to work on */

        /* The operations on views have these instead. `function` is a map_function, a reduction or
         * an order. An index is legal from -length to length - 1, and counts steps of `step`. */
        struct {
            int64_t function, length, step;
        };
    };

    /* As in BLAS, a vector with a negative stride starts at its far end. Each array is aligned to
     * its element's size, and is NULL if it is not used. */
    void *arrays[PRIMITIVE_ARRAYS];
    union {
        struct {
            int64_t strides[PRIMITIVE_ARRAYS], batch_strides[PRIMITIVE_ARRAYS];
        };
        /* A view's address is that of its element (0, 0, 0), whatever the signs of these. */
        int64_t view_strides[PRIMITIVE_ARRAYS][3];
    };
    void *scratch; /* as much device memory as the back end has asked for */
} primitive;

/* What OP_IAMAX and OP_IAMIN keep in c. The score is the magnitude, negated for the least. */
typedef struct {
    int64_t index;
    double score;
} argmax_state;

/* What OP_DSDOT keeps there. */
typedef struct {
    double result, sum;
} dsdot_state;

// clang-format off
/* Whether the operation has any of these traits. */
PORTABLE bool primitive_has(const primitive *p, unsigned wanted)
{
    switch (p->op) {
    // NOLINTNEXTLINE(bugprone-branch-clone): many rows have the same traits
    BLAS_OPS(AS_TRAITS) ELEMENTWISE_OPS(AS_TRAITS) REDUCTION_OPS(AS_TRAITS) VIEW_OPS(AS_TRAITS)
    PLAN_OPS(AS_CASE) break;
    }
    return false;
}

PORTABLE primitive_kind primitive_kind_of(const primitive *p)
{
    switch (p->op) {
    BLAS_OPS(AS_CASE)        return OP_KIND_BLAS;
    ELEMENTWISE_OPS(AS_CASE) return OP_KIND_ELEMENTWISE;
    REDUCTION_OPS(AS_CASE)   return OP_KIND_REDUCTION;
    VIEW_OPS(AS_CASE)        return OP_KIND_VIEW;
    PLAN_OPS(AS_CASE)        break;
    }
    return OP_KIND_PLAN;
}
// clang-format on

PORTABLE bool primitive_is_reduction(const primitive *p)
{
    return primitive_kind_of(p) == OP_KIND_REDUCTION;
}

/* A sort keeps two copies of each element's key and position. The rest is for CUB's counters, which
 * take less than two bytes for each element. */
PORTABLE int64_t sort_workspace_bytes(int64_t elements)
{
    return round_up((2 * (8 + 4) + 2) * elements, 256) + 64 * KIB;
}

/* Whether this is a product so small that any number of them can share one launch. */
PORTABLE bool primitive_is_small_gemm(const primitive *p)
{
    return (p->op == OP_GEMM || p->op == OP_GEMV) && p->type_a == p->type && p->batch == 1 &&
           p->m <= SMALL_GEMM_SIZE && p->n <= SMALL_GEMM_SIZE && p->k <= SMALL_GEMM_SIZE;
}

/* Whether this is a map or a reduction of one real vector, and so short that it can share a launch
 * with others of its kind, even if it depends on them. */
PORTABLE bool primitive_is_small_vector(const primitive *p)
{
    bool is_small = (p->op == OP_MAP || p->op == OP_REDUCE) &&
                    (p->type == TYPE_F32 || p->type == TYPE_F64) && p->m == 1 && p->n == 1 &&
                    p->k <= SMALL_VECTOR_LENGTH;
    for (int i = 0; is_small && i < PRIMITIVE_ARRAYS; i++)
        is_small = p->view_strides[i][2] >= -MAX_PRIMITIVE_EXTENT &&
                   p->view_strides[i][2] <= MAX_PRIMITIVE_EXTENT;
    return is_small;
}

/* Whether a zero increment makes it write one element again and again, so that it must take its
 * elements in order. */
PORTABLE bool primitive_is_serial(const primitive *p)
{
    return (p->strides[0] == 0 && primitive_has(p, TRAIT_UPDATES_A)) ||
           (p->strides[1] == 0 && primitive_has(p, TRAIT_UPDATES_B));
}

#endif
