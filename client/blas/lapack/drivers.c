#include "client/blas/lapack/drivers.h"

#include <float.h>
#include <math.h>
#include <string.h>

void driver_copy(const job *j, int64_t rows, int64_t cols, operand to, operand from)
{
    const int64_t bytes = type_bytes(j->call.type);
    strided_copy_run(
        (strided_copy){.to = {.start = to.pointer, .pitch_bytes = to.stride * bytes},
                       .from = {.start = from.pointer, .pitch_bytes = from.stride * bytes},
                       .width_bytes = rows * bytes,
                       .height = cols});
}

operand driver_matrix(const job *j, const char *name, const char *ld_name)
{
    return operand_at(argument_pointer(&j->arguments, name),
                      argument_integer(&j->arguments, ld_name));
}

double driver_epsilon(const job *j)
{
    return type_is_single(j->call.type) ? FLT_EPSILON : DBL_EPSILON;
}

/* The daemon takes 'C' for 'T' in a real routine, as BLAS does, but these routines do not. */
static route_reason require_own_transpose(job *j)
{
    return !type_is_complex(j->call.type) && j->call.params[PARAM_TRANS_A] == TRANS_CONJ
               ? REASON_ILLEGAL
               : REASON_OFFLOADED;
}

/* With singular factors LAPACK divides by zero and reports nothing, where the daemon sets `info`.
 */
static route_reason require_regular_factors(job *j)
{
    return job_integer(j, "info") == 0 ? REASON_OFFLOADED : REASON_DOUBTFUL;
}

/* LAPACK's own latdf takes a vector out of gecon's work array, for matrices of up to this order. */
static route_reason gecon_describe(job *j)
{
    enum { LARGEST_IN_LATDF = 8 };
    return j->call.params[PARAM_N] <= LARGEST_IN_LATDF ? REASON_SMALL : REASON_OFFLOADED;
}

/* If a singular value lies within rounding errors of the cut-off, two LAPACKs may find different
 * ranks, and then quite different solutions. The program keeps the one that it has always had. */
static route_reason require_clear_rank(job *j)
{
    const call *c = &j->call;
    const element_type type = type_real(c->type);
    const int64_t count = min64(c->params[PARAM_M], c->params[PARAM_N]);
    const char *values = argument_pointer(&j->arguments, "s");
    const double largest = scalar_load(values, type).re, rcond = c->scalars[SCALAR_ALPHA].re;
    const double cut_off = rcond > 0 && rcond < 1 ? rcond * largest : 0;
    const double error = 2 * sqrt((double)count) * driver_epsilon(j) * largest;
    for (int64_t i = 0; i < count; i++)
        if (fabs(scalar_load(values + i * type_bytes(type), type).re - cut_off) < error)
            return REASON_DOUBTFUL;
    return REASON_OFFLOADED;
}

/* LAPACK leaves A destroyed in these routines, and the daemon leaves it alone. A program must not
 * come to depend on which one ran, and SciPy's tests check that A has changed. */
static route_reason destroy_input(job *j)
{
    const operand *a = &j->call.operands[0];
    const int64_t *p = j->call.params, bytes = type_bytes(j->call.type);
    const bool is_square = j->call.family == FAMILY_GEEV || j->call.family == FAMILY_GEEV_COMPLEX;
    for (int64_t i = 0; i < (is_square ? p[PARAM_N] : min64(p[PARAM_M], p[PARAM_N])); i++)
        memset(a->pointer + i * (a->stride + 1) * bytes, 0, (size_t)bytes);
    return REASON_OFFLOADED;
}

static route_reason gelsd_finish(job *j)
{
    return require_clear_rank(j) == REASON_OFFLOADED ? destroy_input(j) : REASON_DOUBTFUL;
}

static route_reason gesdd_finish(job *j)
{
    return j->call.params[PARAM_JOB] == 'O' ? REASON_OFFLOADED : destroy_input(j);
}

static bool wants_vectors(const job *j)
{
    return j->call.params[PARAM_JOB] == 'V';
}

static bool wants_every_eigenvalue(const job *j)
{
    const int64_t *p = j->call.params;
    return p[PARAM_RANGE] == 'A' ||
           (p[PARAM_RANGE] == 'I' && p[PARAM_IU] - p[PARAM_IL] + 1 == p[PARAM_N]);
}

static route_reason range_describe(job *j)
{
    const int64_t ldz = argument_integer(&j->arguments, "ldz");
    return ldz < 1 || (wants_vectors(j) && ldz < j->call.params[PARAM_N]) ? REASON_ILLEGAL
                                                                          : REASON_OFFLOADED;
}

/* The daemon sends back n columns in place of A. For part of the spectrum, Z may have fewer. */
static route_reason range_prepare(job *j)
{
    if (!wants_vectors(j))
        return REASON_OFFLOADED;
    const int64_t n = j->call.params[PARAM_N];
    const operand vectors = wants_every_eigenvalue(j)
                                ? driver_matrix(j, "z", "ldz")
                                : operand_at(job_allocate(j, n * n * type_bytes(j->call.type)), n);
    j->record.options[0] =
        (output_options){.destination = vectors.pointer, .destination_ld = vectors.stride};
    return vectors.pointer ? REASON_OFFLOADED : REASON_NO_MEMORY;
}

static route_reason range_finish(job *j)
{
    const int64_t n = j->call.params[PARAM_N];
    if (wants_vectors(j) && !wants_every_eigenvalue(j))
        driver_copy(j, n, job_integer(j, "m"), driver_matrix(j, "z", "ldz"),
                    operand_at(j->record.options[0].destination, n));
    return REASON_OFFLOADED;
}

/* LAPACK sets the vectors' supports only for the whole spectrum. Each is all of its rows. */
static route_reason syevr_finish(job *j)
{
    const int64_t n = j->call.params[PARAM_N];
    void *supports = argument_pointer(&j->arguments, "isuppz");
    for (int64_t i = 0; i < 2 * n && wants_vectors(j) && wants_every_eigenvalue(j); i++)
        set_integer_at(&j->arguments, supports, i, i % 2 ? n : 1);
    return range_finish(j);
}

static route_reason syevx_finish(job *j)
{
    void *failures = argument_pointer(&j->arguments, "ifail");
    for (int64_t i = wants_vectors(j) ? job_integer(j, "m") : 0; i > 0; i--)
        set_integer_at(&j->arguments, failures, i - 1, 0);
    return range_finish(j);
}

enum { U_OPERAND = 2, VT_OPERAND = 3 };

/* gesdd gives both sets of vectors or neither. A set that is not wanted, or that is to overwrite A,
 * goes to a scratch array. */
static route_reason gesvd_describe(job *j)
{
    call *c = &j->call;
    const int64_t m = c->params[PARAM_M], n = c->params[PARAM_N];
    const char left = argument_letter(&j->arguments, "jobu");
    const char right = argument_letter(&j->arguments, "jobvt");
    if (!left || !strchr("ASON", left) || !right || !strchr("ASON", right) ||
        (left == 'O' && right == 'O') || c->operands[U_OPERAND].stride < 1 ||
        c->operands[VT_OPERAND].stride < 1)
        return REASON_ILLEGAL;
    c->params[PARAM_JOB] = left == 'N' && right == 'N'     ? 'N'
                           : (m < n ? right : left) == 'A' ? 'A'
                                                           : 'S';
    if (strchr("ON", left))
        c->operands[U_OPERAND] = scratch_operand(max64(m, 1));
    if (strchr("ON", right))
        c->operands[VT_OPERAND] = scratch_operand(max64(min64(m, n), 1));
    return REASON_OFFLOADED;
}

/* The work array holds the superdiagonal that did not converge, which LAPACKE always passes on. */
static route_reason gesvd_finish(job *j)
{
    const call *c = &j->call;
    const int64_t m = c->params[PARAM_M], n = c->params[PARAM_N], size = min64(m, n);
    destroy_input(j);
    if (argument_letter(&j->arguments, "jobu") == 'O')
        driver_copy(j, m, size, c->operands[0], c->operands[U_OPERAND]);
    if (argument_letter(&j->arguments, "jobvt") == 'O')
        driver_copy(j, size, n, c->operands[0], c->operands[VT_OPERAND]);
    const int64_t bytes = type_bytes(type_real(c->type));
    char *superdiagonal = type_is_complex(c->type)
                              ? argument_pointer(&j->arguments, "rwork")
                              : (char *)argument_pointer(&j->arguments, "work") + bytes;
    memset(superdiagonal, 0, (size_t)((size - 1) * bytes));
    return REASON_OFFLOADED;
}

/* The daemon has no QR with pivoting. But if A has full rank and no fewer rows than columns, its
 * plain QR factors are a complete orthogonal factorisation too. */
static route_reason gelsy_describe(job *j)
{
    j->call.params[PARAM_TRANS_A] = TRANS_NONE;
    return j->call.params[PARAM_M] < j->call.params[PARAM_N] ? REASON_OPTION : REASON_OFFLOADED;
}

static route_reason gelsy_prepare(job *j)
{
    const void *is_fixed = argument_pointer(&j->arguments, "jpvt");
    for (int64_t i = 0; i < j->call.params[PARAM_N]; i++)
        if (integer_at(&j->arguments, is_fixed, i) != 0)
            return REASON_OPTION;
    return job_cpu_routine(j, "trcon") ? REASON_OFFLOADED : REASON_PARTIAL_LAPACK;
}

/* Returns LAPACK's estimate of the reciprocal of R's condition number in this norm, or else 0. */
static double reciprocal_condition(job *j, const char *norm)
{
    const int64_t n = j->call.params[PARAM_N];
    const char *work = job_allocate(j, 3 * n * (int64_t)sizeof(element));
    const char *more_work = job_allocate(j, n * (int64_t)sizeof(int64_t));
    const operand *r = &j->call.operands[0];
    element estimate = {0};
    int64_t info;
    if (work && more_work)
        job_call_cpu(j, "trcon",
                     (const void *[]){norm, "U", "N", &n, r->pointer, &r->stride, &estimate, work,
                                      more_work, &info, NULL});
    return scalar_load(&estimate, type_real(j->call.type)).re;
}

/* gelsy finds the rank to be full if the condition number in the 2-norm is below 1 / rcond. That is
 * at most the geometric mean of those in the other two norms, whose estimates may be too low. */
static route_reason gelsy_finish(job *j)
{
    enum { MARGIN = 10 };
    const int64_t n = j->call.params[PARAM_N];
    const double rcond =
        scalar_load(argument_pointer(&j->arguments, "rcond"), type_real(j->call.type)).re;
    const double found = sqrt(reciprocal_condition(j, "1") * reciprocal_condition(j, "I"));
    if (job_integer(j, "info") != 0 ||
        !(found > MARGIN * rcond && found > MARGIN * driver_epsilon(j)))
        return REASON_DOUBTFUL;
    void *order = argument_pointer(&j->arguments, "jpvt");
    for (int64_t i = 0; i < n; i++)
        set_integer_at(&j->arguments, order, i, i + 1);
    set_integer_at(&j->arguments, argument_pointer(&j->arguments, "rank"), 0, n);
    return REASON_OFFLOADED;
}

const driver drivers[VARIANT_COUNT] = {
    [VARIANT_GETRS] = {.finish = require_regular_factors},
    [VARIANT_GECON] = {.describe = gecon_describe},
    [VARIANT_POTRS] = {.finish = require_regular_factors},
    [VARIANT_SYTRS] = {.finish = require_regular_factors},
    [VARIANT_ORMQR] = {.describe = require_own_transpose},
    [VARIANT_GELS] = {.describe = require_own_transpose},
    [VARIANT_GELSD] = {.finish = gelsd_finish},
    [VARIANT_GELSS] = {.finish = require_clear_rank},
    [VARIANT_GELSY] = {gelsy_describe, gelsy_prepare, gelsy_finish},
    [VARIANT_SYEVR] = {range_describe, range_prepare, syevr_finish},
    [VARIANT_SYEVX] = {range_describe, range_prepare, syevx_finish},
    [VARIANT_GEEV] = {.finish = destroy_input},
    [VARIANT_GEEVX] = {geevx_describe, geevx_prepare, geevx_finish},
    [VARIANT_GESDD] = {.finish = gesdd_finish},
    [VARIANT_GESVD] = {.describe = gesvd_describe, .finish = gesvd_finish},
};
