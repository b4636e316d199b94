/* Converts between a number of seconds and text such as 90s, 15m, 12h or 7d. Any thread may call.
 */
#ifndef PROTOCOL_OS_DURATION_H
#define PROTOCOL_OS_DURATION_H

#include <stdbool.h>
#include <stdint.h>

#define DURATION_EXAMPLES "a time such as 90s, 15m, 12h or 7d"

/* A number with no unit is in seconds. It fails for more than INT32_MAX seconds. */
bool duration_parse(const char *text, int64_t *seconds);

/* Rounds to a unit that suits the size. The text lasts as long as the returned struct. */
typedef struct {
    char text[24];
} duration_text;
duration_text format_duration(int64_t seconds);

#endif
