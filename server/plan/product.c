/* Plans C = alpha A B + beta C. gemv and ger are its thin cases; symm has a mirrored input, syrk a
 * triangular output, and syr2k a second product.
 *
 * The product is cut into blocks in m, n and k, with k innermost, so that a block of C stays on
 * the device until it is final. Within a block, panels of A and of B go up in turn. Each makes one
 * more strip of C computable, which goes down at once:
 *
 *          B0 B1 B2
 *      A0   1  3  5
 *      A1   2  3  5       the order in which the parts of C are computed
 *      A2   4  4  5
 */
#include "server/plan/quaternion.h"
#include "server/plan/symmetry.h"

#include <math.h>
#include <string.h>

enum { M, N, K, DIMENSIONS };
enum { A, B, C, SECOND_A, SECOND_B, PRODUCT_VIEWS };

enum {
    MAX_PANELS = 16,
    /* A block's depth does not affect how much is transferred, so depth is the first dimension to
     * be cut. */
    DEPTH_WEIGHT = 4,
};

/* The dimensions that each array spans. */
static const int rows_of[] = {M, K, M, M, K}, cols_of[] = {K, N, N, K, N};

/* M for the inputs on the left, and N for those on the right. */
static int side_of(int array)
{
    return array % SECOND_A;
}

static bool is_input(const plan *p, int array)
{
    return array != C && p->problem.views[array].operand != NO_OPERAND;
}

static int64_t size_of(const plan *p, int dimension)
{
    const primitive *whole = &p->problem.whole;
    return dimension == M ? whole->m : dimension == N ? whole->n : whole->k;
}

static bool has_several_blocks(const plan *p, int array)
{
    const int64_t *block = p->product.block;
    const int rows = rows_of[array], cols = cols_of[array];
    return block[rows] < size_of(p, rows) || block[cols] < size_of(p, cols) ||
           builder_extent(p, array)->region.plane_cols != 0;
}

/* An array with several blocks gets two buffers, so that one fills while the other is in use. */
static int buffer_count(const plan *p, int array)
{
    const int alias = p->buffers[array].alias;
    if (!builder_needs_transfer(p, array))
        return 0;
    if (has_several_blocks(p, array))
        return 2;
    return alias == NO_OPERAND || has_several_blocks(p, alias);
}

static int64_t scratch_bytes(const plan *p)
{
    return p->problem.quaternion_method ? quaternion_scratch_bytes(p) : 0;
}

static int64_t block_bytes(const plan *p, int array)
{
    if (!builder_needs_transfer(p, array))
        return 0;
    return builder_tile_bytes(p, array, p->product.block[rows_of[array]],
                              p->product.block[cols_of[array]]);
}

static double block_flops(const plan *p)
{
    double flops = problem_flops(&p->problem) / (double)p->problem.whole.batch;
    for (int d = 0; d < DIMENSIONS; d++)
        flops *= (double)p->product.block[d] / (double)size_of(p, d);
    return flops;
}

/* A mirrored input's blocks must be square, so the depth must then follow another dimension. This
 * gives that dimension, or otherwise K. */
static int depth_follows(const plan *p)
{
    return p->problem.views[A].mirrored ? M : p->problem.views[B].mirrored ? N : K;
}

/* Cuts the largest of the allowed dimensions into more blocks. False if none can be cut. */
static bool shrink(plan *p, const bool allowed[DIMENSIONS])
{
    int64_t *block = p->product.block, best_weight = 0;
    int best = -1;
    for (int d = 0; d < DIMENSIONS; d++) {
        const int64_t weight = block[d] * (d == K ? DEPTH_WEIGHT : 1);
        if (allowed[d] && (d != K || depth_follows(p) == K) && block[d] > 1 &&
            weight > best_weight) {
            best = d;
            best_weight = weight;
        }
    }
    if (best < 0)
        return false;
    const int64_t size = size_of(p, best), old = block[best];
    for (int64_t parts = divide_up(size, old); block[best] >= old;) {
        parts += 1 + parts / 8;
        block[best] = builder_part_size(p, size, parts);
    }
    block[K] = block[depth_follows(p)];
    return true;
}

static void choose_block(plan *p)
{
    int64_t *block = p->product.block;
    bool costs_memory[DIMENSIONS];
    for (int d = 0; d < DIMENSIONS; d++) {
        block[d] = min64(size_of(p, d), MAX_PRIMITIVE_EXTENT / 8);
        costs_memory[d] = p->problem.quaternion_method != 0;
    }
    int64_t input_bytes = 0;
    for (int array = 0; array < PRODUCT_VIEWS; array++) {
        if (builder_needs_transfer(p, array))
            costs_memory[rows_of[array]] = costs_memory[cols_of[array]] = true;
        input_bytes += array == C ? 0 : block_bytes(p, array);
    }

    /* A deep product has few panels, so its uploads overlap its arithmetic along k instead. */
    if (block[K] > DEPTH_WEIGHT * max64(block[M], block[N]))
        block[K] = builder_part_size(
            p, block[K], clamp64(input_bytes / (2 * p->limits.panel_bytes), 1, MAX_PANELS));

    for (;;) {
        int64_t bytes = scratch_bytes(p);
        for (int array = 0; array < PRODUCT_VIEWS; array++)
            bytes += buffer_count(p, array) * block_bytes(p, array);
        if (bytes > p->limits.budget_bytes && shrink(p, costs_memory))
            continue;
        if (block_flops(p) <= (double)p->limits.max_launch_flops ||
            !shrink(p, (const bool[]){true, true, true}))
            return;
    }
}

/* The current block's extent in one dimension. */
static int64_t length_of(const plan *p, int dimension)
{
    return min64(p->product.block[dimension], size_of(p, dimension) - p->product.corner[dimension]);
}

static rect block_of(const plan *p, int array)
{
    const int rows = rows_of[array], cols = cols_of[array];
    return (rect){p->product.corner[rows], length_of(p, rows), p->product.corner[cols],
                  length_of(p, cols)};
}

static bool is_first_in_depth(const plan *p)
{
    return p->product.corner[K] == 0;
}

static bool is_last_in_depth(const plan *p)
{
    return p->product.corner[K] + length_of(p, K) == size_of(p, K);
}

/* How far the first `count` panels reach into the block, in M for A's and in N for B's. */
static int64_t panel_reach(const plan *p, int dimension, int64_t count)
{
    const int64_t length = length_of(p, dimension);
    return min64(length, count * builder_part_size(p, length, p->product.panels[dimension]));
}

/* Gives the number of panels P that wastes the least time. The first upload and the last two
 * downloads, each 1/P of its operand, overlap with nothing. But each of the 2P strips costs a step,
 * and leaves the device idle for half a wave at its end, which matters as far as arithmetic is the
 * bottleneck. */
static int64_t best_panel_count(const plan *p, int64_t up_bytes, int64_t down_bytes)
{
    const plan_limits *l = &p->limits;
    const double up_us = (double)up_bytes / l->copy_bytes_per_us;
    const double down_us = (double)down_bytes / l->copy_bytes_per_us;
    const double run_us = block_flops(p) / l->flops_per_us;
    const int64_t each = p->problem.quaternion_method ? quaternion_reals_each(p) : 1;
    const double waves = (double)(each * p->product.block[M]) * (double)p->product.block[N] /
                         (double)(SQUARES_A_WAVE * l->panel_edge * l->panel_edge);
    const double idle_us = run_us / fmax(2 * waves, 1) * run_us / fmax(run_us, up_us);
    const double best = sqrt((up_us + 2 * down_us) / (2 * (STEP_US + idle_us)));
    return clamp64(llround(best), 1, MAX_PANELS);
}

static void choose_panels(plan *p)
{
    product_state *s = &p->product;
    const bool is_first = s->corner[M] == 0 && s->corner[N] == 0 && is_first_in_depth(p);
    const int64_t down_bytes = is_last_in_depth(p) ? block_bytes(p, C) : 0;
    int64_t side_bytes[2] = {0};
    for (int array = 0; array < PRODUCT_VIEWS; array++)
        if (is_input(p, array) && s->fresh[array])
            side_bytes[side_of(array)] += block_bytes(p, array);
    const int64_t c_up_bytes =
        is_first_in_depth(p) && builder_extent(p, C)->read ? block_bytes(p, C) : 0;

    /* Other blocks' uploads hide behind the block before them. */
    const int64_t wanted =
        is_first || c_up_bytes + down_bytes > 0
            ? best_panel_count(p, side_bytes[M] + side_bytes[N] + c_up_bytes, down_bytes)
            : 1;
    for (int d = M; d <= N; d++)
        s->panels[d] = clamp64(length_of(p, d) / p->limits.panel_edge, 1, wanted);
    if (builder_extent(p, C)->region.only.slope != 0)
        return; /* both cuts help to skip a triangle's other half */
    /* Cutting an input that is on the device already, or is small, gains nothing if the other input
     * is cut finely enough. The other input then gets the steps of both. */
    for (int d = M; d <= N && wanted > 1; d++) {
        if (side_bytes[d] * wanted <= side_bytes[!d] && s->panels[!d] == wanted) {
            s->panels[d] = 1;
            s->panels[!d] = min64(length_of(p, !d) / p->limits.panel_edge, 2 * wanted);
            return;
        }
    }
}

static void open_block(plan *p)
{
    product_state *s = &p->product;
    for (int array = 0; array < PRODUCT_VIEWS; array++) {
        const rect block = block_of(p, array);
        if (p->problem.views[array].mirrored)
            symmetry_face(p, array, block);
        const bool opened = builder_open_tile(p, array, block);
        s->fresh[array] = builder_needs_transfer(p, array) || array > B
                              ? opened
                              : memcmp(&block, &s->inputs[array], sizeof block) != 0;
    }
    for (int side = M; side <= N; side++) {
        s->inputs[side] = block_of(p, side);
        s->panels_done[side] = 0;
    }
    choose_panels(p);
}

/* Passes over blocks that lie outside a triangular C. */
static bool next_block(plan *p)
{
    static const int innermost_first[] = {K, N, M};
    do {
        int i = 0;
        for (; i < DIMENSIONS; i++) {
            const int d = innermost_first[i];
            p->product.corner[d] += p->product.block[d];
            if (p->product.corner[d] < size_of(p, d))
                break;
            p->product.corner[d] = 0;
        }
        if (i == DIMENSIONS && ++p->plane == p->problem.whole.batch)
            return false;
    } while (rect_is_empty(region_clip(&builder_extent(p, C)->region, block_of(p, C))));
    open_block(p);
    return true;
}

static void add_strip(plan *p, rect strip)
{
    primitive part = p->problem.whole;
    const int64_t depth_start = p->product.corner[K];
    part.m = strip.rows;
    part.n = strip.cols;
    part.k = length_of(p, K);
    part.batch = 1;
    if (is_first_in_depth(p))
        symmetry_load_output(p, C, strip);
    else
        part.beta = (scalar){1, 0};
    const rect parts[PRIMITIVE_ARRAYS] = {{strip.row, strip.rows, depth_start, part.k},
                                          {depth_start, part.k, strip.col, strip.cols},
                                          strip};
    if (p->problem.quaternion_method)
        quaternion_multiply(p, &part, parts);
    else
        builder_run_on(p, &part, (const int[]){A, B, C, NO_OPERAND}, parts);
    if (is_input(p, SECOND_A)) {
        part.alpha.im = p->problem.is_hermitian ? -part.alpha.im : part.alpha.im;
        part.beta = (scalar){1, 0};
        builder_run_on(p, &part, (const int[]){SECOND_A, SECOND_B, C, NO_OPERAND}, parts);
    }
    if (is_last_in_depth(p))
        symmetry_store_output(p, C, strip);
}

static void add_panel(plan *p, int side, rect panel)
{
    for (int array = side; array < PRODUCT_VIEWS; array += SECOND_A) {
        if (!p->product.fresh[array])
            continue;
        (p->problem.views[array].mirrored ? symmetry_load_input : builder_load)(p, array, panel);
        if (p->problem.quaternion_method)
            quaternion_prepare(p, array, panel);
    }
}

/* Gives the side whose next panel should go up. A's panels cut M and B's cut N, so one index serves
 * for both. In a tie, it picks the side whose strip would lie outside a triangular C, so that the
 * other side's strip has all the work. */
static int side_behind(const plan *p)
{
    const product_state *s = &p->product;
    const int64_t lead = s->panels_done[M] * s->panels[N] - s->panels_done[N] * s->panels[M];
    const mask only = builder_extent(p, C)->region.only;
    return lead > 0 || (lead == 0 && only.slope != 0 && only.low == 0) ? N : M;
}

/* Adds one panel and its strip. */
static bool extend_product(plan *p)
{
    product_state *s = &p->product;
    const int64_t reach[] = {panel_reach(p, M, s->panels_done[M]),
                             panel_reach(p, N, s->panels_done[N])};
    const bool open[] = {reach[M] < length_of(p, M), reach[N] < length_of(p, N)};
    const int side = open[M] && open[N] ? side_behind(p) : open[M] ? M : N;
    const int64_t start = s->corner[side] + reach[side];
    const int64_t length = panel_reach(p, side, ++s->panels_done[side]) - reach[side];

    rect panel = block_of(p, side), strip = {s->corner[M], reach[M], s->corner[N], reach[N]};
    if (side == M) {
        panel.row = strip.row = start;
        panel.rows = strip.rows = length;
    } else {
        panel.col = strip.col = start;
        panel.cols = strip.cols = length;
    }
    add_panel(p, side, panel);
    strip = region_clip(&builder_extent(p, C)->region, strip);
    if (!rect_is_empty(strip))
        add_strip(p, strip);
    return open[!side] || reach[side] + length < length_of(p, side) || next_block(p);
}

void plan_product(plan *p)
{
    choose_block(p);
    if (!has_several_blocks(p, A) && !has_several_blocks(p, B) && plan_column_product(p))
        return;
    for (int array = 0; array < PRODUCT_VIEWS; array++)
        builder_reserve(p, array, buffer_count(p, array), block_bytes(p, array));
    p->product.scratch_offset_bytes = p->workspace_bytes;
    p->workspace_bytes += scratch_bytes(p);
    open_block(p);
    p->extend = extend_product;
}
