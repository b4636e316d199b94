/* An ordinary program that multiplies through CBLAS until its standard input ends, and at least
 * once. It prints a line for each product, and exits with 1 if one is wrong. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 200, ROW_MAJOR = 101, NO_TRANS = 111 };

void cblas_dgemm(int layout, int trans_a, int trans_b, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc);

int main(void)
{
    static double a[N * N], ones[N * N], c[N * N];
    for (int i = 0; i < N * N; i++) {
        const int row = i / N;
        a[i] = row;
        ones[i] = 1;
    }
    for (int round = 1;; round++) {
        cblas_dgemm(ROW_MAJOR, NO_TRANS, NO_TRANS, N, N, N, 1, a, N, ones, N, 1, c, N);
        for (int i = 0; i < N * N; i++)
            if (c[i] != a[i] * N * round)
                return EXIT_FAILURE;
        puts("right");
        fflush(stdout);
        if (poll(&(struct pollfd){.events = POLLIN}, 1, 20) != 0)
            return EXIT_SUCCESS;
    }
}
