#include "server/account.h"

#include <assert.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

/* Linux gives a process about 65,000 mappings, after which every mmap fails. */
enum { MAX_MAPPINGS = 16384, MAX_HANDLES = 1 << 20, MAX_NAMES = 1 << 16 };

static const struct {
    const char *name;
    bool counts_bytes;
} resources[RESOURCE_COUNT] = {
    [RESOURCE_DEVICE] = {"device memory", true},
    [RESOURCE_RESIDENT] = {"device memory for resident buffers", true},
    [RESOURCE_PINNED] = {"pinned host memory", true},
    [RESOURCE_INLINE] = {"memory for inline operands", true},
    [RESOURCE_MAPPINGS] = {"shared mappings", false},
    [RESOURCE_HANDLES] = {"buffers", false},
    [RESOURCE_NAMES] = {"named matrices", false},
};

static void set_limits(int64_t limit[RESOURCE_COUNT], int64_t device_bytes, quotas q)
{
    limit[RESOURCE_DEVICE] = device_bytes;
    limit[RESOURCE_RESIDENT] =
        device_bytes - clamp64(device_bytes / 8, MIN_DEVICE_QUOTA_BYTES / 2, 256 * MIB);
    limit[RESOURCE_PINNED] = q.pinned_bytes;
    limit[RESOURCE_INLINE] = q.inline_bytes;
    limit[RESOURCE_MAPPINGS] = MAX_MAPPINGS;
    limit[RESOURCE_HANDLES] = MAX_HANDLES;
    limit[RESOURCE_NAMES] = MAX_NAMES;
}

void ledger_init(ledger *l, quotas q)
{
    *l = (ledger){.lock = PTHREAD_MUTEX_INITIALIZER};
    set_limits(l->total.limit, q.device_bytes, q);
    set_limits(l->user_limit, min64(q.user_device_bytes, q.device_bytes), q);
}

void ledger_destroy(ledger *l)
{
    tdestroy(l->accounts, free);
}

static int by_uid(const void *left, const void *right)
{
    const account *a = left, *b = right;
    return (a->uid > b->uid) - (a->uid < b->uid);
}

account *ledger_account(ledger *l, uid_t uid)
{
    account *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return NULL;
    *fresh = (account){.uid = uid, .ledger = l};
    for (int r = 0; r < RESOURCE_COUNT; r++)
        fresh->own.limit[r] = l->user_limit[r];
    pthread_mutex_lock(&l->lock);
    account **node = tsearch(fresh, &l->accounts, by_uid);
    account *found = node ? *node : NULL;
    pthread_mutex_unlock(&l->lock);
    if (found != fresh)
        free(fresh);
    return found;
}

static int64_t room(const account *a, resource r)
{
    const balance *total = &a->ledger->total;
    return min64(a->own.limit[r] - a->own.used[r], total->limit[r] - total->used[r]);
}

bool account_charge(account *a, resource r, int64_t amount)
{
    pthread_mutex_lock(&a->ledger->lock);
    const bool fits = amount <= room(a, r);
    if (fits) {
        a->own.used[r] += amount;
        a->ledger->total.used[r] += amount;
    }
    pthread_mutex_unlock(&a->ledger->lock);
    return fits;
}

void account_release(account *a, resource r, int64_t amount)
{
    pthread_mutex_lock(&a->ledger->lock);
    assert(amount <= a->own.used[r]);
    a->own.used[r] -= amount;
    a->ledger->total.used[r] -= amount;
    pthread_mutex_unlock(&a->ledger->lock);
}

status account_require(account *a, resource r, int64_t amount, failure *error)
{
    if (account_charge(a, r, amount))
        return STATUS_OK;
    if (!resources[r].counts_bytes)
        return fail(error, STATUS_LIMIT, "the limit of %" PRId64 " %s is reached",
                    account_limit(a, r), resources[r].name);
    return fail(error, STATUS_NO_MEMORY, "out of %s: %s wanted, but %s of the quota of %s is free",
                resources[r].name, format_size(amount).text, format_size(account_room(a, r)).text,
                format_size(account_limit(a, r)).text);
}

int64_t account_limit(const account *a, resource r)
{
    return min64(a->own.limit[r], a->ledger->total.limit[r]);
}

int64_t account_used(account *a, resource r)
{
    pthread_mutex_lock(&a->ledger->lock);
    const int64_t used = a->own.used[r];
    pthread_mutex_unlock(&a->ledger->lock);
    return used;
}

int64_t account_room(account *a, resource r)
{
    pthread_mutex_lock(&a->ledger->lock);
    const int64_t left = room(a, r);
    pthread_mutex_unlock(&a->ledger->lock);
    return left;
}

int64_t account_reserve_bytes(const account *a)
{
    return account_limit(a, RESOURCE_DEVICE) - account_limit(a, RESOURCE_RESIDENT);
}
