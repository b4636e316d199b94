/* The product with cuBLAS in this process, the usual way. The context and the handle are made once,
 * in the first run, which is not counted. */
#include "bench/harness.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

static void *a, *b, *c;

static void must(cudaError_t result)
{
    if (result != cudaSuccess)
        give_up(cudaGetErrorString(result));
}

static void allocate_and_upload(product *p)
{
    must(cudaMalloc(&a, (size_t)(p->m * p->k) * 8));
    must(cudaMalloc(&b, (size_t)(p->k * p->n) * 8));
    must(cudaMalloc(&c, (size_t)(p->m * p->n) * 8));
    must(cudaMemcpy(a, p->a, (size_t)(p->m * p->k) * 8, cudaMemcpyHostToDevice));
    must(cudaMemcpy(b, p->b, (size_t)(p->k * p->n) * 8, cudaMemcpyHostToDevice));
    must(cudaDeviceSynchronize());
}

static void compute(product *p)
{
    static cublasHandle_t handle;
    const double one = 1, zero = 0;
    if ((!handle && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) ||
        cublasDgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, p->m, p->n, p->k, &one, a, p->m, b, p->k,
                       &zero, c, p->m) != CUBLAS_STATUS_SUCCESS)
        give_up("cuBLAS failed");
    must(cudaDeviceSynchronize());
}

static void download(product *p)
{
    must(cudaMemcpy(p->c, c, (size_t)(p->m * p->n) * 8, cudaMemcpyDeviceToHost));
}

static void release(product *p)
{
    (void)p;
    must(cudaFree(a));
    must(cudaFree(b));
    must(cudaFree(c));
}

static void host_to_host(product *p)
{
    allocate_and_upload(p);
    compute(p);
    download(p);
}

static void download_and_release(product *p)
{
    download(p);
    release(p);
}

const way ways[] = {
    {"usual", allocate_ordinary, NULL, host_to_host, release},
    {"kernel", allocate_ordinary, allocate_and_upload, compute, download_and_release},
    {0},
};
