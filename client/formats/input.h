/* Reading a command's matrix files. A file's format is told by its content.
 *
 * A binary file is mapped, not read, so its elements go from the page cache straight into the
 * transfer. If it shrinks meanwhile, touching it raises SIGBUS. */
#ifndef CLIENT_FORMATS_INPUT_H
#define CLIENT_FORMATS_INPUT_H

#include "client/formats/raw.h"

enum { MAX_INPUTS = 3 };

typedef struct {
    int count;
    matrix matrices[MAX_INPUTS]; /* read-only */
    bool first_is_raw;
} inputs;

/* A path of "-" is standard input, and a NULL one is passed over. Release `out` whatever the
 * result. A failure that names an argument is a fault in the flags themselves. */
status inputs_read(inputs *out, const char *const paths[], int count, const raw_flags *flags,
                   failure *error);
void inputs_release(inputs *in);

#endif
