#include "client/lib/prefault.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

#define SMALLEST_PAGE_BYTES (4 * KIB)
#define HUGE_PAGE_BYTES (2 * MIB)
#define SLOTS_STEP_BYTES (256 * KIB) /* The slots have small pages. */

void prefault_clear(prefault_list *list)
{
    memset(list->ranges, 0, sizeof list->ranges);
    list->left_bytes = 0;
}

void prefault_set_slots(prefault_list *list, char *slots, int64_t bytes)
{
    prefault_clear(list);
    list->ranges[0] = (prefault_range){.start = slots, .bytes = bytes};
    list->step_bytes = SLOTS_STEP_BYTES;
    list->left_bytes = bytes;
}

/* An array that is mostly padding is left out, as the padding may never need pages. */
void prefault_set_outputs(prefault_list *list, const transfer *t)
{
    prefault_clear(list);
    list->step_bytes = HUGE_PAGE_BYTES;
    const uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (int i = 0; i < t->footprint->count; i++) {
        region r;
        char *start = transfer_fresh_memory(t, i, &r);
        const int64_t span_bytes = region_span_bytes(&r);
        if (t->call->operands[i].kind != OPERAND_STAGED || span_bytes <= HUGE_PAGE_BYTES ||
            span_bytes >= 2 * region_packed_bytes(&r))
            continue;
        const int64_t lead_bytes = (int64_t)((uintptr_t)start % page_bytes);
        list->ranges[i] =
            (prefault_range){.start = start - lead_bytes, .bytes = lead_bytes + span_bytes};
        list->left_bytes += list->ranges[i].bytes;
    }
}

void prefault_note_write(prefault_list *list, const transfer *t, int operand, rect part,
                         int threads)
{
    prefault_range *range = &list->ranges[operand];
    if (range->claimed_bytes == range->bytes)
        return;
    region r;
    const char *start = transfer_fresh_memory(t, operand, &r);
    const rect last = {part.row + part.rows - 1, 1, part.col + part.cols - 1, 1};
    const int64_t end_bytes =
        start - range->start + region_offset_bytes(&r, last) + r.element_bytes;
    range->urgent_bytes =
        clamp64(end_bytes + threads * list->step_bytes, range->urgent_bytes, range->bytes);
}

bool prefault_claim(prefault_list *list, bool only_urgent, prefault_step *out)
{
    for (prefault_range *range = list->ranges; range < list->ranges + MAX_OPERANDS; range++) {
        if (range->claimed_bytes >= (only_urgent ? range->urgent_bytes : range->bytes))
            continue;
        char *start = range->start + range->claimed_bytes;
        const int64_t lead_bytes = (int64_t)((uintptr_t)start % (uintptr_t)list->step_bytes);
        *out = (prefault_step){
            start, min64(range->bytes - range->claimed_bytes, list->step_bytes - lead_bytes)};
        range->claimed_bytes += out->bytes;
        list->left_bytes -= out->bytes;
        return true;
    }
    return false;
}

bool prefault_lacks_pages(prefault_step step)
{
    unsigned char present[HUGE_PAGE_BYTES / SMALLEST_PAGE_BYTES];
    if (mincore(step.start, (size_t)step.bytes, present) != 0)
        return false;
    for (int64_t i = divide_up(step.bytes, sysconf(_SC_PAGESIZE)) - 1; i >= 0; i--)
        if (!(present[i] & 1))
            return true;
    return false;
}

/* If this fails, as it does before Linux 5.14, the copies fault the pages in themselves. */
void prefault_run(prefault_step step)
{
    madvise(step.start, (size_t)step.bytes, MADV_POPULATE_WRITE);
}
