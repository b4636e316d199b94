#include "server/policy.h"

#include <math.h>

enum {
    SHORT_US = 50,
    MIDDLING_US = 3000,
    PANEL_US = 300, /* far more than a step costs */
    /* Short calls overtake a long launch anyway. Slices let other long calls in between, and bound
     * what is left to wait for when a client dies. */
    LONGEST_LAUNCH_US = 400000,
    PANEL_EDGE = 256,
};

#define SHORT_TOUCHED_BYTES (64 * MIB)
#define MIDDLING_TOUCHED_BYTES GIB

/* These hold however slow the device was when it was measured. */
#define LEAST_SHORT_FLOPS 2e7
#define LEAST_LAUNCH_FLOPS 4e9

static double flops_per_us(const device_rates *rates, const problem *p)
{
    return (double)(type_is_single(p->whole.type) ? rates->sgemm_flops : rates->dgemm_flops) / 1e6;
}

static int64_t touched_bytes(const extent *e)
{
    return (e->read + e->written) * region_packed_bytes(&e->region);
}

int64_t policy_moved_bytes(const plan_operand operands[MAX_OPERANDS])
{
    int64_t bytes = 0;
    for (int i = 0; i < MAX_OPERANDS; i++)
        bytes += operands[i].resident ? 0 : touched_bytes(&operands[i].extent);
    return bytes;
}

call_class policy_class(const device_rates *rates, const problem *p,
                        const plan_operand operands[MAX_OPERANDS])
{
    int64_t bytes = 0;
    for (int i = 0; i < MAX_OPERANDS; i++)
        bytes += touched_bytes(&operands[i].extent);
    const double flops = problem_flops(p), rate = flops_per_us(rates, p);
    if (policy_moved_bytes(operands) <= SHORT_MOVED_BYTES && bytes <= SHORT_TOUCHED_BYTES &&
        flops <= fmax(SHORT_US * rate, LEAST_SHORT_FLOPS))
        return CLASS_SHORT;
    return bytes <= MIDDLING_TOUCHED_BYTES && flops <= MIDDLING_US * rate ? CLASS_MIDDLING
                                                                          : CLASS_LONG;
}

plan_limits policy_limits(const device_rates *rates, const problem *p, int64_t budget_bytes)
{
    const double bytes_per_us = (double)(rates->upload_bytes + rates->download_bytes) / 2e6;
    const int64_t panel_bytes = clamp64((int64_t)(PANEL_US * bytes_per_us), MIB, 16 * MIB);
    return (plan_limits){.budget_bytes = budget_bytes,
                         .panel_bytes = min64(panel_bytes, budget_bytes / 8),
                         .panel_edge = PANEL_EDGE,
                         .max_launch_flops = (int64_t)fmax(
                             LONGEST_LAUNCH_US * flops_per_us(rates, p), LEAST_LAUNCH_FLOPS),
                         .unit_bytes = panel_bytes,
                         .copy_bytes_per_us = bytes_per_us,
                         .flops_per_us = flops_per_us(rates, p)};
}
