#include "server/sched/fairness.h"

#include "protocol/os/backoff.h"

#include <math.h>

enum {
    LEAD_US = 10000, /* A user's clock may be this far ahead of another's. */
    RECENT_US = 1000000,

    /* The executor looks at the streams at least this often, unless the driver holds it up to map
     * memory or load a kernel. Whoever had work queued then is not charged for the delay. */
    LONGEST_POLL_US = LONGEST_SLEEP_US,

    /* A client on a socket needs up to the first of these to answer a result with its next call. */
    TURNAROUND_US = 500,
    LONGEST_GRACE_US = 5000,

    /* A blocking call leaves the device idle for about this long. */
    ROUND_TRIP_US = 20,

    /* The device waits for a user's next short call for at most this many times the last one's
     * length. Over TCP, a call of 40 us has a turnaround of 70 us or more. */
    SHORT_GRACE_FACTOR = 10,

    /* These limit what one user may have in flight, and so what a newcomer may have to wait
     * behind. */
    MAX_COPIES = 64,
    MAX_PRIMITIVES = 16,
    MAX_LONG_LAUNCHES = 4,
    MAX_SHARED_LONG_LAUNCHES = 2,
    MAX_SHORT_WEIGHT = 256 * LAUNCH_WEIGHT,
    MAX_SHARED_SHORT_WEIGHT = 8 * LAUNCH_WEIGHT,
};

static void charge(user_clock *user, queue_id queue, double time_us)
{
    const float weight = user->share_weight;
    user->queues[queue].clock_us += weight > 0 ? time_us / weight : time_us;
}

static int64_t contends_until_us(const user_clock *user, queue_id queue)
{
    const bool has_work =
        user->queues[queue].in_flight > 0 ||
        (queue == QUEUE_RUN && user->short_grace_us > 0 && user->short_weight > 0);
    return has_work ? INT64_MAX : user->queues[queue].grace_until_us;
}

static void find_least(fairness *f)
{
    for (queue_id queue = 0; queue < QUEUE_COUNT; queue++)
        f->is_contended[queue] = false;
    for (user_clock *user = LIST_FIRST(&f->contenders), *next; user; user = next) {
        next = LIST_NEXT(user, link);
        user->is_listed = false;
        for (queue_id queue = 0; queue < QUEUE_COUNT; queue++) {
            if (contends_until_us(user, queue) <= f->now_us)
                continue;
            if (!f->is_contended[queue] || user->queues[queue].clock_us < f->least_us[queue])
                f->least_us[queue] = user->queues[queue].clock_us;
            user->is_listed = f->is_contended[queue] = true;
        }
        if (!user->is_listed)
            LIST_REMOVE(user, link);
    }
}

static bool is_ahead(const fairness *f, const user_clock *user, queue_id queue)
{
    return f->is_contended[queue] && user->queues[queue].clock_us > f->least_us[queue] + LEAD_US;
}

/* While the device is kept free for a user's next call, that user pays for the gap. Those whom it
 * keeps waiting do not. */
static void charge_gaps(fairness *f, double passed_us)
{
    user_clock *user;
    LIST_FOREACH (user, &f->contenders, link) {
        const double from_us = fmax((double)f->now_us, user->charged_until_us);
        const double until_us =
            fmin((double)f->now_us + passed_us, (double)contends_until_us(user, QUEUE_RUN));
        if (until_us > from_us && !is_ahead(f, user, QUEUE_RUN))
            charge(user, QUEUE_RUN, until_us - from_us);
    }
}

void fairness_advance(fairness *f, int64_t now_us, user_clock *const served[QUEUE_COUNT])
{
    const double passed_us = (double)min64(now_us - f->now_us, LONGEST_POLL_US);
    const double excused_us = fmin(passed_us, f->preempted_us);
    f->preempted_us = served[QUEUE_RUN] ? f->preempted_us - excused_us : 0;
    if (!served[QUEUE_RUN])
        charge_gaps(f, passed_us);
    f->now_us = now_us;
    for (queue_id queue = 0; queue < QUEUE_COUNT; queue++)
        if (served[queue])
            charge(served[queue], queue, passed_us - (queue == QUEUE_RUN ? excused_us : 0));
    find_least(f);
}

static void catch_up(const fairness *f, user_clock *user, queue_id queue)
{
    user->queues[queue].clock_us = fmax(user->queues[queue].clock_us, f->least_us[queue]);
}

static void join(recent_work *recent, const void *user, int64_t now_us)
{
    if (recent->last && recent->last != user && now_us - recent->last_at_us < RECENT_US)
        recent->shared_until_us = now_us + RECENT_US;
    recent->last = user;
    recent->last_at_us = now_us;
}

void fairness_note_connection(fairness *f, const void *connection)
{
    join(&f->connections, connection, f->now_us);
}

static void list_as_contender(fairness *f, user_clock *user)
{
    if (!user->is_listed)
        LIST_INSERT_HEAD(&f->contenders, user, link);
    user->is_listed = true;
}

static bool is_long_launch(queue_id queue, call_class class)
{
    return queue == QUEUE_RUN && class == CLASS_LONG;
}

bool fairness_allows(const fairness *f, const user_clock *user, queue_id queue, call_class class)
{
    const int most_long = fairness_is_shared(f) ? MAX_SHARED_LONG_LAUNCHES : MAX_LONG_LAUNCHES;
    return !is_ahead(f, user, queue) &&
           user->queues[queue].in_flight < (queue == QUEUE_RUN ? MAX_PRIMITIVES : MAX_COPIES) &&
           (!is_long_launch(queue, class) || user->long_launches < most_long);
}

void fairness_launch(fairness *f, user_clock *user, queue_id queue, call_class class)
{
    catch_up(f, user, queue);
    if (user->queues[queue].in_flight++ == 0)
        user->queues[queue].worked_us = 0;
    user->long_launches += is_long_launch(queue, class);
    list_as_contender(f, user);
}

/* A user who waits for each call before making the next would always find a busier user's work
 * ahead in the queue. So the user stays a contender for a grace period. It is a quarter of the time
 * that all of the call's launches took. If that is too short for a turnaround, it may be as long as
 * that whole time. */
void fairness_complete(const fairness *f, user_clock *user, queue_id queue, call_class class,
                       int64_t took_us)
{
    user->queues[queue].in_flight--;
    user->long_launches -= is_long_launch(queue, class);
    const int64_t worked_us = user->queues[queue].worked_us += took_us;
    const int64_t grace_us =
        clamp64(worked_us / 4, min64(worked_us, TURNAROUND_US), LONGEST_GRACE_US);
    user->queues[queue].grace_until_us =
        max64(user->queues[queue].grace_until_us, f->now_us + grace_us);
}

void fairness_settle_overlap(user_clock *user, overlap *o, int64_t took_us, double needed_us)
{
    const double owed_us = fmin(needed_us - (double)(took_us - o->time_us), (double)o->time_us);
    if (owed_us > 0) {
        charge(user, QUEUE_RUN, owed_us);
        charge(o->payer, QUEUE_RUN, -owed_us);
    }
    *o = (overlap){0};
}

int fairness_short_room(const fairness *f, const user_clock *user)
{
    const bool is_shared = f->now_us < f->short_users.shared_until_us;
    if (is_ahead(f, user, QUEUE_RUN) && user->short_while_ahead_us > LEAD_US)
        return 0;
    return (is_shared ? MAX_SHARED_SHORT_WEIGHT : MAX_SHORT_WEIGHT) - user->short_weight;
}

void fairness_launch_short(fairness *f, user_clock *user, int weight, double estimate_us)
{
    user->short_weight += weight;
    join(&f->short_users, user, f->now_us);
    const bool makes_others_wait = f->is_contended[QUEUE_RUN] && estimate_us >= ROUND_TRIP_US;
    user->short_grace_us =
        makes_others_wait ? (int64_t)fmin(SHORT_GRACE_FACTOR * estimate_us, TURNAROUND_US) : 0;
    if (!f->is_contended[QUEUE_RUN])
        return;
    catch_up(f, user, QUEUE_RUN);
    if (makes_others_wait)
        list_as_contender(f, user);
    user->charged_until_us = fmax(user->charged_until_us, (double)f->now_us) + estimate_us;
    user->short_while_ahead_us =
        is_ahead(f, user, QUEUE_RUN) ? user->short_while_ahead_us + estimate_us : 0;
    charge(user, QUEUE_RUN, estimate_us);
    f->preempted_us += estimate_us;
}

/* Priority alone is not enough for a user who waits for each call, because every call must first
 * wait for some of a long launch's blocks to end. So such a user gets turns, like any other. */
void fairness_complete_short(const fairness *f, user_clock *user, int weight)
{
    user->short_weight -= weight;
    if (user->short_grace_us > 0)
        user->queues[QUEUE_RUN].grace_until_us =
            max64(user->queues[QUEUE_RUN].grace_until_us, f->now_us + user->short_grace_us);
}
