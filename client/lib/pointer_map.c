#include "client/lib/pointer_map.h"

#include "protocol/call/numbers.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    GAP_BYTES = 16 << 10,
    SMALLEST_CLASS = 16, /* Ranges are powers of two, so that a freed one fits a later buffer. */
    /* This many freed ranges of each size stay unused, to catch stale pointers. */
    QUARANTINE = 8,
};

/* A process gets addresses below 2^48, or below 2^52 or near 2^56 if it asks for those. Addresses
 * from 2^56 on would not do, as some processors ignore a pointer's top byte. */
#define RESIDENT_START (INT64_C(1) << 52)
#define RESIDENT_END (INT64_C(1) << 55)
_Static_assert(sizeof(char *) == sizeof(int64_t), "resident pointers need 64-bit addresses");

typedef struct range {
    char *first;
    int64_t span_bytes;
    range_info info;
    LIST_ENTRY(range) all;
    STAILQ_ENTRY(range) freed;
} range;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static int64_t next_resident = RESIDENT_START, highest_resident = RESIDENT_START;

void pointer_map_lock(void)
{
    pthread_mutex_lock(&lock);
}

void pointer_map_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* Ranges that overlap compare equal, which makes any range a search key. */
static int by_address(const void *left, const void *right)
{
    const range *a = left, *b = right;
    const uintptr_t a_first = (uintptr_t)a->first, b_first = (uintptr_t)b->first;
    return (a_first >= b_first + (uintptr_t)b->span_bytes) -
           (b_first >= a_first + (uintptr_t)a->span_bytes);
}

static range *find_overlapping(const void *first, int64_t span_bytes)
{
    range **node =
        tfind(&(range){.first = (char *)first, .span_bytes = span_bytes}, &tree, by_address);
    return node ? *node : NULL;
}

static range *find(const void *pointer)
{
    return find_overlapping(pointer, 1);
}

/* A closed connection's resident ranges need no record, as no other memory can be there. */
range_info pointer_map_find(const void *pointer)
{
    pointer_map_lock();
    const range *r = find(pointer);
    const bool was_resident =
        (intptr_t)pointer >= RESIDENT_START && (intptr_t)pointer < highest_resident;
    const range_info info =
        r ? r->info : (range_info){.kind = was_resident ? RANGE_DEAD : RANGE_ORDINARY};
    pointer_map_unlock();
    return info;
}

bool pointer_map_may_be_resident(const void *pointer)
{
    return (intptr_t)pointer >= RESIDENT_START;
}

void pointer_map_init_owner(range_owner *owner)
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

bool pointer_map_add_host(range_owner *owner, range_kind kind, char *start, int64_t bytes,
                          int64_t handle)
{
    pointer_map_lock();
    range *r = insert(owner, start, bytes);
    if (r)
        r->info = (range_info){kind, owner, start, bytes, handle};
    pointer_map_unlock();
    return r;
}

/* Takes the next free addresses. At the end of the address range it wraps around, and skips the
 * ranges that are still in use. Returns NULL if no gap is large enough. */
static range *insert_resident(range_owner *owner, int64_t span_bytes)
{
    for (int passes = 0; passes < 2; passes++, next_resident = RESIDENT_START) {
        while (span_bytes <= RESIDENT_END - next_resident) {
            char *first = (char *)(intptr_t)next_resident; // NOLINT(performance-no-int-to-ptr)
            const range *in_use = find_overlapping(first, span_bytes);
            next_resident =
                in_use ? (intptr_t)in_use->first + in_use->span_bytes : next_resident + span_bytes;
            highest_resident = max64(highest_resident, next_resident);
            if (!in_use)
                return insert(owner, first, span_bytes);
        }
    }
    return NULL;
}

static int size_class(int64_t bytes)
{
    return (int)max64(64 - __builtin_clzll((uint64_t)bytes + 2 * (uint64_t)GAP_BYTES - 1),
                      SMALLEST_CLASS);
}

char *pointer_map_add_resident(range_owner *owner, int64_t bytes, int64_t handle)
{
    const int size = size_class(bytes);
    const int64_t span_bytes = INT64_C(1) << size;
    pointer_map_lock();
    range *r = STAILQ_FIRST(&owner->freed[size].queue);
    if (owner->freed[size].count > QUARANTINE) {
        STAILQ_REMOVE_HEAD(&owner->freed[size].queue, freed);
        owner->freed[size].count--;
    } else {
        r = insert_resident(owner, span_bytes);
    }
    char *start = r ? r->first + GAP_BYTES : NULL;
    if (r)
        r->info = (range_info){RANGE_RESIDENT, owner, start, bytes, handle};
    pointer_map_unlock();
    return start;
}

static bool is_host(const range *r)
{
    return r->info.kind == RANGE_SHARED || r->info.kind == RANGE_PLAIN;
}

static void erase(range *r)
{
    LIST_REMOVE(r, all);
    tdelete(r, &tree, by_address);
    free(r);
}

/* Unmapping is slow, so it happens outside the lock. */
static void release_host(range *r)
{
    const range_info info = r->info;
    erase(r);
    pointer_map_unlock();
    munmap(info.start, (size_t)info.bytes);
    pointer_map_lock();
}

void pointer_map_release(range_owner *owner, const void *start)
{
    pointer_map_lock();
    range *r = find(start);
    if (r && is_host(r)) {
        release_host(r);
    } else if (r) {
        const int size = size_class(r->info.bytes);
        r->info.kind = RANGE_FREED;
        STAILQ_INSERT_TAIL(&owner->freed[size].queue, r, freed);
        owner->freed[size].count++;
    }
    pointer_map_unlock();
}

void pointer_map_release_all(range_owner *owner)
{
    pointer_map_lock();
    for (range *r = LIST_FIRST(&owner->all), *next; r; r = next) {
        next = LIST_NEXT(r, all);
        if (is_host(r))
            release_host(r);
        else
            erase(r);
    }
    pointer_map_unlock();
}

/* Shared arrays are MADV_DONTFORK, so a child does not inherit their pages. Their addresses are
 * reserved in the child, so that a later mmap is not mistaken for one of them. */
static bool reserve_in_child(const range *r)
{
    char *reserved = mmap(r->first, (size_t)r->span_bytes, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved != r->first && reserved != MAP_FAILED)
        munmap(reserved, (size_t)r->span_bytes);
    return reserved == r->first;
}

void pointer_map_disown(range_owner *owner)
{
    for (range *r = LIST_FIRST(&owner->all), *next; r; r = next) {
        next = LIST_NEXT(r, all);
        if (r->info.kind == RANGE_SHARED && reserve_in_child(r)) {
            LIST_REMOVE(r, all);
            r->info = (range_info){.kind = RANGE_DEAD};
        } else if (r->info.kind != RANGE_PLAIN) {
            erase(r);
        }
    }
}
