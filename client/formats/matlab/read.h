/* Reads MATLAB's versions 4, 5 and 7 through matio. Version 7.3 goes to the HDF5 module instead,
 * because matio would follow a link into another file, and cannot map a variable. As for every
 * reader, source.h says who owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_MATLAB_READ_H
#define CLIENT_FORMATS_MATLAB_READ_H

#include "client/formats/catalog.h"

/* The fields of a single struct are listed as variables, with names such as Problem.A. */
status matlab_list(const source *s, catalog *out);
status matlab_read(const source *s, const catalog_entry *entry, matrix *m);

#endif
