/* How either side waits for something that cannot wake it: a word in shared memory, or a device.
 * It spins briefly, then naps for a small share of the time it has waited, so that a long wait
 * costs little CPU and overshoots by under 2%. */
#ifndef PROTOCOL_BACKOFF_H
#define PROTOCOL_BACKOFF_H

#include "protocol/numbers.h"

#include <time.h>

enum { SPIN_US = 1000 };

static inline int64_t clock_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static inline struct timespec timespec_from_us(int64_t us)
{
    return (struct timespec){.tv_sec = us / 1000000, .tv_nsec = us % 1000000 * 1000};
}

/* 0 means: yield the core and look again. */
static inline int64_t backoff_nap_us(int64_t waited_us)
{
    return waited_us < SPIN_US ? 0 : min64(waited_us / 64, 10000);
}

#endif
