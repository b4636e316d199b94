/* Decides which products of doubles are emulated with integers. Most workstation cards are far
 * faster at that than at doubles, but only on large tiles. The functions use only their arguments.
 */
#ifndef SERVER_SCHED_EMULATION_H
#define SERVER_SCHED_EMULATION_H

#include "protocol/wire/reports.h"
#include "server/backend/primitive.h"

typedef enum { FP64_AUTO, FP64_NATIVE, FP64_EMULATED } fp64_choice;

enum {
    EMULATION_MEASURED_SIZE = 4096,
    /* No emulated launch has a larger size. That bounds its scratch, and keeps it from the 2^31
     * outputs at which cuBLAS's emulated zgemm overflows before CUDA 13.2. */
    EMULATION_LARGEST_SIZE = 8192,
};

/* Gives the rate of an emulated square product of this size, or 0 if it cannot run. */
typedef int64_t emulation_meter(void *context, int64_t size);

/* Sets the two rates that concern emulation, given the native one. It measures smaller and smaller
 * sizes for as long as emulation is clearly faster. */
void emulation_choose(device_rates *rates, fp64_choice choice, emulation_meter *measure,
                      void *context);

/* Whether emulation pays for a gemm of these sizes, or for a routine such as syrk that is made of
 * them. */
bool emulation_suits(const device_rates *rates, const primitive *p);

#endif
