#include "client/formats/sparse.h"

#include <math.h>

status sparse_allocate(const source *s, encoding values, matrix *m)
{
    m->dimensions = 2;
    m->encoding = encoding_of(matrix_type(&(matrix){.encoding = values}));
    return source_allocate(s, 0, 0, m);
}

/* Adding to 0 would lose the sign of -0. */
void sparse_add(const matrix *m, int64_t row, int64_t col, double re, double im)
{
    const double old_re = matrix_get(m, row, col, 0), old_im = matrix_get(m, row, col, 1);
    matrix_set(m, row, col,
               (double[]){old_re == 0 ? re : old_re + re, old_im == 0 ? im : old_im + im});
}

/* Returns the whole number at this place, or -1 if there is none from 0 to before `end`. */
static int64_t index_at(const matrix *indices, int64_t at, int64_t end)
{
    double value = -1;
    if (at < matrix_count(indices))
        matrix_decode(indices, at, 1, 1, &value);
    return value >= 0 && value < (double)end && value == floor(value) ? (int64_t)value : -1;
}

static status refuse(const source *s, const matrix *m)
{
    return source_fail(s, 0,
                       "it is damaged: its sparse indices do not fit its values and its shape, %s",
                       format_shape(m).text);
}

static void add_block(const compressed_arrays *from, int64_t entry, int64_t row, int64_t col,
                      const matrix *m)
{
    const int64_t size = from->block_rows * from->block_cols;
    for (int64_t i = 0; i < size; i++) {
        double value[2];
        matrix_decode(from->values, entry * size + i, 1, 2, value);
        if (from->imaginary)
            matrix_decode(from->imaginary, entry * size + i, 1, 1, &value[1]);
        sparse_add(m, row * from->block_rows + i / from->block_cols,
                   col * from->block_cols + i % from->block_cols, value[0], value[1]);
    }
}

status sparse_fill_compressed(const source *s, const compressed_arrays *from, const matrix *m)
{
    if (matrix_count(m) == 0)
        return STATUS_OK;
    if (from->block_rows < 1 || from->block_cols < 1 || m->rows % from->block_rows != 0 ||
        m->cols % from->block_cols != 0)
        return refuse(s, m);
    const int64_t rows = m->rows / from->block_rows, cols = m->cols / from->block_cols;
    const int64_t runs = from->by_rows ? rows : cols, length = from->by_rows ? cols : rows;
    const int64_t entries = matrix_count(from->values) / (from->block_rows * from->block_cols);
    if (matrix_count(from->starts) != runs + 1 || index_at(from->starts, 0, 1) != 0)
        return refuse(s, m);
    for (int64_t run = 0, entry = 0; run < runs; run++) {
        const int64_t end = index_at(from->starts, run + 1, entries + 1);
        if (end < entry)
            return refuse(s, m);
        for (; entry < end; entry++) {
            const int64_t index = index_at(from->indices, entry, length);
            if (index < 0)
                return refuse(s, m);
            add_block(from, entry, from->by_rows ? run : index, from->by_rows ? index : run, m);
        }
    }
    return STATUS_OK;
}

status sparse_fill_coordinates(const source *s, const matrix *rows, const matrix *cols,
                               const matrix *values, const matrix *m)
{
    if (matrix_count(rows) != matrix_count(values) || matrix_count(cols) != matrix_count(values))
        return refuse(s, m);
    for (int64_t i = 0; i < matrix_count(values); i++) {
        const int64_t row = index_at(rows, i, m->rows), col = index_at(cols, i, m->cols);
        double value[2];
        if (row < 0 || col < 0)
            return refuse(s, m);
        matrix_decode(values, i, 1, 2, value);
        sparse_add(m, row, col, value[0], value[1]);
    }
    return STATUS_OK;
}

status sparse_fill_diagonals(const source *s, const matrix *offsets, const matrix *values,
                             const matrix *m)
{
    if (matrix_count(offsets) != values->rows)
        return refuse(s, m);
    for (int64_t i = 0; i < values->rows; i++) {
        double offset;
        matrix_decode(offsets, i, 1, 1, &offset);
        if (offset != floor(offset))
            return refuse(s, m);
        for (int64_t col = 0; col < min64(values->cols, m->cols); col++) {
            const double row = (double)col - offset;
            if (row >= 0 && row < (double)m->rows)
                sparse_add(m, (int64_t)row, col, matrix_get(values, i, col, 0),
                           matrix_get(values, i, col, 1));
        }
    }
    return STATUS_OK;
}
