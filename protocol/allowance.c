#include "protocol/allowance.h"

#include "protocol/numbers.h"

#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_first_line(const char *path, char line[PATH_MAX])
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool has_line = fgets(line, PATH_MAX, file);
    fclose(file);
    return has_line;
}

static bool lists(char *names, const char *wanted)
{
    while (names)
        if (strcmp(strsep(&names, ","), wanted) == 0)
            return true;
    return false;
}

const char *find_cgroup(FILE *groups, const char *controller, char line[PATH_MAX])
{
    while (fgets(line, PATH_MAX, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        if (lists(strsep(&rest, ":"), controller))
            return strsep(&rest, "\n");
    }
    return NULL;
}

int64_t cgroup_limit(const char *mount, const char *group, const char *file)
{
    int64_t least = INT64_MAX;
    for (int length = (int)strlen(group); length >= 0; length--) {
        if (group[length] != '/' && group[length] != '\0')
            continue;
        char path[2 * PATH_MAX], line[PATH_MAX], *end;
        snprintf(path, sizeof path, "%s%.*s/%s", mount, length, group, file);
        if (!read_first_line(path, line))
            continue;
        const int64_t limit = strtoll(line, &end, 10), divisor = strtoll(end, NULL, 10);
        if (limit > 0)
            least = min64(least, divide_up(limit, max64(divisor, 1)));
    }
    return least;
}

typedef struct {
    const char *controller, *mount;
} hierarchy;

/* Many clusters still limit a job's memory by cgroup v1. */
static const hierarchy unified = {"", "/sys/fs/cgroup"},
                       memory_v1 = {"memory", "/sys/fs/cgroup/memory"};

static int64_t own_limit(hierarchy h, const char *file)
{
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return INT64_MAX;
    char line[PATH_MAX];
    const char *group = find_cgroup(groups, h.controller, line);
    fclose(groups);
    return group ? cgroup_limit(h.mount, group, file) : INT64_MAX;
}

int64_t usable_ram_bytes(void)
{
    const int64_t limit =
        min64(own_limit(unified, "memory.max"), own_limit(memory_v1, "memory.limit_in_bytes"));
    return min64(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), limit);
}

int64_t ranks_on_this_machine(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                            "MV2_COMM_WORLD_LOCAL_SIZE",
                                            "SLURM_STEP_TASKS_PER_NODE"};
    for (int i = 0; i < COUNT_OF(variables); i++) {
        const char *value = secure_getenv(variables[i]);
        if (value)
            return clamp64(strtoll(value, NULL, 10), 1, INT_MAX);
    }
    return 1;
}

int64_t usable_cores(void)
{
    cpu_set_t allowed;
    const int64_t online = sysconf(_SC_NPROCESSORS_ONLN);
    const int64_t cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : online;
    const int64_t shared = min64(online, own_limit(unified, "cpu.max"));
    /* Twice the share, as the ranks are seldom all busy at once. */
    return min64(min64(cores, shared), divide_up(2 * shared, ranks_on_this_machine()));
}
