/* A dense matrix in memory, and conversions between the types and orders that files use. A matrix
 * owns the memory at `mapping`, if that is not NULL, so clear that field in a copy of the struct.
 * Any thread may call, for a matrix that no other thread is changing. */
#ifndef CLIENT_FORMATS_MATRIX_H
#define CLIENT_FORMATS_MATRIX_H

#include "client/formats/storage.h"
#include "protocol/call/numbers.h"
#include "protocol/call/status.h"

/* How a number is stored. */
typedef struct {
    char kind; /* NumPy's letters f, c, i, u and b; or q for quaternions, or B for bfloat16 */
    int bytes;
    bool swapped; /* not in this machine's byte order */
} encoding;

typedef struct {
    const char *name; /* for messages */
    int64_t rows, cols;
    char *data;

    /* The matrix owns this memory, into which `data` points. It is a mapped file or anonymous
     * pages. */
    char *mapping;
    int64_t mapping_bytes;

    encoding encoding;
    int dimensions; /* 0, 1 or 2; a one-dimensional array is one column */
    int layers;     /* the size of a third dimension, which only quaternions may have; or 0 */
    bool row_major;
    bool is_resident; /* If this is set, the CPU cannot read `data`. */
    bool is_in_file;  /* The mapping is the content of the file that was read. */
} matrix;

encoding encoding_of(element_type type);

/* Parses f32, f64, c64, c128, q128, q256 or i32. */
bool encoding_parse(const char *word, encoding *out);
const char *type_word(element_type type);

/* Names any encoding, as in u8, bf16, c128 or bool. The text lasts as long as the returned struct.
 */
typedef struct {
    char text[16];
} encoding_text;
encoding_text format_encoding(encoding e);

/* Returns the type in which to compute on the matrix. Integers become f64. */
element_type matrix_type(const matrix *m);

/* This is like `matrix_type`, except that integers of up to 16 bits become f32, as in NumPy. */
element_type matrix_least_type(const matrix *m);

static inline int matrix_parts(const matrix *m)
{
    return m->encoding.kind == 'q' ? 4 : m->encoding.kind == 'c' ? 2 : 1;
}

/* Returns the smallest type that can hold both: c128 for f64 and c64, for example. */
element_type type_promote(element_type a, element_type b);

/* Returns the size of the elements, or INT64_MAX on overflow. */
int64_t matrix_bytes(const matrix *m);

/* Returns the number of elements for an unchecked shape from a file's header. It is merely huge
 * where `matrix_count` would overflow. */
static inline int64_t matrix_claimed_count(const matrix *m)
{
    return matrix_bytes(m) / m->encoding.bytes;
}

static inline int64_t matrix_count(const matrix *m)
{
    return m->rows * m->cols;
}

static inline bool matrix_is_vector(const matrix *m)
{
    return m->rows == 1 || m->cols == 1;
}

static inline int64_t matrix_ld(const matrix *m)
{
    return max64(m->row_major ? m->cols : m->rows, 1);
}

/* Returns one part of an element, where part 0 is the real one. A part that the type lacks is 0. */
double matrix_get(const matrix *m, int64_t row, int64_t col, int part);

/* Decodes `count` elements in storage order, starting at `first`, into `parts` doubles each. */
void matrix_decode(const matrix *m, int64_t first, int64_t count, int parts, double *out);

/* Stores one element. The parts of `m` must be native floats or doubles. */
void matrix_set(const matrix *m, int64_t row, int64_t col, const double *parts);

/* Turns an array of (rows, cols, 4) reals into a matrix of quaternions. */
status matrix_as_quaternions(matrix *m, failure *error);

bool matrix_is_stored_as(const matrix *m, element_type type, bool row_major);

/* Gives `m`, whose shape and encoding are set, zeroed memory of its own. */
status matrix_allocate(matrix *m, failure *error);

/* Transfers the storage, which holds the elements, to the matrix. */
void matrix_own(matrix *m, storage *elements);

/* Copies with conversion of type and order. `to` must be in floating point, and must have the shape
 * of `from`, except that vectors need only agree in length. */
void matrix_copy(const matrix *to, const matrix *from);

/* Makes a copy only if `m` is not in this type and order already. */
status matrix_convert(matrix *m, element_type type, bool row_major, failure *error);

void matrix_release(matrix *m);

/* Parses "RxC", or "N" for a vector, into the matrix's shape. */
bool matrix_parse_shape(const char *text, matrix *m);

/* Formats the shape as "2x3", or as "3" for one dimension. The text lasts as long as the returned
 * struct. */
typedef struct {
    char text[48];
} shape_text;
shape_text format_shape(const matrix *m);

#endif
