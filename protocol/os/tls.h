/* Turns a plain channel into one through TLS 1.3. GnuTLS is loaded at the first use, so that a
 * program which never meets a tls:// address does not need it. Any thread may call, except where
 * noted. */
#ifndef PROTOCOL_OS_TLS_H
#define PROTOCOL_OS_TLS_H

#include "protocol/os/channel.h"

/* The daemon's certificate and key. Each channel that uses one holds a reference to it, so a reload
 * does not disturb the connections that exist. Only one thread at a time may use an identity and
 * its channels. */
typedef struct tls_identity tls_identity;

/* Reads two PEM files. This may block. */
status tls_identity_load(const char *certificate_file, const char *key_file, tls_identity **out,
                         failure *error);

/* The identity may be NULL. */
void tls_identity_release(tls_identity *identity);

status tls_accept(channel *c, tls_identity *identity, failure *error);

/* The handshake will fail unless the daemon's certificate is for this host, and is vouched for by
 * the PEM file. If the file's name is empty, the system's authorities count instead. */
status tls_connect(channel *c, const char *host, const char *authorities_file, failure *error);

#endif
