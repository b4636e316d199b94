/* Zeroed memory that can grow. What would crowd the RAM lies in a nameless file in $TMPDIR or
 * /var/tmp instead, which the kernel can page out. */
#ifndef CLIENT_FORMATS_STORAGE_H
#define CLIENT_FORMATS_STORAGE_H

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
typedef struct {
    char *start;
    int64_t bytes;
    bool is_file;
    int file;
} storage;

/* `start` may move. On failure errno is set, and the storage is as it was. */
bool storage_resize(storage *s, int64_t bytes);

/* The same, with room to spare, so that appending takes linear time. */
static inline bool storage_reserve(storage *s, int64_t bytes)
{
    return bytes <= s->bytes || storage_resize(s, bytes + bytes / 2 + (1 << 16));
}

/* Gives up the first `bytes`, or at least one, as a mapping for the caller to unmap. */
char *storage_take(storage *s, int64_t bytes);

void storage_free(storage *s);

#endif
