#include "protocol/os/address.h"

#include "protocol/call/numbers.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEEPALIVE_IDLE_S = 60, KEEPALIVE_INTERVAL_S = 10, KEEPALIVE_PROBES = 6 };

typedef struct {
    char host[256], port[8];
} host_and_port;

bool address_is_tls(const char *text)
{
    return strncmp(text, TLS_PREFIX, strlen(TLS_PREFIX)) == 0;
}

bool address_is_tcp(const char *text)
{
    return strncmp(text, TCP_PREFIX, strlen(TCP_PREFIX)) == 0 || address_is_tls(text);
}

static bool split(const char *text, host_and_port *out)
{
    int end = 0;
    if (!address_is_tcp(text))
        return false;
    text = strstr(text, "//") + 2;
    return (sscanf(text, "[%255[^]]]:%5[0-9]%n", out->host, out->port, &end) == 2 ||
            sscanf(text, "%255[^]:/[]:%5[0-9]%n", out->host, out->port, &end) == 2) &&
           !text[end] && strtol(out->port, NULL, 10) <= UINT16_MAX;
}

status address_check(const char *text, failure *error)
{
    const size_t length = strlen(text), most = sizeof((endpoint){0}.local.sun_path) - 1;
    if (length == 0)
        return fail(error, STATUS_ARGUMENT, "the socket's path is empty");
    if (address_is_tcp(text))
        return split(text, &(host_and_port){0})
                   ? STATUS_OK
                   : fail(error, STATUS_ARGUMENT,
                          "%s must end in HOST:PORT, such as 127.0.0.1:7400 or [::1]:7400", text);
    if (strstr(text, "://"))
        return fail(error, STATUS_UNSUPPORTED,
                    "%s: an address must be a socket's path, tls://HOST:PORT or tcp://HOST:PORT",
                    text);
    if (length > most)
        return fail(error, STATUS_LIMIT, "a socket's path holds at most %zu bytes; %s has %zu",
                    most, text, length);
    return STATUS_OK;
}

status address_resolve(const char *text, endpoints *out, failure *error)
{
    *out = (endpoints){0};
    host_and_port parts;
    if (address_check(text, error) != STATUS_OK)
        return error->code;
    if (!split(text, &parts)) {
        endpoint *only = &out->each[out->count++];
        *only = (endpoint){.local.sun_family = AF_UNIX, .bytes = sizeof only->local};
        memcpy(only->local.sun_path, text, strlen(text));
        return STATUS_OK;
    }
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    const int result = getaddrinfo(parts.host, parts.port, &hints, &found);
    if (result != 0)
        return fail(error, STATUS_NO_DAEMON, "cannot find the host of %s: %s", text,
                    gai_strerror(result));
    for (const struct addrinfo *a = found; a && out->count < MAX_ENDPOINTS; a = a->ai_next) {
        memcpy(&out->each[out->count].largest, a->ai_addr, a->ai_addrlen);
        out->each[out->count].is_tls = address_is_tls(text);
        out->each[out->count++].bytes = a->ai_addrlen;
    }
    memcpy(out->host, parts.host, sizeof out->host);
    freeaddrinfo(found);
    return STATUS_OK;
}

void address_format(const endpoint *e, char out[ADDRESS_TEXT_BYTES])
{
    host_and_port parts = {"?", "?"};
    if (e->any.sa_family == AF_UNIX) {
        snprintf(out, ADDRESS_TEXT_BYTES, "%.*s", (int)sizeof e->local.sun_path, e->local.sun_path);
        return;
    }
    getnameinfo(&e->any, e->bytes, parts.host, sizeof parts.host, parts.port, sizeof parts.port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(out, ADDRESS_TEXT_BYTES, e->any.sa_family == AF_INET6 ? "%s[%s]:%s" : "%s%s:%s",
             e->is_tls ? TLS_PREFIX : TCP_PREFIX, parts.host, parts.port);
}

void address_tune_tcp(int socket)
{
    static const struct {
        int level, name, value;
    } options[] = {{IPPROTO_TCP, TCP_NODELAY, 1},
                   {SOL_SOCKET, SO_KEEPALIVE, 1},
                   {IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_S},
                   {IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_S},
                   {IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_PROBES}};
    for (int i = 0; i < COUNT_OF(options); i++)
        setsockopt(socket, options[i].level, options[i].name, &options[i].value, sizeof(int));
}

bool address_of_user_socket(char out[PATH_MAX])
{
    const char *folder = secure_getenv("XDG_RUNTIME_DIR");
    if (!folder || !*folder)
        return false;
    snprintf(out, PATH_MAX, "%s/gpublas.sock", folder);
    return true;
}
