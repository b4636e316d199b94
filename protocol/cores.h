/* How many cores this process can really use: its CPU affinity, within its cgroups' quotas. */
#ifndef PROTOCOL_CORES_H
#define PROTOCOL_CORES_H

#include <stdint.h>

int64_t usable_cores(void);

/* The tightest cpu.max from `group` up to the root at `mount`, in cores; INT64_MAX if none. */
int64_t cgroup_cores(const char *mount, const char *group);

#endif
