/* Runs a call whose ordinary arrays, if it has any, go through the socket. */
#ifndef CLIENT_INLINE_H
#define CLIENT_INLINE_H

#include "client/exchange.h"
#include "client/transfer.h"

/* `t` describes the call in `r`. */
status inline_call(exchange *x, request *r, const transfer *t, failure *error);

#endif
