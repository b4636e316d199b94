#include "client/formats/unsupported.h"

#include "client/formats/mat_layout.h"
#include "client/formats/unicode.h"

#include <ctype.h>
#include <endian.h>

#define MAGIC(text) text, sizeof(text) - 1
#define AS_NPY "; save the matrix with numpy.save"
#define FROM_R "an R data file; write the matrix with write.csv"
#define NETCDF_3 "classic NetCDF; convert it with nccopy -k nc4"

enum { SAMPLE_BYTES = 4096, TAR_MAGIC_AT = 257 };

/* The first row that matches wins. Its `mention` is text that must also appear near the file's
 * start. */
static const struct {
    const char *magic;
    size_t magic_bytes;
    const char *mention, *description;
} formats[] = {
    {MAGIC("MATLAB "), "MAT-file", "a MATLAB file that is truncated or damaged"},
    {MAGIC("Octave-1-"), "", "Octave's binary format; use save -v7 or save -text"},
    {MAGIC("CDF\x01"), "", NETCDF_3},
    {MAGIC("CDF\x02"), "", NETCDF_3},
    {MAGIC("CDF\x05"), "", NETCDF_3},
    {MAGIC("\x0e\x03\x13\x01"), "", "HDF4; convert it with h4toh5"},
    {MAGIC("\xd0\xcf\x11\xe0"), "",
     "an xls spreadsheet, or one with a password; save it as xlsx or CSV, with no password"},
    {MAGIC("RDX"), "\nX\n", FROM_R},
    {MAGIC("X\n\0\0\0"), "", FROM_R},
    {MAGIC("PAR1"), "", "Parquet; write the table with to_csv, or its values with numpy.save"},
    {MAGIC("ARROW1"), "", "an Arrow table; write it with to_csv, or its values with numpy.save"},
    {MAGIC("\x80"), "numpy", "a Python pickle; use numpy.save"},
    {MAGIC("\x80\x04\x95"), "", "a Python pickle; use numpy.save"},
    {MAGIC("\x80\x05\x95"), "", "a Python pickle; use numpy.save"},
    {MAGIC("GGUF"), "", "a GGUF model" AS_NPY},
    {MAGIC("SIMPLE  ="), "", "FITS" AS_NPY},
    {MAGIC("\0\x12\x7b\x50"), "", "a PETSc matrix; write it as Matrix Market"},
    {MAGIC("\0\x12\x7b\x4e"), "", "a PETSc vector; write it as text"},
    {MAGIC("\0\0\x08\x01\0"), "", "IDX, the format of MNIST" AS_NPY},
    {MAGIC("\0\0\x08\x03\0"), "", "IDX, the format of MNIST" AS_NPY},
    {MAGIC("\x89PNG"), "", "a PNG image" AS_NPY},
    {MAGIC("\xff\xd8\xff"), "", "a JPEG image" AS_NPY},
    {MAGIC("II*\0"), "", "a TIFF image" AS_NPY},
    {MAGIC("MM\0*"), "", "a TIFF image" AS_NPY},
    {MAGIC("RIFF"), "", "a recording or an image" AS_NPY},
    {MAGIC("%PDF-"), "", "a PDF document"},
    {MAGIC("\177ELF"), "", "a program"},
    {MAGIC("SQLite format 3"), "", "an SQLite database; export a table as CSV"},
    {MAGIC("7z\xbc\xaf"), "", "a 7-Zip archive; unpack it"},
    {MAGIC("\x04\x22\x4d\x18"), "", "compressed with lz4; pipe it in with lz4cat and -"},
};

const char *unsupported_text(span content)
{
    span start = span_without_bom(span_head(content, SAMPLE_BYTES));
    while (span_bytes(start) > 0 && isspace((unsigned char)*start.start))
        start.start++;
    if (span_begins(start, "version https://") && span_has(start, "\noid sha256:"))
        return "a Git LFS pointer, and not the data; fetch that with git lfs pull";
    if (span_begins(start, "/annex/objects/"))
        return "a git-annex pointer, and not the data; fetch that with git annex get";
    if (span_begins(start, "<!DOCTYPE") || span_begins(start, "<html") ||
        span_begins(start, "<?xml"))
        return "a web page or XML, and not the data; a download may have failed";
    if (span_begins(start, "SIMPLE  ="))
        return "FITS" AS_NPY;
    return NULL;
}

static bool is_damaged_text(span sample)
{
    size_t controls = 0;
    for (const char *at = sample.start; at < sample.end; at++) {
        if ((unsigned char)*at > '~')
            return false;
        controls += *at < ' ' && !is_one_of(*at, "\t\r\n\x1a");
    }
    return controls > 0 && controls * 10 < span_bytes(sample) && span_has(sample, "\n");
}

static uint64_t size_at(span content, size_t offset, size_t bytes)
{
    uint64_t size = 0;
    if (offset + bytes <= span_bytes(content))
        memcpy(&size, content.start + offset, bytes);
    return le64toh(size);
}

/* In .fvecs and .ivecs each vector starts with its length, and .bvecs has bytes for values. */
static bool has_lengths(span content, uint64_t value_bytes)
{
    const uint64_t length = size_at(content, 0, 4), step = 4 + length * value_bytes;
    bool has = length > 1 && span_bytes(content) % step == 0 && span_bytes(content) > step &&
               size_at(content, 4, 4) != length;
    for (uint64_t at = step; has && at < span_bytes(content) && at < 64 * step; at += step)
        has = size_at(content, at, 4) == length;
    return has;
}

/* Many programs write the numbers of rows and columns, and then the values. */
static bool has_sizes(span content, size_t size_bytes)
{
    const uint64_t rows = size_at(content, 0, size_bytes),
                   cols = size_at(content, size_bytes, size_bytes);
    if (rows > UINT32_MAX || cols > INT32_MAX || rows * cols < 2)
        return false;
    const uint64_t rest = span_bytes(content) - 2 * size_bytes,
                   element_bytes = rest / (rows * cols);
    return rest % (rows * cols) == 0 &&
           (element_bytes == 4 || element_bytes == 8 || element_bytes == 16);
}

static bool starts_with_words(span content)
{
    enum { TELLING_BYTES = 16 };
    int letters = 0;
    for (size_t i = 0; i < TELLING_BYTES; i++) {
        if (i >= span_bytes(content) ||
            !(isprint((unsigned char)content.start[i]) || content.start[i] == '\n'))
            return false;
        letters += isalnum((unsigned char)content.start[i]) != 0;
    }
    /* A constant such as 1/3 repeats a few printable bytes. */
    return letters > 4 && memcmp(content.start, content.start + 8, 8) != 0;
}

static const char *guess_header(span content)
{
    if (has_lengths(content, 4) || has_lengths(content, 1))
        return "made of vectors that each start with their length, as .fvecs is" AS_NPY;
    if (has_sizes(content, 4))
        return "likely to start with its two sizes; if so, pipe in the rest with tail -c +9 and -";
    if (has_sizes(content, 8))
        return "likely to start with its two sizes; if so, pipe in the rest with tail -c +17 and -";
    if (mat_layout_version_4(content) != MAT_NONE)
        return "a MATLAB file of version 4 that is truncated or damaged";
    return starts_with_words(content) ? "in an unknown format that starts with a header of text"
                                      : NULL;
}

const char *unsupported_binary(span content)
{
    const span sample = span_head(content, SAMPLE_BYTES);
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (span_has_bytes(sample, formats[i].magic, formats[i].magic_bytes) &&
            span_has(sample, formats[i].mention))
            return formats[i].description;
    if (span_bytes(sample) > TAR_MAGIC_AT &&
        span_has_magic(((span){sample.start + TAR_MAGIC_AT, sample.end}), "ustar"))
        return "a tar archive; unpack it with tar -xf";
    if (is_damaged_text(sample))
        return "text with a control character in it, which `cat -v` shows; remove that";
    if (unicode_is_unmarked_utf_16(sample))
        return *sample.start ? "UTF-16 text with no byte-order mark; convert it with iconv -f "
                               "UTF-16LE -t UTF-8"
                             : "UTF-16 text with no byte-order mark; convert it with iconv -f "
                               "UTF-16BE -t UTF-8";
    return guess_header(content);
}
