#include "server/exec/call_task.h"

#include "server/plan/planner.h"
#include "server/sched/cost_model.h"
#include "server/sched/emulation.h"

#include <inttypes.h>
#include <string.h>

#define MIN_PIECE_BYTES (128 * KIB)

static status bind_buffer(call_task *t, const job *j, int index, const buffer_table *buffers,
                          failure *error)
{
    const call *c = &j->request.call;
    const operand *o = &c->operands[index];
    const buffer *b = buffers_find(buffers, o->handle);
    if (!b) {
        const char *name = call_operand_name(c, index);
        return fail_argument(error, STATUS_POINTER, name, "%s: %s has an unknown handle, %" PRId64,
                             call_name(c), name, o->handle);
    }
    if (j->footprint.operands[index].written && b->storage && b->storage->is_read_only) {
        const char *name = call_operand_name(c, index);
        return fail_argument(error, STATUS_PERMISSION, name,
                             "%s: %s is a named matrix, which is read-only", call_name(c), name);
    }
    const status result = validate_range(c, &j->footprint, index, o->offset_bytes, b->bytes, error);
    if (result != STATUS_OK)
        return result;
    operand_binding *p = &t->pipeline.bindings[index];
    p->from = p->to = b->address + o->offset_bytes;
    t->operands[index].resident = !b->mapping && o->offset_bytes % p->region.element_bytes == 0;
    return STATUS_OK;
}

static status bind_operands(call_task *t, const job *j, const buffer_table *buffers, failure *error)
{
    const call *c = &j->request.call;
    uint64_t starts[MAX_OPERANDS] = {0};
    int64_t input_bytes = 0, output_bytes = 0;
    for (int i = 0; i < j->footprint.count; i++) {
        const operand *o = &c->operands[i];
        const extent *e = &j->footprint.operands[i];
        operand_binding *p = &t->pipeline.bindings[i];
        *p = (operand_binding){.route = ROUTE_DIRECT, .region = e->region, .staged_as = i};
        t->operands[i].extent = *e;
        if (o->kind == OPERAND_INLINE) {
            p->route = ROUTE_INLINE;
            p->region = region_packed(&e->region);
            p->from = e->read ? j->input + input_bytes : NULL;
            p->to = e->written ? j->output + output_bytes : NULL;
            input_bytes += o->inline_bytes;
            output_bytes += e->written ? region_packed_bytes(&e->region) : 0;
        } else if (!extent_is_used(e)) {
            continue;
        } else if (o->kind == OPERAND_STAGED) {
            p->route = ROUTE_STAGED;
        } else if (o->kind == OPERAND_SAME) {
            *p = t->pipeline.bindings[o->same_as];
            t->operands[i].resident = t->operands[o->same_as].resident;
        } else if (bind_buffer(t, j, i, buffers, error) == STATUS_OK) {
            starts[i] = (uintptr_t)p->from;
        } else {
            return error->code;
        }
    }
    for (int i = 0; i < j->footprint.count && family_takes_views(call_family(c)); i++)
        if (extent_is_used(&j->footprint.operands[i]) && !t->operands[i].resident)
            return validate_reject_host_view(c, i, error);
    return validate_overlap(c, &j->footprint, starts, error);
}

static bool is_same_input(const call_task *t, int i, int j)
{
    const operand_binding *a = &t->pipeline.bindings[i], *b = &t->pipeline.bindings[j];
    const extent *first = &t->operands[i].extent, *second = &t->operands[j].extent;
    return first->read && second->read && !first->written && !second->written &&
           a->route == b->route && region_equals(&first->region, &second->region) &&
           (a->route == ROUTE_STAGED ? a->staged_as == b->staged_as : a->from == b->from);
}

bool call_task_init(call_task *t, job *j, buffer_table *buffers, staging *slots)
{
    memset(t, 0, offsetof(call_task, pipeline.ops));
    t->buffers = buffers;
    t->pipeline.owner = &buffers->account->clock;
    t->pipeline.usage = &buffers->usage;
    t->pipeline.device = buffers->device;
    t->pipeline.error = &j->reply.error;
    if (bind_operands(t, j, buffers, &j->reply.error) != STATUS_OK)
        return false;
    t->problem = lower(&j->request.call, &j->footprint);
    if (problem_check_limits(&t->problem, &j->reply.error) != STATUS_OK ||
        device_supports(buffers->device, &t->problem.whole, &j->reply.error) != STATUS_OK) {
        failure_prefix(&j->reply.error, call_name(&j->request.call));
        return false;
    }
    for (int i = 0; i < j->footprint.count; i++) {
        if (t->pipeline.bindings[i].route == ROUTE_STAGED)
            t->pipeline.staging = slots;
        for (int earlier = 0; earlier < i; earlier++)
            if (is_same_input(t, earlier, i))
                problem_merge_inputs(&t->problem, earlier, i);
    }
    if (t->problem.form == FORM_WHOLE_CALL) {
        t->pipeline.solve = &t->solve;
        solve_task_init(&t->solve, j, buffers->device, buffers->account, &buffers->usage);
    }
    t->moved_bytes = cost_model_moved_bytes(t->operands);
    const device_rates *rates = &buffers->device->rates;
    t->class = cost_model_class(rates, &t->problem, t->operands);
    t->pipeline.estimate_us = (float)cost_model_estimate_us(rates, &t->problem, t->operands);
    return true;
}

/* Emulation is faster with larger launches, and its scratch may take half of the budget. It gives
 * the scratch's size, or 0 if the call stays native. */
static int64_t choose_emulation(call_task *t, int64_t budget_bytes)
{
    const device *d = t->pipeline.device;
    const primitive *whole = &t->problem.whole;
    const int64_t reals_each = t->problem.quaternion_method ? 4 : 1;
    if (!emulation_suits(&d->rates, whole))
        return 0;
    for (int64_t size = EMULATION_LARGEST_SIZE; size >= max64(d->rates.emulated_from, 256);
         size /= 2) {
        const primitive largest = {.op = OP_GEMM,
                                   .type = whole->type,
                                   .is_emulated = true,
                                   .m = min64(reals_each * whole->m, size),
                                   .n = min64(whole->n, size),
                                   .k = min64(reals_each * whole->k, size)};
        const int64_t bytes = device_scratch_bytes(d, &largest);
        t->pipeline.emulated_size = size;
        if (bytes <= budget_bytes / 2)
            return bytes;
    }
    return 0;
}

static int64_t plan_within(call_task *t, int64_t budget_bytes)
{
    pipeline *pl = &t->pipeline;
    pl->emulation_bytes = choose_emulation(t, budget_bytes);
    t->problem.whole.is_emulated = pl->emulation_bytes > 0;
    plan_limits limits =
        cost_model_limits(&pl->device->rates, &t->problem, budget_bytes - pl->emulation_bytes);
    limits.unit_bytes = pl->staging ? pl->piece_bytes : limits.unit_bytes;
    plan_init(&pl->plan, &t->problem, t->operands, limits);
    return pl->plan.workspace_bytes += pl->emulation_bytes;
}

/* Waiting makes sense only if other calls' workspaces are in the way, as resident buffers may never
 * be freed. */
static outcome wait_or_refuse(call_task *t, int64_t bytes, int64_t eventual_bytes, failure *error)
{
    if (bytes <= eventual_bytes) {
        buffers_note_memory_pressure(t->buffers);
        return OUTCOME_WAITING;
    }
    failure_set(
        error, STATUS_NO_MEMORY, "",
        "out of device memory: this routine needs %s there at once, but the quota leaves %s",
        format_size(bytes).text, format_size(eventual_bytes).text);
    return OUTCOME_DONE;
}

/* Chooses the call's workspace, and allocates it. The reserve is the part of the quota that
 * resident buffers cannot take.
 *
 * Normally the call may use all the free memory except half of the reserve. When memory is short,
 * it accepts as little as a quarter of the reserve. Below that it waits, as smaller tiles would be
 * too slow. A user who already holds a workspace must also leave a quarter of the reserve for other
 * users. */
static outcome claim_workspace(call_task *t, failure *error)
{
    account *a = t->buffers->account;
    const device_allowance now = account_allowance(a);
    const int64_t half_bytes = now.reserve_bytes / 2;
    const int64_t least_bytes = max64(half_bytes / 2, MIN_BUDGET_BYTES);
    const int64_t room_bytes = now.room_bytes - (now.holds_workspace ? half_bytes / 2 : 0);
    const int64_t ample_bytes =
        buffers_have_memory_pressure(t->buffers) ? 0 : now.room_bytes - half_bytes;
    int64_t bytes =
        plan_within(t, max64(ample_bytes, clamp64(room_bytes, least_bytes, half_bytes)));
    while (bytes > 0) {
        if (bytes > room_bytes || !account_charge(a, RESOURCE_DEVICE, bytes))
            return wait_or_refuse(t, bytes, now.eventual_bytes, error);
        t->pipeline.workspace = device_take_workspace(t->pipeline.device, bytes);
        if (t->pipeline.workspace) {
            buffers_count_device_bytes(t->buffers, bytes);
            break;
        }
        /* Other programs have taken memory that the quota counted on. */
        account_release(a, RESOURCE_DEVICE, bytes);
        const int64_t refused_bytes = bytes;
        bytes = plan_within(t, max64(bytes / 2, MIN_BUDGET_BYTES));
        if (bytes == refused_bytes || refused_bytes <= min64(least_bytes, 64 * KIB)) {
            failure_set(error, STATUS_NO_MEMORY, "",
                        "out of device memory: the device has not even %s free for this call",
                        format_size(refused_bytes).text);
            break;
        }
    }
    return OUTCOME_DONE;
}

/* A solve cannot be cut up and may last for minutes, so it leaves half of the reserve to other
 * calls. It gets its ample workspace whenever the quota allows that, even if it must wait, so that
 * its result does not depend on what else is running. */
static outcome claim_solver_workspace(call_task *t, failure *error)
{
    account *a = t->buffers->account;
    const device_allowance now = account_allowance(a);
    const int64_t most_bytes = max64(now.eventual_bytes - now.reserve_bytes / 2, 0);
    t->problem.solver_bytes = solver_ample_bytes(&t->solve.request.needs);
    int64_t bytes = plan_within(t, MIN_BUDGET_BYTES);
    if (bytes > most_bytes) {
        t->problem.solver_bytes = solver_least_bytes(&t->solve.request.needs);
        bytes = plan_within(t, MIN_BUDGET_BYTES);
    }
    if (bytes > most_bytes) {
        failure_set(error, STATUS_NO_MEMORY, "",
                    "out of device memory: this call needs %" PRId64
                    " bytes (%s) there at once, but the quota leaves %s",
                    bytes, format_size(bytes).text, format_size(most_bytes).text);
        return OUTCOME_DONE;
    }
    if (error->code != STATUS_OK)
        return OUTCOME_DONE;
    if (bytes > now.room_bytes - now.reserve_bytes / 2 ||
        !account_charge(a, RESOURCE_DEVICE, bytes))
        return wait_or_refuse(t, bytes, most_bytes, error);
    if (solve_task_charge_host(&t->solve, error) == STATUS_OK)
        t->pipeline.workspace = device_take_workspace(t->pipeline.device, bytes);
    if (t->pipeline.workspace) {
        buffers_count_device_bytes(t->buffers, bytes);
        return OUTCOME_DONE;
    }
    account_release(a, RESOURCE_DEVICE, bytes);
    if (error->code == STATUS_OK)
        failure_set(error, STATUS_NO_MEMORY, "",
                    "out of device memory: this call needs %" PRId64
                    " bytes (%s) there at once, but other programs have taken it",
                    bytes, format_size(bytes).text);
    return OUTCOME_DONE;
}

/* A call that is too large for both the solver and the quota is told about the quota, which its
 * user would meet first with a somewhat smaller call. */
static outcome measure_solver(call_task *t, failure *error)
{
    const outcome result = solve_task_measure(&t->solve, error);
    return error->code == STATUS_LIMIT ? claim_solver_workspace(t, error) : result;
}

static bool needs_one_stream(const call_task *t)
{
    return t->moved_bytes <= SHORT_MOVED_BYTES && !t->pipeline.solve;
}

/* A call can start before the connection's earlier call has finished if it goes on the same stream,
 * which keeps them in order. It may not do so on a more urgent lane than its own, which it would
 * hold up. Nor may it follow an emulated call, or a queue of those would each hold a gigabyte or so
 * of scratch while only one of them runs. */
static bool can_follow(const call_task *t, const call_task *earlier)
{
    return earlier->only_stream && needs_one_stream(t) && t->class <= earlier->lane->class &&
           !t->pipeline.staging && earlier->pipeline.emulation_bytes == 0;
}

outcome call_task_admit(call_task *t, const call_task *earlier, failure *error)
{
    pipeline *pl = &t->pipeline;
    if (earlier && !can_follow(t, earlier))
        return OUTCOME_WAITING;
    const outcome measured = pl->solve ? measure_solver(t, error) : OUTCOME_DONE;
    if (measured != OUTCOME_DONE || error->code != STATUS_OK)
        return measured;
    if (pl->staging) {
        const outcome slots = staging_prepare(pl->staging, error);
        if (slots != OUTCOME_DONE || error->code != STATUS_OK)
            return slots;
        /* A medium-sized call gets smaller pieces, so that the client's copies and the device's
         * overlap. */
        pl->piece_bytes = min64(max64(t->moved_bytes / pl->staging->slot_count, MIN_PIECE_BYTES),
                                pl->staging->slot_bytes);
    }
    if (!account_charge(t->buffers->account, RESOURCE_CALLS, 1))
        return OUTCOME_WAITING;
    const outcome memory = (pl->solve ? claim_solver_workspace : claim_workspace)(t, error);
    if (memory != OUTCOME_DONE || error->code != STATUS_OK) {
        account_release(t->buffers->account, RESOURCE_CALLS, 1);
        return memory;
    }

    t->lane = earlier ? earlier->lane : device_pick_lane(pl->device, t->class);
    t->lane->users++;
    t->only_stream = needs_one_stream(t) ? t->lane->streams[QUEUE_RUN] : NULL;
    stream *const one[] = {t->only_stream, t->only_stream, t->only_stream};
    stream *const transfers[] = {t->lane->streams[QUEUE_UP], NULL, t->lane->streams[QUEUE_DOWN]};
    pipeline_start(pl, pl->solve ? transfers : t->only_stream ? one : t->lane->streams);
    return OUTCOME_DONE;
}

void call_task_release(call_task *t)
{
    if (t->pipeline.solve)
        solve_task_release(&t->solve);
    if (!t->lane)
        return;
    t->lane->users--;
    account_release(t->buffers->account, RESOURCE_CALLS, 1);
    if (t->pipeline.workspace) {
        device_return_workspace(t->pipeline.device, t->pipeline.workspace,
                                t->pipeline.plan.workspace_bytes);
        account_release(t->buffers->account, RESOURCE_DEVICE, t->pipeline.plan.workspace_bytes);
        buffers_count_device_bytes(t->buffers, -t->pipeline.plan.workspace_bytes);
    }
}
