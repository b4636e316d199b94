/* Plans a primitive that has its operands on the device whole. A batch's matrices are independent,
 * so those go in slices, which overlap and need less memory. */
#include "server/plan/builder.h"

enum { SLICES_UNDER_WAY = 3, MOST_SLICES_FOR_OVERLAP = 8 };

static int64_t total_of(const plan *p)
{
    return p->problem.whole.batch;
}

static bool is_sliced(const plan *p, int array)
{
    return builder_extent(p, array)->region.plane_cols != 0;
}

static rect part_of(const plan *p, int array, int64_t start, int64_t length)
{
    if (p->problem.views[array].operand == NO_OPERAND)
        return (rect){0};
    const region *r = &builder_extent(p, array)->region;
    return is_sliced(p, array) ? (rect){0, r->rows, start * r->plane_cols, length * r->plane_cols}
                               : region_whole(r);
}

static int64_t slice_bytes(const plan *p, int array, int64_t length)
{
    if (!builder_needs_transfer(p, array))
        return 0;
    const rect part = part_of(p, array, 0, length);
    return builder_tile_bytes(p, array, part.rows, part.cols);
}

static int buffer_count(const plan *p, int array, int64_t length, int64_t most)
{
    return builder_needs_transfer(p, array) && is_sliced(p, array)
               ? (int)min64(divide_up(total_of(p), length), most)
               : 1;
}

static bool fits(const plan *p, int64_t length, int64_t most_buffers)
{
    int64_t bytes = 0;
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++)
        bytes += buffer_count(p, array, length, most_buffers) * slice_bytes(p, array, length);
    return bytes <= p->limits.budget_bytes && length <= MAX_PRIMITIVE_EXTENT &&
           problem_padded_flops(&p->problem) * (double)length <=
               (double)p->limits.max_untiled_flops * (double)total_of(p);
}

static bool extend_untiled(plan *p)
{
    slice_state *s = &p->slices;
    const int64_t length = min64(s->length, total_of(p) - s->start);
    rect parts[PRIMITIVE_ARRAYS];
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++) {
        parts[array] = part_of(p, array, s->start, length);
        if (builder_open_tile(p, array, parts[array]))
            builder_load(p, array, parts[array]);
    }
    primitive part = p->problem.whole;
    part.batch = length;
    builder_run(p, &part, parts);
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++)
        builder_store(p, array, parts[array], UNITS_ARE_PIECES);
    s->start += length;
    return s->start < total_of(p);
}

/* The vendor's syrk and related routines suit resident operands, where they need no workspace. A
 * batch stays untiled only while each of its products is too small to be worth cutting up. */
bool plan_suits_untiled(const plan *p)
{
    const primitive *w = &p->problem.whole;
    if (!primitive_has(w, TRAIT_LEVEL_3))
        return true;
    if (max64(max64(w->m, w->n), w->k) > MAX_PRIMITIVE_EXTENT / 4)
        return false;
    int64_t bytes = 0;
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++)
        bytes += slice_bytes(p, array, 1);
    return fits(p, 1, 1) && bytes <= (w->op == OP_GEMM ? 4 * p->limits.panel_bytes : 0);
}

void plan_untiled(plan *p)
{
    int64_t moved_bytes = 0;
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++)
        if (builder_needs_transfer(p, array) && is_sliced(p, array))
            moved_bytes += slice_bytes(p, array, total_of(p));
    const int64_t slices =
        clamp64(moved_bytes / (2 * p->limits.panel_bytes), 1, MOST_SLICES_FOR_OVERLAP);
    int64_t length = divide_up(total_of(p), slices);
    while (length > 1 && !fits(p, length, SLICES_UNDER_WAY))
        length = divide_up(length, 2);
    const int64_t most_buffers = fits(p, length, SLICES_UNDER_WAY) ? SLICES_UNDER_WAY : 1;
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++)
        if (builder_needs_transfer(p, array))
            builder_reserve(p, array, buffer_count(p, array, length, most_buffers),
                            slice_bytes(p, array, length));
    p->slices.length = length;
    p->extend = extend_untiled;
}
