/* The table of resources that the daemon limits, and the rules that turn the settings into the
 * limits in force. The functions use only their arguments, so any thread may call. */
#ifndef SERVER_SCHED_QUOTAS_H
#define SERVER_SCHED_QUOTAS_H

#include "protocol/call/names.h"

#include <sys/types.h>

typedef enum {
    RESOURCE_DEVICE, /* bytes of resident buffers and of calls' workspaces */

    /* Bytes of resident buffers alone. The difference from the limit above is the reserve for
     * running calls. */
    RESOURCE_RESIDENT,
    RESOURCE_PINNED, /* bytes of shared arrays and slots */
    RESOURCE_INLINE, /* bytes of requests' and replies' payloads */
    RESOURCE_CONNECTIONS,

    /* Requests that are read and not yet answered, apart from each connection's first. */
    RESOURCE_REQUESTS,
    RESOURCE_CALLS, /* running calls */
    RESOURCE_HANDLES,
    RESOURCE_MAPPINGS,
    RESOURCE_NAMES,
    RESOURCE_DESCRIPTORS, /* descriptors that clients have sent, and that are not yet closed */
    RESOURCE_COUNT
} resource;

typedef struct {
    const char *word; /* its label in the metrics */
    const char *name; /* its name in messages */
    bool counts_bytes;
    const char *daemon_key, *user_key; /* its settings, if it has any */
    int64_t daemon_default, user_default;
} resource_row;

extern const resource_row resource_table[RESOURCE_COUNT];

typedef struct {
    int64_t of[RESOURCE_COUNT];
} amounts;

/* A limit in the settings is positive, or 0 for the default, or made by this function. A user's is
 * then a share of the daemon's limit, and the daemon's is a share of the device or of the RAM. */
static inline int64_t limit_from_percent(double percent)
{
    return -(int64_t)(percent * 10000 + 0.5);
}

/* What one user may have, with 0 wherever the settings do not say. */
typedef struct {
    amounts limits;
    double weight;
} user_terms;

/* A [user] or a [group] section. */
typedef struct {
    char name[MAX_NAME_BYTES + 1]; /* as it was written */
    bool is_group;
    char id[MAX_NAME_BYTES +
            1]; /* an account's id or a gid; empty if there is no such user or group */
    user_terms terms;
} quota_section;

/* The limits as the settings give them. */
typedef struct {
    amounts daemon;
    user_terms user;
    quota_section *sections;
    int section_count;
} quotas;

typedef struct {
    gid_t *each;
    int count;
} group_list;

/* What the machine has. */
typedef struct {
    int64_t device_bytes, usable_device_bytes, ram_bytes, descriptors;
    bool device_takes_ram;
} capacity;

/* This is enough for the reserve to hold two of the smallest plans. */
#define MIN_DEVICE_QUOTA_BYTES (16 * KIB)

amounts quotas_for_daemon(const quotas *q, const capacity *c);

/* For each key, the user's own section comes first, then the first of their groups' that has the
 * key, and then the general setting. */
user_terms quotas_for_user(const quotas *q, const amounts *daemon, const char *id,
                           const group_list *groups);

/* Calls `warn` with a sentence for each limit that is higher than what can be had. */
void quotas_find_unmet(const quotas *q, const capacity *c, void (*warn)(const char *sentence));

#endif
