/* What a connection or a user has used so far. It starts as zeros. Only the executor may add to it,
 * and any thread may read it. */
#ifndef SERVER_SCHED_USAGE_H
#define SERVER_SCHED_USAGE_H

#include <stdatomic.h>
#include <stdint.h>

typedef _Atomic int64_t counter;

/* Only a counter's one writer may call this, as it avoids the cost of a locked instruction. */
static inline void counter_add(counter *m, int64_t amount)
{
    atomic_store_explicit(m, atomic_load_explicit(m, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

typedef enum { USED_CALLS, USED_GPU_NS, USED_BYTES, USED_KINDS } usage_kind;

typedef struct usage {
    counter of[USED_KINDS];
    counter device_peak_bytes; /* This is kept only for a connection. */
    struct usage *user;        /* A connection's amounts are added to its user's too. */
} usage;

static inline void usage_add(usage *u, usage_kind kind, int64_t amount)
{
    counter_add(&u->of[kind], amount);
    counter_add(&u->user->of[kind], amount);
}

static inline void usage_add_gpu_us(usage *u, double time_us)
{
    usage_add(u, USED_GPU_NS, (int64_t)(1000 * time_us));
}

#endif
