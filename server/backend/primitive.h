/* The operations that lowering reduces every routine to. CUDA C++ includes this file too. */
#ifndef SERVER_BACKEND_PRIMITIVE_H
#define SERVER_BACKEND_PRIMITIVE_H

#include "protocol/copy.h"

/* a, b, c and d are arrays[0] to arrays[3]. */
typedef enum {
    OP_MOVE, /* plans only: a's bytes go to b with nothing to compute */

    /* For the vendor's library: the BLAS routines of these names, with their arrays in order.
     * In level 2, b has k elements and c has m, and a half band has kl diagonals. */
    OP_GEMM, /* `batch` times, on inputs of type_a */
    OP_SYRK,
    OP_HERK,
    OP_SYR2K,
    OP_HER2K,
    OP_TRMM,
    OP_TRSM,
    OP_GEMV,
    OP_GBMV,
    OP_SYMV, /* these three are Hermitian for complex types */
    OP_SBMV,
    OP_SPMV,
    OP_TRMV,
    OP_TBMV,
    OP_TPMV,
    OP_TRSV,
    OP_TBSV,
    OP_TPSV,

    /* Cell by cell, over m x n; a vector is one row. cells.h defines these. */
    OP_AXPY,
    OP_AXPBY,
    OP_COPY,
    OP_SWAP,
    OP_ROT,
    OP_ROTM,
    OP_FILL,
    OP_SCALE,
    OP_SCALE_REAL,
    OP_CONJUGATE,
    OP_GER,
    OP_SYR, /* these two are Hermitian for complex types */
    OP_SYR2,
    OP_GEAM,
    OP_DGMM,
    OP_HADAMARD,

    /* The same, but rare and heavier. The headers beside cells.h define them. */
    OP_CONVERT,
    OP_UNIFORM,
    OP_NORMAL,
    OP_ROTG,
    OP_ROTMG,
    OP_QUATERNION_COPY,
    OP_QUATERNION_EXPAND,
    OP_QUATERNION_SPLIT,
    OP_QUATERNION_COMBINE,

    /* Reductions of n elements into c, which has 16 bytes and starts with the result. */
    OP_DOT,
    OP_DOTC,
    OP_ASUM,
    OP_NRM2,  /* of alpha.re times a, whose stride is positive */
    OP_DSDOT, /* alpha.re plus the dot product of floats, summed in double; the result is type_b */
    OP_IAMAX,
    OP_IAMIN,
} primitive_op;

enum {
    PRIMITIVE_ARRAYS = 4,
    MAX_BATCH = 1024,          /* primitives */
    MAX_BATCHES_UNDER_WAY = 2, /* on one stream */
    TINY_SIZE = 128,
};

/* No size or stride in a primitive is larger, so a 32-bit BLAS can run it. */
#define MAX_PRIMITIVE_EXTENT (INT64_C(1) << 30)

typedef struct {
    primitive_op op;
    element_type type, type_a, type_b;
    int trans_a, trans_b, uplo, side, diag;
    bool real_diagonal; /* the cells on the edge of `only` lose their imaginary parts */
    bool packed;        /* c is a packed triangle */
    int64_t m, n, k, kl, ku, batch, seed;
    scalar alpha, beta;

    /* Where these m x n cells start in the whole. A reduction goes on from what c holds by then. */
    int64_t first_row, first_col;
    mask only; /* the cells to work on */

    /* As in BLAS, a vector with a negative stride starts at its far end. Each array is aligned to
     * its element's size, and is NULL if it is not used. */
    void *arrays[PRIMITIVE_ARRAYS];
    int64_t strides[PRIMITIVE_ARRAYS], batch_strides[PRIMITIVE_ARRAYS];
} primitive;

/* What OP_IAMAX and OP_IAMIN keep in c. The score is the magnitude, negated for the least. */
typedef struct {
    int64_t index;
    double score;
} leader_state;

/* What OP_DSDOT keeps there. */
typedef struct {
    double result, sum;
} dsdot_state;

PORTABLE bool primitive_is_vendors(const primitive *p)
{
    return p->op < OP_AXPY;
}

PORTABLE bool primitive_is_level_3(const primitive *p)
{
    return p->op >= OP_GEMM && p->op < OP_GEMV;
}

/* Any number of these can share one launch. */
PORTABLE bool primitive_is_tiny_product(const primitive *p)
{
    return (p->op == OP_GEMM || p->op == OP_GEMV) && p->type_a == p->type && p->batch == 1 &&
           p->m <= TINY_SIZE && p->n <= TINY_SIZE && p->k <= TINY_SIZE;
}

PORTABLE bool primitive_is_rare(const primitive *p)
{
    return p->op >= OP_CONVERT && p->op < OP_DOT;
}

PORTABLE bool primitive_is_reduction(const primitive *p)
{
    return p->op >= OP_DOT;
}

/* Whether it writes one element again and again, so that its cells must run in order. */
PORTABLE bool primitive_is_serial(const primitive *p)
{
    return p->op >= OP_AXPY && p->op <= OP_ROTM &&
           (p->strides[1] == 0 || (p->op >= OP_SWAP && p->strides[0] == 0));
}

#endif
