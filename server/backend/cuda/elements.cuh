/* Arithmetic, vectors and launch shapes that the kernels share. */
#ifndef SERVER_BACKEND_CUDA_ELEMENTS_CUH
#define SERVER_BACKEND_CUDA_ELEMENTS_CUH

#include "server/backend/cuda/kernels.h"

#define BOTH __host__ __device__ inline

/* With the textbook product, as in Fortran. */
template <typename R> struct alignas(2 * sizeof(R)) complex_of {
    R re, im;
};

template <typename R> BOTH complex_of<R> operator+(complex_of<R> a, complex_of<R> b)
{
    return {a.re + b.re, a.im + b.im};
}

template <typename R> BOTH complex_of<R> operator*(complex_of<R> a, complex_of<R> b)
{
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename T> struct traits {
    using real = T;
    static BOTH T make(double re, double)
    {
        return static_cast<T>(re);
    }
    static BOTH T re(T x)
    {
        return x;
    }
    static BOTH T im(T)
    {
        return 0;
    }
};

template <typename R> struct traits<complex_of<R>> {
    using real = R;
    static BOTH complex_of<R> make(R re, R im)
    {
        return {re, im};
    }
    static BOTH R re(complex_of<R> x)
    {
        return x.re;
    }
    static BOTH R im(complex_of<R> x)
    {
        return x.im;
    }
};

template <typename T> BOTH T from_scalar(scalar value)
{
    using R = typename traits<T>::real;
    return traits<T>::make(static_cast<R>(value.re), static_cast<R>(value.im));
}

template <typename T> BOTH T conjugate(T x)
{
    return traits<T>::make(traits<T>::re(x), -traits<T>::im(x));
}

template <typename T> BOTH bool is_zero(T x)
{
    return traits<T>::re(x) == 0 && traits<T>::im(x) == 0;
}

template <typename T> struct vector {
    T *first;
    int64_t stride;

    vector(const primitive *p, int index, int64_t length)
        : first(static_cast<T *>(p->arrays[index]) - min64(p->strides[index], 0) * (length - 1)),
          stride(p->strides[index])
    {
    }

    __device__ T &operator[](int64_t i) const
    {
        return first[i * stride];
    }
};

/* Calls `body` with a value of the C++ type for `type`. */
template <typename F> void with_type(element_type type, F body)
{
    if (type == TYPE_F32)
        body(float{});
    else if (type == TYPE_F64)
        body(double{});
    else if (type == TYPE_C64)
        body(complex_of<float>{});
    else
        body(complex_of<double>{});
}

constexpr int BLOCK_THREADS = 256;

template <typename F> __global__ void each_cell(int64_t rows, int64_t cols, F body)
{
    for (int64_t j = int64_t{blockIdx.y} * blockDim.y + threadIdx.y; j < cols;
         j += int64_t{gridDim.y} * blockDim.y)
        for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < rows;
             i += int64_t{gridDim.x} * blockDim.x)
            body(i, j);
}

/* Runs body(i, j) over a matrix. Neighbouring threads take neighbouring rows; short columns share
 * a block. */
template <typename F> void for_each_cell(cudaStream_t stream, int64_t rows, int64_t cols, F body)
{
    unsigned width = 1;
    while (width < BLOCK_THREADS && width < rows)
        width *= 2;
    const dim3 block(width, BLOCK_THREADS / width);
    const int64_t grid_x = min64(divide_up(rows, block.x), 16384);
    const int64_t grid_y = min64(divide_up(cols, block.y), divide_up(16384, grid_x));
    each_cell<<<dim3(grid_x, grid_y), block, 0, stream>>>(rows, cols, body);
}

#endif
