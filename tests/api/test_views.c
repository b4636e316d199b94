/* The routines on views stay inside them, whatever their strides and indices, and refuse the rest.
 * The tests of the Python package compare their values with the array API's reference. */
#include "tests/support/daemon.h"

#include "protocol/wire/ring.h"
#include "tests/support/invoke.h"
#include "tests/support/random_call.h"

#include <math.h>

enum { GUARD_BYTES = 32, GUARD = 0xa5 };

/* A copy of one operand on the host, with guards around it, and the same on the device. */
typedef struct {
    char *host, *device;
    int64_t bytes, element_bytes;
} mirror;

static bool is_indexed(const call *c, int index)
{
    return index == (c->family == FAMILY_GATHER ? 0 : c->family == FAMILY_SCATTER ? 2 : -1);
}

static int64_t size_along(const call *c, int index, int axis)
{
    return c->family == FAMILY_REDUCE && index == 2 && axis == 2 ? 1 : c->params[PARAM_M + axis];
}

static int64_t element_count(const call *c, int index)
{
    return size_along(c, index, 0) * size_along(c, index, 1) * size_along(c, index, 2);
}

static int64_t reach(int64_t at, int64_t size, int64_t stride)
{
    return stride < 0 ? (at - (size - 1)) * stride : at * stride;
}

/* Finds the element with this number, counted along the last axis first. */
static char *element_at(const call *c, const mirror *arrays, int index, int64_t number,
                        int64_t steps)
{
    int64_t at =
        is_indexed(c, index) ? reach(steps, c->params[PARAM_LENGTH], c->params[PARAM_STEP]) : 0;
    for (int axis = VIEW_AXES - 1; axis >= 0; axis--) {
        const int64_t size = size_along(c, index, axis);
        at += reach(number % size, size, c->operands[index].view_strides[axis]);
        number /= size;
    }
    return arrays[index].host + GUARD_BYTES + at * arrays[index].element_bytes;
}

static void allocate(const call *c, mirror *arrays)
{
    footprint f;
    assert_int_equal(validate_call(c, &f, &(failure){0}), STATUS_OK);
    for (int i = 0; i < RECORD_ARRAYS; i++) {
        const int64_t bytes = i < f.count ? region_span_bytes(&f.operands[i].region) : 0;
        arrays[i] = (mirror){.bytes = bytes + 2 * (int64_t)GUARD_BYTES,
                             .element_bytes = bytes ? f.operands[i].region.element_bytes : 0};
        arrays[i].host = memset(must_calloc(arrays[i].bytes, 1), GUARD, (size_t)arrays[i].bytes);
    }
}

/* Runs the call on the arrays, and leaves what the device then holds in new ones. */
static void run(call c, mirror *arrays, mirror *after)
{
    for (int i = 0; i < RECORD_ARRAYS; i++) {
        mirror *m = &arrays[i];
        assert_ok(gpublas_device_alloc(common, m->bytes, (void **)&m->device));
        assert_ok(gpublas_memcpy(common, m->device, m->host, m->bytes));
        c.operands[i].pointer = m->element_bytes ? m->device + GUARD_BYTES : NULL;
    }
    assert_ok(invoke_gpublas(common, &c));
    for (int i = 0; i < RECORD_ARRAYS; i++) {
        after[i] = arrays[i];
        after[i].host = must_calloc(arrays[i].bytes, 1);
        assert_ok(gpublas_memcpy(common, after[i].host, after[i].device, after[i].bytes));
        assert_ok(gpublas_free(common, after[i].device));
    }
}

static void release(mirror *arrays)
{
    for (int i = 0; i < RECORD_ARRAYS; i++)
        free(arrays[i].host);
}

static void require_same(const call *c, const mirror *got, const mirror *wanted)
{
    for (int i = 0; i < RECORD_ARRAYS; i++)
        require(memcmp(got[i].host, wanted[i].host, (size_t)got[i].bytes) == 0,
                "%s, function %d, type %d: array %d differs", call_name(c),
                (int)c->params[PARAM_FUNCTION], (int)c->params[PARAM_TYPE_A], i);
}

/* Sums and products of ones and twos are exact in any order. */
static void randomise_inputs(rng *gen, const call *c, const mirror *arrays)
{
    for (int i = 0; i < RECORD_ARRAYS; i++) {
        const int64_t bytes = arrays[i].element_bytes;
        if (bytes == 0 || call_family(c)->arrays[i].role != ROLE_INPUT)
            continue;
        for (char *at = arrays[i].host + GUARD_BYTES;
             at < arrays[i].host + arrays[i].bytes - GUARD_BYTES; at += bytes) {
            const bool is_float = !type_is_integer(call_array_type(c, i));
            const int64_t value = rng_between(gen, is_float, 2);
            memcpy(at, &value, (size_t)min64(bytes, sizeof value));
            if (is_float)
                scalar_store(at, call_array_type(c, i), (scalar){(double)value, 0});
        }
    }
}

static void copy_elements(int index, const call *to_call, const mirror *to, const call *from_call,
                          const mirror *from)
{
    for (int64_t n = 0; to[index].element_bytes && n < element_count(to_call, index); n++)
        memcpy(element_at(to_call, to, index, n, 0), element_at(from_call, from, index, n, 0),
               (size_t)to[index].element_bytes);
}

static call random_view_call(rng *gen, family_id family)
{
    const test_case_shape shape = {.least_size = !rng_one_in(gen, 8), .most_size = 12};
    return random_call(gen, family, TYPE_F64, shape);
}

static void any_strides_give_what_dense_ones_give_and_touch_nothing_else(void **state)
{
    static const family_id tried[] = {FAMILY_MAP,   FAMILY_MAP,    FAMILY_MAP,  FAMILY_CAST,
                                      FAMILY_WHERE, FAMILY_REDUCE, FAMILY_SCAN, FAMILY_ARGSORT};
    rng gen = rng_new(1);
    for (int round = 0; round < 800; round++) {
        const call strided = random_view_call(&gen, tried[round % COUNT_OF(tried)]);
        call dense = strided;
        mirror arrays[RECORD_ARRAYS], packed[RECORD_ARRAYS], got[RECORD_ARRAYS],
            wanted[RECORD_ARRAYS];
        for (int i = 0; i < RECORD_ARRAYS; i++) {
            int64_t *strides = dense.operands[i].view_strides;
            strides[2] = 1;
            strides[1] = size_along(&dense, i, 2);
            strides[0] = strides[1] * size_along(&dense, i, 1);
        }
        allocate(&strided, arrays);
        allocate(&dense, packed);
        randomise_inputs(&gen, &strided, arrays);
        for (int i = 0; i < RECORD_ARRAYS; i++)
            copy_elements(i, &dense, packed, &strided, arrays);
        run(strided, arrays, got);
        run(dense, packed, wanted);
        copy_elements(family_operand_count(call_family(&dense)) - 1, &strided, arrays, &dense,
                      wanted);
        require_same(&strided, got, arrays);
        release(arrays);
        release(packed);
        release(got);
        release(wanted);
    }
}

/* Does on the host what gather or scatter must do. */
static void model_indexed(const call *c, const mirror *arrays)
{
    const int64_t length = c->params[PARAM_LENGTH];
    const size_t bytes = (size_t)type_bytes(call_array_type(c, 0));
    for (int64_t n = 0; n < element_count(c, 1); n++) {
        int64_t index;
        memcpy(&index, element_at(c, arrays, 1, n, 0), sizeof index);
        if (index >= -length && index < length) {
            index += index < 0 ? length : 0;
            memcpy(element_at(c, arrays, 2, n, index), element_at(c, arrays, 0, n, index), bytes);
            continue;
        }
        memcpy(arrays[3].host + GUARD_BYTES, &(int64_t){1}, sizeof index);
        if (c->family == FAMILY_GATHER)
            memset(element_at(c, arrays, 2, n, 0), 0, bytes);
    }
}

static void an_index_out_of_range_is_reported_and_reaches_no_memory(void **state)
{
    rng gen = rng_new(2);
    for (int round = 0; round < 300; round++) {
        call c = random_view_call(&gen, round % 2 ? FAMILY_GATHER : FAMILY_SCATTER);
        const int64_t length = c.params[PARAM_LENGTH];
        const int64_t wild[] = {length, -length - 1, INT64_MAX, INT64_MIN, INT64_C(1) << 32};
        c.params[PARAM_STEP] *= rng_one_in(&gen, 2) ? -1 : 1;
        if (call_array_type(&c, 0) == TYPE_BOOL)
            c.params[PARAM_TYPE_A] = GPUBLAS_U8;
        /* Two elements may go to one place, so all that are scattered are the same. */
        if (c.family == FAMILY_SCATTER)
            memset(c.operands[0].view_strides, 0, sizeof c.operands[0].view_strides);
        mirror arrays[RECORD_ARRAYS], got[RECORD_ARRAYS];
        allocate(&c, arrays);
        randomise_inputs(&gen, &c, arrays);
        for (int64_t n = 0; n < element_count(&c, 1); n++) {
            const int64_t index = round % 3 && rng_one_in(&gen, 9)
                                      ? wild[rng_between(&gen, 0, COUNT_OF(wild) - 1)]
                                      : rng_between(&gen, -length, length - 1);
            memcpy(element_at(&c, arrays, 1, n, 0), &index, sizeof index);
        }
        run(c, arrays, got);
        model_indexed(&c, arrays);
        require_same(&c, got, arrays);
        release(arrays);
        release(got);
    }
}

static gpublas_status add(int64_t n, const void *a, int64_t inca, const void *b, void *c,
                          int64_t incc)
{
    return gpublas_map(common, GPUBLAS_MAP_ADD, GPUBLAS_F64, 1, 1, n, a, 0, 0, inca, b, 0, 0, 1, c,
                       0, 0, incc, 10, 0, 0);
}

static void a_null_input_is_the_constant_and_an_output_may_be_its_input(void **state)
{
    double *x = resident_doubles(common, 3, 1), got[3];
    for (int round = 0; round < 3; round++) {
        assert_ok(add(3, x, 1, NULL, x, 1));
        assert_ok(add(3, x, 1, x, x, 1));
        assert_ok(add(2, NULL, 1, x, x, 1));
    }
    assert_ok(gpublas_memcpy(common, got, x, sizeof got));
    assert_doubles(got, 218, 218, 148);
}

enum { VECTORS = 4, LONGEST = 4200, MODULUS = 101 };

/* A connection's resident vectors, and what they must hold. The values stay whole numbers. */
typedef struct {
    gpublas_handle handle;
    double *resident, model[VECTORS][LONGEST];
} vectors;

/* Queues four calls, each of which needs the last. Some are too long to count as small, and a
 * product sometimes comes between them. */
static void queue_dependent_calls(vectors *v, rng *gen)
{
    gpublas_handle queue = gpublas_async(v->handle);
    const int64_t n = rng_between(gen, 1, rng_one_in(gen, 2) ? 40 : LONGEST);
    const int64_t from = rng_between(gen, 0, VECTORS - 1), to = (from + 1) % VECTORS,
                  total = (from + 2) % VECTORS;
    double *a = v->resident + from * LONGEST, *c = v->resident + to * LONGEST,
           *sum = v->resident + total * LONGEST;
    if (n <= 40 && rng_one_in(gen, 4))
        assert_ok(gpublas_dgemv(queue, GPUBLAS_COL_MAJOR, GPUBLAS_NO_TRANS, 1, n, 1, a, 1, c, 1, 0,
                                sum, 1));
    else
        assert_ok(gpublas_reduce(queue, GPUBLAS_REDUCE_DOT, GPUBLAS_F64, 1, 1, n, a, 0, 0, 1, c, 0,
                                 0, 1, sum, 0, 0));
    assert_ok(gpublas_map(queue, GPUBLAS_MAP_ADD, GPUBLAS_F64, 1, 1, n, a, 0, 0, -1, sum, 0, 0, 0,
                          c, 0, 0, 1, 0, 0, 0));
    assert_ok(gpublas_map(queue, GPUBLAS_MAP_REMAINDER, GPUBLAS_F64, 1, 1, n, c, 0, 0, 1, NULL, 0,
                          0, 0, c, 0, 0, 1, MODULUS, 0, 0));
    double dot = 0;
    for (int64_t i = 0; i < n; i++)
        dot += v->model[from][i] * v->model[to][i];
    v->model[total][0] = dot;
    for (int64_t i = 0; i < n; i++)
        v->model[to][i] = fmod(v->model[from][n - 1 - i] + dot, MODULUS);
    assert_ok(gpublas_map(queue, GPUBLAS_MAP_REMAINDER, GPUBLAS_F64, 1, 1, 1, sum, 0, 0, 1, NULL, 0,
                          0, 0, sum, 0, 0, 1, MODULUS, 0, 0));
    v->model[total][0] = fmod(dot, MODULUS);
}

static void check_dependent_calls(const test_daemon *d, int rounds, bool holds)
{
    static vectors all[9];
    static double got[VECTORS][LONGEST];
    rng gen = rng_new(3);
    for (vectors *v = all; v < all + COUNT_OF(all); v++) {
        for (int i = 0; i < VECTORS * LONGEST; i++)
            v->model[i / LONGEST][i % LONGEST] = (double)rng_between(&gen, 0, MODULUS - 1);
        v->handle = daemon_connect(d);
        assert_ok(gpublas_device_alloc(v->handle, sizeof got, (void **)&v->resident));
        assert_ok(gpublas_memcpy(v->handle, v->resident, v->model, sizeof got));
    }
    daemon_set_fault(d, "hold", holds);
    for (int step = 0; step < rounds * COUNT_OF(all); step++)
        queue_dependent_calls(&all[step % COUNT_OF(all)], &gen);
    daemon_set_fault(d, "hold", false);
    for (vectors *v = all; v < all + COUNT_OF(all); v++) {
        assert_ok(gpublas_memcpy(v->handle, got, v->resident, sizeof got));
        assert_memory_equal(got, v->model, sizeof got);
        assert_ok(gpublas_close(v->handle));
    }
}

static void calls_on_short_vectors_keep_their_order(void **state)
{
    check_dependent_calls(&common_daemon, 200, false);
}

/* Without chains, each of the nine connections could put two calls in a batch at most. */
static void calls_on_short_vectors_share_a_batch_though_they_depend_on_each_other(void **state)
{
    test_daemon d = daemon_start_faulty();
    check_dependent_calls(&d, 20, true);
    assert_true(daemon_largest_batch(&d) > 18);
    daemon_stop(&d);
}

static void a_view_that_could_reach_other_memory_is_refused(void **state)
{
    double *x = resident_doubles(common, 8, 1), *y = resident_doubles(common, 8, 2), host[8] = {0};
    const int64_t huge = INT64_C(1) << 40;
    assert_fails(add(9, x, 1, NULL, y, 1), GPUBLAS_ERR_POINTER, "map: a is out of range");
    assert_fails(add(5, x, -2, NULL, y, 1), GPUBLAS_ERR_POINTER, "a is out of range");
    assert_fails(add(2, x, INT64_MIN, NULL, y, 1), GPUBLAS_ERR_LIMIT, "a spans more than");
    assert_fails(add(2, x, 1, NULL, y, 0), GPUBLAS_ERR_ARGUMENT, "make its axes overlap");
    assert_fails(add(2, x, 1, NULL, NULL, 1), GPUBLAS_ERR_ARGUMENT, "c is NULL");
    assert_fails(add(4, x, 1, NULL, x + 1, 1), GPUBLAS_ERR_OVERLAP, "c overlaps a");
    assert_fails(add(4, x, -1, NULL, x, 1), GPUBLAS_ERR_OVERLAP, "c overlaps a");
    assert_fails(add(8, host, 1, NULL, y, 1), GPUBLAS_ERR_POINTER, "a must be resident");
    assert_fails(add(8, shared_doubles(common, 8, 0), 1, NULL, y, 1), GPUBLAS_ERR_POINTER,
                 "a must be resident");
    assert_fails(add(2, (char *)x + 4, 1, NULL, y, 1), GPUBLAS_ERR_POINTER, "aligned");
    assert_fails(gpublas_gather(common, GPUBLAS_F64, 1, 1, 1, 9, 1, x, 0, 0, 0, (int64_t *)y + 1, 0,
                                0, 0, y, 0, 0, 0, NULL),
                 GPUBLAS_ERR_POINTER, "gather: a is out of range");
    assert_fails(gpublas_reduce(common, GPUBLAS_REDUCE_SUM, GPUBLAS_F64, 1, 1, huge, x, 0, 0, 0,
                                NULL, 0, 0, 0, y, 0, 0),
                 GPUBLAS_ERR_LIMIT, "for a stride of 0");
    assert_fails(gpublas_reduce(common, GPUBLAS_REDUCE_MAX, GPUBLAS_F64, 1, 1, 0, x, 0, 0, 1, NULL,
                                0, 0, 0, y, 0, 0),
                 GPUBLAS_ERR_ARGUMENT, "there is no max of nothing");
    assert_fails(gpublas_argsort(common, GPUBLAS_ASCENDING, GPUBLAS_C64, 1, 1, 2, x, 0, 0, 1,
                                 (int64_t *)y, 0, 0, 1),
                 GPUBLAS_ERR_ARGUMENT, "an order is not defined for c64");
    assert_fails(gpublas_cast(common, GPUBLAS_F16, GPUBLAS_F64, 1, 1, 1, x, 0, 0, 0, y, 0, 0, 0),
                 GPUBLAS_ERR_ARGUMENT, "type_a is 207");
    assert_ok(gpublas_memcpy(common, host, y, sizeof host));
    assert_all(host, 8, 2);
}

static void a_float_that_fits_no_integer_has_one_result_on_every_device(void **state)
{
    const double given[] = {NAN, INFINITY, -1e30, 0x1p63, -2.9};
    double *x = resident_doubles(common, 5, 0), *y = resident_doubles(common, 5, 0);
    int64_t got[5];
    assert_ok(gpublas_memcpy(common, x, given, sizeof given));
    assert_ok(gpublas_cast(common, GPUBLAS_F64, GPUBLAS_I64, 1, 1, 5, x, 0, 0, 1, y, 0, 0, 1));
    assert_ok(gpublas_memcpy(common, got, y, sizeof got));
    assert_memory_equal(got, ((int64_t[]){0, INT64_MAX, INT64_MIN, INT64_MAX, -2}), sizeof got);
}

static void a_program_of_the_first_release_sees_no_integers_and_no_shape(void **state)
{
    gpublas_matrix m = {sizeof m,       GPUBLAS_I32, GPUBLAS_ROW_MAJOR, 2, 3, 3,
                        GPUBLAS_SHAPED, .axes = 3,   .shape = {1, 2, 4}};
    const void *x = resident_doubles(common, 6, 0), *opened;
    assert_fails(gpublas_publish(common, "a", x, &m), GPUBLAS_ERR_ARGUMENT, "as many elements");
    m.shape[2] = 3;
    assert_ok(gpublas_publish(common, "a", x, &m));
    m.type = GPUBLAS_F64;
    assert_ok(gpublas_publish(common, "b", x, &m));

    gpublas_matrix old = {.size = offsetof(gpublas_matrix, axes), .axes = -1};
    assert_fails(gpublas_open(common, "a", &opened, &old), GPUBLAS_ERR_UNSUPPORTED, "integers");
    assert_ok(gpublas_next_name(common, &old));
    assert_string_equal(old.name, "b");
    assert_true(old.flags == 0 && old.rows == 2 && old.cols == 3 && old.axes == -1);
    m = (gpublas_matrix){.size = sizeof m};
    assert_ok(gpublas_open(common, "a", &opened, &m));
    assert_true(m.type == GPUBLAS_I32 && m.flags == GPUBLAS_SHAPED && m.axes == 3 &&
                m.shape[2] == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_strides_give_what_dense_ones_give_and_touch_nothing_else),
        cmocka_unit_test(an_index_out_of_range_is_reported_and_reaches_no_memory),
        cmocka_unit_test(a_null_input_is_the_constant_and_an_output_may_be_its_input),
        cmocka_unit_test(calls_on_short_vectors_keep_their_order),
        cmocka_unit_test(calls_on_short_vectors_share_a_batch_though_they_depend_on_each_other),
        cmocka_unit_test(a_view_that_could_reach_other_memory_is_refused),
        cmocka_unit_test(a_float_that_fits_no_integer_has_one_result_on_every_device),
        cmocka_unit_test(a_program_of_the_first_release_sees_no_integers_and_no_shape),
    };
    return cmocka_run_group_tests(tests, start_common, stop_common);
}
