/* The thresholds and tile sizes that follow from a device's measured rates. Pure. */
#ifndef SERVER_POLICY_H
#define SERVER_POLICY_H

#include "protocol/messages.h"
#include "server/plan/plan.h"

/* Transfers up to this size are not worth overlapping with anything. */
#define SHORT_MOVED_BYTES MIB

/* Up and down together. */
int64_t policy_moved_bytes(const plan_operand operands[MAX_OPERANDS]);

/* Whether a call is over so soon that it may overtake others, on an urgent stream. */
bool policy_is_short(const device_rates *rates, const problem *p,
                     const plan_operand operands[MAX_OPERANDS]);

plan_limits policy_limits(const device_rates *rates, const problem *p, int64_t budget_bytes);

#endif
