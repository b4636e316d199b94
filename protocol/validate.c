#include "protocol/validate.h"

#include <inttypes.h>

static status check_param(const call *c, const arg_spec *arg, failure *error)
{
    const int64_t value = c->params[arg->index];
    if (arg->kind == ARG_CHOICE && !choice_word(arg->choices, value))
        return fail_argument(error, STATUS_ARGUMENT, arg->name, "%s is %" PRId64 ", must be %s",
                             arg->name, value, arg->choices->legal);
    if (value < 0 && !(call_family(c)->rules & RULE_NEGATIVE_SIZE_IS_ZERO))
        return fail_argument(error, STATUS_ARGUMENT, arg->name,
                             "%s is %" PRId64 ", must not be negative", arg->name, value);
    if (value > MAX_SIZE)
        return fail_argument(error, STATUS_LIMIT, arg->name,
                             "%s is %" PRId64 ", past the limit of 2^40", arg->name, value);
    return STATUS_OK;
}

static int64_t size_of(const call *c, param_id param)
{
    return param == PARAM_NONE ? 1 : max64(c->params[param], 0);
}

static bool is_swapped(const call *c, const array_spec *array)
{
    return array->swapped_by != PARAM_NONE && c->params[array->swapped_by] != TRANS_NONE;
}

static status measure_matrix(const call *c, int index, region *out, failure *error)
{
    const family_spec *family = call_family(c);
    const array_spec *array = &family->arrays[index];
    const bool swapped = is_swapped(c, array) != (c->params[PARAM_LAYOUT] == LAYOUT_ROW);
    const param_id rows = swapped ? array->cols : array->rows;
    out->rows = size_of(c, rows);
    out->cols = size_of(c, swapped ? array->rows : array->cols);
    out->ld = c->operands[index].stride;
    if (out->ld >= max64(out->rows, 1))
        return STATUS_OK;
    const char *name = family_arg_name(family, ARG_STRIDE, index);
    if (out->rows == 0)
        return fail_argument(error, STATUS_ARGUMENT, name, "%s is %" PRId64 ", must be at least 1",
                             name, out->ld);
    return fail_argument(error, STATUS_ARGUMENT, name,
                         "%s is %" PRId64 ", must be at least %s (%" PRId64 ")", name, out->ld,
                         family_arg_name(family, ARG_SIZE, (int)rows), out->rows);
}

static status measure_vector(const call *c, int index, region *out, failure *error)
{
    const family_spec *family = call_family(c);
    const array_spec *array = &family->arrays[index];
    const int64_t inc = array->shape == SHAPE_FLAT ? 1 : c->operands[index].stride;
    if (inc == 0 && (family->rules & RULE_NONZERO_INCREMENTS)) {
        const char *name = family_arg_name(family, ARG_STRIDE, index);
        return fail_argument(error, STATUS_ARGUMENT, name, "%s is 0, must not be", name);
    }
    out->rows = 1;
    out->cols = size_of(c, is_swapped(c, array) ? array->cols : array->rows);
    out->ld = inc < 0 ? -max64(inc, -INT64_MAX) : inc;
    if (inc <= 0 && (family->rules & RULE_POSITIVE_INCREMENT))
        out->cols = 0;
    else if (inc == 0)
        out->cols = min64(out->cols, 1);
    return STATUS_OK;
}

static status measure(const call *c, int index, region *out, failure *error)
{
    const array_spec *array = &call_family(c)->arrays[index];
    out->element_bytes = type_bytes(array_type(array, c->type));
    const status result = array->shape == SHAPE_MATRIX ? measure_matrix(c, index, out, error)
                                                       : measure_vector(c, index, out, error);
    if (result != STATUS_OK)
        return result;
    if (out->cols <= 1 || out->rows == 0)
        out->ld = max64(out->rows, 1); /* it has no effect, so equal regions compare equal */
    if (region_span_bytes(out) > MAX_SPAN_BYTES) {
        const char *name = call_operand_name(c, index);
        return fail_argument(error, STATUS_LIMIT, name, "%s spans more than the limit of %s", name,
                             format_size(MAX_SPAN_BYTES).text);
    }
    return STATUS_OK;
}

/* The reference's quick returns. */
static call_effect effect_of(const call *c, const footprint *f)
{
    const family_spec *family = call_family(c);
    const scalar alpha = c->scalars[SCALAR_ALPHA];
    bool input_empty = false;
    array_role output = ROLE_OUTPUT;
    for (int i = 0; i < f->count; i++) {
        const bool empty = region_is_empty(&f->operands[i].region);
        if (family->arrays[i].role == ROLE_INPUT)
            input_empty |= empty;
        else if (empty)
            return EFFECT_NONE;
        else
            output = family->arrays[i].role;
    }
    if ((family->rules & RULE_EMPTY_INPUT_RETURNS) && input_empty)
        return EFFECT_NONE;
    if ((family->rules & RULE_UNIT_ALPHA_RETURNS) && scalar_is(alpha, 1))
        return EFFECT_NONE;
    if (!input_empty && !((family->rules & RULE_ZERO_ALPHA_SKIPS_INPUTS) && scalar_is(alpha, 0)))
        return EFFECT_FULL;
    if (output == ROLE_UPDATE || (output == ROLE_SCALED && scalar_is(c->scalars[SCALAR_BETA], 1)))
        return EFFECT_NONE;
    return EFFECT_SCALE;
}

static void settle_access(const call *c, call_effect effect, array_role role, extent *e)
{
    e->written = role != ROLE_INPUT && effect != EFFECT_NONE;
    if (role == ROLE_INPUT)
        e->read = effect == EFFECT_FULL;
    else
        e->read = e->written && (role == ROLE_UPDATE ||
                                 (role == ROLE_SCALED && !scalar_is(c->scalars[SCALAR_BETA], 0)));
}

static bool can_stand_for(const call *c, const footprint *f, int original, int index)
{
    if (original < 0 || original >= index)
        return false;
    const extent *a = &f->operands[original], *b = &f->operands[index];
    return c->operands[original].kind != OPERAND_SAME && a->read && !a->written && !b->written &&
           region_equals(&a->region, &b->region);
}

static status check_operand(const call *c, const footprint *f, int index, failure *error)
{
    const operand *o = &c->operands[index];
    const extent *e = &f->operands[index];
    const int64_t packed_bytes = region_packed_bytes(&e->region);
    if (o->kind == OPERAND_NULL && extent_is_used(e)) {
        const char *name = call_operand_name(c, index);
        return fail_argument(error, STATUS_ARGUMENT, name, "%s is NULL", name);
    }
    if (o->kind == OPERAND_INLINE && o->inline_bytes != packed_bytes &&
        (e->read || o->inline_bytes != 0)) {
        const char *name = call_operand_name(c, index);
        return fail_argument(error, STATUS_ARGUMENT, name,
                             "%s comes with %" PRId64 " bytes, but its shape needs %" PRId64, name,
                             o->inline_bytes, packed_bytes);
    }
    if (o->kind == OPERAND_SAME && extent_is_used(e) && !can_stand_for(c, f, o->same_as, index)) {
        const char *name = call_operand_name(c, index);
        return fail_argument(error, STATUS_ARGUMENT, name,
                             "%s can be the same only as an earlier input of its shape and stride",
                             name);
    }
    return STATUS_OK;
}

static status check_call(const call *c, footprint *out, failure *error)
{
    const family_spec *family = call_family(c);
    status result = STATUS_OK;
    *out = (footprint){.count = family_operand_count(family)};

    /* In the arguments' order, so that the first illegal one is the one the reference names. */
    for (const arg_spec *arg = family->args; arg->kind != ARG_END && result == STATUS_OK; arg++)
        if (arg->kind == ARG_CHOICE || arg->kind == ARG_SIZE)
            result = check_param(c, arg, error);
    for (int i = 0; i < out->count && result == STATUS_OK; i++)
        result = measure(c, i, &out->operands[i].region, error);
    if (result != STATUS_OK)
        return result;

    out->effect = effect_of(c, out);
    for (int i = 0; i < out->count && result == STATUS_OK; i++) {
        settle_access(c, out->effect, family->arrays[i].role, &out->operands[i]);
        result = check_operand(c, out, i, error);
    }
    return result;
}

status validate_call(const call *c, footprint *out, failure *error)
{
    return check_call(c, out, error) == STATUS_OK ? STATUS_OK : failure_prefix(error, call_name(c));
}

status validate_range(const call *c, const footprint *f, int index, int64_t offset_bytes,
                      int64_t buffer_bytes, failure *error)
{
    const int64_t span_bytes = region_span_bytes(&f->operands[index].region);
    if (offset_bytes >= 0 && offset_bytes <= buffer_bytes - span_bytes)
        return STATUS_OK;
    const char *name = call_operand_name(c, index);
    return fail_argument(error, STATUS_POINTER, name,
                         "%s: %s is out of range: it spans %" PRId64 " bytes from offset %" PRId64
                         " in a buffer of %" PRId64,
                         call_name(c), name, span_bytes, offset_bytes, buffer_bytes);
}

/* Whether each element of one operand is the same element of the other, and only that one. */
static bool is_same_array(const call *c, const footprint *f, int i, int j)
{
    const region *r = &f->operands[i].region;
    if (!region_equals(r, &f->operands[j].region))
        return false;
    if (call_family(c)->arrays[i].shape != SHAPE_VECTOR || c->params[PARAM_N] == 1)
        return true;
    return c->operands[i].stride == c->operands[j].stride && c->operands[i].stride != 0;
}

status validate_overlap(const call *c, const footprint *f, const uint64_t starts[MAX_OPERANDS],
                        failure *error)
{
    const bool elementwise = call_family(c)->rules & RULE_ELEMENTWISE;
    for (int out = 0; out < f->count; out++) {
        if (!f->operands[out].written || starts[out] == 0)
            continue;
        for (int i = 0; i < f->count; i++) {
            if (i == out || starts[i] == 0 || !extent_is_used(&f->operands[i]))
                continue;
            if (elementwise && starts[i] == starts[out] && is_same_array(c, f, i, out))
                continue;
            if (regions_overlap(&f->operands[out].region, starts[out], &f->operands[i].region,
                                starts[i]))
                return fail_argument(error, STATUS_OVERLAP, call_operand_name(c, out),
                                     "%s: the output %s overlaps %s", call_name(c),
                                     call_operand_name(c, out), call_operand_name(c, i));
        }
    }
    return STATUS_OK;
}

int64_t call_request_bytes(const call *c)
{
    int64_t bytes = 0;
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (c->operands[i].kind == OPERAND_INLINE)
            bytes += c->operands[i].inline_bytes;
    return bytes;
}

int64_t call_reply_bytes(const call *c, const footprint *f)
{
    int64_t bytes = 0;
    for (int i = 0; i < f->count; i++)
        if (c->operands[i].kind == OPERAND_INLINE && f->operands[i].written)
            bytes += region_packed_bytes(&f->operands[i].region);
    return bytes;
}
