/* Reads headerless files, which --shape, --type and --order describe, and .fbin files. Nothing
 * about a headerless file is guessed, because two square column-major matrices that were read as
 * row-major would silently give B times A. As for every reader, source.h says who owns the memory
 * and which thread may call. */
#ifndef CLIENT_FORMATS_RAW_H
#define CLIENT_FORMATS_RAW_H

#include "client/formats/flags.h"

/* Reads all of a command's headerless files at once, because the flags and the advice in an error
 * cover them all. Each may hold bare data or Fortran records. */
status raw_read(const source *const files[], matrix *const matrices[], int count,
                const file_flags *flags);

/* Returns whether the flags describe any headerless file that could have this content. */
bool raw_flags_fit(const file_flags *flags, span content);

/* A .fbin file starts with only its numbers of rows and columns, so only its name tells it. */
status fbin_read(const source *s, matrix *m);

#endif
