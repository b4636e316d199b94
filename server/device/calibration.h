/* Gets a new device ready for its first call, and measures its speed. The main thread calls this at
 * the start. */
#ifndef SERVER_DEVICE_CALIBRATION_H
#define SERVER_DEVICE_CALIBRATION_H

#include "server/device/device.h"
#include "server/sched/emulation.h"

/* Loads the common kernels, and fills in `d->rates`. It returns false if memory runs out or the
 * device fails. */
bool calibrate(device *d, fp64_choice fp64, failure *error);

#endif
