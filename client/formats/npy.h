/* NumPy's .npy format, versions 1 to 3. */
#ifndef CLIENT_FORMATS_NPY_H
#define CLIENT_FORMATS_NPY_H

#include "client/formats/matrix.h"

enum { NPY_HEADER_BYTES = 128 }; /* of those written here */

bool npy_has_magic(const char *content, int64_t bytes);

/* Describes the array in `m`, whose mapping holds a whole file. Nothing is copied. */
status npy_parse(matrix *m, failure *error);

void npy_write_header(const matrix *m, char out[NPY_HEADER_BYTES]);

#endif
