/* Sorts all rows at once with CUB's radix sort: first by key, and then by row. Both sorts are
 * stable, so each row ends up in order, and the time does not depend on the rows' length. */
#include "server/backend/cuda/launch.cuh"
#include "server/backend/views/reduce.h"

#include <cub/device/device_radix_sort.cuh>

namespace
{

enum sort_step { MAKE_KEYS, MAKE_ROW_KEYS, DELIVER };

/* The plan has cut the sort to at most 2^30 elements, so a position fits in 32 bits. */
__global__ void prepare_or_deliver(const __grid_constant__ primitive p, sort_step step,
                                   uint64_t *keys, uint32_t *positions)
{
    const uint32_t at = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    const auto length = static_cast<uint32_t>(p.k), columns = static_cast<uint32_t>(p.n);
    if (at >= p.m * p.n * p.k)
        return;
    const uint32_t row = at / length, i = row / columns, j = row % columns, k = at % length;
    if (step == MAKE_KEYS) {
        keys[at] = sort_key(&p, i, j, k);
        positions[at] = at;
    } else if (step == MAKE_ROW_KEYS) {
        keys[at] = positions[at] / length;
    } else {
        view_store(&p, 1, i, j, k, TYPE_I64, number_from_integer(positions[at] % length));
    }
}

} // namespace

cudaError_t kernel_sort_view(cudaStream_t stream, const primitive *p)
{
    const int64_t rows = p->m * p->n, count = rows * p->k;
    char *const workspace = static_cast<char *>(p->arrays[2]), *next = workspace;
    const auto take = [&](int64_t element_bytes) {
        next += round_up(element_bytes * count, 256);
        return static_cast<void *>(next - round_up(element_bytes * count, 256));
    };
    cub::DoubleBuffer<uint64_t> keys;
    cub::DoubleBuffer<uint32_t> positions;
    for (int i = 0; i < 2; i++) {
        keys.d_buffers[i] = static_cast<uint64_t *>(take(sizeof(uint64_t)));
        positions.d_buffers[i] = static_cast<uint32_t *>(take(sizeof(uint32_t)));
    }
    const auto run = [&](sort_step step) {
        prepare_or_deliver<<<divide_up(count, BLOCK_THREADS), BLOCK_THREADS, 0, stream>>>(
            *p, step, keys.Current(), positions.Current());
        return cudaGetLastError();
    };
    /* CUB fails if the rest of the workspace is too small for it. */
    const auto sort = [&](sort_step step, int bits) {
        size_t spare_bytes = workspace + sort_workspace_bytes(count) - next;
        const cudaError_t result = run(step);
        return result != cudaSuccess
                   ? result
                   : cub::DeviceRadixSort::SortPairs(next, spare_bytes, keys, positions,
                                                     static_cast<int>(count), 0, bits, stream);
    };
    cudaError_t result = sort(MAKE_KEYS, 8 * static_cast<int>(type_bytes(p->type)));
    if (result == cudaSuccess && rows > 1)
        result = sort(MAKE_ROW_KEYS, 64 - __builtin_clzll(rows - 1));
    return result == cudaSuccess ? run(DELIVER) : result;
}
