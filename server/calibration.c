#include "server/calibration.h"

#include "protocol/backoff.h"

enum {
    WARM_UP_SIZE = 64,
    LARGEST_SIZE = 4096,
    TIMINGS = 3,          /* the first may load a kernel; the best counts */
    LONG_ENOUGH_US = 250, /* for the cost of a launch not to matter */
};

static void finish(device *d, stream *s)
{
    d->backend->mark(s->handle);
    s->marked++;
    while ((s->reached = d->backend->marks_reached(s->handle)) < s->marked &&
           !d->backend->failure())
        backoff_spin(false);
}

static int64_t operands_bytes(element_type type, int64_t size)
{
    return 3 * size * size * type_bytes(type);
}

/* Queues random data for a square product in `memory`. Zeros would multiply faster. */
static primitive prepare_product(device *d, stream *s, element_type type, int64_t size,
                                 char *memory)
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
                   .strides = {size, size, size}};
    for (int i = 0; i < 3; i++)
        p.arrays[i] = memory + i * size * size * type_bytes(type);
    d->backend->run(s->handle, &p);
    p.op = OP_GEMM;
    p.n = size;
    return p;
}

/* The product's first columns, each by itself. A large batch may have a kernel of its own. */
static void warm_up_batch(device *d, stream *s, primitive p, int count)
{
    primitive items[WARM_UP_SIZE];
    p.n = 1;
    for (int i = 0; i < count; i++) {
        items[i] = p;
        items[i].arrays[2] = (char *)p.arrays[2] + i * p.strides[2] * type_bytes(p.type);
    }
    d->backend->run_batch(s->handle, items, count);
    s->marked++;
}

/* Kernels load lazily, and loading one can stall every stream. This also shows early whether the
 * module has code for this GPU at all. */
static void warm_up(device *d, stream *s)
{
    static const primitive_op ops[] = {OP_GEMM, OP_GEMV, OP_AXPY, OP_DOT, OP_NRM2, OP_FILL};
    for (element_type type = TYPE_F32; type <= TYPE_C128; type++) {
        primitive p = prepare_product(d, s, type, WARM_UP_SIZE, d->pockets);
        warm_up_batch(d, s, p, 1);
        warm_up_batch(d, s, p, WARM_UP_SIZE);
        for (int i = 0; i < COUNT_OF(ops); i++) {
            p.op = ops[i];
            d->backend->run(s->handle, &p);
        }
        finish(d, s);
    }
}

static int64_t best_time_us(device *d, stream *s, const primitive *p, const strided_copy *copy)
{
    int64_t best_us = INT64_MAX;
    finish(d, s);
    for (int i = 0; i < TIMINGS; i++) {
        const int64_t start_us = clock_us();
        if (p)
            d->backend->run(s->handle, p);
        else
            d->backend->copy(s->handle, copy);
        finish(d, s);
        best_us = min64(best_us, clock_us() - start_us);
    }
    return max64(best_us, 1);
}

/* 0 if there is no memory for even the smallest product. */
static int64_t measure_flops(device *d, stream *s, element_type type)
{
    int64_t flops = 0, time_us = 0;
    for (int64_t size = 256; size <= LARGEST_SIZE && time_us < LONG_ENOUGH_US; size *= 2) {
        char *memory = d->backend->alloc(operands_bytes(type, size));
        if (!memory)
            break;
        const primitive p = prepare_product(d, s, type, size, memory);
        time_us = best_time_us(d, s, &p, NULL);
        flops = 2 * size * size * size * 1000000 / time_us;
        d->backend->free(memory);
    }
    return flops;
}

static int64_t measure_copy(device *d, stream *s, char *to, char *from)
{
    const int64_t bytes = min64(ALL_BOUNCE_BYTES, ALL_POCKET_BYTES);
    const strided_copy copy = {
        .to.start = to, .from.start = from, .width_bytes = bytes, .height = 1};
    return bytes * 1000000 / best_time_us(d, s, NULL, &copy);
}

bool calibrate(device *d)
{
    for (int i = 0; i < COUNT_OF(d->lanes); i++)
        warm_up(d, d->lanes[i].streams[QUEUE_RUN]);
    stream *const *streams = device_pick_lane(d, CLASS_LONG)->streams;
    d->rates.upload_bytes = measure_copy(d, streams[QUEUE_UP], d->pockets, d->bounce_mapped);
    d->rates.download_bytes = measure_copy(d, streams[QUEUE_DOWN], d->bounce_mapped, d->pockets);
    d->rates.sgemm_flops = measure_flops(d, streams[QUEUE_RUN], TYPE_F32);
    d->rates.dgemm_flops = measure_flops(d, streams[QUEUE_RUN], TYPE_F64);
    d->backend->trim();
    return d->rates.sgemm_flops > 0 && d->rates.dgemm_flops > 0 && !d->backend->failure();
}
