/* What the stand-ins for ScaLAPACK's functions share. Nothing here prepares for a fork, since a
 * forked child cannot use MPI. */
#ifndef CLIENT_BLAS_SCALAPACK_H
#define CLIENT_BLAS_SCALAPACK_H

#include "client/blas/cpu_library.h"

#include <stdbool.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

/* As in entry.h, passing whole words on keeps a ScaLAPACK with 64-bit integers right. */
typedef int64_t word;
typedef void *in;

/* The level-3 call that a thread is in. The width is 0 outside one, and for one that is left as it
 * is. Otherwise integers have 32 bits, and all the call's ranks have the same. */
typedef struct {
    int width;
    bool is_gemm;
} widened_call;

extern _Thread_local widened_call widened;

/* ScaLAPACK's own function of that name. */
static inline any_function *own_function(_Atomic(any_function *) *known, const char *name)
{
    if (!*known)
        *known = cpu_library_handler(name);
    return *known;
}

#endif
