/* One request on its way: made by the loop thread, owned by the executor from submission until it
 * is answered, then the loop's again until the reply is written. */
#ifndef SERVER_JOB_H
#define SERVER_JOB_H

#include "protocol/messages.h"
#include "protocol/validate.h"
#include "server/mailbox.h"

typedef enum {
    OUTCOME_WAITING, /* nothing moved */
    OUTCOME_MOVED,
    OUTCOME_DONE, /* the reply is filled in, with a failure or without */
} outcome;

typedef struct job {
    mail mail;
    struct connection *connection;
    struct session *session;
    bool ends_session; /* not a request: the client has gone */

    request request;
    footprint footprint;
    int fd;                 /* the descriptor that came with it, or -1 */
    char *input, *output;   /* the inline payloads, each operand's after the last's */
    int64_t reserved_bytes; /* charged for those two */
    reply reply;            /* a failure here refuses the request before it starts */

    /* The executor's notes between turns. */
    bool begun;
    struct buffer *buffer;
    struct task *task;
} job;

static inline bool job_has_failed(const job *j)
{
    return j->reply.error.code != STATUS_OK;
}

#endif
