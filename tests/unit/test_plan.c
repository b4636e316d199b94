/* Lowering and planning, without a daemon. A small machine runs each plan in an order that is as
 * lopsided as the dependencies allow, so a missing one gives a wrong result. */
#include "tests/support/test_case.h"

#include "server/backend/cpu/openblas.h"
#include "server/plan/planner.h"
#include "server/plan/slice.h"
#include "tests/support/direct.h"

#include <math.h>
#include <sys/mman.h>

typedef struct {
    int64_t bytes[QUEUE_COUNT][MAX_OPERANDS];
    int64_t steps[QUEUE_COUNT];
    int64_t uploads_before_first_download;
    int64_t bytes_before_first_primitive, largest_download_bytes, workspace_bytes;
    double flops, largest_launch_flops;
} traffic;

static int64_t total(const int64_t bytes[MAX_OPERANDS])
{
    return bytes[0] + bytes[1] + bytes[2] + bytes[3];
}

static const plan_limits roomy = {64 * GIB,         16 * MIB, 256,  INT64_C(1) << 44,
                                  INT64_C(1) << 44, 2 * MIB,  50e3, 50e6};

static void make_plan(plan *p, const call *c, const bool resident[MAX_OPERANDS], plan_limits limits)
{
    footprint f;
    failure error;
    require(validate_call(c, &f, &error) == STATUS_OK, "%s", error.message);
    plan_operand operands[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++)
        operands[i] = (plan_operand){f.operands[i], resident[i]};
    problem lowered = lower(c, &f);
    if (c->operands[0].pointer && c->operands[0].pointer == c->operands[1].pointer)
        problem_merge_inputs(&lowered, 0, 1);
    plan_init(p, &lowered, operands, limits);
    /* Only level 2 needs its matrix whole. */
    assert_true(p->workspace_bytes <= limits.budget_bytes ||
                (lowered.form == FORM_UNTILED && !primitive_has(&lowered.whole, TRAIT_LEVEL_3)));
}

static char *address(const call *c, char *workspace, place where)
{
    return (where.operand == IN_WORKSPACE ? workspace : c->operands[where.operand].pointer) +
           where.offset_bytes;
}

/* The slices' size changes at random, as it does when other clients come and go. */
static void run_in_slices(const primitive *whole, int64_t edge)
{
    static rng sizes = {{1}};
    slice_position at = {0};
    do {
        const slice_limits limits = {rng_one_in(&sizes, 2) ? INFINITY
                                                           : (double)rng_between(&sizes, 1, 20000),
                                     edge, rng_one_in(&sizes, 4) ? 3 * edge : MAX_PRIMITIVE_EXTENT};
        direct_run(slice_next(whole, limits, &at));
    } while (!slice_is_last(whole, &at));
}

static void execute(const plan *p, const call *c, char *workspace, queue_id queue, const step *s)
{
    if (queue == QUEUE_RUN) {
        primitive placed = s->run.primitive;
        for (int i = 0; i < PRIMITIVE_ARRAYS; i++)
            placed.arrays[i] = s->run.places[i].ld ? address(c, workspace, s->run.places[i]) : NULL;
        run_in_slices(&placed, p->limits.panel_edge);
        return;
    }
    const region *r = &p->operands[s->move.operand].extent.region;
    assert_true(region_contains(r, s->move.part));
    char *host = c->operands[s->move.operand].pointer, *tile = address(c, workspace, s->move.place);
    strided_copy copy = queue == QUEUE_UP ? region_gather(r, host, s->move.part, tile)
                                          : region_scatter(r, host, s->move.part, tile);
    (queue == QUEUE_UP ? &copy.to : &copy.from)->pitch_bytes = s->move.place.ld * r->element_bytes;
    strided_copy_run(copy);
}

static int64_t bytes_in(const region *r, rect part)
{
    const mask only = region_mask(r, part);
    int64_t elements = only.slope == 0 ? part.rows * part.cols : 0;
    for (int64_t j = 0; j < part.cols && only.slope != 0; j++)
        elements += max64(mask_bottom(only, j, part.rows) - mask_top(only, j, part.rows), 0);
    return elements * r->element_bytes;
}

static void count(const plan *p, queue_id queue, const step *s, traffic *t)
{
    if (queue == QUEUE_DOWN && t->steps[queue] == 0)
        t->uploads_before_first_download = s->after[QUEUE_UP];
    t->steps[queue]++;
    if (queue == QUEUE_RUN) {
        const double flops = problem_flops(&(problem){.whole = s->run.primitive});
        t->flops += flops;
        t->largest_launch_flops = flops > t->largest_launch_flops ? flops : t->largest_launch_flops;
    } else {
        const int64_t bytes = bytes_in(&p->operands[s->move.operand].extent.region, s->move.part);
        const step *first =
            p->made[QUEUE_RUN] > 0 && t->steps[QUEUE_RUN] == 0 ? p->steps[QUEUE_RUN] : NULL;
        t->bytes[queue][s->move.operand] += bytes;
        if (queue == QUEUE_DOWN)
            t->largest_download_bytes = max64(t->largest_download_bytes, bytes);
        else if (t->steps[QUEUE_RUN] == 0 && (!first || t->steps[queue] <= first->after[queue]))
            t->bytes_before_first_primitive += bytes;
    }
}

static const step *ready_step(plan *p, queue_id queue, const traffic *t)
{
    const step *s = plan_peek(p, queue);
    for (int other = 0; s && other < QUEUE_COUNT; other++)
        s = s->after[other] <= t->steps[other] ? s : NULL;
    return s;
}

/* Always takes the first ready queue, counting from `favourite`. Without a workspace, only counts.
 */
static traffic walk(plan *p, const call *c, char *workspace, int favourite, int direction)
{
    traffic t = {0};
    for (int misses = 0; misses < QUEUE_COUNT;) {
        const queue_id queue = (queue_id)((favourite + misses * direction) % QUEUE_COUNT);
        const step *s = ready_step(p, queue, &t);
        misses = s ? 0 : misses + 1;
        if (!s)
            continue;
        if (workspace)
            execute(p, c, workspace, queue, s);
        count(p, queue, s, &t);
        plan_take(p, queue);
    }
    require(plan_is_finished(p), "the plan is stuck");
    return t;
}

static void run_case(rng *d, test_case *t)
{
    static plan p;
    bool resident[MAX_OPERANDS] = {false};
    for (int i = 0; i < t->footprint.count; i++)
        resident[i] = rng_one_in(d, 3);
    const plan_limits limits = {.budget_bytes = MIN_BUDGET_BYTES << rng_between(d, 0, 6),
                                .panel_bytes = 64 << rng_between(d, 0, 6),
                                .panel_edge = rng_between(d, 1, 12),
                                .max_launch_flops = rng_one_in(d, 4) ? 4000 : INT64_MAX,
                                .max_untiled_flops = rng_one_in(d, 4) ? 4000 : INT64_MAX,
                                .unit_bytes = 64 << rng_between(d, 0, 6),
                                .copy_bytes_per_us = (double)(1 << rng_between(d, 0, 8)) / 4,
                                .flops_per_us = (double)(1 << rng_between(d, 4, 16))};
    make_plan(&p, &t->call, resident, limits);
    char *workspace = memset(must_calloc(p.workspace_bytes + OPENBLAS_SLACK_BYTES, 1), 0xff,
                             (size_t)p.workspace_bytes);
    const traffic moved =
        walk(&p, &t->call, workspace, (int)rng_between(d, 0, 2), (int)rng_between(d, 1, 2));
    free(workspace);
    for (int i = 0; i < t->footprint.count; i++) {
        const extent *e = &t->footprint.operands[i];
        if (!resident[i]) /* an output comes down exactly once */
            assert_int_equal(moved.bytes[QUEUE_DOWN][i],
                             e->written * bytes_in(&e->region, region_whole(&e->region)));
        if (!e->read)
            assert_int_equal(moved.bytes[QUEUE_UP][i], 0);
    }
}

static void plans_give_the_reference_result_in_any_legal_order(void **state)
{
    rng d = rng_new(1);
    family_id family;
    element_type type;
    for (int position = 0; next_modelled_routine(&position, &family, &type);) {
        for (int round = 0; round < (family_is_level_3(family) ? 400 : 100); round++) {
            test_case t =
                test_case_new(&d, family, type,
                              (test_case_shape){.most_size = family_is_level_3(family) ? 50 : 28,
                                                .with_specials = rng_one_in(&d, 4)});
            run_case(&d, &t);
            test_case_check(&t);
        }
    }
}

static void the_cpu_back_end_reads_nothing_past_a_strided_vector(void **state)
{
    enum { LENGTH = 16, STRIDE_BYTES = 64 << 10, MIDDLE = STRIDE_BYTES };
    char *fenced = mmap(NULL, (size_t)(LENGTH + 2) * STRIDE_BYTES, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(fenced + MIDDLE, (size_t)LENGTH * STRIDE_BYTES, PROT_READ), 0);
    static element dense[LENGTH * LENGTH], result[LENGTH];
    const primitive_op ops[] = {OP_GEMV, OP_DOT};
    for (int i = 0; i < 4 * PRECISION_COUNT; i++) {
        const element_type type = (element_type)(i / 4);
        result[0] = scalar_to_element((scalar){1, 0}, type);
        direct_run((primitive){
            .op = ops[i % 2],
            .type = type,
            .trans_a = TRANS_NONE,
            .trans_b = TRANS_NONE,
            .m = LENGTH,
            .n = LENGTH,
            .k = LENGTH,
            .alpha = {1, 0},
            .arrays = {dense, fenced + MIDDLE, result},
            .strides = {LENGTH, (i & 2 ? -STRIDE_BYTES : STRIDE_BYTES) / type_bytes(type), 1}});
        assert_true(scalar_is(scalar_load(result, type), 0));
    }
}

/* Of a column-major call in f64 with beta = 0. With `has_aliases` its first two arrays are one. */
static traffic streams_of(call c, bool has_aliases, bool resident, plan_limits limits)
{
    static plan p;
    static char addresses[MAX_OPERANDS];
    c.type = TYPE_F64;
    c.scalars[SCALAR_ALPHA].re = 1;
    c.params[PARAM_LAYOUT] = LAYOUT_COL;
    for (int i = 0; i < MAX_OPERANDS; i++)
        c.operands[i] = operand_at(addresses + (i == 1 && has_aliases ? 0 : i), 1 << 20);
    make_plan(&p, &c, (const bool[MAX_OPERANDS]){resident, resident, resident}, limits);
    traffic t = walk(&p, &c, NULL, 0, 1);
    t.workspace_bytes = p.workspace_bytes;
    return t;
}

static call gemm_of(int64_t m, int64_t n, int64_t k, int trans_b)
{
    return (call){FAMILY_GEMM, .params = {0, 0, TRANS_NONE, trans_b, m, n, k}};
}

static traffic dgemm_traffic(int64_t m, int64_t n, int64_t k, bool resident, plan_limits limits,
                             int64_t *workspace_bytes)
{
    const traffic t = streams_of(gemm_of(m, n, k, TRANS_NONE), false, resident, limits);
    *workspace_bytes = t.workspace_bytes;
    return t;
}

enum { ORDER = 8192 };
#define SQUARE_BYTES (INT64_C(8) * ORDER * ORDER)
#define TRIANGLE_BYTES (INT64_C(4) * ORDER * (ORDER + 1))

static void an_input_that_is_given_twice_travels_and_is_stored_once(void **state)
{
    for (int trans = TRANS_NONE; trans <= TRANS_PLAIN; trans++) {
        const traffic t = streams_of(gemm_of(ORDER, ORDER, ORDER, trans), true, false, roomy);
        assert_int_equal(t.bytes[QUEUE_UP][0] + t.bytes[QUEUE_UP][1], SQUARE_BYTES);
        assert_int_equal(t.workspace_bytes, 2 * SQUARE_BYTES);
    }
}

static void every_level_3_family_moves_only_what_it_must_and_overlaps(void **state)
{
    static const struct {
        family_id family;
        int64_t up_bytes, down_bytes;
        double most_flops; /* in units of ORDER cubed */
    } cases[] = {
        {FAMILY_SYMM, TRIANGLE_BYTES + SQUARE_BYTES, SQUARE_BYTES, 2.01},
        {FAMILY_SYRK, SQUARE_BYTES, TRIANGLE_BYTES, 1.2},
        {FAMILY_SYR2K, 2 * SQUARE_BYTES, TRIANGLE_BYTES, 2.4},
        {FAMILY_GEMMT, 2 * SQUARE_BYTES, TRIANGLE_BYTES, 1.2},
        {FAMILY_TRMM, TRIANGLE_BYTES + SQUARE_BYTES, SQUARE_BYTES, 2.01},
        {FAMILY_TRSM, TRIANGLE_BYTES + SQUARE_BYTES, SQUARE_BYTES, 2.01},
    };
    for (int i = 0; i < 8 * COUNT_OF(cases); i++) {
        call c = gemm_of(ORDER, ORDER, ORDER, TRANS_NONE);
        c.family = cases[i / 8].family;
        c.params[PARAM_UPLO] = UPLO_UPPER + (i & 1);
        c.params[PARAM_SIDE] = SIDE_LEFT + (i >> 1 & 1);
        c.params[PARAM_TRANS_A] = TRANS_NONE + (i >> 2 & 1);
        c.params[PARAM_DIAG] = DIAG_STORED;
        traffic t = streams_of(c, false, false, roomy);
        assert_int_equal(total(t.bytes[QUEUE_UP]), cases[i / 8].up_bytes);
        assert_int_equal(total(t.bytes[QUEUE_DOWN]), cases[i / 8].down_bytes);
        assert_true(t.flops <= cases[i / 8].most_flops * ORDER * ORDER * ORDER);
        assert_true(t.bytes_before_first_primitive <= cases[i / 8].up_bytes / 4);
        assert_true(t.largest_download_bytes <= cases[i / 8].down_bytes / 3);

        plan_limits capped = roomy;
        capped.budget_bytes = SQUARE_BYTES / 2;
        t = streams_of(c, false, false, capped);
        assert_true(total(t.bytes[QUEUE_UP]) <= 6 * cases[i / 8].up_bytes);
    }
}

static void a_tall_solve_starts_before_its_triangle_is_up(void **state)
{
    const call c = {FAMILY_TRSM, .params = {0, 0, TRANS_NONE, 0, ORDER, 100, 0, UPLO_LOWER,
                                            SIDE_LEFT, DIAG_STORED}};
    const traffic t = streams_of(c, false, false, roomy);
    assert_true(t.bytes_before_first_primitive < TRIANGLE_BYTES / 8);
}

static void panels_follow_the_ratio_of_copying_to_arithmetic(void **state)
{
    plan_limits slow_bus = roomy, slow_device = roomy;
    slow_bus.copy_bytes_per_us /= 8;
    slow_device.flops_per_us /= 64;
    call c = gemm_of(ORDER, ORDER, ORDER, TRANS_NONE);
    c.family = FAMILY_GEMMT;
    c.params[PARAM_UPLO] = UPLO_LOWER;
    const int64_t usual = streams_of(c, false, false, roomy).steps[QUEUE_UP];
    assert_true(streams_of(c, false, false, slow_bus).steps[QUEUE_UP] > usual);
    assert_true(streams_of(c, false, false, slow_device).steps[QUEUE_UP] < usual);
}

static void a_quaternion_product_has_the_panels_of_its_real_products(void **state)
{
    call c = gemm_of(3000, 3000, 3000, TRANS_NONE);
    c.family = FAMILY_QGEMM;
    for (int method = METHOD_DIRECT; method <= METHOD_EIGHT; method++) {
        c.params[PARAM_METHOD] = method;
        assert_true(streams_of(c, false, false, roomy).steps[QUEUE_UP] >= 8);
    }
}

static void a_gemm_that_fits_moves_everything_once_and_overlaps(void **state)
{
    const int64_t shapes[][3] = {{8192, 8192, 8192}, {40000, 300, 784}, {300, 40000, 784}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        const int64_t m = shapes[i][0], n = shapes[i][1], k = shapes[i][2];
        int64_t workspace_bytes;
        const traffic t = dgemm_traffic(m, n, k, false, roomy, &workspace_bytes);
        assert_int_equal(t.bytes[QUEUE_UP][0], m * k * 8);
        assert_int_equal(t.bytes[QUEUE_UP][1], k * n * 8);
        assert_int_equal(t.bytes[QUEUE_UP][2], 0);
        assert_true(t.steps[QUEUE_DOWN] >= 8);
        if (m != n)
            assert_int_equal(t.uploads_before_first_download, 2);
    }
}

/* Each queue takes its steps in order, as soon as they are ready, at the rates of `roomy`. */
static double simulated_us(plan *p)
{
    static double ends_us[QUEUE_COUNT][1024];
    while (!plan_is_finished(p)) {
        for (queue_id queue = 0; queue < QUEUE_COUNT; queue++) {
            const step *s = plan_peek(p, queue);
            double start_us = ends_us[queue][p->taken[queue]];
            for (queue_id other = 0; s && other < QUEUE_COUNT; other++) {
                start_us = fmax(start_us, ends_us[other][s->after[other]]);
                s = s->after[other] <= p->taken[other] ? s : NULL;
            }
            if (!s)
                continue;
            if (queue == QUEUE_DOWN)
                assert_int_equal(s->move.part.rows,
                                 p->operands[s->move.operand].extent.region.rows);
            ends_us[queue][p->taken[queue] + 1] =
                start_us +
                (queue == QUEUE_RUN
                     ? problem_flops(&(problem){.whole = s->run.primitive}) / roomy.flops_per_us
                     : 8.0 * (double)(s->move.part.rows * s->move.part.cols) /
                           roomy.copy_bytes_per_us);
            plan_take(p, queue);
        }
    }
    return ends_us[QUEUE_DOWN][p->taken[QUEUE_DOWN]];
}

/* docs/performance.md defines the schedule bound. */
static void a_square_gemm_moves_whole_columns_and_comes_close_to_the_schedule_bound(void **state)
{
    static plan p;
    static char addresses[MAX_OPERANDS];
    for (int64_t n = 4096; n <= 16384; n *= 2) {
        call c = gemm_of(n, n, n, TRANS_NONE);
        c.type = TYPE_F64;
        c.scalars[SCALAR_ALPHA].re = 1;
        c.params[PARAM_LAYOUT] = LAYOUT_COL;
        for (int i = 0; i < MAX_OPERANDS; i++)
            c.operands[i] = operand_at(addresses + i, n);
        make_plan(&p, &c, (const bool[MAX_OPERANDS]){false}, roomy);
        const double up_us = 16.0 * (double)(n * n) / roomy.copy_bytes_per_us;
        const double run_us = 2.0 * (double)(n * n * n) / roomy.flops_per_us;
        assert_true(up_us < 2 * run_us);
        assert_true(simulated_us(&p) < 1.15 * (run_us + up_us * up_us / (4 * run_us)));
    }
}

static void a_deep_gemm_streams_along_k(void **state)
{
    int64_t workspace_bytes;
    const traffic t = dgemm_traffic(200, 200, 1000000, false, roomy, &workspace_bytes);
    assert_true(t.steps[QUEUE_RUN] >= 8);
    assert_int_equal(t.bytes[QUEUE_UP][0], 200 * INT64_C(1000000) * 8);
    assert_int_equal(t.steps[QUEUE_DOWN], 1);
    assert_true(workspace_bytes < t.bytes[QUEUE_UP][0] / 2);
}

static void a_capped_gemm_repeats_few_uploads(void **state)
{
    plan_limits capped = roomy;
    capped.budget_bytes = 2 * GIB;
    int64_t workspace_bytes;
    const traffic t = dgemm_traffic(16384, 16384, 16384, false, capped, &workspace_bytes);
    assert_true(t.bytes[QUEUE_UP][0] + t.bytes[QUEUE_UP][1] <= 4 * GIB * 2);
}

static void a_resident_gemm_is_one_primitive_unless_it_is_very_long(void **state)
{
    int64_t workspace_bytes;
    traffic t = dgemm_traffic(16384, 16384, 16384, true, roomy, &workspace_bytes);
    assert_int_equal(t.steps[QUEUE_RUN], 1);
    assert_int_equal(t.steps[QUEUE_UP] + t.steps[QUEUE_DOWN] + workspace_bytes, 0);
    t = dgemm_traffic(60000, 60000, 60000, true, roomy, &workspace_bytes);
    assert_true(t.largest_launch_flops <= (double)roomy.max_launch_flops);
}

static void slices_are_short_but_fill_the_device(void **state)
{
    static const struct {
        int64_t m, n, k;
        double flops;
    } cases[] = {{16384, 16384, 16384, 1.1e11},
                 {16384, 16384, 16384, 5e9},
                 {300, 1000000, 784, 1.1e11},
                 {256, 256, 50000000, 1.1e11}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        static char origin;
        const primitive whole = {.op = OP_GEMM,
                                 .type = TYPE_F64,
                                 .m = cases[i].m,
                                 .n = cases[i].n,
                                 .k = cases[i].k,
                                 .batch = 1,
                                 .arrays = {&origin, &origin, &origin}};
        slice_position at = {0};
        double total = 0, count = 0;
        do {
            const primitive slice =
                slice_next(&whole, (slice_limits){cases[i].flops, 256, MAX_PRIMITIVE_EXTENT}, &at);
            const double flops = problem_flops(&(problem){.whole = slice});
            assert_true(flops < 1.6 * cases[i].flops);
            assert_true(slice.m * slice.n >= min64(whole.m * whole.n, 1 << 20));
            total += flops;
            count++;
        } while (!slice_is_last(&whole, &at));
        assert_true(total == problem_flops(&(problem){.whole = whole}));
        assert_true(count < 2 * total / cases[i].flops);
    }
}

static void a_huge_n_with_zero_increments_makes_short_launches(void **state)
{
    static plan p;
    const call c = {FAMILY_AXPY,
                    TYPE_F32,
                    {[PARAM_N] = MAX_SIZE},
                    {{1, 0}},
                    {{.kind = OPERAND_STAGED}, {.kind = OPERAND_STAGED}}};
    make_plan(&p, &c, (const bool[MAX_OPERANDS]){true, true, true}, roomy);
    const step *first = plan_peek(&p, QUEUE_RUN);
    require(first, "there is no step");
    assert_in_range(first->run.primitive.n, 1, 1 << 20);
}

int main(void)
{
    if (!direct_open())
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plans_give_the_reference_result_in_any_legal_order),
        cmocka_unit_test(the_cpu_back_end_reads_nothing_past_a_strided_vector),
        cmocka_unit_test(a_gemm_that_fits_moves_everything_once_and_overlaps),
        cmocka_unit_test(an_input_that_is_given_twice_travels_and_is_stored_once),
        cmocka_unit_test(every_level_3_family_moves_only_what_it_must_and_overlaps),
        cmocka_unit_test(a_tall_solve_starts_before_its_triangle_is_up),
        cmocka_unit_test(panels_follow_the_ratio_of_copying_to_arithmetic),
        cmocka_unit_test(a_quaternion_product_has_the_panels_of_its_real_products),
        cmocka_unit_test(a_deep_gemm_streams_along_k),
        cmocka_unit_test(a_capped_gemm_repeats_few_uploads),
        cmocka_unit_test(a_resident_gemm_is_one_primitive_unless_it_is_very_long),
        cmocka_unit_test(slices_are_short_but_fill_the_device),
        cmocka_unit_test(a_square_gemm_moves_whole_columns_and_comes_close_to_the_schedule_bound),
        cmocka_unit_test(a_huge_n_with_zero_increments_makes_short_launches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
