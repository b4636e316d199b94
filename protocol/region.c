#include "protocol/region.h"

#include <string.h>

__extension__ typedef __int128 wide;

int64_t region_span_bytes(const region *r)
{
    int64_t span = 0;
    if (region_is_empty(r))
        return 0;
    if (__builtin_mul_overflow(r->cols - 1, r->ld, &span) ||
        __builtin_add_overflow(span, r->rows, &span) ||
        __builtin_mul_overflow(span, r->element_bytes, &span))
        return INT64_MAX;
    return span;
}

bool region_equals(const region *a, const region *b)
{
    return a->rows == b->rows && a->cols == b->cols && a->ld == b->ld &&
           a->element_bytes == b->element_bytes;
}

bool region_contains(const region *r, rect part)
{
    return part.row >= 0 && part.rows > 0 && part.rows <= r->rows - part.row && part.col >= 0 &&
           part.cols > 0 && part.cols <= r->cols - part.col;
}

/* The sum of floor((start + i * step) / divisor) over i in [0, count), for arguments that are not
 * negative. Like Euclid's algorithm, it swaps the roles of step and divisor each round. */
static wide floor_sum(wide count, wide divisor, wide step, wide start)
{
    wide sum = 0;
    for (;;) {
        sum += count * (count - 1) / 2 * (step / divisor) + count * (start / divisor);
        step %= divisor;
        const wide top = step * count + start % divisor;
        if (step == 0 || top < divisor)
            return sum;
        count = top / divisor;
        start = top % divisor;
        const wide old_step = step;
        step = divisor;
        divisor = old_step;
    }
}

bool regions_overlap(const region *a, uint64_t a_start, const region *b, uint64_t b_start)
{
    if (region_is_empty(a) || region_is_empty(b))
        return false;
    const wide a_first = (wide)a_start - (wide)b_start; /* positions count from b's first byte */
    const int64_t b_span = region_span_bytes(b);
    if (a_first >= b_span || a_first + region_span_bytes(a) <= 0)
        return false;

    /* Only the columns of a that reach into b's span matter. */
    const int64_t a_pitch = region_pitch_bytes(a), a_width = a->rows * a->element_bytes;
    const int64_t b_pitch = region_pitch_bytes(b), b_width = b->rows * b->element_bytes;
    const int64_t a_last = (int64_t)a_first + a_width - 1;
    const int64_t from = a_last >= 0 ? 0 : divide_up(-a_last, a_pitch);
    const int64_t count = min64(a->cols, divide_up(b_span - (int64_t)a_first, a_pitch)) - from;
    if (count <= 0)
        return false;

    /* One of them meets a column of b when its last byte, modulo b's pitch, is under `window`.
     * The two sums differ by the number for which that holds. */
    const int64_t window = a_width + b_width - 1;
    if (window >= b_pitch)
        return true;
    const int64_t start = a_last + from * a_pitch + b_pitch;
    return floor_sum(count, b_pitch, a_pitch, start) >
           floor_sum(count, b_pitch, a_pitch, start - window);
}

bool rect_next_piece(rect whole, int64_t max_elements, rect *piece)
{
    const int64_t row_end = whole.row + whole.rows, col_end = whole.col + whole.cols;
    int64_t row = whole.row, col = whole.col;
    if (piece->rows > 0) {
        const bool column_done = piece->row + piece->rows == row_end;
        row = column_done ? whole.row : piece->row + piece->rows;
        col = column_done ? piece->col + piece->cols : piece->col;
    }
    if (whole.rows == 0 || col == col_end)
        return false;
    *piece = (rect){row, min64(row_end - row, max_elements), col,
                    clamp64(max_elements / whole.rows, 1, col_end - col)};
    return true;
}

static inline void copy_runs(const strided_copy *c, size_t width_bytes)
{
    for (int64_t i = 0; i < c->height; i++)
        memcpy(c->to + i * c->to_pitch_bytes, c->from + i * c->from_pitch_bytes, width_bytes);
}

void strided_copy_run(strided_copy copy)
{
    copy = strided_copy_merged(copy);
    /* A constant width turns each element of a strided vector into one load and one store. */
    if (copy.width_bytes == 4)
        copy_runs(&copy, 4);
    else if (copy.width_bytes == 8)
        copy_runs(&copy, 8);
    else if (copy.width_bytes == 16)
        copy_runs(&copy, 16);
    else
        copy_runs(&copy, (size_t)copy.width_bytes);
}

strided_copy region_gather(const region *r, const char *base, rect part, char *packed)
{
    const int64_t width_bytes = part.rows * r->element_bytes;
    return (strided_copy){.to = packed,
                          .to_pitch_bytes = width_bytes,
                          .from = base + region_offset_bytes(r, part),
                          .from_pitch_bytes = region_pitch_bytes(r),
                          .width_bytes = width_bytes,
                          .height = part.cols};
}

strided_copy region_scatter(const region *r, char *base, rect part, const char *packed)
{
    const int64_t width_bytes = part.rows * r->element_bytes;
    return (strided_copy){.to = base + region_offset_bytes(r, part),
                          .to_pitch_bytes = region_pitch_bytes(r),
                          .from = packed,
                          .from_pitch_bytes = width_bytes,
                          .width_bytes = width_bytes,
                          .height = part.cols};
}
