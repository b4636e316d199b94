#include "client/lib/dispatch.h"

#include "client/lib/inline_transfer.h"
#include "client/lib/memory.h"

#include <stdlib.h>
#include <string.h>

/* Everything that is known about the call that is being sent. */
typedef struct {
    request request;
    footprint footprint;
    range_info ranges[MAX_OPERANDS];
    transfer transfer;
} outgoing;

static bool is_on_device(range_kind kind)
{
    return kind == RANGE_RESIDENT || kind == RANGE_FREED || kind == RANGE_DEAD;
}

/* Another connection's shared array is still valid host memory, so it counts as ordinary. */
static bool is_ordinary(const connection *to, const range_info *range)
{
    return !is_on_device(range->kind) &&
           (range->kind != RANGE_SHARED || range->owner != &to->ranges);
}

static status read_scalars(call *c, const void *const scalars[SCALAR_COUNT], failure *error)
{
    for (const arg_spec *arg = call_family(c)->args; arg->kind != ARG_END; arg++) {
        if (!arg_is_scalar(arg))
            continue;
        const void *from = scalars[arg->index];
        const element_type type = arg->kind == ARG_SCALAR ? c->type : type_real(c->type);
        if (!from || (type_is_complex(type) && is_on_device(pointer_map_find(from).kind)))
            return fail_argument(error, STATUS_ARGUMENT, arg->name,
                                 "%s: %s is %s, but scalars are read from host memory at the call",
                                 call_name(c), arg->name, from ? "resident" : "NULL");
        c->scalars[arg->index] = scalar_load(from, type);
    }
    return STATUS_OK;
}

static status name_buffer(const connection *to, outgoing *o, int index, failure *error)
{
    call *c = &o->request.call;
    const range_info *range = &o->ranges[index];
    const char *fault = memory_range_fault(to, range);
    if (fault) {
        const char *name = call_operand_name(c, index);
        return fail_argument(error, STATUS_POINTER, name, "%s: %s %s", call_name(c), name, fault);
    }
    operand *named = &c->operands[index];
    named->kind = OPERAND_BUFFER;
    named->handle = range->handle;
    named->offset_bytes = named->pointer - range->start;
    return validate_range(c, &o->footprint, index, named->offset_bytes, range->bytes, error);
}

/* A shared array's content is undefined after its daemon is lost. So when the caller wants to be
 * able to recover, a shared output is treated as ordinary. */
static bool is_recorded_output(const outgoing *o, int index)
{
    return o->transfer.record && o->footprint.operands[index].written &&
           !is_on_device(o->ranges[index].kind);
}

/* Marks an input that repeats an earlier one, as in A times its transpose, so that it is sent only
 * once. */
static void find_alias(outgoing *o, int index)
{
    operand *operands = o->request.call.operands;
    const extent *extents = o->footprint.operands;
    for (int i = 0; i < index && !extents[index].written; i++) {
        if (operands[i].kind == OPERAND_POINTER && !extents[i].written &&
            operands[i].pointer == operands[index].pointer &&
            region_equals(&extents[i].region, &extents[index].region)) {
            operands[index].kind = OPERAND_SAME;
            operands[index].same_as = i;
            return;
        }
    }
}

/* Validates the call. Afterwards, only the ordinary arrays that must be copied are still
 * OPERAND_POINTER. */
static status check(const connection *to, outgoing *o, failure *error)
{
    call *c = &o->request.call;
    status result = validate_call(c, &o->footprint, error);
    uint64_t starts[MAX_OPERANDS] = {0};
    for (int i = 0; i < o->footprint.count && result == STATUS_OK; i++) {
        starts[i] = (uintptr_t)c->operands[i].pointer;
        if (!extent_is_used(&o->footprint.operands[i]))
            c->operands[i].kind = OPERAND_NULL;
        else if (family_takes_views(call_family(c)) && !is_on_device(o->ranges[i].kind))
            result = validate_reject_host_view(c, i, error);
        else if (is_ordinary(to, &o->ranges[i]) || is_recorded_output(o, i))
            find_alias(o, i);
        else
            result = name_buffer(to, o, i, error);
    }
    return result != STATUS_OK ? result : validate_overlap(c, &o->footprint, starts, error);
}

/* An output goes inline, even in a staged call, if a partial result could not be recovered, because
 * only inline delivery is all or nothing. That applies to the vector of trsv and its relatives, and
 * to a swap or a rotation with a zero increment. */
static bool can_stage(const outgoing *o, int index)
{
    const call *c = &o->request.call;
    const array_spec *arrays = call_family(c)->arrays;
    if (!o->footprint.operands[index].written || arrays[index].shape != SHAPE_VECTOR)
        return true;
    const bool is_chain = arrays[0].role == ROLE_UPDATE && arrays[1].role == ROLE_UPDATE &&
                          (c->operands[0].stride == 0 || c->operands[1].stride == 0);
    return !is_chain && !(call_family(c)->rules & RULE_COUPLED_OUTPUT);
}

static void route(outgoing *o, bool stages)
{
    for (int i = 0; i < o->footprint.count; i++) {
        operand *moved = &o->request.call.operands[i];
        const extent *e = &o->footprint.operands[i];
        if (moved->kind != OPERAND_POINTER && moved->kind != OPERAND_STAGED)
            continue;
        moved->kind = stages && can_stage(o, i) ? OPERAND_STAGED : OPERAND_INLINE;
        moved->inline_bytes =
            moved->kind == OPERAND_INLINE && e->read ? region_packed_bytes(&e->region) : 0;
    }
}

static bool wants_staging(const connection *to, const outgoing *o)
{
    int64_t bytes = 0;
    for (int i = 0; i < o->footprint.count; i++)
        if (o->request.call.operands[i].kind == OPERAND_POINTER && can_stage(o, i))
            bytes += region_packed_bytes(&o->footprint.operands[i].region);
    return bytes > to->options.max_inline_bytes;
}

static bool is_host_copy(const outgoing *o)
{
    const family_id family = o->request.call.family;
    return (family == FAMILY_MEMCPY || family == FAMILY_MEMCPY_2D) && !o->request.queued &&
           !is_on_device(o->ranges[0].kind) && !is_on_device(o->ranges[1].kind);
}

static void copy_on_host(const outgoing *o)
{
    char *to = o->request.call.operands[0].pointer, *from = o->request.call.operands[1].pointer;
    const region *target = &o->footprint.operands[0].region;
    const rect whole = region_whole(target);
    if (to != from)
        strided_copy_run(region_copy(target, whole, region_side(target, to, whole),
                                     region_side(&o->footprint.operands[1].region, from, whole)));
}

static status run_call(request_queue *q, staged_transfer *slots, request *r, const transfer *t,
                       failure *error)
{
    inline_outputs outputs;
    status result = inline_transfer_send(q, r, t, &outputs, error);
    if (result != STATUS_OK)
        return result;
    if (slots)
        staged_transfer_serve(slots, q, t);
    result = request_queue_finish(q, error);
    if (result == STATUS_OK && !r->queued) {
        inline_transfer_receive(q, t, &outputs);
        result = request_queue_health(q, error);
    }
    free(outputs.together);
    return result;
}

static status send_call(connection *to, outgoing *o, failure *error)
{
    request_queue *q = &to->requests;
    if (o->footprint.effect == EFFECT_NONE)
        return o->request.queued ? STATUS_OK : request_queue_sync(q, error);
    const bool stages = wants_staging(to, o);
    if (is_host_copy(o) || (stages && !to->staged_transfer.memory)) {
        const status earlier = request_queue_sync(q, error);
        if (earlier != STATUS_OK)
            return earlier;
    }
    if (is_host_copy(o)) {
        copy_on_host(o);
        return STATUS_OK;
    }
    if (stages &&
        staged_transfer_open(&to->staged_transfer, q, &to->options, to->hello.pinned_quota_bytes)) {
        route(o, true);
        const status result = run_call(q, &to->staged_transfer, &o->request, &o->transfer, error);
        /* The daemon unpins idle slots, and may have no pinned memory for them now. An inline call
         * needs none. */
        if (result != STATUS_NO_MEMORY || strcmp(error->argument, "slots") != 0)
            return result;
    }
    route(o, false);
    /* Setting up a ring costs more than it saves on one call, so that waits for the second. */
    if (!stages && to->small_calls++ > 0)
        connection_request_ring(to);
    if (!inline_transfer_fits_ring(q, &o->transfer))
        return run_call(q, NULL, &o->request, &o->transfer, error);
    call_cache_fill(&to->call_cache, &o->request.call, &o->footprint, o->ranges);
    return inline_transfer_by_ring(q, &o->request, &o->transfer, error);
}

static status check_and_send(connection *to, const call *c, const void *const scalars[SCALAR_COUNT],
                             bool may_queue, output_record *record, failure *error)
{
    outgoing o = {.request = {.op = REQUEST_CALL, .queued = may_queue, .call = *c},
                  .transfer = {&o.request.call, &o.footprint, record, to->moved}};
    for (int i = 0; i < MAX_OPERANDS; i++) {
        if (c->operands[i].kind == OPERAND_POINTER) {
            o.ranges[i] = pointer_map_find(c->operands[i].pointer);
            o.request.queued &= !is_ordinary(to, &o.ranges[i]);
        }
    }
    status result = request_queue_admit(&to->requests, o.request.queued, error);
    if (result != STATUS_OK)
        return result;
    result = read_scalars(&o.request.call, scalars, error);
    if (result == STATUS_OK)
        result = check(to, &o, error);
    if (result == STATUS_OK)
        return send_call(to, &o, error);
    if (o.request.queued)
        request_queue_defer(&to->requests, error);
    return result;
}

status dispatch_call(connection *to, const call *c, const void *const scalars[SCALAR_COUNT],
                     bool may_queue, output_record *record, failure *error)
{
    ring_record *repeated = call_cache_find(&to->call_cache, c, scalars);
    if (!repeated)
        return check_and_send(to, c, scalars, may_queue, record, error);
    repeated->queued = may_queue;
    const status result = request_queue_admit(&to->requests, may_queue, error);
    return result != STATUS_OK ? result : request_queue_post_record(&to->requests, repeated, error);
}
