/* Opens a command's results, and writes or publishes them. A result is a file, a matrix in a file
 * that holds several, or a name on the GPU. They belong to the context, and a failure leaves its
 * message there. Only the main thread may call. */
#ifndef CLIENT_CLI_RESULTS_H
#define CLIENT_CLI_RESULTS_H

#include "client/cli/context.h"

/* Gives a decomposition's results their names in a format that has names, such as r and q. `paths`
 * has the flag of each result after the first, and otherwise NULL. If none of those flags was given
 * and -o names such a file, they are all set to it. */
void results_name(command_context *ctx, const char *const roles[MAX_RESULTS],
                  const char **paths[MAX_RESULTS]);

/* Opens the output, with the shape and order of `like`, and the values of `initial` if given. */
status results_open_first(command_context *ctx, const matrix *like, matrix *initial);

/* Opens an output whose values are those of `m`. The output may use the memory of `m` instead of a
 * copy. */
status results_open_for(command_context *ctx, matrix *m);

/* Opens any of a command's results. A NULL path is standard output. */
status results_open(command_context *ctx, int index, const char *path, const matrix *like);

/* Writes or publishes every result that is open. */
status results_commit(command_context *ctx);

#endif
