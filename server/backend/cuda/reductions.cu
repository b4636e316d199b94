#include "server/backend/cuda/launch.cuh"
#include "server/backend/elementwise/access.h"

#include <cstdlib>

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
    if (cudaPeekAtLastError() == cudaSuccess) /* a failed launch leaves the result as it was */
        reduce_parts<<<1, BLOCK_THREADS, 0, stream>>>(parts, blocks, finish);
}

struct argmax : argmax_state {
    static __device__ argmax none()
    {
        return {{INT64_MAX, -INFINITY}};
    }

    __device__ argmax operator+(argmax b) const
    {
        return b.score > score || (b.score == score && b.index < index) ? b : *this;
    }
};

/* The reference picks a NaN only if it is the first element. So a NaN there ranks above everything,
 * and any other NaN ranks below everything, which gives the same answer in any order of
 * comparison. */
template <element_type TYPE> void find_argmax(cudaStream_t stream, const primitive p)
{
    argmax *const result = static_cast<argmax *>(p.arrays[2]);
    const bool goes_on = p.first_col > 0;
    reduce<argmax>(
        stream, p.n, p.scratch,
        [=] __device__(int64_t i) {
            const double size = magnitude(vector_load(&p, 0, p.n, i, TYPE), TYPE);
            const double if_nan = p.first_col + i == 0 ? INFINITY : -INFINITY;
            return argmax{{p.first_col + i, isnan(size)        ? if_nan
                                            : p.op == OP_IAMAX ? size
                                                               : -size}};
        },
        [=] __device__(argmax best) { *result = goes_on ? *result + best : best; });
}

struct total {
    double value;

    static __device__ total none()
    {
        return {0};
    }
    __device__ total operator+(total b) const
    {
        return {value + b.value};
    }
};

void dsdot(cudaStream_t stream, const primitive p)
{
    reduce<total>(
        stream, p.n, p.scratch,
        [=] __device__(int64_t i) {
            return total{vector_load(&p, 0, p.n, i, TYPE_F32).re *
                         vector_load(&p, 1, p.n, i, TYPE_F32).re};
        },
        [=] __device__(total sum) {
            auto *state = static_cast<dsdot_state *>(p.arrays[2]);
            state->sum = (p.first_col == 0 ? p.alpha.re : state->sum) + sum.value;
            store_part(state, 0, p.type_b, state->sum);
        });
}

/* This is Blue's one-pass norm. Small, medium and big values each have a sum of squares, scaled so
 * that none overflows or underflows. cuBLAS's own norm lets an infinity hide a NaN. */
struct squares {
    double small, medium, big;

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
        return {small + b.small, medium + b.medium, big + b.big};
    }
};

__device__ double join_norms(double a, double b)
{
    return isnan(a + b) || a == 0 || b == 0 ? a + b : hypotenuse(a, b);
}

template <element_type TYPE> void nrm2(cudaStream_t stream, const primitive p)
{
    reduce<squares>(
        stream, p.n, p.scratch,
        [=] __device__(int64_t i) {
            const scalar value = vector_load(&p, 0, p.n, i, TYPE);
            return squares::of(value.re) + squares::of(value.im);
        },
        [=] __device__(squares sum) {
            const double norm =
                join_norms(join_norms(sqrt(sum.small) / squares::SMALL_SCALE, sqrt(sum.medium)),
                           sqrt(sum.big) / squares::BIG_SCALE);
            const double before = p.first_col > 0 ? load_part(p.arrays[2], 0, TYPE) : 0;
            store_part(p.arrays[2], 0, TYPE, join_norms(before, p.alpha.re * norm));
        });
}

__global__ void fold(void *result, const void *part, element_type type, bool goes_on)
{
    store(result, type, goes_on ? plus(load(result, type), load(part, type)) : load(part, type));
}

} // namespace

void kernel_reduce(cudaStream_t stream, const primitive *p)
{
    with_type(p->type, [=](auto type) {
        constexpr element_type TYPE = decltype(type)::value;
        switch (p->op) {
        case OP_DSDOT:
            return dsdot(stream, *p);
        case OP_NRM2:
            return nrm2<TYPE>(stream, *p);
        case OP_IAMAX:
        case OP_IAMIN:
            return find_argmax<TYPE>(stream, *p);
        case OP_DOT: /* cuBLAS does these three */
        case OP_DOTC:
        case OP_ASUM:
            PLAN_OPS(AS_CASE)
            BLAS_OPS(AS_CASE)
            VIEW_OPS(AS_CASE)
            ELEMENTWISE_OPS(AS_CASE)
            abort();
        }
    });
}

void kernel_fold(cudaStream_t stream, const primitive *p)
{
    fold<<<1, 1, 0, stream>>>(p->arrays[2], p->scratch,
                              p->op == OP_ASUM ? type_real(p->type) : p->type, p->first_col > 0);
}
