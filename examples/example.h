/* What the examples share. Each needs a running gpublasd, checks its own result, and exits with 0
 * if that is right. */
#ifndef EXAMPLES_EXAMPLE_H
#define EXAMPLES_EXAMPLE_H

#include <gpublas.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void must(gpublas_status status)
{
    if (status != GPUBLAS_OK) {
        fprintf(stderr, "%s\n", gpublas_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Values from -1 to 1, in ordinary memory. */
static inline double *random_doubles(int64_t count)
{
    static unsigned short state[3] = {1, 2, 3};
    double *values = calloc((size_t)count, sizeof *values);
    if (!values) {
        fprintf(stderr, "out of memory\n");
        exit(EXIT_FAILURE);
    }
    for (int64_t i = 0; i < count; i++)
        values[i] = 2 * erand48(state) - 1;
    return values;
}

/* Resident memory, with a copy of `values` unless that is NULL. */
static inline void *on_device(gpublas_handle h, const void *values, size_t bytes)
{
    void *resident;
    must(gpublas_device_alloc(h, (int64_t)bytes, &resident));
    if (values)
        must(gpublas_memcpy(h, resident, values, (int64_t)bytes));
    return resident;
}

/* Unlike fmax, this keeps a NaN. */
static inline double worse(double error, double other)
{
    return error > other || isnan(error) ? error : other;
}

static inline double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline int verdict(const char *what, double value, double limit)
{
    printf("%s: %.1e, which is %s\n", what, value, value <= limit ? "right" : "WRONG");
    return value <= limit ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
