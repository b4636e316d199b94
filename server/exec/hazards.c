#include "server/exec/hazards.h"

void hazards_clear(hazards *h)
{
    h->count = 0;
    h->written_hull = (access_range){UINT64_MAX, 0, true};
    for (int i = 0; i < RECORD_ARRAYS; i++)
        h->touched_hull[i] = (access_range){UINT64_MAX, 0, false};
}

static bool overlaps(const access_range *a, const access_range *b)
{
    return a->start < b->end && b->start < a->end;
}

static bool conflicts(const hazards *h, const access_range *wanted)
{
    if (!wanted->written && !overlaps(wanted, &h->written_hull))
        return false;
    for (int i = 0; i < RECORD_ARRAYS; i++) {
        if (!overlaps(wanted, &h->touched_hull[i]))
            continue;
        for (int earlier = 0; earlier < h->count; earlier++)
            if (accesses_conflict(*wanted, h->ranges[i][earlier]))
                return true;
    }
    return false;
}

static void widen(access_range *hull, const access_range *more)
{
    hull->start = more->start < hull->start ? more->start : hull->start;
    hull->end = more->end > hull->end ? more->end : hull->end;
}

bool hazards_admit(hazards *h, const access_range operands[RECORD_ARRAYS])
{
    if (h->count == MAX_TRACKED_CALLS)
        return false;
    for (int i = 0; i < RECORD_ARRAYS; i++)
        if (conflicts(h, &operands[i]))
            return false;
    for (int i = 0; i < RECORD_ARRAYS; i++) {
        h->ranges[i][h->count] = operands[i];
        if (operands[i].end != 0)
            widen(&h->touched_hull[i], &operands[i]);
        if (operands[i].written)
            widen(&h->written_hull, &operands[i]);
    }
    h->count++;
    return true;
}
