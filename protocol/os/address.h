/* Converts between the text of a daemon's address and socket addresses. The text is a Unix socket's
 * path, tls://HOST:PORT or tcp://HOST:PORT. The caller owns all memory, and any thread may call. */
#ifndef PROTOCOL_OS_ADDRESS_H
#define PROTOCOL_OS_ADDRESS_H

#include "protocol/call/status.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

#define SYSTEM_SOCKET_FOLDER "/run/gpublas"
#define SYSTEM_SOCKET SYSTEM_SOCKET_FOLDER "/gpublas.sock"
#define TCP_PREFIX "tcp://"
#define TLS_PREFIX "tls://"

enum { MAX_ENDPOINTS = 4, ADDRESS_TEXT_BYTES = 280 };

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_storage largest;
    };
    socklen_t bytes;
    bool is_tls;
} endpoint;

/* A host name may resolve to several addresses. The preferred one comes first. */
typedef struct {
    int count;
    endpoint each[MAX_ENDPOINTS];
    char host[256]; /* as it was written; empty for a Unix socket */
} endpoints;

/* A tls:// address is a TCP address too. */
bool address_is_tcp(const char *text);
bool address_is_tls(const char *text);

/* Checks that the text has one of those three forms. */
status address_check(const char *text, failure *error);

/* Resolves the text, which can block while a host name is looked up. An unknown host gives
 * STATUS_NO_DAEMON. */
status address_resolve(const char *text, endpoints *out, failure *error);

void address_format(const endpoint *e, char out[ADDRESS_TEXT_BYTES]);

/* Makes a TCP socket send small messages at once, and notice a peer that has vanished. */
void address_tune_tcp(int socket);

/* Gives the path of the user's own socket. Returns false if $XDG_RUNTIME_DIR is not set. */
bool address_of_user_socket(char out[PATH_MAX]);

#endif
