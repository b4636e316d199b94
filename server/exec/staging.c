#include "server/exec/staging.h"

#include "protocol/os/backoff.h"

#include <inttypes.h>
#include <stdio.h>

static slots_header *header(const staging *s)
{
    return (slots_header *)s->mapping->host;
}

static status check_request(const staging *s, const request *r, failure *error)
{
    if (s->mapping)
        return fail(error, STATUS_ARGUMENT, "this connection has its slots already");
    if (r->slot_count < MIN_SLOTS || r->slot_count > MAX_SLOTS)
        return fail_argument(error, STATUS_ARGUMENT, "slot_count",
                             "slot_count is %" PRId64 ", must be from %d to %d", r->slot_count,
                             MIN_SLOTS, MAX_SLOTS);
    if (r->slot_bytes <= 0 || r->slot_bytes > MAX_SLOT_BYTES ||
        r->slot_bytes % SLOT_ALIGNMENT_BYTES != 0)
        return fail_argument(error, STATUS_ARGUMENT, "slot_bytes",
                             "slot_bytes is %" PRId64 ", must be a multiple of %d, up to %s",
                             r->slot_bytes, SLOT_ALIGNMENT_BYTES, format_size(MAX_SLOT_BYTES).text);
    return STATUS_OK;
}

outcome staging_open(staging *s, device *d, account *a, job *j)
{
    const request *r = &j->request;
    failure *error = &j->reply.error;
    if (!j->begun) {
        j->begun = check_request(s, r, error) == STATUS_OK &&
                   host_mapping_open(d, a, j, MAPPING_SLOTS, &s->mapping) == STATUS_OK;
        return j->begun ? OUTCOME_MOVED : OUTCOME_DONE;
    }
    if (host_mapping_is_busy(s->mapping))
        return OUTCOME_WAITING;
    const int64_t needed_bytes = slots_total_bytes(r->slot_count, r->slot_bytes);
    if (s->mapping->bytes < needed_bytes)
        failure_set(error, STATUS_ARGUMENT, "",
                    "the memfd has %" PRId64 " bytes, but these slots need %" PRId64,
                    s->mapping->bytes, needed_bytes);
    else if (host_mapping_check_pinned(s->mapping, error) == STATUS_OK)
        *s = (staging){.mapping = s->mapping,
                       .slot_count = (int)r->slot_count,
                       .slot_bytes = r->slot_bytes,
                       .free_slots = all_free((int)r->slot_count),
                       .last_used_us = clock_us()};
    if (job_has_failed(j))
        staging_close(s);
    return OUTCOME_DONE;
}

outcome staging_prepare(staging *s, failure *error)
{
    if (!s->mapping) {
        failure_set(error, STATUS_ARGUMENT, "", "a staged operand needs a `slots` request first");
        return OUTCOME_DONE;
    }
    if (host_mapping_is_busy(s->mapping))
        return OUTCOME_WAITING;
    if (s->repinning) {
        s->repinning = false;
        host_mapping_check_pinned(s->mapping, error);
    } else if (!s->mapping->pinned) {
        s->repinning = host_mapping_pin(s->mapping, error) == STATUS_OK;
    }
    if (error->code != STATUS_OK) /* This tells the client that the call can still go inline. */
        snprintf(error->argument, sizeof error->argument, "slots");
    return s->repinning ? OUTCOME_MOVED : OUTCOME_DONE;
}

void staging_release_if_idle(staging *s, int64_t now_us)
{
    if (s->mapping && !host_mapping_is_busy(s->mapping) && s->mapping->pinned &&
        now_us - s->last_used_us > SLOTS_IDLE_MS * INT64_C(1000))
        host_mapping_unpin(s->mapping);
}

int staging_count_stall(staging *s)
{
    int64_t oldest = INT64_MAX;
    for (int slot = 0; s->mapping && slot < s->slot_count; slot++)
        if (!(s->free_slots >> slot & 1) && !staging_is_done(s, slot))
            oldest = min64(oldest, s->awaited[slot]);
    s->stalled_s = oldest < INT64_MAX && oldest == s->oldest_awaited ? s->stalled_s + 1 : 0;
    s->oldest_awaited = oldest;
    return s->stalled_s;
}

int64_t staging_pinned_bytes(const staging *s)
{
    return s->mapping && (host_mapping_is_busy(s->mapping) || s->mapping->pinned)
               ? s->mapping->bytes
               : 0;
}

bool staging_close(staging *s)
{
    if (s->mapping && host_mapping_is_busy(s->mapping))
        return false;
    if (s->mapping)
        host_mapping_destroy(s->mapping);
    s->mapping = NULL;
    return true;
}

bool staging_reclaim(staging *s)
{
    for (int slot = 0; slot < s->slot_count; slot++)
        if (!(s->free_slots >> slot & 1) && !staging_is_done(s, slot))
            return false;
    s->free_slots = all_free(s->slot_count);
    return true;
}

char *staging_slot(const staging *s, int slot)
{
    return s->mapping->pinned + slot * s->slot_bytes;
}

void staging_order(staging *s, order_action action, int slot, int operand, rect part)
{
    header(s)->orders[s->ordered % MAX_SLOTS] = (slot_order){action, slot, operand, part, 0};
    s->awaited[slot] = ++s->ordered;
}

void staging_publish(staging *s)
{
    atomic_store_explicit(&header(s)->posted, s->ordered, memory_order_release);
    s->last_used_us = clock_us();
}

bool staging_is_done(const staging *s, int slot)
{
    return atomic_load_explicit(&header(s)->slots[slot].done, memory_order_acquire) ==
           s->awaited[slot];
}
