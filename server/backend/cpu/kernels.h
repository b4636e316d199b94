/* The cell primitives and the reductions, on the calling thread. That is all of level 1, whose
 * speed memory bounds anyway. */
#ifndef SERVER_BACKEND_CPU_KERNELS_H
#define SERVER_BACKEND_CPU_KERNELS_H

#include "server/backend/primitive.h"

void cpu_kernel_run(const primitive *p);

#endif
