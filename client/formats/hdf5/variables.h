/* Finds the matrices in an HDF5 file, as the program that wrote it sees them. MATLAB, Octave and
 * Julia store a matrix by columns, so it is transposed in HDF5's terms, and the first two wrap it
 * in conventions of their own. As for every reader, source.h says who owns the memory and which
 * thread may call. */
#ifndef CLIENT_FORMATS_HDF5_VARIABLES_H
#define CLIENT_FORMATS_HDF5_VARIABLES_H

#include "client/formats/catalog.h"

status variables_list(const source *s, catalog *out);
status variables_read(const source *s, const catalog_entry *entry, matrix *m);

#endif
