#include "server/sched/account.h"

#include "protocol/os/backoff.h"

#include <assert.h>
#include <grp.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_UNAUTHENTICATED = 1024,
    /* The loop waits this long, once for each user, so that even a first request meets the
     * user's name and their groups' limits. */
    QUICK_LOOKUP_US = 20000,
};

/* The caller holds the lock. */
static void apply_terms(account *a)
{
    const user_terms terms =
        quotas_for_user(&a->ledger->quotas, &a->ledger->total.limit, a->id, &a->groups);
    a->own.limit = terms.limits;
    a->clock.share_weight = (float)terms.weight;
}

static bool has_group_sections(ledger *l)
{
    bool has = false;
    pthread_mutex_lock(&l->lock);
    for (int i = 0; i < l->quotas.section_count; i++)
        has |= l->quotas.sections[i].is_group;
    pthread_mutex_unlock(&l->lock);
    return has;
}

static void look_up_groups(account *a, const struct passwd *user)
{
    int count = 0;
    getgrouplist(user->pw_name, user->pw_gid, &(gid_t){0}, &count);
    gid_t *groups = calloc((size_t)count + 1, sizeof *groups);
    if (!groups || getgrouplist(user->pw_name, user->pw_gid, groups, &count) < 0) {
        free(groups);
        return;
    }
    pthread_mutex_lock(&a->ledger->lock);
    free(a->groups.each);
    a->groups = (group_list){groups, count};
    apply_terms(a);
    pthread_mutex_unlock(&a->ledger->lock);
}

static void look_up(worker_task *task)
{
    account *a = (account *)task;
    struct passwd user, *found = NULL;
    char texts[16 << 10];
    a->is_being_looked_up = false;
    getpwuid_r((uid_t)a->rank, &user, texts, sizeof texts, &found);
    if (found && has_group_sections(a->ledger))
        look_up_groups(a, &user);
    if (a->is_named)
        return;
    bool is_usable = found && *user.pw_name && strlen(user.pw_name) <= MAX_NAME_BYTES;
    for (const char *letter = is_usable ? user.pw_name : ""; *letter; letter++)
        is_usable &= *letter > ' ' && *letter <= '~' && *letter != '/';
    if (is_usable)
        snprintf(a->name, sizeof a->name, "%s", user.pw_name);
    a->is_named = true;
    sem_post(&a->named);
}

static void start_lookup(account *a)
{
    if (a->rank <= UINT32_MAX && !atomic_exchange(&a->is_being_looked_up, true))
        worker_post(&a->ledger->lookups, &a->lookup, look_up);
}

bool ledger_set_quotas(ledger *l, const quotas *q)
{
    quota_section *sections = calloc((size_t)q->section_count + 1, sizeof *sections);
    if (!sections)
        return false;
    for (int i = 0; i < q->section_count; i++)
        sections[i] = q->sections[i];
    pthread_mutex_lock(&l->lock);
    free(l->quotas.sections);
    l->quotas = *q;
    l->quotas.sections = sections;
    l->total.limit = quotas_for_daemon(q, &l->capacity);
    account *a;
    STAILQ_FOREACH (a, &l->accounts, link) {
        apply_terms(a);
        start_lookup(a);
    }
    l->unauthenticated.own.limit.of[RESOURCE_CONNECTIONS] =
        clamp64(l->total.limit.of[RESOURCE_CONNECTIONS] / 16, 1, MAX_UNAUTHENTICATED);
    pthread_mutex_unlock(&l->lock);
    return true;
}

bool ledger_open(ledger *l, capacity c, const quotas *q)
{
    *l = (ledger){.lock = PTHREAD_MUTEX_INITIALIZER,
                  .capacity = c,
                  .unauthenticated = {.ledger = l, .id = "(no token yet)"}};
    STAILQ_INIT(&l->accounts);
    return ledger_set_quotas(l, q) && worker_start(&l->lookups, "lookups");
}

void ledger_close(ledger *l)
{
    worker_stop(&l->lookups);
    for (account *a = STAILQ_FIRST(&l->accounts), *next; a; a = next) {
        next = STAILQ_NEXT(a, link);
        free(a->groups.each);
        free(a);
    }
    free(l->quotas.sections);
}

static account *follow(ledger *l, account *const *link)
{
    pthread_mutex_lock(&l->lock);
    account *a = *link;
    pthread_mutex_unlock(&l->lock);
    return a;
}

account *ledger_first(ledger *l)
{
    return follow(l, &STAILQ_FIRST(&l->accounts));
}

account *ledger_next(const account *a)
{
    return follow(a->ledger, &STAILQ_NEXT(a, link));
}

/* An id takes precedence over a name, as a user may be called 1000. */
static account *find(ledger *l, const char *user, bool also_by_name)
{
    account *a, *named = NULL;
    pthread_mutex_lock(&l->lock);
    STAILQ_FOREACH (a, &l->accounts, link) {
        if (strcmp(a->id, user) == 0)
            break;
        if (also_by_name && strcmp(account_name(a), user) == 0)
            named = a;
    }
    pthread_mutex_unlock(&l->lock);
    return a ? a : named;
}

account *ledger_find(ledger *l, const char *user)
{
    return find(l, user, true);
}

bool uid_is_admin(int64_t uid)
{
    return uid == 0 || uid == geteuid();
}

static account *add(ledger *l, const char *id, int64_t rank)
{
    account *a = malloc(sizeof *a);
    if (!a)
        return NULL;
    *a = (account){.ledger = l, .rank = rank, .is_admin = uid_is_admin(rank)};
    snprintf(a->id, sizeof a->id, "%s", id);
    snprintf(a->name, sizeof a->name, "%s", id);
    pthread_mutex_lock(&l->lock);
    a->number = ++l->account_count;
    apply_terms(a);
    STAILQ_INSERT_TAIL(&l->accounts, a, link);
    pthread_mutex_unlock(&l->lock);
    return a;
}

account *ledger_local_account(ledger *l, uid_t uid)
{
    char id[16];
    snprintf(id, sizeof id, "%u", (unsigned)uid);
    account *a = find(l, id, false);
    if (a || !(a = add(l, id, uid)))
        return a;
    sem_init(&a->named, 0, 0);
    start_lookup(a);
    const struct timespec deadline = timespec_from_us(clock_us() + QUICK_LOOKUP_US);
    sem_clockwait(&a->named, CLOCK_MONOTONIC, &deadline);
    return a;
}

account *ledger_token_account(ledger *l, const char *id)
{
    account *a = find(l, id, false);
    if (!a && (a = add(l, id, (int64_t)UINT32_MAX + ++l->token_users)))
        a->is_named = true;
    return a;
}

balance ledger_balance(ledger *l)
{
    pthread_mutex_lock(&l->lock);
    const balance total = l->total;
    pthread_mutex_unlock(&l->lock);
    return total;
}

static int64_t room_in(const balance *b, resource r)
{
    return max64(b->limit.of[r] - b->used.of[r], 0);
}

static int64_t room(const account *a, resource r)
{
    return min64(room_in(&a->own, r), room_in(&a->ledger->total, r));
}

bool account_charge(account *a, resource r, int64_t amount)
{
    pthread_mutex_lock(&a->ledger->lock);
    const bool fits = amount <= room(a, r);
    if (fits) {
        a->own.used.of[r] += amount;
        a->ledger->total.used.of[r] += amount;
    }
    pthread_mutex_unlock(&a->ledger->lock);
    return fits;
}

void account_overdraw(account *a, resource r, int64_t amount)
{
    pthread_mutex_lock(&a->ledger->lock);
    a->own.used.of[r] += amount;
    a->ledger->total.used.of[r] += amount;
    pthread_mutex_unlock(&a->ledger->lock);
}

void account_release(account *a, resource r, int64_t amount)
{
    pthread_mutex_lock(&a->ledger->lock);
    assert(amount <= a->own.used.of[r]);
    a->own.used.of[r] -= amount;
    a->ledger->total.used.of[r] -= amount;
    pthread_mutex_unlock(&a->ledger->lock);
}

status account_require(account *a, resource r, int64_t amount, failure *error)
{
    if (account_charge(a, r, amount))
        return STATUS_OK;
    pthread_mutex_lock(&a->ledger->lock);
    const balance *total = &a->ledger->total;
    const bool is_own = room_in(&a->own, r) < room_in(total, r);
    const balance tightest = is_own ? a->own : *total;
    pthread_mutex_unlock(&a->ledger->lock);

    const resource_row *keyed = &resource_table[r == RESOURCE_RESIDENT ? RESOURCE_DEVICE : r];
    const char *whose = is_own ? "the user's" : "the daemon's";
    const char *key = is_own ? keyed->user_key : keyed->daemon_key;
    if (!resource_table[r].counts_bytes)
        return fail(error, STATUS_LIMIT, "%s limit of %" PRId64 " %s is reached (setting: %s)",
                    whose, tightest.limit.of[r], resource_table[r].name, key);
    const int64_t *limits = tightest.limit.of;
    if (r == RESOURCE_RESIDENT)
        return fail(error, STATUS_NO_MEMORY,
                    "out of %s: %s wanted, but %s of %s quota of %s is free, besides %s that is "
                    "kept for running calls (setting: %s)",
                    resource_table[r].name, format_size(amount).text,
                    format_size(room_in(&tightest, r)).text, whose,
                    format_size(limits[RESOURCE_DEVICE]).text,
                    format_size(limits[RESOURCE_DEVICE] - limits[r]).text, key);
    return fail(error, STATUS_NO_MEMORY,
                "out of %s: %s wanted, but %s of %s quota of %s is free (setting: %s)",
                resource_table[r].name, format_size(amount).text,
                format_size(room_in(&tightest, r)).text, whose,
                format_size(tightest.limit.of[r]).text, key);
}

static int64_t read_locked(account *a, const int64_t *amount)
{
    pthread_mutex_lock(&a->ledger->lock);
    const int64_t value = *amount;
    pthread_mutex_unlock(&a->ledger->lock);
    return value;
}

int64_t account_limit(account *a, resource r)
{
    return read_locked(a, &a->own.limit.of[r]);
}

int64_t account_used(account *a, resource r)
{
    return read_locked(a, &a->own.used.of[r]);
}

static int64_t eventual_bytes(const balance *b)
{
    return max64(b->limit.of[RESOURCE_DEVICE] - b->used.of[RESOURCE_RESIDENT], 0);
}

device_allowance account_allowance(account *a)
{
    const balance *own = &a->own;
    pthread_mutex_lock(&a->ledger->lock);
    const device_allowance out = {
        .room_bytes = room(a, RESOURCE_DEVICE),
        .eventual_bytes = min64(eventual_bytes(own), eventual_bytes(&a->ledger->total)),
        .reserve_bytes = own->limit.of[RESOURCE_DEVICE] - own->limit.of[RESOURCE_RESIDENT],
        .own_limit_binds =
            room_in(own, RESOURCE_DEVICE) < room_in(&a->ledger->total, RESOURCE_DEVICE),
        .holds_workspace = own->used.of[RESOURCE_DEVICE] > own->used.of[RESOURCE_RESIDENT]};
    pthread_mutex_unlock(&a->ledger->lock);
    return out;
}
