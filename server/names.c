#include "server/names.h"

#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

/* A user who has published something. */
typedef struct owner {
    worker_task lookup;
    SLIST_ENTRY(owner) link;
    uid_t uid;
    char number[16], name[MAX_NAME_BYTES + 1];
    atomic_bool is_known;
} owner;

typedef struct entry {
    uid_t uid;
    named_matrix matrix;
    int64_t span_bytes;
    storage *storage;
} entry;

static void look_up(worker_task *task)
{
    owner *o = (owner *)task;
    struct passwd user, *found = NULL;
    char texts[16 << 10];
    getpwuid_r(o->uid, &user, texts, sizeof texts, &found);
    bool is_usable = found && strlen(user.pw_name) <= MAX_NAME_BYTES;
    for (const char *letter = is_usable ? user.pw_name : ""; *letter; letter++)
        is_usable &= *letter > ' ' && *letter <= '~' && *letter != '/';
    snprintf(o->name, sizeof o->name, "%s", is_usable ? user.pw_name : o->number);
    o->is_known = true;
}

/* NULL if out of memory. */
static const owner *owner_for(registry *r, uid_t uid)
{
    owner *o;
    SLIST_FOREACH (o, &r->owners, link)
        if (o->uid == uid)
            return o;
    o = calloc(1, sizeof *o);
    if (o) {
        o->uid = uid;
        snprintf(o->number, sizeof o->number, "%u", (unsigned)uid);
        SLIST_INSERT_HEAD(&r->owners, o, link);
        worker_post(&r->lookups, &o->lookup, look_up);
    }
    return o;
}

/* The uid that a request's `owner` stands for; -1, which has no matrices, if nobody's. */
static uid_t uid_named(const registry *r, const buffer_table *t, const matrix_name *id)
{
    const owner *o;
    if (!*id->owner)
        return t->account->uid;
    SLIST_FOREACH (o, &r->owners, link)
        if (strcmp(id->owner, o->number) == 0 || (o->is_known && strcmp(id->owner, o->name) == 0))
            return o->uid;
    return (uid_t)-1;
}

static int compare(const entry *e, uid_t uid, const char *name)
{
    return e->uid != uid ? (e->uid > uid) - (e->uid < uid) : strcmp(e->matrix.id.name, name);
}

/* The position of the first entry that is not before this one. */
static int64_t position_of(const registry *r, uid_t uid, const char *name)
{
    int64_t low = 0;
    for (int64_t high = r->count; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (compare(r->entries[middle], uid, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const registry *r, int64_t position, uid_t uid, const char *name)
{
    return position < r->count && compare(r->entries[position], uid, name) == 0;
}

static bool is_visible(const entry *e, const buffer_table *t)
{
    return e->matrix.is_public || e->uid == t->account->uid;
}

/* Another user's private matrix gets the same answer as one that does not exist. */
static int64_t find_visible(const registry *r, const buffer_table *t, job *j)
{
    const matrix_name *id = &j->request.named.id;
    if (name_check(id, &j->reply.error) != STATUS_OK)
        return -1;
    const uid_t uid = uid_named(r, t, id);
    const int64_t position = position_of(r, uid, id->name);
    if (is_at(r, position, uid, id->name) && is_visible(r->entries[position], t))
        return position;
    failure_set(&j->reply.error, STATUS_NOT_FOUND, "name", "there is no matrix @%s%s%s%s",
                id->owner, *id->owner ? "/" : "", id->name,
                *id->owner ? " that you may read" : "; names last only as long as the daemon");
    return -1;
}

static void remove_at(registry *r, int64_t position)
{
    entry *e = r->entries[position];
    memmove(r->entries + position, r->entries + position + 1,
            (size_t)(--r->count - position) * sizeof(entry *));
    account_release(e->storage->account, RESOURCE_NAMES, 1);
    storage_release(e->storage);
    free(e);
}

static status check_publication(const buffer_table *t, const request *q, const buffer *b,
                                int64_t *span_bytes, failure *error)
{
    if (name_check(&q->named.id, error) != STATUS_OK ||
        named_measure(&q->named, span_bytes, error) != STATUS_OK)
        return error->code;
    if (!b || !b->storage)
        return fail_argument(error, STATUS_POINTER, "handle",
                             "only a resident buffer can be published");
    if (b->storage->account != t->account)
        return fail(error, STATUS_PERMISSION,
                    "another user's matrix cannot be published; copy it first");
    if (*span_bytes > b->bytes)
        return fail(error, STATUS_POINTER,
                    "the matrix spans %" PRId64 " bytes, but its buffer has %" PRId64, *span_bytes,
                    b->bytes);
    return STATUS_OK;
}

/* Gives the entry for this name, which is new and has no storage unless the name was in use. */
static entry *claim_entry(registry *r, account *a, const char *name, failure *error)
{
    const int64_t position = position_of(r, a->uid, name);
    if (is_at(r, position, a->uid, name))
        return r->entries[position];
    if (account_require(a, RESOURCE_NAMES, 1, error) != STATUS_OK)
        return NULL;
    entry **grown = r->count < r->capacity
                        ? r->entries
                        : reallocarray(r->entries, (size_t)(2 * r->count + 16), sizeof(entry *));
    if (grown && r->count == r->capacity) {
        r->entries = grown;
        r->capacity = 2 * r->count + 16;
    }
    entry *fresh = grown ? calloc(1, sizeof *fresh) : NULL;
    if (!fresh) {
        account_release(a, RESOURCE_NAMES, 1);
        failure_set(error, STATUS_NO_MEMORY, "", "out of memory");
        return NULL;
    }
    memmove(r->entries + position + 1, r->entries + position,
            (size_t)(r->count++ - position) * sizeof(entry *));
    return r->entries[position] = fresh;
}

outcome names_publish(registry *r, buffer_table *t, job *j)
{
    failure *error = &j->reply.error;
    const named_matrix *wanted = &j->request.named;
    const buffer *b = buffers_find(t, j->request.handle);
    int64_t span_bytes = 0;
    if (check_publication(t, &j->request, b, &span_bytes, error) != STATUS_OK || !b)
        return OUTCOME_DONE;
    const owner *o = owner_for(r, t->account->uid);
    if (o && !o->is_known)
        return OUTCOME_WAITING;
    if (!o)
        failure_set(error, STATUS_NO_MEMORY, "", "out of memory");
    else if (uid_named(r, t, &wanted->id) != o->uid)
        failure_set(error, STATUS_PERMISSION, "owner",
                    "you can publish only under your own name, %s", o->name);
    entry *e = job_has_failed(j) ? NULL : claim_entry(r, t->account, wanted->id.name, error);
    if (!e || !o)
        return OUTCOME_DONE;
    b->storage->is_read_only = true;
    b->storage->references++;
    if (e->storage)
        storage_release(e->storage);
    *e = (entry){o->uid, *wanted, span_bytes, b->storage};
    snprintf(e->matrix.id.owner, sizeof e->matrix.id.owner, "%s", o->name);
    return OUTCOME_DONE;
}

static void describe(const entry *e, reply *out)
{
    out->has_named = true;
    out->named = e->matrix;
}

outcome names_open(const registry *r, buffer_table *t, job *j)
{
    const int64_t position = find_visible(r, t, j);
    if (position >= 0) {
        describe(r->entries[position], &j->reply);
        buffers_share(t, j, r->entries[position]->storage, r->entries[position]->span_bytes);
    }
    return OUTCOME_DONE;
}

outcome names_remove(registry *r, const buffer_table *t, job *j)
{
    const int64_t position = find_visible(r, t, j);
    if (position >= 0 && r->entries[position]->uid != t->account->uid)
        failure_set(&j->reply.error, STATUS_PERMISSION, "owner",
                    "only its owner can remove a matrix");
    else if (position >= 0)
        remove_at(r, position);
    return OUTCOME_DONE;
}

outcome names_list(const registry *r, const buffer_table *t, job *j)
{
    const matrix_name *after = &j->request.named.id;
    const uid_t uid = *after->name ? uid_named(r, t, after) : 0;
    int64_t position = position_of(r, uid, after->name);
    position += is_at(r, position, uid, after->name);
    while (position < r->count && !is_visible(r->entries[position], t))
        position++;
    if (position < r->count)
        describe(r->entries[position], &j->reply);
    return OUTCOME_DONE;
}

bool names_start(registry *r)
{
    *r = (registry){0};
    return worker_start(&r->lookups, "lookups");
}

void names_stop(registry *r, bool frees_storage)
{
    worker_stop(&r->lookups);
    while (frees_storage && r->count > 0)
        remove_at(r, r->count - 1);
    free(r->entries);
    for (owner *o = SLIST_FIRST(&r->owners), *next; o; o = next) {
        next = SLIST_NEXT(o, link);
        free(o);
    }
}
