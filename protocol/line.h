/* Formats one line of a log or a message. Any thread may call. */
#ifndef PROTOCOL_LINE_H
#define PROTOCOL_LINE_H

#include <stdarg.h>
#include <stdio.h>

enum { LINE_BYTES_MAX = 1024 };

/* Control characters become '?', so that a file's name cannot forge a line or steer a terminal. */
static inline const char *format_line(char line[LINE_BYTES_MAX], const char *format, va_list values)
{
    vsnprintf(line, LINE_BYTES_MAX, format, values);
    for (char *letter = line; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
    return line;
}

#endif
