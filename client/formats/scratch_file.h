/* A temporary file with a name, for the libraries that can open nothing else. It is in $TMPDIR or
 * /var/tmp, and there is only one at a time. Only the main thread may call, except where noted. */
#ifndef CLIENT_FORMATS_SCRATCH_FILE_H
#define CLIENT_FORMATS_SCRATCH_FILE_H

#include "client/formats/span.h"

/* Returns the path of a new file with this content, or NULL with errno set. */
const char *scratch_file_create(span content);

/* Removes the file, if there is one. A signal handler may call this. */
void scratch_file_remove(void);

#endif
