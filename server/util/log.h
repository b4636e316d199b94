/* The daemon's log, on standard error. Each place in the code may write only so many lines in a
 * while, so that no client can flood it. No caller waits for a reader who has stalled. Any thread
 * may call. */
#ifndef SERVER_UTIL_LOG_H
#define SERVER_UTIL_LOG_H

#include <stddef.h>
#include <stdint.h>

typedef enum { LEVEL_ERROR, LEVEL_WARNING, LEVEL_INFO, LEVEL_DEBUG } log_level;

/* If standard error is the journal, gives it each line's level. Call before any thread starts. */
void log_open(void);

/* Call before exiting, so that the last lines are written if they can be. */
void log_close(void);

void log_set_level(log_level level);

typedef struct {
    int64_t since_us, lines;
} log_site;

void log_from(log_site *site, log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* This is for a module that reports through a callback. */
void log_warning(const char *sentence);

/* The caller must bound how many of these it writes. */
#define log_unlimited(...) log_from(NULL, __VA_ARGS__)

#define log_line(...)                 \
    do {                              \
        static log_site site;         \
        log_from(&site, __VA_ARGS__); \
    } while (0)

#endif
