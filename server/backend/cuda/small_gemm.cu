/* Runs many small products in one launch. Unlike those in cuBLAS's batches, they may differ in
 * shape. */
#include "server/backend/cuda/launch.cuh"
#include "server/backend/cuda/report.cuh"

namespace
{

/* A block has SIDE x SIDE threads, and each thread computes PER_THREAD x PER_THREAD elements of the
 * block's tile of C. */
constexpr int SIDE = 16, SLICE_ELEMENTS = 1024, FEW = 12, VERY_MANY = 100;

/* With few products, latency matters most. They are passed as arguments of the launch, which saves
 * reading them over the bus, and small tiles spread them over the GPU. With many, throughput
 * matters most, so the tiles are larger. */
struct few_products {
    static constexpr int PER_THREAD = 1;
    small_gemm at[FEW];
};

struct many_products {
    static constexpr int PER_THREAD = 2;
    const small_gemm *at;
};

/* From this many products on, even the largest tiles keep most of the GPU busy. */
struct very_many_products {
    static constexpr int PER_THREAD = 4;
    const small_gemm *at;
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

/* One thread's share of a slice of a factor, with zeros past the edges. Neighbouring threads follow
 * the shorter step. */
template <typename T, int TILE> struct thread_slice {
    static constexpr int DEPTH = SLICE_ELEMENTS / TILE, COUNT = SLICE_ELEMENTS / BLOCK_THREADS;
    const small_matrix from;
    T values[COUNT];

    __device__ int2 across_and_depth(int i) const
    {
        const int element = i * BLOCK_THREADS + threadIdx.x;
        return abs(from.depth_step) < abs(from.across_step) ? int2{element / DEPTH, element % DEPTH}
                                                            : int2{element % TILE, element / TILE};
    }

    __device__ void load(int across_start, int across_size, int depth_start, int depth_size)
    {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            const int2 at = across_and_depth(i);
            const int64_t across = across_start + at.x, depth = depth_start + at.y;
            values[i] = across < across_size && depth < depth_size
                            ? static_cast<const T *>(
                                  from.start)[across * from.across_step + depth * from.depth_step]
                            : T{};
        }
    }

    __device__ void store(T (*slice)[TILE + 1], bool conjugates)
    {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            if constexpr (!std::is_floating_point_v<T>)
                values[i].im = conjugates ? -values[i].im : values[i].im;
            const int2 at = across_and_depth(i);
            slice[at.y][at.x] = values[i];
        }
    }
};

template <typename T, int PER_THREAD>
__device__ void multiply_tile(const small_gemm &p, int row, int col, void *shared)
{
    constexpr int TILE = PER_THREAD * SIDE, DEPTH = SLICE_ELEMENTS / TILE;
    if (row >= p.m || col >= p.n)
        return;
    auto *a = static_cast<T(*)[TILE + 1]>(shared), *b = a + DEPTH;
    const int i = threadIdx.x % SIDE, j = threadIdx.x / SIDE;
    thread_slice<T, TILE> of_a{p.a, {}}, of_b{p.b, {}};
    T sums[PER_THREAD * PER_THREAD] = {};
    for (int depth = 0; depth < p.k; depth += DEPTH) {
        of_a.load(row, p.m, depth, p.k);
        of_b.load(col, p.n, depth, p.k);
        __syncthreads();
        of_a.store(a, p.conjugates_a);
        of_b.store(b, p.conjugates_b);
        __syncthreads();
#pragma unroll 8
        for (int l = 0; l < DEPTH; l++)
            for (int element = 0; element < PER_THREAD * PER_THREAD; element++)
                add_product(sums[element], a[l][i + element % PER_THREAD * SIDE],
                            b[l][j + element / PER_THREAD * SIDE]);
    }
#pragma unroll
    for (int element = 0; element < PER_THREAD * PER_THREAD; element++) {
        const int64_t down = row + i + element % PER_THREAD * SIDE,
                      across = col + j + element / PER_THREAD * SIDE;
        if (down >= p.m || across >= p.n)
            continue;
        T *c = static_cast<T *>(p.c.start) + down * p.c.across_step + across * p.c.depth_step;
        T result{};
        if (scalar_is(p.beta, 1))
            result = *c;
        else if (!scalar_is(p.beta, 0))
            add_product(result, from_scalar<T>(p.beta), *c);
        add_product(result, from_scalar<T>(p.alpha), sums[element]);
        *c = result;
    }
}

template <typename Products>
__global__ void __launch_bounds__(BLOCK_THREADS, Products::PER_THREAD > 2 ? 2 : 3)
    multiply_all(const __grid_constant__ Products products, batch_report to)
{
    constexpr int PER_THREAD = Products::PER_THREAD, TILE = PER_THREAD * SIDE;

    /* More than 2 x 2 double complex sums do not fit in a thread's registers, so the block goes
     * through such a tile in parts. */
    constexpr int PER_PART = PER_THREAD > 2 ? 2 : PER_THREAD, PART = PER_PART * SIDE;
    __shared__ complex_number<double> slices[2 * SLICE_ELEMENTS / PART][PART + 1];
    __shared__ small_gemm p;
    if (threadIdx.x < sizeof p / 8)
        reinterpret_cast<int64_t *>(&p)[threadIdx.x] =
            reinterpret_cast<const int64_t *>(products.at + blockIdx.y)[threadIdx.x];
    __syncthreads();

    const int tiles_down = (p.m + TILE - 1) / TILE;
    const int row = blockIdx.x % tiles_down * TILE, col = blockIdx.x / tiles_down * TILE;
    if (p.type == TYPE_F32) {
        multiply_tile<float, PER_THREAD>(p, row, col, slices);
    } else if (p.type == TYPE_F64) {
        multiply_tile<double, PER_THREAD>(p, row, col, slices);
    } else if (p.type == TYPE_C64) {
        multiply_tile<complex_number<float>, PER_THREAD>(p, row, col, slices);
    } else {
        constexpr int PARTS_DOWN = TILE / PART;
#pragma unroll 1
        for (int part = 0; part < PARTS_DOWN * PARTS_DOWN; part++)
            multiply_tile<complex_number<double>, PER_PART>(p, row + part % PARTS_DOWN * PART,
                                                            col + part / PARTS_DOWN * PART, slices);
    }
    report_end(to);
}

template <typename Products>
void launch(cudaStream_t stream, const Products &products, int count, int64_t m, int64_t n,
            batch_report to)
{
    const int64_t tile = Products::PER_THREAD * SIDE;
    multiply_all<<<dim3(divide_up(m, tile) * divide_up(n, tile), count), BLOCK_THREADS, 0,
                   stream>>>(products, to);
}

small_matrix matrix_of(const primitive *p, int array, bool is_across_dense)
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

small_gemm describe(const primitive *p)
{
    small_gemm out = {matrix_of(p, 0, p->trans_a == TRANS_NONE),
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

void kernel_small_gemms(cudaStream_t stream, const primitive *items, int count, batch_report to)
{
    few_products few;
    small_gemm *all =
        count <= FEW ? few.at : to.mailbox->products[to.sequence % MAX_BATCHES_UNDER_WAY];
    int found = 0;
    int64_t most_m = 0, most_n = 0;
    for (const primitive *p = items; p < items + count; p++) {
        if (primitive_is_small_gemm(p)) {
            all[found++] = describe(p);
            most_m = max64(most_m, p->m);
            most_n = max64(most_n, p->n);
        }
    }
    if (count <= FEW)
        launch(stream, few, found, most_m, most_n, to);
    else if (found < VERY_MANY || min64(most_m, most_n) <= many_products::PER_THREAD * SIDE)
        launch(stream, many_products{all}, found, most_m, most_n, to);
    else
        launch(stream, very_many_products{all}, found, most_m, most_n, to);
}
