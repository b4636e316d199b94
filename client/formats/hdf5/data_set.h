/* Describes and reads one HDF5 data set, with its dimensions in the order that the file stores.
 * As for every reader, source.h says who owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_HDF5_DATA_SET_H
#define CLIENT_FORMATS_HDF5_DATA_SET_H

#include "client/formats/catalog.h"
#include "client/formats/hdf5/library.h"

catalog_entry data_set_describe(hid_t data);

/* With `is_reversed`, the file holds the dimensions in reverse order, as programs that store by
 * columns write them. If the values lie in one piece and in a native type, the matrix points into
 * the file. */
status data_set_read(const source *s, hid_t data, bool is_reversed, matrix *m);

void shape_reverse(stored_shape *shape);

#endif
