/* The eigenvalues and eigenvectors of symmetric and Hermitian matrices. */
#ifndef SERVER_SOLVER_HERMITIAN_EIGEN_H
#define SERVER_SOLVER_HERMITIAN_EIGEN_H

#include "server/solver/operands.h"

/* Scales the copy if need be, and gives its eigenvalues in rising order. The copy holds the whole
 * matrix, and is overwritten, with the eigenvectors if they are wanted. */
value_list hermitian_eigen(solver *s, working_copy *a, bool with_vectors);

/* Requires that the real values, with their squares summed, give this norm. That holds for the
 * eigenvalues of a Hermitian matrix, and for the singular values of any. */
void check_sum_of_squares(solver *s, value_list values, long double norm, const char *problem);

/* In a cluster, rounding errors may leave real values slightly out of order. Such a value is set to
 * the one before it. Any greater disorder ends the attempt. */
void put_in_order(solver *s, value_list values, bool is_rising, const char *problem);

#endif
