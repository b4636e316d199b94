#include "server/solver/context.h"

#include <inttypes.h>

enum { ALIGNMENT_BYTES = 256 };

static void *take(solver *s, arena *a, int64_t bytes)
{
    const int64_t offset_bytes = a->used_bytes;
    a->used_bytes += round_up(bytes, ALIGNMENT_BYTES);
    a->peak_bytes = max64(a->peak_bytes, a->used_bytes);
    if (solver_is_live(s) && a->used_bytes > a->limit_bytes)
        failure_set(&s->error, STATUS_NO_MEMORY, "",
                    "the solver needs more than the %s it asked for",
                    format_size(a->limit_bytes).text);
    return solver_is_live(s) ? a->base + offset_bytes : NULL;
}

void *solver_take_device(solver *s, int64_t bytes)
{
    return take(s, &s->device, bytes);
}

void *solver_take_host(solver *s, int64_t bytes)
{
    return take(s, &s->host, bytes);
}

arena_mark solver_mark(const solver *s)
{
    return (arena_mark){s->device.used_bytes, s->host.used_bytes};
}

/* Steps that still use the memory may be queued, but whatever uses it next is queued behind them.
 */
void solver_release(solver *s, arena_mark mark)
{
    s->device.used_bytes = mark.device_bytes;
    s->host.used_bytes = mark.host_bytes;
}

static bool may_continue(solver *s)
{
    if (solver_is_live(s) && s->is_cancelled && *s->is_cancelled)
        failure_set(&s->error, STATUS_LOST, "", "the call was cancelled");
    return solver_is_live(s);
}

void solver_launch(solver *s, primitive p)
{
    if (s->error.code == STATUS_OK && primitive_kind_of(&p) == OP_KIND_BLAS &&
        max64(max64(p.m, p.n), p.k) > MAX_PRIMITIVE_EXTENT)
        failure_set(&s->error, STATUS_LIMIT, "", "a size is past the solvers' limit of 2^30");
    const arena_mark mark = solver_mark(s);
    p.batch = 1;
    p.trans_a = p.trans_a ? p.trans_a : TRANS_NONE;
    p.trans_b = p.trans_b ? p.trans_b : TRANS_NONE;
    p.type_a = p.type_b = p.type;
    p.scratch = solver_take_device(s, s->backend->ops->scratch_bytes(s->backend, &p));
    if (may_continue(s))
        s->stream->ops->run(s->stream, &p, &s->error);
    solver_release(s, mark);
}

void solver_copy(solver *s, void *to, const void *from, int64_t bytes)
{
    if (may_continue(s))
        s->stream->ops->copy(s->stream, to, from, bytes, &s->error);
}

/* The vendors' routines index with 32 bits, some of them in spite of their 64-bit sizes. */
static void require_small_enough(solver *s, const lapack_call *c)
{
    const double elements = (double)c->a.ld * (double)max64(c->n, c->op == LAPACK_ORMQR ? c->k : 0);
    if (s->error.code == STATUS_OK && elements > INT32_MAX)
        failure_set(&s->error, STATUS_LIMIT, "",
                    "a matrix of %" PRId64 " rows is past the solvers' limit of 2^31 elements",
                    c->m);
}

int64_t solver_lapack(solver *s, lapack_call c)
{
    require_small_enough(s, &c);
    if (s->error.code != STATUS_OK ||
        s->stream->ops->measure_lapack(s->stream, &c, &s->error) != STATUS_OK)
        return 0;
    const arena_mark mark = solver_mark(s);
    c.work = solver_take_device(s, c.work_bytes);
    c.host_work = solver_take_host(s, c.host_work_bytes);
    if (may_continue(s))
        s->stream->ops->run_lapack(s->stream, &c, &s->error);
    solver_release(s, mark);
    solver_require(s, c.info >= 0, "the solver refused its arguments");
    return solver_is_live(s) ? c.info : 0;
}

bool solver_fall_back(solver *s, solver_attempt later)
{
    const int64_t bytes = s->request->needs.device_bytes[later];
    if (s->error.code != STATUS_ACCURACY || later <= s->attempt || bytes == 0 ||
        bytes > s->device.limit_bytes)
        return false;
    s->attempt = later;
    s->error.code = STATUS_OK;
    return true;
}

void solver_require(solver *s, bool condition, const char *problem)
{
    if (solver_is_live(s) && !condition)
        failure_set(&s->error, STATUS_ACCURACY, "", "%s", problem);
}
