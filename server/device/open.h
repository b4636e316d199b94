/* Chooses a back end, and sets up the device on it: streams, buffers, threads and measured rates.
 * The main thread calls these, before the executor starts and after it has stopped. */
#ifndef SERVER_DEVICE_OPEN_H
#define SERVER_DEVICE_OPEN_H

#include "server/device/device.h"
#include "server/sched/emulation.h"

/* With BACKEND_AUTO, any failure to start on the GPU falls back to the CPU, and `note` says why. */
typedef enum { BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU } backend_choice;

/* Returns once the back end has been warmed up and measured. */
status device_open(device *d, backend_choice choice, int index, fp64_choice fp64, failure *error);
void device_close(device *d);

/* Opens only the back end, to ask it about the device. The caller must close it. It gives NULL
 * after a failure. */
backend *device_open_backend(backend_choice choice, int index, failure *error);

#endif
