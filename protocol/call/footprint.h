/* Describes the memory that a valid call touches. The validator fills it in. */
#ifndef PROTOCOL_CALL_FOOTPRINT_H
#define PROTOCOL_CALL_FOOTPRINT_H

#include "protocol/call/region.h"
#include "protocol/call/routines.h"

/* These limits keep every later computation of a size far from overflow. */
#define MAX_SIZE (INT64_C(1) << 40)
#define MAX_SPAN_BYTES (INT64_C(1) << 48)

typedef enum {
    EFFECT_NONE,  /* The call returns at once, and nothing is read or written. */
    EFFECT_SCALE, /* The inputs are not read, and the output is multiplied by beta or zeroed. */
    EFFECT_FULL,
} call_effect;

typedef struct {
    region region;
    bool read, written; /* in this particular call: with beta = 0, for example, C is not read */
} extent;

typedef struct {
    call_effect effect;
    int count;
    extent operands[MAX_OPERANDS];
} footprint;

static inline bool extent_is_used(const extent *e)
{
    return e->read || e->written;
}

#endif
