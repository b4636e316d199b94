/* The daemon's side of a TLS handshake. Only the loop thread may call. */
#ifndef SERVER_NET_HANDSHAKE_H
#define SERVER_NET_HANDSHAKE_H

#include "protocol/os/tls.h"

/* The channel starts plain, and gets its TLS session only once the client has sent something. If
 * the client leaves before that, the handshake fails and `error` stays as it was. */
handshake_result handshake_continue(channel *c, tls_identity *identity, failure *error);

#endif
