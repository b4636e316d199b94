#include "server/executor.h"

#include "protocol/backoff.h"
#include "server/log.h"

#include <sched.h>

enum {
    TIDY_INTERVAL_US = 1000000,
    TRIM_AFTER_US = 10000000, /* idle this long, the device's cached memory goes back */
    IDLE_SPIN_US = 50,        /* a busy client's next request comes within this */
};

/* False once it is told to stop. */
static bool take_jobs(executor *x, int64_t wait_us)
{
    mail_queue jobs = STAILQ_HEAD_INITIALIZER(jobs);
    if (wait_us == 0)
        sched_yield();
    mailbox_collect(&x->inbox, &jobs, max64(wait_us, 0));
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

static bool take_turns(executor *x)
{
    mail_queue answered = STAILQ_HEAD_INITIALIZER(answered);
    bool moved = device_poll(x->device);
    const char *fault = x->device->backend->failure();
    if (fault && !x->device_failed)
        log_line(LEVEL_ERROR, "the device failed while %s", fault);
    x->device_failed = fault;

    for (session *s = TAILQ_FIRST(&x->active), *next; s; s = next) {
        next = TAILQ_NEXT(s, active);
        if (fault)
            session_abandon(s, fault, &answered);
        const outcome result = fault ? OUTCOME_DONE : session_turn(s, &answered);
        moved |= result != OUTCOME_WAITING;
        if (result != OUTCOME_DONE)
            continue;
        TAILQ_REMOVE(&x->active, s, active);
        s->is_active = false;
        if (s->end) {
            LIST_REMOVE(s, all);
            mail_push(&answered, &s->end->mail);
        }
    }
    if (!STAILQ_EMPTY(&answered) || fault) {
        for (mail *item; (item = mail_pop(&answered));)
            mailbox_post(&x->outbox, item);
        x->wake(x->wake_context);
    }
    return moved;
}

static void tidy(executor *x, int64_t now_us, int64_t quiet_us)
{
    session *s;
    LIST_FOREACH (s, &x->all, all)
        if (!s->is_active)
            staging_rest(&s->staging, now_us);
    if (TAILQ_EMPTY(&x->active) && quiet_us >= TRIM_AFTER_US &&
        quiet_us < TRIM_AFTER_US + 2 * TIDY_INTERVAL_US)
        x->device->backend->trim();
}

static void *execute(void *context)
{
    executor *x = context;
    int64_t moved_at_us = clock_us(), tidied_at_us = moved_at_us;
    /* A negative wait does not even yield. */
    for (int64_t wait_us = -1; take_jobs(x, wait_us);) {
        const bool moved = take_turns(x);
        const int64_t now_us = clock_us();
        moved_at_us = moved ? now_us : moved_at_us;
        const int64_t quiet_us = now_us - moved_at_us;
        if (now_us - tidied_at_us >= TIDY_INTERVAL_US && !x->device_failed) {
            tidy(x, now_us, quiet_us);
            tidied_at_us = now_us;
        }
        if (moved)
            wait_us = -1;
        else if (TAILQ_EMPTY(&x->active))
            wait_us = quiet_us < IDLE_SPIN_US ? 0 : TIDY_INTERVAL_US;
        else
            wait_us = backoff_nap_us(quiet_us);
    }
    names_stop(&x->names, !x->device_failed);
    return NULL;
}

bool executor_start(executor *x, device *d, void (*wake)(void *context), void *wake_context)
{
    *x = (executor){.device = d, .wake = wake, .wake_context = wake_context};
    mailbox_init(&x->inbox);
    mailbox_init(&x->outbox);
    LIST_INIT(&x->all);
    TAILQ_INIT(&x->active);
    if (!names_start(&x->names) || pthread_create(&x->thread, NULL, execute, x) != 0)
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
}
