#include "server/log.h"

#include "protocol/line.h"

static log_level threshold = LEVEL_INFO;

void log_set_level(log_level level)
{
    threshold = level;
}

void log_line(log_level level, const char *format, ...)
{
    if (level > threshold)
        return;
    char line[LINE_BYTES_MAX];
    va_list values;
    va_start(values, format);
    fprintf(stderr, "gpublasd: %s\n", format_line(line, format, values));
    va_end(values);
}
