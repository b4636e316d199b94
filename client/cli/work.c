#include "client/cli/work.h"

#include "client/api.h"
#include "client/cli/say.h"

#include <string.h>
#include <unistd.h>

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
    return matrix_convert(m, work_type(w), row_major, &w->error);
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

status work_open_output(work *w, const matrix *like, const matrix *initial)
{
    const char *path = w->arguments.output;
    path = path && strcmp(path, "-") == 0 ? NULL : path;
    const status result =
        output_open(&w->output, path, choose_format(w, path, like), like, &w->error);
    if (result == STATUS_OK && initial)
        matrix_copy(&w->output.matrix, initial);
    return result;
}

status work_compute(work *w, call c)
{
    if (daemon_connect(&w->daemon, w->arguments.server, &w->error) != STATUS_OK)
        return w->error.code;
    c.type = work_type(w);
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
    return result != STATUS_OK ? result : output_commit(&w->output, &w->error);
}
