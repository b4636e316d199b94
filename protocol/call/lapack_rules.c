#include "protocol/call/lapack_rules.h"

#include <inttypes.h>
#include <math.h>

static status require_at_most(const call *c, param_id size, param_id limit, failure *error)
{
    if (c->params[size] <= c->params[limit])
        return STATUS_OK;
    const char *name = family_size_name(call_family(c), size);
    return fail_argument(
        error, STATUS_ARGUMENT, name, "%s is %" PRId64 ", must be at most %s (%" PRId64 ")", name,
        c->params[size], family_size_name(call_family(c), limit), c->params[limit]);
}

static status require_number(const call *c, int index, failure *error)
{
    if (!isnan(c->scalars[index].re))
        return STATUS_OK;
    const char *name = family_arg_name(call_family(c), ARG_REAL_SCALAR, index);
    return fail_argument(error, STATUS_ARGUMENT, name, "%s is NaN", name);
}

/* An array that a job leaves out may be NULL, and its leading dimension need only be 1. */
static void leave_out(array_spec *array)
{
    array->rows = array->cols = SIZE_ZERO;
}

static status refine_orgqr(const call *c, array_spec arrays[MAX_OPERANDS], failure *error)
{
    (void)arrays;
    const status result = require_at_most(c, PARAM_N, PARAM_M, error);
    return result != STATUS_OK ? result : require_at_most(c, PARAM_K, PARAM_N, error);
}

static status refine_ormqr(const call *c, array_spec arrays[MAX_OPERANDS], failure *error)
{
    arrays[0].rows = c->params[PARAM_SIDE] == SIDE_LEFT ? PARAM_M : PARAM_N;
    return require_at_most(c, PARAM_K, arrays[0].rows, error);
}

static status refine_gelsd(const call *c, array_spec arrays[MAX_OPERANDS], failure *error)
{
    (void)arrays;
    return require_number(c, SCALAR_ALPHA, error);
}

static status refine_estimator(const call *c, array_spec arrays[MAX_OPERANDS], failure *error)
{
    (void)arrays;
    const double norm = c->scalars[SCALAR_ALPHA].re;
    if (isfinite(norm) && norm >= 0)
        return STATUS_OK;
    return fail_argument(error, STATUS_ARGUMENT, "anorm",
                         "anorm is %g, must be finite and not negative", norm);
}

/* With eigenvectors, a triangle goes in and a square comes out, so the array counts as a square. */
static status refine_syevd(const call *c, array_spec arrays[MAX_OPERANDS], failure *error)
{
    (void)error;
    if (c->params[PARAM_JOB] == 'N')
        arrays[0] = (array_spec){.shape = SHAPE_TRIANGLE, .role = ROLE_INPUT, .rows = PARAM_N};
    return STATUS_OK;
}

static status check_interval(const call *c, failure *error)
{
    const double low = c->scalars[SCALAR_ALPHA].re, high = c->scalars[SCALAR_BETA].re;
    if (require_number(c, SCALAR_ALPHA, error) != STATUS_OK ||
        require_number(c, SCALAR_BETA, error) != STATUS_OK)
        return error->code;
    if (high > low || c->params[PARAM_N] == 0)
        return STATUS_OK;
    return fail_argument(error, STATUS_ARGUMENT, "vu", "vu is %g, must be above vl (%g)", high,
                         low);
}

static status require_between(const char *name, int64_t value, int64_t low, int64_t high,
                              failure *error)
{
    if (value >= low && value <= high)
        return STATUS_OK;
    return fail_argument(error, STATUS_ARGUMENT, name,
                         "%s is %" PRId64 ", must be from %" PRId64 " to %" PRId64, name, value,
                         low, high);
}

static status refine_syevdx(const call *c, array_spec arrays[MAX_OPERANDS], failure *error)
{
    const int64_t n = c->params[PARAM_N], first = c->params[PARAM_IL];
    refine_syevd(c, arrays, error);
    if (c->params[PARAM_RANGE] != 'I')
        return c->params[PARAM_RANGE] == 'V' ? check_interval(c, error) : STATUS_OK;
    if (require_between("il", first, 1, max64(n, 1), error) != STATUS_OK)
        return error->code;
    return require_between("iu", c->params[PARAM_IU], min64(first, n), n, error);
}

static status refine_geev(const call *c, array_spec arrays[MAX_OPERANDS], failure *error)
{
    array_spec *left = &arrays[type_is_complex(c->type) ? 2 : 3], *right = left + 1;
    leave_out(left);
    if (c->params[PARAM_JOB] == 'N')
        leave_out(right);
    if (c->params[PARAM_JOB_LEFT] == 'N')
        return STATUS_OK;
    return fail_argument(error, STATUS_UNSUPPORTED, "jobvl",
                         "jobvl must be 'N'; the left eigenvectors of A are the right ones of A^H");
}

static status refine_gesdd(const call *c, array_spec arrays[MAX_OPERANDS], failure *error)
{
    (void)error;
    const int64_t job = c->params[PARAM_JOB];
    const bool is_wide = c->params[PARAM_M] < c->params[PARAM_N];
    array_spec *a = &arrays[0], *u = &arrays[2], *vt = &arrays[3];
    a->role = job == 'O' ? ROLE_UPDATE : ROLE_INPUT;
    if (job == 'S')
        u->cols = vt->rows = SIZE_MIN_MN;
    if (job == 'N' || (job == 'O' && !is_wide))
        leave_out(u);
    if (job == 'N' || (job == 'O' && is_wide))
        leave_out(vt);
    return STATUS_OK;
}

status lapack_rules_apply(const call *c, array_spec arrays[MAX_OPERANDS], failure *error)
{
    static status (*const rules[FAMILY_COUNT])(const call *, array_spec *, failure *) = {
        [FAMILY_ORGQR] = refine_orgqr,     [FAMILY_ORMQR] = refine_ormqr,
        [FAMILY_GELSD] = refine_gelsd,     [FAMILY_SYEVD] = refine_syevd,
        [FAMILY_SYEVDX] = refine_syevdx,   [FAMILY_SYGVD] = refine_syevd,
        [FAMILY_GEEV] = refine_geev,       [FAMILY_GEEV_COMPLEX] = refine_geev,
        [FAMILY_GESDD] = refine_gesdd,     [FAMILY_GELSS] = refine_gelsd,
        [FAMILY_GECON] = refine_estimator, [FAMILY_POCON] = refine_estimator};
    return rules[c->family] ? rules[c->family](c, arrays, error) : STATUS_OK;
}
