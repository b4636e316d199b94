/* Finding the daemon. Any thread may call. */
#ifndef CLIENT_DISCOVER_H
#define CLIENT_DISCOVER_H

#include "client/connection.h"

/* `address` if it is not NULL, else $GPUBLAS_SERVER, else NULL. */
const char *discover_named_address(const char *address);

/* Connects to the named address, or with none to the first of the usual sockets that answers.
 * STATUS_NO_DAEMON means that nobody listens at any of them. */
status discover_and_connect(const char *address, const client_options *options, connection **out,
                            failure *error);

#endif
