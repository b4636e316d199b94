#include "server/net/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

enum { LOCK_TRIES = 100, LOCK_RETRY_US = 10000 };

static int new_socket(int family)
{
    return socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/* Locks the socket's folder, so that two daemons which start together do not each remove the
 * other's socket as stale. Anyone can hold a lock on a shared folder, so after a second this goes
 * on without it. */
static int lock_folder(struct sockaddr_un address)
{
    const int folder = open(dirname(address.sun_path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int i = 0; folder >= 0 && i < LOCK_TRIES && flock(folder, LOCK_EX | LOCK_NB) != 0; i++)
        usleep(LOCK_RETRY_US);
    return folder;
}

static status clear_path(const listener *l, failure *error)
{
    const char *path = l->address.local.sun_path;
    struct stat file;
    if (lstat(path, &file) != 0)
        return STATUS_OK;
    if (!S_ISSOCK(file.st_mode))
        return fail(error, STATUS_SYSTEM, "cannot listen on %s: it exists and is not a socket",
                    path);
    const int probe = new_socket(AF_UNIX);
    if (probe < 0)
        return fail(error, STATUS_SYSTEM, "cannot make a socket: %s", strerror(errno));
    const int cause = connect(probe, &l->address.any, l->address.bytes) == 0 ? 0 : errno;
    close(probe);
    if (cause == 0 || cause == EAGAIN)
        return fail(error, STATUS_SYSTEM, "cannot listen on %s: a daemon is already running there",
                    path);
    if (cause != ECONNREFUSED || unlink(path) != 0)
        return fail(error, STATUS_SYSTEM, "cannot replace the socket %s: %s", path,
                    strerror(cause != ECONNREFUSED ? cause : errno));
    return STATUS_OK;
}

static bool learn_address(listener *l)
{
    l->address = (endpoint){.bytes = sizeof l->address.largest, .is_tls = l->address.is_tls};
    return getsockname(l->socket, &l->address.any, &l->address.bytes) == 0;
}

static status bind_and_listen(listener *l, failure *error)
{
    char text[ADDRESS_TEXT_BYTES];
    address_format(&l->address, text);
    const int family = l->address.any.sa_family, yes = 1;
    l->socket = new_socket(family);
    if (l->socket >= 0 && setsockopt(l->socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(l->socket, &l->address.any, l->address.bytes) == 0 &&
        listen(l->socket, SOMAXCONN) == 0 && learn_address(l))
        return STATUS_OK;
    failure_set(error, STATUS_SYSTEM, "", "cannot listen on %s: %s%s", text, strerror(errno),
                family == AF_UNIX ? "; --listen chooses another path" : "");
    if (l->socket >= 0)
        close(l->socket);
    return STATUS_SYSTEM;
}

status listener_open(listener *l, const endpoint *address, failure *error)
{
    *l = (listener){.address = *address};
    if (address->any.sa_family != AF_UNIX)
        return bind_and_listen(l, error);
    if (strcmp(address->local.sun_path, SYSTEM_SOCKET) == 0)
        mkdir(SYSTEM_SOCKET_FOLDER, 0755);
    const int lock = lock_folder(address->local);
    status result = clear_path(l, error);
    if (result == STATUS_OK)
        result = bind_and_listen(l, error);
    struct stat file;
    if (result == STATUS_OK && lstat(address->local.sun_path, &file) == 0) {
        l->file_device = file.st_dev;
        l->file_inode = file.st_ino;
    }
    if (lock >= 0)
        close(lock);
    return result;
}

status listener_adopt(listener *l, int socket, failure *error)
{
    *l = (listener){.socket = socket};
    if (sd_is_socket(socket, AF_UNSPEC, SOCK_STREAM, 1) > 0 && learn_address(l) &&
        fcntl(socket, F_SETFL, O_NONBLOCK) == 0)
        return STATUS_OK;
    return fail(error, STATUS_SYSTEM,
                "descriptor %d is not a listening stream socket; the socket unit needs "
                "ListenStream= and Accept=no",
                socket);
}

void listener_close(const listener *l)
{
    struct stat file;
    if (l->file_inode && lstat(l->address.local.sun_path, &file) == 0 &&
        file.st_dev == l->file_device && file.st_ino == l->file_inode)
        unlink(l->address.local.sun_path);
    close(l->socket);
}
