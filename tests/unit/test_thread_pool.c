/* The extra helpers that a pool gets while no core is idle, or when its owner asks for them. */
#include "tests/support/check.h"

#include "client/lib/thread_pool.h"

#include <unistd.h>

enum { HELPERS = 2, EXTRA = 3 };

static atomic_int threads_seen, threads_inside;
static atomic_bool has_work;

/* The threads stay in here while there is work, so that none ends for being off its core. */
static bool serve(void *context)
{
    static _Thread_local bool is_seen;
    threads_seen += !is_seen;
    is_seen = true;
    threads_inside++;
    while (has_work)
        usleep(100);
    threads_inside--;
    return context != NULL;
}

static void await_count(const atomic_int *count, int wanted)
{
    for (int tries = 0; *count != wanted;)
        keep_waiting(&tries, "a count of threads");
}

/* With a context, `serve` always says that it has found something to do. */
static void start_crowded(thread_pool *pool, void *context)
{
    threads_seen = 0;
    has_work = true;
    thread_pool_init(pool, serve, context);
    thread_pool_begin(pool, HELPERS);
    thread_pool_add_if_crowded(pool, EXTRA);
    assert_int_equal(pool->extra_count, 0);
    pool->crowding.crowded_until_us = INT64_MAX;
    for (int tries = 0; threads_inside < HELPERS + EXTRA; keep_waiting(&tries, "the helpers")) {
        thread_pool_add_if_crowded(pool, EXTRA);
        thread_pool_wake(pool);
    }
    thread_pool_add_if_crowded(pool, EXTRA);
    assert_int_equal(pool->extra_count, EXTRA);
    assert_int_equal(threads_seen, HELPERS + EXTRA);
    has_work = false;
}

static void stop(thread_pool *pool)
{
    thread_pool_end(pool);
    thread_pool_stop(pool);
    assert_int_equal(pool->count + pool->extra_count + threads_inside, 0);
}

static void extra_helpers_end_when_the_work_does(void **state)
{
    thread_pool pool;
    start_crowded(&pool, NULL);
    await_count(&pool.extra_count, 0);
    assert_int_equal(pool.count, HELPERS);
    stop(&pool);
}

static void extra_helpers_end_when_cores_are_idle_again(void **state)
{
    thread_pool pool;
    start_crowded(&pool, &pool);
    pool.crowding.crowded_until_us = 0;
    await_count(&pool.extra_count, 0);
    stop(&pool);
}

static void stopping_waits_for_the_extra_helpers(void **state)
{
    thread_pool pool;
    start_crowded(&pool, &pool);
    stop(&pool);
}

static void extra_helpers_that_were_asked_for_stay_until_the_end(void **state)
{
    thread_pool pool;
    has_work = true;
    thread_pool_init(&pool, serve, &pool);
    thread_pool_begin(&pool, 0);
    for (int tries = 0; threads_inside < EXTRA; keep_waiting(&tries, "the helpers"))
        thread_pool_add_until_end(&pool, EXTRA);
    assert_int_equal(pool.extra_count, EXTRA);
    has_work = false;
    thread_pool_end(&pool);
    await_count(&pool.extra_count, 0);
    thread_pool_stop(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extra_helpers_end_when_the_work_does),
        cmocka_unit_test(extra_helpers_end_when_cores_are_idle_again),
        cmocka_unit_test(extra_helpers_that_were_asked_for_stay_until_the_end),
        cmocka_unit_test(stopping_waits_for_the_extra_helpers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
