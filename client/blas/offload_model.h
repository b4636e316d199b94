/* Predicts whether a level-3 call would be faster through the daemon. It has no side effects beyond
 * the model that it is given, which the caller owns and must lock.
 *
 * The time on each side is estimated from the call's flops and bytes, and corrected by the measured
 * times of similar calls. Until the CPU has been timed, it is assumed to be as fast as any that
 * exists.
 *
 * The first offload after an idle period costs about 50 ms more than the next. A risk budget limits
 * what may be spent on that, and on predictions that prove wrong. The budget is the time that
 * offloading has saved, plus 3% of the time spent on the CPU. For example, a loop of calls that
 * would each gain 5 ms moves to the GPU after 1.5 s on the CPU. */
#ifndef CLIENT_BLAS_OFFLOAD_MODEL_H
#define CLIENT_BLAS_OFFLOAD_MODEL_H

#include "protocol/call/validate.h"
#include "protocol/wire/messages.h"

enum { WORK_KINDS = 3, SIZE_CLASSES = 12, SHAPE_CLASSES = 10 };

/* This is how fast one thread copies to or from the slots. */
#define THREAD_COPY_BYTES_PER_S 4e9

/* These rates stand in for the daemon's until it has been asked. */
extern const device_rates fastest_gpu;

typedef struct {
    double flops, up_bytes, down_bytes;
    int64_t least_size; /* of a product's three, or 0 for another routine */
    bool is_single;
    int bucket; /* Calls in one bucket are assumed to run at the same rates. */
} workload;

typedef struct {
    float cpu_flops_per_s;
    float cpu_confidence; /* The measured rate is used once this reaches 1. */
    float gpu_excess;     /* 0.5 means that offloads take 50% longer than estimated. */
} bucket_history;

/* It starts zeroed, except for `cores` and `copy_threads`. */
typedef struct {
    int cores, copy_threads;
    device_rates gpu; /* all 0 while unknown */
    double risk_budget_s;
    bucket_history buckets[PRECISION_COUNT * WORK_KINDS * SIZE_CLASSES * SHAPE_CLASSES];
} offload_model;

/* The call must be valid. Its flops are 0 unless it is a level-3 call that multiplies something. */
workload workload_of(const call *c, const footprint *f);

/* Returns how many seconds offloading would save, or 0 if it is not worth trying. `is_cold` says
 * that the connection has no slots ready. */
double offload_model_gain_s(const offload_model *model, const workload *w, bool is_cold);

void offload_model_learn_cpu(offload_model *model, const workload *w, double elapsed_s);
void offload_model_learn_gpu(offload_model *model, const workload *w, double elapsed_s,
                             bool was_cold);

#endif
