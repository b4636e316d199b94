#include "protocol/os/crowding.h"

#include "protocol/os/backoff.h"

enum { LONG_YIELD_US = 1000, CROWDED_US = 250000, PAUSE_US = 10 };

static bool yield_takes_long(void)
{
    const int64_t start_us = clock_us();
    backoff_spin(false);
    return clock_us() - start_us > LONG_YIELD_US;
}

static void sleep_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_US * 1000L}, NULL);
}

bool crowding_is_seen(const crowding *c)
{
    return clock_us() < c->crowded_until_us;
}

/* A thread wakes on an idle core if there is one, so a second long yield shows that there is none.
 */
void crowding_pause(crowding *c)
{
    if (crowding_is_seen(c)) {
        sleep_briefly();
    } else if (yield_takes_long()) {
        sleep_briefly();
        if (yield_takes_long())
            c->crowded_until_us = clock_us() + CROWDED_US;
    }
}

static bool add(core_set *set, int core)
{
    const uint64_t bit = UINT64_C(1) << core % 64;
    return !(atomic_fetch_or(&set->words[core / 64], bit) & bit);
}

static void move_to(int core, const cpu_set_t *allowed)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    if (sched_setaffinity(0, sizeof only, &only) == 0)
        sched_setaffinity(0, sizeof *allowed, allowed);
}

int core_set_enter(core_set *set, bool may_move)
{
    const int current = sched_getcpu();
    if (current < 0 || current >= CPU_SETSIZE)
        return -1;
    if (add(set, current))
        return current;
    cpu_set_t allowed;
    if (!may_move || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return -1;
    for (int step = 1; step < CPU_SETSIZE; step++) {
        const int core = (current + step) % CPU_SETSIZE;
        if (CPU_ISSET(core, &allowed) && add(set, core)) {
            move_to(core, &allowed);
            return core;
        }
    }
    return -1;
}

void core_set_leave(core_set *set, int core)
{
    if (core >= 0)
        atomic_fetch_and(&set->words[core / 64], ~(UINT64_C(1) << core % 64));
}
