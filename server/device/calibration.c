#include "server/device/calibration.h"

#include "protocol/os/backoff.h"

enum {
    WARM_UP_SIZE = 64,
    LARGEST_WARM_UP_BATCH = 128,
    LARGEST_SIZE = 4096,
    TIMINGS = 3, /* The first timing may include loading a kernel, so the best of these counts. */
    LONG_ENOUGH_US = 250, /* A product that takes this long hides the cost of its launch. */
};

/* Where the measurements run. After an error, the steps that are left do nothing. */
typedef struct {
    device *device;
    stream *stream;
    failure *error;
} target;

static bool has_failed(const target *t)
{
    return t->error->code != STATUS_OK;
}

static void run(target *t, const primitive *p)
{
    if (!has_failed(t))
        device_run(t->device, t->stream, p, t->error);
}

static void finish(target *t)
{
    backend *b = t->device->backend;
    stream *s = t->stream;
    s->events_recorded++;
    status result = b->ops->record_event(b, s->handle, t->error);
    for (const int64_t start_us = clock_us(); result == STATUS_OK;) {
        result = b->ops->events_done(b, s->handle, &s->events_done, t->error);
        if (s->events_done == s->events_recorded)
            break;
        const struct timespec pause = timespec_from_us(backoff_sleep_us(clock_us() - start_us));
        if (pause.tv_nsec > 0)
            nanosleep(&pause, NULL);
        else
            backoff_spin(false);
    }
}

static int64_t operands_bytes(element_type type, int64_t size)
{
    return 3 * size * size * type_bytes(type);
}

/* Queues random data for a square product in `memory`. Zeros would multiply faster. */
static primitive prepare_product(target *t, element_type type, int64_t size, char *memory)
{
    primitive p = {.op = OP_UNIFORM,
                   .type = type,
                   .type_a = type,
                   .trans_a = TRANS_NONE,
                   .trans_b = TRANS_NONE,
                   .m = size,
                   .n = 3 * size,
                   .k = size,
                   .batch = 1,
                   .alpha = {1, 0},
                   .strides = {size, size, size},
                   .scratch = t->stream->scratch};
    for (int i = 0; i < 3; i++)
        p.arrays[i] = memory + i * size * size * type_bytes(type);
    run(t, &p);
    p.op = OP_GEMM;
    p.n = size;
    return p;
}

/* Runs a batch of `count` cheap products, each with an output of its own. */
static void warm_up_batch(target *t, primitive p, int count)
{
    primitive items[LARGEST_WARM_UP_BATCH];
    p.k = 1;
    for (int i = 0; i < count; i++) {
        items[i] = p;
        items[i].arrays[2] = (char *)p.arrays[2] + i * p.m * p.n * type_bytes(p.type);
    }
    status results[LARGEST_WARM_UP_BATCH];
    if (!has_failed(t)) {
        device_run_batch(t->device, t->stream, items, count, results, t->error);
        t->stream->events_recorded++;
    }
}

/* Kernels load lazily, and loading one can stall every stream. This also shows early whether the
 * module has code for this GPU at all. A batch's kernel may depend on its size but not on its
 * types, so each type's batch has another size. */
static void warm_up(target *t)
{
    static const primitive_op ops[] = {OP_GEMM, OP_GEMV, OP_AXPY, OP_DOT, OP_NRM2, OP_FILL};
    for (element_type type = TYPE_F32; type <= TYPE_C128; type++) {
        primitive p = prepare_product(t, type, WARM_UP_SIZE, t->device->slabs);
        warm_up_batch(t, p, 1);
        warm_up_batch(t, p, LARGEST_WARM_UP_BATCH >> (type - TYPE_F32));
        for (int i = 0; i < COUNT_OF(ops); i++) {
            p.op = ops[i];
            run(t, &p);
        }
        finish(t);
    }
}

static int64_t best_time_us(target *t, const primitive *p, const strided_copy *copy)
{
    int64_t best_us = INT64_MAX;
    finish(t);
    for (int i = 0; i < TIMINGS; i++) {
        const int64_t start_us = clock_us();
        if (p)
            run(t, p);
        else if (!has_failed(t))
            device_copy(t->device, t->stream, copy, t->error);
        finish(t);
        best_us = min64(best_us, clock_us() - start_us);
    }
    return max64(best_us, 1);
}

static int64_t measure_flops(target *t, element_type type)
{
    int64_t flops = 0, time_us = 0;
    for (int64_t size = 256; size <= LARGEST_SIZE && time_us < LONG_ENOUGH_US && !has_failed(t);
         size *= 2) {
        char *memory = device_alloc(t->device, operands_bytes(type, size));
        if (!memory)
            break;
        const primitive p = prepare_product(t, type, size, memory);
        time_us = best_time_us(t, &p, NULL);
        flops = 2 * size * size * size * 1000000 / time_us;
        device_free(t->device, memory, operands_bytes(type, size));
    }
    if (flops == 0 && !has_failed(t))
        failure_set(t->error, STATUS_NO_MEMORY, "", "not enough memory to start");
    return flops;
}

static const primitive emulated_product = {.op = OP_GEMM, .type = TYPE_F64, .is_emulated = true};

/* An error here only means that emulation is not used. A sticky one is found later anyway. */
static int64_t measure_emulated(void *context, int64_t size)
{
    const target *given = context;
    device *d = given->device;
    failure error = {0};
    target t = {d, given->stream, &error};
    if (device_supports(d, &emulated_product, &error) != STATUS_OK)
        return 0;
    primitive p = emulated_product;
    p.m = p.n = p.k = size;
    const int64_t bytes = operands_bytes(TYPE_F64, size) + device_scratch_bytes(d, &p);
    char *memory = device_alloc(d, bytes);
    if (!memory)
        return 0;
    p = prepare_product(&t, TYPE_F64, size, memory);
    p.is_emulated = true;
    p.scratch = memory + operands_bytes(TYPE_F64, size);
    const int64_t time_us = best_time_us(&t, &p, NULL);
    device_free(d, memory, bytes);
    return has_failed(&t) ? 0 : 2 * size * size * size * 1000000 / time_us;
}

static int64_t measure_copy(target *t, char *to, char *from)
{
    const int64_t bytes = min64(ALL_BOUNCE_BYTES, ALL_SLAB_BYTES);
    const strided_copy copy = {
        .to.start = to, .from.start = from, .width_bytes = bytes, .height = 1};
    return bytes * 1000000 / best_time_us(t, NULL, &copy);
}

bool calibrate(device *d, fp64_choice fp64, failure *error)
{
    error->code = STATUS_OK;
    for (int i = 0; d->backend->loads_kernels_lazily && i < STREAM_COUNT; i++)
        if (d->streams[i].queue == QUEUE_RUN)
            warm_up(&(target){d, &d->streams[i], error});
    stream *const *streams = device_pick_lane(d, CLASS_LONG)->streams;
    target up = {d, streams[QUEUE_UP], error}, down = {d, streams[QUEUE_DOWN], error},
           products = {d, streams[QUEUE_RUN], error};
    d->rates.upload_bytes = measure_copy(&up, d->slabs, d->bounce_mapped);
    d->rates.download_bytes = measure_copy(&down, d->bounce_mapped, d->slabs);
    d->rates.sgemm_flops = measure_flops(&products, TYPE_F32);
    d->rates.dgemm_flops = measure_flops(&products, TYPE_F64);
    if (fp64 == FP64_EMULATED && !has_failed(&products))
        device_supports(d, &emulated_product, error);
    if (!has_failed(&products))
        emulation_choose(&d->rates, fp64, measure_emulated, &products);
    if (fp64 == FP64_EMULATED && !has_failed(&products) && d->rates.emulated_from == 0)
        failure_set(error, STATUS_UNSUPPORTED, "",
                    "a trial of --fp64 emulated failed; it needs 2 GiB of free device memory");
    d->backend->ops->trim(d->backend, 0);
    return error->code == STATUS_OK;
}
