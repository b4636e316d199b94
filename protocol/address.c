#include "protocol/address.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

status address_parse(const char *text, struct sockaddr_un *out, failure *error)
{
    *out = (struct sockaddr_un){.sun_family = AF_UNIX};
    const size_t length = strlen(text);
    if (length == 0)
        return fail(error, STATUS_ARGUMENT, "the socket's path is empty");
    if (strstr(text, "://"))
        return fail(error, STATUS_UNSUPPORTED, "%s: an address must be the path of a Unix socket",
                    text);
    if (length >= sizeof out->sun_path)
        return fail(error, STATUS_LIMIT, "a socket's path holds at most %zu bytes; %s has %zu",
                    sizeof out->sun_path - 1, text, length);
    memcpy(out->sun_path, text, length);
    return STATUS_OK;
}

bool address_of_user_socket(char out[PATH_MAX])
{
    const char *folder = secure_getenv("XDG_RUNTIME_DIR");
    if (!folder || !*folder)
        return false;
    snprintf(out, PATH_MAX, "%s/gpublas.sock", folder);
    return true;
}
