/* Helps a polling thread to keep going when other threads want its core. After each of its calls,
 * OpenBLAS spins on every core for a tenth of a second, and a transfer must get its work done in
 * between. Any thread may call. */
#ifndef PROTOCOL_OS_CROWDING_H
#define PROTOCOL_OS_CROWDING_H

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* What one or more polling threads have seen of the machine. It starts as zeros. */
typedef struct {
    _Atomic int64_t crowded_until_us;
} crowding;

/* Call this between two polls. It normally yields the core. But a thread that never yields keeps
 * that core for milliseconds, whereas one that wakes from a sleep gets it back at once. So when
 * yields have taken long, this sleeps briefly instead, for the next quarter of a second. */
void crowding_pause(crowding *c);

/* Whether `crowding_pause` has found in the last quarter of a second that no core is idle. */
bool crowding_is_seen(const crowding *c);

/* The cores that a group of threads are on. */
typedef struct {
    _Atomic uint64_t words[CPU_SETSIZE / 64];
} core_set;

/* Adds the calling thread's core to the set, and gives its number, or -1. With no core idle, Linux
 * wakes a whole group of threads on one. So if `may_move` is set and the core is in the set
 * already, the thread first moves to another. Its affinity is the same afterwards. */
int core_set_enter(core_set *set, bool may_move);
void core_set_leave(core_set *set, int core);

#endif
