/* Cuts one primitive into slices as it is launched. Their size can change from one slice to the
 * next, so a call that began alone makes room when other clients arrive. The functions use only
 * their arguments. */
#ifndef SERVER_PLAN_SLICE_H
#define SERVER_PLAN_SLICE_H

#include "server/plan/plan.h"

/* Where a slice is in its primitive. All zeros stands for the place before the first. */
typedef struct {
    rect part; /* of the output */
    int64_t depth_start, depth;
} slice_position;

typedef struct {
    double flops; /* A slice has about this many, but no fewer than keep a GPU busy. */
    int64_t edge; /* Its sizes are multiples of this, where the primitive's allow. */
    int64_t size; /* None of a product's three sizes is larger. This is a multiple of `edge`. */
} slice_limits;

/* Moves the position on, and gives the slice there. The primitive must have its arrays. Only gemm,
 * trsm and trmm are cut, and any other primitive is its own one slice. */
primitive slice_next(const primitive *whole, slice_limits limits, slice_position *at);

bool slice_is_last(const primitive *whole, const slice_position *at);

#endif
