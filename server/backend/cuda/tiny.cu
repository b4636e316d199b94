/* Many tiny products in one launch. Unlike cuBLAS's batches they need not be alike, and the kernel
 * itself tells the host when it has finished, which saves recording and polling an event. */
#include "server/backend/cuda/launch.cuh"

namespace
{

constexpr int TILE = 32, SIDE = 16; /* a block has SIDE x SIDE threads, with 2 x 2 cells each */

/* The first products are arguments of the launch, which saves reading them over the bus. */
struct launch_arguments {
    tiny_product first[16];
    tiny_board *board;
    const tiny_product *all;
    unsigned *blocks_done;
    int64_t ticket;
};

template <typename Real> struct alignas(2 * sizeof(Real)) complex_number {
    Real re, im;
};

template <typename T> __device__ void add_product(T &sum, T a, T b)
{
    sum += a * b;
}

template <typename Real>
__device__ void add_product(complex_number<Real> &sum, complex_number<Real> a,
                            complex_number<Real> b)
{
    sum.re += a.re * b.re - a.im * b.im;
    sum.im += a.re * b.im + a.im * b.re;
}

template <typename T> __device__ T from_scalar(scalar value)
{
    if constexpr (std::is_floating_point_v<T>)
        return static_cast<T>(value.re);
    else
        return {static_cast<decltype(T::re)>(value.re), static_cast<decltype(T::re)>(value.im)};
}

/* A square of a matrix, with zeros past its edges, as square[depth][across]. Neighbouring threads
 * follow the shorter step. */
template <typename T>
__device__ void load_square(T (*square)[TILE + 1], const tiny_matrix &from, int across_start,
                            int across_size, int depth_start, int depth_size, bool conjugates)
{
    const bool depth_is_dense = abs(from.depth_step) < abs(from.across_step);
#pragma unroll
    for (int pass = 0; pass < TILE * TILE / BLOCK_THREADS; pass++) {
        const int cell = pass * BLOCK_THREADS + threadIdx.x;
        const int across = depth_is_dense ? cell / TILE : cell % TILE;
        const int depth = depth_is_dense ? cell % TILE : cell / TILE;
        T value{};
        if (across_start + across < across_size && depth_start + depth < depth_size)
            value = static_cast<const T *>(
                from.start)[int64_t{across_start + across} * from.across_step +
                            int64_t{depth_start + depth} * from.depth_step];
        if constexpr (!std::is_floating_point_v<T>)
            value.im = conjugates ? -value.im : value.im;
        square[depth][across] = value;
    }
}

template <typename T> __device__ void multiply_tile(const tiny_product &p, void *shared)
{
    const int tiles_down = (p.m + TILE - 1) / TILE;
    const int row = blockIdx.x % tiles_down * TILE, col = blockIdx.x / tiles_down * TILE;
    if (col >= p.n)
        return;
    auto *a = static_cast<T(*)[TILE + 1]>(shared), *b = a + TILE;
    const int i = threadIdx.x % SIDE, j = threadIdx.x / SIDE;
    T sums[2][2] = {};
    for (int depth = 0; depth < p.k; depth += TILE) {
        load_square(a, p.a, row, p.m, depth, p.k, p.conjugates_a);
        load_square(b, p.b, col, p.n, depth, p.k, p.conjugates_b);
        __syncthreads();
#pragma unroll 8
        for (int l = 0; l < TILE; l++)
            for (int cell = 0; cell < 4; cell++)
                add_product(sums[cell % 2][cell / 2], a[l][i + cell % 2 * SIDE],
                            b[l][j + cell / 2 * SIDE]);
        __syncthreads();
    }
#pragma unroll
    for (int cell = 0; cell < 4; cell++) {
        const int64_t down = row + i + cell % 2 * SIDE, across = col + j + cell / 2 * SIDE;
        if (down >= p.m || across >= p.n)
            continue;
        T *c = static_cast<T *>(p.c.start) + down * p.c.across_step + across * p.c.depth_step;
        T result{};
        if (scalar_is(p.beta, 1))
            result = *c;
        else if (!scalar_is(p.beta, 0))
            add_product(result, from_scalar<T>(p.beta), *c);
        add_product(result, from_scalar<T>(p.alpha), sums[cell % 2][cell / 2]);
        *c = result;
    }
}

__global__ void __launch_bounds__(BLOCK_THREADS)
    multiply_all(const __grid_constant__ launch_arguments arguments)
{
    __shared__ complex_number<double> squares[2 * TILE][TILE + 1];
    __shared__ tiny_product p;
    const tiny_product *from =
        blockIdx.y < COUNT_OF(arguments.first) ? arguments.first : arguments.all;
    if (threadIdx.x < sizeof p / 8)
        reinterpret_cast<int64_t *>(&p)[threadIdx.x] =
            reinterpret_cast<const int64_t *>(from + blockIdx.y)[threadIdx.x];
    __syncthreads();

    if (p.type == TYPE_F32)
        multiply_tile<float>(p, squares);
    else if (p.type == TYPE_F64)
        multiply_tile<double>(p, squares);
    else if (p.type == TYPE_C64)
        multiply_tile<complex_number<float>>(p, squares);
    else
        multiply_tile<complex_number<double>>(p, squares);

    __syncthreads();
    if (threadIdx.x != 0)
        return;
    /* The fences make every block's results visible before the last one reports. */
    const unsigned last = gridDim.x * gridDim.y - 1;
    __threadfence();
    if (atomicInc(arguments.blocks_done, last) == last) {
        __threadfence();
        *static_cast<volatile int64_t *>(&arguments.board->finished) = arguments.ticket;
    }
}

tiny_matrix matrix_of(const primitive *p, int array, bool is_across_dense)
{
    const int32_t ld = static_cast<int32_t>(p->strides[array]);
    return {p->arrays[array], is_across_dense ? 1 : ld, is_across_dense ? ld : 1};
}

/* As in BLAS, a vector with a negative increment starts at its far end. */
void *vector_start(const primitive *p, int array, int64_t length)
{
    return static_cast<char *>(p->arrays[array]) -
           min64(p->strides[array], 0) * (length - 1) * type_bytes(p->type);
}

tiny_product describe(const primitive *p)
{
    tiny_product out = {matrix_of(p, 0, p->trans_a == TRANS_NONE),
                        matrix_of(p, 1, p->trans_b != TRANS_NONE),
                        matrix_of(p, 2, true),
                        p->alpha,
                        p->beta,
                        static_cast<uint8_t>(p->m),
                        static_cast<uint8_t>(p->n),
                        static_cast<uint8_t>(p->k),
                        static_cast<uint8_t>(p->type),
                        p->trans_a == TRANS_CONJ,
                        p->trans_b == TRANS_CONJ};
    if (p->op == OP_GEMV) {
        out.b = {vector_start(p, 1, p->k), 0, static_cast<int32_t>(p->strides[1])};
        out.c = {vector_start(p, 2, p->m), static_cast<int32_t>(p->strides[2]), 0};
    }
    return out;
}

} // namespace

bool kernel_tiny_products(cudaStream_t stream, const primitive *items, int count, tiny_board *board,
                          unsigned *blocks_done, int64_t ticket)
{
    tiny_product *all = board->products[ticket % MAX_BATCHES_UNDER_WAY];
    launch_arguments arguments = {{}, board, all, blocks_done, ticket};
    int found = 0;
    int64_t most_tiles = 0;
    for (const primitive *p = items; p < items + count; p++) {
        if (!primitive_is_tiny_product(p))
            continue;
        (found < COUNT_OF(arguments.first) ? arguments.first : all)[found] = describe(p);
        found++;
        most_tiles = max64(most_tiles, divide_up(p->m, TILE) * divide_up(p->n, TILE));
    }
    if (found > 0)
        multiply_all<<<dim3(most_tiles, found), BLOCK_THREADS, 0, stream>>>(arguments);
    return found > 0;
}
