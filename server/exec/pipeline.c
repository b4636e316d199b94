#include "server/exec/pipeline.h"

#include "server/device/streams.h"
#include "server/sched/cost_model.h"
#include "server/sched/emulation.h"

#include <assert.h>

enum {
    ROUNDS_PER_TURN = 8,
    /* This is enough to keep a stream busy between turns, and leaves little for other calls to wait
     * behind. */
    MAX_OPS_IN_FLIGHT = 4,
};

#define DIRECT_PIECE_BYTES (32 * MIB)

void pipeline_start(pipeline *pl, stream *const streams[QUEUE_COUNT])
{
    pl->slice = (slice_position){0};
    pl->cancelled = pl->has_written = pl->awaits_client = false;
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        pl->queues[queue] = (op_queue){.stream = streams[queue]};
}

static pipeline_op *op_at(pipeline *pl, queue_id queue, int64_t number)
{
    return &pl->ops[queue][number % MAX_SLOTS];
}

static bool goes_by(const pipeline_op *op, operand_route route)
{
    return op->binding && op->binding->route == route;
}

static char *address_of(const pipeline *pl, place where)
{
    char *base = where.operand == IN_WORKSPACE ? pl->workspace : pl->bindings[where.operand].from;
    return base + where.offset_bytes;
}

/* Whether the queue's first `count` steps have all been begun, and none of them has an op numbered
 * `first_op` or later. */
static bool has_passed(pipeline *pl, queue_id queue, int64_t count, int64_t first_op)
{
    for (int64_t number = first_op; number < pl->queues[queue].begun; number++)
        if (op_at(pl, queue, number)->step < count)
            return false;
    return pl->plan.taken[queue] >= count;
}

/* A step is ready when the steps that it depends on have completed. If they are on its own stream,
 * it is enough that they are launched. */
static bool is_ready(pipeline *pl, queue_id queue, const step *s)
{
    for (queue_id other = 0; other < QUEUE_COUNT; other++) {
        const op_queue *q = &pl->queues[other];
        const bool same_stream = q->stream == pl->queues[queue].stream;
        if (other != queue &&
            !has_passed(pl, other, s->after[other], same_stream ? q->launched : q->completed))
            return false;
    }
    return true;
}

/* Either direction may have all the slots, but only half while the other is waiting for one. */
static int take_slot(pipeline *pl, queue_id queue)
{
    op_queue *q = &pl->queues[queue];
    const op_queue *opposite = &pl->queues[queue == QUEUE_UP ? QUEUE_DOWN : QUEUE_UP];
    const bool yields = opposite->wants_slot && q->slots_held >= pl->staging->slot_count / 2 &&
                        q->slots_held > opposite->slots_held;
    const int slot = yields ? -1 : take_free(&pl->staging->free_slots);
    q->wants_slot = slot < 0;
    q->slots_held += slot >= 0;
    return slot;
}

static void release_slot(pipeline *pl, queue_id queue, const pipeline_op *op)
{
    give_back(&pl->staging->free_slots, op->slot);
    pl->queues[queue].slots_held--;
}

static double launch_estimate_us(const pipeline *pl, const primitive *p)
{
    const op_queue *q = &pl->queues[QUEUE_RUN];
    if (q->stream->class == CLASS_SHORT)
        return q->launched == 0 ? pl->estimate_us : 0;
    return cost_model_launch_us(&pl->device->rates, p);
}

static void count_launch(pipeline *pl, queue_id queue, pipeline_op *op, double estimate_us)
{
    op_queue *q = &pl->queues[queue];
    op->pending_op = (pending_op){
        .owner = pl->owner, .usage = pl->usage, .kind = queue, .estimate_us = (float)estimate_us};
    streams_track(pl->device, q->stream, &op->pending_op);
    q->launched++;
}

/* A step that failed still counts as launched, as a part of it may be on the stream. Only a call
 * that has changed nothing may fail with a status that lets its connection go on. */
static void note_result(pipeline *pl, status result, bool writes_output)
{
    pl->has_written |= writes_output && result != STATUS_UNSUPPORTED;
    if (result == STATUS_OK)
        return;
    pl->cancelled = true;
    pl->error->code = pl->has_written ? STATUS_DEVICE : result;
    pl->awaits_client = pl->staging && pl->error->code != STATUS_DEVICE;
}

static bool is_output(const pipeline *pl, place where)
{
    return where.operand != IN_WORKSPACE && pl->plan.operands[where.operand].extent.written;
}

static primitive next_slice(const pipeline *pl, primitive whole, slice_position *at)
{
    const device *d = pl->device;
    whole.is_emulated =
        pl->emulation_bytes > 0 && whole.op == OP_GEMM && emulation_suits(&d->rates, &whole);
    const slice_limits limits = {
        .flops = cost_model_slice_flops(&d->rates, &whole, fairness_is_shared(&d->fairness)),
        .edge = pl->plan.limits.panel_edge,
        .size = whole.is_emulated ? pl->emulated_size : MAX_PRIMITIVE_EXTENT};
    return slice_next(&whole, limits, at);
}

/* Begins the step's next slice. False if it must wait for memory for its scratch, which comes back
 * as other calls end. */
static bool begin_primitive(pipeline *pl, const step *s)
{
    op_queue *q = &pl->queues[QUEUE_RUN];
    device *d = pl->device;
    primitive whole = s->run.primitive;
    bool writes_output = false;
    for (int i = 0; i < PRIMITIVE_ARRAYS; i++) {
        if (s->run.places[i].ld != 0) {
            whole.arrays[i] = address_of(pl, s->run.places[i]);
            writes_output |= is_output(pl, s->run.places[i]);
        }
    }
    slice_position at = pl->slice;
    primitive p = next_slice(pl, whole, &at);
    const int64_t scratch_bytes = device_scratch_bytes(d, &p);
    const bool has_own_scratch = scratch_bytes > STREAM_SCRATCH_BYTES && !p.is_emulated;
    assert(!p.is_emulated || scratch_bytes <= pl->emulation_bytes);
    p.scratch = p.is_emulated     ? pl->workspace + pl->plan.workspace_bytes - pl->emulation_bytes
                : has_own_scratch ? device_alloc(d, scratch_bytes)
                                  : q->stream->scratch;
    if (!p.scratch)
        return false;

    note_result(pl, device_run(d, q->stream, &p, pl->error), writes_output);
    pipeline_op *op = op_at(pl, QUEUE_RUN, q->begun++);
    *op = (pipeline_op){.step = pl->plan.taken[QUEUE_RUN],
                        .scratch = has_own_scratch ? p.scratch : NULL,
                        .scratch_bytes = scratch_bytes};
    count_launch(pl, QUEUE_RUN, op, launch_estimate_us(pl, &p));
    const bool is_last = slice_is_last(&whole, &at);
    pl->slice = is_last ? (slice_position){0} : at;
    if (is_last)
        plan_take(&pl->plan, QUEUE_RUN);
    return true;
}

static bool is_solving(const pipeline *pl)
{
    return pl->solve && pl->solve->lane;
}

static bool begin_solve(pipeline *pl)
{
    solver_request *request = &pl->solve->request;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const place origin = pl->plan.buffers[i].tile.origin;
        if (pl->plan.problem.views[i].operand != NO_OPERAND)
            request->arrays[i] = (lapack_matrix){address_of(pl, origin), origin.ld};
    }
    request->workspace_bytes = pl->plan.problem.solver_bytes;
    request->workspace = pl->workspace + pl->plan.workspace_bytes - request->workspace_bytes;
    return solve_task_start(pl->solve);
}

/* The step stays in the plan until the solver has finished, so all that follows waits for it. */
static bool finish_solve(pipeline *pl)
{
    status result;
    bool has_written, writes_in_place = false;
    if (!is_solving(pl) || !solve_task_finish(pl->solve, &result, &has_written, pl->error))
        return false;
    for (int i = 0; i < MAX_OPERANDS; i++)
        writes_in_place |= pl->plan.operands[i].resident && pl->plan.operands[i].extent.written;
    if (!pl->cancelled)
        note_result(pl, result, has_written && writes_in_place);
    plan_take(&pl->plan, QUEUE_RUN);
    return true;
}

static bool begin_piece(pipeline *pl, queue_id queue, const step *s)
{
    op_queue *q = &pl->queues[queue];
    const operand_binding *p = &pl->bindings[s->move.operand];
    const int slot = p->route == ROUTE_STAGED ? take_slot(pl, queue) : 0;
    if (slot < 0)
        return false;
    const int64_t piece_bytes[] = {[ROUTE_DIRECT] = DIRECT_PIECE_BYTES,
                                   [ROUTE_INLINE] = BOUNCE_BYTES,
                                   [ROUTE_STAGED] = pl->piece_bytes};
    const int64_t element_bytes = p->region.element_bytes, ld = s->move.place.ld;
    const rect whole = s->move.part;
    if (s->move.units == UNITS_ARE_ROWS && p->route == ROUTE_STAGED) {
        rect turned = rect_transposed(q->piece);
        rect_next_piece(rect_transposed(whole), piece_bytes[p->route] / element_bytes, &turned);
        q->piece = rect_transposed(turned);
    } else {
        rect_next_piece(whole, piece_bytes[p->route] / element_bytes, &q->piece);
    }

    /* A piece that lies wholly outside a triangle must still count towards its step, so it becomes
     * one masked element. */
    rect part = region_clip(&p->region, q->piece);
    part = rect_is_empty(part) ? (rect){q->piece.row, 1, q->piece.col, 1} : part;
    pipeline_op *op = op_at(pl, queue, q->begun++);
    *op = (pipeline_op){.binding = p,
                        .part = part,
                        .on_device =
                            address_of(pl, s->move.place) +
                            (part.row - whole.row + (part.col - whole.col) * ld) * element_bytes,
                        .pitch_bytes = ld * element_bytes,
                        .slot = slot,
                        .step = pl->plan.taken[queue],
                        .joins_next = s->move.units == UNITS_JOIN_NEXT && p->route == ROUTE_STAGED,
                        .writes_output = queue == QUEUE_UP ? is_output(pl, s->move.place)
                                                           : p->route == ROUTE_DIRECT};
    if (p->route == ROUTE_STAGED && queue == QUEUE_UP) {
        staging_order(pl->staging, ORDER_FILL, slot, p->staged_as, op->part);
        staging_publish(pl->staging);
    }
    if (rect_ends_with(whole, q->piece)) {
        q->piece = (rect){0};
        plan_take(&pl->plan, queue);
    }
    return true;
}

static bool begin(pipeline *pl, queue_id queue)
{
    const op_queue *q = &pl->queues[queue];
    const step *s = plan_peek(&pl->plan, queue);
    if (!s || q->begun - q->retired == MAX_SLOTS || !is_ready(pl, queue, s))
        return false;
    const bool staged = queue != QUEUE_RUN && pl->bindings[s->move.operand].route == ROUTE_STAGED;
    if (!staged && q->begun - q->completed >= MAX_OPS_IN_FLIGHT)
        return false;
    if (queue != QUEUE_RUN)
        return begin_piece(pl, queue, s);
    if (pl->solve)
        return !is_solving(pl) && begin_solve(pl);
    return streams_allows(pl->device, q->stream, pl->owner) && begin_primitive(pl, s);
}

static char *bounce_at(char *buffers, const pipeline_op *op)
{
    return buffers + (int64_t)op->slot * BOUNCE_BYTES;
}

/* An upload copies a piece's whole rectangle, because the copy engines can do that without a
 * kernel. A download must keep its mask, since the rest of the rectangle is not the call's to
 * write, and holds stale data on the device. */
static strided_copy unmasked(strided_copy copy)
{
    copy.only.slope = 0;
    return copy;
}

/* Finds the first of these ops that is not waiting for the client, and moves it to the front. It
 * returns false if all of them are waiting. */
static bool bring_forward(pipeline *pl, queue_id queue, int64_t first, int64_t end)
{
    for (int64_t number = first; number < end; number++) {
        pipeline_op *op = op_at(pl, queue, number), *front = op_at(pl, queue, first);
        if (goes_by(op, ROUTE_STAGED) && !staging_is_done(pl->staging, op->slot))
            continue;
        const pipeline_op ready = *op;
        for (; op != front; op = op_at(pl, queue, number))
            *op = *op_at(pl, queue, --number);
        *front = ready;
        return true;
    }
    return false;
}

/* An op holds a bounce buffer only from its launch until it completes, so never while it waits for
 * a client. */
static bool launch(pipeline *pl, queue_id queue)
{
    op_queue *q = &pl->queues[queue];
    pipeline_op *op = op_at(pl, queue, q->launched);
    const bool up = queue == QUEUE_UP;
    if (q->launched == q->begun || !op->binding ||
        !streams_allows(pl->device, q->stream, pl->owner) ||
        (up && !bring_forward(pl, queue, q->launched, q->begun)))
        return false;
    const operand_binding *p = op->binding;
    copy_side outside = {.pitch_bytes = op->part.rows * p->region.element_bytes};
    if (p->route == ROUTE_STAGED) {
        outside.start = staging_slot(pl->staging, op->slot);
    } else if (p->route == ROUTE_INLINE) {
        op->slot = take_free(&pl->device->bounce_free);
        if (op->slot < 0)
            return false;
        if (up)
            strided_copy_run(unmasked(region_gather(&p->region, p->from, op->part,
                                                    bounce_at(pl->device->bounce_host, op))));
        outside.start = bounce_at(pl->device->bounce_mapped, op);
    } else {
        outside = region_side(&p->region, p->from, op->part);
    }
    const copy_side inside = {.start = op->on_device, .pitch_bytes = op->pitch_bytes};
    const strided_copy copy = up ? unmasked(region_copy(&p->region, op->part, inside, outside))
                                 : region_copy(&p->region, op->part, outside, inside);
    note_result(pl, device_copy(pl->device, q->stream, &copy, pl->error), op->writes_output);
    const int64_t bytes = op->part.rows * op->part.cols * p->region.element_bytes;
    counter_add(&pl->device->counters.moved_bytes[queue], bytes);
    usage_add(pl->usage, USED_BYTES, bytes);
    count_launch(pl, queue, op, 0);
    return true;
}

static bool complete(pipeline *pl, queue_id queue)
{
    op_queue *q = &pl->queues[queue];
    const pipeline_op *op = op_at(pl, queue, q->completed);
    if (q->completed == q->launched || q->stream->events_done < op->pending_op.sequence)
        return false;
    const bool delivers = queue == QUEUE_DOWN && !pl->cancelled;
    if (goes_by(op, ROUTE_INLINE)) {
        if (delivers)
            strided_copy_run(region_scatter(&op->binding->region, op->binding->to, op->part,
                                            bounce_at(pl->device->bounce_host, op)));
        give_back(&pl->device->bounce_free, op->slot);
    } else if (goes_by(op, ROUTE_STAGED)) {
        pl->has_written |= delivers;
        if (delivers)
            staging_order(pl->staging, ORDER_DRAIN, op->slot, op->binding->staged_as, op->part);
        else
            release_slot(pl, queue, op);
    }
    if (op->scratch)
        device_free(pl->device, op->scratch, op->scratch_bytes);
    q->completed++;
    if (delivers && pl->staging && !op->joins_next)
        staging_publish(pl->staging);
    return true;
}

/* Two joined downloads complete together. Otherwise an upload's order could be published between
 * them, and would show the client half of a unit. */
static bool complete_unit(pipeline *pl, queue_id queue)
{
    const op_queue *q = &pl->queues[queue];
    if (q->completed < q->launched && op_at(pl, queue, q->completed)->joins_next &&
        !pl->cancelled) {
        if (q->completed + 1 == q->launched ||
            q->stream->events_done < op_at(pl, queue, q->completed + 1)->pending_op.sequence)
            return false;
        complete(pl, queue);
    }
    return complete(pl, queue);
}

static bool retire(pipeline *pl, queue_id queue)
{
    op_queue *q = &pl->queues[queue];
    const pipeline_op *op = op_at(pl, queue, q->retired);
    if (q->retired == q->completed)
        return false;
    if (queue == QUEUE_DOWN && !pl->cancelled) {
        if (!bring_forward(pl, queue, q->retired, q->completed))
            return false;
        if (goes_by(op, ROUTE_STAGED))
            release_slot(pl, queue, op);
    }
    q->retired++;
    return true;
}

static bool is_done(const pipeline *pl)
{
    for (int queue = 0; queue < QUEUE_COUNT; queue++) {
        const op_queue *q = &pl->queues[queue];
        if (q->retired < (pl->cancelled ? q->launched : q->begun))
            return false;
    }
    return pl->cancelled ? !is_solving(pl) : plan_is_finished(&pl->plan);
}

outcome pipeline_turn(pipeline *pl)
{
    int rounds = 0;
    for (bool moved = true; moved && rounds < ROUNDS_PER_TURN; rounds += moved) {
        moved = finish_solve(pl);
        for (queue_id queue = 0; queue < QUEUE_COUNT; queue++) {
            moved |= complete_unit(pl, queue);
            moved |= retire(pl, queue);
            moved |= !pl->cancelled && begin(pl, queue);
            moved |= !pl->cancelled && launch(pl, queue);
        }
    }
    const bool done = is_done(pl) && (!pl->awaits_client || staging_reclaim(pl->staging));
    return done ? OUTCOME_DONE : rounds > 0 ? OUTCOME_MOVED : OUTCOME_WAITING;
}

void pipeline_cancel(pipeline *pl)
{
    pl->cancelled = true;
    pl->awaits_client = false;
    if (pl->solve)
        solve_task_cancel(pl->solve);
}

bool pipeline_has_succeeded(const pipeline *pl)
{
    return !pl->cancelled && is_done(pl);
}

bool pipeline_is_launched(const pipeline *pl)
{
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        if (pl->queues[queue].launched < pl->queues[queue].begun)
            return false;
    return !pl->cancelled && plan_is_finished(&pl->plan);
}
