/* Remembers a connection's last call on resident arrays. A loop tends to repeat one call at other
 * places in the same buffers, and such a call then needs only its addresses checked, which takes a
 * third of the time. The caller must hold the connection's lock. */
#ifndef CLIENT_LIB_CALL_CACHE_H
#define CLIENT_LIB_CALL_CACHE_H

#include "client/lib/pointer_map.h"
#include "protocol/call/validate.h"
#include "protocol/wire/ring.h"

/* It starts as zeros. */
typedef struct {
    bool is_filled;
    call call;
    ring_record record;
    struct {
        element value;
        int64_t bytes; /* 0 if the routine has no such scalar */
    } scalars[SCALAR_COUNT];
    struct {
        range_info buffer;
        int64_t span_bytes; /* 0 if there is no such operand */
        bool written;
    } operands[RECORD_ARRAYS];
} call_cache;

/* Keeps a valid call that fits the ring, if it has only resident operands. */
void call_cache_fill(call_cache *cache, const call *c, const footprint *f,
                     const range_info ranges[MAX_OPERANDS]);

/* Gives the record for a call that is plainly as valid as the one that was kept, or else NULL. The
 * arguments are those of `dispatch_call`. */
ring_record *call_cache_find(call_cache *cache, const call *c,
                             const void *const scalars[SCALAR_COUNT]);

/* Call this when a buffer is freed. */
static inline void call_cache_clear(call_cache *cache)
{
    cache->is_filled = false;
}

#endif
