#include "client/formats/output.h"

#include "client/formats/modules.h"
#include "client/formats/npy.h"
#include "client/formats/scratch_file.h"
#include "client/formats/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

span output_file_part(const char *word)
{
    for (const char *colon = strchr(word, ':'); colon; colon = strchr(colon + 1, ':'))
        if (format_has_names(file_name_format((span){word, colon})))
            return (span){word, colon};
    return span_of(word);
}

const char *output_variable(const char *word)
{
    const char *end = output_file_part(word).end;
    return *end ? end + 1 : NULL;
}

static status cannot_write(const output *out, int cause, failure *error)
{
    return fail(error, STATUS_SYSTEM, "cannot write %s: %s", out->matrix.name, strerror(cause));
}

static FILE *open_stream(output *out, const char *path)
{
    const int fd = destination_open(path, out->path, out->temporary);
    return fd < 0 ? NULL : fdopen(fd, "w");
}

static int64_t header_bytes(const output *out)
{
    return out->format == FORMAT_NPY ? NPY_HEADER_BYTES : 0;
}

static bool is_binary(const output *out)
{
    return out->format == FORMAT_NPY || out->format == FORMAT_RAW;
}

/* Allocating first turns a full disk into an error now, and not a SIGBUS later. */
static status map_file(output *out, failure *error)
{
    matrix *m = &out->matrix;
    const int fd = fileno(out->stream);
    const int64_t bytes = header_bytes(out) + min64(matrix_bytes(m), INT64_MAX / 2);
    const int cause = posix_fallocate(fd, 0, bytes);
    if (cause != 0)
        return cannot_write(out, cause, error);
    char *file = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (file == MAP_FAILED)
        return cannot_write(out, errno, error);
    /* Where the file system has large folios, this makes filling it nearly three times as fast. */
    madvise(file, (size_t)bytes, MADV_HUGEPAGE);
    if (out->format == FORMAT_NPY)
        npy_write_header(m, file);
    m->mapping = file;
    m->mapping_bytes = bytes;
    m->data = file + header_bytes(out);
    out->is_mapped = true;
    return STATUS_OK;
}

static status add_member(output *file, const char *name, const matrix *values, failure *error)
{
    if (file->format == FORMAT_MAT ? !is_variable_name(span_of(name)) : !*name)
        return fail(error, STATUS_ARGUMENT, "cannot write %s: \"%s\" is not a name for a variable",
                    file->matrix.name, name);
    for (int i = 0; i < file->member_count; i++)
        if (strcmp(file->members[i].name, name) == 0)
            return fail(error, STATUS_ARGUMENT, "two results cannot both be %s in %s", name,
                        file->matrix.name);
    file->members[file->member_count++] = (output_member){name, values};
    return STATUS_OK;
}

/* A missing library shows now, before any work has been done. */
static status load_modules(output *out, span file, failure *error)
{
    const char *name = out->matrix.name;
    const bool is_gzip = file_name_has_extension(file, "gz");
    if (!is_gzip && file_name_uncompressed(file).end != file.end)
        return fail(error, STATUS_UNSUPPORTED,
                    "cannot write %s: the only compression that is written is .gz", name);
    if (is_gzip)
        out->compressor = module_load(MODULE_ARCHIVE, name, error);
    if (is_gzip && !out->compressor)
        return STATUS_UNSUPPORTED;
    if (!format_has_names(out->format))
        return STATUS_OK;
    out->writer = module_load(out->format == FORMAT_MAT    ? MODULE_MATLAB
                              : out->format == FORMAT_HDF5 ? MODULE_HDF5
                                                           : MODULE_ARCHIVE,
                              name, error);
    return out->writer ? STATUS_OK : STATUS_UNSUPPORTED;
}

static status name_matrix(output *out, const char *word, const char *file, failure *error)
{
    const char *variable = output_variable(word);
    out->default_name = file_name_variable(file);
    if (out->writer)
        return add_member(out, variable ? variable : out->default_name.text, &out->matrix, error);
    return variable
               ? fail(error, STATUS_ARGUMENT, "cannot write %s: that --format has no names", word)
               : STATUS_OK;
}

static status begin(output *out, const char *path, file_format format, const matrix *like,
                    failure *error)
{
    out->format = format;
    out->matrix = *like;
    out->matrix.name = path ? path : "standard output";
    out->matrix.mapping = NULL;
    out->matrix.is_resident = false;
    if ((format == FORMAT_MTX || format == FORMAT_OCTAVE || format == FORMAT_MAT) &&
        like->encoding.kind == 'q')
        return fail(error, STATUS_UNSUPPORTED, "that format cannot hold quaternions; use .npy");
    if (!path && (is_binary(out) || format_has_names(format)) && isatty(STDOUT_FILENO))
        return fail(error, STATUS_UNSUPPORTED, "a terminal cannot show binary data; add -o FILE");
    const span part = output_file_part(path ? path : "");
    char file[PATH_MAX];
    if (span_bytes(part) >= sizeof file)
        return cannot_write(out, ENAMETOOLONG, error);
    snprintf(file, sizeof file, "%.*s", (int)span_bytes(part), part.start);
    if (load_modules(out, part, error) != STATUS_OK ||
        name_matrix(out, part.start, file, error) != STATUS_OK)
        return error->code;
    out->stream = path ? open_stream(out, file) : stdout;
    return out->stream ? STATUS_OK : cannot_write(out, errno, error);
}

static status make_room(output *out, failure *error)
{
    if (*out->temporary && is_binary(out) && !out->compressor && matrix_bytes(&out->matrix) > 0)
        return map_file(out, error);
    return matrix_allocate(&out->matrix, error);
}

status output_open(output *out, const char *path, file_format format, const matrix *like,
                   failure *error)
{
    return begin(out, path, format, like, error) != STATUS_OK ? error->code : make_room(out, error);
}

status output_open_for(output *out, const char *path, file_format format, const matrix *values,
                       failure *error)
{
    const element_type type = matrix_type(values);
    if (begin(out, path, format, values, error) != STATUS_OK)
        return error->code;
    if (!(is_binary(out) || out->writer) || matrix_is_stored_as(values, type, values->row_major))
        return STATUS_OK;
    out->matrix.encoding = encoding_of(type);
    if (make_room(out, error) != STATUS_OK)
        return error->code;
    matrix_copy(&out->matrix, values);
    return STATUS_OK;
}

void output_suggest_name(output *out, const char *name)
{
    out->default_name = span_excerpt(span_of(name));
}

status output_open_member(output *file, output *member, const char *name, const matrix *like,
                          failure *error)
{
    member->matrix = *like;
    member->matrix.name = name;
    member->matrix.mapping = NULL;
    member->matrix.is_resident = false;
    return add_member(file, name, &member->matrix, error) != STATUS_OK
               ? error->code
               : matrix_allocate(&member->matrix, error);
}

static void write_binary(const output *out, FILE *to, reporter *report)
{
    const int64_t bytes = matrix_bytes(&out->matrix), step_bytes = 64 * MIB;
    char header[NPY_HEADER_BYTES];
    npy_write_header(&out->matrix, header);
    fwrite(header, 1, (size_t)header_bytes(out), to);
    report->total = bytes;
    for (int64_t done = 0; done < bytes && !ferror(to); report->done = done += step_bytes)
        fwrite(out->matrix.data + done, 1, (size_t)min64(step_bytes, bytes - done), to);
}

static bool copy_file(const char *path, FILE *to)
{
    FILE *from = fopen(path, "re");
    if (!from)
        return false;
    char block[64 * KIB];
    while (!feof(from) && !ferror(from) && !ferror(to))
        fwrite(block, 1, fread(block, 1, sizeof block, from), to);
    const bool is_whole = feof(from);
    fclose(from);
    return is_whole;
}

/* A library that needs a path cannot write to a pipe or a compressor, so it then gets a file that
 * is copied there. */
static status write_members(const output *out, FILE *to, failure *error)
{
    const container *format = &out->writer->container;
    const bool is_direct = !format->needs_path || (*out->temporary && !out->compressor);
    const write_target target = {
        out->matrix.name, is_direct ? out->temporary : scratch_file_create(span_of("")), to, error};
    if (!target.path)
        return fail(error, STATUS_SYSTEM, "cannot write in %s: %s", storage_folder(),
                    strerror(errno));
    status result = format->write(&target, out->members, out->member_count);
    if (result == STATUS_OK && !is_direct && !copy_file(target.path, to))
        result = cannot_write(out, errno, error);
    scratch_file_remove();
    return result;
}

/* The caller checks the stream for errors. */
static status write_content(const output *out, FILE *to, reporter *report, failure *error)
{
    const matrix *m = &out->matrix;
    if (out->writer)
        return write_members(out, to, error);
    if (is_binary(out))
        write_binary(out, to, report);
    else if (out->format == FORMAT_MTX)
        text_write_matrix_market(to, m, report);
    else if (out->format == FORMAT_OCTAVE)
        text_write_octave(to, m, report);
    else if (out->format == FORMAT_VIEW)
        text_write_view(to, m);
    else if (out->format == FORMAT_TEXT)
        text_write(to, m, ' ', report);
    else
        text_write(to, m, out->format == FORMAT_CSV ? ',' : '\t', report);
    return STATUS_OK;
}

static status write_compressed(const output *out, reporter *report, failure *error)
{
    FILE *to = out->compressor->compress(fileno(out->stream));
    if (!to)
        return cannot_write(out, errno, error);
    status result = write_content(out, to, report, error);
    if (result == STATUS_OK && ferror(to))
        result = cannot_write(out, errno, error);
    if (fclose(to) != 0 && result == STATUS_OK)
        result = cannot_write(out, errno, error);
    return result;
}

status output_commit(output *out, reporter *report, failure *error)
{
    if (!out->is_mapped &&
        (out->compressor ? write_compressed(out, report, error)
                         : write_content(out, out->stream, report, error)) != STATUS_OK)
        return error->code;
    matrix_release(&out->matrix);
    FILE *stream = out->stream;
    if (fflush(stream) != 0 || ferror(stream))
        return cannot_write(out, errno, error);
    out->stream = NULL;
    if ((stream != stdout && fclose(stream) != 0) ||
        (*out->temporary && rename(out->temporary, out->path) != 0))
        return cannot_write(out, errno, error);
    *out->temporary = '\0';
    return STATUS_OK;
}

void output_close(output *out)
{
    matrix_release(&out->matrix);
    if (out->stream && out->stream != stdout)
        fclose(out->stream);
    if (*out->temporary)
        unlink(out->temporary);
    *out->temporary = '\0';
}
