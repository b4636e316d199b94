/* Serves the daemon's totals in Prometheus's text format, on a thread of its own. Whoever can reach
 * the port may read them, so they say nothing about any one user unless the settings ask for that.
 * Only the loop thread may call. */
#ifndef SERVER_MONITOR_METRICS_H
#define SERVER_MONITOR_METRICS_H

#include "server/net/context.h"

typedef struct MHD_Daemon metrics;

/* Gives NULL after a failure. */
metrics *metrics_start(const char *address, net_context *context, failure *error);
void metrics_stop(metrics *m);

#endif
