/* How a test steers the stand-in for CUDA, and sees what the daemon did with it. Both processes map
 * this from the file that STAND_IN_VARIABLE names. */
#ifndef TESTS_CUDA_CONTROL_H
#define TESTS_CUDA_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define STAND_IN_VARIABLE "GPUBLAS_STAND_IN"

#define STAND_IN_EMULATING_VERSION 130100 /* of cuBLAS */

/* Like the real one, the stand-in takes device memory for each cuBLAS handle. */
enum { STAND_IN_HANDLE_BYTES = 128 << 20 };

typedef struct {
    /* A function of the runtime, or one of these: "cublas" for any of its routines, "launch" for
     * any of the back end's own kernels, and "execution" for either, once it runs. */
    char function[32];
    int result;       /* what that returns, as a cudaError_t or a cublasStatus_t */
    int sticky_error; /* if it is not 0, every later call returns this cudaError_t */
} injected_fault;

typedef struct {
    /* The machine, which is set before the daemon starts. */
    int device_count;
    int64_t memory_bytes;
    bool has_pools, is_integrated, can_emulate;

    injected_fault fault;
    atomic_int calls_to_fault; /* the call that counts this down to 0 fails */

    atomic_uint devices_used; /* a bit for each device that was some calling thread's current one */
    _Atomic int64_t taken_bytes;    /* the device memory that other programs could not have now */
    atomic_int synchronising_frees; /* calls of cudaFree */
    atomic_int graph_launches, graphs, emulated_products;
} stand_in_control;

#endif
