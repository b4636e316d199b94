/* Reads a command's matrix files. To add a format, give it a kind in recognise.h and a reader in
 * input.c. The matrices own their memory until `inputs_release`. Only the main thread may call. */
#ifndef CLIENT_FORMATS_INPUT_H
#define CLIENT_FORMATS_INPUT_H

#include "client/formats/loaded_file.h"

typedef struct {
    int count;
    matrix matrices[MAX_INPUTS]; /* read-only */
    bool first_is_raw;
} inputs;

/* Set `out->count` to the number of paths first. A path of "-" is standard input, and a NULL path
 * is skipped. Release `out` whatever the result. If a failure names an argument, the flags
 * themselves are wrong. */
status inputs_read(inputs *out, const char *const paths[], const file_flags *flags,
                   reporter *report, failure *error);

/* Does the parsing half of `inputs_read`, for files that are in memory, and releases those. A file
 * with no name is skipped. */
status inputs_parse(inputs *out, loaded_file files[], const file_flags *flags);

void inputs_release(inputs *in);

/* Lists what one file holds. A format with one matrix gives one entry, named after the file. Free
 * the catalog whatever the result. */
status inputs_list(catalog *out, const char *path, const file_flags *flags, reporter *report,
                   failure *error);

#endif
