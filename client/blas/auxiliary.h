/* The rest of what the reference library exports: the error handlers and small helpers. A program
 * may define any of them itself. */
#ifndef CLIENT_BLAS_AUXILIARY_H
#define CLIENT_BLAS_AUXILIARY_H

#include <stddef.h>
#include <stdint.h>

static inline char upper_case(char letter)
{
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

#pragma GCC visibility push(default)

/* For a handler to read. They are set only while one runs. */
extern int RowMajorStrg, CBLAS_CallFromC;

void xerbla_(const char *routine, const int32_t *position, size_t routine_length);
void xerbla_array_(const char *routine, const int32_t *routine_length, const int32_t *position);
void cblas_xerbla(int position, const char *routine, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Wide, so that it suits a caller with logicals of either size. */
int64_t lsame_(const char *a, const char *b);

float scabs1_(const float z[2]);
double dcabs1_(const double z[2]);
void scabs1sub_(const float z[2], float *result);
void dcabs1sub_(const double z[2], double *result);
float cblas_scabs1(const float z[2]);
double cblas_dcabs1(const double z[2]);

#pragma GCC visibility pop

#endif
