/* The daemon's settings, with their keys, values and defaults. Flags and the configuration file use
 * the same keys. One thread at a time may use a `settings`. */
#ifndef SERVER_CONFIG_SETTINGS_H
#define SERVER_CONFIG_SETTINGS_H

#include "protocol/os/address.h"
#include "server/config/tokens.h"
#include "server/device/open.h"
#include "server/sched/quotas.h"
#include "server/util/log.h"

enum { MAX_LISTENERS = 8, MAX_SETTINGS = 40 };

/* These settings change only at a restart. Unused bytes are zero, so two of these can be compared
 * with memcmp. */
typedef struct {
    char listen[MAX_LISTENERS][ADDRESS_TEXT_BYTES];
    int listen_count;
    char metrics[ADDRESS_TEXT_BYTES]; /* as a TCP address, or empty */
    backend_choice backend;
    int device_index;
    fp64_choice fp64;
} fixed_settings;

typedef struct {
    int64_t stall_s, call_s, stuck_s, shutdown_s;
} deadlines;

typedef struct {
    fixed_settings fixed;
    char config_file[PATH_MAX], token_file[PATH_MAX]; /* each may be empty */
    log_level log_level;
    deadlines deadlines;
    quotas quotas;
    tokens tokens;
} settings;

typedef struct {
    const char *key;
    /* Returns what the text should have been, or NULL if it is good. */
    const char *(*parse)(const char *text, void *into);
    size_t offset; /* where the value is in `settings` */
    bool may_repeat;
    bool is_path;      /* the value is a path, unless it is a TCP address */
    resource for_user; /* the resource that it limits for each user, or RESOURCE_COUNT */
} setting;

/* Fills the list, and gives its length. */
int settings_list(setting out[MAX_SETTINGS]);

void settings_init(settings *s);
void settings_free(settings *s);

#endif
