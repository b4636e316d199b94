/* Times one way of computing C = A B in f64, on random column-major data, and checks every result.
 * A benchmark program defines `ways`, and is run as: PROGRAM WAY M N K REPEATS. It prints JSON. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stdint.h>

typedef struct {
    int64_t m, n, k;
    double *a, *b, *c; /* in host memory */
} product;

typedef struct {
    const char *name;
    void *(*allocate)(int64_t bytes); /* the host arrays */
    void (*before)(product *p);       /* these two are not timed, and may be NULL */
    void (*multiply)(product *p);
    void (*after)(product *p);
} way;

/* Ends with a zeroed entry. */
extern const way ways[];

void *allocate_ordinary(int64_t bytes);
_Noreturn void give_up(const char *why);

#endif
