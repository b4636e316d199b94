/* Parses the daemon's flags, and combines them with the files that they name into settings. A
 * `command_line` points into argv and owns nothing. One thread at a time may use it. */
#ifndef SERVER_CONFIG_COMMAND_LINE_H
#define SERVER_CONFIG_COMMAND_LINE_H

#include "server/config/settings.h"

typedef struct {
    int argc;
    char **argv;
    enum { ACTION_SERVE, ACTION_CHECK, ACTION_HELP, ACTION_VERSION } action;
    const char *config_file; /* or NULL */
    bool gives_listen;
} command_line;

extern const char command_line_help[];

status command_line_parse(command_line *out, int argc, char **argv, failure *error);

/* Starts from the defaults, applies the configuration file and then the flags, and reads the
 * tokens and the certificate. It may block. The caller must free the settings, even after a
 * failure. */
status command_line_load(const command_line *c, settings *out, failure *error);

#endif
