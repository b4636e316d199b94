#include "server/util/log.h"

#include "protocol/os/backoff.h"
#include "server/util/log_writer.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

enum { LINES_PER_INTERVAL = 20, INTERVAL_S = 10 };

static _Atomic log_level threshold = LEVEL_INFO;
static bool is_journal;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool leads_to_journal(void)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat file;
    char ours[48];
    if (!journal || fstat(STDERR_FILENO, &file) != 0)
        return false;
    snprintf(ours, sizeof ours, "%ju:%ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
    return strcmp(journal, ours) == 0;
}

static const char *prefix_for(log_level level)
{
    static const char *const priorities[] = {SD_ERR, SD_WARNING, SD_INFO, SD_DEBUG};
    static const char *const words[] = {
        "gpublasd: ", "gpublasd: warning: ", "gpublasd: ", "gpublasd: debug: "};
    return is_journal ? priorities[level] : words[level];
}

void log_open(void)
{
    is_journal = leads_to_journal();
    log_writer_start(prefix_for(LEVEL_WARNING));
}

void log_close(void)
{
    log_writer_stop();
}

void log_set_level(log_level level)
{
    threshold = level;
}

/* False if the line is to be left out. */
static bool admit(log_site *site, char *remark, size_t remark_bytes)
{
    const int64_t now_us = clock_us();
    pthread_mutex_lock(&lock);
    if (site->lines == 0 || now_us - site->since_us >= INTERVAL_S * INT64_C(1000000)) {
        if (site->lines > LINES_PER_INTERVAL)
            snprintf(remark, remark_bytes, " (%" PRId64 " lines like this were left out)",
                     site->lines - LINES_PER_INTERVAL);
        *site = (log_site){.since_us = now_us};
    }
    const int64_t number = ++site->lines;
    pthread_mutex_unlock(&lock);
    if (number == LINES_PER_INTERVAL)
        snprintf(remark, remark_bytes, " (more like this are left out for up to %d s)", INTERVAL_S);
    return number <= LINES_PER_INTERVAL;
}

void log_from(log_site *site, log_level level, const char *format, ...)
{
    char text[LINE_BYTES_MAX], remark[64] = "", line[LOG_LINE_BYTES];
    if (level > threshold || (site && !admit(site, remark, sizeof remark)))
        return;
    va_list values;
    va_start(values, format);
    snprintf(line, sizeof line, "%s%s%s\n", prefix_for(level), format_line(text, format, values),
             remark);
    va_end(values);
    log_writer_put(line);
}

void log_warning(const char *sentence)
{
    log_line(LEVEL_WARNING, "%s", sentence);
}
