#include "tests/support/trial.h"

#include "tests/support/invoke.h"

#include <inttypes.h>
#include <math.h>

enum { GUARD_BYTES = 256, VECTOR_FACTOR = 20, POISON = 0xff /* a NaN in both precisions */ };

bool next_routine(int *position, family_id *family, element_type *type)
{
    while (*position < FAMILY_COUNT * PRECISION_COUNT) {
        *family = (family_id)(*position / PRECISION_COUNT);
        *type = (element_type)((*position)++ % PRECISION_COUNT);
        if (families[*family].names[*type])
            return true;
    }
    return false;
}

static int64_t random_size(dice *d, const family_spec *family, trial_shape shape)
{
    const int64_t factor =
        family->args[0].kind == ARG_CHOICE || family->arrays[0].shape == SHAPE_MATRIX
            ? 1
            : VECTOR_FACTOR;
    if (shape.least_size == 0 && one_in(d, 5))
        return roll(d, family->rules & RULE_NEGATIVE_SIZE_IS_ZERO ? -1 : 0, 2);
    return roll(d, shape.least_size * factor, shape.most_size * factor);
}

static scalar random_scalar(dice *d, bool is_complex, trial_shape shape)
{
    if (one_in(d, 3))
        return (scalar){shape.least_size > 0 && !one_in(d, 4) ? 1 : (double)roll(d, 0, 1), 0};
    return (scalar){(double)roll(d, -2, 3), is_complex ? (double)roll(d, -2, 2) : 0};
}

static int64_t random_increment(dice *d, const family_spec *family)
{
    const int64_t inc = one_in(d, 3) ? 1 : roll(d, -3, 3);
    return inc == 0 && (family->rules & RULE_NONZERO_INCREMENTS) ? -1 : inc;
}

/* The least legal leading dimension is found by asking, so that nothing here repeats the table. */
static void tighten(dice *d, call *c, int index)
{
    footprint f;
    failure error;
    int64_t *ld = &c->operands[index].stride;
    for (int64_t step = *ld / 2; step > 0; step /= 2) {
        *ld -= step;
        if (validate_call(c, &f, &error) != STATUS_OK)
            *ld += step;
    }
    *ld += one_in(d, 2) ? 0 : roll(d, 1, 5);
}

call random_call(dice *d, family_id id, element_type type, trial_shape shape)
{
    const family_spec *family = &families[id];
    call c = {.family = id, .type = type};
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++) {
        if (arg->kind == ARG_CHOICE) {
            while (!choice_word(arg->choices, c.params[arg->index]))
                c.params[arg->index] = arg->choices->first + roll(d, 0, 3);
        } else if (arg->kind == ARG_SIZE) {
            c.params[arg->index] = random_size(d, family, shape);
        } else if (arg->kind == ARG_ARRAY) {
            c.operands[arg->index].kind = OPERAND_STAGED;
        } else if (arg->kind == ARG_STRIDE) {
            const bool is_matrix = family->arrays[arg->index].shape == SHAPE_MATRIX;
            c.operands[arg->index].stride = is_matrix ? 1 << 20 : random_increment(d, family);
        } else {
            c.scalars[arg->index] =
                random_scalar(d, arg->kind == ARG_SCALAR && type_is_complex(type), shape);
        }
    }
    for (int i = 0; i < family_operand_count(family); i++)
        if (family->arrays[i].shape == SHAPE_MATRIX)
            tighten(d, &c, i);
    return c;
}

static element_type type_of(const trial *t, int index)
{
    return array_type(&call_family(&t->call)->arrays[index], t->call.type);
}

static void fill_element(dice *d, char *to, element_type type, bool special)
{
    static const double specials[] = {NAN, INFINITY, -INFINITY};
    scalar value = {(double)roll(d, -3, 3), (double)roll(d, -3, 3)};
    if (special) /* libraries do not agree on when a complex infinity turns into a NaN */
        value.re = specials[type_is_complex(type) ? 0 : roll(d, 0, 2)];
    if (type == TYPE_BYTE)
        *to = (char)roll(d, 0, 127);
    else
        scalar_store(to, type, value);
}

static void make_array(dice *d, trial *t, int index, bool with_specials)
{
    const extent *e = &t->footprint.operands[index];
    const region *r = &e->region;
    const element_type type = type_of(t, index);
    trial_array *a = &t->arrays[index];
    /* A complex array need only be aligned as its parts are. */
    const int64_t alignment = r->element_bytes / (type_is_complex(type) ? 2 : 1);
    a->lead_bytes = GUARD_BYTES + alignment * roll(d, 0, 3);
    a->bytes = a->lead_bytes + region_span_bytes(r) + GUARD_BYTES;
    a->actual = memset(must_calloc(a->bytes, 1), POISON, (size_t)a->bytes);
    const int64_t odds = max64(r->rows * r->cols, 2);
    for (int64_t j = 0; j < r->cols && e->read; j++)
        for (int64_t i = 0; i < r->rows; i++)
            fill_element(d, a->actual + a->lead_bytes + (i + j * r->ld) * r->element_bytes, type,
                         with_specials && one_in(d, i + j == 0 ? 6 : odds));
    a->expected = memcpy(must_calloc(a->bytes, 1), a->actual, (size_t)a->bytes);
}

static void describe(trial *t)
{
    const call *c = &t->call;
    FILE *text = fmemopen(t->description, sizeof t->description, "w");
    fprintf(text, "%s", call_name(c));
    for (const arg_spec *arg = call_family(c)->args; arg->kind != ARG_END; arg++) {
        if (arg->kind == ARG_CHOICE || arg->kind == ARG_SIZE)
            fprintf(text, " %s=%" PRId64, arg->name, c->params[arg->index]);
        else if (arg->kind == ARG_STRIDE)
            fprintf(text, " %s=%" PRId64, arg->name, c->operands[arg->index].stride);
        else if (arg->kind != ARG_ARRAY)
            fprintf(text, " %s=%g%+gi", arg->name, c->scalars[arg->index].re,
                    c->scalars[arg->index].im);
    }
    fclose(text);
}

trial trial_new(dice *d, family_id family, element_type type, trial_shape shape)
{
    trial t = {.call = random_call(d, family, type, shape)};
    failure error;
    require(validate_call(&t.call, &t.footprint, &error) == STATUS_OK, "%s", error.message);
    describe(&t);
    call reference = t.call;
    for (int i = 0; i < t.footprint.count; i++) {
        const trial_array *a = &t.arrays[i];
        make_array(d, &t, i, shape.with_specials);
        t.call.operands[i] = operand_at(a->actual + a->lead_bytes, t.call.operands[i].stride);
        reference.operands[i].pointer = a->expected + a->lead_bytes;
    }
    invoke_reference(&reference);
    return t;
}

void trial_run(trial *t, gpublas_handle h, const memory_kind kinds[MAX_OPERANDS])
{
    call c = t->call;
    void *moved[MAX_OPERANDS] = {NULL};
    for (int i = 0; i < t->footprint.count; i++) {
        const trial_array *a = &t->arrays[i];
        const size_t length = strlen(t->description);
        snprintf(t->description + length, sizeof t->description - length, " kind=%d", kinds[i]);
        if (kinds[i] == KIND_ORDINARY)
            continue;
        assert_ok((kinds[i] == KIND_SHARED ? gpublas_host_alloc : gpublas_device_alloc)(h, a->bytes,
                                                                                        &moved[i]));
        assert_ok(gpublas_memcpy(h, moved[i], a->actual, a->bytes));
        c.operands[i].pointer = (char *)moved[i] + a->lead_bytes;
    }
    require(invoke_gpublas(h, &c) == GPUBLAS_OK, "%s: %s", t->description, gpublas_last_error());
    for (int i = 0; i < t->footprint.count; i++) {
        if (moved[i])
            assert_ok(gpublas_memcpy(h, t->arrays[i].actual, moved[i], t->arrays[i].bytes));
        assert_ok(gpublas_free(h, moved[i]));
    }
}

static bool agree(const trial *t, const char *actual, const char *expected, element_type type)
{
    if (type == TYPE_I64 || type == TYPE_BYTE)
        return memcmp(actual, expected, (size_t)type_bytes(type)) == 0;
    const scalar a = scalar_load(actual, type), e = scalar_load(expected, type);
    if (isnan(a.re) || isnan(a.im) || isnan(e.re) || isnan(e.im))
        return (isnan(a.re) || isnan(a.im)) && (isnan(e.re) || isnan(e.im));
    /* A norm alone is not exact: it is rounded once for each chunk. */
    if (t->call.family == FAMILY_NRM2 && isfinite(e.re))
        return fabs(a.re - e.re) <= e.re * (type_is_single(type) ? 1e-5 : 1e-13);
    return a.re == e.re && a.im == e.im;
}

static void check_array(const trial *t, int index)
{
    const trial_array *a = &t->arrays[index];
    const region *r = &t->footprint.operands[index].region;
    const bool is_output = call_family(&t->call)->arrays[index].role != ROLE_INPUT;
    for (int64_t j = 0; j < r->cols && is_output; j++) {
        for (int64_t i = 0; i < r->rows; i++) {
            const int64_t at = a->lead_bytes + (i + j * r->ld) * r->element_bytes;
            require(agree(t, a->actual + at, a->expected + at, type_of(t, index)),
                    "%s: %s differs from the reference at (%" PRId64 ", %" PRId64 "): %g, not %g",
                    t->description, call_operand_name(&t->call, index), i, j,
                    scalar_load(a->actual + at, t->call.type).re,
                    scalar_load(a->expected + at, t->call.type).re);
            memcpy(a->expected + at, a->actual + at, (size_t)r->element_bytes);
        }
    }
    require(memcmp(a->actual, a->expected, (size_t)a->bytes) == 0,
            "%s: bytes of %s changed that are not the call's to write", t->description,
            call_operand_name(&t->call, index));
}

void trial_check(trial *t)
{
    for (int i = 0; i < t->footprint.count; i++) {
        check_array(t, i);
        free(t->arrays[i].actual);
        free(t->arrays[i].expected);
    }
}
