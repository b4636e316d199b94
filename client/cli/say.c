#include "client/cli/say.h"

#include "protocol/line.h"

void say(const char *format, ...)
{
    char line[LINE_BYTES_MAX];
    va_list values;
    va_start(values, format);
    fprintf(stderr, "gpublas-cli: %s\n", format_line(line, format, values));
    va_end(values);
}
