#include "client/cli/work.h"

#include "client/api.h"
#include "client/cli/resident.h"
#include "client/cli/say.h"
#include "protocol/names.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

status work_read(work *w, char *const words[], int count)
{
    const char *paths[MAX_INPUTS] = {NULL};
    for (int i = 0; i < count; i++)
        paths[i] = is_name(words[i]) ? NULL : words[i];
    if (inputs_read(&w->inputs, paths, count, &w->arguments.raw, &w->error) != STATUS_OK) {
        w->misused = *w->error.argument;
        return w->error.code;
    }
    for (int i = 0; i < count; i++)
        if (!paths[i] && resident_open(w, words[i], &w->inputs.matrices[i]) != STATUS_OK)
            return w->error.code;
    return STATUS_OK;
}

element_type work_type(const work *w)
{
    const arguments *a = &w->arguments;
    element_type type = a->alpha.im != 0 || a->beta.im != 0 ? TYPE_C64 : TYPE_F32;
    for (int i = 0; i < w->inputs.count; i++)
        type = type_promote(type, matrix_type(&w->inputs.matrices[i]));
    return type;
}

status work_convert(work *w, matrix *m, bool row_major)
{
    const element_type type = work_type(w);
    if (!m->is_resident || matrix_is_stored_as(m, type, row_major))
        return matrix_convert(m, type, row_major, &w->error);
    const matrix old = *m;
    m->encoding = encoding_of(type);
    m->row_major = row_major;
    return resident_allocate(w, m) != STATUS_OK ? w->error.code : resident_copy(w, m, &old);
}

status work_require_vector(work *w, const matrix *m)
{
    if (matrix_is_vector(m))
        return STATUS_OK;
    return fail(&w->error, STATUS_ARGUMENT, "%s needs a vector, but %s is %s", w->arguments.command,
                m->name, format_shape(m).text);
}

static file_format choose_format(const work *w, const char *path, const matrix *like)
{
    const file_format named = path ? format_by_extension(path) : FORMAT_UNKNOWN;
    if (w->arguments.format != FORMAT_UNKNOWN)
        return w->arguments.format;
    if (!path)
        return isatty(STDOUT_FILENO) ? FORMAT_VIEW : FORMAT_TEXT;
    if (named != FORMAT_UNKNOWN)
        return named;
    if (w->inputs.first_is_raw)
        say("writing %s as raw data: --shape %s --type %s --order %s", path,
            format_shape(like).text, type_word(matrix_type(like)), like->row_major ? "row" : "col");
    else
        say("writing %s in .npy format", path);
    return w->inputs.first_is_raw ? FORMAT_RAW : FORMAT_NPY;
}

static status copy_anywhere(work *w, const matrix *to, matrix *from)
{
    if (!to->is_resident && !from->is_resident) {
        matrix_copy(to, from);
        return STATUS_OK;
    }
    const status result = matrix_convert(from, matrix_type(from), from->row_major, &w->error);
    return result != STATUS_OK ? result : resident_copy(w, to, from);
}

status work_open_output(work *w, const matrix *like, matrix *initial)
{
    const char *path = w->arguments.output;
    w->output_name = is_name(path) ? path : w->output_name;
    path = path && strcmp(path, "-") == 0 ? NULL : path;
    if (!w->output_name && (w->arguments.given & FLAG(PUBLIC)))
        return work_misuse(w, "--public needs -o @NAME");
    matrix_name checked;
    status result;
    if (w->output_name) {
        w->output.matrix = *like;
        w->output.matrix.mapping = NULL;
        result = name_parse(w->output_name, &checked, &w->error);
        result = result != STATUS_OK ? result : resident_allocate(w, &w->output.matrix);
    } else {
        result = output_open(&w->output, path, choose_format(w, path, like), like, &w->error);
    }
    return result != STATUS_OK || !initial ? result : copy_anywhere(w, &w->output.matrix, initial);
}

status work_commit(work *w)
{
    return w->output_name ? resident_publish(w, w->output_name, &w->output.matrix)
                          : output_commit(&w->output, &w->error);
}

status work_flush(work *w)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail(&w->error, STATUS_SYSTEM, "cannot write standard output: %s", strerror(errno));
    return STATUS_OK;
}

status work_compute(work *w, call c)
{
    if (daemon_connect(&w->daemon, w->arguments.server, true, &w->error) != STATUS_OK)
        return w->error.code;
    c.type = c.family == FAMILY_QGEMM ? type_real(work_type(w)) : work_type(w);
    const element alpha = scalar_to_element(w->arguments.alpha, c.type);
    const element beta =
        scalar_to_element(w->inputs.count == 3 ? w->arguments.beta : (scalar){0, 0}, c.type);
    if (daemon_check(api_call(w->daemon.handle, &c, &alpha, &beta), &w->error) != STATUS_OK)
        return w->error.code;
    const gpublas_info *info = &w->daemon.info;
    if (*info->backend_note)
        say("%s ran on the %s, not on a GPU: %s", call_name(&c), info->device_name,
            info->backend_note);
    else
        say("%s ran on the GPU: %s", call_name(&c), info->device_name);
    return STATUS_OK;
}

status work_finish(work *w, call c)
{
    const status result = work_compute(w, c);
    return result != STATUS_OK ? result : work_commit(w);
}
