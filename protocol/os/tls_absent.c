/* Takes the place of tls.c in a build that has no GnuTLS headers. */
#include "protocol/os/tls.h"

static status refuse(failure *error)
{
    return fail(error, STATUS_UNSUPPORTED,
                "this gpublas was built without TLS; install libgnutls28-dev, and build it again");
}

status tls_identity_load(const char *certificate_file, const char *key_file, tls_identity **out,
                         failure *error)
{
    (void)certificate_file, (void)key_file, (void)out;
    return refuse(error);
}

void tls_identity_release(tls_identity *identity)
{
    (void)identity;
}

status tls_accept(channel *c, tls_identity *identity, failure *error)
{
    (void)c, (void)identity;
    return refuse(error);
}

status tls_connect(channel *c, const char *host, const char *authorities_file, failure *error)
{
    (void)c, (void)host, (void)authorities_file;
    return refuse(error);
}
