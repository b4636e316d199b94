/* The named matrices of all users, and the requests about them. A name holds a reference to its
 * storage, as each reader does, so removing or replacing a name does not disturb its readers. Only
 * the executor may call. */
#ifndef SERVER_EXEC_NAMED_MATRICES_H
#define SERVER_EXEC_NAMED_MATRICES_H

#include "server/exec/buffers.h"

typedef struct {
    struct entry **entries; /* sorted by their owners' rank, and then by name */
    int64_t count, capacity;
    _Atomic int64_t expiry_s; /* 0 for never. The loop thread sets it. */
} name_table;

/* Removes the names that no connection has had open for `expiry_s`. Call it once a second. */
void named_matrices_expire(name_table *r, int64_t now_us);

/* Logs the names as lost, and frees the table, which started as zeros. With `frees_storage` false,
 * it does not touch the device. */
void named_matrices_clear(name_table *r, bool frees_storage);

/* The session calls each of these again until the outcome is OUTCOME_DONE. */
outcome named_matrices_publish(name_table *r, buffer_table *t, job *j);
outcome named_matrices_open(const name_table *r, buffer_table *t, job *j);
outcome named_matrices_remove(name_table *r, const buffer_table *t, job *j);
outcome named_matrices_list(const name_table *r, const buffer_table *t, job *j);

#endif
