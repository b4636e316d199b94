/* Reads the members of a zip archive, through libarchive. As for every reader, source.h says who
 * owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_ARCHIVE_ZIP_H
#define CLIENT_FORMATS_ARCHIVE_ZIP_H

#include "client/formats/container.h"

/* Lists the members that are files, under their own names, with their positions as keys. One in
 * .npy format is described by its header. */
status zip_list(const source *s, catalog *out);

/* Returns the member of this name, or NULL. */
const catalog_entry *zip_find(const catalog *members, const char *name);

/* Verifies the member's checksum. If it is not compressed, its content is not copied. */
status zip_extract(const source *s, int64_t key, inner_file *out);

/* Hands the member's content to `take` piece by piece, until that returns something other than
 * STATUS_OK. To stop without a failure, it returns STATUS_SKIPPED. */
typedef status piece_reader(void *context, span piece);
status zip_stream(const source *s, int64_t key, piece_reader *take, void *context);

/* Starts a member of an archive that is being written, and marks its name as UTF-8. */
struct archive;
struct archive_entry;
bool zip_write_header(struct archive *a, struct archive_entry *entry);

#endif
