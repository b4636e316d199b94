#include "server/plan/builder.h"

#include <assert.h>
#include <string.h>

enum { COLUMN_ALIGNMENT_BYTES = 128, LONG_COLUMN_BYTES = 2048 };

void plan_init(plan *p, const problem *problem, const plan_operand operands[MAX_OPERANDS],
               plan_limits limits)
{
    assert(limits.budget_bytes >= MIN_BUDGET_BYTES);
    memset(p, 0, offsetof(plan, steps));
    p->problem = *problem;
    memcpy(p->operands, operands, sizeof p->operands);
    p->limits = limits;
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++) {
        const int index = problem->views[array].operand;
        if (index != NO_OPERAND && !builder_travels(p, array)) {
            const region *r = &operands[index].extent.region;
            p->rotations[array].tile = (tile){{index, 0, r->ld}, region_whole(r)};
        }
    }
    if (problem->form == FORM_PRODUCT)
        plan_product(p);
    else if (problem->form == FORM_SWEEP)
        plan_sweep(p);
    else if (problem->form == FORM_WHOLE)
        plan_whole(p);
    assert(p->workspace_bytes <= limits.budget_bytes || problem->form == FORM_WHOLE);
}

static bool has_room(const plan *p)
{
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        if (p->made[queue] - p->taken[queue] > PLAN_WINDOW - MAX_STEPS_PER_EXTENSION)
            return false;
    return true;
}

const step *plan_peek(plan *p, queue_id queue)
{
    while (p->extend && p->taken[queue] == p->made[queue] && has_room(p))
        if (!p->extend(p))
            p->extend = NULL;
    return p->taken[queue] < p->made[queue] ? &p->steps[queue][p->taken[queue] % PLAN_WINDOW]
                                            : NULL;
}

void plan_take(plan *p, queue_id queue)
{
    p->taken[queue]++;
}

bool plan_is_finished(const plan *p)
{
    return !p->extend && memcmp(p->made, p->taken, sizeof p->made) == 0;
}

const extent *builder_extent(const plan *p, int array)
{
    return &p->operands[p->problem.views[array].operand].extent;
}

bool builder_travels(const plan *p, int array)
{
    const view *v = &p->problem.views[array];
    if (v->operand == NO_OPERAND)
        return false;
    const region *r = &builder_extent(p, array)->region;
    const bool is_running_result = array == 2 && primitive_is_reduction(&p->problem.whole);
    /* gemmt computes whole rectangles, of which only the triangle may go back. */
    const bool would_spill = p->problem.form == FORM_PRODUCT && r->only.slope != 0;
    const bool is_uneven =
        p->problem.form == FORM_SWEEP && r->plane_stride != r->plane_cols * r->ld;
    return !p->operands[v->operand].resident || v->conjugated || is_running_result || would_spill ||
           is_uneven || r->ld > MAX_PRIMITIVE_EXTENT / 4;
}

static rect stored_part(const plan *p, int array, rect part)
{
    const view *v = &p->problem.views[array];
    if (v->repeated)
        return (rect){0, 1, 0, 1};
    if (v->constant)
        return region_whole(&builder_extent(p, array)->region);
    if (v->transposed)
        part = rect_transposed(part);
    if (v->spread)
        part = (rect){0, 1, part.col, part.cols};
    if (v->reversed)
        part.col = builder_extent(p, array)->region.cols - part.col - part.cols;
    return part;
}

int64_t builder_aligned_ld(int64_t rows, int64_t element_bytes)
{
    return rows * element_bytes < LONG_COLUMN_BYTES
               ? rows
               : round_up(rows, COLUMN_ALIGNMENT_BYTES / element_bytes);
}

static int64_t tile_ld(const plan *p, int array, int64_t stored_rows)
{
    return p->problem.form == FORM_SWEEP
               ? stored_rows
               : builder_aligned_ld(stored_rows, builder_extent(p, array)->region.element_bytes);
}

int64_t builder_tile_bytes(const plan *p, int array, int64_t rows, int64_t cols)
{
    const rect stored = stored_part(p, array, (rect){0, rows, 0, cols});
    return round_up(tile_ld(p, array, stored.rows) * stored.cols *
                        builder_extent(p, array)->region.element_bytes,
                    WORKSPACE_ALIGNMENT_BYTES);
}

void builder_reserve(plan *p, int array, int count, int64_t buffer_bytes)
{
    assert(count <= MAX_ROTATION);
    p->rotations[array] = (rotation){.count = count,
                                     .current = -1,
                                     .offset_bytes = p->workspace_bytes,
                                     .buffer_bytes = buffer_bytes};
    p->workspace_bytes += count * buffer_bytes;
}

bool builder_open_tile(plan *p, int array, rect part)
{
    rotation *r = &p->rotations[array];
    if (r->count == 0)
        return false;
    const rect held = stored_part(p, array, part);
    if (memcmp(&held, &r->tile.held, sizeof held) == 0)
        return false;
    if (r->current >= 0) {
        int64_t *free_after = r->free_after[r->current];
        free_after[QUEUE_RUN] = p->made[QUEUE_RUN];
        if (builder_extent(p, array)->written || p->problem.whole.op == OP_MOVE)
            free_after[QUEUE_DOWN] = p->made[QUEUE_DOWN];
    }
    r->current = (r->current + 1) % r->count;
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        p->fence[queue] = max64(p->fence[queue], r->free_after[r->current][queue]);
    r->tile = (tile){{IN_WORKSPACE, r->offset_bytes + r->current * r->buffer_bytes,
                      tile_ld(p, array, held.rows)},
                     held};
    return true;
}

/* How the view's tile lies on the device. */
static region layout_of(const plan *p, int array)
{
    region r = builder_extent(p, array)->region;
    const place *origin = &p->rotations[array].tile.origin;
    r.ld = origin->ld;
    r.plane_stride = origin->operand == IN_WORKSPACE ? r.plane_cols * r.ld : r.plane_stride;
    return r;
}

static place place_of(const plan *p, int array, rect stored)
{
    const tile *t = &p->rotations[array].tile;
    const region layout = layout_of(p, array);
    place out = t->origin;
    out.offset_bytes +=
        region_offset_bytes(&layout, stored) - region_offset_bytes(&layout, t->held);
    return out;
}

place builder_place(const plan *p, int array, rect part)
{
    return place_of(p, array, stored_part(p, array, part));
}

step *builder_add_step(plan *p, queue_id queue)
{
    assert(p->made[queue] - p->taken[queue] < PLAN_WINDOW);
    step *s = &p->steps[queue][p->made[queue]++ % PLAN_WINDOW];
    *s = (step){0};
    for (queue_id other = 0; other < QUEUE_COUNT; other++)
        if (other != queue)
            s->after[other] = other < queue ? p->made[other] : p->fence[other];
    return s;
}

void builder_move(plan *p, queue_id queue, int array, rect part, int tile_array)
{
    step *s = builder_add_step(p, queue);
    s->move.operand = p->problem.views[array].operand;
    s->move.part = stored_part(p, array, part);
    s->move.place = place_of(p, tile_array, s->move.part);
}

static void conjugate(plan *p, int array, rect part)
{
    const rect stored = stored_part(p, array, part);
    step *s = builder_add_step(p, QUEUE_RUN);
    s->run.places[0] = place_of(p, array, stored);
    s->run.primitive = (primitive){.op = OP_CONJUGATE,
                                   .type = p->problem.whole.type,
                                   .m = stored.rows,
                                   .n = stored.cols,
                                   .strides = {s->run.places[0].ld}};
}

void builder_load(plan *p, int array, rect part)
{
    if (!builder_travels(p, array) || !builder_extent(p, array)->read)
        return;
    builder_move(p, QUEUE_UP, array, part, array);
    if (p->problem.views[array].conjugated)
        conjugate(p, array, part);
}

void builder_store(plan *p, int array, rect part, download_units units)
{
    if (!builder_travels(p, array) || !builder_extent(p, array)->written)
        return;
    if (p->problem.views[array].conjugated)
        conjugate(p, array, part);
    builder_move(p, QUEUE_DOWN, array, part, array);
    p->steps[QUEUE_DOWN][(p->made[QUEUE_DOWN] - 1) % PLAN_WINDOW].move.units = units;
}

void builder_run(plan *p, const primitive *primitive, const rect parts[PRIMITIVE_ARRAYS])
{
    step *s = builder_add_step(p, QUEUE_RUN);
    s->run.primitive = *primitive;
    s->run.primitive.m *= p->problem.reals_each;
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++) {
        const view *v = &p->problem.views[array];
        if (v->operand == NO_OPERAND)
            continue;
        const place where = builder_place(p, array, parts[array]);
        s->run.primitive.batch_strides[array] = layout_of(p, array).plane_stride;
        s->run.places[array] = where;
        s->run.primitive.strides[array] = v->repeated   ? 0
                                          : v->reversed ? -where.ld
                                                        : where.ld * p->problem.reals_each;
    }
}
