/* A listening Unix socket and its file. Loop thread only. */
#ifndef SERVER_LISTENER_H
#define SERVER_LISTENER_H

#include "protocol/address.h"

#include <sys/types.h>

typedef struct {
    int socket;
    struct sockaddr_un address;
    dev_t file_device;
    ino_t file_inode;
} listener;

/* Replaces a socket that nobody listens on, and leaves anything else at that path alone. */
status listener_open(listener *l, const char *address, failure *error);

/* Removes the file, if it is still this listener's. */
void listener_remove_file(const listener *l);

#endif
