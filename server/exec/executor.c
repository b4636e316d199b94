#include "server/exec/executor.h"

#include "protocol/os/backoff.h"
#include "protocol/os/crowding.h"
#include "protocol/os/machine_limits.h"
#include "server/device/streams.h"
#include "server/util/log.h"

#include <stdlib.h>
#include <sys/prctl.h>

enum { TICK_INTERVAL_US = 1000000 };

/* Returns false once the executor has been told to stop. */
static bool take_jobs(executor *x, int64_t wait_us)
{
    mail_queue jobs = STAILQ_HEAD_INITIALIZER(jobs);
    mailbox_collect(&x->inbox, &jobs, wait_us);
    for (job *j; (j = (job *)mail_pop(&jobs));) {
        session *s = j->session;
        if (!s)
            return false;
        if (!s->is_listed)
            LIST_INSERT_HEAD(&x->all, s, all);
        if (!s->is_active)
            TAILQ_INSERT_TAIL(&x->active, s, active);
        s->is_listed = s->is_active = true;
        session_accept(s, j);
    }
    return true;
}

static void launch_batches(executor *x)
{
    if (batcher_launch(x->batcher))
        return;
    session *s;
    LIST_FOREACH (s, &x->all, all)
        session_check_launch(s);
}

static bool take_turns(executor *x, int64_t now_us)
{
    mail_queue answered = STAILQ_HEAD_INITIALIZER(answered);
    const session *each;
    TAILQ_FOREACH (each, &x->active, active)
        ring_reader_prefetch(&each->ring);
    /* After a failure, sessions are freed while the streams still list their work, so nothing may
     * look at the streams again. */
    device *d = x->device;
    bool moved = !device_has_failed(d) && streams_poll(d, now_us);
    d->backend->ops->check(d->backend, &d->fault);
    const failure *fault = device_has_failed(d) ? &d->fault : NULL;
    if (fault && !x->device_failed) {
        log_line(LEVEL_ERROR, "%s", fault->message);
        x->device_failed = true;
    }
    batcher_poll(x->batcher);

    struct session_queue served = TAILQ_HEAD_INITIALIZER(served);
    for (session *s = TAILQ_FIRST(&x->active), *next; s; s = next) {
        next = TAILQ_NEXT(s, active);
        if (fault)
            session_abandon(s, fault, &answered);
        const outcome result =
            fault ? OUTCOME_DONE : session_turn(s, x->batcher, now_us, &answered);
        if (result == OUTCOME_WAITING)
            continue;
        moved = true;
        if (batcher_has_enough(x->batcher))
            launch_batches(x);
        fairness_note_connection(&d->fairness, s);
        TAILQ_REMOVE(&x->active, s, active);
        if (result == OUTCOME_MOVED) {
            TAILQ_INSERT_TAIL(&served, s, active);
            continue;
        }
        s->is_active = false;
        if (s->end) {
            LIST_REMOVE(s, all);
            mail_push(&answered, &s->end->mail);
        }
    }
    launch_batches(x);
    TAILQ_CONCAT(&x->active, &served, active);
    if (!STAILQ_EMPTY(&answered) || fault) {
        for (mail *item; (item = mail_pop(&answered));)
            mailbox_post(&x->outbox, item);
        x->wake(x->wake_context);
    }
    return moved;
}

static void tick(executor *x, int64_t now_us)
{
    session *s;
    LIST_FOREACH (s, &x->all, all)
        session_tick(s, now_us);
    named_matrices_expire(&x->names, now_us);
    x->stalled_s = streams_count_stall(x->device);
    x->silent_s = 0;
    /* The driver may wait for running kernels before it takes memory back. */
    device *d = x->device;
    demand_next_second(&d->demand);
    if (!streams_runs_long_launch(d) && !solver_lanes_are_solving(&d->solver_lanes) &&
        demand_take_surplus(&d->demand))
        d->backend->ops->trim(d->backend, d->demand.held_bytes);
}

static bool has_work(const executor *x)
{
    return !TAILQ_EMPTY(&x->active) ||
           (unpin_queue_is_due(&x->device->unpin_queue) && !x->device_failed);
}

static void *execute(void *context)
{
    executor *x = context;
    const bool has_spare_cores = machine_usable_cores() >= CORES_FOR_BUSY_SPIN;
    /* By default, a short sleep may last 50 us longer than was asked. */
    prctl(PR_SET_TIMERSLACK, 1000);
    crowding seen = {0};
    int64_t moved_at_us = clock_us(), ticked_at_us = moved_at_us;
    for (int64_t wait_us = 0; take_jobs(x, wait_us);) {
        const int64_t now_us = clock_us();
        const bool moved = take_turns(x, now_us);
        moved_at_us = moved ? now_us : moved_at_us;
        const int64_t quiet_us = now_us - moved_at_us;
        if (now_us - ticked_at_us >= TICK_INTERVAL_US && !x->device_failed) {
            tick(x, now_us);
            ticked_at_us = now_us;
        }
        wait_us = has_work(x)               ? backoff_sleep_us(quiet_us)
                  : quiet_us < BUSY_SPIN_US ? 0
                                            : TICK_INTERVAL_US;
        if (moved || wait_us > 0)
            continue;
        if (has_spare_cores && quiet_us < BUSY_SPIN_US)
            backoff_spin(true);
        else
            crowding_pause(&seen);
    }
    named_matrices_clear(&x->names, !x->device_failed);
    return NULL;
}

bool executor_start(executor *x, device *d, void (*wake)(void *context), void *wake_context)
{
    *x = (executor){.device = d, .wake = wake, .wake_context = wake_context};
    mailbox_init(&x->inbox);
    mailbox_init(&x->outbox);
    LIST_INIT(&x->all);
    TAILQ_INIT(&x->active);
    x->batcher = malloc(sizeof *x->batcher);
    if (x->batcher)
        batcher_init(x->batcher, d);
    if (!x->batcher || pthread_create(&x->thread, NULL, execute, x) != 0)
        return false;
    pthread_setname_np(x->thread, "executor");
    return true;
}

void executor_submit(executor *x, job *j)
{
    mailbox_post(&x->inbox, &j->mail);
}

void executor_collect(executor *x, mail_queue *answered)
{
    mailbox_collect(&x->outbox, answered, 0);
}

void executor_stop(executor *x)
{
    job last = {.session = NULL};
    executor_submit(x, &last);
    pthread_join(x->thread, NULL);
    free(x->batcher);
}
