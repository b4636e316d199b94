#include "client/formats/file_names.h"

#include <ctype.h>

static const name_promise promises[] = {
    {" txt ", "text", PROMISES_TABLE, FORMAT_TEXT},
    {" csv ", "comma-separated text", PROMISES_TABLE, FORMAT_CSV},
    {" tsv ", "tab-separated text", PROMISES_TABLE, FORMAT_TSV},
    {" npy ", "NumPy's .npy format", PROMISES_FORMAT, FORMAT_NPY},
    {" npz ", "an .npz archive", PROMISES_FORMAT, FORMAT_NPZ},
    {" mtx ", "Matrix Market, which starts with a %%MatrixMarket banner", PROMISES_FORMAT,
     FORMAT_MTX},
    {" mat ", "a MATLAB file", PROMISES_FORMAT, FORMAT_MAT},
    {" h5 hdf5 hdf ", "HDF5", PROMISES_FORMAT, FORMAT_HDF5},
    {" nc nc4 netcdf ", "NetCDF", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" jld jld2 ", "a Julia data file", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" safetensors ", "safetensors", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" xlsx xlsm xlsb xls ods ", "a spreadsheet", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" parquet ", "Parquet", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" feather arrow ", "an Arrow table", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" pkl pickle joblib ", "a Python pickle", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" pt pth ckpt gguf onnx ", "a model's weights", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" rds rda rdata ", "an R data file", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" dta sav sas7bdat ", "a statistics package's data", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" fits ", "FITS", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" rua rsa rb hb ", "Harwell-Boeing or Rutherford-Boeing", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" fvecs ivecs bvecs ", "vectors that each start with their length (.fvecs or the like)",
     PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" fbin ibin u8bin i8bin ", "values after two sizes (.fbin or the like)", PROMISES_FORMAT,
     FORMAT_UNKNOWN},
    {" json ", "JSON", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" html htm xml ", "HTML or XML", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" png jpg jpeg tif tiff pgm ppm pdf ", "an image or a document", PROMISES_FORMAT,
     FORMAT_UNKNOWN},
    {" zip tar tgz 7z ", "an archive", PROMISES_FORMAT, FORMAT_UNKNOWN},
    {" gz ", "data compressed with gzip", PROMISES_COMPRESSION, FORMAT_UNKNOWN},
    {" bz2 ", "data compressed with bzip2", PROMISES_COMPRESSION, FORMAT_UNKNOWN},
    {" xz ", "data compressed with xz", PROMISES_COMPRESSION, FORMAT_UNKNOWN},
    {" zst zstd ", "data compressed with zstd", PROMISES_COMPRESSION, FORMAT_UNKNOWN},
    {" lz4 lzma ", "compressed data", PROMISES_COMPRESSION, FORMAT_UNKNOWN},
};

file_format format_by_word(const char *word)
{
    static const char *const words[] = {
        [FORMAT_NPY] = "npy",       [FORMAT_RAW] = "raw", [FORMAT_TEXT] = "txt",
        [FORMAT_CSV] = "csv",       [FORMAT_TSV] = "tsv", [FORMAT_MTX] = "mtx",
        [FORMAT_OCTAVE] = "octave", [FORMAT_MAT] = "mat", [FORMAT_HDF5] = "h5",
        [FORMAT_NPZ] = "npz"};
    for (int format = FORMAT_NPY; format < COUNT_OF(words); format++)
        if (strcasecmp(word, words[format]) == 0)
            return (file_format)format;
    return FORMAT_UNKNOWN;
}

static span extension_of(span name)
{
    const char *dot = span_bytes(name) > 0 ? memrchr(name.start, '.', span_bytes(name)) : NULL;
    return (span){dot ? dot + 1 : name.end, name.end};
}

const name_promise *file_name_promise(span name)
{
    const span extension = extension_of(name);
    char word[sizeof(excerpt) + 2];
    if (span_bytes(extension) == 0 || span_has(extension, " "))
        return NULL;
    snprintf(word, sizeof word, " %s ", span_excerpt(extension).text);
    for (int i = 0; i < COUNT_OF(promises); i++)
        if (strcasestr(promises[i].extensions, word))
            return &promises[i];
    return NULL;
}

bool file_name_has_extension(span name, const char *extension)
{
    return span_is(extension_of(name), extension);
}

span file_name_uncompressed(span name)
{
    const name_promise *promise = file_name_promise(name);
    if (promise && promise->kind == PROMISES_COMPRESSION)
        name.end = extension_of(name).start - 1;
    return name;
}

file_format file_name_format(span name)
{
    const name_promise *promise = file_name_promise(file_name_uncompressed(name));
    return promise ? promise->format : FORMAT_UNKNOWN;
}

bool is_variable_name(span name)
{
    enum { LONGEST_NAME_BYTES = 63 };
    for (const char *at = name.start; at < name.end; at++)
        if (!isalpha((unsigned char)*at) && (at == name.start || (!is_digit(*at) && *at != '_')))
            return false;
    return span_bytes(name) > 0 && span_bytes(name) <= LONGEST_NAME_BYTES;
}

excerpt file_name_variable(const char *path)
{
    const char *start = basename(path);
    const span stem = {start, start + strcspn(start, ".")};
    return is_variable_name(stem) && span_bytes(stem) <= EXCERPT_BYTES ? span_excerpt(stem)
                                                                       : (excerpt){"ans"};
}
