#include "server/device/streams.h"

/* A more urgent stream overtakes, and otherwise the device finishes what it began first. */
static bool goes_before(const stream *a, const stream *b)
{
    return a->queue == QUEUE_RUN && a->class != b->class ? a->class < b->class
                                                         : a->head_since_us < b->head_since_us;
}

/* Solves run side by side with each other and with a stream's work, so they split the time. */
static void record_usage(const device *d, const stream *running, int64_t passed_us)
{
    usage *sharers[SOLVER_LANES + 1];
    int count = solver_lanes_list_users(&d->solver_lanes, sharers);
    if (running)
        sharers[count++] = STAILQ_FIRST(&running->pending_ops)->usage;
    for (int i = 0; i < count; i++)
        usage_add_gpu_us(sharers[i], (double)passed_us / count);
}

static void note_overlaps(device *d, const stream *running, int64_t passed_us)
{
    for (stream *s = d->streams; s < d->streams + STREAM_COUNT; s++) {
        if (s == running || s->queue != QUEUE_RUN || s->class == CLASS_SHORT ||
            STAILQ_EMPTY(&s->pending_ops))
            continue;
        s->head_overlap.payer = STAILQ_FIRST(&running->pending_ops)->owner;
        s->head_overlap.time_us += passed_us;
    }
}

static void charge_time(device *d, int64_t now_us)
{
    const stream *first[QUEUE_COUNT] = {NULL};
    user_clock *served[QUEUE_COUNT] = {NULL};
    bool is_busy[QUEUE_COUNT] = {[QUEUE_RUN] = solver_lanes_are_solving(&d->solver_lanes)};
    for (const stream *s = d->streams; s < d->streams + STREAM_COUNT; s++) {
        const pending_op *head = STAILQ_FIRST(&s->pending_ops);
        if (!head)
            continue;
        is_busy[head->kind] = true;
        if (s->class != CLASS_SHORT && (!first[s->queue] || goes_before(s, first[s->queue]))) {
            first[s->queue] = s;
            served[s->queue] = head->owner;
        }
    }
    for (queue_id queue = 0; queue < QUEUE_COUNT; queue++)
        if (is_busy[queue])
            counter_add(&d->counters.busy_us[queue], now_us - d->fairness.now_us);
    if (is_busy[QUEUE_RUN])
        record_usage(d, first[QUEUE_RUN], now_us - d->fairness.now_us);
    if (first[QUEUE_RUN])
        note_overlaps(d, first[QUEUE_RUN], now_us - d->fairness.now_us);
    fairness_advance(&d->fairness, now_us, served);
}

static bool complete(device *d, stream *s, int64_t now_us)
{
    const int64_t before = s->events_done;
    d->backend->ops->events_done(d->backend, s->handle, &s->events_done, &d->fault);
    for (pending_op *op; (op = STAILQ_FIRST(&s->pending_ops)) && op->sequence <= s->events_done;) {
        STAILQ_REMOVE_HEAD(&s->pending_ops, link);
        const int64_t took_us = now_us - s->head_since_us;
        if (s->class != CLASS_SHORT) {
            fairness_settle_overlap(op->owner, &s->head_overlap, took_us, op->estimate_us);
            fairness_complete(&d->fairness, op->owner, s->queue, s->class, took_us);
        } else if (op->owner) {
            fairness_complete_short(&d->fairness, op->owner, LAUNCH_WEIGHT);
        }
        s->head_since_us = now_us;
        s->stalled_s = 0;
    }
    return s->events_done != before;
}

static bool takes_long_launches(const stream *s)
{
    return s->queue == QUEUE_RUN && s->class == CLASS_LONG;
}

bool streams_runs_long_launch(const device *d)
{
    for (const stream *s = d->streams; s < d->streams + STREAM_COUNT; s++)
        if (takes_long_launches(s) && s->events_done < s->events_recorded)
            return true;
    return false;
}

bool streams_poll(device *d, int64_t now_us)
{
    charge_time(d, now_us);
    bool moved = false;
    for (stream *s = d->streams; s < d->streams + STREAM_COUNT; s++)
        moved |= s->events_done < s->events_recorded && complete(d, s, now_us);
    unpin_queue_poll(&d->unpin_queue,
                     unpin_queue_is_due(&d->unpin_queue) && streams_runs_long_launch(d));
    return moved;
}

bool streams_allows(const device *d, const stream *s, const user_clock *owner)
{
    if (s->class == CLASS_SHORT)
        return fairness_short_room(&d->fairness, owner) >= LAUNCH_WEIGHT;
    return !(takes_long_launches(s) && unpin_queue_holds_launches(&d->unpin_queue)) &&
           fairness_allows(&d->fairness, owner, s->queue, s->class);
}

static void enter(device *d, stream *s, pending_op *op)
{
    op->sequence = ++s->events_recorded;
    if (STAILQ_EMPTY(&s->pending_ops))
        s->head_since_us = d->fairness.now_us;
    STAILQ_INSERT_TAIL(&s->pending_ops, op, link);
}

void streams_track(device *d, stream *s, pending_op *op)
{
    d->backend->ops->record_event(d->backend, s->handle, &d->fault);
    enter(d, s, op);
    if (s->class == CLASS_SHORT) {
        fairness_launch_short(&d->fairness, op->owner, LAUNCH_WEIGHT, op->estimate_us);
        usage_add_gpu_us(op->usage, op->estimate_us);
    } else {
        fairness_launch(&d->fairness, op->owner, s->queue, s->class);
    }
}

void streams_track_batch(device *d, stream *s, pending_op *op)
{
    *op = (pending_op){.kind = QUEUE_RUN};
    enter(d, s, op);
}

int streams_count_stall(device *d)
{
    int longest_s = solver_lanes_count_stall(&d->solver_lanes);
    for (stream *s = d->streams; s < d->streams + STREAM_COUNT; s++) {
        s->stalled_s += s->events_done < s->events_recorded;
        longest_s = (int)max64(longest_s, s->stalled_s);
    }
    return longest_s;
}
