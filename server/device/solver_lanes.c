#include "server/device/solver_lanes.h"

void solver_lanes_init(solver_lanes *lanes, backend *b)
{
    lanes->measuring = (solver_lane){.backend = b};
    for (int i = 0; i < SOLVER_LANES; i++)
        lanes->solving[i] = (solver_lane){.backend = b};
}

static void stop(solver_lane *l)
{
    l->is_cancelled = true;
    if (l->is_started)
        worker_stop(&l->worker);
    if (l->stream)
        l->stream->ops->close(l->stream);
}

void solver_lanes_stop(solver_lanes *lanes)
{
    stop(&lanes->measuring);
    for (int i = 0; i < SOLVER_LANES; i++)
        stop(&lanes->solving[i]);
}

static bool open_stream(solver_lane *l)
{
    return l->stream ||
           l->backend->ops->solver_stream_open(l->backend, &l->stream, &l->error) == STATUS_OK;
}

static void measure(worker_task *task)
{
    solver_lane *l = (solver_lane *)task;
    if (open_stream(l))
        solver_measure(l->backend, l->stream, &l->request, &l->error);
    l->is_busy = false;
}

static void solve(worker_task *task)
{
    solver_lane *l = (solver_lane *)task;
    if (open_stream(l))
        solver_run(l->backend, l->stream, &l->request, &l->is_cancelled, &l->has_written,
                   &l->error);
    l->is_busy = false;
}

static solver_lane *start(solver_lane *l, const solver_request *request, void (*run)(worker_task *))
{
    l->is_taken = true;
    l->is_cancelled = l->has_written = false;
    l->age_s = 0;
    l->request = *request;
    l->error.code = STATUS_OK;
    l->is_started = l->is_started || worker_start(&l->worker, "solver");
    l->is_busy = l->is_started;
    if (l->is_started)
        worker_post(&l->worker, &l->task, run);
    else
        failure_set(&l->error, STATUS_SYSTEM, "", "cannot start a thread for the solver");
    return l;
}

solver_lane *solver_lanes_measure(solver_lanes *lanes, const solver_request *request)
{
    solver_lane *l = &lanes->measuring;
    return l->is_taken || l->is_busy ? NULL : start(l, request, measure);
}

/* Half of the lanes are kept for users who have none, so no one can make the others wait. */
solver_lane *solver_lanes_solve(solver_lanes *lanes, const solver_request *request,
                                const user_clock *owner, usage *charged, int64_t allowed_s)
{
    solver_lane *chosen = NULL;
    int free_lanes = 0;
    bool has_lane = false;
    for (solver_lane *l = lanes->solving; l < lanes->solving + SOLVER_LANES; l++) {
        has_lane |= l->is_taken && l->owner == owner;
        free_lanes += !l->is_taken;
        chosen = chosen || l->is_taken ? chosen : l;
    }
    if (!chosen || (has_lane && free_lanes <= SOLVER_LANES / 2))
        return NULL;
    chosen->owner = owner;
    chosen->usage = charged;
    chosen->allowed_s = allowed_s;
    return start(chosen, request, solve);
}

bool solver_lanes_are_solving(const solver_lanes *lanes)
{
    for (int i = 0; i < SOLVER_LANES; i++)
        if (lanes->solving[i].is_taken)
            return true;
    return false;
}

int solver_lanes_list_users(const solver_lanes *lanes, usage *out[SOLVER_LANES])
{
    int count = 0;
    for (int i = 0; i < SOLVER_LANES; i++)
        if (lanes->solving[i].is_taken)
            out[count++] = lanes->solving[i].usage;
    return count;
}

static int64_t count_overrun_s(solver_lane *l)
{
    return l->is_busy ? max64(++l->age_s - l->allowed_s, 0) : 0;
}

int solver_lanes_count_stall(solver_lanes *lanes)
{
    int64_t longest_s = count_overrun_s(&lanes->measuring);
    for (int i = 0; i < SOLVER_LANES; i++)
        longest_s = max64(longest_s, count_overrun_s(&lanes->solving[i]));
    return (int)longest_s;
}
