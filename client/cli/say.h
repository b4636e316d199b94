/* One line for the user, on standard error. Standard output is for results alone. */
#ifndef CLIENT_CLI_SAY_H
#define CLIENT_CLI_SAY_H

void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
