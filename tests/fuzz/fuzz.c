#include "tests/fuzz/fuzz.h"

#include "server/plan/planner.h"
#include "server/sched/cost_model.h"
#include "tests/support/random_call.h"

#include <assert.h>

enum { MOST_STEPS = 40 };

static void check_place(const plan *p, place where)
{
    const int64_t bytes = where.operand == IN_WORKSPACE
                              ? p->workspace_bytes
                              : region_span_bytes(&p->operands[where.operand].extent.region);
    assert(where.offset_bytes >= 0 && where.offset_bytes < bytes);
    assert(where.operand == IN_WORKSPACE || p->operands[where.operand].resident);
}

/* The lowest and the highest element that a kernel could reach must lie in the operand's region. */
static void check_view(const plan *p, const primitive *run, int array, place where)
{
    const bool is_indexed =
        (run->op == OP_VIEW_GATHER && array == 0) || (run->op == OP_VIEW_SCATTER && array == 2);
    const int64_t *strides = run->view_strides[array];
    const int64_t reaches[] = {(run->m - 1) * strides[0], (run->n - 1) * strides[1],
                               (run->k - 1) * strides[2],
                               is_indexed ? (run->length - 1) * run->step : 0};
    const int64_t bytes = p->operands[where.operand].extent.region.element_bytes;
    place lowest = where, highest = where;
    for (int axis = 0; axis < COUNT_OF(reaches); axis++)
        (reaches[axis] < 0 ? &lowest : &highest)->offset_bytes += reaches[axis] * bytes;
    highest.offset_bytes += bytes - 1;
    check_place(p, lowest);
    check_place(p, highest);
}

static void check_step(const plan *p, queue_id queue, const step *s)
{
    if (p->problem.form == FORM_VIEWS) {
        const primitive *run = &s->run.primitive;
        assert(queue == QUEUE_RUN && run->m > 0 && run->n > 0 && run->k > 0);
        for (int i = 0; i < PRIMITIVE_ARRAYS; i++)
            if (s->run.places[i].ld != 0 && s->run.places[i].operand != IN_WORKSPACE)
                check_view(p, run, i, s->run.places[i]);
        assert(run->op != OP_ARGSORT ||
               sort_workspace_bytes(run->m * run->n * run->k) <= p->workspace_bytes);
        return;
    }
    if (queue == QUEUE_RUN) {
        const primitive *run = &s->run.primitive;
        assert(run->m > 0 && run->n > 0 && max64(run->m, run->n) <= MAX_PRIMITIVE_EXTENT);
        for (int i = 0; i < PRIMITIVE_ARRAYS; i++)
            if (s->run.places[i].ld != 0)
                check_place(p, s->run.places[i]);
        return;
    }
    const extent *e = &p->operands[s->move.operand].extent;
    assert(region_contains(&e->region, s->move.part) && (queue == QUEUE_UP ? e->read : e->written));
    place last = s->move.place;
    check_place(p, last);
    last.offset_bytes +=
        (s->move.part.rows + (s->move.part.cols - 1) * last.ld) * e->region.element_bytes - 1;
    check_place(p, last);
}

static void walk(const problem *lowered, const footprint *f, unsigned resident_set,
                 int64_t budget_bytes)
{
    static const device_rates rates = {
        INT64_C(1) << 35, INT64_C(1) << 35, INT64_C(1) << 45, INT64_C(1) << 45, 0, 0};
    static plan p;
    plan_operand operands[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++)
        operands[i] = (plan_operand){f->operands[i], resident_set >> i & 1};
    cost_model_class(&rates, lowered, operands);
    plan_init(&p, lowered, operands, cost_model_limits(&rates, lowered, budget_bytes));
    for (int count = 0; count < MOST_STEPS && p.workspace_bytes <= budget_bytes; count++) {
        const queue_id queue = (queue_id)(count % QUEUE_COUNT);
        const step *s = plan_peek(&p, queue);
        if (s) {
            check_step(&p, queue, s);
            plan_take(&p, queue);
        }
    }
}

void fuzz_call(const call *c)
{
    footprint f;
    failure error;
    if (validate_call(c, &f, &error) != STATUS_OK) {
        assert(*error.message);
        return;
    }
    assert(call_request_bytes(c) >= 0 && call_reply_bytes(c, &f) >= 0);
    uint64_t starts[MAX_OPERANDS] = {0};
    for (int i = 0; i < f.count; i++) {
        const operand *o = &c->operands[i];
        if (o->kind == OPERAND_BUFFER && extent_is_used(&f.operands[i]) &&
            validate_range(c, &f, i, o->offset_bytes, 64 * GIB, &error) == STATUS_OK) {
            assert(o->offset_bytes >= 0 &&
                   o->offset_bytes + region_span_bytes(&f.operands[i].region) <= 64 * GIB);
            starts[i] = (uint64_t)(GIB + o->offset_bytes);
        }
    }
    validate_overlap(c, &f, starts, &error);
    if (f.effect == EFFECT_NONE)
        return;
    const problem lowered = lower(c, &f);
    if (problem_check_limits(&lowered, &error) != STATUS_OK)
        return;
    const unsigned always_resident = family_takes_views(call_family(c)) ? ~0U : 0;
    walk(&lowered, &f, always_resident, MIN_BUDGET_BYTES);
    walk(&lowered, &f, always_resident, 64 * GIB);
    walk(&lowered, &f, always_resident | (unsigned)c->operands[0].handle, 128 * MIB);
}

int fuzz_routine_count(void)
{
    int count = 0, position = 0;
    for (family_id family; next_routine(&position, &family, &(element_type){0});)
        count++;
    return count;
}

call fuzz_valid_call(int routine, unsigned short seed)
{
    family_id family = 0;
    element_type type = 0;
    for (int position = 0; routine >= 0; routine--)
        next_routine(&position, &family, &type);
    rng gen = rng_new(seed);
    call c = random_call(&gen, family, type, (test_case_shape){.least_size = 1, .most_size = 40});
    for (int i = 0; i < MAX_OPERANDS; i++) {
        c.operands[i].kind =
            c.operands[i].kind == OPERAND_STAGED ? OPERAND_BUFFER : c.operands[i].kind;
        c.operands[i].handle = rng_between(&gen, 1, 16);
        c.operands[i].offset_bytes = i * MIB;
    }
    return c;
}
