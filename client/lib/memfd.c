#include "client/lib/memfd.h"

#include "protocol/os/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static int make_memfd(int flags)
{
    return memfd_create("gpublas", (unsigned)flags);
}

static char *map_new(int fd, int64_t bytes, int flags)
{
    if (fd < 0 || ftruncate(fd, bytes) != 0 ||
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) != 0)
        return MAP_FAILED;
    char *memory = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED | flags, fd, 0);
    if (memory != MAP_FAILED)
        madvise(memory, (size_t)bytes, MADV_DONTFORK);
    return memory;
}

static status create(const request_queue *q, int64_t bytes, int flags, memfd *out, failure *error)
{
    if (q->transport.is_tcp)
        return fail(error, STATUS_UNSUPPORTED, "TCP cannot share memory");
    /* Growing a memfd past this limit raises SIGXFSZ. */
    struct rlimit file_size;
    if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur < (rlim_t)bytes)
        return fail(error, STATUS_UNSUPPORTED, "ulimit -f forbids %s of shared memory",
                    format_size(bytes).text);
    const int fd = descriptor_make(make_memfd, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0 && (errno == ENOSYS || errno == EPERM))
        return fail(error, STATUS_UNSUPPORTED, "this process may not make a memfd");
    *out = (memfd){fd, map_new(fd, bytes, flags)};
    if (out->memory != MAP_FAILED)
        return STATUS_OK;
    failure_set(error, STATUS_NO_MEMORY, "", "cannot make %s of shared memory: %s",
                format_size(bytes).text, strerror(errno));
    if (fd >= 0)
        close(fd);
    return error->code;
}

status memfd_open(const request_queue *q, int64_t bytes, memfd *out, failure *error)
{
    return create(q, bytes, 0, out, error);
}

status memfd_send(request_queue *q, request *r, const memfd *m, failure *error)
{
    const status result = request_queue_request(q, r, m->fd, error);
    close(m->fd);
    return result;
}

/* The pages are made here, so that they count against this process and not the daemon. */
status memfd_share(request_queue *q, request *r, int64_t bytes, char **memory, failure *error)
{
    memfd made = {0};
    status result = create(q, bytes, MAP_POPULATE, &made, error);
    if (result != STATUS_OK)
        return result;
    *memory = made.memory;
    result = memfd_send(q, r, &made, error);
    if (result != STATUS_OK)
        munmap(*memory, (size_t)bytes);
    return result;
}
