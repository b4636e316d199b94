/* Records the addresses that gpublas has handed out in this process, in order to tell what kind of
 * memory a pointer is. The map owns the host memory that is added to it. It has a lock of its own,
 * so any thread may call.
 *
 * A resident buffer gets a range of addresses with a gap at each end. These ranges lie above all
 * that Linux gives to a process, so they are inaccessible without being mapped, and use none of its
 * address space. A connection reuses its own freed ranges. Otherwise ranges are handed out in
 * rising order, so a stale pointer is recognised until all 28 PiB of them have been used. */
#ifndef CLIENT_LIB_POINTER_MAP_H
#define CLIENT_LIB_POINTER_MAP_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

typedef enum {
    RANGE_ORDINARY, /* not from gpublas */
    RANGE_PLAIN,    /* from gpublas_host_alloc where memory cannot be shared */
    RANGE_SHARED,
    RANGE_RESIDENT,
    RANGE_FREED, /* a resident buffer that was freed, and whose range has not been reused */
    RANGE_DEAD,  /* of a closed connection, or of this process's parent */
} range_kind;

enum { SIZE_CLASSES = 64 };

/* The ranges that belong to one connection. */
typedef struct range_owner {
    LIST_HEAD(, range) all;
    struct {
        STAILQ_HEAD(, range) queue;
        int count;
    } freed[SIZE_CLASSES];
} range_owner;

typedef struct {
    range_kind kind;
    const range_owner *owner;
    char *start; /* of the buffer */
    int64_t bytes, handle;
} range_info;

void pointer_map_init_owner(range_owner *owner);

/* Adds mapped host memory, which the map then owns. Returns false if it is out of memory. */
bool pointer_map_add_host(range_owner *owner, range_kind kind, char *start, int64_t bytes,
                          int64_t handle);

/* Returns the address for a new resident buffer, or NULL if it is out of memory. */
char *pointer_map_add_resident(range_owner *owner, int64_t bytes, int64_t handle);

range_info pointer_map_find(const void *pointer);

/* This takes no lock. If it is false, the pointer is to the host's memory. */
bool pointer_map_may_be_resident(const void *pointer);

/* Removes the live buffer that starts at this address. If that is host memory, it is unmapped. */
void pointer_map_release(range_owner *owner, const void *start);
void pointer_map_release_all(range_owner *owner);

/* These are for pthread_atfork. In the child, call `pointer_map_disown` for each owner before
 * unlocking. */
void pointer_map_lock(void);
void pointer_map_unlock(void);
void pointer_map_disown(range_owner *owner);

#endif
