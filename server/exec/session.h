/* A session is a connection as the executor sees it: a sequence of requests that behave as if they
 * ran one after another, and the memory that they have allocated.
 *
 * The loop thread makes and frees the session. From its first job until its JOB_END comes back,
 * only the executor may touch it. */
#ifndef SERVER_EXEC_SESSION_H
#define SERVER_EXEC_SESSION_H

#include "server/exec/fast_path.h"
#include "server/exec/named_matrices.h"
#include "server/exec/staging.h"
#include "server/sched/usage_log.h"

/* The loop thread may read these. The executor updates them once a second. */
typedef struct {
    counter slots_bytes;
    atomic_int call_age_s; /* the age of the oldest running call */
    atomic_int stalled_s;  /* how long the client has left a staged transfer waiting */
} session_gauges;

typedef struct session {
    LIST_ENTRY(session) all;
    TAILQ_ENTRY(session) active;
    bool is_listed, is_active;

    client_identity identity; /* The loop thread sets this before the first job. */
    session_gauges gauges;
    name_table *names;
    buffer_table buffers;
    staging staging;
    ring_reader ring;
    fast_path fast_path;
    atomic_bool has_wake; /* the loop thread has submitted a JOB_WAKE that is not yet accepted */

    mail_queue waiting; /* the jobs from the socket whose turn has not come */
    int waiting_count;
    int64_t counted_at_us; /* when their time in the queue was last added up */

    /* The job whose turn has come. A call stays here until it starts, and any other request until
     * it is done. */
    job *next;
    mail_queue started; /* the jobs that are running, or have finished behind one that is running */
    int running;

    /* A queued request has failed, so requests are skipped up to and including the next blocking
     * one. */
    bool skipping;
    failure cause; /* once this is set, every request that has not finished fails with it */

    /* A call has ended this connection, and `broken` has yet to be sent to the loop thread. */
    bool is_broken;
    job broken;
    job *end;

    mail_queue spare_jobs, spare_tasks; /* These are kept for reuse while the session is busy. */
} session;

/* The socket must stay open until the session has ended. */
void session_init(session *s, int socket, device *d, account *a, name_table *names);
void session_accept(session *s, job *j);

/* Does a bounded amount of work, and appends the jobs that it has answered to `answered`, in order.
 * OUTCOME_DONE means that the session has nothing left to do. If `end` is set, the session is then
 * over. */
outcome session_turn(session *s, batcher *b, int64_t now_us, mail_queue *answered);

/* Call this at once, for every session, when `batcher_launch` has failed. */
void session_check_launch(session *s);

/* Updates the gauges and releases idle slots. Call it once a second. */
void session_tick(session *s, int64_t now_us);

/* Fails every job after a sticky error, without touching the device. */
void session_abandon(session *s, const failure *cause, mail_queue *answered);

#endif
