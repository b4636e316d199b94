#include "client/discover.h"

#include "protocol/address.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *discover_named_address(const char *address)
{
    const char *inherited = secure_getenv("GPUBLAS_SERVER");
    return address ? address : inherited && *inherited ? inherited : NULL;
}

/* So that gpu2 comes before gpu10. */
static int by_number(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

/* Whether the search is over. A socket that is there but does not answer is passed over, and its
 * failure is kept in case no other answers. */
static bool try_address(const char *address, const client_options *options, connection **out,
                        failure *error)
{
    failure attempt;
    if (address_check(address, &attempt) != STATUS_OK)
        return false;
    const status result = connection_open(address, options, out, &attempt);
    if (result == STATUS_OK)
        error->code = STATUS_OK;
    else if (result != STATUS_NO_DAEMON)
        *error = attempt;
    return result == STATUS_OK || result == STATUS_PERMISSION;
}

status discover_and_connect(const char *address, const client_options *options, connection **out,
                            failure *error)
{
    const char *named = discover_named_address(address);
    if (named)
        return connection_open(named, options, out, error);

    char own[PATH_MAX];
    const bool has_own = address_of_user_socket(own);
    failure_set(error, STATUS_NO_DAEMON, "",
                "no daemon at %s%s" SYSTEM_SOCKET " or " SYSTEM_SOCKET_FOLDER
                "/gpuN.sock; start gpublasd, or set GPUBLAS_SERVER",
                has_own ? own : "", has_own ? ", " : "");
    if ((has_own && try_address(own, options, out, error)) ||
        try_address(SYSTEM_SOCKET, options, out, error))
        return error->code;

    glob_t found;
    if (glob(SYSTEM_SOCKET_FOLDER "/gpu[0-9]*.sock", GLOB_NOSORT, NULL, &found) == 0) {
        qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, by_number);
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (try_address(found.gl_pathv[i], options, out, error))
                break;
        globfree(&found);
    }
    return error->code;
}
