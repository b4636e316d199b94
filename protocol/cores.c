#include "protocol/cores.h"

#include "protocol/numbers.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The rest of the file's first line that starts with `prefix`, or NULL. */
static const char *find_line(const char *path, const char *prefix, char line[PATH_MAX])
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    const char *rest = NULL;
    while (!rest && fgets(line, PATH_MAX, file))
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            rest = line + strlen(prefix);
    fclose(file);
    if (rest)
        line[strcspn(line, "\n")] = '\0';
    return rest;
}

int64_t cgroup_cores(const char *mount, const char *group)
{
    int64_t cores = INT64_MAX;
    for (int length = (int)strlen(group); length >= 0; length--) {
        if (group[length] != '/' && group[length] != '\0')
            continue;
        char path[2 * PATH_MAX], line[PATH_MAX], *end;
        snprintf(path, sizeof path, "%s%.*s/cpu.max", mount, length, group);
        if (!find_line(path, "", line))
            continue;
        const int64_t quota_us = strtoll(line, &end, 10), period_us = strtoll(end, NULL, 10);
        if (quota_us > 0 && period_us > 0)
            cores = min64(cores, divide_up(quota_us, period_us));
    }
    return cores;
}

int64_t usable_cores(void)
{
    cpu_set_t allowed;
    const int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                              ? CPU_COUNT(&allowed)
                              : sysconf(_SC_NPROCESSORS_ONLN);
    char line[PATH_MAX];
    const char *group = find_line("/proc/self/cgroup", "0::", line);
    return group ? min64(cores, cgroup_cores("/sys/fs/cgroup", group)) : cores;
}
