/* Plans a routine on views. Its operands are resident, so there is nothing to move. It is only cut
 * into blocks, so that no launch takes long, and so that a sort's workspace fits the budget. */
#include "server/plan/builder.h"

#include <stdlib.h>

enum { WARP_THREADS = 32 };

/* One element takes at most about as long as this many flops of a product. */
static int64_t flops_per_element(const primitive *p)
{
    const bool only_streams = p->op == OP_MAP ? !(map_traits((map_function)p->function) & IS_COSTLY)
                                              : p->op == OP_REDUCE || p->op == OP_WHERE;
    return only_streams ? 1024 : 4096;
}

static int64_t size_along(const primitive *p, int axis)
{
    return axis == 0 ? p->m : axis == 1 ? p->n : p->k;
}

/* Reducing a matrix's columns a few at a time would read most of each cache line in vain. These
 * columns are distinct memory, so the quota bounds the time that they take. */
static int64_t least_columns(const primitive *p)
{
    const int64_t across = labs(p->view_strides[0][1]), along = labs(p->view_strides[0][2]);
    const bool keeps_lines = p->op == OP_REDUCE || p->op == OP_SCAN;
    return keeps_lines && across > 0 ? clamp64(along / across, 1, WARP_THREADS) : 1;
}

static int64_t most_elements(const plan *p)
{
    int64_t most = max64(p->limits.max_untiled_flops / flops_per_element(&p->problem.whole), 1);
    most = min64(most, MAX_PRIMITIVE_EXTENT);
    while (p->problem.whole.op == OP_ARGSORT && most > 1 &&
           sort_workspace_bytes(most) > p->limits.budget_bytes)
        most /= 2;
    return most;
}

static place place_of_block(const plan *p, int array)
{
    int64_t offset = p->problem.origins[array];
    for (int axis = 0; axis < VIEW_AXES; axis++)
        offset += p->blocks.corner[axis] * p->problem.whole.view_strides[array][axis];
    return (place){p->problem.views[array].operand,
                   offset * builder_extent(p, array)->region.element_bytes, 1};
}

static bool extend_views(plan *p)
{
    const primitive *whole = &p->problem.whole;
    int64_t *corner = p->blocks.corner;
    const int64_t *block = p->blocks.block;
    step *s = builder_add_step(p, QUEUE_RUN);
    s->run.primitive = *whole;
    s->run.primitive.m = min64(block[0], whole->m - corner[0]);
    s->run.primitive.n = min64(block[1], whole->n - corner[1]);
    s->run.primitive.k = min64(block[2], whole->k - corner[2]);
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++)
        if (p->problem.views[array].operand != NO_OPERAND)
            s->run.places[array] = place_of_block(p, array);
    if (whole->op == OP_ARGSORT)
        s->run.places[2] = (place){IN_WORKSPACE, 0, 1};
    for (int axis = VIEW_AXES - 1; axis >= 0; axis--) {
        corner[axis] += block[axis];
        if (corner[axis] < size_along(whole, axis))
            return true;
        corner[axis] = 0;
    }
    return false;
}

void plan_views(plan *p)
{
    const primitive *whole = &p->problem.whole;
    const int64_t most = most_elements(p);
    int64_t *block = p->blocks.block;
    block[2] = primitive_has(whole, TRAIT_WHOLE_AXIS) ? whole->k : min64(whole->k, most);
    block[1] = min64(whole->n, max64(most / block[2], least_columns(whole)));
    block[0] = clamp64(most / block[2] / block[1], 1, whole->m);
    if (whole->op == OP_ARGSORT)
        p->workspace_bytes = sort_workspace_bytes(block[0] * block[1] * block[2]);
    p->extend = extend_views;
}
