/* Decides whether a call is independent of those that its connection has already put in a batch. It
 * must write nothing that they touch, and touch nothing that they write. The functions use only
 * their arguments, so any thread may call. */
#ifndef SERVER_EXEC_HAZARDS_H
#define SERVER_EXEC_HAZARDS_H

#include "protocol/wire/ring.h"

enum { MAX_TRACKED_CALLS = 128 };

/* The addresses from an operand's first byte to its last. An unused operand has all zeros. */
typedef struct {
    uint64_t start, end;
    bool written;
} access_range;

/* The ranges are grouped by the operand's position in its call. A hull is the smallest range that
 * covers a group. A loop tends to move each operand through memory in one direction, so a new call
 * usually misses the hulls, and no single range has to be compared. */
typedef struct {
    int count;
    access_range touched_hull[RECORD_ARRAYS];
    access_range written_hull; /* of the outputs at every position */
    access_range ranges[RECORD_ARRAYS][MAX_TRACKED_CALLS];
} hazards;

static inline bool accesses_conflict(access_range a, access_range b)
{
    return (a.written || b.written) && a.start < b.end && b.start < a.end;
}

void hazards_clear(hazards *h);

/* Adds the call and returns true, unless it conflicts with an earlier one or there is no room. */
bool hazards_admit(hazards *h, const access_range operands[RECORD_ARRAYS]);

#endif
