#include "protocol/os/duration.h"

#include "protocol/call/numbers.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    int64_t seconds;
} units[] = {{"d", 86400}, {"h", 3600}, {"m", 60}, {"s", 1}, {"min", 60}, {"", 1}};

bool duration_parse(const char *text, int64_t *seconds)
{
    char *end;
    const long long count = strtoll(text, &end, 10);
    for (int i = 0; i < COUNT_OF(units) && isdigit((unsigned char)*text); i++) {
        if (strcmp(end + strspn(end, " "), units[i].word) == 0 &&
            count <= INT32_MAX / units[i].seconds) {
            *seconds = count * units[i].seconds;
            return true;
        }
    }
    return false;
}

duration_text format_duration(int64_t seconds)
{
    duration_text out;
    int i = 0;
    while (units[i].seconds > 1 && seconds < 2 * units[i].seconds)
        i++;
    snprintf(out.text, sizeof out.text, "%" PRId64 "%s",
             (seconds + units[i].seconds / 2) / units[i].seconds, units[i].word);
    return out;
}
