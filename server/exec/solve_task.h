/* The part of a call's state that only LAPACK has: finding out how much memory the solver needs,
 * and running it on a lane once the operands are on the device. Only the executor may call. */
#ifndef SERVER_EXEC_SOLVE_TASK_H
#define SERVER_EXEC_SOLVE_TASK_H

#include "server/device/device.h"
#include "server/exec/job.h"
#include "server/sched/account.h"

typedef struct {
    device *device;
    account *account;
    usage *usage;
    solver_request request;
    solver_lane *lane; /* while it measures, and again while it solves */
    bool is_measured;
    int64_t charged_host_bytes;
} solve_task;

void solve_task_init(solve_task *t, const job *j, device *d, account *a, usage *charged);

/* Sets `request.needs`. After OUTCOME_DONE, `error` says whether the back end can run the call. */
outcome solve_task_measure(solve_task *t, failure *error);

/* Charges the solver's memory on the host to the user. */
status solve_task_charge_host(solve_task *t, failure *error);

/* The caller has set the request's arrays and workspace. It returns false if no lane is free. */
bool solve_task_start(solve_task *t);

/* The solver stops at its next step. */
void solve_task_cancel(solve_task *t);

/* Returns false while the solver runs. Otherwise it gives the lane back, and reports as
 * `solver_run` does. */
bool solve_task_finish(solve_task *t, status *result, bool *has_written, failure *error);

/* A solve that was started must have finished. */
void solve_task_release(solve_task *t);

#endif
