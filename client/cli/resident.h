/* Operands and results that stay on the GPU, as named matrices. Their memory goes with the
 * connection. */
#ifndef CLIENT_CLI_RESIDENT_H
#define CLIENT_CLI_RESIDENT_H

#include "client/cli/work.h"

static inline bool is_name(const char *word)
{
    return word && *word == '@';
}

/* Afterwards `m` is dense, like every other matrix. */
status resident_open(work *w, const char *name, matrix *m);

/* Gives `m`, whose shape and encoding are set, zeroed device memory. */
status resident_allocate(work *w, matrix *m);

/* As matrix_copy, where either may be resident. `from` has a type that the daemon knows. */
status resident_copy(work *w, const matrix *to, const matrix *from);

status resident_publish(work *w, const char *name, const matrix *m);

/* Turns a resident matrix into a copy in memory of its own. */
status resident_fetch(work *w, matrix *m);

#endif
