/* The daemon's settings, with their keys, values and defaults. Flags and the configuration file use
 * the same keys. One thread at a time may use a `settings`. */
#ifndef SERVER_CONFIG_SETTINGS_H
#define SERVER_CONFIG_SETTINGS_H

#include "protocol/os/address.h"
#include "protocol/os/tls.h"
#include "server/config/tokens.h"
#include "server/device/open.h"
#include "server/sched/quotas.h"
#include "server/util/log.h"

enum { MAX_LISTENERS = 8, MAX_SETTINGS = 48 };

/* These settings change only at a restart. Unused bytes are zero, so two of these can be compared
 * with memcmp. */
typedef struct {
    char listen[MAX_LISTENERS][ADDRESS_TEXT_BYTES];
    int listen_count;
    char metrics[ADDRESS_TEXT_BYTES]; /* as a TCP address, or empty */
    int metrics_per_user;             /* A bool would leave padding. */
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
    char tls_certificate_file[PATH_MAX], tls_key_file[PATH_MAX];
    int64_t name_expiry_s; /* 0 for never */
    log_level log_level;
    deadlines deadlines;
    quotas quotas;
    tokens tokens;
    tls_identity *tls; /* NULL if there is no certificate */
} settings;

typedef struct {
    const char *key;
    /* Returns what the text should have been, or NULL if it is good. */
    const char *(*parse)(const char *text, void *into);
    size_t offset; /* where the value is in `settings` */
    bool may_repeat;
    bool is_path;     /* the value is a path, unless it is a TCP address */
    bool is_switch;   /* As a flag it needs no value. */
    bool is_for_user; /* It is one of the `user_terms`, so a section may have it too. */
} setting;

/* Fills the list, and gives its length. */
int settings_list(setting out[MAX_SETTINGS]);

void settings_init(settings *s);
void settings_free(settings *s);

#endif
