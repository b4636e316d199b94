/* Each user has one account, and every allocation is charged to it. A charge must fit both the
 * user's limit and the daemon's. Lowering a limit takes nothing back, and only refuses further
 * charges.
 *
 * The ledger owns the accounts, which last as long as it does. Any thread may call, except where
 * noted. */
#ifndef SERVER_SCHED_ACCOUNT_H
#define SERVER_SCHED_ACCOUNT_H

#include "server/sched/fairness.h"
#include "server/sched/quotas.h"
#include "server/sched/usage.h"
#include "server/util/worker.h"

#include <semaphore.h>
#include <sys/types.h>

typedef struct {
    amounts limit, used;
} balance;

/* The sum of what some clients have used. */
typedef struct {
    int64_t count, age_s, of[USED_KINDS], device_peak_bytes;
} departed_clients;

typedef struct account {
    worker_task lookup;
    atomic_bool is_being_looked_up;
    STAILQ_ENTRY(account) link;
    int64_t number; /* Accounts are numbered from 1, in the order in which users first came. */
    struct ledger *ledger;
    char id[MAX_NAME_BYTES + 1]; /* a uid, or a token's user */
    int64_t rank; /* Accounts sort by this. It is the uid, or for a token a number past all uids. */
    bool is_admin;
    char name[MAX_NAME_BYTES + 1];
    atomic_bool is_named;
    sem_t named;
    balance own;
    group_list groups; /* The ledger's lock guards these two. */
    usage usage;
    counter named_bytes;

    /* Only the loop thread uses these. */
    int64_t suspended_until_us;
    int usage_lines; /* how many the user's clients have added to the log in this second */
    departed_clients unlogged;

    user_clock clock;                 /* only the executor uses this */
    int64_t memory_pressure_until_us; /* and this */
} account;

typedef struct ledger {
    pthread_mutex_t lock;
    balance total;
    capacity capacity;
    STAILQ_HEAD(, account) accounts;
    int64_t account_count, token_users;
    quotas quotas;
    worker lookups; /* Names and groups are looked up on this thread, as they may come over the
                       network. */
    account unauthenticated; /* holds the TCP connections that have not yet shown a token */
} ledger;

bool ledger_open(ledger *l, capacity c, const quotas *q);
void ledger_close(ledger *l);

/* Only the loop thread may call these three. They give false or NULL if there is no memory. The
 * first copies the quotas, and looks up every user's groups again. */
bool ledger_set_quotas(ledger *l, const quotas *q);
account *ledger_local_account(ledger *l, uid_t uid);
account *ledger_token_account(ledger *l, const char *id);

/* Root and the daemon's own user are administrators. */
bool uid_is_admin(int64_t uid);

/* Finds a user by id or by name. It gives NULL if no such user has connected. */
account *ledger_find(ledger *l, const char *user);

/* These go through the accounts in the order of their numbers, and give NULL after the last. */
account *ledger_first(ledger *l);
account *ledger_next(const account *a);

balance ledger_balance(ledger *l);

/* Gives the user's name, or the id until the name has been looked up. */
static inline const char *account_name(const account *a)
{
    return a->is_named ? a->name : a->id;
}

bool account_charge(account *a, resource r, int64_t amount);
void account_release(account *a, resource r, int64_t amount);

/* Charges even past the limits. The caller must bound how much it takes in this way. */
void account_overdraw(account *a, resource r, int64_t amount);

/* The same charge as `account_charge`, with a sentence that names the limit if it fails. */
status account_require(account *a, resource r, int64_t amount, failure *error);

int64_t account_limit(account *a, resource r);
int64_t account_used(account *a, resource r);

typedef struct {
    int64_t room_bytes;
    int64_t eventual_bytes; /* the room once every running call has given its workspace back */
    int64_t reserve_bytes;  /* what resident buffers cannot take, so that calls can always run */
    bool holds_workspace;
    bool own_limit_binds; /* the user's own limit is tighter than the daemon's */
} device_allowance;

device_allowance account_allowance(account *a);

#endif
