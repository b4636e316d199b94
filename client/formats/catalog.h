/* Lists what a file with named parts holds, and picks the part that FILE:NAME asks for. A catalog
 * starts zeroed, and owns its entries and their names until it is freed. One thread at a time may
 * use it. */
#ifndef CLIENT_FORMATS_CATALOG_H
#define CLIENT_FORMATS_CATALOG_H

#include "client/formats/source.h"

enum { KEPT_SIZES = 8, RANK_UNKNOWN = -1 };

typedef struct {
    int rank;                  /* the number of dimensions, or RANK_UNKNOWN */
    int64_t sizes[KEPT_SIZES]; /* the first of them */
} stored_shape;

typedef struct {
    char *name;
    excerpt type; /* such as f64, sparse c128 or string */
    stored_shape shape;
    bool has_numbers;
    bool is_file; /* It is a file within the file, which is extracted and then read like any other.
                   */
    int64_t key;  /* The format's reader finds the part again by this. */
} catalog_entry;

typedef struct {
    const char *item; /* what this format calls a part, such as "variable" or "sheet" */
    catalog_entry *entries;
    int64_t count;
    byte_buffer room;
} catalog;

/* The catalog keeps a copy of the name. */
status catalog_add(const source *s, catalog *c, span name, catalog_entry entry);

void catalog_free(catalog *c);

/* With a NULL name, only one entry may hold numbers. If two have the same name, the last wins, as
 * it does in MATLAB and Octave. */
status catalog_pick(const source *s, const catalog *c, const char *name, const catalog_entry **out);

/* Gives the matrix this shape, and fails if it has too many dimensions. An array of (rows, cols, 4)
 * reals is taken, with `layers` set, so the matrix's encoding must be set first. */
status shape_apply(const source *s, const stored_shape *shape, matrix *m);

stored_shape shape_of(const matrix *m);

/* Formats the shape as "2x3x4", or as "1x1" for a scalar and "-" if it is unknown. */
excerpt shape_format(const stored_shape *shape);

/* Formats a type for a catalog, such as "sparse f64". */
excerpt catalog_type(encoding e, bool is_sparse);

#endif
