/* Writes a command's result. A file appears whole or not at all, because it is written under a
 * temporary name and then renamed. A binary file is mapped, so the result is downloaded straight
 * into the page cache. The output owns its stream and memory until it is closed. Only the main
 * thread may call. */
#ifndef CLIENT_FORMATS_OUTPUT_H
#define CLIENT_FORMATS_OUTPUT_H

#include "client/formats/container.h"
#include "client/formats/destination.h"
#include "client/formats/file_names.h"

#include <stdio.h>

enum { MAX_MEMBERS = 3 };

/* It starts zeroed. */
typedef struct {
    matrix matrix;
    file_format format;
    FILE *stream;
    bool is_mapped;
    const format_module *writer, *compressor; /* Each is NULL unless the file needs it. */
    output_member members[MAX_MEMBERS];       /* what a format with names is to hold */
    int member_count;
    excerpt default_name;
    char path[PATH_MAX];
    /* This is empty if there is no temporary file. A signal handler may unlink it. */
    char temporary[TEMPORARY_PATH_BYTES];
} output;

/* Returns the file that an output's word names. That is all of it, unless it is FILE:NAME with the
 * extension of a format that has names. */
span output_file_part(const char *word);

/* Returns the NAME of such a word, or NULL. */
const char *output_variable(const char *word);

/* Gives `out->matrix` the shape, type and order of `like`, and zeroed memory to fill. A NULL path
 * is standard output. */
status output_open(output *out, const char *path, file_format format, const matrix *like,
                   failure *error);

/* Opens an output for a matrix that has its values already. That matrix must outlive the output. */
status output_open_for(output *out, const char *path, file_format format, const matrix *values,
                       failure *error);

/* Names the matrix in a format with names, unless the path has named it. */
void output_suggest_name(output *out, const char *name);

/* Makes `member` a further matrix in the same file, with zeroed memory to fill. It is written when
 * `file` is committed, and must be closed like any output. */
status output_open_member(output *file, output *member, const char *name, const matrix *like,
                          failure *error);

status output_commit(output *out, reporter *report, failure *error);

/* Frees the output, and removes its file unless that was committed. */
void output_close(output *out);

#endif
