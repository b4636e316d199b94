#include "client/cli/resident.h"

#include "protocol/call/region.h"

#include <string.h>

static status checked(command_context *ctx, gpublas_status result)
{
    return daemon_check(result, &ctx->error);
}

status resident_connect(command_context *ctx)
{
    return daemon_connect(&ctx->daemon, ctx->arguments.server, false, &ctx->error);
}

static gpublas_type type_of(const matrix *m)
{
    return (gpublas_type)(FIRST_TYPE_CONSTANT + matrix_type(m));
}

static gpublas_layout layout_of(const matrix *m)
{
    return m->row_major ? GPUBLAS_ROW_MAJOR : GPUBLAS_COL_MAJOR;
}

status resident_allocate(command_context *ctx, matrix *m)
{
    m->is_resident = true;
    m->mapping = NULL;
    if (resident_connect(ctx) != STATUS_OK)
        return ctx->error.code;
    return checked(ctx,
                   gpublas_device_alloc(ctx->daemon.handle, matrix_bytes(m), (void **)&m->data));
}

static status convert_into(command_context *ctx, const matrix *to, const void *from,
                           const gpublas_matrix *as)
{
    return checked(ctx, gpublas_convert(ctx->daemon.handle, to->rows, to->cols, as->type,
                                        as->layout, from, as->ld, type_of(to), layout_of(to),
                                        to->data, matrix_ld(to)));
}

/* Copies `runs.cols` runs of `runs.rows` bytes, and leaves out the gaps between them. If no pinned
 * memory is available, a piece goes through the socket, so each piece is kept within the inline
 * quota. */
static status download_runs(command_context *ctx, char *to, const char *from, rect runs,
                            int64_t pitch_bytes)
{
    gpublas_handle h = ctx->daemon.handle;
    const int64_t most_bytes = max64(ctx->daemon.info.inline_quota_bytes / 2, KIB);
    status result = STATUS_OK;
    for (rect p = {0}; result == STATUS_OK && rect_next_piece(runs, most_bytes, &p);) {
        char *target = to + p.col * runs.rows + p.row;
        const char *source = from + p.col * pitch_bytes + p.row;
        result = checked(ctx, p.cols == 1 ? gpublas_memcpy(h, target, source, p.rows)
                                          : gpublas_memcpy_2d(h, target, runs.rows, source,
                                                              pitch_bytes, p.rows, p.cols));
    }
    return result;
}

status resident_download(command_context *ctx, char *to, const char *from, int64_t bytes)
{
    return download_runs(ctx, to, from, (rect){.rows = bytes, .cols = 1}, bytes);
}

status resident_copy(command_context *ctx, const matrix *to, const matrix *from)
{
    if (!to->is_resident && matrix_is_stored_as(from, matrix_type(to), to->row_major))
        return resident_download(ctx, to->data, from->data, matrix_bytes(to));
    const matrix *like = matrix_is_vector(to) ? to : from;
    return convert_into(
        ctx, to, from->data,
        &(gpublas_matrix){.type = type_of(from), .layout = layout_of(like), .ld = matrix_ld(like)});
}

status resident_copy_corner(command_context *ctx, const matrix *to, const matrix *from)
{
    return checked(ctx, gpublas_convert(ctx->daemon.handle, min64(to->rows, from->rows),
                                        min64(to->cols, from->cols), type_of(from), layout_of(from),
                                        from->data, matrix_ld(from), type_of(to), layout_of(to),
                                        to->data, matrix_ld(to)));
}

status resident_fetch(command_context *ctx, matrix *m)
{
    const matrix resident = *m;
    m->is_resident = false;
    return matrix_allocate(m, &ctx->error) != STATUS_OK ? ctx->error.code
                                                        : resident_copy(ctx, m, &resident);
}

/* The command line computes on 16-bit floats as f32. */
matrix resident_describe(const gpublas_matrix *found)
{
    const element_type type = (element_type)(found->type - FIRST_TYPE_CONSTANT);
    return (matrix){
        .rows = found->rows,
        .cols = found->cols,
        .dimensions = found->flags & GPUBLAS_VECTOR ? 1 : 2,
        .row_major = found->layout == GPUBLAS_ROW_MAJOR,
        .encoding = encoding_of(type_bytes(type) == 2 || type_is_integer(type) ? TYPE_F32 : type),
        .is_resident = true};
}

/* A bfloat16 is the upper half of a float. The loop runs backwards, so that it works in place. */
static void widen_bfloat16(char *data, int64_t count)
{
    while (count-- > 0) {
        uint16_t narrow;
        memcpy(&narrow, data + count * (int64_t)sizeof narrow, sizeof narrow);
        const uint32_t wide = (uint32_t)narrow << 16;
        memcpy(data + count * (int64_t)sizeof wide, &wide, sizeof wide);
    }
}

/* Turns `m`, whose resident data has gaps or 16-bit floats, into a dense copy in host memory. */
static status fetch_as_stored(command_context *ctx, matrix *m, const gpublas_matrix *stored)
{
    const char *from = m->data;
    const element_type type = (element_type)(stored->type - FIRST_TYPE_CONSTANT);
    const int64_t bytes = type_bytes(type);
    const rect runs = {.rows = (m->row_major ? m->cols : m->rows) * bytes,
                       .cols = m->row_major ? m->rows : m->cols};
    m->is_resident = false;
    if (type == TYPE_F16)
        m->encoding.bytes = (int)bytes;
    if (matrix_allocate(m, &ctx->error) != STATUS_OK ||
        download_runs(ctx, m->data, from, runs, stored->ld * bytes) != STATUS_OK)
        return ctx->error.code;
    if (type == TYPE_BF16)
        widen_bfloat16(m->data, matrix_count(m));
    return matrix_convert(m, matrix_type(m), m->row_major, &ctx->error);
}

status resident_open(command_context *ctx, const char *name, matrix *m)
{
    gpublas_matrix found = {.size = sizeof found};
    const void *data = NULL;
    if (resident_connect(ctx) != STATUS_OK ||
        checked(ctx, gpublas_open(ctx->daemon.handle, name, &data, &found)) != STATUS_OK)
        return ctx->error.code;
    if (found.flags & GPUBLAS_SHAPED)
        return fail(
            &ctx->error, STATUS_UNSUPPORTED,
            "%s is an array with %d axes, and no matrix or vector; open it from Python or C", name,
            (int)found.axes);
    if (!choice_word(&stored_types, found.type))
        return fail(&ctx->error, STATUS_UNSUPPORTED,
                    "%s holds %s, which the command line does not compute with; open it from "
                    "Python or C",
                    name, choice_word(&named_types, found.type));
    *m = resident_describe(&found);
    m->name = name;
    m->data = (char *)data;
    if (found.type == type_of(m) && found.ld == matrix_ld(m))
        return STATUS_OK;
    if (ctx->only_saves)
        return fetch_as_stored(ctx, m, &found);
    return resident_allocate(ctx, m) != STATUS_OK ? ctx->error.code
                                                  : convert_into(ctx, m, data, &found);
}

status resident_publish(command_context *ctx, const char *name, const matrix *m)
{
    const gpublas_matrix description = {
        .size = sizeof description,
        .type = type_of(m),
        .layout = layout_of(m),
        .rows = m->rows,
        .cols = m->cols,
        .ld = matrix_ld(m),
        .flags = (ctx->arguments.given & FLAG(PUBLIC) ? GPUBLAS_PUBLIC : 0) |
                 (m->dimensions == 1 ? GPUBLAS_VECTOR : 0)};
    return checked(ctx, gpublas_publish(ctx->daemon.handle, name, m->data, &description));
}
