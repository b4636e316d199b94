/* Products and checked solves with triangular matrices. A triangle is a view from `matrix_lower` or
 * `matrix_upper`. One without its diagonal stands for a triangle that has ones there. */
#ifndef SERVER_SOLVER_TRIANGLE_H
#define SERVER_SOLVER_TRIANGLE_H

#include "server/solver/matrix.h"

/* b = t b, for a square t. */
void triangle_multiply(solver *s, matrix t, matrix b);

/* Gives t x for a check's two probes x. A lower t may have more rows than columns, and an upper t
 * more columns. */
matrix triangle_new_product(solver *s, matrix t, matrix x);

/* b = t^-1 b. The diagonal has no zeros. */
void triangle_solve(solver *s, matrix t, matrix b);

/* The same with no check, so the solution may overflow. */
void triangle_solve_unchecked(solver *s, matrix t, matrix b);

/* Gives an inverse X for which t X - I is small. It has zeros in its other triangle. */
matrix triangle_new_inverse(solver *s, matrix t);

#endif
