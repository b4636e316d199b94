#include "client/lib/thread_pool.h"

#include "protocol/os/backoff.h"

#include <signal.h>

/* An extra helper cannot be woken again, so it outlasts the few milliseconds for which it may lose
 * its core. */
enum { EXTRA_IDLE_US = 10000 };

bool thread_start_without_signals(pthread_t *thread, void *(*run)(void *), void *context,
                                  const char *name)
{
    /* A fault in the program's own array must still reach its handler, and not just kill it. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const bool started = pthread_create(thread, NULL, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_setname_np(*thread, name);
    return started;
}

/* Returns false if the helper has left the pool, and so must not touch it again. */
static bool sleep_until_woken(thread_pool *pool)
{
    const struct timespec deadline = timespec_from_us(clock_us() + THREAD_IDLE_US);
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    const bool timed_out =
        !pool->is_stopping &&
        pthread_cond_clockwait(&pool->wakeups, &pool->lock, CLOCK_MONOTONIC, &deadline) != 0;
    pool->sleepers--;
    const bool leaves = pool->is_stopping || (timed_out && !pool->is_in_use);
    if (leaves && --pool->count == 0)
        pthread_cond_broadcast(&pool->wakeups);
    pthread_mutex_unlock(&pool->lock);
    return !leaves;
}

static void serve_until_idle(thread_pool *pool, bool is_extra)
{
    const int core = core_set_enter(&pool->cores, true);
    const int64_t idle_us = is_extra ? EXTRA_IDLE_US : SPIN_US;
    int64_t served_at_us = clock_us();
    while (!pool->is_stopping && clock_us() - served_at_us < idle_us &&
           (!is_extra || pool->keeps_extra || crowding_is_seen(&pool->crowding))) {
        if (pool->serve(pool->context))
            served_at_us = clock_us();
        else
            crowding_pause(&pool->crowding);
    }
    core_set_leave(&pool->cores, core);
}

static void *run_helper(void *context)
{
    do
        serve_until_idle(context, false);
    while (sleep_until_woken(context));
    return NULL;
}

static void *run_extra_helper(void *context)
{
    thread_pool *pool = context;
    serve_until_idle(pool, true);
    pthread_mutex_lock(&pool->lock);
    pool->extra_count--;
    if (pool->is_stopping)
        pthread_cond_broadcast(&pool->wakeups);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static bool start_helper(thread_pool *pool, void *(*run)(void *))
{
    pthread_t thread;
    const bool started = thread_start_without_signals(&thread, run, pool, "gpublas-copy");
    if (started)
        pthread_detach(thread);
    return started;
}

void thread_pool_init(thread_pool *pool, bool (*serve)(void *context), void *context)
{
    *pool = (thread_pool){.serve = serve,
                          .context = context,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .wakeups = PTHREAD_COND_INITIALIZER};
}

void thread_pool_begin(thread_pool *pool, int count)
{
    pool->owners_core = core_set_enter(&pool->cores, false);
    pthread_mutex_lock(&pool->lock);
    pool->is_in_use = true;
    while (pool->count < count && start_helper(pool, run_helper))
        pool->count++;
    pthread_mutex_unlock(&pool->lock);
    if (count > 0)
        thread_pool_wake(pool);
}

void thread_pool_end(thread_pool *pool)
{
    pool->is_in_use = pool->keeps_extra = false;
    core_set_leave(&pool->cores, pool->owners_core);
}

static void add_extra(thread_pool *pool, int count)
{
    if (pool->extra_count >= count)
        return;
    pthread_mutex_lock(&pool->lock);
    while (pool->extra_count < count && start_helper(pool, run_extra_helper))
        pool->extra_count++;
    pthread_mutex_unlock(&pool->lock);
}

void thread_pool_add_if_crowded(thread_pool *pool, int count)
{
    if (crowding_is_seen(&pool->crowding))
        add_extra(pool, count);
}

void thread_pool_add_until_end(thread_pool *pool, int count)
{
    pool->keeps_extra = true;
    add_extra(pool, count);
}

void thread_pool_wake(thread_pool *pool)
{
    if (pool->sleepers > 0)
        pthread_cond_broadcast(&pool->wakeups);
}

void thread_pool_stop(thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_stopping = true;
    pthread_cond_broadcast(&pool->wakeups);
    while (pool->count + pool->extra_count > 0)
        pthread_cond_wait(&pool->wakeups, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
