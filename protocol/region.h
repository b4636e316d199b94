/* The memory that an array argument covers, and rectangles within it. Pure; any thread may call.
 *
 * Everything is described as it is stored, column-major: a row-major matrix is its transpose, and
 * a vector is one row, whose leading dimension is the size of its increment. */
#ifndef PROTOCOL_REGION_H
#define PROTOCOL_REGION_H

#include "protocol/numbers.h"

typedef struct {
    int64_t rows, cols;
    int64_t ld; /* at least `rows` */
    int64_t element_bytes;
} region;

/* In elements, counted from a region's first. */
typedef struct {
    int64_t row, rows, col, cols;
} rect;

static inline bool region_is_empty(const region *r)
{
    return r->rows == 0 || r->cols == 0;
}

static inline rect region_whole(const region *r)
{
    return (rect){0, r->rows, 0, r->cols};
}

static inline int64_t region_pitch_bytes(const region *r)
{
    return r->ld * r->element_bytes;
}

/* Its size without the padding between columns. */
static inline int64_t region_packed_bytes(const region *r)
{
    return r->rows * r->cols * r->element_bytes;
}

static inline int64_t region_offset_bytes(const region *r, rect part)
{
    return (part.row + part.col * r->ld) * r->element_bytes;
}

/* From its first byte to its last, or INT64_MAX on overflow. The last column needs no padding, so
 * a view may end at its buffer's end. */
int64_t region_span_bytes(const region *r);

bool region_equals(const region *a, const region *b);

/* Whether `part`, which may hold any values, is a non-empty part of the region. */
bool region_contains(const region *r, rect part);

/* Whether two regions that start at these addresses share a byte. Exact, in logarithmic time. */
bool regions_overlap(const region *a, uint64_t a_start, const region *b, uint64_t b_start);

/* Steps `piece`, which starts zeroed, through `whole` in storage order, in pieces of at most
 * `max_elements`: whole columns where one fits. False when there is none left. */
bool rect_next_piece(rect whole, int64_t max_elements, rect *piece);

static inline bool rect_ends_with(rect whole, rect piece)
{
    return piece.row + piece.rows == whole.row + whole.rows &&
           piece.col + piece.cols == whole.col + whole.cols;
}

/* A copy of `height` runs of `width_bytes`. */
typedef struct {
    char *to;
    int64_t to_pitch_bytes;
    const char *from;
    int64_t from_pitch_bytes;
    int64_t width_bytes, height;
} strided_copy;

/* The same copy as a single run, if neither side has gaps. */
static inline strided_copy strided_copy_merged(strided_copy c)
{
    if (c.height == 1 ||
        (c.to_pitch_bytes == c.width_bytes && c.from_pitch_bytes == c.width_bytes)) {
        c.to_pitch_bytes = c.from_pitch_bytes = c.width_bytes *= c.height;
        c.height = 1;
    }
    return c;
}

void strided_copy_run(strided_copy copy);

/* The copies between a part of the region at `base` and its packed form. */
strided_copy region_gather(const region *r, const char *base, rect part, char *packed);
strided_copy region_scatter(const region *r, char *base, rect part, const char *packed);

#endif
