/* Finds the functions that the program would have called without the drop-in. What it finds stays
 * loaded. Any thread may call. With no such function at all, it says so and aborts. */
#ifndef CLIENT_BLAS_CPU_LIBRARY_H
#define CLIENT_BLAS_CPU_LIBRARY_H

#include "client/blas/convention.h"

/* From the first that has it of $GPUBLAS_CPU_BLAS, the program's own libraries, and OpenBLAS. */
any_function *cpu_library_routine(const char *symbol);

/* The same, but the program's libraries come first. */
any_function *cpu_library_handler(const char *symbol);

/* From the program's libraries alone, or NULL. */
any_function *cpu_library_next(const char *symbol);

#endif
