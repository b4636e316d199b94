/* Derives a call's class and tile sizes from the device's measured rates. The functions use only
 * their arguments, so any thread may call. */
#ifndef SERVER_SCHED_COST_MODEL_H
#define SERVER_SCHED_COST_MODEL_H

#include "server/backend/backend.h"
#include "server/plan/plan.h"

/* Transfers up to this size are not worth overlapping with anything. */
#define SHORT_MOVED_BYTES MIB

/* Gives the bytes that the call uploads and downloads, together. */
int64_t cost_model_moved_bytes(const plan_operand operands[MAX_OPERANDS]);

/* Classes a call by how long it should take. A shorter class overtakes a longer one on the
 * device. */
call_class cost_model_class(const device_rates *rates, const problem *p,
                            const plan_operand operands[MAX_OPERANDS]);

/* Estimates how long the call keeps the device busy. */
double cost_model_estimate_us(const device_rates *rates, const problem *p,
                              const plan_operand operands[MAX_OPERANDS]);

/* Gives the time that one launch needs if it has the device to itself. This is known only for level
 * 3, and is 0 for the rest. */
double cost_model_launch_us(const device_rates *rates, const primitive *p);

/* Gives the time after which a call of LAPACK is surely stuck. */
int64_t cost_model_longest_solve_s(const device_rates *rates, const call *c, const footprint *f);

plan_limits cost_model_limits(const device_rates *rates, const problem *p, int64_t budget_bytes);

/* Gives the most work for one launch of this primitive. `is_shared` says that other clients are at
 * work too. */
double cost_model_slice_flops(const device_rates *rates, const primitive *p, bool is_shared);

#endif
