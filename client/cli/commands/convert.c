/* The commands that compute nothing on the daemon: random, show, convert, and info for a file. */
#include "client/cli/commands/commands.h"
#include "client/cli/messages.h"
#include "client/cli/resident.h"
#include "client/cli/steps.h"
#include "protocol/call/philox.h"
#include "protocol/os/log_line.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>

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

status run_random(command_context *ctx)
{
    arguments *a = &ctx->arguments;
    const char *order = a->files.order ? a->files.order : "row";
    matrix like = {.row_major = strcmp(order, "row") == 0, .encoding = encoding_of(TYPE_F64)};
    if (!matrix_parse_shape(a->words[0], &like))
        return context_misuse(ctx, "the shape is \"%s\", must be like 2x3, or a vector's length",
                              a->words[0]);
    if (a->files.type &&
        (!encoding_parse(a->files.type, &like.encoding) || like.encoding.kind == 'i'))
        return context_misuse(ctx, "--type is \"%s\", must be f32, f64, c64, c128, q128 or q256",
                              a->files.type);
    if (!like.row_major && strcmp(order, "col") != 0)
        return context_misuse(ctx, "--order is \"%s\", must be row or col", order);
    if (!(a->given & FLAG(SEED))) {
        uint32_t fresh = 0;
        if (getrandom(&fresh, sizeof fresh, 0) < 0)
            return fail(&ctx->error, STATUS_SYSTEM, "cannot choose a seed: %s", strerror(errno));
        a->seed = fresh;
        message_print("using --seed %" PRIu64, a->seed);
    }
    like.row_major |= like.encoding.kind == 'q';
    if (results_open_first(ctx, &like, NULL) != STATUS_OK)
        return ctx->error.code;
    if (!ctx->results[0].name) {
        fill_randomly(context_result(ctx), a->seed);
        return results_commit(ctx);
    }
    like.name = ctx->results[0].name;
    if (matrix_allocate(&like, &ctx->error) != STATUS_OK)
        return ctx->error.code;
    fill_randomly(&like, a->seed);
    const status result = resident_copy(ctx, context_result(ctx), &like);
    matrix_release(&like);
    return result != STATUS_OK ? result : results_commit(ctx);
}

status run_show(command_context *ctx)
{
    return results_open_for(ctx, &ctx->inputs.matrices[0]) != STATUS_OK ? ctx->error.code
                                                                        : results_commit(ctx);
}

/* A name from a file may hold any bytes, including tabs and line ends. */
__attribute__((format(printf, 2, 3))) static void print_field(char after, const char *format, ...)
{
    char line[LINE_BYTES_MAX];
    va_list values;
    va_start(values, format);
    printf("%s%c", format_line(line, format, values), after);
    va_end(values);
}

status run_list_file(command_context *ctx)
{
    catalog parts = {0};
    const status result = inputs_list(&parts, ctx->arguments.words[0], &ctx->arguments.files,
                                      &(reporter){.note = message_print}, &ctx->error);
    ctx->misused = result != STATUS_OK && *ctx->error.argument;
    for (int64_t i = 0; i < parts.count && result == STATUS_OK; i++) {
        print_field('\t', "%s", parts.entries[i].name);
        print_field('\t', "%s", shape_format(&parts.entries[i].shape).text);
        print_field('\n', "%s", parts.entries[i].type.text);
    }
    catalog_free(&parts);
    return result != STATUS_OK ? result : steps_flush(ctx);
}
