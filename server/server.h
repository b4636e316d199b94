/* The libuv loop: listeners, signals and timers, from the first client to a clean exit. */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include "server/settings.h"

/* Serves until SIGTERM or SIGINT. After STATUS_DEVICE the device must not be touched again. */
status server_run(const settings *wanted, device *d, ledger *accounts, failure *error);

#endif
