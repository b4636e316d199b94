/* Keeps a user out for a time that an administrator has stated. Only the loop thread may call. */
#ifndef SERVER_NET_SUSPENSION_H
#define SERVER_NET_SUSPENSION_H

#include "server/net/connection_table.h"

/* Drops all of the user's connections but the asker's own, and replaces any earlier suspension. So
 * with 0 seconds, the user may come back at once. */
void suspension_begin(const connection *asker, account *a, int64_t seconds);

/* Refuses a suspended user's `hello`. An administrator may still connect in order to administer. */
status suspension_check(const account *a, bool administers, failure *error);

int64_t suspension_left_s(const account *a);

#endif
