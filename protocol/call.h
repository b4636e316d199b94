/* A call to any routine, as one typeless struct. It owns nothing. */
#ifndef PROTOCOL_CALL_H
#define PROTOCOL_CALL_H

#include "protocol/routines.h"

typedef enum {
    OPERAND_NULL,
    OPERAND_POINTER, /* a caller's pointer whose kind is not settled yet; never on the wire */
    OPERAND_INLINE,
    OPERAND_STAGED,
    OPERAND_BUFFER, /* shared or resident */
    OPERAND_SAME,   /* the very same elements as an earlier input */
} operand_kind;

typedef struct {
    operand_kind kind;
    int64_t stride;       /* the leading dimension or the increment */
    char *pointer;        /* in the client only */
    int64_t inline_bytes; /* OPERAND_INLINE: how much of the request's payload is this operand's */
    int64_t handle, offset_bytes; /* OPERAND_BUFFER */
    int same_as;                  /* OPERAND_SAME */
} operand;

typedef struct {
    family_id family;
    element_type type;
    int64_t params[PARAM_COUNT];
    scalar scalars[SCALAR_COUNT];
    operand operands[MAX_OPERANDS];
} call;

static inline const family_spec *call_family(const call *c)
{
    return &families[c->family];
}

static inline const char *call_name(const call *c)
{
    return call_family(c)->names[c->type];
}

static inline const char *call_operand_name(const call *c, int index)
{
    return family_arg_name(call_family(c), ARG_ARRAY, index);
}

static inline operand operand_at(const void *pointer, int64_t stride)
{
    return (operand){.kind = pointer ? OPERAND_POINTER : OPERAND_NULL,
                     .stride = stride,
                     .pointer = (char *)pointer};
}

#endif
