/* Creates memory to share with the daemon. It is a memfd whose size is sealed, and forked children
 * do not inherit its mapping. The caller must hold the connection's lock. */
#ifndef CLIENT_LIB_MEMFD_H
#define CLIENT_LIB_MEMFD_H

#include "client/lib/request_queue.h"

/* Creates and maps the memory, and passes its descriptor to the daemon with request `r`. The caller
 * unmaps `*memory`. STATUS_UNSUPPORTED means that this connection or process cannot share memory at
 * all. */
status memfd_share(request_queue *q, request *r, int64_t bytes, char **memory, failure *error);

typedef struct {
    int fd;
    char *memory;
} memfd;

/* These are the two halves of `memfd_share`, for a caller that makes the pages itself in between.
 * The second closes the descriptor, but leaves the mapping even if it fails. */
status memfd_open(const request_queue *q, int64_t bytes, memfd *out, failure *error);
status memfd_send(request_queue *q, request *r, const memfd *m, failure *error);

#endif
