#include "client/ranges.h"

#include "protocol/numbers.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    GAP_BYTES = 16 << 10,
    SMALLEST_CLASS = 16, /* ranges are powers of two, so a freed one fits a later buffer */
    QUARANTINE = 8,      /* this many freed ranges of a size stay unused, to catch stale pointers */
};

typedef struct range {
    char *first;
    int64_t span_bytes;
    range_info info;
    LIST_ENTRY(range) all;
    STAILQ_ENTRY(range) freed;
} range;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

void ranges_lock(void)
{
    pthread_mutex_lock(&lock);
}

void ranges_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* Ranges that overlap compare equal, which makes a one-byte range a search key. */
static int by_address(const void *left, const void *right)
{
    const range *a = left, *b = right;
    const uintptr_t a_first = (uintptr_t)a->first, b_first = (uintptr_t)b->first;
    return (a_first >= b_first + (uintptr_t)b->span_bytes) -
           (b_first >= a_first + (uintptr_t)a->span_bytes);
}

static range *find(const void *pointer)
{
    range **node = tfind(&(range){.first = (char *)pointer, .span_bytes = 1}, &tree, by_address);
    return node ? *node : NULL;
}

range_info ranges_find(const void *pointer)
{
    ranges_lock();
    const range *r = find(pointer);
    const range_info info = r ? r->info : (range_info){.kind = RANGE_ORDINARY};
    ranges_unlock();
    return info;
}

void ranges_init_owner(range_owner *owner)
{
    LIST_INIT(&owner->all);
    for (int i = 0; i < SIZE_CLASSES; i++) {
        STAILQ_INIT(&owner->freed[i].queue);
        owner->freed[i].count = 0;
    }
}

static range *insert(range_owner *owner, char *first, int64_t span_bytes)
{
    range *r = malloc(sizeof *r);
    if (r)
        *r = (range){.first = first, .span_bytes = span_bytes};
    if (!r || !tsearch(r, &tree, by_address)) {
        free(r);
        return NULL;
    }
    LIST_INSERT_HEAD(&owner->all, r, all);
    return r;
}

bool ranges_add_host(range_owner *owner, range_kind kind, char *start, int64_t bytes,
                     int64_t handle)
{
    ranges_lock();
    range *r = insert(owner, start, bytes);
    if (r)
        r->info = (range_info){kind, owner, start, bytes, handle};
    ranges_unlock();
    return r;
}

static char *reserve(char *at, int64_t bytes)
{
    return mmap(at, (size_t)bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static int size_class(int64_t bytes)
{
    return (int)max64(64 - __builtin_clzll((uint64_t)bytes + 2 * (uint64_t)GAP_BYTES - 1),
                      SMALLEST_CLASS);
}

char *ranges_add_resident(range_owner *owner, int64_t bytes, int64_t handle)
{
    const int size = size_class(bytes);
    const int64_t span_bytes = INT64_C(1) << size;
    ranges_lock();
    char *first = owner->freed[size].count > QUARANTINE ? MAP_FAILED : reserve(NULL, span_bytes);
    range *r = STAILQ_FIRST(&owner->freed[size].queue);
    if (first != MAP_FAILED) {
        r = insert(owner, first, span_bytes);
        if (!r)
            munmap(first, (size_t)span_bytes);
    } else if (r) {
        STAILQ_REMOVE_HEAD(&owner->freed[size].queue, freed);
        owner->freed[size].count--;
    }
    char *start = r ? r->first + GAP_BYTES : NULL;
    if (r)
        r->info = (range_info){RANGE_RESIDENT, owner, start, bytes, handle};
    ranges_unlock();
    return start;
}

static bool is_host(const range *r)
{
    return r->info.kind == RANGE_SHARED || r->info.kind == RANGE_PLAIN;
}

static void erase(range *r)
{
    tdelete(r, &tree, by_address);
    free(r);
}

/* Unmapping is slow, so it happens outside the lock. */
static void release_host(range *r)
{
    const range_info info = r->info;
    LIST_REMOVE(r, all);
    erase(r);
    ranges_unlock();
    munmap(info.start, (size_t)info.bytes);
    ranges_lock();
}

void ranges_release(range_owner *owner, const void *start)
{
    ranges_lock();
    range *r = find(start);
    if (r && is_host(r)) {
        release_host(r);
    } else if (r) {
        const int size = size_class(r->info.bytes);
        r->info.kind = RANGE_FREED;
        STAILQ_INSERT_TAIL(&owner->freed[size].queue, r, freed);
        owner->freed[size].count++;
    }
    ranges_unlock();
}

/* Dead neighbours merge, so a program that connects again and again does not pile them up. */
static void bury(range *r)
{
    LIST_REMOVE(r, all);
    r->info = (range_info){.kind = RANGE_DEAD};
    range *neighbours[] = {find(r->first - 1), find(r->first + r->span_bytes)};
    for (int i = 0; i < COUNT_OF(neighbours); i++) {
        if (!neighbours[i] || neighbours[i]->info.kind != RANGE_DEAD)
            continue;
        const int64_t span_bytes = neighbours[i]->span_bytes;
        erase(neighbours[i]);
        r->first -= i == 0 ? span_bytes : 0;
        r->span_bytes += span_bytes;
    }
}

void ranges_release_all(range_owner *owner)
{
    ranges_lock();
    for (range *r = LIST_FIRST(&owner->all), *next; r; r = next) {
        next = LIST_NEXT(r, all);
        if (is_host(r))
            release_host(r);
        else
            bury(r);
    }
    ranges_unlock();
}

/* A shared array leaves a hole in the child. It is plugged, or new memory could appear there and
 * be taken for the array. */
void ranges_disown(range_owner *owner)
{
    for (range *r = LIST_FIRST(&owner->all), *next; r; r = next) {
        next = LIST_NEXT(r, all);
        if (r->info.kind == RANGE_PLAIN)
            continue;
        char *plug = r->info.kind == RANGE_SHARED ? reserve(r->first, r->span_bytes) : r->first;
        if (plug == r->first) {
            bury(r);
            continue;
        }
        if (plug != MAP_FAILED)
            munmap(plug, (size_t)r->span_bytes);
        LIST_REMOVE(r, all);
        erase(r);
    }
}
