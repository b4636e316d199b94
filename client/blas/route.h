/* Decides where a call runs, and offloads it or prepares it for the CPU library. It leaves errno
 * and the floating-point environment as they were. Any thread may call. */
#ifndef CLIENT_BLAS_ROUTE_H
#define CLIENT_BLAS_ROUTE_H

#include "client/blas/convention.h"
#include "client/blas/forecast.h"
#include "client/blas/recovery.h"

/* A call's way through. It lies on the entry point's stack, and need not be initialised. */
typedef struct {
    any_function *cpu;
    bool is_routed; /* the rest is set, and `route_end` is due */

    call call;
    footprint footprint;
    workload workload;
    recovery recovery;
    int64_t start_us;
} passage;

/* True if the entry point must call `way->cpu`. `arguments` has the address of each one. */
bool route_begin(entry *e, bool is_plain, const void *const arguments[], passage *way);

/* After that call. */
void route_end(passage *way);

/* Whether large calls would go to a daemon now. It may connect to find out. */
bool route_would_offload(void);

/* How many threads this process should copy with. */
int route_copy_threads(void);

#endif
