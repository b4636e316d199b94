#include "server/exec/solve_task.h"

#include "server/sched/cost_model.h"

/* A solve may use this much of the host's memory without a charge, as the lanes bound the total. */
#define FREE_HOST_BYTES (16 * MIB)

void solve_task_init(solve_task *t, const job *j, device *d, account *a, usage *charged)
{
    *t = (solve_task){.device = d,
                      .account = a,
                      .usage = charged,
                      .request = {.call = j->request.call, .footprint = j->footprint}};
}

/* A sticky error is seen first by whichever thread waits for the device. */
static status take_result(solve_task *t, failure *error)
{
    const failure *result = &t->lane->error;
    if (result->code != STATUS_OK)
        *error = *result;
    if (result->code == STATUS_DEVICE && !device_has_failed(t->device))
        t->device->fault = *result;
    solver_lane_release(t->lane);
    t->lane = NULL;
    return result->code;
}

outcome solve_task_measure(solve_task *t, failure *error)
{
    if (t->is_measured)
        return OUTCOME_DONE;
    if (!t->lane) {
        t->lane = solver_lanes_measure(&t->device->solver_lanes, &t->request);
        return t->lane ? OUTCOME_MOVED : OUTCOME_WAITING;
    }
    if (t->lane->is_busy)
        return OUTCOME_WAITING;
    t->request.needs = t->lane->request.needs;
    t->is_measured = true;
    take_result(t, error);
    return OUTCOME_DONE;
}

status solve_task_charge_host(solve_task *t, failure *error)
{
    const int64_t bytes = max64(t->request.needs.host_bytes - FREE_HOST_BYTES, 0);
    if (account_require(t->account, RESOURCE_INLINE, bytes, error) != STATUS_OK)
        return error->code;
    t->charged_host_bytes = bytes;
    return STATUS_OK;
}

bool solve_task_start(solve_task *t)
{
    const solver_request *r = &t->request;
    t->lane =
        solver_lanes_solve(&t->device->solver_lanes, r, &t->account->clock, t->usage,
                           cost_model_longest_solve_s(&t->device->rates, &r->call, &r->footprint));
    return t->lane != NULL;
}

void solve_task_cancel(solve_task *t)
{
    if (t->lane)
        t->lane->is_cancelled = true;
}

bool solve_task_finish(solve_task *t, status *result, bool *has_written, failure *error)
{
    if (t->lane->is_busy)
        return false;
    *has_written = t->lane->has_written;
    *result = take_result(t, error);
    return true;
}

void solve_task_release(solve_task *t)
{
    if (t->lane)
        solver_lane_release(t->lane);
    account_release(t->account, RESOURCE_INLINE, t->charged_host_bytes);
}
