#include "client/lib/ring_writer.h"

#include "protocol/os/backoff.h"
#include "protocol/os/machine_limits.h"

#include <string.h>
#include <sys/mman.h>

/* For a call that takes longer than this, the time to wake from a sleep hardly matters. */
enum { YIELDING_SPIN_US = SPIN_US / 2 };

void ring_writer_adopt(ring_writer *w, void *memory)
{
    *w = (ring_writer){.shared = memory,
                       .has_spare_cores = machine_usable_cores() >= CORES_FOR_BUSY_SPIN};
}

void ring_writer_release(ring_writer *w)
{
    if (w->shared)
        munmap(w->shared, sizeof *w->shared);
}

/* In a loop, most of a record equals the one that it replaces. The cache lines that are left alone
 * stay in the daemon's cache. */
bool ring_writer_post(ring_writer *w, const ring_record *r)
{
    enum { LINE_BYTES = 64 };
    char *to = (char *)&w->shared->records[w->posted % RING_RECORDS];
    const char *from = (const char *)r;
    memcpy(to, from, LINE_BYTES);
    if (memcmp(to + LINE_BYTES, from + LINE_BYTES, sizeof *r - LINE_BYTES) != 0)
        memcpy(to + LINE_BYTES, from + LINE_BYTES, sizeof *r - LINE_BYTES);
    __builtin_prefetch(&w->shared->records[(w->posted + 2) % RING_RECORDS], 1);
    w->shared->posted = ++w->posted;
    return w->shared->asleep && atomic_exchange(&w->shared->asleep, 0);
}

bool ring_writer_collect(ring_writer *w, failure *cause)
{
    if (w->completed == w->posted)
        return false;
    w->completed = clamp64(w->shared->completed, w->completed, w->posted);
    const int64_t failed = w->shared->failed;
    if (failed == w->failed)
        return false;
    w->failed = failed;
    const int64_t code = w->shared->error.status;
    cause->code = code > 0 && code < STATUS_COUNT ? (status)code : STATUS_UNSUPPORTED;
    snprintf(cause->argument, sizeof cause->argument, "%.*s", (int)sizeof cause->argument - 1,
             w->shared->error.argument);
    snprintf(cause->message, sizeof cause->message, "%.*s", (int)sizeof cause->message - 1,
             w->shared->error.message);
    return true;
}

/* When clients outnumber the cores, their waits grow longer, and so each soon stops spinning. */
void ring_writer_spin(const ring_writer *w, int64_t count, int64_t start_us)
{
    const bool expects_soon = w->has_spare_cores && w->last_wait_us < BUSY_SPIN_US;
    const int64_t most_us = w->last_wait_us < SPIN_US ? YIELDING_SPIN_US : BUSY_SPIN_US;
    for (int64_t waited_us = 0; w->shared->completed < count && waited_us < most_us;
         waited_us = clock_us() - start_us)
        backoff_spin(expects_soon && waited_us < BUSY_SPIN_US);
}

void ring_writer_wake_at(ring_writer *w, int64_t count)
{
    if (w->completed < count)
        w->shared->wake_at = count;
}
