/* The caller on cuBLAS, with a context of its own. */
#include "bench/caller.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

enum { MOST_STREAMS = 8 };

static cublasHandle_t handles[MOST_STREAMS];
static cudaStream_t cuda_streams[MOST_STREAMS];

static void must(cudaError_t result)
{
    if (result != cudaSuccess)
        give_up(cudaGetErrorString(result));
}

static void must_blas(cublasStatus_t result)
{
    if (result != CUBLAS_STATUS_SUCCESS)
        give_up(cublasGetStatusString(result));
}

static cublasHandle_t handle_for(int stream)
{
    if (!handles[stream]) {
        must(cudaStreamCreateWithFlags(&cuda_streams[stream], cudaStreamNonBlocking));
        must_blas(cublasCreate(&handles[stream]));
        must_blas(cublasSetStream(handles[stream], cuda_streams[stream]));
    }
    return handles[stream];
}

void library_open(void)
{
    handle_for(0);
}

double *library_upload(const double *values, int64_t count)
{
    void *memory;
    must(cudaMalloc(&memory, (size_t)count * 8));
    must(cudaMemcpy(memory, values, (size_t)count * 8, cudaMemcpyHostToDevice));
    must(cudaDeviceSynchronize());
    return memory;
}

void library_download(double *values, const double *resident, int64_t count)
{
    must(cudaMemcpy(values, resident, (size_t)count * 8, cudaMemcpyDeviceToHost));
    must(cudaFree((void *)resident));
}

void library_multiply(int size, const double *a, const double *b, double *c)
{
    const int64_t count = (int64_t)size * size;
    double *result = library_upload(c, count);
    library_multiply_resident(size, 1, 1, library_upload(a, count), library_upload(b, count),
                              result);
    library_download(c, result, count);
}

void library_multiply_resident(int size, int count, int streams, const double *a, const double *b,
                               double *c)
{
    const double one = 1, zero = 0;
    if (streams < 1 || streams > MOST_STREAMS)
        give_up("the number of streams is impossible");
    for (int64_t i = 0, at = 0; i < count; i++, at += (int64_t)size * size)
        must_blas(cublasDgemm(handle_for((int)(i % streams)), CUBLAS_OP_N, CUBLAS_OP_N, size, size,
                              size, &one, a + at, size, b + at, size, &zero, c + at, size));
    for (int i = 0; i < streams && i < count; i++)
        must(cudaStreamSynchronize(cuda_streams[i]));
}
