#include "protocol/call/validate.h"

#include "protocol/call/lapack_rules.h"
#include "protocol/call/overlap.h"
#include "protocol/call/view_rules.h"

#include <inttypes.h>
#include <string.h>

/* Some constants are legal in general but not in this call, such as a plain transpose in herk. For
 * those, this returns what the argument must be instead, and otherwise NULL. */
static const char *narrower_choice(const call *c, const arg_spec *arg)
{
    const int64_t value = c->params[arg->index];
    if (arg->index == PARAM_TRANS_A && family_refuses_transpose(call_family(c), c->type, value))
        return value == TRANS_PLAIN ? "GPUBLAS_NO_TRANS or GPUBLAS_CONJ_TRANS"
                                    : "GPUBLAS_NO_TRANS or GPUBLAS_TRANS";
    if (arg->index == PARAM_TYPE_B && c->family == FAMILY_CONVERT &&
        type_parts(call_array_type(c, 1)) < type_parts(call_array_type(c, 0)))
        return "a type with room for the imaginary parts";
    return NULL;
}

static status check_param(const call *c, const arg_spec *arg, failure *error)
{
    const int64_t value = c->params[arg->index];
    if (arg->kind == ARG_CHOICE) {
        const char *legal =
            choice_word(arg->choices, value) ? narrower_choice(c, arg) : arg->choices->legal;
        if (legal && arg->choices->first == LETTERS && value > ' ' && value <= '~')
            return fail_argument(error, STATUS_ARGUMENT, arg->name, "%s is '%c', must be %s",
                                 arg->name, (char)value, legal);
        return !legal ? STATUS_OK
                      : fail_argument(error, STATUS_ARGUMENT, arg->name,
                                      "%s is %" PRId64 ", must be %s", arg->name, value, legal);
    }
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
    if (param < PARAM_COUNT)
        return max64(c->params[param], 0);
    const int64_t m = c->params[PARAM_M], n = c->params[PARAM_N];
    return param == SIZE_MIN_MN ? min64(m, n) : param == SIZE_MAX_MN ? max64(m, n) : 0;
}

static bool is_swapped(const call *c, const array_spec *array)
{
    const int64_t value = c->params[array->swapped_by];
    return value == TRANS_PLAIN || value == TRANS_CONJ || value == SIDE_RIGHT;
}

static bool is_row_major(const call *c, const array_spec *array)
{
    return c->params[array->in_layout_b ? PARAM_LAYOUT_B : PARAM_LAYOUT] == LAYOUT_ROW;
}

static bool is_stored_upper(const call *c, const array_spec *array)
{
    return (c->params[PARAM_UPLO] == UPLO_UPPER) != is_row_major(c, array);
}

/* This and `shape_band` return the name of the number of rows, for an error message. */
static const char *shape_dense(const call *c, const array_spec *array, region *out)
{
    const bool is_triangle = array->shape == SHAPE_TRIANGLE;
    const bool swapped = is_swapped(c, array) != (is_row_major(c, array) && !is_triangle);
    const param_id rows = swapped ? array->cols : array->rows;
    out->rows = size_of(c, rows);
    out->cols = is_triangle ? out->rows : size_of(c, swapped ? array->rows : array->cols);
    const int64_t skipped = c->params[PARAM_DIAG] == DIAG_UNIT;
    if (is_triangle)
        out->only = is_stored_upper(c, array) ? (mask){1, -UNBOUNDED, -skipped}
                                              : (mask){1, skipped, UNBOUNDED};
    return family_size_name(call_family(c), rows);
}

/* Element (i, j) of a band is stored in row `above` + i - j of column j. */
static const char *shape_band(const call *c, const array_spec *array, region *out)
{
    const int64_t *p = c->params;
    const bool general = array->shape == SHAPE_BAND, swapped = general && is_row_major(c, array);
    const int64_t above =
        general ? p[swapped ? PARAM_KL : PARAM_KU] : is_stored_upper(c, array) * p[PARAM_K];
    out->rows = (general ? p[PARAM_KL] + p[PARAM_KU] : p[PARAM_K]) + 1;
    out->cols = p[swapped ? PARAM_M : PARAM_N];
    out->only = (mask){-1, above, above + p[general && !swapped ? PARAM_M : PARAM_N] - 1};
    return general ? "kl + ku + 1" : "k + 1";
}

static status measure_matrix(const call *c, int index, const array_spec *array, region *out,
                             failure *error)
{
    const family_spec *family = call_family(c);
    const bool is_band = array->shape == SHAPE_BAND || array->shape == SHAPE_HALF_BAND;
    const char *rows_name = (is_band ? shape_band : shape_dense)(c, array, out);
    out->ld = c->operands[index].stride;
    if (out->ld >= max64(out->rows, 1))
        return STATUS_OK;
    const char *name = family_arg_name(family, ARG_STRIDE, index);
    if (out->rows == 0)
        return fail_argument(error, STATUS_ARGUMENT, name, "%s is %" PRId64 ", must be at least 1",
                             name, out->ld);
    return fail_argument(error, STATUS_ARGUMENT, name,
                         "%s is %" PRId64 ", must be at least %s (%" PRId64 ")", name, out->ld,
                         rows_name, out->rows);
}

static int64_t saturated_product(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static int64_t length_of(const call *c, const array_spec *array)
{
    if (array->rows == PARAM_NONE)
        return array->length;
    const int64_t size = size_of(c, is_swapped(c, array) ? array->cols : array->rows);
    return array->shape == SHAPE_PACKED ? saturated_product(size, size + 1) / 2 : size;
}

static status measure_vector(const call *c, int index, const array_spec *array, region *out,
                             failure *error)
{
    const family_spec *family = call_family(c);
    const int64_t inc = array->shape == SHAPE_VECTOR ? c->operands[index].stride : 1;
    if (inc == 0 && (family->rules & RULE_NONZERO_INCREMENTS)) {
        const char *name = family_arg_name(family, ARG_STRIDE, index);
        return fail_argument(error, STATUS_ARGUMENT, name, "%s is 0, must not be", name);
    }
    out->rows = 1;
    out->cols = length_of(c, array);
    out->ld = inc < 0 ? -max64(inc, -INT64_MAX) : inc;
    if (inc <= 0 && (family->rules & RULE_POSITIVE_INCREMENT))
        out->cols = 0;
    else if (inc == 0)
        out->cols = min64(out->cols, 1);
    return STATUS_OK;
}

static bool is_too_large(const region *r)
{
    return region_span_bytes(r) > MAX_SPAN_BYTES ||
           saturated_product(r->rows, r->cols) > MAX_SPAN_BYTES / r->element_bytes;
}

/* An input with a stride of 0 is one matrix that the whole batch shares. */
static status repeat_over_batch(const call *c, int index, region *out, failure *error)
{
    const int64_t count = c->params[PARAM_BATCH], stride = c->operands[index].batch_stride;
    const bool is_input = call_family(c)->arrays[index].role == ROLE_INPUT;
    const char *name = family_arg_name(call_family(c), ARG_BATCH_STRIDE, index);
    if (stride < 0)
        return fail_argument(error, STATUS_ARGUMENT, name,
                             "%s is %" PRId64 ", must not be negative", name, stride);
    out->cols = count == 0 ? 0 : out->cols;
    if (count == 1 || region_is_empty(out) || (is_input && stride == 0))
        return STATUS_OK;
    out->plane_cols = out->cols;
    out->plane_stride = stride;
    out->cols = saturated_product(out->cols, count);
    if (!is_input && !is_too_large(out) && region_overlaps_itself(out))
        return fail_argument(error, STATUS_ARGUMENT, name,
                             "%s is %" PRId64 ", which makes the outputs overlap", name, stride);
    return STATUS_OK;
}

static status measure(const call *c, int index, const array_spec *array, region *out,
                      failure *error)
{
    const array_shape shape = array->shape;
    const bool is_row = shape == SHAPE_VECTOR || shape == SHAPE_FLAT || shape == SHAPE_PACKED;
    out->element_bytes = type_bytes(call_array_type(c, index));
    status result = (is_row ? measure_vector : measure_matrix)(c, index, array, out, error);
    if (out->cols <= 1 || out->rows == 0)
        /* It has no effect here, and a fixed value makes equal regions compare equal. */
        out->ld = max64(out->rows, 1);
    if (result == STATUS_OK && c->family == FAMILY_GEMM_BATCHED)
        result = repeat_over_batch(c, index, out, error);
    if (result == STATUS_OK && is_too_large(out)) {
        const char *name = call_operand_name(c, index);
        return fail_argument(error, STATUS_LIMIT, name, "%s spans more than the limit of %s", name,
                             format_size(MAX_SPAN_BYTES).text);
    }
    return result;
}

/* Applies the quick returns of the reference BLAS. */
static call_effect effect_of(const call *c, const footprint *f)
{
    const family_spec *family = call_family(c);
    if (family_is_lapack(family))
        return EFFECT_FULL;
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

static bool is_read(const call *c, call_effect effect, const array_spec *array)
{
    for (int i = 0; i < SCALAR_COUNT; i++)
        if (array->dropped_by[i] && scalar_is(c->scalars[i], 0))
            return false;
    if (array->role == ROLE_SCALED)
        return effect != EFFECT_NONE && !scalar_is(c->scalars[SCALAR_BETA], 0);
    return effect == EFFECT_FULL && array->role != ROLE_OUTPUT;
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

static status check_views(const call *c, footprint *out, failure *error)
{
    status result = view_rules_apply(c, out, error);
    for (int i = 0; i < out->count && result == STATUS_OK; i++)
        result = check_operand(c, out, i, error);
    return result;
}

static status check_call(const call *c, footprint *out, failure *error)
{
    const family_spec *family = call_family(c);
    status result = STATUS_OK;
    *out = (footprint){.count = family_operand_count(family)};

    /* The checks follow the order of the arguments, so that the error names the same argument as
     * the reference would. */
    for (const arg_spec *arg = family->args; arg->kind != ARG_END && result == STATUS_OK; arg++)
        if (arg->kind == ARG_CHOICE || arg->kind == ARG_SIZE)
            result = check_param(c, arg, error);
    if (result == STATUS_OK && family_takes_views(family))
        return check_views(c, out, error);
    array_spec refined[MAX_OPERANDS];
    const array_spec *arrays = family->arrays;
    if (result == STATUS_OK && family_is_lapack(family)) {
        arrays = memcpy(refined, arrays, sizeof refined);
        result = lapack_rules_apply(c, refined, error);
    }
    for (int i = 0; i < out->count && result == STATUS_OK; i++)
        result = measure(c, i, &arrays[i], &out->operands[i].region, error);
    if (result != STATUS_OK)
        return result;

    out->effect = effect_of(c, out);
    for (int i = 0; i < out->count && result == STATUS_OK; i++) {
        extent *e = &out->operands[i];
        const bool is_unused = family_is_lapack(family) && region_is_empty(&e->region);
        e->read = !is_unused && is_read(c, out->effect, &arrays[i]);
        e->written = !is_unused && out->effect != EFFECT_NONE && arrays[i].role != ROLE_INPUT;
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

bool validate_may_coincide(const call *c, const footprint *f, int i, int j)
{
    if (!(call_family(c)->rules & RULE_ELEMENTWISE))
        return false;
    const array_spec *a = &call_family(c)->arrays[i], *b = &call_family(c)->arrays[j];
    if (a->shape == SHAPE_VIEW)
        return views_coincide(c, i, j);
    if (!region_equals(&f->operands[i].region, &f->operands[j].region) || a->shape != b->shape ||
        is_swapped(c, a) != is_swapped(c, b) || is_row_major(c, a) != is_row_major(c, b))
        return false;
    if (a->shape != SHAPE_VECTOR || c->params[PARAM_N] == 1)
        return true;
    return c->operands[i].stride == c->operands[j].stride && c->operands[i].stride != 0;
}

status validate_overlap(const call *c, const footprint *f, const uint64_t starts[MAX_OPERANDS],
                        failure *error)
{
    for (int out = 0; out < f->count; out++) {
        if (!f->operands[out].written || starts[out] == 0)
            continue;
        for (int i = 0; i < f->count; i++) {
            if (i == out || starts[i] == 0 || !extent_is_used(&f->operands[i]))
                continue;
            if (starts[i] == starts[out] && validate_may_coincide(c, f, i, out))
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

status validate_reject_host_view(const call *c, int index, failure *error)
{
    const char *name = call_operand_name(c, index);
    return fail_argument(error, STATUS_POINTER, name,
                         "%s: %s must be resident, and aligned to the size of its elements",
                         call_name(c), name);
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
