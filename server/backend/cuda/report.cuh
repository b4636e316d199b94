/* How a batch's last kernel tells the host that it has finished, which saves recording and polling
 * an event. */
#ifndef SERVER_BACKEND_CUDA_REPORT_CUH
#define SERVER_BACKEND_CUDA_REPORT_CUH

#include "server/backend/cuda/kernels.h"

#include <cuda/atomic>

/* Every thread of the grid calls this as its last step. */
__device__ inline void report_end(const batch_report &to)
{
    __syncthreads();
    if (threadIdx.x != 0 || !to.mailbox)
        return;
    /* Each block releases its results to the last one, which releases them all to the host. The
     * host may then start a copy of them on another stream, so that release must have system scope.
     */
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> done(*to.blocks_done);
    if (done.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x * gridDim.y - 1) {
        done.store(0, cuda::memory_order_relaxed);
        cuda::atomic_ref<int64_t, cuda::thread_scope_system>(to.mailbox->finished)
            .store(to.sequence, cuda::memory_order_release);
    }
}

#endif
