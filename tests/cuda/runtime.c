/* The stand-in's devices and errors. */
#include "tests/cuda/stand_in.h"

#include "tests/support/direct.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

stand_in_control *control;

static _Thread_local int current_device;
static _Thread_local cudaError_t last_error;
static atomic_int sticky_error;

__attribute__((constructor)) static void start(void)
{
    const char *path = getenv(STAND_IN_VARIABLE);
    const int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (control == MAP_FAILED || !direct_open())
        abort();
    close(file);
}

int stand_in_enter(const char *function)
{
    const bool is_execution = strcmp(function, "execution") == 0;
    if (!is_execution) /* a stream's own thread is not one of the daemon's */
        control->devices_used |= 1U << current_device;
    if (sticky_error || control->calls_to_fault <= 0 ||
        strcmp(function, control->fault.function) != 0)
        return sticky_error;
    if (atomic_fetch_sub(&control->calls_to_fault, 1) != 1)
        return 0;
    sticky_error = control->fault.sticky_error;
    return control->fault.result;
}

cudaError_t stand_in_note(int result)
{
    if (result != cudaSuccess && result != cudaErrorNotReady)
        last_error = (cudaError_t)result;
    return (cudaError_t)result;
}

int stand_in_current_device(void)
{
    return current_device;
}

bool stand_in_has_failed(void)
{
    return sticky_error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t result = last_error;
    last_error = cudaSuccess;
    return result;
}

const char *cudaGetErrorString(cudaError_t error)
{
    static _Thread_local char text[32];
    snprintf(text, sizeof text, "CUDA error %d", error);
    return text;
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    *driverVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion)
{
    return cudaDriverGetVersion(runtimeVersion);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = control->device_count;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    if (device >= control->device_count)
        return stand_in_note(cudaErrorInvalidDevice);
    current_device = device;
    return stand_in_note(stand_in_enter(__func__));
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    *prop = (struct cudaDeviceProp){.major = control->can_emulate ? 8 : 7,
                                    .totalGlobalMem = (size_t)control->memory_bytes,
                                    .memPitch = INT32_MAX,
                                    .integrated = control->is_integrated,
                                    .memoryPoolsSupported = control->has_pools,
                                    .canUseHostPointerForRegisteredMem = true};
    snprintf(prop->name, sizeof prop->name, "Stand-in %d", device);
    return cudaSuccess;
}
