/* The state of one attempt at a routine, and its only way to the back end. It belongs to one
 * thread.
 *
 * The first failure stays in the context, and every later step does nothing. A routine can thus be
 * written as its formulas, with no test after each step. A dry run does nothing either, except that
 * it counts the memory that the steps take. */
#ifndef SERVER_SOLVER_CONTEXT_H
#define SERVER_SOLVER_CONTEXT_H

#include "server/backend/backend.h"
#include "server/solver/request.h"

#include <stdatomic.h>

/* Memory that is taken from one block, and given back in the reverse order. */
typedef struct {
    char *base;
    int64_t limit_bytes, used_bytes, peak_bytes;
} arena;

typedef struct {
    int64_t device_bytes, host_bytes;
} arena_mark;

typedef struct {
    backend *backend;
    solver_stream *stream;
    const solver_request *request;
    const atomic_bool *is_cancelled;
    solver_attempt attempt;
    bool is_dry_run;
    arena device, host;
    failure error;

    /* These are the results, which operands.c holds back until the attempt has succeeded. */
    int64_t info;
    struct delivery *deliveries;
} solver;

/* Whether steps take effect. Only then may memory from the arenas be touched. */
static inline bool solver_is_live(const solver *s)
{
    return !s->is_dry_run && s->error.code == STATUS_OK;
}

static inline element_type solver_type(const solver *s)
{
    return s->request->call.type;
}

static inline int64_t solver_param(const solver *s, param_id param)
{
    return s->request->call.params[param];
}

/* These give NULL unless the solver is live. The memory is not cleared. */
void *solver_take_device(solver *s, int64_t bytes);
void *solver_take_host(solver *s, int64_t bytes);

/* Releasing a mark gives back all that was taken since it was made. */
arena_mark solver_mark(const solver *s);
void solver_release(solver *s, arena_mark mark);

/* A primitive may leave out its transposes, its batch and its scratch. */
void solver_launch(solver *s, primitive p);

/* Waits for the earlier steps, and then copies between the device and the host. */
void solver_copy(solver *s, void *to, const void *from, int64_t bytes);

/* Gives the vendor's routine its workspace, runs it, and returns its `info`. */
int64_t solver_lapack(solver *s, lapack_call c);

/* If the attempt has ended with STATUS_ACCURACY, and the call has the memory for this later method,
 * this changes to that method and makes the solver live again. */
bool solver_fall_back(solver *s, solver_attempt later);

/* Ends the attempt with STATUS_ACCURACY unless the condition holds. `problem` says what is wrong
 * otherwise, as in "the factors do not reproduce A". */
void solver_require(solver *s, bool condition, const char *problem);

#endif
