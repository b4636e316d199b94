/* Catching signals, for the programs that clean up before they die. */
#ifndef CLIENT_CLI_SIGNALS_H
#define CLIENT_CLI_SIGNALS_H

#include <signal.h>

/* One that is ignored, as under nohup, stays so. */
static inline void catch_signal(int number, void (*handler)(int))
{
    if (signal(number, handler) == SIG_IGN)
        signal(number, SIG_IGN);
}

#endif
