/* One account per user, which every allocation charges. A charge must fit both the user's limit
 * and the daemon's. Accounts last as long as their ledger. Any thread may call. */
#ifndef SERVER_ACCOUNT_H
#define SERVER_ACCOUNT_H

#include "protocol/numbers.h"
#include "protocol/status.h"

#include <pthread.h>
#include <sys/types.h>

typedef enum {
    RESOURCE_DEVICE,   /* bytes of resident buffers and of calls' workspaces */
    RESOURCE_RESIDENT, /* bytes of resident buffers alone; the difference is the calls' reserve */
    RESOURCE_PINNED,   /* bytes of shared arrays and slots */
    RESOURCE_INLINE,   /* bytes of requests' and replies' payloads */
    RESOURCE_MAPPINGS,
    RESOURCE_HANDLES,
    RESOURCE_NAMES,
    RESOURCE_COUNT
} resource;

typedef struct {
    int64_t limit[RESOURCE_COUNT], used[RESOURCE_COUNT];
} balance;

typedef struct {
    pthread_mutex_t lock;
    balance total;
    int64_t user_limit[RESOURCE_COUNT];
    void *accounts; /* a tsearch tree, by uid */
} ledger;

typedef struct {
    uid_t uid;
    ledger *ledger;
    balance own;
} account;

typedef struct {
    int64_t device_bytes, user_device_bytes, pinned_bytes, inline_bytes;
} quotas;

/* Enough for the reserve to hold two of the smallest plans. */
#define MIN_DEVICE_QUOTA_BYTES (16 * KIB)

void ledger_init(ledger *l, quotas q);
void ledger_destroy(ledger *l);

/* NULL if there is no memory. */
account *ledger_account(ledger *l, uid_t uid);

bool account_charge(account *a, resource r, int64_t amount);
void account_release(account *a, resource r, int64_t amount);

/* The same charge, with a sentence that names the limit if it fails. */
status account_require(account *a, resource r, int64_t amount, failure *error);

int64_t account_limit(const account *a, resource r);
int64_t account_used(account *a, resource r);
int64_t account_room(account *a, resource r);

/* Device memory that resident buffers cannot take, so that calls can always run. */
int64_t account_reserve_bytes(const account *a);

#endif
