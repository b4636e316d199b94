#include "server/backend/cuda/elements.cuh"

namespace
{

/* A reduction is a state type with `none` and `+`. The order in which
 * states are merged depends only on n, so a result is repeatable. */
template <typename State> __device__ State sum_over_block(State mine)
{
    __shared__ State all[BLOCK_THREADS];
    all[threadIdx.x] = mine;
    for (unsigned half = BLOCK_THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            all[threadIdx.x] = mine = mine + all[threadIdx.x + half];
    }
    return mine;
}

template <typename State, typename F> __global__ void reduce_blocks(int64_t n, F of, State *parts)
{
    State sum = State::none();
#pragma unroll 4
    for (int64_t i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < n;
         i += gridDim.x * BLOCK_THREADS)
        sum = sum + of(i);
    sum = sum_over_block(sum);
    if (threadIdx.x == 0)
        parts[blockIdx.x] = sum;
}

template <typename State, typename F>
__global__ void reduce_parts(const State *parts, unsigned count, F finish)
{
    State sum = State::none();
    for (unsigned i = threadIdx.x; i < count; i += BLOCK_THREADS)
        sum = sum + parts[i];
    sum = sum_over_block(sum);
    if (threadIdx.x == 0)
        finish(sum);
}

template <typename State, typename Of, typename Finish>
void reduce(cudaStream_t stream, int64_t n, void *scratch, Of of, Finish finish)
{
    const unsigned blocks =
        min64(divide_up(n, 4 * BLOCK_THREADS), KERNEL_SCRATCH_BYTES / sizeof(State));
    State *const parts = static_cast<State *>(scratch);
    reduce_blocks<<<blocks, BLOCK_THREADS, 0, stream>>>(n, of, parts);
    reduce_parts<<<1, BLOCK_THREADS, 0, stream>>>(parts, blocks, finish);
}

struct leader : iamax_state {
    static __device__ leader none()
    {
        return {{INT64_MAX, -INFINITY}};
    }

    __device__ leader operator+(leader b) const
    {
        return b.magnitude > magnitude || (b.magnitude == magnitude && b.index < index) ? b : *this;
    }
};

/* The reference keeps a NaN that comes first and passes over any other. Ranking the one above and
 * the others below everything does the same in any order of comparison. */
template <typename T> void iamax(cudaStream_t stream, const primitive *p, void *scratch)
{
    const vector<T> x(p, 0, p->n);
    const int64_t first = p->first;
    leader *const result = static_cast<leader *>(p->arrays[2]);
    reduce<leader>(
        stream, p->n, scratch,
        [=] __device__(int64_t i) {
            const double magnitude = fabs(traits<T>::re(x[i])) + fabs(traits<T>::im(x[i]));
            const double if_nan = first + i == 0 ? INFINITY : -INFINITY;
            return leader{{first + i, isnan(magnitude) ? if_nan : magnitude}};
        },
        [=] __device__(leader best) { *result = first > 0 ? *result + best : best; });
}

/* Blue's one-pass norm: small, middling and big values have a sum of squares each, scaled so that
 * none overflows or underflows. cuBLAS's lets an infinity hide a NaN. */
struct squares {
    double small, middling, big;

    static constexpr double SMALL_BELOW = 0x1p-511, SMALL_SCALE = 0x1p537;
    static constexpr double BIG_ABOVE = 0x1p486, BIG_SCALE = 0x1p-538;

    static __device__ squares none()
    {
        return {0, 0, 0};
    }

    static __device__ squares of(double x)
    {
        if (fabs(x) > BIG_ABOVE)
            return {0, 0, (x * BIG_SCALE) * (x * BIG_SCALE)};
        if (fabs(x) < SMALL_BELOW)
            return {(x * SMALL_SCALE) * (x * SMALL_SCALE), 0, 0};
        return {0, x * x, 0};
    }

    __device__ squares operator+(squares b) const
    {
        return {small + b.small, middling + b.middling, big + b.big};
    }
};

__device__ double join_norms(double a, double b)
{
    return isnan(a + b) || a == 0 || b == 0 ? a + b : hypot(a, b);
}

template <typename T> void nrm2(cudaStream_t stream, const primitive *p, void *scratch)
{
    using R = typename traits<T>::real;
    const vector<T> x(p, 0, p->n);
    const bool goes_on = p->first > 0;
    const double alpha = p->alpha.re;
    R *const result = static_cast<R *>(p->arrays[2]);
    reduce<squares>(
        stream, p->n, scratch,
        [=] __device__(int64_t i) {
            const T value = x[i];
            return squares::of(traits<T>::re(value)) + squares::of(traits<T>::im(value));
        },
        [=] __device__(squares sum) {
            const double norm =
                join_norms(join_norms(sqrt(sum.small) / squares::SMALL_SCALE, sqrt(sum.middling)),
                           sqrt(sum.big) / squares::BIG_SCALE);
            *result = static_cast<R>(join_norms(goes_on ? *result : 0, alpha * norm));
        });
}

template <typename T> __global__ void fold_sum(T *result, const T *part, bool goes_on)
{
    *result = goes_on ? *result + *part : *part;
}

} // namespace

void kernel_reduce(cudaStream_t stream, const primitive *p, void *scratch)
{
    with_type(p->type, [=](auto zero) {
        (p->op == OP_NRM2 ? nrm2<decltype(zero)> : iamax<decltype(zero)>)(stream, p, scratch);
    });
}

void kernel_fold(cudaStream_t stream, const primitive *p, const void *part)
{
    with_type(p->op == OP_ASUM ? type_real(p->type) : p->type, [=](auto zero) {
        using T = decltype(zero);
        fold_sum<<<1, 1, 0, stream>>>(static_cast<T *>(p->arrays[2]), static_cast<const T *>(part),
                                      p->first > 0);
    });
}
