/* Plans C = alpha A B + beta C, and gemv and ger as its thin cases.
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

#include <string.h>

enum { M, N, K, DIMENSIONS };
enum { A, B, C };

enum {
    MAX_PANELS = 16,
    /* A block's depth does not affect how much travels, so it gives way first. */
    DEPTH_WEIGHT = 4,
};

/* The dimensions that each array spans. */
static const int rows_of[] = {M, K, M}, cols_of[] = {K, N, N};

static int64_t size_of(const plan *p, int dimension)
{
    const primitive *whole = &p->problem.whole;
    return dimension == M ? whole->m : dimension == N ? whole->n : whole->k;
}

/* An array with several blocks gets two buffers, so that one fills while the other is in use. */
static int buffer_count(const plan *p, int array)
{
    const int64_t *block = p->product.block;
    if (!builder_travels(p, array))
        return 0;
    const int rows = rows_of[array], cols = cols_of[array];
    return block[rows] < size_of(p, rows) || block[cols] < size_of(p, cols) ? 2 : 1;
}

static int64_t scratch_bytes(const plan *p)
{
    return p->problem.quaternion_method ? quaternion_scratch_bytes(p) : 0;
}

static int64_t block_bytes(const plan *p, int array)
{
    return builder_tile_bytes(p, array, p->product.block[rows_of[array]],
                              p->product.block[cols_of[array]]);
}

/* One of `parts` nearly equal parts, rounded up to a size that kernels tile well. */
static int64_t part_size(const plan *p, int64_t size, int64_t parts)
{
    const int64_t even = divide_up(size, parts), edge = p->limits.panel_edge;
    return min64(size, even < edge ? even : round_up(even, divide_up(edge, 2)));
}

/* Cuts the largest of the allowed dimensions into more blocks. False if none can be cut. */
static bool shrink(plan *p, const bool allowed[DIMENSIONS])
{
    int64_t *block = p->product.block, best_weight = 0;
    int best = -1;
    for (int d = 0; d < DIMENSIONS; d++) {
        const int64_t weight = block[d] * (d == K ? DEPTH_WEIGHT : 1);
        if (allowed[d] && block[d] > 1 && weight > best_weight) {
            best = d;
            best_weight = weight;
        }
    }
    if (best < 0)
        return false;
    const int64_t size = size_of(p, best), old = block[best];
    for (int64_t parts = divide_up(size, old); block[best] >= old;) {
        parts += 1 + parts / 8;
        block[best] = part_size(p, size, parts);
    }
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
    for (int array = A; array <= C; array++) {
        if (builder_travels(p, array)) {
            costs_memory[rows_of[array]] = costs_memory[cols_of[array]] = true;
            input_bytes += array == C ? 0 : block_bytes(p, array);
        }
    }

    /* A deep product has few panels, so its uploads overlap its arithmetic along k instead. */
    if (block[K] > DEPTH_WEIGHT * max64(block[M], block[N]))
        block[K] = part_size(p, block[K],
                             clamp64(input_bytes / (4 * p->limits.panel_bytes), 1, MAX_PANELS));

    for (;;) {
        int64_t bytes = scratch_bytes(p);
        double flops = problem_flops(&p->problem);
        for (int d = 0; d < DIMENSIONS; d++)
            flops *= (double)block[d] / (double)size_of(p, d);
        for (int array = A; array <= C; array++)
            bytes += buffer_count(p, array) * block_bytes(p, array);
        if (bytes > p->limits.budget_bytes && shrink(p, costs_memory))
            continue;
        if (flops <= (double)p->limits.max_launch_flops ||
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
    return min64(length, count * part_size(p, length, p->product.panels[dimension]));
}

static void choose_panels(plan *p)
{
    product_state *s = &p->product;
    const bool c_moves =
        builder_travels(p, C) &&
        (is_last_in_depth(p) || (is_first_in_depth(p) && builder_extent(p, C)->read));
    const bool is_first = s->corner[M] == 0 && s->corner[N] == 0 && is_first_in_depth(p);
    int64_t moved_bytes = c_moves ? block_bytes(p, C) : 0;
    for (int array = A; array <= B; array++)
        moved_bytes += s->fresh[array] && builder_travels(p, array) ? block_bytes(p, array) : 0;

    /* Other blocks' uploads hide behind the block before them. */
    const int64_t wanted =
        is_first || c_moves ? clamp64(moved_bytes / (2 * p->limits.panel_bytes), 1, MAX_PANELS) : 1;
    for (int d = M; d <= N; d++)
        s->panels[d] = clamp64(length_of(p, d) / p->limits.panel_edge, 1, wanted);
    /* Cutting an input that is there already gains nothing, if the other cut is fine enough. */
    if (builder_extent(p, C)->region.only.slope != 0)
        return; /* but both cuts help to skip a triangle's other half */
    if ((!s->fresh[A] || !builder_travels(p, A)) && s->panels[N] == wanted)
        s->panels[M] = 1;
    else if ((!s->fresh[B] || !builder_travels(p, B)) && s->panels[M] == wanted)
        s->panels[N] = 1;
}

static void open_block(plan *p)
{
    product_state *s = &p->product;
    for (int array = A; array <= B; array++) {
        const rect input = block_of(p, array);
        s->fresh[array] = memcmp(&input, &s->inputs[array], sizeof input) != 0;
        s->inputs[array] = input;
        builder_open_tile(p, array, input);
        s->panels_done[array] = 0;
    }
    builder_open_tile(p, C, block_of(p, C));
    choose_panels(p);
}

static bool next_block(plan *p)
{
    static const int innermost_first[] = {K, N, M};
    for (int i = 0; i < DIMENSIONS; i++) {
        const int d = innermost_first[i];
        p->product.corner[d] += p->product.block[d];
        if (p->product.corner[d] < size_of(p, d)) {
            open_block(p);
            return true;
        }
        p->product.corner[d] = 0;
    }
    return false;
}

static void add_strip(plan *p, rect strip)
{
    primitive part = p->problem.whole;
    const int64_t depth_start = p->product.corner[K];
    part.m = strip.rows;
    part.n = strip.cols;
    part.k = length_of(p, K);
    if (is_first_in_depth(p))
        builder_load(p, C, strip);
    else
        part.beta = (scalar){1, 0};
    const rect parts[PRIMITIVE_ARRAYS] = {{strip.row, strip.rows, depth_start, part.k},
                                          {depth_start, part.k, strip.col, strip.cols},
                                          strip};
    (p->problem.quaternion_method ? quaternion_multiply : builder_run)(p, &part, parts);
    if (is_last_in_depth(p))
        builder_store(p, C, strip, UNITS_ARE_PIECES);
}

/* Adds one panel and its strip. A's panels cut M and B's cut N, so one index serves for both. */
static bool extend_product(plan *p)
{
    product_state *s = &p->product;
    const int64_t reach[] = {panel_reach(p, M, s->panels_done[M]),
                             panel_reach(p, N, s->panels_done[N])};
    const bool open[] = {reach[M] < length_of(p, M), reach[N] < length_of(p, N)};
    const bool a_is_behind = s->panels_done[M] * s->panels[N] <= s->panels_done[N] * s->panels[M];
    const int side = open[M] && (a_is_behind || !open[N]) ? M : N;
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
    if (s->fresh[side])
        builder_load(p, side, panel);
    if (s->fresh[side] && p->problem.quaternion_method)
        quaternion_prepare(p, side, panel);
    strip = region_clip(&builder_extent(p, C)->region, strip);
    if (strip.rows > 0 && strip.cols > 0)
        add_strip(p, strip);
    return open[!side] || reach[side] + length < length_of(p, side) || next_block(p);
}

void plan_product(plan *p)
{
    choose_block(p);
    for (int array = A; array <= C; array++)
        if (builder_travels(p, array))
            builder_reserve(p, array, buffer_count(p, array), block_bytes(p, array));
    p->product.scratch_offset_bytes = p->workspace_bytes;
    p->workspace_bytes += scratch_bytes(p);
    open_block(p);
    p->extend = extend_product;
}
