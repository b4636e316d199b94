#include "server/exec/fast_path.h"

#include "server/exec/hazards.h"
#include "server/plan/planner.h"
#include "server/sched/cost_model.h"

#include <string.h>

static unsigned absent_arrays(const ring_record *record)
{
    unsigned absent = 0;
    for (int i = 0; i < RECORD_ARRAYS; i++)
        absent |= (unsigned)(record->arrays[i].handle == HANDLE_ABSENT) << i;
    return absent;
}

static bool plan_as_resident(plan *p, const device *d, const ring_record *record, call *c,
                             footprint *f)
{
    ring_record anywhere = {.shape = record->shape};
    for (int i = 0; i < RECORD_ARRAYS; i++)
        anywhere.arrays[i].handle = record->arrays[i].handle != HANDLE_ABSENT;
    failure ignored;
    if (record_decode(&anywhere, c, &ignored) != STATUS_OK || family_is_lapack(call_family(c)) ||
        validate_call(c, f, &ignored) != STATUS_OK)
        return false;
    plan_operand operands[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++)
        operands[i] = (plan_operand){f->operands[i], true};
    const problem lowered = lower(c, f);
    if (problem_check_limits(&lowered, &ignored) != STATUS_OK ||
        device_supports(d, &lowered.whole, &ignored) != STATUS_OK ||
        cost_model_class(&d->rates, &lowered, operands) != CLASS_SHORT)
        return false;
    plan_init(p, &lowered, operands, cost_model_limits(&d->rates, &lowered, GIB));
    return p->workspace_bytes == 0;
}

static void cache_plan(cached_plan *cached, batcher *b, const ring_record *record)
{
    call c;
    footprint f;
    plan *p = &b->scratch_plan;
    *cached = (cached_plan){.shape = record->shape, .absent = absent_arrays(record)};
    const step *only =
        plan_as_resident(p, b->device, record, &c, &f) ? plan_peek(p, QUEUE_RUN) : NULL;
    if (!only || device_scratch_bytes(b->device, &only->run.primitive) > STREAM_SCRATCH_BYTES)
        return;
    cached->primitive = only->run.primitive;
    cached->is_small_vector = primitive_is_small_vector(&cached->primitive);
    cached->weight = batcher_weight(&cached->primitive);
    cached->estimate_us = cost_model_estimate_us(&b->device->rates, &p->problem, p->operands);
    memcpy(cached->places, only->run.places, sizeof cached->places);
    for (int i = 0; i < f.count; i++) {
        const extent *e = &f.operands[i];
        cached->operands[i].span_bytes = extent_is_used(e) ? region_span_bytes(&e->region) : 0;
        cached->operands[i].element_bytes = e->region.element_bytes;
        cached->operands[i].written = e->written;
        for (int earlier = 0; earlier < i; earlier++)
            cached->operands[i].may_be |= (unsigned)validate_may_coincide(&c, &f, earlier, i)
                                          << earlier;
    }
    plan_take(p, QUEUE_RUN);
    cached->is_fast = plan_is_finished(p);
}

/* Copies the next record, and gives its plan. Most often that is the last one again, and otherwise
 * the one that was made after it. */
static const cached_plan *peek_with_plan(fast_path *path, batcher *b, ring_reader *r,
                                         ring_record *record)
{
    cached_plan *found = &path->plans[path->last_used];
    if (ring_reader_peek_if_same(r, &found->shape, record) &&
        found->absent == absent_arrays(record))
        return found;
    ring_reader_peek(r, record);
    for (int tried = 0; tried < CACHED_PLANS; tried++) {
        path->last_used = (path->last_used + 1) % CACHED_PLANS;
        found = &path->plans[path->last_used];
        if (record->op != RECORD_CALL ||
            (found->absent == absent_arrays(record) &&
             !memcmp(&found->shape, &record->shape, sizeof found->shape)))
            return found;
    }
    path->last_used = path->last_made = (path->last_made + 1) % CACHED_PLANS;
    cache_plan(&path->plans[path->last_made], b, record);
    return &path->plans[path->last_made];
}

/* Finds the record's operands. It returns false unless each one is aligned, lies inside a resident
 * buffer, and is either clear of every output's whole address range or that very output. */
static bool locate(fast_path *path, const cached_plan *cached, const ring_record *record,
                   const buffer_table *buffers, access_range ranges[RECORD_ARRAYS],
                   char *starts[RECORD_ARRAYS])
{
    for (int i = 0; i < RECORD_ARRAYS; i++) {
        const int64_t handle = record->arrays[i].handle, offset = record->arrays[i].offset;
        const int64_t span_bytes = cached->operands[i].span_bytes;
        const bool written = cached->operands[i].written;
        ranges[i] = (access_range){0};
        if (span_bytes == 0 && handle < 0)
            return false;
        if (span_bytes == 0)
            continue;
        if (!path->recent[i] || path->recent[i]->handle != handle)
            path->recent[i] = buffers_find(buffers, handle);
        const buffer *b = path->recent[i];
        if (!b || !b->storage || (written && b->storage->is_read_only) || offset < 0 ||
            offset > b->bytes - span_bytes || (offset & (cached->operands[i].element_bytes - 1)))
            return false;
        starts[i] = b->address + offset;
        ranges[i] = (access_range){(uintptr_t)starts[i],
                                   (uintptr_t)starts[i] + (uint64_t)span_bytes, written};
        for (int earlier = 0; earlier < i; earlier++)
            if (accesses_conflict(ranges[earlier], ranges[i]) &&
                !(starts[earlier] == starts[i] && (cached->operands[i].may_be >> earlier & 1)))
                return false;
    }
    return true;
}

typedef struct {
    int weight;
    double estimate_us;
} load;

static fast_path_result take_records(fast_path *path, batcher *b, ring_reader *r, int64_t limit,
                                     const buffer_table *buffers, load *sum)
{
    const int64_t most_weight = min64(
        MAX_TRACKED_CALLS, fairness_short_room(&b->device->fairness, &buffers->account->clock));
    hazards taken;
    hazards_clear(&taken);
    bool is_chain = false;
    for (; r->taken < limit; r->taken++) {
        ring_record record;
        const cached_plan *cached = peek_with_plan(path, b, r, &record);
        if (record.op != RECORD_CALL || r->taken < path->declines_until)
            return FAST_PATH_DECLINED;
        access_range ranges[RECORD_ARRAYS];
        char *starts[RECORD_ARRAYS] = {NULL};
        if (!cached->is_fast || !locate(path, cached, &record, buffers, ranges, starts))
            return FAST_PATH_DECLINED;
        const bool is_first = sum->weight == 0;
        is_chain = is_first ? cached->is_small_vector : is_chain;
        if (cached->is_small_vector != is_chain || sum->weight + cached->weight > most_weight ||
            !batcher_has_room(path->queue, cached->weight) ||
            !(is_chain || hazards_admit(&taken, ranges)))
            break;
        primitive *p = batcher_add(path->queue, &cached->primitive, cached->weight);
        p->follows = is_chain && !is_first;
        for (int i = 0; i < PRIMITIVE_ARRAYS; i++)
            if (cached->places[i].ld != 0)
                p->arrays[i] = starts[cached->places[i].operand] + cached->places[i].offset_bytes;
        sum->weight += cached->weight;
        sum->estimate_us += cached->estimate_us;
    }
    return FAST_PATH_LATER;
}

fast_path_result fast_path_start(fast_path *path, batcher *b, ring_reader *r, int64_t limit,
                                 buffer_table *buffers)
{
    if (fast_path_is_idle(path))
        path->queue = batcher_pick(b);
    const int64_t before = r->taken;
    const int first_item = path->queue->count;
    load sum = {0};
    const fast_path_result result = take_records(path, b, r, limit, buffers, &sum);
    if (r->taken == before)
        return result;
    path->first_item = first_item;
    path->item_count = path->queue->count - first_item;
    const int64_t slot = path->joined++ % COUNT_OF(path->batches);
    path->batches[slot].number = path->queue->launched;
    path->batches[slot].records_taken = r->taken;
    path->batches[slot].weight = sum.weight;
    fairness_launch_short(&b->device->fairness, &buffers->account->clock, sum.weight,
                          sum.estimate_us);
    usage_add_gpu_us(&buffers->usage, sum.estimate_us);
    return FAST_PATH_LATER; /* no job may take a record until these have been launched */
}

const failure *fast_path_check_launch(fast_path *path, ring_reader *r)
{
    if (fast_path_is_idle(path) || !path->queue->has_failed || r->has_failed)
        return NULL;
    const int64_t slot = (path->joined - 1) % COUNT_OF(path->batches);
    if (path->batches[slot].number != path->queue->launched - 1)
        return NULL;
    const int count = path->item_count;
    const status *results = path->queue->results + path->first_item;
    int launched = count;
    while (launched > 0 && results[launched - 1] == STATUS_UNSUPPORTED)
        launched--;
    for (int i = 0; i < launched; i++)
        if (results[i] != STATUS_OK)
            return &path->queue->error;
    path->declines_until = r->taken;
    r->taken -= count - launched;
    path->batches[slot].records_taken = r->taken;
    return NULL;
}

bool fast_path_finish(fast_path *path, ring_reader *r, const buffer_table *buffers)
{
    const int64_t before = path->finished;
    for (; !fast_path_is_idle(path); path->finished++) {
        const int64_t slot = path->finished % COUNT_OF(path->batches);
        if (path->queue->completed <= path->batches[slot].number)
            break;
        ring_reader_complete(r, path->batches[slot].records_taken);
        fairness_complete_short(&buffers->device->fairness, &buffers->account->clock,
                                path->batches[slot].weight);
    }
    return path->finished > before;
}

void fast_path_forget_buffers(fast_path *path)
{
    memset(path->recent, 0, sizeof path->recent);
}
