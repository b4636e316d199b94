/* Wraps the calls of libhdf5 that reading and writing share. Only the main thread may call. */
#ifndef CLIENT_FORMATS_HDF5_LIBRARY_H
#define CLIENT_FORMATS_HDF5_LIBRARY_H

#include "client/formats/source.h"

#include <hdf5.h>

/* An identifier of this type is closed when it goes out of scope. It may be invalid. */
#define scoped_id __attribute__((cleanup(h5_close))) hid_t
void h5_close(const hid_t *id);

/* These return a negative value on failure. */
hid_t h5_open_file(const char *path);
hid_t h5_create_file(const char *path);

/* This fails rather than follow a link into another file. */
hid_t h5_open_object(hid_t parent, const char *name);

/* Gives the innermost cause of the last failure. Call it before any other function of libhdf5. */
typedef struct {
    char text[160];
} h5_message;
h5_message h5_cause(void);

/* Makes the native type of an encoding in floating point or integers. A complex one has members of
 * these names. */
hid_t h5_memory_type(encoding e, const char *real_name, const char *imaginary_name);

/* Each returns false, or an empty text, if the attribute is absent or of another kind. */
bool h5_has_attribute(hid_t object, const char *name);
bool h5_number_attribute(hid_t object, const char *name, double *out);
excerpt h5_text_attribute(hid_t object, const char *name);

/* Returns whether a data set is virtual, or keeps its values in external files. */
bool h5_is_in_other_files(hid_t data);

/* Reads a data set that holds one short string. */
excerpt h5_text_data(hid_t parent, const char *name);

#endif
