/* The kernels of reduce and scan. Neither uses atomics, so a call gives the same bits each time. */
#include "server/backend/cuda/launch.cuh"
#include "server/backend/views/reduce.h"

#include <cub/block/block_scan.cuh>

namespace
{

/* This many blocks fill a large GPU. With fewer rows, the last axis is split into parts. */
constexpr int64_t ENOUGH_BLOCKS = 2048;
constexpr int ELEMENTS_AT_ONCE = 4;

/* Whether a row's neighbour is closer in memory than its own next element. */
bool rows_interleave(const primitive &p)
{
    const int64_t across = llabs(p.view_strides[0][1]), along = llabs(p.view_strides[0][2]);
    return p.n > 1 && across != 0 && across < along;
}

/* A partial result as it is kept in memory, in the widest type of its kind. */
struct kept_partial {
    alignas(16) char value[16];
    int64_t index;
};

__device__ element_type widest(element_type type)
{
    return type_is_integer(type) ? TYPE_U64 : type;
}

template <element_type TYPE> __device__ void keep(kept_partial &to, const partial &from)
{
    number_store(to.value, 0, widest(TYPE), from.value);
    to.index = from.index;
}

template <element_type TYPE> __device__ partial recall(const kept_partial &from)
{
    return partial{number_load(from.value, 0, widest(TYPE)), from.index};
}

/* A block reduces one part of each of BLOCK_THREADS / `lanes` rows, with `lanes` threads each. The
 * threads of a warp go along a row, or across the rows if those interleave. */
struct reduce_shape {
    unsigned lanes;
    bool goes_across;
    int64_t parts, part_length;
    bool is_second_pass; /* It reduces the parts' results, which are in the scratch. */
};

/* Reduces COUNT elements as a tree, so that none of their loads waits for another. An array of them
 * would not always stay in registers. */
template <element_type TYPE, reduction WHICH, int COUNT>
__device__ __forceinline__ partial reduce_group(const primitive &p, int64_t i, int64_t j, int64_t k,
                                                int64_t apart)
{
    constexpr int HALF = COUNT / 2;
    if constexpr (COUNT == 1)
        return partial_of_element(&p, WHICH, i, j, k, TYPE);
    else
        return partial_combine(WHICH, reduce_group<TYPE, WHICH, HALF>(p, i, j, k, apart),
                               reduce_group<TYPE, WHICH, HALF>(p, i, j, k + HALF * apart, apart),
                               TYPE);
}

/* Adds groups of COUNT elements to `result` while there are that many, and then smaller groups.
 * Each group costs one wait for the memory. */
template <element_type TYPE, reduction WHICH, int COUNT>
__device__ __forceinline__ partial reduce_groups(const primitive &p, partial result, int64_t i,
                                                 int64_t j, int64_t k, int64_t end, int64_t apart)
{
#pragma unroll 1
    for (; k + (COUNT - 1) * apart < end; k += COUNT * apart) {
        const partial group = reduce_group<TYPE, WHICH, COUNT>(p, i, j, k, apart);
        result = partial_combine(WHICH, result, group, TYPE);
    }
    if constexpr (COUNT == 1)
        return result;
    else
        return reduce_groups<TYPE, WHICH, (COUNT + 3) / 4>(p, result, i, j, k, end, apart);
}

template <element_type TYPE, reduction WHICH, bool IS_UNARY>
__device__ partial reduce_lane(const primitive &p, int64_t i, int64_t j, int64_t k, int64_t end,
                               int64_t apart)
{
    /* The more bytes are in flight, the nearer a reduction gets to the memory's speed. Twice as
     * many floats make as many bytes as doubles do. A sum of floats has registers for twice that,
     * and so has any reduction of one array of doubles. */
    constexpr bool HAS_ROOM = TYPE == TYPE_F32 ? WHICH == REDUCE_SUM : TYPE == TYPE_F64 && IS_UNARY;
    constexpr int COUNT = ELEMENTS_AT_ONCE * (TYPE == TYPE_F32 ? 2 : 1) * (HAS_ROOM ? 2 : 1);
    const partial first = partial_of_element(&p, WHICH, i, j, k, TYPE);
    return reduce_groups<TYPE, WHICH, COUNT>(p, first, i, j, k + apart, end, apart);
}

/* Adds four floats at each of k, k + apart and so on, which must all lie before `end`. They are
 * added in the same order whether or not they are aligned, so equal rows give equal results. */
template <reduction WHICH, bool IS_ALIGNED>
__device__ partial reduce_fours(const float *row, partial result, int64_t k, int64_t end, int apart)
{
#pragma unroll 1
    for (; k < end; k += ELEMENTS_AT_ONCE * apart) {
        float4 held[ELEMENTS_AT_ONCE] = {};
#pragma unroll
        for (int n = 0; n < ELEMENTS_AT_ONCE; n++) {
            const float *x = row + k + n * apart;
            if (k + n * apart < end)
                held[n] = IS_ALIGNED ? *reinterpret_cast<const float4 *>(x)
                                     : float4{x[0], x[1], x[2], x[3]};
        }
#pragma unroll
        for (int n = 0; n < ELEMENTS_AT_ONCE; n++) {
            const auto two = [&](float a, float b, int64_t at) {
                return partial_combine(WHICH, {number_from_floats(a, 0), at},
                                       {number_from_floats(b, 0), at + 1}, TYPE_F32);
            };
            const int64_t at = k + n * apart;
            const partial four = partial_combine(WHICH, two(held[n].x, held[n].y, at),
                                                 two(held[n].z, held[n].w, at + 2), TYPE_F32);
            if (at < end)
                result = partial_combine(WHICH, result, four, TYPE_F32);
        }
    }
    return result;
}

/* Adjacent floats reach the memory's speed only if a thread reads four in one load. Each lane still
 * starts from one element, and the last few are single too. There are at least four lanes. */
template <reduction WHICH>
__device__ partial reduce_adjacent_floats(const primitive &p, int64_t i, int64_t j, int64_t k,
                                          int64_t end, int lane, int lanes)
{
    const float *row = static_cast<const float *>(p.arrays[0]) + view_offset(&p, 0, i, j, 0);
    const int64_t fours_start = k - lane + lanes, fours_end = max64(end & ~3, fours_start);
    partial result = partial_of_element(&p, WHICH, i, j, k, TYPE_F32);
    const int64_t own = fours_start + 4 * lane, last = fours_end + lane;
    result = reinterpret_cast<uintptr_t>(row) % sizeof(float4) == 0
                 ? reduce_fours<WHICH, true>(row, result, own, fours_end, 4 * lanes)
                 : reduce_fours<WHICH, false>(row, result, own, fours_end, 4 * lanes);
    if (last >= end)
        return result;
    return partial_combine(WHICH, result, partial_of_element(&p, WHICH, i, j, last, TYPE_F32),
                           TYPE_F32);
}

#define AS_LANE(name, word, traits)                                                             \
    case REDUCE_##name:                                                                         \
        if constexpr (TYPE == TYPE_F32 && !((traits)&IS_BINARY))                                \
            if (p.view_strides[0][2] == 1 && s.lanes >= 4)                                      \
                return reduce_adjacent_floats<REDUCE_##name>(p, i, j, start, end, lane, apart); \
        if (traits_allow(traits, TYPE))                                                         \
            return reduce_lane<TYPE, REDUCE_##name, !((traits)&IS_BINARY)>(p, i, j, start, end, \
                                                                           apart);              \
        break;

template <element_type TYPE>
__device__ partial reduce_own(const primitive &p, const reduce_shape &s, int64_t row, int lane,
                              int64_t start, int64_t end)
{
    const auto which = static_cast<reduction>(p.function);
    const int64_t i = row / p.n, j = row - i * p.n, apart = s.lanes;
    if (s.is_second_pass) {
        const kept_partial *parts = static_cast<const kept_partial *>(p.scratch) + row * s.parts;
        partial result = recall<TYPE>(parts[start]);
#pragma unroll 1
        for (int64_t part = start + apart; part < end; part += apart)
            result = partial_combine(which, result, recall<TYPE>(parts[part]), TYPE);
        return result;
    }
    switch (which) {
        REDUCTIONS(AS_LANE)
    }
    return partial{};
}

/* The compiler must leave registers for four blocks of real numbers on each multiprocessor. */
template <element_type TYPE>
__global__ void __launch_bounds__(BLOCK_THREADS, TYPE == TYPE_F32 || TYPE == TYPE_F64 ? 4 : 0)
    reduce(const __grid_constant__ primitive p, const reduce_shape s)
{
    __shared__ kept_partial results[BLOCK_THREADS];
    const auto which = static_cast<reduction>(p.function);
    const unsigned rows_at_once = BLOCK_THREADS / s.lanes;
    const unsigned lane = s.goes_across ? threadIdx.x / rows_at_once : threadIdx.x % s.lanes;
    const int64_t row = int64_t{blockIdx.x} * rows_at_once +
                        (s.goes_across ? threadIdx.x % rows_at_once : threadIdx.x / s.lanes);
    const int64_t start = blockIdx.y * s.part_length;
    const int64_t end = s.is_second_pass ? s.parts : min64(start + s.part_length, p.k);
    const int64_t busy_lanes = row < p.m * p.n ? min64(s.lanes, end - start) : 0;
    partial result = {};
    if (lane < busy_lanes)
        result = reduce_own<TYPE>(p, s, row, lane, start + lane, end);
    for (unsigned half = s.lanes / 2; half > 0; half /= 2) {
        if (lane >= half && lane < 2 * half)
            keep<TYPE>(results[threadIdx.x], result);
        __syncthreads();
        const unsigned other = threadIdx.x + half * (s.goes_across ? rows_at_once : 1);
        if (lane < half && lane + half < busy_lanes)
            result = partial_combine(which, result, recall<TYPE>(results[other]), TYPE);
    }
    if (lane > 0 || busy_lanes == 0)
        return;
    if (s.parts > 1 && !s.is_second_pass)
        keep<TYPE>(static_cast<kept_partial *>(p.scratch)[row * s.parts + blockIdx.y], result);
    else
        reduce_output(&p, which, row / p.n, row % p.n, result, TYPE);
}

void launch_reduce(void (*kernel)(primitive, reduce_shape), cudaStream_t stream, const primitive &p)
{
    constexpr int64_t WARP_THREADS = 32, LEAST_FOR_A_LANE = 32, LONG_FOR_A_LANE = 128;
    const int64_t rows = p.m * p.n;
    reduce_shape s = {};
    s.goes_across = rows_interleave(p);
    s.lanes = threads_for(divide_up(p.k, ELEMENTS_AT_ONCE),
                          BLOCK_THREADS / (s.goes_across ? threads_for(p.n, WARP_THREADS) : 1));
    /* With rows to spare, each gets fewer lanes, which spend less time in combining their results.
     */
    while (!s.goes_across && s.lanes > WARP_THREADS && p.k < LONG_FOR_A_LANE * s.lanes &&
           rows * s.lanes / 2 >= ENOUGH_BLOCKS * BLOCK_THREADS)
        s.lanes /= 2;
    const int64_t blocks = divide_up(rows, BLOCK_THREADS / s.lanes);
    const int64_t room = kernel_view_scratch_bytes(&p) / int64_t{sizeof(kept_partial)} / rows;
    const int64_t wanted = min64(ENOUGH_BLOCKS / blocks, p.k / (LEAST_FOR_A_LANE * s.lanes));
    s.part_length = round_up(divide_up(p.k, max64(min64(wanted, room), 1)), s.lanes);
    s.parts = divide_up(p.k, s.part_length);
    kernel<<<dim3(blocks, s.parts), BLOCK_THREADS, 0, stream>>>(p, s);
    if (s.parts == 1)
        return;
    s.is_second_pass = true;
    s.goes_across = false;
    s.lanes = threads_for(s.parts, BLOCK_THREADS);
    kernel<<<divide_up(rows, BLOCK_THREADS / s.lanes), BLOCK_THREADS, 0, stream>>>(p, s);
}

/* In the scans, TYPE is that of the results. Integers of any size are read as they come. */
template <element_type TYPE>
__device__ number scan_input(const primitive &p, int64_t row, int64_t k)
{
    return view_load(&p, 0, row / p.n, row % p.n, k, TYPE == TYPE_U64 ? p.type : TYPE);
}

template <element_type TYPE>
__global__ void __launch_bounds__(BLOCK_THREADS) scan_by_thread(const __grid_constant__ primitive p)
{
    const int64_t row = int64_t{blockIdx.x} * BLOCK_THREADS + threadIdx.x;
    number total = {};
    for (int64_t k = 0; row < p.m * p.n && k < p.k; k++) {
        const number x = scan_input<TYPE>(p, row, k);
        total = k == 0 ? x : scan_combine(&p, total, x, TYPE);
        view_store(&p, 1, row / p.n, row % p.n, k, TYPE, total);
    }
}

/* A block scans one part of one row. Where a row has several parts, a first pass only leaves each
 * one's total in the scratch. */
template <element_type TYPE>
__global__ void __launch_bounds__(BLOCK_THREADS)
    scan_by_block(const __grid_constant__ primitive p, int64_t part_length, bool only_totals)
{
    using block_scan = cub::BlockScan<number, BLOCK_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename block_scan::TempStorage storage;
    const auto combine = [&](const number &x, const number &y) {
        return scan_combine(&p, x, y, TYPE);
    };
    const int64_t row = blockIdx.x, start = blockIdx.y * part_length;
    const int64_t end = min64(start + part_length, p.k), first_total = row * gridDim.y;
    number before = {};
    bool has_before = false;
    for (unsigned part = 0; part < blockIdx.y && !only_totals; part++, has_before = true) {
        const number total = number_load(p.scratch, first_total + part, TYPE);
        before = has_before ? combine(before, total) : total;
    }
    for (int64_t tile = start; tile < end; tile += BLOCK_THREADS * ELEMENTS_AT_ONCE) {
        const int64_t k = tile + threadIdx.x * ELEMENTS_AT_ONCE;
        number held[ELEMENTS_AT_ONCE] = {}, total;
#pragma unroll
        for (int n = 0; n < ELEMENTS_AT_ONCE; n++)
            if (k + n < end)
                held[n] = scan_input<TYPE>(p, row, k + n);
        block_scan(storage).InclusiveScan(held, held, combine, total);
#pragma unroll
        for (int n = 0; n < ELEMENTS_AT_ONCE; n++)
            if (k + n < end && !only_totals)
                view_store(&p, 1, row / p.n, row % p.n, k + n, TYPE,
                           has_before ? combine(before, held[n]) : held[n]);
        before = has_before ? combine(before, total) : total;
        has_before = true;
        __syncthreads();
    }
    /* Only a row's last part has a tile that is not full, and its total is never read. */
    if (only_totals && threadIdx.x == 0)
        number_store(p.scratch, first_total + blockIdx.y, TYPE, before);
}

template <element_type TYPE> void launch_scan(cudaStream_t stream, const primitive &p)
{
    constexpr int64_t TILE = BLOCK_THREADS * ELEMENTS_AT_ONCE, MOST_PARTS = 512, SHORT_ROW = 32;
    static_assert(MOST_PARTS * sizeof(pair) <= KERNEL_SCRATCH_BYTES);
    const int64_t rows = p.m * p.n;
    if (p.k <= SHORT_ROW || (rows_interleave(p) && rows >= p.k)) {
        scan_by_thread<TYPE><<<divide_up(rows, BLOCK_THREADS), BLOCK_THREADS, 0, stream>>>(p);
        return;
    }
    const int64_t part_length = round_up(divide_up(p.k, max64(MOST_PARTS / rows, 1)), 4 * TILE);
    const dim3 grid(rows, divide_up(p.k, part_length));
    if (grid.y > 1)
        scan_by_block<TYPE><<<grid, BLOCK_THREADS, 0, stream>>>(p, part_length, true);
    scan_by_block<TYPE><<<grid, BLOCK_THREADS, 0, stream>>>(p, part_length, false);
}

} // namespace

void kernel_reduce_view(cudaStream_t stream, const primitive *p)
{
    if (p->op == OP_REDUCE)
        with_view_type(
            p->type, [=](auto type) { launch_reduce(reduce<decltype(type)::value>, stream, *p); });
    else
        with_one_of<TYPE_U64, TYPE_F32, TYPE_F64, TYPE_C64, TYPE_C128>(
            type_is_integer(p->type) ? TYPE_U64 : p->type,
            [=](auto type) { launch_scan<decltype(type)::value>(stream, *p); });
}
