/* The caller on libgpublas, with default settings. */
#include "bench/caller.h"

#include <gpublas.h>

static gpublas_handle h;

static void must(gpublas_status result)
{
    if (result != GPUBLAS_OK)
        give_up(gpublas_last_error());
}

void library_open(void)
{
    must(gpublas_connect(NULL, &h));
}

double *library_upload(const double *values, int64_t count)
{
    void *memory;
    must(gpublas_device_alloc(h, count * 8, &memory));
    must(gpublas_memcpy(h, memory, values, count * 8));
    return memory;
}

void library_download(double *values, const double *resident, int64_t count)
{
    must(gpublas_memcpy(h, values, resident, count * 8));
    must(gpublas_free(h, resident));
}

static void multiply(gpublas_handle with, int size, const double *a, const double *b, double *c)
{
    must(gpublas_dgemm(with, GPUBLAS_COL_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS, size, size,
                       size, 1, a, size, b, size, 0, c, size));
}

void library_multiply(int size, const double *a, const double *b, double *c)
{
    multiply(h, size, a, b, c);
}

void library_multiply_resident(int size, int count, int streams, const double *a, const double *b,
                               double *c)
{
    (void)streams;
    for (int64_t i = 0, at = 0; i < count; i++, at += (int64_t)size * size)
        multiply(i + 1 < count ? gpublas_async(h) : h, size, a + at, b + at, c + at);
}
