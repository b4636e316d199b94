#include "server/sched/emulation.h"

enum { SMALLEST_SIZE = 512, CLEAR_GAIN_PERCENT = 130 };

void emulation_choose(device_rates *rates, fp64_choice choice, emulation_meter *measure,
                      void *context)
{
    rates->emulated_from = rates->emulated_flops = 0;
    if (choice == FP64_NATIVE)
        return;
    const int64_t fastest = measure(context, EMULATION_MEASURED_SIZE);
    if (choice == FP64_EMULATED)
        rates->emulated_from = fastest > 0;
    for (int64_t size = EMULATION_MEASURED_SIZE; choice == FP64_AUTO && size >= SMALLEST_SIZE;
         size /= 2) {
        const int64_t flops = size == EMULATION_MEASURED_SIZE ? fastest : measure(context, size);
        if (flops < rates->dgemm_flops * CLEAR_GAIN_PERCENT / 100)
            break;
        rates->emulated_from = size;
    }
    rates->emulated_flops = rates->emulated_from > 0 ? fastest : 0;
}

bool emulation_suits(const device_rates *rates, const primitive *p)
{
    return rates->emulated_from > 0 && (p->type == TYPE_F64 || p->type == TYPE_C128) &&
           primitive_has(p, TRAIT_LEVEL_3) && p->op != OP_TRSM && p->op != OP_TRMM &&
           p->batch == 1 && min64(min64(p->m, p->n), p->k) >= rates->emulated_from;
}
