/* Headerless files, which --shape, --type and --order describe. Nothing about them is guessed: a
 * square column-major pair read as row-major would silently give B times A. */
#ifndef CLIENT_FORMATS_RAW_H
#define CLIENT_FORMATS_RAW_H

#include "client/formats/flags.h"

/* All of a command's headerless files at once, as the flags and the advice cover them all. Each may
 * be bare data or Fortran's records. */
status raw_read(const source *const files[], matrix *const matrices[], int count,
                const file_flags *flags);

/* .fbin has only its numbers of rows and columns in front, so it is known by its name. */
bool fbin_recognises(const source *s);
status fbin_read(const source *s, matrix *m);

#endif
