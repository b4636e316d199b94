/* Uploads a matrix once, then streams vectors through it: y = A x, and z = A^T y. */
#include "example.h"

enum { M = 900, N = 600, VECTORS = 40 };

int main(void)
{
    gpublas_handle h;
    must(gpublas_connect(NULL, &h));

    /* Row-major, with one vector in each column, so a vector's increment is VECTORS. */
    double(*a)[N] = (void *)random_doubles((int64_t)M * N);
    double(*x)[VECTORS] = (void *)random_doubles((int64_t)N * VECTORS);
    static double z[N][VECTORS];

    const double *resident_a = on_device(h, a, sizeof(double[M][N]));
    double *y = on_device(h, NULL, sizeof(double[M]));
    const double start = now_ms();
    for (int v = 0; v < VECTORS; v++) {
        must(gpublas_dgemv(h, GPUBLAS_ROW_MAJOR, GPUBLAS_NO_TRANS, M, N, 1, resident_a, N, &x[0][v],
                           VECTORS, 0, y, 1));
        must(gpublas_dgemv(h, GPUBLAS_ROW_MAJOR, GPUBLAS_TRANS, M, N, 1, resident_a, N, y, 1, 0,
                           &z[0][v], VECTORS));
    }
    printf("%d products with a %d x %d matrix: %.1f ms\n", 2 * VECTORS, M, N, now_ms() - start);
    must(gpublas_close(h));

    /* Taking A^T A x off z must leave nothing. */
    double error = 0;
    for (int v = 0; v < VECTORS; v++) {
        for (int i = 0; i < M; i++) {
            double y_i = 0;
            for (int j = 0; j < N; j++)
                y_i += a[i][j] * x[j][v];
            for (int j = 0; j < N; j++)
                z[j][v] -= a[i][j] * y_i;
        }
        for (int j = 0; j < N; j++)
            error = worse(error, fabs(z[j][v]));
    }
    free(a);
    free(x);
    return verdict("largest error", error, 1e-9);
}
