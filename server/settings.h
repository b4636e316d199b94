/* The daemon's settings, and reading them from its command line. */
#ifndef SERVER_SETTINGS_H
#define SERVER_SETTINGS_H

#include "protocol/address.h"
#include "server/account.h"
#include "server/device.h"
#include "server/log.h"

enum { MAX_LISTENERS = 8 };

typedef struct {
    enum { ACTION_SERVE, ACTION_HELP, ACTION_VERSION } action;
    const char *listen[MAX_LISTENERS];
    int listen_count;
    backend_choice backend;
    int device_index;
    log_level log_level;
    quotas quotas; /* 0 where the default applies */
    char user_socket[PATH_MAX];
} settings;

extern const char settings_help[];

status settings_parse(settings *out, int argc, char **argv, failure *error);

#endif
