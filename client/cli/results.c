#include "client/cli/results.h"

#include "client/cli/resident.h"
#include "protocol/call/names.h"

#include <sys/stat.h>
#include <unistd.h>

static status choose_format(command_context *ctx, const char *path, const matrix *like,
                            file_format *out)
{
    *out = isatty(STDOUT_FILENO) ? FORMAT_VIEW : FORMAT_TEXT;
    if (!path && ctx->arguments.format == FORMAT_UNKNOWN)
        return STATUS_OK;
    return operands_format(&ctx->inputs, &ctx->arguments, path, like, &ctx->progress.reporter, out,
                           &ctx->error);
}

static status copy_anywhere(command_context *ctx, const matrix *to, matrix *from)
{
    if (!to->is_resident && !from->is_resident) {
        matrix_copy(to, from);
        return STATUS_OK;
    }
    const status result = matrix_convert(from, matrix_type(from), from->row_major, &ctx->error);
    return result != STATUS_OK ? result : resident_copy(ctx, to, from);
}

static status open_named(command_context *ctx, command_result *r, const matrix *like)
{
    matrix_name checked;
    r->output.matrix = *like;
    r->output.matrix.mapping = NULL;
    return name_parse(r->name, &checked, &ctx->error) != STATUS_OK
               ? ctx->error.code
               : resident_allocate(ctx, &r->output.matrix);
}

static bool names_any_result(const command_context *ctx)
{
    const arguments *a = &ctx->arguments;
    return ctx->results[0].name || resident_is_name(a->output) || resident_is_name(a->vectors) ||
           resident_is_name(a->q_factor) || resident_is_name(a->u) || resident_is_name(a->vt);
}

static span file_of(const command_result *r)
{
    return output_file_part(r->path ? r->path : "-");
}

/* Returns the result that was opened earlier in the same file, or NULL. */
static command_result *find_same_file(command_context *ctx, const command_result *r)
{
    for (command_result *other = ctx->results; other < r; other++)
        if (other->is_open && span_equals(file_of(other), file_of(r)))
            return other;
    return NULL;
}

static status open_member(command_context *ctx, command_result *file, command_result *r,
                          const matrix *like)
{
    if (!format_has_names(file->output.format))
        return context_misuse(ctx, "two results cannot both go to %s",
                              r->path ? r->path : "standard output");
    const char *name = r->path ? output_variable(r->path) : NULL;
    r->is_member = true;
    return output_open_member(&file->output, &r->output, name ? name : r->role, like, &ctx->error);
}

static bool is_replaced(const arguments *a, span file, const char *name)
{
    const char *const paths[] = {a->output, a->vectors, a->q_factor, a->u, a->vt};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        const char *variable = paths[i] ? output_variable(paths[i]) : NULL;
        if (variable && span_equals(output_file_part(paths[i]), file) &&
            strcmp(variable + (*variable == '/'), name) == 0)
            return true;
    }
    return false;
}

static void __attribute__((format(printf, 1, 2))) ignore_note(const char *format, ...)
{
    (void)format;
}

/* Someone who writes -o data.mat:C may expect the file's other variables to stay. */
static status require_nothing_lost(command_context *ctx, const command_result *r)
{
    if (!r->path || !output_variable(r->path))
        return STATUS_OK;
    char file[PATH_MAX];
    struct stat about;
    catalog old = {0};
    status result = STATUS_OK;
    snprintf(file, sizeof file, "%.*s", (int)span_bytes(file_of(r)), r->path);
    if (stat(file, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0)
        result = inputs_list(&old, file, &(file_flags){0}, &(reporter){.note = ignore_note},
                             &ctx->error);
    for (int64_t i = 0; i < old.count && result == STATUS_OK; i++)
        if (!is_replaced(&ctx->arguments, file_of(r), old.entries[i].name))
            result = fail(&ctx->error, STATUS_ARGUMENT,
                          "cannot write %s: a file is replaced whole, and its %s would be lost; "
                          "choose a new file",
                          r->path, old.entries[i].name);
    catalog_free(&old);
    return result;
}

static status open_result(command_context *ctx, command_result *r, const char *path,
                          const matrix *like, matrix *initial, bool may_borrow)
{
    r->name = resident_is_name(path) ? path : r->name;
    r->path = path = path && strcmp(path, "-") == 0 ? NULL : path;
    if ((ctx->arguments.given & FLAG(PUBLIC)) && !names_any_result(ctx))
        return context_misuse(ctx, "--public needs -o @NAME");
    command_result *same_file = find_same_file(ctx, r);
    r->is_open = true;
    if (same_file)
        return open_member(ctx, same_file, r, like);
    const phase before = ctx->progress.now;
    progress_enter(&ctx->progress, PHASE_WRITE);
    file_format format = FORMAT_UNKNOWN;
    if (!r->name && (choose_format(ctx, path, like, &format) != STATUS_OK ||
                     require_nothing_lost(ctx, r) != STATUS_OK))
        return ctx->error.code;
    if (may_borrow && !r->name)
        return output_open_for(&r->output, path, format, initial, &ctx->error);
    status result = r->name ? open_named(ctx, r, like)
                            : output_open(&r->output, path, format, like, &ctx->error);
    if (r->role)
        output_suggest_name(&r->output, r->role);
    if (result == STATUS_OK && initial)
        result = copy_anywhere(ctx, &r->output.matrix, initial);
    progress_enter(&ctx->progress, before);
    return result;
}

status results_open_first(command_context *ctx, const matrix *like, matrix *initial)
{
    return open_result(ctx, ctx->results, ctx->arguments.output, like, initial, false);
}

status results_open(command_context *ctx, int index, const char *path, const matrix *like)
{
    return open_result(ctx, &ctx->results[index], path, like, NULL, false);
}

status results_open_for(command_context *ctx, matrix *m)
{
    matrix like = *m;
    like.encoding = encoding_of(context_type(ctx));
    like.row_major |= like.encoding.kind == 'q'; /* as .npy holds quaternions */
    if (ctx->only_saves && m->is_resident &&
        !matrix_is_stored_as(m, context_type(ctx), like.row_major) &&
        resident_fetch(ctx, m) != STATUS_OK)
        return ctx->error.code;
    return open_result(ctx, ctx->results, ctx->arguments.output, &like, m,
                       !m->is_resident && context_type(ctx) == matrix_type(m) &&
                           like.row_major == m->row_major);
}

static status commit(command_context *ctx, command_result *r)
{
    if (r->is_member)
        return STATUS_OK;
    if (r->name)
        return resident_publish(ctx, r->name, &r->output.matrix);
    /* The result may be on its way to the same terminal, also through a pipe. */
    if (!*r->output.temporary && lseek(fileno(r->output.stream), 0, SEEK_CUR) < 0)
        progress_hide(&ctx->progress);
    return output_commit(&r->output, &ctx->progress.reporter, &ctx->error);
}

/* The first result goes last, so a reader that closes the pipe early does not cost the others. */
status results_commit(command_context *ctx)
{
    progress_enter(&ctx->progress, PHASE_WRITE);
    for (int i = MAX_RESULTS - 1; i >= 0; i--)
        if (ctx->results[i].is_open && commit(ctx, &ctx->results[i]) != STATUS_OK)
            return ctx->error.code;
    return STATUS_OK;
}

void results_name(command_context *ctx, const char *const roles[MAX_RESULTS],
                  const char **paths[MAX_RESULTS])
{
    const arguments *a = &ctx->arguments;
    const span file = output_file_part(a->output ? a->output : "");
    bool takes_all =
        a->output && !resident_is_name(a->output) && !output_variable(a->output) &&
        format_has_names(a->format != FORMAT_UNKNOWN ? a->format : file_name_format(file));
    for (int i = 0; i < MAX_RESULTS; i++) {
        ctx->results[i].role = roles[i];
        takes_all &= !paths[i] || !*paths[i];
    }
    for (int i = 0; i < MAX_RESULTS && takes_all; i++)
        if (paths[i])
            *paths[i] = a->output;
}
