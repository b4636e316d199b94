/* Finds the variables of a MATLAB file of version 4, 5 or 7, without decoding them. Version 4 can
 * be recognised in no other way, and matio does not notice that a file is truncated. The results
 * point into the content, and any thread may call. */
#ifndef CLIENT_FORMATS_MAT_LAYOUT_H
#define CLIENT_FORMATS_MAT_LAYOUT_H

#include "client/formats/span.h"

typedef enum { MAT_NONE, MAT_TRUNCATED, MAT_WHOLE } mat_extent;

/* Version 4 has no magic number, so only a file of whole variables is sure to be one. */
mat_extent mat_layout_version_4(span content);

/* Version 7 is version 5 with compression, and has the same header. */
mat_extent mat_layout_version_5(span content);

/* Gives the zlib stream of a whole version 5 file's variable, counted from 0. The span is empty if
 * that variable is not compressed. */
span mat_layout_compressed(span content, int64_t index);

#endif
