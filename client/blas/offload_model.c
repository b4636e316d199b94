#include "client/blas/offload_model.h"

#include <math.h>

/* This is the rate in f64. In f32 it is twice as high. */
#define FASTEST_CORE_FLOPS_PER_S 1e11

#define CALL_S 0.0005
#define COLD_START_S 0.05
/* Copying and arithmetic overlap, except for this share of the shorter one. */
#define UNOVERLAPPED_SHARE 0.25
#define MARGIN 1.2

#define RISKED_SHARE 0.03
#define MAX_RISK_BUDGET_S 1.0
#define MAX_DEFICIT_S 0.25

/* The first calls also start threads and fault in pages, so the CPU's rate is trusted only after
 * this many timings, or after calls so long that this does not matter. */
#define TIMINGS_NEEDED 3
#define SUFFICIENT_TIME_S 0.2

/* The excess decays with each call on the CPU, so a GPU that was slow because it was busy is tried
 * again after some tens of calls. */
#define EXCESS_DECAY 0.95
#define LEARNING_RATE 0.3

const device_rates fastest_gpu = {INT64_C(60000000000),
                                  INT64_C(60000000000),
                                  INT64_C(100000000000000),
                                  INT64_C(100000000000000),
                                  0,
                                  0};

static int class_of(double value, int least_exponent, int step, int count)
{
    return (int)clamp64((ilogb(fmax(value, 1)) - least_exponent) / step, 0, count - 1);
}

static double elements_of(const region *r)
{
    return (double)r->rows * (double)r->cols / (r->only.slope ? 2 : 1);
}

workload workload_of(const call *c, const footprint *f)
{
    workload w = {.is_single = type_is_single(c->type)};
    for (const extent *e = f->operands; e < f->operands + f->count; e++) {
        const double bytes = elements_of(&e->region) * (double)e->region.element_bytes;
        w.up_bytes += e->read * bytes;
        w.down_bytes += e->written * bytes;
    }
    if (!family_is_level_3(c->family) || f->effect != EFFECT_FULL)
        return w;
    const region *output = &f->operands[f->count - 1].region;
    const bool is_triangular = c->family == FAMILY_TRMM || c->family == FAMILY_TRSM;
    const bool has_two_terms = c->family == FAMILY_SYR2K || c->family == FAMILY_HER2K;
    const int64_t depth = c->params[PARAM_SIDE] ? f->operands[0].region.rows : c->params[PARAM_K];
    w.flops = elements_of(output) * (double)depth * (type_is_complex(c->type) ? 4 : 1) *
              (is_triangular   ? 1
               : has_two_terms ? 4
                               : 2);

    w.least_size = is_triangular ? 0 : min64(min64(output->rows, output->cols), depth);

    const int kind = is_triangular ? 2 : output->only.slope != 0;
    w.bucket = (int)c->type * WORK_KINDS + kind;
    w.bucket = w.bucket * SIZE_CLASSES + class_of(w.flops, 24, 2, SIZE_CLASSES);
    w.bucket = w.bucket * SHAPE_CLASSES +
               class_of(w.flops / (w.up_bytes + w.down_bytes), 0, 1, SHAPE_CLASSES);
    return w;
}

static double cpu_s(const offload_model *model, const workload *w)
{
    const bucket_history *seen = &model->buckets[w->bucket];
    const double fastest = FASTEST_CORE_FLOPS_PER_S * model->cores * (w->is_single ? 2 : 1);
    return w->flops / (seen->cpu_confidence >= 1 ? seen->cpu_flops_per_s : fastest);
}

static double modelled_gpu_s(const offload_model *model, const workload *w)
{
    const device_rates *rates = model->gpu.dgemm_flops > 0 ? &model->gpu : &fastest_gpu;
    const bool is_emulated = rates->emulated_from > 0 && w->least_size >= rates->emulated_from;
    const int64_t of_doubles = is_emulated ? rates->emulated_flops : rates->dgemm_flops;
    const double run_s = w->flops / (double)(w->is_single ? rates->sgemm_flops : of_doubles);
    const double bus_s = fmax(w->up_bytes / (double)rates->upload_bytes,
                              w->down_bytes / (double)rates->download_bytes);
    const double copy_s = fmax(bus_s, (w->up_bytes + w->down_bytes) /
                                          (THREAD_COPY_BYTES_PER_S * model->copy_threads));
    return CALL_S + fmax(run_s, copy_s) + UNOVERLAPPED_SHARE * fmin(run_s, copy_s);
}

double offload_model_gain_s(const offload_model *model, const workload *w, bool is_cold)
{
    const double gpu_s = modelled_gpu_s(model, w) * (1 + model->buckets[w->bucket].gpu_excess);
    const double gain_s = cpu_s(model, w) - MARGIN * gpu_s;
    return gain_s > 0 && gain_s + model->risk_budget_s > is_cold * COLD_START_S ? gain_s : 0;
}

static void adjust_risk_budget(offload_model *model, double amount_s)
{
    model->risk_budget_s =
        fmax(-MAX_DEFICIT_S, fmin(model->risk_budget_s + amount_s, MAX_RISK_BUDGET_S));
}

/* A faster timing replaces the known rate at once, and a slower one lowers it gradually. */
void offload_model_learn_cpu(offload_model *model, const workload *w, double elapsed_s)
{
    bucket_history *seen = &model->buckets[w->bucket];
    const double rate = w->flops / fmax(elapsed_s, 1e-6), known = seen->cpu_flops_per_s;
    seen->cpu_flops_per_s = (float)fmax(rate, known + LEARNING_RATE * (rate - known));
    seen->cpu_confidence += (float)(1.0 / TIMINGS_NEEDED + elapsed_s / SUFFICIENT_TIME_S);
    if (seen->gpu_excess > 0)
        seen->gpu_excess *= (float)EXCESS_DECAY;
    adjust_risk_budget(model, RISKED_SHARE * elapsed_s);
}

void offload_model_learn_gpu(offload_model *model, const workload *w, double elapsed_s,
                             bool was_cold)
{
    bucket_history *seen = &model->buckets[w->bucket];
    adjust_risk_budget(model, cpu_s(model, w) - elapsed_s);
    if (!was_cold)
        seen->gpu_excess +=
            (float)(LEARNING_RATE * (elapsed_s / modelled_gpu_s(model, w) - 1 - seen->gpu_excess));
}
