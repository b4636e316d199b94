#include "client/mpi/ranks.h"

#include <limits.h>
#include <stdio.h>

int ranks_own(void)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int ranks_count(void)
{
    int count;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

bool ranks_are_on_one_machine(void)
{
    MPI_Comm near;
    int count;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &near);
    MPI_Comm_size(near, &count);
    MPI_Comm_free(&near);
    return count == ranks_count();
}

static int64_t combine(int64_t own, MPI_Op how)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT64_T, how, MPI_COMM_WORLD);
    return own;
}

int64_t ranks_largest(int64_t own)
{
    return combine(own, MPI_MAX);
}

int64_t ranks_sum(int64_t own)
{
    return combine(own, MPI_SUM);
}

void ranks_broadcast(void *data, size_t bytes)
{
    MPI_Bcast(data, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
}

status ranks_agree(status own, failure *error)
{
    const int first = (int)combine(own == STATUS_OK ? INT_MAX : ranks_own(), MPI_MIN);
    if (first == INT_MAX)
        return STATUS_OK;
    if (first > 0 && first == ranks_own()) {
        char host[MPI_MAX_PROCESSOR_NAME], who[MPI_MAX_PROCESSOR_NAME + 32];
        MPI_Get_processor_name(host, &(int){0});
        snprintf(who, sizeof who, "rank %d, on %s", first, host);
        failure_prefix(error, who);
    }
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, MPI_COMM_WORLD);
    return error->code;
}
