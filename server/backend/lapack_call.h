/* Describes one call of the vendor's LAPACK, which is cuSOLVER or OpenBLAS. These few routines are
 * all that a back end supplies, and server/solver builds the others from them and from primitives.
 *
 * Matrices are column-major, finite and not empty, and each has fewer than 2^31 elements. A result
 * need not be right, as the caller checks it. The struct owns no memory. */
#ifndef SERVER_BACKEND_LAPACK_CALL_H
#define SERVER_BACKEND_LAPACK_CALL_H

#include "protocol/call/numbers.h"

/* `a` is m x n, and every routine but LAPACK_ORMQR overwrites it. A symmetric or Hermitian `a` is
 * stored in full, except for LAPACK_POTRF. */
typedef enum {
    LAPACK_GETRF, /* `values` gets the pivots, as int64_t */
    LAPACK_POTRF, /* from and into the lower triangle */
    LAPACK_SYTRF, /* into the lower triangle; `values` gets the pivots, as int32_t */
    LAPACK_GEQRF, /* `values` gets tau */
    LAPACK_ORGQR, /* from k reflectors, whose tau is in `values` */
    LAPACK_ORMQR, /* b = Q b, or Q^H b; b is m x k, and a and `values` hold n reflectors */

    /* `values` gets the eigenvalues in rising order, and a gets the vectors. The second is a slower
     * algorithm, for when the first gives a doubtful result. */
    LAPACK_EIGH,
    LAPACK_EIGH_SAFE,

    /* Likewise for the singular values of a square, in falling order. b gets U. With the first, c
     * gets V, and with the second it gets V^H. */
    LAPACK_SVD,
    LAPACK_SVD_SAFE,

    /* b gets the right eigenvectors. For a real type, `values` gets the eigenvalues' real parts and
     * then their imaginary parts. */
    LAPACK_GEEV,
} lapack_op;

typedef struct {
    void *data;
    int64_t ld;
} lapack_matrix;

typedef struct {
    lapack_op op;
    element_type type;
    int64_t m, n, k;
    bool with_vectors, is_adjoint;
    lapack_matrix a, b, c;
    void *values;

    /* The back end says how much workspace it needs on the device and on the host. */
    int64_t work_bytes, host_work_bytes;
    void *work, *host_work;

    /* This is LAPACK's `info`. For an eigenvalue or singular value problem, anything but 0 means
     * that the result must not be used. */
    int64_t info;
} lapack_call;

#endif
