/* Runs gpublas-mpi's gemm: it reads the input files, multiplies with ScaLAPACK, and writes the
 * output file. The caller owns the job, and only the main thread may call. */
#ifndef CLIENT_MPI_JOB_H
#define CLIENT_MPI_JOB_H

#include "client/cli/operands.h"
#include "client/mpi/share.h"

/* Rank 0 works this out from the files' headers, and broadcasts it. */
typedef struct {
    int count;
    stored_matrix inputs[MAX_INPUTS], result;
    char paths[MAX_INPUTS][PATH_MAX]; /* the inputs' files, without the NAME of FILE:NAME */
    file_format format;
} job_plan;

/* It starts zeroed, except for the arguments. */
typedef struct {
    arguments arguments;
    job_plan plan;
    grid grid;
    matrix shares[MAX_INPUTS]; /* A, B and C */
    output output;             /* Only rank 0 opens it, but every rank knows the temporary name. */
    failure error;             /* If it names an argument, it is an error of usage. */
} job;

/* All ranks must call this, and all get the same status. It leaves nothing to free. */
status job_run(job *j);

#endif
