/* Answers the requests about the daemon and its clients, which need no device: hello, info, health,
 * clients, users, kick and suspend. Only the loop thread may call. */
#ifndef SERVER_NET_ADMIN_H
#define SERVER_NET_ADMIN_H

#include "server/net/connection_table.h"

/* Handles a `hello` as soon as it is read. It finds out who a TCP client is, and whether a client
 * in the administrators' reserve may stay. If the client is refused, it makes the reply fatal. */
void admin_identify(connection *c, job *j);

/* Fills in the reply if the request is one of those, and otherwise does nothing. */
void admin_answer(connection *c, job *j);

const char *admin_state_word(daemon_state state);

#endif
