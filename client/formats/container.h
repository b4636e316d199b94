/* Defines what the formats with named parts have in common, and what a format module exports. As
 * for every reader, source.h says who owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_CONTAINER_H
#define CLIENT_FORMATS_CONTAINER_H

#include "client/formats/catalog.h"

/* A file that was taken out of another one. The caller frees the buffer, whatever the result. */
typedef struct {
    span content; /* It lies either in the buffer or in the outer file's content. */
    byte_buffer buffer;
    bool is_sheet; /* The content is a sheet's cells, as comma-separated text. */
} inner_file;

/* The matrix is in native floating point, in either order. */
typedef struct {
    const char *name;
    const matrix *values;
} output_member;

typedef struct {
    const char *name; /* for messages */
    const char *path; /* an empty file to replace, if the container needs a path */
    FILE *stream;     /* where to write otherwise */
    failure *error;
} write_target;

/* A function that does not apply to the format is NULL. */
typedef struct {
    bool needs_path; /* Its library opens files by their names. */
    status (*list)(const source *s, catalog *out);
    status (*read)(const source *s, const catalog_entry *entry, matrix *m);
    status (*extract)(const source *s, const catalog_entry *entry, inner_file *out);
    status (*write)(const write_target *to, const output_member *matrices, int count);
} container;

/* Each module exports one of these, under the name gpublas_format_module. */
typedef struct {
    const char *release;
    container container;
    /* Decompresses the whole content. The caller frees the buffer, whatever the result. */
    status (*decompress)(const source *s, byte_buffer *out);
    /* Returns a stream that compresses with gzip into a duplicate of this descriptor, or NULL. */
    FILE *(*compress)(int fd);
} format_module;

extern __attribute__((visibility("default"))) const format_module gpublas_format_module;

#endif
