/* Plain C twins of the CUDA back end's kernels: what a vendor's library lacks, or computes unlike
 * the reference. Level 1 is all here, as memory bounds its speed anyway. Any thread may call. */
#ifndef SERVER_BACKEND_CPU_KERNELS_H
#define SERVER_BACKEND_CPU_KERNELS_H

#include "server/backend/primitive.h"

void cpu_kernel_run(const primitive *p);

#endif
