/* A connection's shared and resident buffers, by handle, and the requests that make and free them.
 * Such a request takes several turns, so the session calls again until the outcome is OUTCOME_DONE.
 * Only the executor may call. */
#ifndef SERVER_EXEC_BUFFERS_H
#define SERVER_EXEC_BUFFERS_H

#include "server/exec/host_mapping.h"
#include "server/exec/job.h"

/* A block of device memory, to which buffers and names hold references. It stays charged to the
 * user who allocated it until the last reference goes. */
typedef struct {
    char *address;
    int64_t charged_bytes;
    device *device;
    account *account;
    int64_t references, names; /* The references include the names. */
    int64_t used_at_us;        /* when a connection last closed it */
    bool is_read_only;
} storage;

void storage_release(storage *s);

typedef struct buffer {
    int64_t handle, bytes;
    char *address;         /* as the back end sees it */
    host_mapping *mapping; /* A shared buffer has this. */
    storage *storage;      /* A resident buffer has this. */
    struct buffer_table *table;
    int64_t counted_bytes; /* what it adds to its table's totals */
} buffer;

typedef struct buffer_table {
    device *device;
    account *account;
    void *tree; /* a tsearch tree of the buffers, by handle */
    int64_t last_handle;

    /* Only one `alloc` is under way at a time, and its buffer is being zeroed on this stream. */
    stream *zeroed_on;
    pending_op zeroing;
    counter device_bytes,
        pinned_bytes; /* what this connection has allocated, workspaces included */
    usage usage;
} buffer_table;

/* Adds to the connection's device memory. The amount may be negative. */
void buffers_count_device_bytes(buffer_table *t, int64_t bytes);

const buffer *buffers_find(const buffer_table *t, int64_t handle);

outcome buffers_alloc(buffer_table *t, job *j);
outcome buffers_map(buffer_table *t, job *j);
outcome buffers_free(buffer_table *t, job *j);

/* Answers the job with a new handle to the storage's first `bytes`. */
void buffers_share(buffer_table *t, job *j, storage *s, int64_t bytes);

/* Call the first when a request must wait for device memory. For the next second, the second
 * function tells competing calls to take as little as they can, so that the request gets its
 * turn. */
void buffers_note_memory_pressure(buffer_table *t);
bool buffers_have_memory_pressure(const buffer_table *t);

/* Frees all the buffers. No stream may still be using them. */
void buffers_clear(buffer_table *t);

#endif
