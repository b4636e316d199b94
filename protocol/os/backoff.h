/* Helps a thread to wait for something that cannot wake it, such as a word in shared memory or a
 * device. The thread first spins briefly, then yields its core between polls, and after 1 ms sleeps
 * for 1/256 of the time that it has waited. A long wait thus costs little CPU time, and overshoots
 * by less than half a percent. These functions keep no state, and any thread may call. */
#ifndef PROTOCOL_OS_BACKOFF_H
#define PROTOCOL_OS_BACKOFF_H

#include "protocol/call/numbers.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>

enum {
    BUSY_SPIN_US = 50, /* A small call takes less time than this, so it needs no system call. */
    SPIN_US = 1000,
    LONGEST_SLEEP_US = 10000,
    /* With fewer cores, the thread that is being waited for may need the one that is spinning. */
    CORES_FOR_BUSY_SPIN = 4,
};

static inline int64_t clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline int64_t clock_us(void)
{
    return clock_ns() / 1000;
}

static inline struct timespec timespec_from_us(int64_t us)
{
    return (struct timespec){.tv_sec = us / 1000000, .tv_nsec = us % 1000000 * 1000};
}

/* Locks the mutex, or returns false if it cannot within `wait_us`. */
static inline bool lock_within(pthread_mutex_t *mutex, int64_t wait_us)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const struct timespec deadline =
        timespec_from_us(now.tv_sec * 1000000 + now.tv_nsec / 1000 + wait_us);
    return pthread_mutex_timedlock(mutex, &deadline) == 0;
}

/* Call this between two polls. It yields the core unless `keeps_core` is set. */
static inline void backoff_spin(bool keeps_core)
{
    if (!keeps_core)
        sched_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Returns how long to sleep before the next poll, or 0 if the caller should spin. */
static inline int64_t backoff_sleep_us(int64_t waited_us)
{
    return waited_us < SPIN_US ? 0 : min64(waited_us / 256, LONGEST_SLEEP_US);
}

#endif
