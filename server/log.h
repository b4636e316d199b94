/* The daemon's log, on standard error. Any thread may call, once the level is set. */
#ifndef SERVER_LOG_H
#define SERVER_LOG_H

typedef enum { LEVEL_ERROR, LEVEL_WARNING, LEVEL_INFO, LEVEL_DEBUG } log_level;

void log_set_level(log_level level);
void log_line(log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
