#include "server/solver/solver.h"

#include "server/solver/routines.h"

#include <stdlib.h>

enum { ONE_METHOD = 1, TWO_METHODS = 2, THREE_METHODS = 3 };

/* A routine with one method has no safer way to try. */
static const struct {
    solver_routine *attempt;
    int methods;
} routines[FAMILY_COUNT] = {
    [FAMILY_GETRF] = {solve_getrf, ONE_METHOD},       [FAMILY_GETRS] = {solve_getrs, TWO_METHODS},
    [FAMILY_GESV] = {solve_gesv, TWO_METHODS},        [FAMILY_GETRI] = {solve_getri, TWO_METHODS},
    [FAMILY_POTRF] = {solve_potrf, ONE_METHOD},       [FAMILY_POTRS] = {solve_potrs, TWO_METHODS},
    [FAMILY_POSV] = {solve_posv, TWO_METHODS},        [FAMILY_POTRI] = {solve_potri, TWO_METHODS},
    [FAMILY_SYTRF] = {solve_sytrf, ONE_METHOD},       [FAMILY_SYTRS] = {solve_sytrs, TWO_METHODS},
    [FAMILY_TRTRI] = {solve_trtri, TWO_METHODS},      [FAMILY_GEQRF] = {solve_geqrf, ONE_METHOD},
    [FAMILY_ORGQR] = {solve_orgqr, ONE_METHOD},       [FAMILY_ORMQR] = {solve_ormqr, ONE_METHOD},
    [FAMILY_GELS] = {solve_gels, TWO_METHODS},        [FAMILY_GELSD] = {solve_gelsd, THREE_METHODS},
    [FAMILY_SYEVD] = {solve_syevd, TWO_METHODS},      [FAMILY_SYEVDX] = {solve_syevdx, TWO_METHODS},
    [FAMILY_SYGVD] = {solve_sygvd, TWO_METHODS},      [FAMILY_GEEV] = {solve_geev, ONE_METHOD},
    [FAMILY_GEEV_COMPLEX] = {solve_geev, ONE_METHOD}, [FAMILY_GESDD] = {solve_gesdd, THREE_METHODS},
    [FAMILY_GECON] = {solve_gecon, TWO_METHODS},      [FAMILY_POCON] = {solve_pocon, TWO_METHODS},
    [FAMILY_GELSS] = {solve_gelss, THREE_METHODS},
};

static bool has_method(const solver_request *request, solver_attempt attempt)
{
    const int methods = routines[request->call.family].methods;
    return attempt == ATTEMPT_FAST ||
           methods >= (attempt == ATTEMPT_SAFE ? TWO_METHODS : THREE_METHODS);
}

static void make_attempt(solver *s, solver_attempt attempt)
{
    s->attempt = attempt;
    s->error.code = STATUS_OK;
    s->info = 0;
    s->deliveries = NULL;
    solver_release(s, (arena_mark){0});
    routines[s->request->call.family].attempt(s);
    deliver_integer(s, s->request->footprint.count - 1, s->info);
}

status solver_measure(backend *b, solver_stream *stream, solver_request *request, failure *error)
{
    solver_needs *needs = &request->needs;
    *needs = (solver_needs){0};
    for (solver_attempt attempt = 0; attempt < ATTEMPT_COUNT; attempt++) {
        if (!has_method(request, attempt))
            continue;
        solver s = {.backend = b, .stream = stream, .request = request, .is_dry_run = true};
        make_attempt(&s, attempt);
        if (s.error.code != STATUS_OK && attempt != ATTEMPT_FAST)
            continue;
        needs->device_bytes[attempt] = max64(s.device.peak_bytes, 1);
        needs->host_bytes = max64(needs->host_bytes, s.host.peak_bytes);
        if (s.error.code != STATUS_OK) {
            *error = s.error;
            return error->code;
        }
    }
    return STATUS_OK;
}

static void try_methods(solver *s)
{
    make_attempt(s, ATTEMPT_FAST);
    for (solver_attempt attempt = ATTEMPT_SECOND; attempt < ATTEMPT_COUNT; attempt++)
        if (solver_fall_back(s, attempt))
            make_attempt(s, attempt);
    if (s->error.code == STATUS_ACCURACY)
        failure_prefix(&s->error, "no accurate result was found");
}

status solver_run(backend *b, solver_stream *stream, const solver_request *request,
                  const atomic_bool *is_cancelled, bool *has_written, failure *error)
{
    const int64_t host_bytes = request->needs.host_bytes;
    solver s = {.backend = b,
                .stream = stream,
                .request = request,
                .is_cancelled = is_cancelled,
                .device = {.base = request->workspace, .limit_bytes = request->workspace_bytes},
                .host = {.base = malloc((size_t)host_bytes), .limit_bytes = host_bytes}};
    *has_written = false;
    if (!s.host.base)
        return fail(error, STATUS_NO_MEMORY, "out of memory: the solver needs %s on the host",
                    format_size(host_bytes).text);
    try_methods(&s);
    if (solver_is_live(&s)) {
        *has_written = true;
        s.is_cancelled = NULL;
        operands_store_results(&s);
    }
    /* Even after a failure, the workspace is not free until the device has finished with it. */
    const status waited = stream->ops->copy(stream, NULL, NULL, 0, error);
    free(s.host.base);
    if (waited == STATUS_OK && s.error.code != STATUS_OK)
        *error = s.error;
    return waited != STATUS_OK ? waited : s.error.code;
}
