#include "server/exec/named_matrices.h"

#include "protocol/os/duration.h"
#include "server/util/log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LIST_BYTES = 768, MOST_LIST_LINES = 100 };

typedef struct entry {
    int64_t rank; /* its owner's rank, by which entries are sorted */
    named_matrix matrix;
    int64_t span_bytes;
    storage *storage;
} entry;

/* Gives the rank of the user whom a request names as `owner`. An unknown user gets a rank past all
 * others, which has no matrices. */
static int64_t rank_of(const buffer_table *t, const matrix_name *id)
{
    const account *owner = *id->owner ? ledger_find(t->account->ledger, id->owner) : t->account;
    return owner ? owner->rank : INT64_MAX;
}

static int compare(const entry *e, int64_t rank, const char *name)
{
    return e->rank != rank ? (e->rank > rank) - (e->rank < rank) : strcmp(e->matrix.id.name, name);
}

/* The position of the first entry that is not before this one. */
static int64_t position_of(const name_table *r, int64_t rank, const char *name)
{
    int64_t low = 0;
    for (int64_t high = r->count; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (compare(r->entries[middle], rank, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const name_table *r, int64_t position, int64_t rank, const char *name)
{
    return position < r->count && compare(r->entries[position], rank, name) == 0;
}

/* An administrator may list and remove a private matrix, but not read it. */
static bool is_visible(const entry *e, const buffer_table *t, request_op op)
{
    return e->matrix.is_public || e->rank == t->account->rank ||
           (t->account->is_admin && op != REQUEST_OPEN);
}

/* Another user's private matrix gets the same answer as one that does not exist. */
static int64_t find_visible(const name_table *r, const buffer_table *t, job *j)
{
    const matrix_name *id = &j->request.named.id;
    if (name_check(id, &j->reply.error) != STATUS_OK)
        return -1;
    const int64_t rank = rank_of(t, id);
    const int64_t position = position_of(r, rank, id->name);
    if (is_at(r, position, rank, id->name) && is_visible(r->entries[position], t, j->request.op))
        return position;
    failure_set(&j->reply.error, STATUS_NOT_FOUND, "name", "there is no matrix @%s%s%s%s",
                id->owner, *id->owner ? "/" : "", id->name,
                *id->owner ? " that you may read" : "; names last only as long as the daemon");
    return -1;
}

static void detach_storage(entry *e)
{
    counter_add(&e->storage->account->named_bytes, -e->span_bytes);
    e->storage->names--;
    storage_release(e->storage);
}

static void destroy(entry *e)
{
    account_release(e->storage->account, RESOURCE_NAMES, 1);
    detach_storage(e);
    free(e);
}

static void remove_at(name_table *r, int64_t position)
{
    destroy(r->entries[position]);
    memmove(r->entries + position, r->entries + position + 1,
            (size_t)(--r->count - position) * sizeof(entry *));
}

static status check_publication(const buffer_table *t, const request *q, const buffer *b,
                                int64_t *span_bytes, failure *error)
{
    if (name_check(&q->named.id, error) != STATUS_OK ||
        named_matrix_measure(&q->named, span_bytes, error) != STATUS_OK)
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
static entry *claim_entry(name_table *r, account *a, const char *name, failure *error)
{
    const int64_t position = position_of(r, a->rank, name);
    if (is_at(r, position, a->rank, name))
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

outcome named_matrices_publish(name_table *r, buffer_table *t, job *j)
{
    failure *error = &j->reply.error;
    const named_matrix *wanted = &j->request.named;
    const buffer *b = buffers_find(t, j->request.handle);
    int64_t span_bytes = 0;
    if (check_publication(t, &j->request, b, &span_bytes, error) != STATUS_OK || !b)
        return OUTCOME_DONE;
    account *a = t->account;
    if (!a->is_named)
        return OUTCOME_WAITING;
    if (rank_of(t, &wanted->id) != a->rank)
        failure_set(error, STATUS_PERMISSION, "owner",
                    "you can publish only under your own name, %s", a->name);
    entry *e = job_has_failed(j) ? NULL : claim_entry(r, a, wanted->id.name, error);
    if (!e)
        return OUTCOME_DONE;
    b->storage->is_read_only = true;
    b->storage->references++;
    b->storage->names++;
    counter_add(&a->named_bytes, span_bytes);
    if (e->storage)
        detach_storage(e);
    *e = (entry){a->rank, *wanted, span_bytes, b->storage};
    snprintf(e->matrix.id.owner, sizeof e->matrix.id.owner, "%s", a->name);
    return OUTCOME_DONE;
}

/* A matrix is in use for as long as any connection has it open. */
static int64_t idle_s(const entry *e, int64_t now_us)
{
    return e->storage->references > e->storage->names ? 0
                                                      : (now_us - e->storage->used_at_us) / 1000000;
}

static void describe(const entry *e, reply *out)
{
    out->named_idle_s = idle_s(e, device_now_us(e->storage->device));
    out->has_named = true;
    out->named = e->matrix;
}

static bool suits_client(const entry *e, const job *j)
{
    return j->request.takes_integers || !named_matrix_holds_integers(&e->matrix);
}

outcome named_matrices_open(const name_table *r, buffer_table *t, job *j)
{
    const int64_t position = find_visible(r, t, j);
    if (position >= 0 && !suits_client(r->entries[position], j)) {
        failure_set(&j->reply.error, STATUS_UNSUPPORTED, "name",
                    "@%s holds integers or booleans, which this program was not built to open",
                    j->request.named.id.name);
    } else if (position >= 0) {
        describe(r->entries[position], &j->reply);
        buffers_share(t, j, r->entries[position]->storage, r->entries[position]->span_bytes);
    }
    return OUTCOME_DONE;
}

outcome named_matrices_remove(name_table *r, const buffer_table *t, job *j)
{
    const int64_t position = find_visible(r, t, j);
    if (position >= 0 && r->entries[position]->rank != t->account->rank && !t->account->is_admin)
        failure_set(&j->reply.error, STATUS_PERMISSION, "owner",
                    "only its owner, root or the daemon's user can remove a matrix");
    else if (position >= 0)
        remove_at(r, position);
    return OUTCOME_DONE;
}

outcome named_matrices_list(const name_table *r, const buffer_table *t, job *j)
{
    const matrix_name *after = &j->request.named.id;
    const int64_t rank = *after->name ? rank_of(t, after) : 0;
    int64_t position = position_of(r, rank, after->name);
    position += is_at(r, position, rank, after->name);
    while (position < r->count && !(is_visible(r->entries[position], t, REQUEST_LIST) &&
                                    suits_client(r->entries[position], j)))
        position++;
    if (position < r->count)
        describe(r->entries[position], &j->reply);
    return OUTCOME_DONE;
}

void named_matrices_expire(name_table *r, int64_t now_us)
{
    const int64_t expiry_s = r->expiry_s;
    int64_t kept = 0;
    if (expiry_s == 0)
        return;
    for (int64_t i = 0; i < r->count; i++) {
        entry *e = r->entries[i];
        if (idle_s(e, now_us) < expiry_s) {
            r->entries[kept++] = e;
            continue;
        }
        log_line(LEVEL_INFO, "removed @%s/%s, which was not used for %s (setting: expire-names)",
                 e->matrix.id.owner, e->matrix.id.name, format_duration(expiry_s).text);
        destroy(e);
    }
    r->count = kept;
}

static void log_lost(const name_table *r)
{
    int64_t next = 0;
    for (int lines = 0; lines < MOST_LIST_LINES && next < r->count; lines++) {
        char list[LIST_BYTES + sizeof(matrix_name) + 4];
        for (int used = 0; used < LIST_BYTES && next < r->count; next++) {
            const matrix_name *id = &r->entries[next]->matrix.id;
            used +=
                snprintf(list + used, sizeof list - (size_t)used, " @%s/%s", id->owner, id->name);
        }
        log_unlimited(LEVEL_WARNING, "these named matrices are lost:%s", list);
    }
    if (next < r->count)
        log_line(LEVEL_WARNING, "%" PRId64 " more named matrices are lost", r->count - next);
}

void named_matrices_clear(name_table *r, bool frees_storage)
{
    log_lost(r);
    while (frees_storage && r->count > 0)
        remove_at(r, r->count - 1);
    free(r->entries);
}
