#include "protocol/call/view_rules.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* One launch takes the whole last axis of a reduction. Memory bounds its length, and so its time,
 * unless every input repeats one element. */
#define MAX_REPEATED_LENGTH (INT64_C(1) << 24)
#define MAX_SORTED_LENGTH (INT64_C(1) << 30)

static bool is_indexed(const call *c, int index)
{
    return (c->family == FAMILY_GATHER && index == 0) ||
           (c->family == FAMILY_SCATTER && index == 2);
}

view_axes view_axes_of(const call *c, int index)
{
    const int64_t *p = c->params, *strides = c->operands[index].view_strides;
    view_axes v = {{p[PARAM_M], p[PARAM_N], p[PARAM_K], is_indexed(c, index) ? p[PARAM_LENGTH] : 1},
                   {strides[0], strides[1], strides[2], p[PARAM_STEP]}};
    if (c->family == FAMILY_REDUCE && index == 2)
        v.sizes[2] = 1;
    for (int axis = 0; axis <= VIEW_AXES; axis++) {
        if (call_family(c)->arrays[index].shape != SHAPE_VIEW)
            v.sizes[axis] = 1;
        if (v.sizes[axis] <= 1)
            v.strides[axis] = 0;
    }
    return v;
}

int64_t view_origin(const view_axes *v)
{
    int64_t origin = 0;
    for (int axis = 0; axis <= VIEW_AXES; axis++)
        origin -= min64(v->strides[axis], 0) * (v->sizes[axis] - 1);
    return origin;
}

static bool is_empty(const view_axes *v)
{
    return !(v->sizes[0] && v->sizes[1] && v->sizes[2] && v->sizes[3]);
}

/* Gives the number of elements from the lowest to the highest, or false if that is past `most`. */
static bool measure_span(const view_axes *v, int64_t most, int64_t *span)
{
    *span = 1;
    for (int axis = 0; axis <= VIEW_AXES; axis++) {
        const int64_t stride = v->strides[axis];
        if (stride < -most || stride > most ||
            (stride != 0 && v->sizes[axis] - 1 > (most - *span) / labs(stride)))
            return false;
        *span += labs(stride) * (v->sizes[axis] - 1);
    }
    return true;
}

/* Each axis must step over all that the finer ones span. That holds for any slice of an array. */
static bool has_distinct_elements(const view_axes *v)
{
    for (int axis = 0; axis < VIEW_AXES; axis++) {
        int64_t finer_span = 0;
        for (int other = 0; other < VIEW_AXES; other++)
            if (other != axis && labs(v->strides[other]) <= labs(v->strides[axis]))
                finer_span += labs(v->strides[other]) * (v->sizes[other] - 1);
        if (v->sizes[axis] > 1 && labs(v->strides[axis]) <= finer_span)
            return false;
    }
    return true;
}

static bool has_function(const call *c)
{
    return c->family == FAMILY_MAP || c->family == FAMILY_REDUCE || c->family == FAMILY_SCAN;
}

static bool is_unused(const call *c, int index)
{
    const bool is_null = c->operands[index].kind == OPERAND_NULL;
    const bool is_second_input = index == 1 && call_family(c)->arrays[1].role == ROLE_INPUT;
    if (has_function(c) && is_second_input && !(call_function_traits(c) & IS_BINARY))
        return true;
    if (c->family == FAMILY_MAP)
        return is_null && index < 2;
    return is_null && call_family(c)->arrays[index].shape != SHAPE_VIEW;
}

static status measure(const call *c, int index, extent *out, failure *error)
{
    const view_axes v = view_axes_of(c, index);
    const char *name = call_operand_name(c, index);
    const array_role role = call_family(c)->arrays[index].role;
    const int64_t element_bytes = type_bytes(call_array_type(c, index));
    int64_t span = 0;
    if (is_empty(&v) || is_unused(c, index))
        return STATUS_OK;
    if (!measure_span(&v, MAX_SPAN_BYTES / element_bytes, &span))
        return fail_argument(error, STATUS_LIMIT, name, "%s spans more than the limit of %s", name,
                             format_size(MAX_SPAN_BYTES).text);
    if (role == ROLE_OUTPUT && !is_indexed(c, index) && !has_distinct_elements(&v))
        return fail_argument(error, STATUS_ARGUMENT, name,
                             "the strides of the output %s make its axes overlap", name);
    *out = (extent){.region = {.rows = span, .cols = 1, .ld = span, .element_bytes = element_bytes},
                    .read = role != ROLE_OUTPUT,
                    .written = role != ROLE_INPUT};
    return STATUS_OK;
}

static status check_type(const call *c, failure *error)
{
    const arg_spec *function = call_family(c)->args;
    const unsigned traits = has_function(c)               ? call_function_traits(c)
                            : c->family == FAMILY_ARGSORT ? ON_ORDERED
                                                          : ON_ALL;
    if (traits_allow(traits, (element_type)(c->params[PARAM_TYPE_A] - FIRST_TYPE_CONSTANT)))
        return STATUS_OK;
    return fail_argument(error, STATUS_ARGUMENT, "type", "%s is not defined for %s",
                         has_function(c) ? choice_word(function->choices, c->params[PARAM_FUNCTION])
                                         : "an order",
                         choice_word(&view_types, c->params[PARAM_TYPE_A]));
}

static status check_last_axis(const call *c, const footprint *f, failure *error)
{
    const int64_t length = c->params[PARAM_K];
    if (c->family == FAMILY_ARGSORT && length > MAX_SORTED_LENGTH)
        return fail_argument(error, STATUS_LIMIT, "n2", "n2 is %" PRId64 ", past the limit of 2^30",
                             length);
    if (c->family != FAMILY_REDUCE)
        return STATUS_OK;
    if (length == 0 && (call_function_traits(c) & NEEDS_ELEMENTS))
        return fail_argument(error, STATUS_ARGUMENT, "n2", "n2 is 0, and there is no %s of nothing",
                             choice_word(&reductions, c->params[PARAM_FUNCTION]));
    const bool repeats = c->operands[0].view_strides[2] == 0 &&
                         (!f->operands[1].read || c->operands[1].view_strides[2] == 0);
    if (repeats && length > MAX_REPEATED_LENGTH)
        return fail_argument(error, STATUS_LIMIT, "n2",
                             "n2 is %" PRId64 ", past the limit of 2^24 for a stride of 0", length);
    return STATUS_OK;
}

status view_rules_apply(const call *c, footprint *out, failure *error)
{
    const int64_t *p = c->params;
    for (int i = 0; i < out->count; i++)
        out->operands[i].region = (region){.ld = 1, .element_bytes = 1};
    if (check_type(c, error) != STATUS_OK)
        return error->code;
    if (p[PARAM_M] == 0 || p[PARAM_N] == 0 || (p[PARAM_K] == 0 && c->family != FAMILY_REDUCE))
        return STATUS_OK;
    if (p[PARAM_M] > MAX_SPAN_BYTES / p[PARAM_N] / max64(p[PARAM_K], 1))
        return fail_argument(error, STATUS_LIMIT, "n0", "n0 n1 n2 is past the limit of 2^48");
    out->effect = EFFECT_FULL;
    for (int i = 0; i < out->count; i++)
        if (measure(c, i, &out->operands[i], error) != STATUS_OK)
            return error->code;
    return check_last_axis(c, out, error);
}

bool views_coincide(const call *c, int first, int second)
{
    const view_axes a = view_axes_of(c, first), b = view_axes_of(c, second);
    return memcmp(&a, &b, sizeof a) == 0 &&
           type_bytes(call_array_type(c, first)) == type_bytes(call_array_type(c, second));
}
