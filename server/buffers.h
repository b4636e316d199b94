/* A connection's shared and resident buffers, by handle, and the requests that make and free them.
 * Those take several turns: call again until the outcome is OUTCOME_DONE. Executor only. */
#ifndef SERVER_BUFFERS_H
#define SERVER_BUFFERS_H

#include "server/job.h"
#include "server/mapping.h"

typedef struct buffer {
    int64_t handle, bytes;
    char *address;    /* for the back end */
    mapping *mapping; /* NULL for a resident buffer */
    device *device;
    account *account;
    stream *zeroed_on;
    int64_t zeroed_at;
} buffer;

typedef struct {
    device *device;
    account *account;
    void *tree; /* tsearch, by handle */
    int64_t last_handle;
} buffer_table;

const buffer *buffers_find(const buffer_table *t, int64_t handle);

outcome buffers_alloc(buffer_table *t, job *j);
outcome buffers_map(buffer_table *t, job *j);
outcome buffers_free(buffer_table *t, job *j);

/* No stream may still be using them. */
void buffers_clear(buffer_table *t);

#endif
