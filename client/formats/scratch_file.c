#include "client/formats/scratch_file.h"

#include "client/formats/storage.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static char path[PATH_MAX + 16];

const char *scratch_file_create(span content)
{
    snprintf(path, sizeof path, "%s/.gpublas-XXXXXX", storage_folder());
    const int fd = mkostemp(path, O_CLOEXEC);
    FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (stream) {
        const size_t written = fwrite(content.start, 1, span_bytes(content), stream);
        if (fclose(stream) == 0 && written == span_bytes(content))
            return path;
    }
    const int cause = errno;
    if (fd < 0)
        *path = '\0';
    scratch_file_remove();
    errno = cause;
    return NULL;
}

void scratch_file_remove(void)
{
    if (*path)
        unlink(path);
    *path = '\0';
}
