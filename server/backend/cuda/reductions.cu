#include "server/backend/cuda/elements.cuh"

namespace
{

constexpr int MAX_BLOCKS = KERNEL_SCRATCH_BYTES / sizeof(iamax_state);

/* Loses to every element, a NaN included. */
__device__ iamax_state nothing()
{
    return {INT64_MAX, -2};
}

__device__ iamax_state better(iamax_state a, iamax_state b)
{
    return b.magnitude > a.magnitude || (b.magnitude == a.magnitude && b.index < a.index) ? b : a;
}

/* The reference keeps a NaN that comes first and passes over any other. Ranking the one as an
 * infinity and the others below zero does the same in any order of comparison. */
template <typename T> __device__ iamax_state candidate(T x, int64_t index)
{
    const double magnitude = fabs(traits<T>::re(x)) + fabs(traits<T>::im(x));
    return {index, !isnan(magnitude) ? magnitude : index == 0 ? INFINITY : -1};
}

/* Thread 0 gets the block's best. */
__device__ iamax_state best_in_block(iamax_state mine)
{
    __shared__ iamax_state all[BLOCK_THREADS];
    all[threadIdx.x] = mine;
    for (unsigned half = BLOCK_THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            all[threadIdx.x] = mine = better(mine, all[threadIdx.x + half]);
    }
    return mine;
}

template <typename T>
__global__ void iamax_blocks(vector<T> x, int64_t n, int64_t first, iamax_state *winners)
{
    iamax_state best = nothing();
#pragma unroll 4
    for (int64_t i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < n;
         i += gridDim.x * BLOCK_THREADS)
        best = better(best, candidate(x[i], first + i));
    best = best_in_block(best);
    if (threadIdx.x == 0)
        winners[blockIdx.x] = best;
}

__global__ void iamax_finish(const iamax_state *winners, unsigned count, bool goes_on,
                             iamax_state *result)
{
    iamax_state best = nothing();
    for (unsigned i = threadIdx.x; i < count; i += BLOCK_THREADS)
        best = better(best, winners[i]);
    best = best_in_block(best);
    if (threadIdx.x == 0)
        *result = goes_on ? better(*result, best) : best;
}

template <typename T> __global__ void fold_sum(T *result, const T *part, bool goes_on)
{
    *result = goes_on ? *result + *part : *part;
}

template <typename R>
__global__ void fold_norm(R *result, const R *part, double alpha, bool goes_on)
{
    const double old = goes_on ? *result : 0, value = alpha * *part;
    /* hypot lets an infinity hide a NaN. */
    *result = static_cast<R>(isnan(old + value) ? old + value : hypot(old, value));
}

} // namespace

void kernel_iamax(cudaStream_t stream, const primitive *p, void *scratch)
{
    const unsigned blocks = min64(divide_up(p->n, 4 * BLOCK_THREADS), MAX_BLOCKS);
    auto *winners = static_cast<iamax_state *>(scratch);
    with_type(p->type, [=](auto zero) {
        iamax_blocks<<<blocks, BLOCK_THREADS, 0, stream>>>(vector<decltype(zero)>(p, 0, p->n), p->n,
                                                           p->first, winners);
    });
    iamax_finish<<<1, BLOCK_THREADS, 0, stream>>>(winners, blocks, p->first > 0,
                                                  static_cast<iamax_state *>(p->arrays[2]));
}

void kernel_fold(cudaStream_t stream, const primitive *p, const void *part)
{
    with_type(p->op == OP_ASUM ? type_real(p->type) : p->type, [=](auto zero) {
        using T = decltype(zero);
        using R = typename traits<T>::real;
        if (p->op == OP_NRM2)
            fold_norm<<<1, 1, 0, stream>>>(static_cast<R *>(p->arrays[2]),
                                           static_cast<const R *>(part), p->alpha.re, p->first > 0);
        else
            fold_sum<<<1, 1, 0, stream>>>(static_cast<T *>(p->arrays[2]),
                                          static_cast<const T *>(part), p->first > 0);
    });
}
