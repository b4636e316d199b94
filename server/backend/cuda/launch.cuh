/* What the kernels' launches share. */
#ifndef SERVER_BACKEND_CUDA_LAUNCH_CUH
#define SERVER_BACKEND_CUDA_LAUNCH_CUH

#include "server/backend/cuda/kernels.h"

#include <type_traits>

constexpr int BLOCK_THREADS = 256;

/* Calls `body` with a value whose type holds `type` as a constant. */
template <typename F> void with_type(element_type type, F body)
{
    if (type == TYPE_F32)
        body(std::integral_constant<element_type, TYPE_F32>{});
    else if (type == TYPE_F64)
        body(std::integral_constant<element_type, TYPE_F64>{});
    else if (type == TYPE_C64)
        body(std::integral_constant<element_type, TYPE_C64>{});
    else
        body(std::integral_constant<element_type, TYPE_C128>{});
}

template <typename F> __global__ void each_cell(int64_t rows, int64_t cols, F body)
{
    for (int64_t j = int64_t{blockIdx.y} * blockDim.y + threadIdx.y; j < cols;
         j += int64_t{gridDim.y} * blockDim.y)
        for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < rows;
             i += int64_t{gridDim.x} * blockDim.x)
            body(i, j);
}

/* Runs body(i, j) over a matrix. Neighbouring threads take neighbouring rows. A block covers 8
 * columns or more, so that it uses whole sectors of a transposed operand too. */
template <typename F> void for_each_cell(cudaStream_t stream, int64_t rows, int64_t cols, F body)
{
    unsigned width = 1;
    while (width < BLOCK_THREADS && width < rows && (width < 32 || BLOCK_THREADS / width > cols))
        width *= 2;
    const dim3 block(width, BLOCK_THREADS / width);
    const int64_t grid_x = min64(divide_up(rows, block.x), 16384);
    const int64_t grid_y = min64(divide_up(cols, block.y), divide_up(16384, grid_x));
    each_cell<<<dim3(grid_x, grid_y), block, 0, stream>>>(rows, cols, body);
}

#endif
