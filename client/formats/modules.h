/* Loads the modules that use large libraries, only when a file needs one. Loading HDF5's libraries
 * takes several times as long as starting gpublas-cli. A module stays loaded, and only the main
 * thread may call. */
#ifndef CLIENT_FORMATS_MODULES_H
#define CLIENT_FORMATS_MODULES_H

#include "client/formats/container.h"

typedef enum { MODULE_ARCHIVE, MODULE_HDF5, MODULE_MATLAB } module_id;

/* Returns NULL on failure. The message then names this file, and the library that it needs. */
const format_module *module_load(module_id id, const char *file_name, failure *error);

#endif
