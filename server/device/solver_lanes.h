/* The threads that run LAPACK. A solver blocks for seconds or minutes, which the executor never
 * may, so each solve gets a lane: a thread with a stream of its own. A lane starts at its first
 * use.
 *
 * Only the executor may call. While a lane is busy, its request and its results belong to its
 * thread. */
#ifndef SERVER_DEVICE_SOLVER_LANES_H
#define SERVER_DEVICE_SOLVER_LANES_H

#include "server/sched/fairness.h"
#include "server/sched/usage.h"
#include "server/solver/solver.h"
#include "server/util/worker.h"

enum { SOLVER_LANES = 8 };

typedef struct {
    worker_task task;
    worker worker;
    backend *backend;
    solver_stream *stream;
    bool is_started, is_taken;
    atomic_bool is_busy, is_cancelled;
    const user_clock *owner;
    usage *usage;
    int64_t age_s, allowed_s;

    solver_request request;
    failure error;
    bool has_written;
} solver_lane;

typedef struct {
    /* This lane makes the dry runs, so that a call is refused at once even if all others are busy.
     */
    solver_lane measuring;
    solver_lane solving[SOLVER_LANES];
} solver_lanes;

void solver_lanes_init(solver_lanes *lanes, backend *b);

/* Waits for each lane's current step. */
void solver_lanes_stop(solver_lanes *lanes);

/* These start `solver_measure` and `solver_run` on a copy of the request, and give the lane. They
 * give NULL if the caller must try again later. A solve that lasts more than `allowed_s` counts as
 * stuck. */
solver_lane *solver_lanes_measure(solver_lanes *lanes, const solver_request *request);
solver_lane *solver_lanes_solve(solver_lanes *lanes, const solver_request *request,
                                const user_clock *owner, usage *charged, int64_t allowed_s);

/* A lane that is still busy may be given back only if it is measuring, as that uses nothing of the
 * caller's. */
static inline void solver_lane_release(solver_lane *l)
{
    l->is_taken = false;
}

bool solver_lanes_are_solving(const solver_lanes *lanes);

/* Lists whom each running solve is charged to, and returns their number. */
int solver_lanes_list_users(const solver_lanes *lanes, usage *out[SOLVER_LANES]);

/* Call this once a second. It gives the most seconds by which a lane has overrun its time. */
int solver_lanes_count_stall(solver_lanes *lanes);

#endif
