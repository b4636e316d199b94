#include "protocol/copy.h"

#include <string.h>

static inline void copy_runs(const strided_copy *c, size_t width_bytes)
{
    for (int64_t i = 0; i < c->height; i++)
        memcpy(copy_side_run(&c->to, i), copy_side_run(&c->from, i), width_bytes);
}

static void copy_masked(const strided_copy *c)
{
    const int64_t rows = c->width_bytes / c->element_bytes;
    for (int64_t j = 0; j < c->height; j++) {
        const int64_t start = mask_top(c->only, j, rows) * c->element_bytes;
        const int64_t end = mask_bottom(c->only, j, rows) * c->element_bytes;
        if (start < end)
            memcpy(copy_side_run(&c->to, j) + start, copy_side_run(&c->from, j) + start,
                   (size_t)(end - start));
    }
}

void strided_copy_run(strided_copy copy)
{
    copy = strided_copy_merged(copy);
    if (copy.only.slope != 0)
        copy_masked(&copy);
    /* A constant width turns each element of a strided vector into one load and one store. */
    else if (copy.width_bytes == 4)
        copy_runs(&copy, 4);
    else if (copy.width_bytes == 8)
        copy_runs(&copy, 8);
    else if (copy.width_bytes == 16)
        copy_runs(&copy, 16);
    else
        copy_runs(&copy, (size_t)copy.width_bytes);
}
