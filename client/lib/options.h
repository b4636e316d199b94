/* Reads a connection's options. The caller's list overrides the environment, which overrides the
 * defaults. The caller owns the struct, and any thread may call. */
#ifndef CLIENT_LIB_OPTIONS_H
#define CLIENT_LIB_OPTIONS_H

#include "protocol/os/token.h"

#include <limits.h>

enum { MAX_COPY_THREADS = 30 };

typedef struct {
    int64_t timeout_ms;
    int64_t copy_threads; /* With 0, the number of cores decides. */
    char token_file[PATH_MAX], tls_ca_file[PATH_MAX];

    /* This is not public. An administrator who sets it is admitted past the daemon's limits. */
    bool administers;

    /* These are not public. Tests change them to send small arrays the way that large ones go. */
    int64_t max_inline_bytes;
    int64_t slot_bytes;
    bool avoids_ring;
} client_options;

status options_read(const char *const *list, client_options *out, failure *error);

/* `usual` threads copy arrays, including the calling one. `extra` more may help while no core is
 * idle or an output is fresh, unless the user chose the number. */
typedef struct {
    int usual, extra;
} copy_thread_counts;

copy_thread_counts options_copy_threads(const client_options *chosen);

/* Reads the token from its file. */
status options_token(const client_options *chosen, char out[MAX_TOKEN_BYTES + 2], failure *error);

#endif
