#include "server/sched/cost_model.h"

#include <math.h>

enum {
    SHORT_US = 50,
    MEDIUM_US = 3000,
    /* A panel's transfer takes this long, which is far more than a step's overhead. */
    PANEL_US = 300,
    /* A step of a plan takes at most this long. Larger blocks mean fewer transfers. */
    LONGEST_STEP_US = 400000,
    /* Short calls overtake a long launch anyway. Cutting it into slices lets other long calls in
     * between, and bounds the work that is left when its client dies. */
    SLICE_US = 25000,
    /* When cuBLAS first uses a kernel, the GPU finishes the slices that are queued before it loads
     * it, and runs nothing else meanwhile. Unpinning waits for them too. */
    SHARED_SLICE_US = 2000,
    /* Roughly what a GPU can compute in the time that it takes to read one byte. */
    FLOPS_PER_BYTE = 16,
    /* These limit serial steps, each of which takes a good part of a microsecond. */
    SHORT_SERIAL_STEPS = 1024,
    MEDIUM_SERIAL_STEPS = 16384,
    PANEL_EDGE = 256,
};

#define SHORT_TOUCHED_BYTES (64 * MIB)
#define MEDIUM_TOUCHED_BYTES GIB

/* These minimums hold however slow the device was when it was measured. */
#define LEAST_SHORT_FLOPS 2e7
#define LEAST_LAUNCH_FLOPS 4e9

static double flops_per_us(const device_rates *rates, const primitive *p)
{
    const int64_t of_doubles = p->is_emulated ? rates->emulated_flops : rates->dgemm_flops;
    return (double)(type_is_single(p->type) ? rates->sgemm_flops : of_doubles) / 1e6;
}

static double flops_in(const device_rates *rates, const primitive *p, double us)
{
    return fmax(us * flops_per_us(rates, p), LEAST_LAUNCH_FLOPS);
}

static int64_t touched_bytes(const extent *e)
{
    return (e->read + e->written) * region_packed_bytes(&e->region);
}

int64_t cost_model_moved_bytes(const plan_operand operands[MAX_OPERANDS])
{
    int64_t bytes = 0;
    for (int i = 0; i < MAX_OPERANDS; i++)
        bytes += operands[i].resident ? 0 : touched_bytes(&operands[i].extent);
    return bytes;
}

/* A view may have gaps or repeat its elements, so the size of its region says little. A sort makes
 * many passes. */
static int64_t view_traffic_bytes(const problem *p, const plan_operand operands[MAX_OPERANDS])
{
    enum { SORT_BYTES_EACH = 256 };
    const primitive *w = &p->whole;
    int64_t each = w->op == OP_ARGSORT ? SORT_BYTES_EACH : 0;
    for (int i = 0; i < PRIMITIVE_ARRAYS; i++)
        each += extent_is_used(&operands[i].extent) ? operands[i].extent.region.element_bytes : 0;
    return each * w->m * w->n * w->k;
}

static int64_t all_touched_bytes(const problem *p, const plan_operand operands[MAX_OPERANDS])
{
    if (p->form == FORM_VIEWS)
        return view_traffic_bytes(p, operands);
    int64_t bytes = 0;
    for (int i = 0; i < MAX_OPERANDS; i++)
        bytes += touched_bytes(&operands[i].extent);
    return bytes;
}

call_class cost_model_class(const device_rates *rates, const problem *p,
                            const plan_operand operands[MAX_OPERANDS])
{
    const int64_t bytes = all_touched_bytes(p, operands), steps = problem_serial_steps(p);
    const double flops = problem_padded_flops(p), rate = flops_per_us(rates, &p->whole);
    if (cost_model_moved_bytes(operands) <= SHORT_MOVED_BYTES && bytes <= SHORT_TOUCHED_BYTES &&
        flops <= fmax(SHORT_US * rate, LEAST_SHORT_FLOPS) && steps <= SHORT_SERIAL_STEPS)
        return CLASS_SHORT;
    const bool is_medium =
        bytes <= MEDIUM_TOUCHED_BYTES && flops <= MEDIUM_US * rate && steps <= MEDIUM_SERIAL_STEPS;
    return is_medium ? CLASS_MEDIUM : CLASS_LONG;
}

double cost_model_estimate_us(const device_rates *rates, const problem *p,
                              const plan_operand operands[MAX_OPERANDS])
{
    const double read_flops = FLOPS_PER_BYTE * (double)all_touched_bytes(p, operands);
    return fmax(problem_padded_flops(p), read_flops) / flops_per_us(rates, &p->whole);
}

/* Level 3's other routines work on a triangle, which is half of a product. */
double cost_model_launch_us(const device_rates *rates, const primitive *p)
{
    if (!primitive_has(p, TRAIT_LEVEL_3))
        return 0;
    const double flops = problem_flops(&(problem){.whole = *p});
    return (p->op == OP_GEMM ? flops : flops / 2) / flops_per_us(rates, p);
}

/* No routine takes more than about 30 operations for each element of its operands and each row or
 * column of its matrix. The slowest solvers, on a device that is shared, can run a thousand times
 * as slowly as a product. */
int64_t cost_model_longest_solve_s(const device_rates *rates, const call *c, const footprint *f)
{
    double elements = 0;
    for (int i = 0; i < f->count; i++)
        elements += (double)f->operands[i].region.rows * (double)f->operands[i].region.cols;
    const region *a = &f->operands[0].region;
    const double flops =
        (type_is_complex(c->type) ? 4 : 1) * 30 * elements * (double)min64(a->rows, a->cols);
    return (int64_t)(1000 * flops / (double)rates->dgemm_flops);
}

/* A triangular solve with few right-hand sides is slow, so it is cut less finely than a product. */
double cost_model_slice_flops(const device_rates *rates, const primitive *p, bool is_shared)
{
    if (p->op == OP_GEMM)
        return flops_in(rates, p, is_shared ? SHARED_SLICE_US : SLICE_US);
    return is_shared && (p->op == OP_TRSM || p->op == OP_TRMM) ? flops_in(rates, p, SLICE_US)
                                                               : INFINITY;
}

plan_limits cost_model_limits(const device_rates *rates, const problem *p, int64_t budget_bytes)
{
    const double bytes_per_us = (double)(rates->upload_bytes + rates->download_bytes) / 2e6;
    const int64_t panel_bytes = clamp64((int64_t)(PANEL_US * bytes_per_us), MIB, 16 * MIB);
    return (plan_limits){
        .budget_bytes = budget_bytes,
        .panel_bytes = min64(panel_bytes, budget_bytes / 8),
        .panel_edge = max64(PANEL_EDGE, p->whole.is_emulated ? rates->emulated_from : 0),
        .max_launch_flops = (int64_t)flops_in(rates, &p->whole, LONGEST_STEP_US),
        /* cuBLAS emulates only gemm, so syrk must become products. */
        .max_untiled_flops =
            p->whole.is_emulated ? 0 : (int64_t)flops_in(rates, &p->whole, SLICE_US),
        .unit_bytes = panel_bytes,
        .copy_bytes_per_us = bytes_per_us,
        .flops_per_us = flops_per_us(rates, &p->whole)};
}
