/* Derives from a command's inputs and flags the type to compute in, the shape of a product and the
 * output's format. It allocates nothing and keeps no state, so any thread may call. */
#ifndef CLIENT_CLI_OPERANDS_H
#define CLIENT_CLI_OPERANDS_H

#include "client/cli/arguments.h"

static inline int64_t op_rows(const matrix *m, int trans)
{
    return trans == TRANS_NONE ? m->rows : m->cols;
}

static inline int64_t op_cols(const matrix *m, int trans)
{
    return trans == TRANS_NONE ? m->cols : m->rows;
}

/* Returns the type that can hold all the inputs and scalars, in the precision that --precision asks
 * for. Converting an input to this type does not change what later calls return. */
element_type operands_type(const inputs *in, const arguments *a);

/* Sets the shape of `result` to that of op(A) op(B), or fails if the two do not fit together. */
status operands_product(const inputs *in, const arguments *given, matrix *result, failure *error);

/* Checks the shape of a third input against the result. If the failure names an argument, it is an
 * error of usage. */
status operands_check_addend(const inputs *in, const arguments *a, const matrix *result,
                             failure *error);

/* Gives the format for the output at `path`. If neither --format nor the extension decides, it
 * chooses one and tells the reporter. It fails if the extension is of a format that is not written.
 */
status operands_format(const inputs *in, const arguments *a, const char *path, const matrix *result,
                       const reporter *to, file_format *out, failure *error);

#endif
