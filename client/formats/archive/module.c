/* The module for compressed files and zip archives. An archive's members show whether it is a
 * spreadsheet, a sparse matrix, or just a set of files, as an ordinary .npz is. */
#include "client/formats/archive/compression.h"
#include "client/formats/archive/npz.h"
#include "client/formats/archive/sheet.h"
#include "client/formats/archive/workbook.h"
#include "client/formats/archive/zip.h"
#include "client/formats/file_names.h"

static const char *describe_unsupported(const catalog *members)
{
    for (int64_t i = 0; i < members->count; i++)
        if (strcmp(basename(members->entries[i].name), "data.pkl") == 0)
            return "a PyTorch archive; save it as safetensors, or use numpy.save on the tensor's "
                   ".numpy()";
    if (zip_find(members, "mimetype") && zip_find(members, "content.xml"))
        return "an OpenDocument file; save the sheet as xlsx or CSV";
    if (zip_find(members, "[Content_Types].xml"))
        return "an Office document, but no xlsx spreadsheet; save the sheet as xlsx or CSV";
    return NULL;
}

/* NumPy names an array without the member's extension. */
static status list_files(const source *s, const catalog *members, catalog *out)
{
    const char *description = describe_unsupported(members);
    if (description)
        return source_fail(s, 0, "it is %s", description);
    out->item = "array";
    for (int64_t i = 0; i < members->count; i++) {
        const catalog_entry *member = &members->entries[i];
        span name = span_of(member->name);
        if (member->shape.rank != RANK_UNKNOWN && file_name_has_extension(name, "npy"))
            name.end -= strlen(".npy");
        else
            out->item = "file";
        if (catalog_add(s, out, name, *member) != STATUS_OK)
            return STATUS_ARGUMENT;
    }
    return STATUS_OK;
}

static status list(const source *s, catalog *out)
{
    catalog members = {0};
    status result = zip_list(s, &members);
    out->item = workbook_recognises(&members) ? "sheet" : "array";
    if (result == STATUS_OK)
        result = workbook_recognises(&members) ? sheet_list(s, &members, out)
                 : npz_is_sparse(&members)     ? npz_list_sparse(s, &members, out)
                                               : list_files(s, &members, out);
    catalog_free(&members);
    return result;
}

static status read_sparse(const source *s, const catalog_entry *entry, matrix *m)
{
    catalog members = {0};
    (void)entry;
    const status result =
        zip_list(s, &members) == STATUS_OK ? npz_read_sparse(s, &members, m) : STATUS_ARGUMENT;
    catalog_free(&members);
    return result;
}

static status extract(const source *s, const catalog_entry *entry, inner_file *out)
{
    catalog members = {0};
    status result = zip_list(s, &members);
    if (result == STATUS_OK)
        result = workbook_recognises(&members) ? sheet_extract(s, &members, entry, out)
                                               : zip_extract(s, entry->key, out);
    catalog_free(&members);
    return result;
}

const format_module gpublas_format_module = {
    .release = GPUBLAS_RELEASE,
    .container = {.list = list, .read = read_sparse, .extract = extract, .write = npz_write},
    .decompress = compression_expand,
    .compress = compression_open_gzip};
