#include "client/formats/input.h"

#include "client/formats/armadillo.h"
#include "client/formats/matrix_market.h"
#include "client/formats/modules.h"
#include "client/formats/npy.h"
#include "client/formats/octave.h"
#include "client/formats/raw.h"
#include "client/formats/safetensors.h"
#include "client/formats/scratch_file.h"
#include "client/formats/table.h"

#include <errno.h>

/* An archive can be made to hold itself. */
enum { MOST_NESTED_FILES = 4 };

static bool has_parts(file_kind kind)
{
    return kind >= KIND_ZIP && kind <= KIND_OCTAVE;
}

/* Returns NULL on failure. */
static const container *container_of(const loaded_file *f)
{
    if (f->kind == KIND_OCTAVE || f->kind == KIND_SAFETENSORS)
        return f->kind == KIND_OCTAVE ? &octave_container : &safetensors_container;
    const format_module *module = module_load(f->kind == KIND_ZIP    ? MODULE_ARCHIVE
                                              : f->kind == KIND_HDF5 ? MODULE_HDF5
                                                                     : MODULE_MATLAB,
                                              f->source.name, f->source.error);
    return module ? &module->container : NULL;
}

/* The caller frees the catalog and removes the scratch file, whatever the result. */
static status list_parts(loaded_file *f, const container **format, catalog *out)
{
    source *s = &f->source;
    *format = container_of(f);
    if (!*format)
        return STATUS_UNSUPPORTED;
    if ((*format)->needs_path && !s->path)
        s->path = scratch_file_create(s->content);
    if ((*format)->needs_path && !s->path)
        return source_fail(s, 0, "cannot copy it to %s: %s", storage_folder(), strerror(errno));
    return (*format)->list(s, out);
}

/* Afterwards, either the matrix has been read and the kind is KIND_NONE, or the file's content is
 * the part, with its own kind. */
static status open_part(loaded_file *f, const container *format, const catalog_entry *entry,
                        const file_flags *flags, matrix *m)
{
    f->kind = KIND_NONE;
    f->variable = NULL;
    if (!entry->is_file)
        return format->read(&f->source, entry, m);
    inner_file inner = {0};
    const status result = format->extract(&f->source, entry, &inner);
    if (result == STATUS_OK)
        loaded_file_enter(f, entry->name, &inner);
    storage_free(&inner.buffer.room);
    return result == STATUS_OK ? loaded_file_decode(f, flags) : result;
}

static status pick_part(loaded_file *f, const file_flags *flags, matrix *m)
{
    const container *format;
    const catalog_entry *entry;
    catalog parts = {0};
    status result = list_parts(f, &format, &parts);
    if (result == STATUS_OK)
        result = catalog_pick(&f->source, &parts, f->variable, &entry);
    if (result == STATUS_OK)
        result = open_part(f, format, entry, flags, m);
    catalog_free(&parts);
    scratch_file_remove();
    return result;
}

/* Goes through compression and named parts, down to a matrix or to content that holds one. */
static status unwrap(loaded_file *f, const file_flags *flags, matrix *m)
{
    status result = f->kind == KIND_NONE ? loaded_file_decode(f, flags) : STATUS_OK;
    for (int i = 0; result == STATUS_OK && has_parts(f->kind); i++)
        result = i < MOST_NESTED_FILES
                     ? pick_part(f, flags, m)
                     : source_fail(&f->source, 0, "its archives are nested more than %d deep", i);
    if (result == STATUS_OK && f->variable)
        return source_fail(&f->source, 0, "its format has no named parts to pick from%s",
                           f->kind == KIND_TABLE ? "; --columns picks columns" : "");
    return result;
}

static status read_table(const loaded_file *f, const file_flags *flags, int index, int count,
                         matrix *m)
{
    table_options options;
    if (flags_describe_table(flags, index, count, &options, f->source.error) != STATUS_OK)
        return f->source.error->code;
    if (f->is_sheet)
        options.delimiter = ',';
    return table_read(&f->source, &options, m);
}

static status check_unused_flags(const source *s, const file_flags *flags,
                                 const int counts[KIND_COUNT])
{
    if (counts[KIND_TABLE] == 0 && flags->columns[0])
        return fail_argument(s->error, STATUS_ARGUMENT, "columns",
                             "--columns picks from delimited text or a sheet, and no file is that");
    if (counts[KIND_RAW] == 0 && (flags->shape || flags->type || flags->order))
        s->reporter->note("--shape, --type and --order have no effect, as no file is headerless "
                          "binary data; --precision chooses the type to compute in");
    if (counts[KIND_TABLE] == 0 && (flags->delimiter || flags->decimal || flags->skip_lines ||
                                    flags->row_names || flags->missing))
        s->reporter->note("the flags for delimited text have no effect, as no file is that");
    return STATUS_OK;
}

/* The flags have a value for each file of a kind, so all the kinds must be known first. */
static status read_unwrapped(inputs *out, const loaded_file files[], const file_flags *flags)
{
    static status (*const readers[KIND_COUNT])(const source *, matrix *) = {
        [KIND_NPY] = npy_read,
        [KIND_ARMADILLO] = armadillo_read,
        [KIND_FBIN] = fbin_read,
        [KIND_MATRIX_MARKET] = matrix_market_read};
    int counts[KIND_COUNT] = {0}, tables = 0, raws = 0;
    const source *raw_files[MAX_INPUTS];
    matrix *raw_matrices[MAX_INPUTS];
    for (int i = 0; i < out->count; i++)
        counts[files[i].kind]++;
    out->first_is_raw = files[0].kind == KIND_RAW;
    status result = STATUS_OK;
    for (int i = 0; i < out->count && result == STATUS_OK; i++) {
        const loaded_file *f = &files[i];
        if (f->kind == KIND_TABLE) {
            result = read_table(f, flags, tables++, counts[KIND_TABLE], &out->matrices[i]);
        } else if (f->kind == KIND_RAW) {
            raw_files[raws] = &f->source;
            raw_matrices[raws++] = &out->matrices[i];
        } else if (readers[f->kind]) {
            result = readers[f->kind](&f->source, &out->matrices[i]);
        }
    }
    if (result == STATUS_OK)
        result = check_unused_flags(&files[0].source, flags, counts);
    return result == STATUS_OK ? raw_read(raw_files, raw_matrices, raws, flags) : result;
}

status inputs_parse(inputs *out, loaded_file files[], const file_flags *flags)
{
    status result = STATUS_OK;
    for (int i = 0; i < out->count && result == STATUS_OK; i++) {
        out->matrices[i].name = files[i].source.name;
        if (files[i].source.name)
            result = unwrap(&files[i], flags, &out->matrices[i]);
    }
    if (result == STATUS_OK)
        result = read_unwrapped(out, files, flags);
    for (int i = 0; i < out->count; i++)
        loaded_file_release(&files[i], &out->matrices[i]);
    return result;
}

status inputs_read(inputs *out, const char *const paths[], const file_flags *flags,
                   reporter *report, failure *error)
{
    loaded_file files[MAX_INPUTS] = {0};
    status result = STATUS_OK;
    for (int i = 0; i < MAX_INPUTS; i++)
        files[i].source = (source){.reporter = report, .error = error};
    for (int i = 0, pipes = 0; i < out->count && result == STATUS_OK; i++) {
        const bool is_pipe = paths[i] && *paths[i] == '-' && loaded_file_path_length(paths[i]) == 1;
        if (is_pipe && ++pipes > 1)
            result = fail_argument(error, STATUS_ARGUMENT, "-", "only one file can be -");
        else if (paths[i])
            result = loaded_file_open(&files[i], paths[i]);
    }
    if (result == STATUS_OK)
        return inputs_parse(out, files, flags);
    for (int i = 0; i < out->count; i++)
        loaded_file_release(&files[i], NULL);
    return result;
}

void inputs_release(inputs *in)
{
    for (int i = 0; i < in->count; i++)
        matrix_release(&in->matrices[i]);
}

/* Reads what is left of the file, releases it, and describes the matrix. */
static status describe_by_reading(loaded_file *f, inputs *in, const file_flags *flags,
                                  catalog_entry *out)
{
    const status result = f->kind == KIND_NONE ? STATUS_OK : inputs_parse(in, f, flags);
    if (result == STATUS_OK) {
        out->shape = shape_of(in->matrices);
        out->type = catalog_type(in->matrices[0].encoding, false);
        out->has_numbers = true;
    }
    inputs_release(in);
    return result;
}

/* The shape of a sheet, or of Octave's text, is known only once it has been read. A part that
 * cannot be read stays in the list, and the reason becomes a note. */
static void complete_entry(const loaded_file *f, const container *format, const file_flags *flags,
                           catalog_entry *entry)
{
    char name[PATH_MAX + 64];
    snprintf(name, sizeof name, "%s:%s", f->source.name, entry->name);
    loaded_file part = {.source = f->source};
    inputs in = {.count = 1, .matrices[0].name = part.source.name = name};
    if (open_part(&part, format, entry, flags, in.matrices) != STATUS_OK ||
        describe_by_reading(&part, &in, flags, entry) != STATUS_OK)
        f->source.reporter->note("%s", f->source.error->message);
    inputs_release(&in);
    loaded_file_release(&part, NULL);
}

static status list_loaded(loaded_file *f, const file_flags *flags, catalog *out)
{
    if (has_parts(f->kind) && !f->variable) {
        const container *format;
        const status result = list_parts(f, &format, out);
        for (int64_t i = 0; i < out->count && result == STATUS_OK; i++)
            if (out->entries[i].has_numbers && out->entries[i].shape.rank == RANK_UNKNOWN)
                complete_entry(f, format, flags, &out->entries[i]);
        scratch_file_remove();
        return result;
    }
    catalog_entry only = {0};
    npy_header header;
    if (!f->variable && npy_parse_header(f->source.content, &header, &(failure){0}) == STATUS_OK &&
        (header.shape.rank > 2 || !header.encoding.kind))
        only = npy_describe(&header);
    else if (describe_by_reading(f, &(inputs){.count = 1}, flags, &only) != STATUS_OK)
        return f->source.error->code;
    return catalog_add(&f->source, out, span_of(f->source.name), only);
}

status inputs_list(catalog *out, const char *path, const file_flags *flags, reporter *report,
                   failure *error)
{
    loaded_file f = {.source = {.reporter = report, .error = error}};
    status result = loaded_file_open(&f, path);
    if (result == STATUS_OK)
        result = loaded_file_decode(&f, flags);
    if (result == STATUS_OK)
        result = list_loaded(&f, flags, out);
    loaded_file_release(&f, NULL);
    return result;
}
