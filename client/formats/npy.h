/* NumPy's .npy format, versions 1 to 3. */
#ifndef CLIENT_FORMATS_NPY_H
#define CLIENT_FORMATS_NPY_H

#include "client/formats/source.h"

enum { NPY_HEADER_BYTES = 128 }; /* of those written here */

bool npy_recognises(const source *s);

/* Nothing is copied. An array of (rows, cols, 4) comes with `layers` set. */
status npy_read(const source *s, matrix *m);

void npy_write_header(const matrix *m, char out[NPY_HEADER_BYTES]);

#endif
