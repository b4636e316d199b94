/* The steps that the commands share: reading inputs, computing and checking. Whatever they allocate
 * belongs to the context, and a step that fails leaves its message there. Only the main thread may
 * call. */
#ifndef CLIENT_CLI_STEPS_H
#define CLIENT_CLI_STEPS_H

#include "client/cli/results.h"
#include "client/cli/verify.h"
#include "protocol/call/call.h"

/* Reads the files and opens the named matrices among these words. */
status steps_read_inputs(command_context *ctx, char *const words[], int count);

/* Converts an input to the command's type, and to this order. */
status steps_convert(command_context *ctx, matrix *m, bool row_major);

status steps_require_vector(command_context *ctx, const matrix *m);

/* Flushes standard output, and fails if anything could not be written. */
status steps_flush(command_context *ctx);

/* Connects to a daemon or starts a private one, unless that has been done. */
status steps_connect(command_context *ctx);

/* Tells the user whether a call ran on a GPU, once for each command. */
void steps_say_where(command_context *ctx, const call *c);

/* Runs a call in the command's type, with --alpha and --beta, and prints where it ran. */
status steps_compute(command_context *ctx, call c);

/* Verifies the output if --check was given, and then commits it. */
status steps_finish(command_context *ctx, equation e);

/* Verifies an identity, whose matrices may be resident. */
status steps_check_identity(command_context *ctx, identity i);

#endif
