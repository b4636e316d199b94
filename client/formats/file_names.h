/* Says what a file's name promises about its content, and which format an output of that name gets.
 * The results are constants or point into the name, and any thread may call. */
#ifndef CLIENT_FORMATS_FILE_NAMES_H
#define CLIENT_FORMATS_FILE_NAMES_H

#include "client/formats/span.h"

/* The formats that can be written. */
typedef enum {
    FORMAT_UNKNOWN,
    FORMAT_NPY,
    FORMAT_RAW,
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_TSV,
    FORMAT_MTX,
    FORMAT_OCTAVE,
    FORMAT_MAT,
    FORMAT_HDF5,
    FORMAT_NPZ,
    FORMAT_VIEW, /* abbreviated, for a terminal */
} file_format;

static inline bool format_has_names(file_format format)
{
    return format == FORMAT_MAT || format == FORMAT_HDF5 || format == FORMAT_NPZ;
}

/* Parses the value of --format. */
file_format format_by_word(const char *word);

typedef enum { PROMISES_TABLE, PROMISES_FORMAT, PROMISES_COMPRESSION } promise_kind;

typedef struct {
    const char *extensions; /* Each has a space before and after it. */
    const char *description;
    promise_kind kind;
    file_format format; /* FORMAT_UNKNOWN if it cannot be written */
} name_promise;

/* Returns what the name's last extension promises, or NULL if it is not a well-known one. */
const name_promise *file_name_promise(span name);

bool file_name_has_extension(span name, const char *extension);

/* Removes the last extension if it stands for compression, so that a.csv.gz gives a.csv. */
span file_name_uncompressed(span name);

/* Returns the format that an output of this name holds, inside any compression. */
file_format file_name_format(span name);

/* Returns the file's name without its folder and extensions, or "ans" if MATLAB would not take that
 * as the name of a variable. */
excerpt file_name_variable(const char *path);

bool is_variable_name(span name);

#endif
