/* Shares the device's time among the users who want it, however many connections each has. The
 * shares are equal unless users have weights; a weight of 2 makes a clock run half as fast.
 *
 * Uploading, computing and downloading are shared separately. For each of the three, a user has a
 * clock that runs while the device works for them. A user with work in flight is a contender. A
 * user whose clock is more than 10 ms ahead of another contender's may launch nothing. Clocks catch
 * up when a user returns, so time spent idle gives no advantage, and time that nobody else wanted
 * gives no disadvantage.
 *
 * Short calls are mostly latency, so they are not timed. They are charged by an estimate, and a
 * user may have only so many of them in flight. They make nobody wait, unless each takes 20 us or
 * more and they would keep the device busy for about a tenth of the time.
 *
 * This module reads no clock and touches no device, so it can be tested on simulated time. Only the
 * executor may call. */
#ifndef SERVER_SCHED_FAIRNESS_H
#define SERVER_SCHED_FAIRNESS_H

#include "server/backend/backend.h"
#include "server/plan/plan.h"

#include <sys/queue.h>

/* Short work is counted in small products, which share a launch. A call that needs a launch of its
 * own counts as this many. */
enum { LAUNCH_WEIGHT = 32 };

/* One user's clocks and work in flight. It starts as zeros, and must outlive the `fairness`. */
typedef struct user_clock {
    LIST_ENTRY(user_clock) link;
    bool is_listed;
    _Atomic float share_weight; /* Any thread may set this. 0 counts as 1. */
    struct {
        double clock_us;
        int in_flight;
        int64_t worked_us; /* since `in_flight` was last 0 */

        /* The user stays a contender until then, as more work is likely to follow. */
        int64_t grace_until_us;
    } queues[QUEUE_COUNT];
    int long_launches, short_weight; /* what is in flight */

    /* The grace period after a short call. It is 0 if the user's short calls make nobody wait. */
    int64_t short_grace_us;
    double charged_until_us; /* The short calls' estimates have paid for the time until then. */

    /* The time of the short calls that the user has made while ahead. It may reach 10 ms, so that a
     * user's own long calls do not stop their short ones. */
    double short_while_ahead_us;
} user_clock;

/* Tracks whether more than one user or connection has been at work in the last second. */
typedef struct {
    const void *last;
    int64_t last_at_us, shared_until_us;
} recent_work;

typedef struct {
    int64_t now_us;
    LIST_HEAD(, user_clock) contenders;
    bool is_contended[QUEUE_COUNT];

    /* The lowest of the contenders' clocks, as of the last time that there were any. */
    double least_us[QUEUE_COUNT];

    /* Short calls interrupt long ones. This much of their estimated time has yet to be subtracted
     * from what the long call's user is charged. */
    double preempted_us;
    recent_work connections, short_users;
} fairness;

/* Advances the clocks to `now_us`. `served` names the user for whom each queue has worked since the
 * last call, or is NULL for an idle queue. */
void fairness_advance(fairness *f, int64_t now_us, user_clock *const served[QUEUE_COUNT]);

/* These three are for work that is timed: a copy, or a primitive of CLASS_MEDIUM or CLASS_LONG. */
bool fairness_allows(const fairness *f, const user_clock *user, queue_id queue, call_class class);
void fairness_launch(fairness *f, user_clock *user, queue_id queue, call_class class);
void fairness_complete(const fairness *f, user_clock *user, queue_id queue, call_class class,
                       int64_t took_us);

/* While launches on several lanes run at once, only one of their users is charged. This is the time
 * for which a launch has run at another's cost, and the last user who paid for it. */
typedef struct {
    user_clock *payer;
    int64_t time_us;
} overlap;

/* Call this when a launch has ended. If its user was charged less than the launch needs by itself,
 * it did the rest of its work in the overlap. That much moves from the payer's clock to the user's,
 * and the overlap is cleared. */
void fairness_settle_overlap(user_clock *user, overlap *o, int64_t took_us, double needed_us);

/* Gives the weight of short work that the user may still launch now. */
int fairness_short_room(const fairness *f, const user_clock *user);
void fairness_launch_short(fairness *f, user_clock *user, int weight, double estimate_us);
void fairness_complete_short(const fairness *f, user_clock *user, int weight);

/* Call this whenever a connection has had work. */
void fairness_note_connection(fairness *f, const void *connection);

/* Whether several connections have had work lately. Long calls then run in short slices. */
static inline bool fairness_is_shared(const fairness *f)
{
    return f->now_us < f->connections.shared_until_us;
}

#endif
