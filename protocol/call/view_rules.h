/* The part of the validator that is particular to the routines on views. Any thread may call.
 *
 * A view's region is one column that reaches from its lowest address to its highest, and its
 * pointer is that lowest address. So, as in BLAS, an axis with a negative stride starts at its far
 * end. A kernel that stays within a view's sizes therefore stays within its region. */
#ifndef PROTOCOL_CALL_VIEW_RULES_H
#define PROTOCOL_CALL_VIEW_RULES_H

#include "protocol/call/call.h"
#include "protocol/call/footprint.h"
#include "protocol/call/status.h"

/* The axes of one operand. The last is the one that the indices of gather and scatter move along.
 * An axis that has one element, or that the operand lacks, has a stride of 0. */
typedef struct {
    int64_t sizes[VIEW_AXES + 1], strides[VIEW_AXES + 1];
} view_axes;

view_axes view_axes_of(const call *c, int index);

/* Returns how many elements come before a valid view's first one in memory. */
int64_t view_origin(const view_axes *v);

/* Fills in the footprint of a call whose choices and sizes are legal. */
status view_rules_apply(const call *c, footprint *out, failure *error);

/* Returns whether two operands that start at one address match element for element. */
bool views_coincide(const call *c, int first, int second);

#endif
