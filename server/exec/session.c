#include "server/exec/session.h"

#include "server/exec/call_task.h"

#include <stdlib.h>

enum { MAX_RUNNING = 16, STARTS_PER_TURN = 16 };

void session_init(session *s, int socket, device *d, account *a, name_table *names)
{
    *s = (session){.names = names,
                   .buffers = {.device = d, .account = a, .usage.user = &a->usage},
                   .ring.socket = socket};
    STAILQ_INIT(&s->waiting);
    STAILQ_INIT(&s->started);
    STAILQ_INIT(&s->spare_jobs);
    STAILQ_INIT(&s->spare_tasks);
}

static bool is_failing(const session *s)
{
    return s->cause.code != STATUS_OK;
}

/* Only a fatal status tells a client that its outputs may have changed. */
static void fail_unfinished(session *s, const failure *cause)
{
    if (is_failing(s))
        return;
    s->cause = *cause;
    s->cause.code = status_is_fatal(cause->code) ? cause->code : STATUS_LOST;
    ring_reader_fail(&s->ring, &s->cause);
}

void session_accept(session *s, job *j)
{
    if (j->origin == JOB_WAKE) {
        s->has_wake = false;
    } else if (j->origin == JOB_END) {
        s->end = j;
        fail_unfinished(s, &j->reply.error);
    } else {
        j->after_records = ring_reader_look(&s->ring);
        s->ring.is_shut |= j->origin == JOB_LAST;
        mail_push(&s->waiting, &j->mail);
        s->waiting_count++;
    }
}

static void *take_spare(mail_queue *spares, size_t bytes)
{
    return STAILQ_EMPTY(spares) ? malloc(bytes) : mail_pop(spares);
}

static void free_spares(session *s)
{
    STAILQ_CONCAT(&s->spare_jobs, &s->spare_tasks);
    while (!STAILQ_EMPTY(&s->spare_jobs))
        free(mail_pop(&s->spare_jobs));
}

static void drop_task(session *s, job *j)
{
    if (!j->task)
        return;
    call_task_release(j->task);
    STAILQ_INSERT_HEAD(&s->spare_tasks, &j->task->mail, link);
    j->task = NULL;
}

/* After OUTCOME_DONE, the call is running unless the job has failed. */
static outcome start_call(session *s, job *j, const call_task *earlier)
{
    if (!j->task) {
        j->task = take_spare(&s->spare_tasks, sizeof(call_task));
        if (!j->task)
            failure_set(&j->reply.error, STATUS_NO_MEMORY, "", "out of memory");
        if (!j->task || !call_task_init(j->task, j, &s->buffers, &s->staging))
            return OUTCOME_DONE;
    }
    const outcome result = call_task_admit(j->task, earlier, &j->reply.error);
    if (job_has_failed(j))
        failure_prefix(&j->reply.error, call_name(&j->request.call));
    return result;
}

/* Does the next step of any request other than a call that has work to do. */
static outcome take_step(session *s, job *j)
{
    switch (j->request.op) {
    case REQUEST_ALLOC:
        return buffers_alloc(&s->buffers, j);
    case REQUEST_MAP:
        return buffers_map(&s->buffers, j);
    case REQUEST_FREE:
        fast_path_forget_buffers(&s->fast_path);
        return buffers_free(&s->buffers, j);
    case REQUEST_SLOTS:
        return staging_open(&s->staging, s->buffers.device, s->buffers.account, j);
    case REQUEST_RING:
        ring_reader_open(&s->ring, s->buffers.device, s->buffers.account, j);
        return OUTCOME_DONE;
    case REQUEST_PUBLISH:
        return named_matrices_publish(s->names, &s->buffers, j);
    case REQUEST_OPEN:
        return named_matrices_open(s->names, &s->buffers, j);
    case REQUEST_REMOVE:
        return named_matrices_remove(s->names, &s->buffers, j);
    case REQUEST_LIST:
        return named_matrices_list(s->names, &s->buffers, j);
    case REQUEST_CALL: /* an empty one */
    case REQUEST_SYNC:
    case REQUEST_HELLO: /* the loop thread answers these five, now that their turn has come */
    case REQUEST_INFO:
    case REQUEST_HEALTH:
    case REQUEST_CLIENTS:
    case REQUEST_KICK:
    case REQUEST_USERS:
    case REQUEST_SUSPEND:
    case REQUEST_UNKNOWN: /* JOB_LAST, which is no request */
        return OUTCOME_DONE;
    case REQUEST_WAKE:
    case REQUEST_COUNT:
        break;
    }
    abort(); /* those never become jobs */
}

static outcome carry_on(session *s, job *j)
{
    const outcome result = take_step(s, j);
    j->is_carried_out = result == OUTCOME_DONE;
    return result;
}

static outcome start(session *s, job *j, const call_task *earlier)
{
    const request_op op = j->request.op;
    /* Until all of a call is launched it can still fail, and what follows must then be skipped. */
    if (earlier && !pipeline_is_launched(&earlier->pipeline))
        return OUTCOME_WAITING;
    if (j->begun)
        return carry_on(s, j);
    if (is_failing(s))
        j->reply.error = s->cause;
    /* A `free` is never skipped, or one failed call would leak every buffer that was queued to be
     * freed. */
    else if (s->skipping && op != REQUEST_FREE && !j->reply.fatal)
        failure_set(&j->reply.error, STATUS_SKIPPED, "", "%s",
                    status_table[STATUS_SKIPPED].meaning);
    if (job_has_failed(j))
        return OUTCOME_DONE;
    if (op == REQUEST_CALL && j->footprint.effect != EFFECT_NONE)
        return s->running < MAX_RUNNING ? start_call(s, j, earlier) : OUTCOME_WAITING;
    return earlier && op != REQUEST_CALL ? OUTCOME_WAITING : carry_on(s, j);
}

/* A failed launch has left an output half written, so this connection cannot go on. */
static void break_connection(session *s, const failure *cause)
{
    failure fatal = *cause;
    fatal.code = STATUS_DEVICE;
    s->is_broken = !is_failing(s);
    fail_unfinished(s, &fatal);
}

static bool run(session *s, job *j)
{
    pipeline *pl = &j->task->pipeline;
    if (is_failing(s))
        pipeline_cancel(pl);
    const outcome result = pipeline_turn(pl);
    if (result != OUTCOME_DONE)
        return result == OUTCOME_MOVED;
    j->is_carried_out = pipeline_has_succeeded(pl);
    drop_task(s, j);
    s->running--;
    if (!j->is_carried_out && is_failing(s)) {
        j->reply.error = s->cause;
    } else if (!j->is_carried_out) {
        s->skipping = j->request.queued;
        if (status_is_fatal(failure_prefix(&j->reply.error, call_name(&j->request.call))))
            break_connection(s, &j->reply.error);
    }
    return true;
}

/* Sets `next`, if a request is ready for that. Batched calls and jobs do not share a stream, so
 * each kind starts only when none of the other is under way. */
static void choose_next(session *s, batcher *b)
{
    const job *from_socket = (job *)STAILQ_FIRST(&s->waiting);
    const int64_t limit = from_socket ? from_socket->after_records : ring_reader_look(&s->ring);
    if (s->ring.taken >= limit) {
        s->next = (job *)mail_pop(&s->waiting);
        s->waiting_count -= s->next != NULL;
        return;
    }
    if (STAILQ_EMPTY(&s->started) && !s->skipping &&
        fast_path_start(&s->fast_path, b, &s->ring, limit, &s->buffers) == FAST_PATH_LATER)
        return;
    s->next = take_spare(&s->spare_jobs, sizeof(job));
    if (s->next)
        ring_reader_take_job(&s->ring, s->next);
}

static bool start_some(session *s, batcher *b, const call_task *earlier)
{
    for (int count = 0; count < STARTS_PER_TURN; count++) {
        if (!s->next)
            choose_next(s, b);
        job *j = s->next;
        const outcome result =
            j && fast_path_is_idle(&s->fast_path) ? start(s, j, earlier) : OUTCOME_WAITING;
        if (result != OUTCOME_DONE)
            return count > 0 || result == OUTCOME_MOVED;
        s->next = NULL;
        mail_push(&s->started, &j->mail);
        j->follows_failure = s->skipping;
        s->skipping = j->request.queued && (s->skipping || job_has_failed(j));
        if (job_has_failed(j))
            drop_task(s, j);
        if (j->task) {
            s->running++;
            run(s, j);
        }
        earlier = j->task ? j->task : earlier;
    }
    return true;
}

static void count_calls(session *s, int64_t count)
{
    usage_add(&s->buffers.usage, USED_CALLS, count);
    counter_add(&s->buffers.device->counters.calls, count);
}

/* Adds to the total time that requests have spent waiting. Those that were waiting at the end of
 * the last turn have waited until now. */
static void count_queueing(session *s, int64_t now_us)
{
    const int64_t count =
        s->waiting_count + (s->ring.posted - s->ring.taken) + (s->next && !s->next->begun);
    if (s->counted_at_us > 0)
        counter_add(&s->buffers.device->counters.queueing_us, count * (now_us - s->counted_at_us));
}

static void answer_finished(session *s, mail_queue *answered)
{
    for (job *j; (j = (job *)STAILQ_FIRST(&s->started)) && !j->task;) {
        mail_pop(&s->started);
        job_conclude(j);
        count_calls(s, j->request.op == REQUEST_CALL);
        if (j->origin == JOB_FROM_RING && job_has_failed(j)) {
            s->buffers.device->counters.errors[j->reply.error.code]++;
            usage_log_refusal(s->buffers.account, &s->identity, &j->reply.error);
        }
        if (j->origin == JOB_FROM_RING)
            ring_reader_answer(&s->ring, j);
        mail_push(j->origin == JOB_FROM_RING ? &s->spare_jobs : answered, &j->mail);
    }
}

/* Call this when the session has no work. It returns true if the session needs no more turns. */
static bool become_idle(session *s, int64_t now_us)
{
    if (s->end ? !staging_close(&s->staging) : !ring_reader_stop_polling(&s->ring, now_us))
        return false;
    free_spares(s);
    if (s->end) {
        ring_reader_close(&s->ring);
        buffers_clear(&s->buffers);
    }
    return true;
}

outcome session_turn(session *s, batcher *b, int64_t now_us, mail_queue *answered)
{
    count_queueing(s, now_us);
    const int64_t completed = s->ring.completed;
    bool moved = fast_path_finish(&s->fast_path, &s->ring, &s->buffers);
    if (moved)
        count_calls(s, s->ring.completed - completed);
    const call_task *last = NULL;
    mail *item;
    STAILQ_FOREACH (item, &s->started, link) {
        job *j = (job *)item;
        moved |= j->task && run(s, j);
        last = j->task ? j->task : last;
    }
    answer_finished(s, answered);
    const int64_t taken = s->ring.taken;
    moved |= start_some(s, b, last) || s->ring.taken > taken;
    answer_finished(s, answered);
    ring_reader_publish(&s->ring, now_us);
    if (s->is_broken) {
        s->is_broken = false;
        s->broken.reply.error = s->cause;
        mail_push(answered, &s->broken.mail);
    }

    const bool idle = STAILQ_EMPTY(&s->started) && STAILQ_EMPTY(&s->waiting) && !s->next &&
                      fast_path_is_idle(&s->fast_path) && s->ring.taken == s->ring.posted;
    s->counted_at_us = idle ? 0 : now_us;
    if (idle && become_idle(s, now_us))
        return OUTCOME_DONE;
    return moved ? OUTCOME_MOVED : OUTCOME_WAITING;
}

void session_check_launch(session *s)
{
    const failure *cause = fast_path_check_launch(&s->fast_path, &s->ring);
    if (cause)
        break_connection(s, cause);
}

void session_tick(session *s, int64_t now_us)
{
    /* Releasing the slots discards their contents, which the client of a failed call may still be
     * copying. */
    if (s->running == 0 && !s->next && !is_failing(s))
        staging_release_if_idle(&s->staging, now_us);
    int oldest_s = 0;
    mail *item;
    STAILQ_FOREACH (item, &s->started, link)
        if (((job *)item)->task)
            oldest_s = (int)max64(oldest_s, ((job *)item)->task->age_s++);
    s->gauges.call_age_s = oldest_s;
    s->gauges.stalled_s = s->running > 0 ? staging_count_stall(&s->staging) : 0;
    s->gauges.slots_bytes = staging_pinned_bytes(&s->staging);
}

void session_abandon(session *s, const failure *cause, mail_queue *answered)
{
    fail_unfinished(s, cause);
    ring_reader_publish(&s->ring, 0);
    if (s->next)
        mail_push(&s->started, &s->next->mail);
    s->next = NULL;
    STAILQ_CONCAT(&s->started, &s->waiting);
    for (job *j; (j = (job *)mail_pop(&s->started));) {
        j->reply.error = *cause;
        job_conclude(j);
        mail_push(j->origin == JOB_FROM_RING ? &s->spare_jobs : answered, &j->mail);
    }
}
