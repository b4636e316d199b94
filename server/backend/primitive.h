/* The operations that lowering reduces every routine to. CUDA C++ includes this file too. */
#ifndef SERVER_BACKEND_PRIMITIVE_H
#define SERVER_BACKEND_PRIMITIVE_H

#include "protocol/numbers.h"

/* a, b and c are arrays[0], [1] and [2]. */
typedef enum {
    OP_MOVE, /* plans only: a's bytes go to b with nothing to compute */

    /* Products. c is m x n, and k is the inner size. */
    OP_GEMM, /* c = alpha op(a) op(b) + beta c */
    OP_GEMV, /* the same with n = 1, and vectors b and c */
    OP_GER,  /* c += alpha a op(b) with k = 1, and vectors a and b; zeros of b are skipped */

    /* In place on the m x n matrix a. A vector is one row. */
    OP_ZERO,
    OP_SCALE,      /* a true multiplication: 0 times NaN is NaN */
    OP_SCALE_REAL, /* each part on its own, by alpha.re */
    OP_CONJUGATE,

    /* On vectors a and b of n elements. An output with a zero stride is updated in order. */
    OP_AXPY,
    OP_COPY,
    OP_SWAP,

    /* Reductions of n elements into c, which has REDUCTION_BYTES and starts with the result. */
    OP_DOT,
    OP_DOTC,
    OP_NRM2, /* of alpha.re times a, whose stride is positive */
    OP_ASUM,
    OP_IAMAX,
} primitive_op;

enum { REDUCTION_BYTES = 16, PRIMITIVE_ARRAYS = 3 };

/* No size or stride in a primitive is larger, so a 32-bit BLAS can run it. */
#define MAX_PRIMITIVE_EXTENT (INT64_C(1) << 30)

typedef struct {
    primitive_op op;
    element_type type;
    int trans_a, trans_b;
    int64_t m, n, k;
    scalar alpha, beta;
    int64_t first; /* a reduction goes on from what c holds after this many elements */

    /* As in BLAS, a vector with a negative stride starts at its far end. Each array is aligned to
     * its element's size. */
    void *arrays[PRIMITIVE_ARRAYS];
    int64_t strides[PRIMITIVE_ARRAYS];
} primitive;

/* What OP_IAMAX keeps in c. */
typedef struct {
    int64_t index;
    double magnitude;
} iamax_state;

static inline bool primitive_is_reduction(const primitive *p)
{
    return p->op >= OP_DOT;
}

/* Whether it writes one element again and again, which vendors' parallel code gets wrong. */
static inline bool primitive_is_serial(const primitive *p)
{
    return ((p->op == OP_AXPY || p->op == OP_COPY || p->op == OP_SWAP) && p->strides[1] == 0) ||
           (p->op == OP_SWAP && p->strides[0] == 0);
}

#endif
