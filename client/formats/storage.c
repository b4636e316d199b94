#include "client/formats/storage.h"

#include "protocol/call/numbers.h"
#include "protocol/os/machine_limits.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Three operands and a result may each need this much. */
enum { RAM_SHARES = 5 };

static bool resize_in_memory(storage *s, int64_t bytes)
{
    char *start = s->start ? mremap(s->start, (size_t)s->bytes, (size_t)bytes, MREMAP_MAYMOVE)
                           : mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    madvise(start, (size_t)bytes, MADV_HUGEPAGE);
    *s = (storage){.start = start, .bytes = bytes};
    return true;
}

/* Allocating first turns a full disk into an error now, and not a SIGBUS later. */
static char *map_file(int file, int64_t bytes)
{
    errno = posix_fallocate(file, 0, bytes);
    return errno ? MAP_FAILED
                 : mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

const char *storage_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

/* O_TMPFILE would do this in one step, but NFS and many clusters' file systems lack it. */
static int open_nameless_file(void)
{
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/.gpublas-XXXXXX", storage_folder());
    const int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

static bool resize_in_file(storage *s, int64_t bytes)
{
    const int file = s->is_file ? s->file : open_nameless_file();
    char *start = file < 0 ? MAP_FAILED : map_file(file, bytes);
    if (start == MAP_FAILED) {
        if (file >= 0 && !s->is_file)
            close(file);
        return false;
    }
    if (s->start && !s->is_file)
        memcpy(start, s->start, (size_t)min64(s->bytes, bytes));
    if (s->start)
        munmap(s->start, (size_t)s->bytes);
    *s = (storage){start, bytes, true, file};
    return true;
}

bool storage_resize(storage *s, int64_t bytes)
{
    bytes = max64(bytes, 1);
    const bool fits =
        !s->is_file && (bytes < 16 * MIB || bytes < machine_usable_ram_bytes() / RAM_SHARES);
    return (fits && resize_in_memory(s, bytes)) || resize_in_file(s, bytes);
}

char *storage_take(storage *s, int64_t bytes)
{
    char *start = s->start;
    mremap(start, (size_t)s->bytes, (size_t)max64(bytes, 1), 0);
    s->start = NULL;
    storage_free(s);
    return start;
}

void storage_free(storage *s)
{
    if (s->start)
        munmap(s->start, (size_t)s->bytes);
    if (s->is_file)
        close(s->file);
    *s = (storage){0};
}
