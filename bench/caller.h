/* What caller.c needs from a library, for square column-major products in f64. */
#ifndef BENCH_CALLER_H
#define BENCH_CALLER_H

#include <stdint.h>

_Noreturn void give_up(const char *why);

void library_open(void);
double *library_upload(const double *values, int64_t count);

/* Frees the resident array too. */
void library_download(double *values, const double *resident, int64_t count);

/* From host memory to host memory. */
void library_multiply(int size, const double *a, const double *b, double *c);

/* Makes `count` independent products of resident matrices, each after the last in memory, and waits
 * for them all. A library that has streams spreads them over that many. */
void library_multiply_resident(int size, int count, int streams, const double *a, const double *b,
                               double *c);

#endif
