/* The daemon's running totals, for `status` and the metrics. Only the executor writes them, apart
 * from `errors`. Any thread may read them. */
#ifndef SERVER_DEVICE_COUNTERS_H
#define SERVER_DEVICE_COUNTERS_H

#include "protocol/call/status.h"
#include "server/plan/plan.h"
#include "server/sched/usage.h"

typedef struct {
    counter calls;
    counter moved_bytes[QUEUE_COUNT];
    counter queueing_us;          /* summed over the requests that wait to start */
    counter busy_us[QUEUE_COUNT]; /* summed over the streams */
    counter errors[STATUS_COUNT];
} counters;

#endif
