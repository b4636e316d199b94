/* Headerless files, which --shape, --type and --order describe. Nothing about them is guessed: a
 * square column-major pair read as row-major would silently give B times A. */
#ifndef CLIENT_FORMATS_RAW_H
#define CLIENT_FORMATS_RAW_H

#include "client/formats/matrix.h"

/* Each is NULL, one value for all the files, or a comma-separated list with one for each. */
typedef struct {
    const char *shape, *type, *order;
} raw_flags;

/* Describes the array in each matrix, whose mapping holds a whole file. */
status raw_parse(matrix *const files[], int count, const raw_flags *flags, failure *error);

#endif
