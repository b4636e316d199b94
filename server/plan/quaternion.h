/* A quaternion product's share of the product planner: real matrices that are made from each panel
 * of A and B, and the real products that then give a strip of C. */
#ifndef SERVER_PLAN_QUATERNION_H
#define SERVER_PLAN_QUATERNION_H

#include "server/plan/builder.h"

/* The workspace for those matrices, with the current block size. */
int64_t quaternion_scratch_bytes(const plan *p);

/* How many reals the real products give for each element of C. */
int64_t quaternion_reals_each(const plan *p);

/* `array` is 0 or 1. */
void quaternion_prepare(plan *p, int array, rect panel);

void quaternion_multiply(plan *p, const primitive *part, const rect parts[PRIMITIVE_ARRAYS]);

#endif
