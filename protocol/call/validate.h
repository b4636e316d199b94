/* Decides whether a call is legal, and works out what it reads and writes. The client and the
 * daemon both run this one validator. It keeps no state and never touches the arrays, so any thread
 * may call. */
#ifndef PROTOCOL_CALL_VALIDATE_H
#define PROTOCOL_CALL_VALIDATE_H

#include "protocol/call/call.h"
#include "protocol/call/footprint.h"
#include "protocol/call/status.h"

/* Checks everything that does not depend on where the operands are. */
status validate_call(const call *c, footprint *out, failure *error);

/* Checks that an operand that starts `offset_bytes` into a buffer also ends inside it. */
status validate_range(const call *c, const footprint *f, int index, int64_t offset_bytes,
                      int64_t buffer_bytes, failure *error);

/* Checks that no output overlaps another operand. starts[i] is operand i's address, or 0 for one
 * that cannot overlap anything. */
status validate_overlap(const call *c, const footprint *f, const uint64_t starts[MAX_OPERANDS],
                        failure *error);

/* Returns whether two operands may start at one address though one is written. That is so if each
 * output element depends only on the input element that it overwrites. */
bool validate_may_coincide(const call *c, const footprint *f, int i, int j);

/* Gives the failure of a routine on views whose operand is not resident, or not aligned. */
status validate_reject_host_view(const call *c, int index, failure *error);

/* These return the size of the payload in a valid call's request, and in its reply. */
int64_t call_request_bytes(const call *c);
int64_t call_reply_bytes(const call *c, const footprint *f);

#endif
