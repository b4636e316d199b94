/* An ordinary ScaLAPACK program, which knows nothing of gpublas.
 *
 *   pdgemm SIZE CALLS
 *
 * It prints the milliseconds of each call, and fails if a result is wrong. With PDGEMM_UNCHECKED
 * set it checks nothing, for timing ScaLAPACK over a BLAS that does nothing. */
#include "client/mpi/scalapack.h"

#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS_EACH = 8 };

static int grid_rows, grid_cols, own_row, own_col, block, size;

/* Small integers, so that results are exact. */
static double entry(int matrix, int64_t row, int64_t col)
{
    const uint64_t mixed = (uint64_t)((row * size + col) * 2 + matrix + 1) * 0x9e3779b97f4a7c15U;
    return (double)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U >> 60) - 8;
}

static int global_index(int local, int own, int count)
{
    return (local / block * count + own) * block + local % block;
}

static double weight(int col)
{
    return col % 251 + 1;
}

static void sum_over_ranks(double *vector)
{
    MPI_Allreduce(MPI_IN_PLACE, vector, size, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* y = M x, where x is NULL for the weights. */
static void apply(const double *share, int rows, int cols, const double *x, double *y)
{
    for (int j = 0; j < cols; j++) {
        const int col = global_index(j, own_col, grid_cols);
        const double factor = x ? x[col] : weight(col);
        for (int first = 0; first < rows; first += block) {
            double *to = y + global_index(first, own_row, grid_rows) - first;
            for (int i = first; i < rows && i < first + block; i++)
                to[i] += share[(int64_t)j * rows + i] * factor;
        }
    }
    sum_over_ranks(y);
}

static double *allocate(int64_t count)
{
    double *memory = calloc((size_t)count + 1, sizeof *memory);
    if (!memory)
        abort();
    return memory;
}

static bool is_product(double *const shares[3], int rows, int cols)
{
    double *bv = allocate(3 * (int64_t)size), *abv = bv + size, *cv = abv + size;
    apply(shares[1], rows, cols, NULL, bv);
    apply(shares[0], rows, cols, bv, abv);
    apply(shares[2], rows, cols, NULL, cv);
    bool is_same = true;
    for (int i = 0; i < size; i++)
        is_same &= abv[i] == cv[i];
    free(bv);
    return is_same;
}

int main(int argc, char **argv)
{
    const int zero = 0, one = 1;
    int ranks, context, edges[2] = {0, 0};
    if (argc != 3)
        return EXIT_FAILURE;
    MPI_Init(NULL, NULL);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, edges);
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, "Row", edges[1], edges[0]);
    Cblacs_gridinfo(context, &grid_rows, &grid_cols, &own_row, &own_col);
    size = (int)strtol(argv[1], NULL, 10);
    block = (size - 1) / (grid_cols * BLOCKS_EACH) + 1;
    const int rows = numroc_(&size, &block, &own_row, &zero, &grid_rows);
    const int cols = numroc_(&size, &block, &own_col, &zero, &grid_cols);
    const descriptor d = {BLOCK_CYCLIC,       context, size, size, block, block, 0, 0,
                          rows > 0 ? rows : 1};
    const int64_t count = (int64_t)rows * cols;
    double *const shares[3] = {allocate(count), allocate(count), allocate(count)};
    for (int j = 0; j < cols; j++)
        for (int i = 0; i < rows; i++)
            for (int matrix = 0; matrix < 2; matrix++)
                shares[matrix][(int64_t)j * rows + i] =
                    entry(matrix, global_index(i, own_row, grid_rows),
                          global_index(j, own_col, grid_cols));

    bool is_right = true;
    for (long calls = strtol(argv[2], NULL, 10); calls > 0 && is_right; calls--) {
        for (int64_t i = 0; i < count; i++)
            shares[2][i] = NAN;
        MPI_Barrier(MPI_COMM_WORLD);
        const double start_s = MPI_Wtime();
        pdgemm_("N", "N", &size, &size, &size, &(double){1}, shares[0], &one, &one, &d, shares[1],
                &one, &one, &d, &(double){0}, shares[2], &one, &one, &d);
        MPI_Barrier(MPI_COMM_WORLD);
        if (own_row == 0 && own_col == 0)
            printf("%.1f\n", 1e3 * (MPI_Wtime() - start_s));
        is_right = getenv("PDGEMM_UNCHECKED") || is_product(shares, rows, cols);
    }
    if (!is_right)
        fprintf(stderr, "pdgemm: the product is wrong\n");
    for (int matrix = 0; matrix < 3; matrix++)
        free(shares[matrix]);
    Cblacs_gridexit(context);
    MPI_Finalize();
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
