/* Solves A x = b for a Hermitian positive definite A. Everything lies in one resident buffer, and
 * the calls between the dot products are queued, so the host waits only for those. */
#include "example.h"

#include <complex.h>

enum { N = 400, MOST_STEPS = 200 };

typedef double complex number;

static double real_dot(gpublas_handle q, const number *x, const number *y)
{
    number result; /* ordinary memory, so this call waits */
    must(gpublas_zdotc(q, N, x, 1, y, 1, &result));
    return creal(result);
}

static int solve(gpublas_handle q, const number *a, const number *b, number *x, number *work)
{
    number *r = work, *p = r + N, *ap = p + N;
    const number one = 1, zero = 0;
    must(gpublas_zcopy(q, N, b, 1, r, 1));
    must(gpublas_zcopy(q, N, b, 1, p, 1));
    double rr = real_dot(q, r, r);
    int steps = 0;
    for (const double goal = rr * 1e-26; rr > goal && steps < MOST_STEPS; steps++) {
        must(gpublas_zhemv(q, GPUBLAS_COL_MAJOR, GPUBLAS_LOWER, N, &one, a, N, p, 1, &zero, ap, 1));
        const number alpha = rr / real_dot(q, p, ap), minus_alpha = -alpha;
        must(gpublas_zaxpy(q, N, &alpha, p, 1, x, 1));
        must(gpublas_zaxpy(q, N, &minus_alpha, ap, 1, r, 1));
        const double next_rr = real_dot(q, r, r);
        const number beta = next_rr / rr;
        must(gpublas_zaxpby(q, N, &one, r, 1, &beta, p, 1));
        rr = next_rr;
    }
    return steps;
}

int main(void)
{
    gpublas_handle h;
    must(gpublas_connect(NULL, &h));
    gpublas_handle q = gpublas_async(h);
    number *a = on_device(h, NULL, sizeof(number[2 * N + 5][N]));
    number *g = a + (ptrdiff_t)N * N, *b = g + (ptrdiff_t)N * N, *x = b + N, *work = x + N;

    /* A = G G^H / N + I, and b = A times a known solution. */
    const number one = 1, zero = 0;
    number *known = (number *)random_doubles(2 * (int64_t)N), found[N];
    must(gpublas_zfill_normal(q, GPUBLAS_COL_MAJOR, N, N, 1, 0, 1, g, N));
    must(gpublas_zfill(q, GPUBLAS_COL_MAJOR, 1, N, &one, a, N + 1)); /* the diagonal */
    must(gpublas_zherk(q, GPUBLAS_COL_MAJOR, GPUBLAS_LOWER, GPUBLAS_NO_TRANS, N, N, 1.0 / N, g, N,
                       1, a, N));
    must(gpublas_zhemv(q, GPUBLAS_COL_MAJOR, GPUBLAS_LOWER, N, &one, a, N, known, 1, &zero, b, 1));

    printf("%d unknowns, %d steps\n", N, solve(q, a, b, x, work));
    must(gpublas_memcpy(h, found, x, sizeof found));
    must(gpublas_close(h));

    double error = 0;
    for (int i = 0; i < N; i++)
        error = worse(error, cabs(found[i] - known[i]));
    free(known);
    return verdict("largest error", error, 1e-10);
}
