/* Tells a file's format. Content that declares its format is believed, whatever the file is called.
 * Delimited text and headerless data declare nothing, so they are taken only if the name promises
 * nothing else, or if the user's flags say so. Any thread may call. */
#ifndef CLIENT_FORMATS_RECOGNISE_H
#define CLIENT_FORMATS_RECOGNISE_H

#include "client/formats/flags.h"

typedef enum {
    KIND_NONE,
    /* These must be decoded, and the result is then recognised again. */
    KIND_COMPRESSED,
    KIND_UNICODE,
    /* These have named parts. */
    KIND_ZIP,
    KIND_HDF5,
    KIND_MATLAB,
    KIND_SAFETENSORS,
    KIND_OCTAVE,
    /* These hold one matrix. */
    KIND_NPY,
    KIND_ARMADILLO,
    KIND_FBIN,
    KIND_MATRIX_MARKET,
    KIND_TABLE,
    KIND_RAW,
    KIND_COUNT
} file_kind;

/* `file_name` is the name whose extension counts: a.csv for the content of a.csv.gz. */
status recognise(const source *s, span file_name, const file_flags *flags, file_kind *out);

#endif
