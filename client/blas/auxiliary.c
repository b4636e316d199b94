#include "client/blas/auxiliary.h"

#include "client/blas/cpu_library.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_ROUTINE_LENGTH = 32 };

int RowMajorStrg, CBLAS_CallFromC;

/* Preloaded, these two come before the handlers in R's, Octave's and NumPy's libraries, which turn
 * an illegal argument into an error of the language. So they pass it on. */
void xerbla_(const char *routine, const int32_t *position, size_t routine_length)
{
    ((__typeof__(xerbla_) *)cpu_library_handler("xerbla_"))(routine, position, routine_length);
}

void cblas_xerbla(int position, const char *routine, const char *format, ...)
{
    char text[256];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    ((__typeof__(cblas_xerbla) *)cpu_library_handler("cblas_xerbla"))(position, routine, "%s",
                                                                      text);
}

void xerbla_array_(const char *routine, const int32_t *routine_length, const int32_t *position)
{
    char padded[MAX_ROUTINE_LENGTH + 1];
    snprintf(padded, sizeof padded, "%-*.*s", MAX_ROUTINE_LENGTH,
             (int)clamp64(*routine_length, 0, MAX_ROUTINE_LENGTH), routine);
    xerbla_(padded, position, MAX_ROUTINE_LENGTH);
}

int64_t lsame_(const char *a, const char *b)
{
    return upper_case(*a) == upper_case(*b);
}

float scabs1_(const float z[2])
{
    return fabsf(z[0]) + fabsf(z[1]);
}

double dcabs1_(const double z[2])
{
    return fabs(z[0]) + fabs(z[1]);
}

void scabs1sub_(const float z[2], float *result)
{
    *result = scabs1_(z);
}

void dcabs1sub_(const double z[2], double *result)
{
    *result = dcabs1_(z);
}

float cblas_scabs1(const float z[2])
{
    return scabs1_(z);
}

double cblas_dcabs1(const double z[2])
{
    return dcabs1_(z);
}
