/* The kernels of map, cast, where, gather and scatter. */
#include "server/backend/cuda/launch.cuh"
#include "server/backend/views/map.h"

namespace
{

/* A thread reads this many elements before it writes any, which keeps more loads in flight. */
constexpr int ELEMENTS_AT_ONCE = 4;

/* Where a launch starts along the first two axes. A grid can only be so large along them. */
struct origin {
    int64_t i, j;
};

/* Calls read(i, j, k) for this thread's elements, and write(i, j, k, what was read). The plan has
 * cut the last axis to at most 2^30 elements. A loop over the other axes here would double the
 * registers, and so halve the loads in flight. */
template <int COUNT, typename Read, typename Write>
__device__ void for_own_view_elements(const primitive &p, origin from, Read read, Write write)
{
    const int first = static_cast<int>(blockIdx.x * blockDim.x * COUNT + threadIdx.x);
    const int apart = static_cast<int>(blockDim.x), length = static_cast<int>(p.k);
    const int64_t i = from.i + (blockIdx.z * blockDim.z + threadIdx.z);
    const int64_t j = from.j + (blockIdx.y * blockDim.y + threadIdx.y);
    if (i >= p.m || j >= p.n)
        return;
    decltype(read(i, j, 0)) held[COUNT] = {};
#pragma unroll
    for (int n = 0; n < COUNT; n++)
        if (first + n * apart < length)
            held[n] = read(i, j, first + n * apart);
#pragma unroll
    for (int n = 0; n < COUNT; n++)
        if (first + n * apart < length)
            write(i, j, first + n * apart, held[n]);
}

struct two_numbers {
    number x, y;
};

/* A kernel for one function gives it as FUNCTION. With FROM_CALL, the call chooses it. */
constexpr int FROM_CALL = -1;

template <element_type TYPE, bool COSTLY, int COUNT, int FUNCTION = FROM_CALL, bool BINARY = true>
__global__ void __launch_bounds__(BLOCK_THREADS)
    map(const __grid_constant__ primitive p, origin from)
{
    for_own_view_elements<COUNT>(
        p, from,
        [&](int64_t i, int64_t j, int64_t k) {
            return two_numbers{map_input(&p, 0, i, j, k, TYPE),
                               BINARY ? map_input(&p, 1, i, j, k, TYPE) : number{}};
        },
        [&](int64_t i, int64_t j, int64_t k, const two_numbers &in) {
            const auto function =
                static_cast<map_function>(FUNCTION == FROM_CALL ? p.function : FUNCTION);
            map_output(&p, i, j, k, map_value(function, COSTLY, in.x, in.y, TYPE), TYPE);
        });
}

template <element_type TYPE>
__global__ void __launch_bounds__(BLOCK_THREADS)
    cast(const __grid_constant__ primitive p, origin from)
{
    for_own_view_elements<1>(
        p, from, [&](int64_t i, int64_t j, int64_t k) { return view_load(&p, 0, i, j, k, TYPE); },
        [&](int64_t i, int64_t j, int64_t k, const number &x) {
            cast_output(&p, i, j, k, x, TYPE);
        });
}

/* These three only move elements, so one type stands for all of its size. */
template <element_type TYPE, primitive_op OP>
__global__ void __launch_bounds__(BLOCK_THREADS)
    move_elements(const __grid_constant__ primitive p, origin from)
{
    for_own_view_elements<ELEMENTS_AT_ONCE>(
        p, from,
        [&](int64_t i, int64_t j, int64_t k) {
            return OP == OP_WHERE         ? where_input(&p, i, j, k, TYPE)
                   : OP == OP_VIEW_GATHER ? gather_input(&p, i, j, k, TYPE)
                                          : view_load(&p, 0, i, j, k, TYPE);
        },
        [&](int64_t i, int64_t j, int64_t k, const number &x) {
            if (OP == OP_WHERE)
                view_store(&p, 3, i, j, k, TYPE, x);
            else if (OP == OP_VIEW_GATHER)
                view_store(&p, 2, i, j, k, TYPE, x);
            else
                scatter_output(&p, i, j, k, x, TYPE);
        });
}

/* If an input is transposed, a block covers 8 rows or more, so that it uses whole sectors of it. */
void launch(void (*kernel)(primitive, origin), int count, cudaStream_t stream, const primitive &p)
{
    constexpr int64_t MOST_BLOCKS = 65535, MOST_DEPTH = 64; /* CUDA's limits */
    bool is_transposed = false;
    for (const auto &strides : p.view_strides)
        is_transposed |= p.n >= 8 && llabs(strides[1]) == 1 && llabs(strides[2]) > 1;
    dim3 block;
    block.x = threads_for(divide_up(p.k, count), is_transposed ? 32 : BLOCK_THREADS);
    block.y = threads_for(p.n, BLOCK_THREADS / block.x);
    block.z = threads_for(p.m, min64(BLOCK_THREADS / block.x / block.y, MOST_DEPTH));
    for (int64_t i = 0; i < p.m; i += MOST_BLOCKS * block.z) {
        for (int64_t j = 0; j < p.n; j += MOST_BLOCKS * block.y) {
            const dim3 grid(divide_up(p.k, int64_t{block.x} * count),
                            min64(divide_up(p.n - j, block.y), MOST_BLOCKS),
                            min64(divide_up(p.m - i, block.z), MOST_BLOCKS));
            kernel<<<grid, block, 0, stream>>>(p, {i, j});
        }
    }
}

#define AS_LAUNCH(name, word, traits, ...)                                                   \
    if constexpr (((traits)&IS_COSTLY) && ((traits)&ON_REAL))                                \
        if (p.function == MAP_##name)                                                        \
            launch(map<TYPE, true, ELEMENTS_AT_ONCE, MAP_##name, ((traits)&IS_BINARY) != 0>, \
                   ELEMENTS_AT_ONCE, stream, p);

/* Each costly function of real numbers has a kernel of its own. A common one would need the
 * registers of the costliest, and could keep too few loads in flight. */
template <element_type TYPE> void launch_costly(cudaStream_t stream, const primitive &p)
{
    if constexpr (TYPE == TYPE_F32 || TYPE == TYPE_F64) {
        MAP_FUNCTIONS(AS_LAUNCH)
    } else {
        launch(map<TYPE, true, 1>, 1, stream, p);
    }
}

template <element_type TYPE> void launch_map(cudaStream_t stream, const primitive &p)
{
    /* A complex number is large enough by itself. */
    constexpr int COUNT = TYPE == TYPE_C64 || TYPE == TYPE_C128 ? 1 : ELEMENTS_AT_ONCE;
    if (p.op == OP_CAST)
        launch(cast<TYPE>, 1, stream, p);
    else if (map_traits(static_cast<map_function>(p.function)) & IS_COSTLY)
        launch_costly<TYPE>(stream, p);
    else
        launch(map<TYPE, false, COUNT>, COUNT, stream, p);
}

template <element_type TYPE> void launch_move(cudaStream_t stream, const primitive &p)
{
    launch(p.op == OP_WHERE         ? move_elements<TYPE, OP_WHERE>
           : p.op == OP_VIEW_GATHER ? move_elements<TYPE, OP_VIEW_GATHER>
                                    : move_elements<TYPE, OP_VIEW_SCATTER>,
           ELEMENTS_AT_ONCE, stream, p);
}

} // namespace

void kernel_map_view(cudaStream_t stream, const primitive *p)
{
    if (p->op == OP_MAP || p->op == OP_CAST) {
        with_view_type(p->type, [=](auto type) { launch_map<decltype(type)::value>(stream, *p); });
        return;
    }
    const int64_t bytes = type_bytes(p->type);
    (p->type == TYPE_BOOL ? launch_move<TYPE_BOOL>
     : bytes == 1         ? launch_move<TYPE_U8>
     : bytes == 2         ? launch_move<TYPE_U16>
     : bytes == 4         ? launch_move<TYPE_U32>
     : bytes == 8         ? launch_move<TYPE_U64>
                          : launch_move<TYPE_C128>)(stream, *p);
}
