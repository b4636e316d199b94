/* gpublas-mpi's gemm, from the files to the file. */
#ifndef CLIENT_MPI_JOB_H
#define CLIENT_MPI_JOB_H

#include "client/cli/operands.h"
#include "client/mpi/share.h"

/* What rank 0 finds out, and tells the others. */
typedef struct {
    int count;
    stored_matrix inputs[MAX_INPUTS], result;
    file_format format;
} job_plan;

/* Starts zeroed but for the arguments. */
typedef struct {
    arguments arguments;
    job_plan plan;
    grid grid;
    matrix shares[MAX_INPUTS]; /* A, B and C */
    output output;             /* rank 0's, but every rank knows the temporary name */
    failure error;             /* one that names an argument is a fault of usage */
} job;

/* All ranks call it, and all get the same status. It leaves nothing to free. */
status job_run(job *j);

#endif
