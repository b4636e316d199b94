#include "bench/harness.h"

#include "protocol/backoff.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned short seed[3] = {1, 2, 3};

void give_up(const char *why)
{
    fprintf(stderr, "bench: %s\n", why);
    exit(EXIT_FAILURE);
}

void *allocate_ordinary(int64_t bytes)
{
    void *memory = calloc((size_t)bytes, 1);
    if (!memory)
        give_up("out of memory");
    return memory;
}

static double *randomise(double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        values[i] = erand48(seed) - 0.5;
    return values;
}

static double *times_vector(const double *matrix, int64_t rows, int64_t cols, const double *x)
{
    double *y = calloc((size_t)rows, sizeof *y);
    if (!y)
        give_up("out of memory");
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = 0; i < rows; i++)
            y[i] += matrix[i + j * rows] * x[j];
    return y;
}

/* Freivalds's check: C x must be A (B x). */
static void check(const product *p, const double *x, const double *expected)
{
    double *actual = times_vector(p->c, p->m, p->n, x);
    for (int64_t i = 0; i < p->m; i++)
        if (!(fabs(actual[i] - expected[i]) <= 1e-13 * (double)(p->n + p->k)))
            give_up("the product is wrong");
    free(actual);
}

static int64_t peak_resident_bytes(void)
{
    char line[128];
    int64_t kib = 0;
    FILE *file = fopen("/proc/self/status", "re");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, "VmHWM:", 6) == 0)
            kib = strtoll(line + 6, NULL, 10);
    if (!file || fclose(file) != 0 || kib == 0)
        give_up("cannot read this process's peak memory");
    return kib * KIB;
}

static double time_once_ms(const way *w, product *p)
{
    memset(p->c, 0xff, (size_t)(p->m * p->n) * 8); /* NaN, so that an unwritten element shows */
    if (w->before)
        w->before(p);
    const int64_t start_us = clock_us();
    w->multiply(p);
    const int64_t elapsed_us = clock_us() - start_us;
    if (w->after)
        w->after(p);
    return (double)elapsed_us / 1000;
}

int main(int argc, char **argv)
{
    const way *w = ways;
    while (argc == 6 && w->name && strcmp(w->name, argv[1]) != 0)
        w++;
    if (argc != 6 || !w->name)
        give_up("usage: PROGRAM WAY M N K REPEATS");
    product p = {.m = strtoll(argv[2], NULL, 10),
                 .n = strtoll(argv[3], NULL, 10),
                 .k = strtoll(argv[4], NULL, 10)};
    if (p.m < 1 || p.n < 1 || p.k < 1)
        give_up("sizes must be positive");
    p.a = randomise(w->allocate(p.m * p.k * 8), p.m * p.k);
    p.b = randomise(w->allocate(p.k * p.n * 8), p.k * p.n);
    p.c = w->allocate(p.m * p.n * 8);
    double *x = randomise(allocate_ordinary(p.n * 8), p.n), *bx = times_vector(p.b, p.k, p.n, x);
    double *expected = times_vector(p.a, p.m, p.k, bx);

    const long repeats = strtol(argv[5], NULL, 10);
    for (long i = 0; i <= repeats; i++) {
        const char *label = i == 0 ? "{\"first_ms\": " : i == 1 ? ", \"ms\": [" : ", ";
        printf("%s%.3f", label, time_once_ms(w, &p));
        check(&p, x, expected);
    }
    printf("], \"bytes_beyond_arrays\": %" PRId64 "}\n",
           peak_resident_bytes() - (p.m * p.k + p.k * p.n + p.m * p.n) * 8);
    free(x);
    free(bx);
    free(expected);
    return EXIT_SUCCESS;
}
