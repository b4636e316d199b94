#include "client/mpi/job.h"

#include "client/blas/call_stats.h"
#include "client/blas/daemon_link.h"
#include "client/cli/messages.h"
#include "client/mpi/ranks.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static reporter user = {.note = message_print};

static status require_file(const char *path, failure *error)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || *path == '@' ||
        (stat(path, &file) == 0 && !S_ISREG(file.st_mode)))
        return fail(error, STATUS_ARGUMENT, "%s is not a regular file, which the ranks need", path);
    return STATUS_OK;
}

static status locate(const matrix *m, stored_matrix *out, failure *error)
{
    if (m->layers || m->encoding.kind == 'q')
        return fail(error, STATUS_ARGUMENT, "%s has 3 dimensions, but a matrix has 2", m->name);
    if (!m->is_in_file)
        return fail(
            error, STATUS_UNSUPPORTED,
            "%s is text, compressed or in pieces, so a rank cannot find its share; first use "
            "gpublas-cli convert to make it .npy",
            m->name);
    *out = (stored_matrix){*m, NULL, m->data - m->mapping};
    out->whole.data = out->whole.mapping = NULL;
    return STATUS_OK;
}

/* This reads only the files' headers. */
static status make_plan(job *j, inputs *in)
{
    const arguments *a = &j->arguments;
    job_plan *plan = &j->plan;
    matrix *result = &plan->result.whole;
    failure *error = &j->error;
    plan->count = in->count = a->word_count;
    for (int i = 0; i <= in->count; i++)
        if (require_file(i < in->count ? a->words[i] : a->output, error) != STATUS_OK)
            return error->code;
    if (inputs_read(in, (const char *const *)a->words, &a->files, &user, error) != STATUS_OK)
        return error->code;
    for (int i = 0; i < in->count; i++) {
        snprintf(plan->paths[i], sizeof plan->paths[i], "%.*s",
                 (int)loaded_file_path_length(a->words[i]), a->words[i]);
        if (require_file(plan->paths[i], error) != STATUS_OK ||
            locate(&in->matrices[i], &plan->inputs[i], error) != STATUS_OK)
            return error->code;
    }
    if (operands_product(in, a, result, error) != STATUS_OK ||
        operands_check_addend(in, a, result, error) != STATUS_OK)
        return error->code;
    result->encoding = encoding_of(operands_type(in, a));
    result->row_major = in->matrices[in->count == 3 ? 2 : 0].row_major;
    plan->inputs[2].whole.rows = result->rows; /* a row may be added to a column */
    plan->inputs[2].whole.cols = result->cols;
    if (operands_format(in, a, a->output, result, &user, &plan->format, error) != STATUS_OK)
        return error->code;
    if ((plan->format != FORMAT_NPY && plan->format != FORMAT_RAW) ||
        file_name_has_extension(span_of(a->output), "gz"))
        return fail(
            error, STATUS_UNSUPPORTED,
            "the ranks cannot write that format together; write .npy, and use gpublas-cli convert");
    return STATUS_OK;
}

static status share_plan(job *j)
{
    inputs in = {0};
    const status result = ranks_own() == 0 ? make_plan(j, &in) : STATUS_OK;
    inputs_release(&in);
    if (ranks_agree(result, &j->error) != STATUS_OK)
        return j->error.code;
    ranks_broadcast(&j->plan, sizeof j->plan);
    for (int i = 0; i < j->plan.count; i++) {
        j->plan.inputs[i].path = j->plan.paths[i];
        j->plan.inputs[i].whole.name = j->arguments.words[i];
    }
    j->plan.result.whole.name = j->arguments.output;
    return STATUS_OK;
}

/* The header goes to the disk first, as its page also holds elements that other machines write. */
static status make_file(job *j)
{
    output *out = &j->output;
    stored_matrix *result = &j->plan.result;
    if (output_open(out, j->arguments.output, j->plan.format, &result->whole, &j->error) !=
        STATUS_OK)
        return j->error.code;
    if (!*out->temporary)
        return fail(&j->error, STATUS_ARGUMENT,
                    "%s is one process's descriptor, but the ranks need a file's name",
                    j->arguments.output);
    if (!out->is_mapped)
        return STATUS_OK;
    result->offset_bytes = out->matrix.data - out->matrix.mapping;
    matrix_release(&out->matrix);
    return fsync(fileno(out->stream)) == 0 ? STATUS_OK
                                           : fail(&j->error, STATUS_SYSTEM, "cannot write %s: %s",
                                                  j->arguments.output, strerror(errno));
}

/* The output is created and removed again, so that a bad path fails at the start of the job, and
 * yet a rank that is killed leaves no file. */
static status try_output(job *j)
{
    const status result = ranks_own() == 0 ? make_file(j) : STATUS_OK;
    output_close(&j->output);
    j->output = (output){0};
    return ranks_agree(result, &j->error);
}

static status check_limits(job *j)
{
    const element_type type = matrix_type(&j->plan.result.whole);
    const matrix *wholes[] = {&j->plan.inputs[0].whole, &j->plan.inputs[1].whole,
                              &j->plan.result.whole};
    status result = STATUS_OK;
    for (int i = 0; i < COUNT_OF(wholes) && result == STATUS_OK; i++)
        result = grid_check_limits(&j->grid, wholes[i], type, &j->error);
    return ranks_agree(result, &j->error);
}

static void conjugate(const matrix *share)
{
    for (int64_t col = 0; col < share->cols && matrix_parts(share) == 2; col++)
        for (int64_t row = 0; row < share->rows; row++)
            matrix_set(share, row, col,
                       (double[]){matrix_get(share, row, col, 0), -matrix_get(share, row, col, 1)});
}

/* A share is conjugated here, as PBLAS cannot do that without transposing. */
static status read_shares(job *j)
{
    const element_type type = matrix_type(&j->plan.result.whole);
    for (int i = 0; i < j->plan.count; i++) {
        matrix *share = &j->shares[i];
        if (share_read(&j->grid, &j->plan.inputs[i], share, &j->error) != STATUS_OK ||
            ranks_agree(matrix_convert(share, type, false, &j->error), &j->error) != STATUS_OK)
            return j->error.code;
        if (i < 2 && (i == 0 ? j->arguments.trans_a : j->arguments.trans_b) == TRANS_CONJ)
            conjugate(share);
    }
    if (j->plan.count == 3)
        return STATUS_OK;
    j->shares[2] = grid_share(&j->grid, &j->plan.result.whole);
    return ranks_agree(matrix_allocate(&j->shares[2], &j->error), &j->error);
}

static int depth_of(const job *j)
{
    return (int)op_cols(&j->plan.inputs[0].whole, j->arguments.trans_a);
}

/* A row-major result is distributed as its transpose, which is op(B)^T op(A)^T. */
static void multiply(job *j)
{
    static pgemm *const routines[PRECISION_COUNT] = {psgemm_, pdgemm_, pcgemm_, pzgemm_};
    const matrix *result = &j->plan.result.whole;
    const element_type type = matrix_type(result);
    const int trans[] = {j->arguments.trans_a, j->arguments.trans_b}, one = 1, k = depth_of(j);
    const char *letters[2];
    descriptor about[2];
    for (int i = 0; i < 2; i++) {
        const matrix *whole = &j->plan.inputs[i].whole;
        letters[i] =
            (trans[i] != TRANS_NONE) != (whole->row_major != result->row_major) ? "T" : "N";
        about[i] = grid_describe(&j->grid, whole);
    }
    const int left = result->row_major, right = !left;
    const descriptor about_c = grid_describe(&j->grid, result);
    const element alpha = scalar_to_element(j->arguments.alpha, type);
    const element beta =
        scalar_to_element(j->plan.count == 3 ? j->arguments.beta : (scalar){0, 0}, type);
    assert((int)type < PRECISION_COUNT);
    routines[type](letters[left], letters[right], &about_c.rows, &about_c.cols, &k, &alpha,
                   j->shares[left].data, &one, &one, &about[left], j->shares[right].data, &one,
                   &one, &about[right], &beta, j->shares[2].data, &one, &one, &about_c);
    matrix_release(&j->shares[0]);
    matrix_release(&j->shares[1]);
}

static status write_result(job *j)
{
    output *out = &j->output;
    stored_matrix *result = &j->plan.result;
    if (ranks_agree(ranks_own() == 0 ? make_file(j) : STATUS_OK, &j->error) != STATUS_OK)
        return j->error.code;
    ranks_broadcast(&result->offset_bytes, sizeof result->offset_bytes);
    ranks_broadcast(out->temporary, sizeof out->temporary);
    result->path = out->temporary;
    if (share_write(&j->grid, result, &j->shares[2], &j->error) != STATUS_OK)
        return j->error.code;
    return ranks_agree(ranks_own() == 0 ? output_commit(out, &user, &j->error) : STATUS_OK,
                       &j->error);
}

static void print_where_it_ran(const job *j)
{
    const bool has_offloaded = call_stats_total(REASON_OFFLOADED) > 0;
    const bool fell_back = call_stats_total(REASON_NO_DAEMON) + call_stats_total(REASON_LOST) +
                               call_stats_total(REASON_REFUSED) +
                               call_stats_total(REASON_NO_MEMORY) >
                           0;
    const int64_t on_gpu = ranks_sum(has_offloaded && daemon_link_had_gpu());
    const int64_t on_cpu = ranks_sum(has_offloaded && !daemon_link_had_gpu());
    const int64_t alone = ranks_sum(fell_back);
    failure cause = daemon_link_last_failure();
    ranks_agree(fell_back ? cause.code : STATUS_OK, &cause);
    if (ranks_own() != 0)
        return;
    message_print("p%cgemm ran on a %dx%d grid: %" PRId64 " ranks used a GPU, and %" PRId64
                  " a daemon on the CPU",
                  "sdcz"[matrix_type(&j->plan.result.whole)], j -> grid.rows, j->grid.cols, on_gpu,
                  on_cpu);
    if (alone > 0)
        message_print("%" PRId64 " ranks did some or all of their work on their own CPU: %s", alone,
                      cause.message);
}

static void print_times(const job *j, const double at_s[4])
{
    const matrix *result = &j->plan.result.whole;
    const double flops = 2.0 * matrix_parts(result) * matrix_parts(result) *
                         (double)matrix_count(result) * depth_of(j);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    const int64_t peak_kib = ranks_largest(usage.ru_maxrss);
    if (ranks_own() == 0)
        message_print(
            "read %.2f ms, compute %.2f ms (%.5g GFLOP/s), write %.2f ms; a rank took at most "
            "%" PRId64 " MiB",
            1e3 * (at_s[1] - at_s[0]), 1e3 * (at_s[2] - at_s[1]), flops / (at_s[2] - at_s[1]) / 1e9,
            1e3 * (at_s[3] - at_s[2]), peak_kib / KIB);
}

static status run_on_grid(job *j)
{
    double at_s[4] = {MPI_Wtime()};
    if (check_limits(j) != STATUS_OK || try_output(j) != STATUS_OK || read_shares(j) != STATUS_OK)
        return j->error.code;
    at_s[1] = MPI_Wtime();
    multiply(j);
    print_where_it_ran(j);
    at_s[2] = MPI_Wtime();
    if (write_result(j) != STATUS_OK)
        return j->error.code;
    at_s[3] = MPI_Wtime();
    if (j->arguments.given & FLAG(TIME))
        print_times(j, at_s);
    return STATUS_OK;
}

status job_run(job *j)
{
    if (share_plan(j) != STATUS_OK)
        return j->error.code;
    j->grid = grid_open(&j->plan.result.whole, (int)j->arguments.block);
    const status result = run_on_grid(j);
    output_close(&j->output);
    for (int i = 0; i < COUNT_OF(j->shares); i++)
        matrix_release(&j->shares[i]);
    grid_close(&j->grid);
    return result;
}
