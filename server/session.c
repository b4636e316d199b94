#include "server/session.h"

#include "server/task.h"

enum { MAX_RUNNING = 16, STARTS_PER_TURN = 16 };

void session_init(session *s, device *d, account *a, registry *names, const daemon_info *about)
{
    *s = (session){.about = about, .names = names, .buffers = {.device = d, .account = a}};
    STAILQ_INIT(&s->waiting);
    STAILQ_INIT(&s->started);
}

void session_accept(session *s, job *j)
{
    if (j->ends_session)
        s->end = j;
    else
        mail_push(&s->waiting, &j->mail);
}

static void describe(const session *s, reply *out)
{
    account *a = s->buffers.account;
    out->has_info = true;
    out->info = *s->about;
    out->info.device_quota_bytes = account_limit(a, RESOURCE_DEVICE);
    out->info.device_used_bytes = account_used(a, RESOURCE_DEVICE);
    out->info.resident_quota_bytes = account_limit(a, RESOURCE_RESIDENT);
    out->info.pinned_quota_bytes = account_limit(a, RESOURCE_PINNED);
    out->info.pinned_used_bytes = account_used(a, RESOURCE_PINNED);
    out->info.inline_quota_bytes = account_limit(a, RESOURCE_INLINE);
    out->info.inline_used_bytes = account_used(a, RESOURCE_INLINE);
}

static void drop_task(job *j)
{
    if (j->task)
        task_destroy(j->task);
    j->task = NULL;
}

/* Once it is done here, a call that still has its task is running. */
static outcome start_call(session *s, job *j, const task *earlier)
{
    if (j->footprint.effect == EFFECT_NONE)
        return OUTCOME_DONE;
    if (!j->task)
        j->task = task_create(j, &s->buffers, &s->staging);
    if (!j->task)
        return OUTCOME_DONE;
    const outcome result = task_admit(j->task, earlier, &j->reply.error);
    if (job_has_failed(j))
        failure_prefix(&j->reply.error, call_name(&j->request.call));
    return result;
}

static outcome start(session *s, job *j, const task *earlier)
{
    const request_op op = j->request.op;
    if (s->end && !j->begun)
        failure_set(&j->reply.error, STATUS_LOST, "", "the client has gone");
    /* Freeing goes ahead, or one failed call would leak all that was queued to be freed. */
    else if (s->skipping && op != REQUEST_FREE && !j->reply.fatal)
        failure_set(&j->reply.error, STATUS_SKIPPED, "", "%s",
                    status_table[STATUS_SKIPPED].meaning);
    if (job_has_failed(j))
        return OUTCOME_DONE;
    if (op == REQUEST_CALL)
        return s->running < MAX_RUNNING ? start_call(s, j, earlier) : OUTCOME_WAITING;
    if (earlier)
        return OUTCOME_WAITING;
    switch (op) {
    case REQUEST_ALLOC:
        return buffers_alloc(&s->buffers, j);
    case REQUEST_MAP:
        return buffers_map(&s->buffers, j);
    case REQUEST_FREE:
        return buffers_free(&s->buffers, j);
    case REQUEST_SLOTS:
        return staging_open(&s->staging, s->buffers.device, s->buffers.account, j);
    case REQUEST_PUBLISH:
        return names_publish(s->names, &s->buffers, j);
    case REQUEST_OPEN:
        return names_open(s->names, &s->buffers, j);
    case REQUEST_REMOVE:
        return names_remove(s->names, &s->buffers, j);
    case REQUEST_LIST:
        return names_list(s->names, &s->buffers, j);
    case REQUEST_HELLO:
    case REQUEST_INFO:
        describe(s, &j->reply);
        return OUTCOME_DONE;
    default:
        return OUTCOME_DONE;
    }
}

static bool run(session *s, job *j)
{
    if (s->end)
        engine_cancel(&j->task->engine);
    const outcome result = engine_turn(&j->task->engine);
    if (result == OUTCOME_DONE) {
        drop_task(j);
        s->running--;
    }
    return result != OUTCOME_WAITING;
}

static bool start_some(session *s, const task *earlier)
{
    for (int count = 0; count < STARTS_PER_TURN; count++) {
        job *j = (job *)STAILQ_FIRST(&s->waiting);
        const outcome result = j ? start(s, j, earlier) : OUTCOME_WAITING;
        if (result != OUTCOME_DONE)
            return count > 0 || result == OUTCOME_MOVED;
        mail_push(&s->started, mail_pop(&s->waiting));
        s->skipping = j->request.queued && (s->skipping || job_has_failed(j));
        if (job_has_failed(j))
            drop_task(j);
        if (j->task) {
            s->running++;
            run(s, j);
        }
        earlier = j->task ? j->task : earlier;
    }
    return true;
}

outcome session_turn(session *s, mail_queue *answered)
{
    bool moved = false;
    const task *last = NULL;
    mail *item;
    STAILQ_FOREACH (item, &s->started, link) {
        job *j = (job *)item;
        moved |= j->task && run(s, j);
        last = j->task ? j->task : last;
    }
    moved |= start_some(s, last);
    while (!STAILQ_EMPTY(&s->started) && !((job *)STAILQ_FIRST(&s->started))->task)
        mail_push(answered, mail_pop(&s->started));

    const bool idle = STAILQ_EMPTY(&s->started) && STAILQ_EMPTY(&s->waiting);
    if (!idle || (s->end && !staging_close(&s->staging)))
        return moved ? OUTCOME_MOVED : OUTCOME_WAITING;
    if (s->end)
        buffers_clear(&s->buffers);
    return OUTCOME_DONE;
}

void session_abandon(session *s, const char *cause, mail_queue *answered)
{
    STAILQ_CONCAT(&s->started, &s->waiting);
    for (job *j; (j = (job *)mail_pop(&s->started));) {
        failure_set(&j->reply.error, STATUS_DEVICE, "", "the device failed while %s", cause);
        j->reply.fatal = true;
        mail_push(answered, &j->mail);
    }
}
