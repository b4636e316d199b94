/* Decompresses gzip, bzip2, xz and zstd, and compresses gzip. As for every reader, source.h says
 * who owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_ARCHIVE_COMPRESSION_H
#define CLIENT_FORMATS_ARCHIVE_COMPRESSION_H

#include "client/formats/source.h"

/* container.h describes these two. */
status compression_expand(const source *s, byte_buffer *out);
FILE *compression_open_gzip(int fd);

#endif
