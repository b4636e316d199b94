/* Describes a call to any routine as one struct, whatever its precision. The struct owns no memory
 * and may be copied. Any thread may call these functions. */
#ifndef PROTOCOL_CALL_CALL_H
#define PROTOCOL_CALL_CALL_H

#include "protocol/call/functions.h"
#include "protocol/call/routines.h"

typedef enum {
    OPERAND_NULL,
    OPERAND_POINTER, /* a pointer whose kind of memory is not known yet; never on the wire */
    /* Its elements are in the payload of the request or the reply. */
    OPERAND_INLINE,
    /* Its elements are copied through the slots. */
    OPERAND_STAGED,
    OPERAND_BUFFER, /* It lies in a shared or a resident buffer. */
    OPERAND_SAME,   /* It is the very same array as an earlier input. */
} operand_kind;

typedef struct {
    operand_kind kind;
    union {
        struct {
            int64_t stride; /* the leading dimension or the increment */
            int64_t batch_stride;
        };
        int64_t view_strides[VIEW_AXES];
    };
    char *pointer;                /* Only the client uses this. */
    int64_t inline_bytes;         /* for OPERAND_INLINE: its bytes in the request's payload */
    int64_t handle, offset_bytes; /* for OPERAND_BUFFER */
    int same_as;                  /* for OPERAND_SAME: the earlier input's index */
} operand;

typedef struct call {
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

/* Returns the traits of the function or the reduction of map, reduce or scan. */
static inline unsigned call_function_traits(const call *c)
{
    const int64_t function = c->params[PARAM_FUNCTION];
    return c->family == FAMILY_MAP ? map_traits((map_function)(function - FIRST_MAP_FUNCTION))
                                   : reduction_traits((reduction)(function - FIRST_REDUCTION));
}

/* Returns the element type of an array. That can depend on an argument such as `type_a`, so the
 * call's choices must be legal. */
static inline element_type call_array_type(const call *c, int index)
{
    const array_spec *array = &call_family(c)->arrays[index];
    if (array->content == HOLDS_RESULTS)
        return traits_result_type(call_function_traits(c),
                                  (element_type)(c->params[PARAM_TYPE_A] - FIRST_TYPE_CONSTANT));
    if (array->content != HOLDS_TYPE_A && array->content != HOLDS_TYPE_B)
        return array_type(array, c->type);
    const param_id given = array->content == HOLDS_TYPE_A ? PARAM_TYPE_A : PARAM_TYPE_B;
    return (element_type)(c->params[given] - FIRST_TYPE_CONSTANT);
}

/* Returns the address at which the call keeps an integer argument, or NULL if the argument is an
 * array or a scalar. */
static inline int64_t *call_integer(const call *c, const arg_spec *arg)
{
    return (int64_t *)(arg_is_param(arg)               ? &c->params[arg->index]
                       : arg->kind == ARG_STRIDE       ? &c->operands[arg->index].stride
                       : arg->kind == ARG_BATCH_STRIDE ? &c->operands[arg->index].batch_stride
                       : arg->kind == ARG_VIEW_STRIDE
                           ? &c->operands[arg->index].view_strides[arg->axis]
                           : NULL);
}

/* Stores a scalar, rounded to the routine's precision. Without the rounding, an alpha of 1e-60 in
 * sgemm would be 0 to the back end but not to the validator. Returns false if the argument must be
 * real and the value is not. */
static inline bool call_set_scalar(call *c, const arg_spec *arg, scalar value)
{
    const element rounded = scalar_to_element(value, c->type);
    c->scalars[arg->index] = scalar_load(&rounded, c->type);
    return value.im == 0 || (arg->kind == ARG_SCALAR && type_is_complex(c->type));
}

static inline operand operand_at(const void *pointer, int64_t stride)
{
    return (operand){.kind = pointer ? OPERAND_POINTER : OPERAND_NULL,
                     .stride = stride,
                     .pointer = (char *)pointer};
}

static inline operand batch_at(const void *pointer, int64_t stride, int64_t batch_stride)
{
    operand first = operand_at(pointer, stride);
    first.batch_stride = batch_stride;
    return first;
}

static inline operand view_at(const void *pointer, int64_t stride0, int64_t stride1,
                              int64_t stride2)
{
    return (operand){.kind = pointer ? OPERAND_POINTER : OPERAND_NULL,
                     .view_strides = {stride0, stride1, stride2},
                     .pointer = (char *)pointer};
}

#endif
