/* The functions with which the planners add steps to a plan. `array` is the number of one of the
 * problem's views, and rectangles are in that view's coordinates.
 *
 * The order of the calls sets the dependencies. A primitive waits for the uploads before it, and a
 * download waits for everything before it. A buffer that is reused waits for its last users. */
#ifndef SERVER_PLAN_BUILDER_H
#define SERVER_PLAN_BUILDER_H

#include "server/plan/plan.h"

enum {
    WORKSPACE_ALIGNMENT_BYTES = 256,
    STEP_US = 15, /* from one step's end to the start of the next that needs it */
};

void plan_product(plan *p);
void plan_streaming(plan *p);
void plan_triangular(plan *p);
void plan_untiled(plan *p);
void plan_views(plan *p);
void plan_whole_call(plan *p);

/* `plan_product` offers this a product that needs no blocks. It returns false, and plans nothing,
 * if the product is better done in strips. */
bool plan_column_product(plan *p);

/* Returns false for a level-3 problem that should be turned into a product instead. */
bool plan_suits_untiled(const plan *p);

const extent *builder_extent(const plan *p, int array);

/* Whether the view's tiles pass through the workspace. */
bool builder_needs_transfer(const plan *p, int array);

/* The size of a buffer for a tile of this shape. */
int64_t builder_tile_bytes(const plan *p, int array, int64_t rows, int64_t cols);

/* Gives the view `count` buffers in the workspace. */
void builder_reserve(plan *p, int array, int count, int64_t buffer_bytes);

/* Makes the view's next buffer, or its alias's tile, hold `part`. Later calls name parts of that
 * tile. It returns false if the current tile holds `part` already, or if the view needs no
 * transfer. Views must be opened in the order of their numbers. */
bool builder_open_tile(plan *p, int array, rect part);

/* These add an upload or a download. They do nothing for a view that needs no transfer, or that the
 * call does not read or write. */
void builder_load(plan *p, int array, rect part);
void builder_store(plan *p, int array, rect part, download_units units);

/* Runs a primitive on the first views, in their order. */
void builder_run(plan *p, const primitive *primitive, const rect parts[PRIMITIVE_ARRAYS]);

/* Runs a primitive on any views. NO_OPERAND leaves an array out. */
step *builder_run_on(plan *p, const primitive *primitive, const int arrays[PRIMITIVE_ARRAYS],
                     const rect parts[PRIMITIVE_ARRAYS]);

/* Gives the size of one of `parts` nearly equal parts, rounded up to a size that kernels tile
 * well. */
int64_t builder_part_size(const plan *p, int64_t size, int64_t parts);

/* These two are for steps that the calls above cannot make. */
step *builder_add_step(plan *p, queue_id queue);
place builder_place(const plan *p, int array, rect part);

/* Gives a leading dimension with which long columns start on the boundary that cuBLAS's fastest
 * kernels need. */
int64_t builder_aligned_ld(int64_t rows, int64_t element_bytes);

/* Sends a part of one view's operand to or from the tile of another. */
void builder_move(plan *p, queue_id queue, int array, rect part, int tile_array);

#endif
