/* The product through libgpublas, with default settings. */
#include "bench/harness.h"

#include <gpublas.h>
#include <stdlib.h>

static product resident;

static void must(gpublas_status result)
{
    if (result != GPUBLAS_OK)
        give_up(gpublas_last_error());
}

static gpublas_handle handle(void)
{
    static gpublas_handle h;
    if (!h)
        must(gpublas_connect(NULL, &h));
    return h;
}

static void *allocate_shared(int64_t bytes)
{
    void *memory;
    must(gpublas_host_alloc(handle(), bytes, &memory));
    return memory;
}

static void multiply(product *p)
{
    must(gpublas_dgemm(handle(), GPUBLAS_COL_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS, p->m, p->n,
                       p->k, 1, p->a, p->m, p->b, p->k, 0, p->c, p->m));
}

/* An output that malloc has just given, and nothing has touched. */
static void renew_output(product *p)
{
    free(p->c);
    p->c = allocate_ordinary(p->m * p->n * 8);
}

static double *upload(const double *values, int64_t count)
{
    void *memory;
    must(gpublas_device_alloc(handle(), count * 8, &memory));
    must(gpublas_memcpy(handle(), memory, values, count * 8));
    return memory;
}

static void upload_all(product *p)
{
    resident = (product){p->m,
                         p->n,
                         p->k,
                         upload(p->a, p->m * p->k),
                         upload(p->b, p->k * p->n),
                         upload(p->c, p->m * p->n)};
}

static void multiply_resident(product *p)
{
    (void)p;
    multiply(&resident);
}

static void download(product *p)
{
    must(gpublas_memcpy(handle(), p->c, resident.c, p->m * p->n * 8));
    must(gpublas_free(handle(), resident.a));
    must(gpublas_free(handle(), resident.b));
    must(gpublas_free(handle(), resident.c));
}

const way ways[] = {
    {"ordinary", allocate_ordinary, NULL, multiply, NULL},
    {"fresh", allocate_ordinary, renew_output, multiply, NULL},
    {"shared", allocate_shared, NULL, multiply, NULL},
    {"resident", allocate_ordinary, upload_all, multiply_resident, download},
    {0},
};
