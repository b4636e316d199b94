/* Runs many maps and reductions of short vectors in one launch. A chain of them, in which each
 * follows the one before, is the work of one block. So the steps of an iterative solver cost one
 * launch between them, and need no more than a barrier to keep their order. */
#include "server/backend/cuda/report.cuh"
#include "server/backend/views/reduce.h"

#include <cub/block/block_reduce.cuh>

namespace
{

constexpr int CHAIN_THREADS = 512;

/* As much of a primitive as these calls need, so that a whole batch fits in a launch's arguments.
 */
struct vector_call {
    void *arrays[3];
    double constant;
    int32_t steps[3], length;
    uint8_t function, type, result_type;
    bool reduces;
};

/* Block b runs the calls from starts[b] up to starts[b + 1]. */
struct chains {
    vector_call calls[MAX_SMALL_VECTORS];
    uint8_t starts[MAX_SMALL_VECTORS + 1];
};

vector_call describe(const primitive &p)
{
    vector_call made = {};
    for (int i = 0; i < 3; i++) {
        made.arrays[i] = p.arrays[i];
        made.steps[i] = static_cast<int32_t>(p.view_strides[i][2]);
    }
    made.constant = p.alpha.re;
    made.length = static_cast<int32_t>(p.k);
    made.function = static_cast<uint8_t>(p.function);
    made.type = static_cast<uint8_t>(p.type);
    made.result_type = static_cast<uint8_t>(p.type_b);
    made.reduces = p.op == OP_REDUCE;
    return made;
}

__device__ __forceinline__ primitive primitive_of(const vector_call &call)
{
    primitive p = {};
#pragma unroll
    for (int i = 0; i < 3; i++) {
        p.arrays[i] = call.arrays[i];
        p.view_strides[i][2] = call.steps[i];
    }
    p.alpha.re = call.constant;
    p.type_b = static_cast<element_type>(call.result_type);
    return p;
}

template <element_type TYPE> __device__ void map_vector(const vector_call &call)
{
    const primitive p = primitive_of(call);
    const auto function = static_cast<map_function>(call.function);
    const bool is_costly = map_traits(function) & IS_COSTLY;
#pragma unroll 1
    for (int k = static_cast<int>(threadIdx.x); k < call.length; k += CHAIN_THREADS) {
        const number x = map_input(&p, 0, 0, 0, k, TYPE), y = map_input(&p, 1, 0, 0, k, TYPE);
        map_output(&p, 0, 0, k, map_value(function, is_costly, x, y, TYPE), TYPE);
    }
}

/* A partial result as the threads pass it to each other. A double holds any float exactly. */
struct real_partial {
    double value;
    int index;
};

template <element_type TYPE> __device__ real_partial packed(const partial &from)
{
    return {number_convert(from.value, TYPE, TYPE_F64).as_double.re, static_cast<int>(from.index)};
}

template <element_type TYPE> __device__ partial unpacked(const real_partial &from)
{
    return {number_convert(number_from_doubles(from.value, 0), TYPE_F64, TYPE), from.index};
}

template <element_type TYPE> __device__ void reduce_vector(const vector_call &call)
{
    using block_reduce = cub::BlockReduce<real_partial, CHAIN_THREADS>;
    __shared__ typename block_reduce::TempStorage storage;
    const primitive p = primitive_of(call);
    const auto which = static_cast<reduction>(call.function);
    const int first = static_cast<int>(threadIdx.x);
    partial own = {};
#pragma unroll 1
    for (int k = first; k < call.length; k += CHAIN_THREADS) {
        const partial next = partial_of_element(&p, which, 0, 0, k, TYPE);
        own = k == first ? next : partial_combine(which, own, next, TYPE);
    }
    const auto combine = [which](const real_partial &x, const real_partial &y) {
        return packed<TYPE>(partial_combine(which, unpacked<TYPE>(x), unpacked<TYPE>(y), TYPE));
    };
    const real_partial all =
        block_reduce(storage).Reduce(packed<TYPE>(own), combine, min(call.length, CHAIN_THREADS));
    if (first == 0)
        reduce_output(&p, which, 0, 0, unpacked<TYPE>(all), TYPE);
}

template <element_type TYPE> __device__ void run_call(const vector_call &call)
{
    if (call.reduces)
        reduce_vector<TYPE>(call);
    else
        map_vector<TYPE>(call);
}

__global__ void __launch_bounds__(CHAIN_THREADS, 2)
    run_chains(const __grid_constant__ chains all, const batch_report to)
{
    for (int i = all.starts[blockIdx.x]; i < all.starts[blockIdx.x + 1]; i++) {
        if (all.calls[i].type == TYPE_F32)
            run_call<TYPE_F32>(all.calls[i]);
        else
            run_call<TYPE_F64>(all.calls[i]);
        __syncthreads();
    }
    report_end(to);
}

} // namespace

void kernel_small_vectors(cudaStream_t stream, const primitive *items, int count, batch_report to)
{
    static_assert(sizeof(chains) + sizeof to <= 4096, "CUDA's limit on a kernel's arguments");
    chains all;
    uint8_t found = 0, blocks = 0;
    for (const primitive *p = items; p < items + count; p++) {
        if (!primitive_is_small_vector(p))
            continue;
        if (found == 0 || !p->follows)
            all.starts[blocks++] = found;
        all.calls[found++] = describe(*p);
    }
    all.starts[blocks] = found;
    run_chains<<<blocks, CHAIN_THREADS, 0, stream>>>(all, to);
}
