/* Makes dense matrices from the arrays in which MATLAB and SciPy keep sparse ones. Every index is
 * checked, and entries with the same coordinates are summed. The arrays are vectors in any
 * encoding. As for every reader, source.h says who owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_SPARSE_H
#define CLIENT_FORMATS_SPARSE_H

#include "client/formats/source.h"

/* Gives `m`, whose shape is set, zeroed memory in a type that can hold values of this encoding. */
status sparse_allocate(const source *s, encoding values, matrix *m);

/* Adds to one element. The indices are from 0. */
void sparse_add(const matrix *m, int64_t row, int64_t col, double re, double im);

typedef struct {
    bool by_rows; /* Otherwise the columns are compressed. */
    int64_t block_rows, block_cols;
    const matrix *starts, *indices, *values;
    const matrix *imaginary; /* These parts are NULL unless they are kept apart from the values. */
} compressed_arrays;

/* These fill a matrix that `sparse_allocate` has prepared. */
status sparse_fill_compressed(const source *s, const compressed_arrays *from, const matrix *m);
status sparse_fill_coordinates(const source *s, const matrix *rows, const matrix *cols,
                               const matrix *values, const matrix *m);
/* Row i of `values` is the diagonal that `offsets` gives, with each value in its own column. */
status sparse_fill_diagonals(const source *s, const matrix *offsets, const matrix *values,
                             const matrix *m);

#endif
