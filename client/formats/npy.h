/* Reads versions 1 to 3 of NumPy's .npy format, and writes its header. As for every reader,
 * source.h says who owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_NPY_H
#define CLIENT_FORMATS_NPY_H

#include "client/formats/catalog.h"

enum { NPY_HEADER_BYTES = 128 }; /* the size of the headers that gpublas writes */

bool npy_recognises(const source *s);

typedef struct {
    excerpt descr;     /* NumPy's own name for the type, such as <f8; or "records" */
    encoding encoding; /* Its kind is 0 unless the elements are numbers. */
    stored_shape shape;
    bool row_major;
    int64_t header_bytes;
} npy_header;

/* The content need not go on after the header. */
status npy_parse_header(span content, npy_header *out, failure *error);

/* Returns the size of the whole file that the header describes, or INT64_MAX on overflow. */
int64_t npy_file_bytes(const npy_header *h);

/* Describes the array for a catalog. */
catalog_entry npy_describe(const npy_header *h);

/* The matrix points into the file, so nothing is copied. An array of (rows, cols, 4) comes back
 * with `layers` set. */
status npy_read(const source *s, matrix *m);

void npy_write_header(const matrix *m, char out[NPY_HEADER_BYTES]);

#endif
