#include "server/plan/builder.h"

#include <assert.h>
#include <string.h>

/* Long columns start on this boundary, which cuBLAS's fastest kernels want. */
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
    assert(p->workspace_bytes <= limits.budget_bytes);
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
    const bool is_running_result = array == 2 && primitive_is_reduction(&p->problem.whole);
    return !p->operands[v->operand].resident || v->conjugated || is_running_result ||
           builder_extent(p, array)->region.ld > MAX_PRIMITIVE_EXTENT;
}

static rect stored_part(const plan *p, int array, rect part)
{
    const view *v = &p->problem.views[array];
    if (v->repeated)
        return (rect){0, 1, 0, 1};
    if (v->transposed)
        part = (rect){part.col, part.cols, part.row, part.rows};
    if (v->reversed)
        part.col = builder_extent(p, array)->region.cols - part.col - part.cols;
    return part;
}

static int64_t tile_ld(const plan *p, int array, int64_t stored_rows)
{
    const int64_t element_bytes = builder_extent(p, array)->region.element_bytes;
    if (p->problem.form != FORM_PRODUCT || stored_rows * element_bytes < LONG_COLUMN_BYTES)
        return stored_rows;
    return round_up(stored_rows, COLUMN_ALIGNMENT_BYTES / element_bytes);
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

static place place_of(const plan *p, int array, rect stored)
{
    const tile *t = &p->rotations[array].tile;
    place out = t->origin;
    out.offset_bytes += (stored.row - t->held.row + (stored.col - t->held.col) * out.ld) *
                        builder_extent(p, array)->region.element_bytes;
    return out;
}

static step *add_step(plan *p, queue_id queue)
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
    step *s = add_step(p, queue);
    s->move.operand = p->problem.views[array].operand;
    s->move.part = stored_part(p, array, part);
    s->move.place = place_of(p, tile_array, s->move.part);
}

static void conjugate(plan *p, int array, rect part)
{
    const rect stored = stored_part(p, array, part);
    step *s = add_step(p, QUEUE_RUN);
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

void builder_store(plan *p, int array, rect part, bool joins_next)
{
    if (!builder_travels(p, array) || !builder_extent(p, array)->written)
        return;
    if (p->problem.views[array].conjugated)
        conjugate(p, array, part);
    builder_move(p, QUEUE_DOWN, array, part, array);
    p->steps[QUEUE_DOWN][(p->made[QUEUE_DOWN] - 1) % PLAN_WINDOW].move.joins_next = joins_next;
}

void builder_run(plan *p, const primitive *primitive, const rect parts[PRIMITIVE_ARRAYS])
{
    step *s = add_step(p, QUEUE_RUN);
    s->run.primitive = *primitive;
    for (int array = 0; array < PRIMITIVE_ARRAYS; array++) {
        const view *v = &p->problem.views[array];
        if (v->operand == NO_OPERAND)
            continue;
        const place where = place_of(p, array, stored_part(p, array, parts[array]));
        s->run.places[array] = where;
        s->run.primitive.strides[array] = v->repeated ? 0 : v->reversed ? -where.ld : where.ld;
    }
}
