#include "server/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_TRIES = 100, LOCK_RETRY_US = 10000 };

static int new_socket(void)
{
    return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/* Keeps two daemons that start together from each taking the other's socket for stale. Anyone can
 * hold a lock on a shared folder, so after a second this goes on without. */
static int lock_folder(struct sockaddr_un address)
{
    const int folder = open(dirname(address.sun_path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int i = 0; folder >= 0 && i < LOCK_TRIES && flock(folder, LOCK_EX | LOCK_NB) != 0; i++)
        usleep(LOCK_RETRY_US);
    return folder;
}

static status clear_path(const listener *l, failure *error)
{
    const char *path = l->address.sun_path;
    struct stat file;
    if (lstat(path, &file) != 0)
        return STATUS_OK;
    if (!S_ISSOCK(file.st_mode))
        return fail(error, STATUS_SYSTEM, "cannot listen on %s: it exists and is not a socket",
                    path);
    const int probe = new_socket();
    if (probe < 0)
        return fail(error, STATUS_SYSTEM, "cannot make a socket: %s", strerror(errno));
    const int cause =
        connect(probe, (const struct sockaddr *)&l->address, sizeof l->address) == 0 ? 0 : errno;
    close(probe);
    if (cause == 0 || cause == EAGAIN)
        return fail(error, STATUS_SYSTEM, "cannot listen on %s: a daemon is already running there",
                    path);
    if (cause != ECONNREFUSED || unlink(path) != 0)
        return fail(error, STATUS_SYSTEM, "cannot replace the socket %s: %s", path,
                    strerror(cause != ECONNREFUSED ? cause : errno));
    return STATUS_OK;
}

static status bind_and_listen(listener *l, failure *error)
{
    struct stat file;
    l->socket = new_socket();
    if (l->socket >= 0 &&
        bind(l->socket, (const struct sockaddr *)&l->address, sizeof l->address) == 0 &&
        listen(l->socket, SOMAXCONN) == 0 && lstat(l->address.sun_path, &file) == 0) {
        l->file_device = file.st_dev;
        l->file_inode = file.st_ino;
        return STATUS_OK;
    }
    failure_set(error, STATUS_SYSTEM, "", "cannot listen on %s: %s; --listen chooses another path",
                l->address.sun_path, strerror(errno));
    if (l->socket >= 0)
        close(l->socket);
    return STATUS_SYSTEM;
}

status listener_open(listener *l, const char *address, failure *error)
{
    status result = address_parse(address, &l->address, error);
    if (result != STATUS_OK)
        return result;
    if (strcmp(address, SYSTEM_SOCKET) == 0)
        mkdir(SYSTEM_SOCKET_FOLDER, 0755);
    const int lock = lock_folder(l->address);
    result = clear_path(l, error);
    if (result == STATUS_OK)
        result = bind_and_listen(l, error);
    if (lock >= 0)
        close(lock);
    return result;
}

void listener_remove_file(const listener *l)
{
    struct stat file;
    if (lstat(l->address.sun_path, &file) == 0 && file.st_dev == l->file_device &&
        file.st_ino == l->file_inode)
        unlink(l->address.sun_path);
}
