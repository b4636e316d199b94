/* The commands that compute nothing on the daemon: info, random, show and convert. */
#include "client/cli/say.h"
#include "client/cli/work.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>

status run_info(work *w)
{
    if (daemon_connect(&w->daemon, w->arguments.server, &w->error) != STATUS_OK)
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
    printf("libraries:           %s\n", info->libraries);
    printf("versions:            daemon %s, client %s, protocol %d\n", info->daemon_version,
           gpublas_version(), info->protocol_version);
    printf("socket:              %s\n",
           w->daemon.private_pid > 0 ? "none (a private daemon)" : info->address);
    if (fflush(stdout) != 0)
        return fail(&w->error, STATUS_SYSTEM, "cannot write standard output: %s", strerror(errno));
    return STATUS_OK;
}

/* SplitMix64 at a given position, so that a value does not depend on the order of filling. */
static uint64_t random_bits(uint64_t seed, uint64_t position)
{
    uint64_t bits = seed + (position + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* In [-1, 1), and exact in the type's precision. */
static double random_value(uint64_t seed, uint64_t position, element_type type)
{
    const uint64_t bits = random_bits(seed, position);
    return (type_is_single(type) ? (double)(bits >> 40) * 0x1p-23
                                 : (double)(bits >> 11) * 0x1p-52) -
           1;
}

static void fill_randomly(const matrix *m, uint64_t seed)
{
    const element_type type = matrix_type(m);
    for (int64_t at = 0; at < matrix_count(m); at++) {
        const uint64_t position =
            2 * (uint64_t)(m->row_major ? at : at % m->rows * m->cols + at / m->rows);
        scalar_store(m->data + at * m->encoding.bytes, type,
                     (scalar){random_value(seed, position, type),
                              type_is_complex(type) ? random_value(seed, position + 1, type) : 0});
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
        return work_misuse(w, "--type is \"%s\", must be f32, f64, c64 or c128", a->raw.type);
    if (!like.row_major && strcmp(order, "col") != 0)
        return work_misuse(w, "--order is \"%s\", must be row or col", order);
    if (!(a->given & FLAG(SEED))) {
        uint32_t fresh = 0;
        if (getrandom(&fresh, sizeof fresh, 0) < 0)
            return fail(&w->error, STATUS_SYSTEM, "cannot choose a seed: %s", strerror(errno));
        a->seed = fresh;
        say("using --seed %" PRIu64, a->seed);
    }
    if (work_open_output(w, &like, NULL) != STATUS_OK)
        return w->error.code;
    fill_randomly(&w->output.matrix, a->seed);
    return output_commit(&w->output, &w->error);
}

status run_show(work *w)
{
    const matrix *m = &w->inputs.matrices[0];
    matrix like = *m;
    like.encoding = encoding_of(matrix_type(m));
    if (work_open_output(w, &like, m) != STATUS_OK)
        return w->error.code;
    return output_commit(&w->output, &w->error);
}
