/* Reads SciPy's sparse matrices from .npz archives, and writes .npz archives. An ordinary one needs
 * no reader, as its members are .npy files. As for every reader, source.h says who owns the memory
 * and which thread may call. */
#ifndef CLIENT_FORMATS_ARCHIVE_NPZ_H
#define CLIENT_FORMATS_ARCHIVE_NPZ_H

#include "client/formats/container.h"

/* `members` is what `zip_list` gave. */
bool npz_is_sparse(const catalog *members);
status npz_list_sparse(const source *s, const catalog *members, catalog *out);
status npz_read_sparse(const source *s, const catalog *members, matrix *m);

status npz_write(const write_target *to, const output_member *matrices, int count);

#endif
