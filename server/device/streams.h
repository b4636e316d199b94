/* Tracks the work that is queued on the device's streams: whose it is, when it completes, and who
 * may queue more. Only the executor may call. */
#ifndef SERVER_DEVICE_STREAMS_H
#define SERVER_DEVICE_STREAMS_H

#include "server/device/device.h"

/* Asks every busy stream what has completed, and charges users for the time since the last poll. It
 * returns true if anything completed. */
bool streams_poll(device *d, int64_t now_us);

bool streams_allows(const device *d, const stream *s, const user_clock *owner);

/* Records an event after the work that was just queued on the stream. The caller sets the op's
 * `owner`, `usage`, `kind` and `estimate_us`. The op must stay in place until it has
 * completed. */
void streams_track(device *d, stream *s, pending_op *op);

/* Does the same for a batch, which has no single owner and records its own event. */
void streams_track_batch(device *d, stream *s, pending_op *op);

bool streams_runs_long_launch(const device *d);

/* Call this once a second. It gives the most seconds for which any stream has had work and finished
 * none, or by which a solver has overrun its time. */
int streams_count_stall(device *d);

#endif
