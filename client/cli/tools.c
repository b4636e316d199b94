/* The commands that compute nothing on the daemon: info, random, show and convert. */
#include "client/cli/resident.h"
#include "client/cli/say.h"
#include "protocol/philox.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>

status run_info(work *w)
{
    if (daemon_connect(&w->daemon, w->arguments.server, true, &w->error) != STATUS_OK)
        return w->error.code;
    const gpublas_info *info = &w->daemon.info;
    printf("back end:            %s\n", info->backend);
    if (*info->backend_note)
        printf("not on a GPU, since: %s\n", info->backend_note);
    printf("device:              %s\n", info->device_name);
    if (info->compute_major > 0)
        printf("compute capability:  %d.%d\n", info->compute_major, info->compute_minor);
    printf("memory:              %s\n", format_size(info->memory_bytes).text);
    printf("your quota:          %s, with %s in use\n", format_size(info->quota_bytes).text,
           format_size(info->used_bytes).text);
    printf("copies:              %.1f GB/s up, %.1f GB/s down\n",
           (double)info->upload_bytes_per_s / 1e9, (double)info->download_bytes_per_s / 1e9);
    printf("gemm:                %.0f GFLOP/s in f32, %.0f in f64\n",
           (double)info->sgemm_flops_per_s / 1e9, (double)info->dgemm_flops_per_s / 1e9);
    printf("libraries:           %s\n", info->libraries);
    printf("versions:            daemon %s, client %s, protocol %d\n", info->daemon_version,
           gpublas_version(), info->protocol_version);
    printf("socket:              %s\n",
           w->daemon.private_pid > 0 ? "none (a private daemon)" : info->address);
    return work_flush(w);
}

/* The values are those of gpublas_?fill_uniform, with a quaternion as four reals in a row. */
static void fill_randomly(const matrix *m, uint64_t seed)
{
    const element_type type = matrix_type(m), real = type_real(type);
    const int parts = type_parts(type);
    for (int64_t at = 0; at < matrix_count(m); at++) {
        const int64_t row = m->row_major ? at / m->cols : at % m->rows,
                      col = m->row_major ? at % m->cols : at / m->rows;
        for (int part = 0; part < parts; part++) {
            uint32_t words[4];
            philox(seed, (uint64_t)row, (uint64_t)(parts == 4 ? 4 * col + part : col), words);
            const double unit = unit_interval(words + (parts == 2 && part == 1 ? 2 : 0));
            scalar_store(m->data + (at * parts + part) * type_bytes(real), real,
                         (scalar){uniform_between(-1, 1, unit, real), 0});
        }
    }
}

status run_random(work *w)
{
    arguments *a = &w->arguments;
    const char *order = a->raw.order ? a->raw.order : "row";
    matrix like = {.row_major = strcmp(order, "row") == 0, .encoding = encoding_of(TYPE_F64)};
    if (!matrix_parse_shape(a->words[0], &like))
        return work_misuse(w, "the shape is \"%s\", must be like 2x3, or a vector's length",
                           a->words[0]);
    if (a->raw.type && (!encoding_parse(a->raw.type, &like.encoding) || like.encoding.kind == 'i'))
        return work_misuse(w, "--type is \"%s\", must be f32, f64, c64, c128, q128 or q256",
                           a->raw.type);
    if (!like.row_major && strcmp(order, "col") != 0)
        return work_misuse(w, "--order is \"%s\", must be row or col", order);
    if (!(a->given & FLAG(SEED))) {
        uint32_t fresh = 0;
        if (getrandom(&fresh, sizeof fresh, 0) < 0)
            return fail(&w->error, STATUS_SYSTEM, "cannot choose a seed: %s", strerror(errno));
        a->seed = fresh;
        say("using --seed %" PRIu64, a->seed);
    }
    like.row_major |= like.encoding.kind == 'q';
    if (work_open_output(w, &like, NULL) != STATUS_OK)
        return w->error.code;
    if (!w->output_name) {
        fill_randomly(&w->output.matrix, a->seed);
        return work_commit(w);
    }
    like.name = w->output_name;
    if (matrix_allocate(&like, &w->error) != STATUS_OK)
        return w->error.code;
    fill_randomly(&like, a->seed);
    const status result = resident_copy(w, &w->output.matrix, &like);
    matrix_release(&like);
    return result != STATUS_OK ? result : work_commit(w);
}

status run_show(work *w)
{
    matrix *m = &w->inputs.matrices[0], like = *m;
    like.encoding = encoding_of(matrix_type(m));
    like.row_major |= like.encoding.kind == 'q'; /* as .npy holds quaternions */
    return work_open_output(w, &like, m) != STATUS_OK ? w->error.code : work_commit(w);
}
