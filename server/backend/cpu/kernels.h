/* Plain C twins of the CUDA back end's kernels: what a vendor's library lacks, or computes unlike
 * the reference. Any thread may call. */
#ifndef SERVER_BACKEND_CPU_KERNELS_H
#define SERVER_BACKEND_CPU_KERNELS_H

#include "server/backend/primitive.h"

void cpu_kernel_run(const primitive *p);

/* Merges a reduction's value for p's elements into its running result. */
void cpu_kernel_fold(const primitive *p, const element *part);

#endif
