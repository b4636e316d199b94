/* Defines the layout of the shared memory through which staged operands are copied: a header,
 * followed by the slots. The client creates the memory, and each side maps it.
 *
 * The daemon posts orders, each of which tells the client to fill one slot from an input or to
 * drain one into an output. The client marks each order done. Neither side trusts what the other
 * writes here, and they share no lock. */
#ifndef PROTOCOL_WIRE_SLOTS_H
#define PROTOCOL_WIRE_SLOTS_H

#include "protocol/call/region.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>

enum {
    MIN_SLOTS = 4,
    MAX_SLOTS = 64,
    SLOT_ALIGNMENT_BYTES = 64,
    MAX_SLOT_BYTES = 16 << 20,
    SLOTS_HEADER_BYTES = 64 << 10, /* a whole number of pages at any page size */
    SLOTS_IDLE_MS = 5000,          /* The daemon unpins slots that are idle for this long. */
};

typedef enum { ORDER_FILL = 1, ORDER_DRAIN = 2 } order_action;

typedef struct {
    int64_t action;
    int64_t slot;
    int64_t operand;
    rect part;       /* a part of the operand's region, packed at the start of the slot */
    int64_t padding; /* Each order has a cache line to itself. */
} slot_order;

typedef struct {
    /* This counts the orders that the daemon has ever posted. Orders that become visible through
     * one store to it form a unit, which the client carries out entirely or not at all. */
    alignas(64) _Atomic int64_t posted;
    alignas(64) slot_order orders[MAX_SLOTS]; /* order n, from 0, is at n % MAX_SLOTS */
    struct {
        alignas(64) _Atomic int64_t done; /* n + 1, once order n for this slot is carried out */
    } slots[MAX_SLOTS];
} slots_header;

_Static_assert(offsetof(slots_header, orders) == 64 && offsetof(slots_header, slots) == 4160 &&
                   sizeof(slots_header) == 8256,
               "the layout is part of the protocol");

static inline int64_t slots_total_bytes(int64_t slot_count, int64_t slot_bytes)
{
    return SLOTS_HEADER_BYTES + slot_count * slot_bytes;
}

#endif
