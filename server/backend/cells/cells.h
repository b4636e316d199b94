/* What each cell primitive does to cell (i, j). These are what a vendor's library lacks, or
 * computes unlike the reference. */
#ifndef SERVER_BACKEND_CELLS_CELLS_H
#define SERVER_BACKEND_CELLS_CELLS_H

#include "server/backend/cells/convert.h"
#include "server/backend/cells/givens.h"
#include "server/backend/cells/quaternion.h"
#include "server/backend/cells/random.h"

/* (x, y) = (h11 x + h12 y, h21 x + h22 y). */
CELL void rotate(char *x, char *y, element_type type, double h11, double h12, double h21,
                 double h22)
{
    const scalar old_x = load(x, type), old_y = load(y, type);
    store(y, type, plus(scaled(h21, old_x), scaled(h22, old_y)));
    store(x, type, plus(scaled(h11, old_x), scaled(h12, old_y)));
}

/* param[0] says which entries of the matrix are implied, and are not to be read. */
CELL void rotate_modified(const void *param, char *x, char *y, element_type type)
{
    const double flag = load_part(param, 0, type);
    const bool has_diagonal = flag != 0, has_corners = flag <= 0;
    if (flag != -2)
        rotate(x, y, type, has_diagonal ? load_part(param, 1, type) : 1,
               has_corners ? load_part(param, 3, type) : 1,
               has_corners ? load_part(param, 2, type) : -1,
               has_diagonal ? load_part(param, 4, type) : 1);
}

/* Copies bits, so that a signalling NaN stays as it is. */
CELL void exchange(char *x, char *y, element_type type, bool both_ways)
{
    for (int i = 0; i < type_bytes(type) / 4; i++) {
        const uint32_t held = ((uint32_t *)x)[i];
        if (both_ways)
            ((uint32_t *)x)[i] = ((uint32_t *)y)[i];
        ((uint32_t *)y)[i] = held;
    }
}

CELL void pair_cell(const primitive *p, int64_t j, element_type type)
{
    char *x = vector_at(p, 0, p->n, j, type), *y = vector_at(p, 1, p->n, j, type);
    if (p->op == OP_COPY || p->op == OP_SWAP)
        exchange(x, y, type, p->op == OP_SWAP);
    else if (p->op == OP_ROT)
        rotate(x, y, type, p->alpha.re, p->beta.re, -p->beta.re, p->alpha.re);
    else if (p->op == OP_ROTM)
        rotate_modified(p->arrays[2], x, y, type);
    else if (p->op == OP_AXPY)
        store(y, type, plus(times(p->alpha, load(x, type), type), load(y, type)));
    else if (scalar_is(p->beta, 0))
        store(y, type, times(p->alpha, load(x, type), type));
    else
        store(y, type,
              plus(times(p->alpha, load(x, type), type), times(p->beta, load(y, type), type)));
}

CELL void store_masked(const primitive *p, char *to, int64_t i, int64_t j, element_type type,
                       scalar value)
{
    const bool on_diagonal = p->real_diagonal && (i - j == p->only.low || i - j == p->only.high);
    store(to, type, make_scalar(value.re, on_diagonal ? 0 : value.im));
}

/* OP_SCALE is a true multiplication, so 0 times NaN is NaN. */
CELL void map_cell(const primitive *p, int64_t i, int64_t j, element_type type)
{
    char *a = matrix_at(p, 0, TRANS_NONE, i, j, type);
    store_masked(p, a, i, j, type,
                 p->op == OP_FILL         ? p->alpha
                 : p->op == OP_SCALE      ? times(p->alpha, load(a, type), type)
                 : p->op == OP_SCALE_REAL ? scaled(p->alpha.re, load(a, type))
                                          : conjugated(load(a, type)));
}

CELL char *updated_at(const primitive *p, int64_t i, int64_t j, element_type type)
{
    if (!p->packed)
        return matrix_at(p, 2, TRANS_NONE, i, j, type);
    const int64_t column = p->uplo == UPLO_UPPER ? j * (j + 1) / 2 : j * (2 * p->n - j - 1) / 2;
    return (char *)p->arrays[2] + (column + i) * type_bytes(type);
}

/* c += alpha a op(b), where OP_SYR has a for b too, and OP_SYR2 adds the conjugate transpose. As in
 * the reference, a column whose factors are zero is left alone. */
CELL void update_cell(const primitive *p, int64_t i, int64_t j, element_type type)
{
    const scalar y_j = vector_load(p, p->op == OP_SYR ? 0 : 1, p->n, j, type);
    const scalar x_j = p->op == OP_SYR2 ? vector_load(p, 0, p->n, j, type) : y_j;
    char *c = updated_at(p, i, j, type);
    scalar sum = load(c, type);
    if (!scalar_is(y_j, 0) || !scalar_is(x_j, 0)) {
        const scalar factor =
            times(p->alpha, p->trans_b == TRANS_CONJ ? conjugated(y_j) : y_j, type);
        sum = plus(sum, times(vector_load(p, 0, p->m, i, type), factor, type));
        if (p->op == OP_SYR2)
            sum = plus(sum, times(vector_load(p, 1, p->m, i, type),
                                  conjugated(times(p->alpha, x_j, type)), type));
    }
    store_masked(p, c, i, j, type, sum);
}

/* A factor of 1 copies, which keeps a complex infinity as it is. */
CELL scalar term(const primitive *p, int array, scalar factor, int64_t i, int64_t j,
                 element_type type)
{
    const scalar value = matrix_load(p, array, array == 0 ? p->trans_a : p->trans_b, i, j, type);
    return scalar_is(factor, 1) ? value : times(factor, value, type);
}

CELL scalar combined(const primitive *p, int64_t i, int64_t j, element_type type)
{
    const scalar one = {1, 0};
    if (p->op == OP_HADAMARD)
        return times(term(p, 0, p->alpha, i, j, type), term(p, 1, one, i, j, type), type);
    if (p->op == OP_DGMM)
        return times(term(p, 0, one, i, j, type),
                     p->side == SIDE_LEFT ? vector_load(p, 1, p->m, i, type)
                                          : vector_load(p, 1, p->n, j, type),
                     type);
    const scalar first = p->arrays[0] ? term(p, 0, p->alpha, i, j, type) : make_scalar(0, 0);
    return p->arrays[1] ? plus(first, term(p, 1, p->beta, i, j, type)) : first;
}

CELL void common_cell(const primitive *p, int64_t i, int64_t j, element_type type)
{
    if (!mask_has(p->only, i, j))
        return;
    if (p->op <= OP_ROTM)
        pair_cell(p, j, type);
    else if (p->op <= OP_CONJUGATE)
        map_cell(p, i, j, type);
    else if (p->op <= OP_SYR2)
        update_cell(p, i, j, type);
    else
        store(matrix_at(p, 2, TRANS_NONE, i, j, type), type, combined(p, i, j, type));
}

CELL void rare_cell(const primitive *p, int64_t i, int64_t j, element_type type)
{
    if (p->op == OP_CONVERT)
        convert_cell(p, i, j);
    else if (p->op <= OP_NORMAL)
        random_cell(p, i, j, type);
    else if (p->op == OP_ROTG)
        rotg_cell(p, type);
    else if (p->op == OP_ROTMG)
        rotmg_cell(p, type);
    else
        quaternion_cell(p, i, j, type);
}

#endif
