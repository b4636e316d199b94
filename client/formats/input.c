#include "client/formats/input.h"

#include "client/formats/npy.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map_file(int fd, int64_t bytes, matrix *m)
{
    char *content = mmap(NULL, (size_t)bytes, PROT_READ, MAP_PRIVATE, fd, 0);
    if (content == MAP_FAILED)
        return false;
    m->mapping = content;
    m->mapping_bytes = bytes;
    return true;
}

/* For a pipe. The memory grows by remapping, so nothing is copied. */
static bool read_stream(int fd, matrix *m)
{
    size_t capacity = MIB, used = 0;
    char *content =
        mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    while (content != MAP_FAILED) {
        m->mapping = content;
        m->mapping_bytes = (int64_t)capacity;
        const ssize_t got = read(fd, content + used, capacity - used);
        if (got == 0) {
            m->mapping_bytes = (int64_t)used;
            return mremap(content, capacity, used + (used == 0), 0) != MAP_FAILED;
        }
        if (got < 0 && errno != EINTR)
            break;
        used += (size_t)max64(got, 0);
        if (used == capacity) {
            capacity *= 2;
            content = mremap(content, used, capacity, MREMAP_MAYMOVE);
        }
    }
    return false;
}

static status load(const char *path, matrix *m, failure *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    *m = (matrix){.name = is_stdin ? "standard input" : path};
    const int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat file;
    bool loaded = fd >= 0 && fstat(fd, &file) == 0;
    if (loaded && S_ISREG(file.st_mode) && file.st_size > 0 && lseek(fd, 0, SEEK_CUR) == 0)
        loaded = map_file(fd, file.st_size, m);
    else if (loaded)
        loaded = read_stream(fd, m);
    const int cause = errno;
    if (fd >= 0 && !is_stdin)
        close(fd);
    return loaded ? STATUS_OK
                  : fail(error, STATUS_SYSTEM, "cannot read %s: %s", m->name, strerror(cause));
}

status inputs_read(inputs *out, const char *const paths[], int count, const raw_flags *flags,
                   failure *error)
{
    matrix *headerless[MAX_INPUTS];
    int headerless_count = 0;
    *out = (inputs){.count = count};
    for (int i = 0; i < count; i++) {
        matrix *m = &out->matrices[i];
        if (!paths[i])
            continue;
        if (load(paths[i], m, error) != STATUS_OK)
            return error->code;
        if (!npy_has_magic(m->mapping, m->mapping_bytes))
            headerless[headerless_count++] = m;
        else if (npy_parse(m, error) != STATUS_OK)
            return error->code;
    }
    out->first_is_raw = headerless_count > 0 && headerless[0] == &out->matrices[0];
    return raw_parse(headerless, headerless_count, flags, error);
}

void inputs_release(inputs *in)
{
    for (int i = 0; i < in->count; i++)
        matrix_release(&in->matrices[i]);
}
