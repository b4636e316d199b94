/* Defines the legal names of matrices, and the description that is recorded under a name. The
 * caller owns all memory, and any thread may call. */
#ifndef PROTOCOL_CALL_NAMES_H
#define PROTOCOL_CALL_NAMES_H

#include "protocol/call/region.h"
#include "protocol/call/status.h"

enum { MAX_NAME_BYTES = 64, MAX_NAMED_AXES = 32 };

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

/* Each field has room for one byte more than is legal, so that a name that was truncated to fit is
 * still rejected as too long. */
typedef struct {
    char owner[MAX_NAME_BYTES + 2]; /* a login name or a uid; empty for the requesting user */
    char name[MAX_NAME_BYTES + 2];
} matrix_name;

typedef struct {
    matrix_name id;
    int64_t type, layout; /* These hold the constants of gpublas.h. */
    int64_t rows, cols, ld;
    bool is_public, is_vector;

    /* If this is set, the matrix's elements, row after row, are an array of this shape. */
    bool is_shaped;
    int64_t axes, shape[MAX_NAMED_AXES];
} named_matrix;

/* The first release had no integers, and its clients cannot read such a description. */
static inline bool named_matrix_holds_integers(const named_matrix *m)
{
    return type_is_integer((element_type)(m->type - FIRST_TYPE_CONSTANT));
}

/* Splits "NAME" or "USER/NAME", with or without a leading @, and checks the result. */
status name_parse(const char *text, matrix_name *out, failure *error);
status name_check(const matrix_name *id, failure *error);

/* Checks the type, the layout and the shape, and gives the number of bytes from the matrix's first
 * element to the end of its last. */
status named_matrix_measure(const named_matrix *m, int64_t *span_bytes, failure *error);

#endif
