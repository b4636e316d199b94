#include "tests/support/random_call.h"

enum { VECTOR_FACTOR = 20, MOST_IN_BATCH = 5 };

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

bool next_modelled_routine(int *position, family_id *family, element_type *type)
{
    while (next_routine(position, family, type))
        if (!family_is_lapack(&families[*family]) && !family_takes_views(&families[*family]))
            return true;
    return false;
}

bool has_leading_dimension(const array_spec *array)
{
    return array->shape != SHAPE_VECTOR && array->shape != SHAPE_FLAT &&
           array->shape != SHAPE_PACKED && array->shape != SHAPE_VIEW;
}

static int64_t random_size(rng *gen, const family_spec *family, int param, test_case_shape shape)
{
    const bool is_level_1 =
        family->args[0].kind != ARG_CHOICE && !has_leading_dimension(&family->arrays[0]);
    const int64_t factor = is_level_1 ? VECTOR_FACTOR : 1;
    if (param == PARAM_BATCH)
        return rng_between(gen, min64(shape.least_size, 2), MOST_IN_BATCH);
    if (param == PARAM_KL || param == PARAM_KU ||
        (param == PARAM_K && family->arrays[0].shape == SHAPE_HALF_BAND))
        return rng_between(gen, 0, rng_one_in(gen, 2) ? 3 : shape.most_size);
    if (shape.least_size == 0 && rng_one_in(gen, 5))
        return rng_between(gen, family->rules & RULE_NEGATIVE_SIZE_IS_ZERO ? -1 : 0, 2);
    return rng_between(gen, shape.least_size * factor, shape.most_size * factor);
}

static scalar random_scalar(rng *gen, bool is_complex, test_case_shape shape)
{
    if (rng_one_in(gen, 3))
        return (scalar){
            shape.least_size > 0 && !rng_one_in(gen, 4) ? 1 : (double)rng_between(gen, 0, 1), 0};
    return (scalar){(double)rng_between(gen, -2, 3),
                    is_complex ? (double)rng_between(gen, -2, 2) : 0};
}

static int64_t random_increment(rng *gen, const family_spec *family)
{
    const int64_t inc = rng_one_in(gen, 3) ? 1 : rng_between(gen, -3, 3);
    return inc == 0 && (family->rules & RULE_NONZERO_INCREMENTS) ? -1 : inc;
}

static bool is_valid(const call *c, footprint *f)
{
    failure error;
    return validate_call(c, f, &error) == STATUS_OK;
}

/* A batch's matrices follow one another, or interleave, or are one and the same. */
static void choose_strides(rng *gen, call *c, int index, const region *r)
{
    operand *o = &c->operands[index];
    o->stride = max64(r->rows, 1) + (rng_one_in(gen, 2) ? 0 : rng_between(gen, 1, 5));
    if (c->family != FAMILY_GEMM_BATCHED)
        return;
    const int64_t count = max64(c->params[PARAM_BATCH], 1), kind = rng_between(gen, index == 2, 3);
    o->batch_stride = kind == 0   ? 0
                      : kind == 1 ? o->stride
                                  : o->stride * r->cols / count + (kind - 2) * 3;
    o->stride *= kind == 1 ? count : 1;
}

static int64_t random_choice(rng *gen, const choice_spec *choices)
{
    int count = 0;
    while (choices->words[count])
        count++;
    int chosen;
    do
        chosen = (int)rng_between(gen, 0, count - 1);
    while (!*choices->words[chosen]);
    return choice_value(choices, chosen);
}

/* The axes come in any order and either direction, and may have gaps. An input may repeat. */
static void choose_view_strides(rng *gen, call *c, int index)
{
    const bool is_input = call_family(c)->arrays[index].role == ROLE_INPUT;
    const int first = (int)rng_between(gen, 0, VIEW_AXES - 1), turn = (int)rng_between(gen, 1, 2);
    int64_t span = 1;
    for (int i = 0; i < VIEW_AXES; i++) {
        const int axis = (first + i * turn) % VIEW_AXES;
        if (c->family == FAMILY_REDUCE && index == 2 && axis == 2)
            continue;
        const int64_t stride = is_input && rng_one_in(gen, 6) ? 0 : span + rng_one_in(gen, 4);
        c->operands[index].view_strides[axis] = rng_one_in(gen, 4) ? -stride : stride;
        span += stride * max64(c->params[PARAM_M + axis] - 1, 0);
    }
}

static void random_argument(rng *gen, call *c, const arg_spec *arg, test_case_shape shape)
{
    const family_spec *family = call_family(c);
    int64_t *value = call_integer(c, arg);
    if (arg->kind == ARG_CHOICE)
        *value = random_choice(gen, arg->choices);
    else if (arg->kind == ARG_SIZE)
        *value = random_size(gen, family, arg->index, shape);
    else if (arg->kind == ARG_INTEGER && arg->index == PARAM_SEED)
        *value = rng_between(gen, -(INT64_C(1) << 50), INT64_C(1) << 50);
    else if (arg->kind == ARG_INTEGER)
        *value = rng_between(gen, 0, shape.most_size);
    else if (arg->kind == ARG_STRIDE)
        *value = has_leading_dimension(&family->arrays[arg->index]) ? 1 << 16
                                                                    : random_increment(gen, family);
    else if (arg->kind == ARG_BATCH_STRIDE)
        *value = INT64_C(1) << 32;
    else if (arg->kind == ARG_VIEW_STRIDE)
        choose_view_strides(gen, c, arg->index);
    else if (arg->kind == ARG_ARRAY)
        c->operands[arg->index].kind = OPERAND_STAGED;
    else
        c->scalars[arg->index] =
            random_scalar(gen, arg->kind == ARG_SCALAR && type_is_complex(c->type), shape);
}

call random_call(rng *gen, family_id id, element_type type, test_case_shape shape)
{
    call c = {.family = id, .type = type};
    footprint f;
    do
        for (const arg_spec *arg = families[id].args; arg->kind != ARG_END; arg++)
            random_argument(gen, &c, arg, shape);
    while (!is_valid(&c, &f));
    /* Rotating one element again and again makes it grow, past what is exact. */
    if ((id == FAMILY_ROT || id == FAMILY_ROTM) && c.operands[0].stride * c.operands[1].stride == 0)
        c.params[PARAM_N] = min64(c.params[PARAM_N], 8);
    for (int i = 0; i < f.count; i++)
        if (has_leading_dimension(&families[id].arrays[i]))
            choose_strides(gen, &c, i, &f.operands[i].region);
    return c;
}
