/* These loops look at the type for each element. A copy of them for each of the thirteen types
 * would be faster, but speed is the GPU's job. */
#include "server/backend/cpu/views.h"

#include "server/backend/views/reduce.h"

#include <stdlib.h>

/* Sums are taken pairwise down to runs of this length, so that rounding errors grow slowly. */
enum { SERIAL_LENGTH = 32 };

static void map_row(const primitive *p, int64_t i, int64_t j)
{
    const map_function function = (map_function)p->function;
    const bool is_costly = map_traits(function) & IS_COSTLY;
    for (int64_t k = 0; k < p->k; k++) {
        const number x = map_input(p, 0, i, j, k, p->type), y = map_input(p, 1, i, j, k, p->type);
        map_output(p, i, j, k, map_value(function, is_costly, x, y, p->type), p->type);
    }
}

static void cast_row(const primitive *p, int64_t i, int64_t j)
{
    for (int64_t k = 0; k < p->k; k++)
        cast_output(p, i, j, k, view_load(p, 0, i, j, k, p->type), p->type);
}

static void where_row(const primitive *p, int64_t i, int64_t j)
{
    for (int64_t k = 0; k < p->k; k++)
        view_store(p, 3, i, j, k, p->type, where_input(p, i, j, k, p->type));
}

static void gather_row(const primitive *p, int64_t i, int64_t j)
{
    for (int64_t k = 0; k < p->k; k++)
        view_store(p, 2, i, j, k, p->type, gather_input(p, i, j, k, p->type));
}

static void scatter_row(const primitive *p, int64_t i, int64_t j)
{
    for (int64_t k = 0; k < p->k; k++)
        scatter_output(p, i, j, k, view_load(p, 0, i, j, k, p->type), p->type);
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the range
static partial reduce_range(const primitive *p, int64_t i, int64_t j, int64_t start, int64_t end)
{
    const reduction which = (reduction)p->function;
    if (end - start > SERIAL_LENGTH) {
        const int64_t middle = start + (end - start) / 2;
        return partial_combine(which, reduce_range(p, i, j, start, middle),
                               reduce_range(p, i, j, middle, end), p->type);
    }
    partial result = {0};
    for (int64_t k = start; k < end; k++) {
        const partial one = partial_of_element(p, which, i, j, k, p->type);
        result = k == start ? one : partial_combine(which, result, one, p->type);
    }
    return result;
}

static void reduce_row(const primitive *p, int64_t i, int64_t j)
{
    reduce_output(p, (reduction)p->function, i, j, reduce_range(p, i, j, 0, p->k), p->type);
}

static void scan_row(const primitive *p, int64_t i, int64_t j)
{
    number total = {0};
    for (int64_t k = 0; k < p->k; k++) {
        const number x = view_load(p, 0, i, j, k, p->type);
        total = k == 0 ? x : scan_combine(p, total, x, p->type);
        view_store(p, 1, i, j, k, p->type_b, total);
    }
}

typedef struct {
    uint64_t key, position;
} sorted;

static int by_key_and_position(const void *left, const void *right)
{
    const sorted *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->position > b->position) - (a->position < b->position);
}

static void sort_row(const primitive *p, int64_t i, int64_t j)
{
    sorted *all = p->arrays[2];
    for (int64_t k = 0; k < p->k; k++)
        all[k] = (sorted){sort_key(p, i, j, k), (uint64_t)k};
    qsort(all, (size_t)p->k, sizeof *all, by_key_and_position);
    for (int64_t k = 0; k < p->k; k++)
        view_store(p, 1, i, j, k, TYPE_I64, number_from_integer(all[k].position));
}

void cpu_views_run(const primitive *p)
{
    static void (*const by_op[])(const primitive *, int64_t,
                                 int64_t) = {[OP_MAP] = map_row,
                                             [OP_CAST] = cast_row,
                                             [OP_WHERE] = where_row,
                                             [OP_VIEW_GATHER] = gather_row,
                                             [OP_VIEW_SCATTER] = scatter_row,
                                             [OP_REDUCE] = reduce_row,
                                             [OP_SCAN] = scan_row,
                                             [OP_ARGSORT] = sort_row};
    for (int64_t i = 0; i < p->m; i++)
        for (int64_t j = 0; j < p->n; j++)
            by_op[p->op](p, i, j);
}
