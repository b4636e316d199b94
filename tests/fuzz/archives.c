/* Fuzzes the readers of spreadsheets and sparse .npz files. A checksum would stop nearly every
 * changed archive, so the input is the members, with a form feed between each two, and is packed
 * here. Its first byte chooses their names. */
#include "client/formats/input.h"
#include "client/formats/modules.h"
#include "tests/fuzz/foreign_formats.h"
#include "tests/fuzz/fuzz.h"

#include <archive.h>
#include <archive_entry.h>
#include <assert.h>
#include <stdlib.h>

enum { MEMBERS = 5 };

__attribute__((format(printf, 1, 2))) static void ignore(const char *format, ...)
{
    (void)format;
}

static void pack(FILE *to, const char *const names[MEMBERS], span rest)
{
    struct archive *a = archive_write_new();
    archive_write_set_format_zip(a);
    archive_write_zip_set_compression_store(a);
    archive_write_set_bytes_per_block(a, 0);
    archive_write_open_FILE(a, to);
    for (int i = 0; i < MEMBERS && span_bytes(rest) > 0; i++) {
        const char *end = memchr(rest.start, '\f', span_bytes(rest));
        const span member = {rest.start, end ? end : rest.end};
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, names[i]);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (la_int64_t)span_bytes(member));
        archive_write_header(a, entry);
        archive_write_data(a, member.start, span_bytes(member));
        archive_entry_free(entry);
        rest.start = member.end + (end != NULL);
    }
    archive_write_free(a);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[][MEMBERS] = {
        {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/s", "xl/sharedStrings.xml",
         "xl/styles.xml"},
        {"format.npy", "shape.npy", "data.npy", "indices.npy", "indptr.npy"},
        {"format.npy", "shape.npy", "data.npy", "row.npy", "col.npy"},
        {"format.npy", "shape.npy", "data.npy", "offsets.npy", "other"}};
    if (size == 0 || mentions_foreign_format((span){(const char *)data, (const char *)data + size}))
        return 0;
    char *zip = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&zip, &bytes);
    pack(stream, names[data[0] % COUNT_OF(names)],
         (span){(const char *)data + 1, (const char *)data + size});
    fclose(stream);
    failure error = {0};
    loaded_file file = {
        .source = {"a", {zip, zip + bytes}, &(reporter){.note = ignore}, &error, NULL, MIB}};
    inputs in = {.count = 1};
    const matrix *m = in.matrices;
    if (inputs_parse(&in, &file, &(file_flags){.missing = "nan"}) != STATUS_OK)
        assert(*error.message && module_load(MODULE_ARCHIVE, "a", &error));
    else if (matrix_count(m) > 0)
        matrix_get(m, m->rows - 1, m->cols - 1, 0);
    inputs_release(&in);
    free(zip);
    return 0;
}
