/* A pool of helper threads. Each calls one function for as long as it finds work, then spins for a
 * millisecond, and then sleeps. The thread that owns the pool calls the same function itself, so
 * the work gets done even if no helper wakes. Only the owner may call these functions, except where
 * noted. */
#ifndef CLIENT_LIB_THREAD_POOL_H
#define CLIENT_LIB_THREAD_POOL_H

#include "protocol/os/crowding.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* A thread that has had no work for this long ends. Otherwise a program whose own threads have all
 * ended, as after `pthread_exit` in `main`, would never exit. */
enum { THREAD_IDLE_US = 5000000 };

typedef struct {
    bool (*serve)(void *context); /* It returns false if there was nothing to do. */
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t wakeups;
    atomic_int sleepers;
    atomic_bool is_stopping;
    atomic_bool is_in_use;
    int count;
    atomic_int extra_count;
    atomic_bool keeps_extra; /* even if cores are idle */
    crowding crowding;
    core_set cores; /* those of the owner and of the helpers that are awake */
    int owners_core;
} thread_pool;

void thread_pool_init(thread_pool *pool, bool (*serve)(void *context), void *context);

/* Starts threads until there are `count`, as far as the system allows, and wakes them. None of
 * them ends before `thread_pool_end`, however long it has to wait for work. */
void thread_pool_begin(thread_pool *pool, int count);
void thread_pool_end(thread_pool *pool);

/* While other threads keep every core busy, a helper gets only a part of its core. If that is so
 * now, this starts extra helpers until there are `count`. They end soon after the work does, or
 * once cores are idle again. */
void thread_pool_add_if_crowded(thread_pool *pool, int count);

/* Starts extra helpers until there are `count`, whether or not cores are idle. They end soon after
 * the work does, or at `thread_pool_end`. */
void thread_pool_add_until_end(thread_pool *pool, int count);

/* Wakes the helpers that are asleep. Any thread may call. */
void thread_pool_wake(thread_pool *pool);

/* Returns when no helper uses the pool any more. */
void thread_pool_stop(thread_pool *pool);

/* Starts a named thread that blocks all signals but SIGSEGV and SIGBUS, so that the program's
 * handlers run on the program's own threads. Any thread may call. */
bool thread_start_without_signals(pthread_t *thread, void *(*run)(void *), void *context,
                                  const char *name);

#endif
