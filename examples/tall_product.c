/* A 40000 x 784 by 784 x 300 product: on the CPU, on the GPU from host memory, and resident. */
#include "example.h"

enum { M = 40000, K = 784, N = 300 };

/* From OpenBLAS. */
void cblas_dgemm(int layout, int trans_a, int trans_b, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc);

/* With no handle, on the CPU. The first run pays for page faults and set-up, so the second counts.
 */
static double time_product(gpublas_handle h, const double *a, const double *b, double *c)
{
    double start = 0;
    for (int run = 0; run < 2; run++) {
        start = now_ms();
        if (h)
            must(gpublas_dgemm(h, GPUBLAS_ROW_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS, M, N, K, 1,
                               a, K, b, N, 0, c, N));
        else
            cblas_dgemm(GPUBLAS_ROW_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS, M, N, K, 1, a, K, b,
                        N, 0, c, N);
    }
    return now_ms() - start;
}

int main(void)
{
    gpublas_handle h;
    gpublas_info info = {.size = sizeof info};
    must(gpublas_connect(NULL, &h));
    must(gpublas_get_info(h, &info));
    printf("%s back end: %s, %.1f GiB, compute capability %d.%d\n", info.backend, info.device_name,
           (double)info.memory_bytes / 0x1p30, info.compute_major, info.compute_minor);

    double *a = random_doubles((int64_t)M * K), *b = random_doubles((int64_t)K * N);
    static double on_cpu[M * N], from_host[M * N], from_resident[M * N];
    printf("OpenBLAS here:             %8.1f ms\n", time_product(NULL, a, b, on_cpu));
    printf("gpublas, from host memory: %8.1f ms\n", time_product(h, a, b, from_host));

    const double *resident_a = on_device(h, a, sizeof(double[M][K]));
    const double *resident_b = on_device(h, b, sizeof(double[K][N]));
    double *resident_c = on_device(h, NULL, sizeof from_resident);
    printf("gpublas, resident:         %8.1f ms\n",
           time_product(h, resident_a, resident_b, resident_c));
    must(gpublas_memcpy(h, from_resident, resident_c, sizeof from_resident));
    must(gpublas_close(h));

    double difference = 0;
    for (int i = 0; i < M * N; i++)
        difference = worse(
            difference, worse(fabs(from_host[i] - on_cpu[i]), fabs(from_resident[i] - on_cpu[i])));
    free(a);
    free(b);
    return verdict("largest difference", difference, 1e-11);
}
