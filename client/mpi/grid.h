/* The ranks as a grid, and how a matrix is dealt out to it in square blocks.
 *
 * ScaLAPACK stores by columns, so a matrix in row order is dealt out as its transpose. */
#ifndef CLIENT_MPI_GRID_H
#define CLIENT_MPI_GRID_H

#include "client/formats/matrix.h"
#include "client/mpi/scalapack.h"

typedef struct {
    int context, rows, cols, row, col, block;
} grid;

/* All ranks call it. With a block of 0, it chooses one for the result's shape. */
grid grid_open(const matrix *result, int block);
void grid_close(const grid *g);

descriptor grid_describe(const grid *g, const matrix *whole);

/* The shape of this rank's share, by columns. It has no memory yet. */
matrix grid_share(const grid *g, const matrix *whole);

/* Whether ScaLAPACK's 32-bit integers can hold it, once it is of this type. */
status grid_check_limits(const grid *g, const matrix *whole, element_type type, failure *error);

#endif
