/* How much of the machine this process may use. Any thread may call. */
#ifndef PROTOCOL_ALLOWANCE_H
#define PROTOCOL_ALLOWANCE_H

#include <stdint.h>

/* By its CPU affinity and its cgroup's quota; for an MPI rank, by the ranks beside it too. */
int64_t usable_cores(void);

int64_t usable_ram_bytes(void);

/* The tightest cpu.max from `group` up to the root at `mount`, in cores; INT64_MAX if none. */
int64_t cgroup_cores(const char *mount, const char *group);

#endif
