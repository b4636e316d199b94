/* Where a daemon listens, as text and as a socket address. Any thread may call. */
#ifndef PROTOCOL_ADDRESS_H
#define PROTOCOL_ADDRESS_H

#include "protocol/status.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/un.h>

#define SYSTEM_SOCKET_FOLDER "/run/gpublas"
#define SYSTEM_SOCKET SYSTEM_SOCKET_FOLDER "/gpublas.sock"

status address_parse(const char *text, struct sockaddr_un *out, failure *error);

/* The path of the user's own socket; false if there is no runtime folder to hold one. */
bool address_of_user_socket(char out[PATH_MAX]);

#endif
