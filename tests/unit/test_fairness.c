/* Sharing, without a daemon: quotas' defaults, and a device that runs launches one after another.
 */
#include "tests/support/check.h"

#include "server/sched/cost_model.h"
#include "server/sched/fairness.h"
#include "server/sched/quotas.h"

enum { TICK_US = 50, SECOND_US = 1000000, MAX_QUEUED = 64 };

typedef struct {
    int launch_us, at_once; /* the second is how many calls it has ready: its connections, say */
    int second_launch_us;   /* With this, each call is of medium class, and is cut in two. */
    int think_us, from_s;
    user_clock clock;
    int64_t launched, completed;
    int64_t ready_at_us, served_us, counted_us;
} user;

typedef struct {
    fairness fairness;
    user *queued[MAX_QUEUED];
    int64_t first, end, done_us;
} machine;

static int launches_per_call(const user *u)
{
    return u->second_launch_us ? 2 : 1;
}

static call_class class_of(const user *u)
{
    return u->second_launch_us ? CLASS_MEDIUM : CLASS_LONG;
}

static void serve(machine *m, int64_t now_us, bool counts)
{
    user *u = m->first < m->end ? m->queued[m->first % MAX_QUEUED] : NULL;
    fairness_advance(&m->fairness, now_us, (user_clock *[]){NULL, u ? &u->clock : NULL, NULL});
    if (!u)
        return;
    u->served_us += counts ? TICK_US : 0;
    m->done_us += TICK_US;
    if (m->done_us < (u->completed % launches_per_call(u) ? u->second_launch_us : u->launch_us))
        return;
    fairness_complete(&m->fairness, &u->clock, QUEUE_RUN, class_of(u), m->done_us);
    if (++u->completed % launches_per_call(u) == 0)
        u->ready_at_us = now_us + u->think_us;
    m->first++;
    m->done_us = 0;
}

static bool has_launch_ready(const user *u, int64_t now_us)
{
    const int each = launches_per_call(u);
    return now_us >= max64(u->ready_at_us, (int64_t)u->from_s * SECOND_US) &&
           u->launched / each - u->completed / each < u->at_once;
}

/* Runs until second `end_s`, and counts from second `start_s`. */
static void simulate_between(user *users, int count, int64_t start_s, int64_t end_s)
{
    machine m = {0};
    for (int64_t now_us = 0; now_us < end_s * SECOND_US; now_us += TICK_US) {
        serve(&m, now_us, now_us >= start_s * SECOND_US);
        for (user *u = users; u < users + count; u++) {
            while (has_launch_ready(u, now_us) &&
                   fairness_allows(&m.fairness, &u->clock, QUEUE_RUN, class_of(u))) {
                fairness_launch(&m.fairness, &u->clock, QUEUE_RUN, class_of(u));
                m.queued[m.end++ % MAX_QUEUED] = u;
                u->launched++;
            }
        }
    }
    for (user *u = users; u < users + count; u++)
        u->counted_us = (end_s - start_s) * SECOND_US;
}

static void simulate(user *users, int count)
{
    simulate_between(users, count, 60, 120);
}

static int64_t percent(const user *u)
{
    return u->served_us * 100 / u->counted_us;
}

static void time_is_shared_equally_whatever_the_launches_and_connections(void **state)
{
    user users[] = {{.launch_us = 400000, .at_once = 1000},
                    {.launch_us = 20000, .at_once = 4},
                    {.launch_us = 4000, .at_once = 1, .think_us = 100}};
    simulate(users, COUNT_OF(users));
    for (int i = 0; i < COUNT_OF(users); i++)
        assert_in_range(percent(&users[i]), 31, 35);
}

static void time_is_shared_in_proportion_to_the_weights(void **state)
{
    user users[] = {{.launch_us = 2000, .at_once = 4, .clock.share_weight = 3},
                    {.launch_us = 20000, .at_once = 100},
                    {.launch_us = 4000, .at_once = 1, .clock.share_weight = 0.5F}};
    simulate(users, COUNT_OF(users));
    assert_in_range(percent(&users[0]), 64, 68);
    assert_in_range(percent(&users[1]), 20, 24);
    assert_in_range(percent(&users[2]), 9, 13);
}

static void time_alone_is_no_debt_and_idleness_no_credit(void **state)
{
    user users[] = {{.launch_us = 20000, .at_once = 4},
                    {.launch_us = 20000, .at_once = 4, .from_s = 60}};
    simulate(users, COUNT_OF(users));
    assert_in_range(percent(&users[0]), 49, 51);
}

static void what_one_user_does_not_want_goes_to_the_other(void **state)
{
    user users[] = {{.launch_us = 20000, .at_once = 4},
                    {.launch_us = 4000, .at_once = 1, .think_us = 100000}};
    simulate(users, COUNT_OF(users));
    assert_in_range(percent(&users[0]), 95, 98);
    assert_in_range(percent(&users[1]), 2, 4);
}

static void a_user_who_waits_keeps_their_turn_however_their_calls_are_cut(void **state)
{
    const int cuts_us[][2] = {{2000, 500}, {1250, 1250}, {2400, 100}, {400, 400}};
    for (int i = 0; i < COUNT_OF(cuts_us); i++) {
        for (int turnaround_us = 100; turnaround_us <= 400; turnaround_us += 100) {
            const user cut = {.launch_us = cuts_us[i][0], .second_launch_us = cuts_us[i][1]};
            user users[] = {cut, cut};
            users[0].at_once = 16;
            users[1].at_once = 1;
            users[1].think_us = turnaround_us;
            simulate_between(users, COUNT_OF(users), 0, 4);
            const int call_us = cuts_us[i][0] + cuts_us[i][1];
            assert_in_range(percent(&users[0]), 48, 55);
            assert_in_range(percent(&users[1]) * (call_us + turnaround_us) / call_us, 45, 60);
        }
    }
}

/* Short work overtakes, so the long launch runs only in the ticks that it leaves. */
static void a_flood_of_short_work_leaves_half_to_a_long_call(void **state)
{
    fairness f = {0};
    user_clock flood = {0}, slow = {0};
    int64_t flood_us = 0;
    fairness_launch(&f, &slow, QUEUE_RUN, CLASS_LONG);
    for (int64_t now_us = 0; now_us < INT64_C(10) * SECOND_US; now_us += TICK_US) {
        fairness_advance(&f, now_us, (user_clock *[]){NULL, &slow, NULL});
        if (fairness_short_room(&f, &flood) < LAUNCH_WEIGHT)
            continue;
        fairness_launch_short(&f, &flood, LAUNCH_WEIGHT, TICK_US);
        fairness_complete_short(&f, &flood, LAUNCH_WEIGHT);
        flood_us += TICK_US;
    }
    assert_in_range(flood_us * 100 / (INT64_C(10) * SECOND_US), 48, 55);
}

/* Beside a long launch, each short call first waits for some of its blocks to end. This gives the
 * two users' rates, as percentages of what each gets alone. */
static void share_with_blocking_calls(int call_us, int turnaround_us, int64_t percents[2])
{
    enum { LONG_US = 2000, BLOCK_WAIT_US = 250, TOTAL_US = 2 * SECOND_US };
    fairness f = {0};
    user_clock waits = {0}, slow = {0};
    int64_t calls = 0, long_us = 0, starts_us = 0, ready_us = 0;
    for (int64_t now_us = 0; now_us < TOTAL_US; now_us++) {
        const bool runs_long = slow.long_launches > 0;
        const bool runs_short = waits.short_weight > 0 && now_us >= starts_us;
        fairness_advance(&f, now_us, (user_clock *[]){NULL, runs_long ? &slow : NULL, NULL});
        if (runs_long && !runs_short && ++long_us % LONG_US == 0)
            fairness_complete(&f, &slow, QUEUE_RUN, CLASS_LONG, LONG_US);
        if (runs_short && now_us >= starts_us + call_us) {
            fairness_complete_short(&f, &waits, LAUNCH_WEIGHT);
            ready_us = now_us + turnaround_us;
            calls++;
        }
        if (waits.short_weight == 0 && now_us >= ready_us && fairness_short_room(&f, &waits) > 0) {
            fairness_launch_short(&f, &waits, LAUNCH_WEIGHT, call_us);
            starts_us = now_us + (runs_long ? BLOCK_WAIT_US : 0);
        }
        if (slow.long_launches < 2 && fairness_allows(&f, &slow, QUEUE_RUN, CLASS_LONG))
            fairness_launch(&f, &slow, QUEUE_RUN, CLASS_LONG);
    }
    percents[0] = 100 * calls * (call_us + turnaround_us) / TOTAL_US;
    percents[1] = 100 * long_us / TOTAL_US;
}

static void a_user_who_waits_for_short_calls_gets_turns_unless_they_are_tiny(void **state)
{
    int64_t percents[2];
    share_with_blocking_calls(40, 20, percents);
    assert_in_range(percents[0], 45, 60);
    assert_in_range(percents[1], 45, 60);
    share_with_blocking_calls(2, 20, percents);
    assert_in_range(percents[1], 95, 100);
}

static void the_device_waits_for_a_user_on_tcp_but_not_for_one_who_seldom_calls(void **state)
{
    int64_t percents[2];
    for (int turnaround_us = 70; turnaround_us <= 280; turnaround_us *= 2) {
        share_with_blocking_calls(40, turnaround_us, percents);
        assert_in_range(percents[0], 50, 85);
        assert_in_range(percents[1], 45, 55);
    }
    share_with_blocking_calls(25, 400, percents);
    assert_in_range(percents[1], 95, 100);
}

/* A lane with one user, who always has another launch ready. */
typedef struct {
    user_clock clock;
    overlap overlap;
    int64_t since_us;
    double work_us, all_work_us;
} busy_lane;

/* Gives the lane this share of the device for one tick. */
static void advance_lane(fairness *f, busy_lane *l, double share)
{
    enum { LAUNCH_US = 2000 };
    l->work_us += share * TICK_US;
    l->all_work_us += share * TICK_US;
    if (l->work_us >= LAUNCH_US) {
        const int64_t took_us = f->now_us - l->since_us;
        fairness_settle_overlap(&l->clock, &l->overlap, took_us, LAUNCH_US);
        fairness_complete(f, &l->clock, QUEUE_RUN, CLASS_LONG, took_us);
        l->work_us = 0;
        l->since_us = f->now_us;
    }
    if (l->clock.long_launches == 0)
        l->since_us = f->now_us;
    while (fairness_allows(f, &l->clock, QUEUE_RUN, CLASS_LONG))
        fairness_launch(f, &l->clock, QUEUE_RUN, CLASS_LONG);
}

/* While both lanes have work, the urgent one's user is charged, and gets `urgent_percent` of the
 * device. This gives the other user's percentage of all the work. */
static int64_t share_of_the_less_urgent_lane(int urgent_percent)
{
    enum { TOTAL_US = 10 * SECOND_US };
    fairness f = {0};
    busy_lane urgent = {0}, other = {0};
    for (int64_t now_us = 0; now_us < TOTAL_US; now_us += TICK_US) {
        const bool urgent_runs = urgent.clock.long_launches > 0;
        const bool other_runs = other.clock.long_launches > 0;
        user_clock *payer = urgent_runs ? &urgent.clock : &other.clock;
        fairness_advance(&f, now_us, (user_clock *[]){NULL, payer, NULL});
        double urgent_share = urgent_runs;
        if (urgent_runs && other_runs) {
            other.overlap = (overlap){payer, other.overlap.time_us + TICK_US};
            urgent_share = urgent_percent / 100.0;
        }
        advance_lane(&f, &urgent, urgent_share);
        advance_lane(&f, &other, other_runs ? 1 - urgent_share : 0);
    }
    return (int64_t)(100 * other.all_work_us / TOTAL_US);
}

static void lanes_that_overlap_get_equal_shares_however_the_device_divides_its_time(void **state)
{
    for (int urgent_percent = 50; urgent_percent <= 100; urgent_percent += 10)
        assert_in_range(share_of_the_less_urgent_lane(urgent_percent), 48, 52);
}

static void a_user_is_not_charged_for_the_time_that_the_driver_takes(void **state)
{
    fairness f = {0};
    user_clock running = {0}, waiting = {0};
    fairness_launch(&f, &running, QUEUE_RUN, CLASS_LONG);
    fairness_launch(&f, &waiting, QUEUE_RUN, CLASS_LONG);
    fairness_advance(&f, SECOND_US, (user_clock *[]){NULL, &running, NULL});
    assert_true(fairness_allows(&f, &running, QUEUE_RUN, CLASS_LONG));
    fairness_advance(&f, SECOND_US + 1000, (user_clock *[]){NULL, &running, NULL});
    assert_false(fairness_allows(&f, &running, QUEUE_RUN, CLASS_LONG));
}

/* With no work, the executor sleeps for up to a second, and the clocks then advance in one step. */
static void a_user_pays_for_an_idle_device_only_during_the_grace_period(void **state)
{
    fairness f = {0};
    user_clock last = {0}, next = {0};
    user_clock *const nobody[QUEUE_COUNT] = {NULL};
    fairness_launch(&f, &last, QUEUE_RUN, CLASS_LONG);
    fairness_advance(&f, 8000, (user_clock *[]){NULL, &last, NULL});
    fairness_complete(&f, &last, QUEUE_RUN, CLASS_LONG, 8000);
    fairness_advance(&f, SECOND_US, nobody);
    assert_int_equal(last.queues[QUEUE_RUN].clock_us, 8000 + 8000 / 4);
    fairness_launch(&f, &next, QUEUE_RUN, CLASS_LONG);
    fairness_advance(&f, SECOND_US + 1, (user_clock *[]){NULL, &next, NULL});
    assert_true(fairness_allows(&f, &last, QUEUE_RUN, CLASS_LONG));
}

static void long_launches_are_few_while_other_connections_are_at_work(void **state)
{
    fairness f = {0};
    user_clock user = {0};
    for (int i = 0; i < 2; i++)
        fairness_launch(&f, &user, QUEUE_RUN, CLASS_LONG);
    fairness_note_connection(&f, "first");
    assert_true(fairness_allows(&f, &user, QUEUE_RUN, CLASS_LONG));
    fairness_note_connection(&f, "second");
    assert_false(fairness_allows(&f, &user, QUEUE_RUN, CLASS_LONG));
    fairness_advance(&f, INT64_C(2) * SECOND_US, (user_clock *[QUEUE_COUNT]){NULL});
    assert_true(fairness_allows(&f, &user, QUEUE_RUN, CLASS_LONG));
}

static void short_work_is_rationed_only_in_company(void **state)
{
    fairness f = {0};
    user_clock first = {0}, second = {0};
    fairness_launch_short(&f, &first, 1000, 0);
    assert_true(fairness_short_room(&f, &first) > 1000);
    fairness_launch_short(&f, &second, 1, 0);
    assert_true(fairness_short_room(&f, &first) <= 0);
    assert_true(fairness_short_room(&f, &second) > 0);
    fairness_advance(&f, INT64_C(2) * SECOND_US, (user_clock *[QUEUE_COUNT]){NULL});
    assert_true(fairness_short_room(&f, &first) > 1000);
}

static void slow_work_with_few_flops_is_not_taken_for_short(void **state)
{
    const int64_t giga = 1000000000;
    const device_rates fast = {50 * giga, 50 * giga, 50000 * giga, 50000 * giga, 0, 0};
    const plan_operand none[MAX_OPERANDS] = {0};
    const problem solve = {
        .whole = {.op = OP_TBSV, .m = 1000000, .n = 1, .k = 1000000, .batch = 1}};
    const problem in_order = {.whole = {.op = OP_AXPY, .m = 1, .n = 1000000, .k = 1, .batch = 1},
                              .views[1].repeated = true};
    const problem dots = {.whole = {.op = OP_GEMM, .m = 1, .n = 1, .k = 100, .batch = 4000000}};
    assert_int_equal(cost_model_class(&fast, &solve, none), CLASS_LONG);
    assert_int_equal(cost_model_class(&fast, &in_order, none), CLASS_LONG);
    assert_int_equal(cost_model_class(&fast, &dots, none), CLASS_LONG);
    assert_int_equal(cost_model_limits(&fast, &dots, GIB).max_untiled_flops, 1250 * giga);
}

static void the_defaults_are_those_in_the_manual(void **state)
{
    capacity machine = {80 * GIB, 79 * GIB, 128 * GIB, .descriptors = 65536};
    const quotas none = {0};
    amounts daemon = quotas_for_daemon(&none, &machine);
    const amounts each = quotas_for_user(&none, &daemon, "1000", &(group_list){0}).limits;
    const int64_t resident_bytes = 79 * GIB - 256 * MIB;
    const amounts for_daemon = {{79 * GIB, resident_bytes, 64 * GIB, 64 * GIB, 16384, 65536, 4096,
                                 4194304, 49152, 262144, 16384}};
    const amounts for_each = {{79 * GIB, resident_bytes, 56 * GIB, 56 * GIB, 4096, 16384, 1024,
                               1048576, 12288, 65536, 4096}};
    assert_memory_equal(&daemon, &for_daemon, sizeof daemon);
    assert_memory_equal(&each, &for_each, sizeof each);
    machine.descriptors = 1024;
    daemon = quotas_for_daemon(&none, &machine);
    assert_int_equal(daemon.of[RESOURCE_CONNECTIONS], 384);
    assert_int_equal(
        quotas_for_user(&none, &daemon, "1000", &(group_list){0}).limits.of[RESOURCE_CONNECTIONS],
        336);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_is_shared_equally_whatever_the_launches_and_connections),
        cmocka_unit_test(time_is_shared_in_proportion_to_the_weights),
        cmocka_unit_test(time_alone_is_no_debt_and_idleness_no_credit),
        cmocka_unit_test(what_one_user_does_not_want_goes_to_the_other),
        cmocka_unit_test(a_user_who_waits_keeps_their_turn_however_their_calls_are_cut),
        cmocka_unit_test(a_flood_of_short_work_leaves_half_to_a_long_call),
        cmocka_unit_test(a_user_who_waits_for_short_calls_gets_turns_unless_they_are_tiny),
        cmocka_unit_test(the_device_waits_for_a_user_on_tcp_but_not_for_one_who_seldom_calls),
        cmocka_unit_test(lanes_that_overlap_get_equal_shares_however_the_device_divides_its_time),
        cmocka_unit_test(a_user_is_not_charged_for_the_time_that_the_driver_takes),
        cmocka_unit_test(a_user_pays_for_an_idle_device_only_during_the_grace_period),
        cmocka_unit_test(long_launches_are_few_while_other_connections_are_at_work),
        cmocka_unit_test(short_work_is_rationed_only_in_company),
        cmocka_unit_test(slow_work_with_few_flops_is_not_taken_for_short),
        cmocka_unit_test(the_defaults_are_those_in_the_manual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
