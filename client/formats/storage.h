/* Zeroed memory that can grow. Storage that would take more than a fifth of the RAM is put in an
 * unlinked file in $TMPDIR or /var/tmp instead, which the kernel can page out. The struct owns the
 * memory, and one thread at a time may use it. */
#ifndef CLIENT_FORMATS_STORAGE_H
#define CLIENT_FORMATS_STORAGE_H

#include <stdbool.h>
#include <stdint.h>

/* It starts zeroed. */
typedef struct {
    char *start;
    int64_t bytes;
    bool is_file;
    int file;
} storage;

/* `start` may move. On failure errno is set, and the storage is as it was. */
bool storage_resize(storage *s, int64_t bytes);

/* Grows the storage if necessary, with room to spare, so that repeated appending takes linear
 * time. */
static inline bool storage_reserve(storage *s, int64_t bytes)
{
    return bytes <= s->bytes || storage_resize(s, bytes + bytes / 2 + (1 << 16));
}

/* Empties the storage, and returns its first `bytes` as a mapping that the caller must unmap. The
 * mapping has at least one byte. */
char *storage_take(storage *s, int64_t bytes);

void storage_free(storage *s);

/* Returns the folder for temporary files. */
const char *storage_folder(void);

#endif
