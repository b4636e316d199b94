/* Plans a plain gemm that fits the device whole, so that it moves only whole columns of C. Those
 * lie together in the host's memory, and a GPU copies them up to twice as fast as a strip of rows.
 *
 * The first columns of B go up, and then all of A, in panels of its stored columns. Each panel adds
 * its part to the first columns of C. The rest of B follows in panels, and each of those makes some
 * more columns of C, which go down at once:
 *
 *      uploads       B0   A0  A1  A2  A3   B1  B2  B3
 *      arithmetic             C0  C0  C0  C0   C1  C2  C3
 *      downloads                           C0      C1  C2  C3
 *
 * If the arithmetic takes much longer than the transfers, B0 goes up in parts, each with the panel
 * of A that it meets. The device then starts at once. */
#include "server/plan/builder.h"

#include <math.h>

enum { A, B, C };
enum { MOST_PANELS_OF_A = 16, MOST_PANELS_OF_B = 32 };

/* A plan that cuts both rows and columns takes this much longer than its transfers would in one
 * piece, if their rows are short. */
#define STRIPS_OF_ROWS_COST 1.25

static rect whole_of(const plan *p, int array)
{
    const primitive *w = &p->problem.whole;
    return (rect){0, array == B ? w->k : w->m, 0, array == A ? w->k : w->n};
}

static int64_t bytes_of(const plan *p, int array)
{
    const rect whole = whole_of(p, array);
    return builder_needs_transfer(p, array) ? builder_tile_bytes(p, array, whole.rows, whole.cols)
                                            : 0;
}

static bool is_plain(const plan *p)
{
    const problem *q = &p->problem;
    for (int array = A; array <= C; array++)
        if (q->views[array].mirrored || q->views[array].conjugated)
            return false;
    return q->whole.op == OP_GEMM && q->whole.batch == 1 && !q->quaternion_method &&
           q->views[C + 1].operand == NO_OPERAND && builder_extent(p, C)->region.only.slope == 0 &&
           p->buffers[B].alias == NO_OPERAND && builder_needs_transfer(p, A) &&
           builder_needs_transfer(p, B);
}

/* The first columns of C give the device work while A goes up. More of them would leave too little
 * work for the time that C takes to go down. */
static bool choose_columns(plan *p)
{
    const plan_limits *l = &p->limits;
    const int64_t n = p->problem.whole.n, edge = l->panel_edge;
    const double a_us = (double)bytes_of(p, A) / l->copy_bytes_per_us;
    const double down_us = (double)bytes_of(p, C) / l->copy_bytes_per_us;
    const double b_us =
        (double)bytes_of(p, B) / l->copy_bytes_per_us + builder_extent(p, C)->read * down_us;
    const double run_us = problem_flops(&p->problem) / l->flops_per_us;
    const double most_share = fmax(1 - fmax(down_us, b_us) / run_us, 0);
    const double share = fmin(a_us / run_us, most_share);
    const double time_us = a_us + share * b_us + fmax((1 - share) * fmax(run_us, b_us), down_us);
    const double up_us = a_us + b_us;
    const double least_us = up_us < 2 * run_us ? run_us + up_us * up_us / (4 * run_us) : up_us;
    if (n < 2 * edge || time_us > STRIPS_OF_ROWS_COST * fmax(least_us, down_us))
        return false;

    /* The last panel's arithmetic and download overlap with nothing, but each panel costs a step.
     */
    const double panels = sqrt((run_us + down_us) / (2 * STEP_US));
    column_state *s = &p->columns;
    s->width =
        builder_part_size(p, n, clamp64(llround(panels), 1, min64(n / edge, MOST_PANELS_OF_B)));
    s->cuts_first_columns = !p->problem.views[A].transposed && a_us < most_share * (run_us - b_us);
    const double first_share = s->cuts_first_columns ? a_us / (run_us - b_us) : share;
    s->first_width = (int64_t)(first_share * (double)n) / edge * edge;
    return true;
}

static void add_product(plan *p, rect a, int64_t col, int64_t cols)
{
    primitive part = p->problem.whole;
    part.m = a.rows;
    part.n = cols;
    part.k = a.cols;
    part.beta = a.col == 0 ? part.beta : (scalar){1, 0};
    const rect parts[PRIMITIVE_ARRAYS] = {
        a, {a.col, a.cols, col, cols}, {a.row, a.rows, col, cols}};
    builder_run_on(p, &part, (const int[]){A, B, C, NO_OPERAND}, parts);
}

static void store_columns(plan *p, int64_t cols)
{
    builder_store(p, C, (rect){0, p->problem.whole.m, p->columns.done, cols}, UNITS_ARE_PIECES);
    p->columns.done += cols;
}

static void add_panel_of_a(plan *p)
{
    column_state *s = &p->columns;
    const bool is_transposed = p->problem.views[A].transposed;
    const rect stored = is_transposed ? rect_transposed(whole_of(p, A)) : whole_of(p, A);
    const int64_t most =
        min64(bytes_of(p, A) / p->limits.panel_bytes, stored.cols / p->limits.panel_edge);
    const int64_t count = s->first_width > 0 ? clamp64(most, 1, MOST_PANELS_OF_A) : 1;
    const rect panel = {0, stored.rows, s->a_done,
                        min64(builder_part_size(p, stored.cols, count), stored.cols - s->a_done)};
    const rect part = is_transposed ? rect_transposed(panel) : panel;
    if (s->a_done == 0 && s->first_width > 0)
        builder_load(p, C, (rect){0, p->problem.whole.m, 0, s->first_width});
    if ((s->a_done == 0 || s->cuts_first_columns) && s->first_width > 0)
        builder_load(p, B,
                     (rect){part.col, s->cuts_first_columns ? part.cols : p->problem.whole.k, 0,
                            s->first_width});
    builder_load(p, A, part);
    if (s->first_width > 0)
        add_product(p, part, 0, s->first_width);
    s->a_done += panel.cols;
    s->has_a = s->a_done == stored.cols;
    if (s->has_a && s->first_width > 0)
        store_columns(p, s->first_width);
}

static bool extend_columns(plan *p)
{
    column_state *s = &p->columns;
    const int64_t cols = min64(s->width, p->problem.whole.n - s->done);
    if (s->has_a) {
        builder_load(p, B, (rect){0, p->problem.whole.k, s->done, cols});
        builder_load(p, C, (rect){0, p->problem.whole.m, s->done, cols});
        add_product(p, whole_of(p, A), s->done, cols);
        store_columns(p, cols);
    } else {
        add_panel_of_a(p);
    }
    return s->done < p->problem.whole.n;
}

bool plan_column_product(plan *p)
{
    if (!is_plain(p) || !choose_columns(p))
        return false;
    for (int array = A; array <= C; array++) {
        builder_reserve(p, array, builder_needs_transfer(p, array), bytes_of(p, array));
        builder_open_tile(p, array, whole_of(p, array));
    }
    p->extend = extend_columns;
    return true;
}
