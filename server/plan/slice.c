#include "server/plan/slice.h"

#include <math.h>

/* A product that is less than this many edges deep spends its time on reading and writing C. */
enum { LEAST_DEPTH_EDGES = 4 };

static bool is_product(const primitive *p)
{
    return p->op == OP_GEMM && p->batch == 1;
}

static bool is_triangular(const primitive *p)
{
    return p->op == OP_TRSM || p->op == OP_TRMM;
}

/* Gives the length of the next of some equal parts of `rest`, each of about `wanted`. */
static int64_t part_length(int64_t rest, double wanted, slice_limits limits)
{
    const double most = fmin(fmax(wanted, (double)limits.edge), (double)limits.size);
    const int64_t parts = (int64_t)ceil((double)rest / most);
    return min64(rest, round_up(divide_up(rest, max64(parts, 1)), limits.edge));
}

static double most_terms(const primitive *p, slice_limits limits)
{
    return limits.flops / (type_is_complex(p->type) ? 8 : 2);
}

/* The slices cover C in bands of columns, and do so once for each part of the depth. */
static void advance_in_product(const primitive *p, slice_limits limits, slice_position *at)
{
    rect *part = &at->part;
    const double terms = most_terms(p, limits), edge = (double)limits.edge;
    const double least_area = fmin(SQUARES_A_WAVE * edge * edge, (double)p->m * (double)p->n);
    if (at->depth == 0 || rect_ends_with((rect){0, p->m, 0, p->n}, *part)) {
        at->depth_start += at->depth;
        at->depth = part_length(p->k - at->depth_start,
                                fmax(terms / least_area, LEAST_DEPTH_EDGES * edge), limits);
        *part = (rect){.row = p->m};
    }
    const double area = fmax(terms / (double)at->depth, least_area);
    part->row += part->rows;
    if (part->row == p->m) {
        part->row = 0;
        part->col += part->cols;
        part->cols = part_length(p->n - part->col, fmax(sqrt(area), area / (double)p->m), limits);
    }
    part->rows = part_length(p->m - part->row, area / (double)part->cols, limits);
}

/* Each slice has some of the right-hand sides. */
static void advance_in_triangular(const primitive *p, slice_limits limits, slice_position *at)
{
    const bool is_left = p->side == SIDE_LEFT;
    const rect last = is_left ? at->part : rect_transposed(at->part);
    const int64_t start = last.col + last.cols, rest = (is_left ? p->n : p->m) - start;
    const double wanted = most_terms(p, limits) / (double)p->k / (double)p->k;
    const rect part = {0, p->k, start, part_length(rest, wanted, limits)};
    *at = (slice_position){is_left ? part : rect_transposed(part), 0, p->k};
}

static void *element_at(const primitive *p, int array, int trans, int64_t row, int64_t col,
                        element_type type)
{
    const int64_t ld = p->strides[array];
    return (char *)p->arrays[array] +
           (trans == TRANS_NONE ? row + col * ld : col + row * ld) * type_bytes(type);
}

primitive slice_next(const primitive *whole, slice_limits limits, slice_position *at)
{
    primitive slice = *whole;
    if (!is_product(whole) && !is_triangular(whole))
        return slice;
    (is_product(whole) ? advance_in_product : advance_in_triangular)(whole, limits, at);
    const int64_t row = at->part.row, col = at->part.col, start = at->depth_start;
    const int output = is_product(whole) ? 2 : 1;
    slice.m = at->part.rows;
    slice.n = at->part.cols;
    slice.k = at->depth;
    slice.arrays[output] = element_at(whole, output, TRANS_NONE, row, col, whole->type);
    if (is_product(whole)) {
        slice.arrays[0] = element_at(whole, 0, whole->trans_a, row, start, whole->type_a);
        slice.arrays[1] = element_at(whole, 1, whole->trans_b, start, col, whole->type_a);
        slice.beta = start == 0 ? whole->beta : (scalar){1, 0};
    }
    return slice;
}

bool slice_is_last(const primitive *whole, const slice_position *at)
{
    return at->depth == 0 || (at->depth_start + at->depth == whole->k &&
                              rect_ends_with((rect){0, whole->m, 0, whole->n}, at->part));
}
