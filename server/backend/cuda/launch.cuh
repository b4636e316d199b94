/* The helpers that the kernels share, for choosing a type and a launch's shape. */
#ifndef SERVER_BACKEND_CUDA_LAUNCH_CUH
#define SERVER_BACKEND_CUDA_LAUNCH_CUH

#include "server/backend/cuda/kernels.h"

#include <type_traits>

constexpr int BLOCK_THREADS = 256;

/* Calls `body` with a value whose type holds `type` as a constant. It must be one of TYPES. */
template <element_type... TYPES, typename F> void with_one_of(element_type type, F body)
{
    ((type == TYPES ? body(std::integral_constant<element_type, TYPES>{}) : void()), ...);
}

template <typename F> void with_type(element_type type, F body)
{
    with_one_of<TYPE_F32, TYPE_F64, TYPE_C64, TYPE_C128>(type, body);
}

template <typename F> void with_view_type(element_type type, F body)
{
    with_one_of<TYPE_BOOL, TYPE_I8, TYPE_I16, TYPE_I32, TYPE_I64, TYPE_U8, TYPE_U16, TYPE_U32,
                TYPE_U64, TYPE_F32, TYPE_F64, TYPE_C64, TYPE_C128>(type, body);
}

/* Gives the least power of two that is at least `count`, but no more than `most`. */
inline unsigned threads_for(int64_t count, int64_t most)
{
    unsigned threads = 1;
    while (threads < count && 2 * threads <= most)
        threads *= 2;
    return threads;
}

/* Runs body(i, j) on this thread's share of a matrix. A grid of one thread takes it all, in order.
 */
template <typename F> __device__ void for_own_elements(int64_t rows, int64_t cols, F body)
{
#pragma unroll 1 /* unrolling needs a 64-bit division, and each thread has few elements */
    for (int64_t j = int64_t{blockIdx.y} * blockDim.y + threadIdx.y; j < cols;
         j += int64_t{gridDim.y} * blockDim.y)
#pragma unroll 1
        for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < rows;
             i += int64_t{gridDim.x} * blockDim.x)
            body(i, j);
}

struct launch_shape {
    dim3 grid, block;
};

/* The launch for a matrix. Neighbouring threads take neighbouring rows. A block covers 8 columns or
 * more, so that it uses whole sectors of a transposed operand too. */
inline launch_shape shape_for(int64_t rows, int64_t cols)
{
    unsigned width = 1;
    while (width < BLOCK_THREADS && width < rows && (width < 32 || BLOCK_THREADS / width > cols))
        width *= 2;
    const dim3 block(width, BLOCK_THREADS / width);
    const int64_t grid_x = min64(divide_up(rows, block.x), 16384);
    const int64_t grid_y = min64(divide_up(cols, block.y), divide_up(16384, grid_x));
    return {dim3(grid_x, grid_y), block};
}

#endif
