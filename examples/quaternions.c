/* A product of quaternion matrices by both methods, against Hamilton's rule written out. */
#include "example.h"

enum { M = 200, K = 150, N = 120 };

typedef struct {
    double w, x, y, z;
} quaternion;

static quaternion multiply_add(quaternion a, quaternion b, quaternion c)
{
    return (quaternion){c.w + a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
                        c.x + a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                        c.y + a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                        c.z + a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

static int try_method(gpublas_handle h, gpublas_qgemm_method method, const char *name,
                      quaternion a[M][K], quaternion b[K][N])
{
    static quaternion c[M][N];
    /* Sizes and leading dimensions count quaternions. With beta = 0, C is not read. */
    must(gpublas_dqgemm(h, GPUBLAS_ROW_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS, M, N, K, 1,
                        (double *)a, K, (double *)b, N, 0, (double *)c, N, method));
    double error = 0;
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) {
            quaternion rest = {-c[i][j].w, -c[i][j].x, -c[i][j].y, -c[i][j].z};
            for (int l = 0; l < K; l++)
                rest = multiply_add(a[i][l], b[l][j], rest);
            error = worse(error, fabs(rest.w) + fabs(rest.x) + fabs(rest.y) + fabs(rest.z));
        }
    }
    return verdict(name, error, 1e-11);
}

int main(void)
{
    gpublas_handle h;
    must(gpublas_connect(NULL, &h));
    void *a = random_doubles(INT64_C(4) * M * K), *b = random_doubles(INT64_C(4) * K * N);
    const int direct = try_method(h, GPUBLAS_QGEMM_DIRECT, "largest error, with 16 products", a, b);
    const int eight = try_method(h, GPUBLAS_QGEMM_EIGHT, "largest error, with 8 products", a, b);
    must(gpublas_close(h));
    free(a);
    free(b);
    return direct | eight;
}
