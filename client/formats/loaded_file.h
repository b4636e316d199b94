/* Brings a file into memory, and decodes it until its format is one that a reader takes. The struct
 * owns the memory until it is released. Only the main thread may call.
 *
 * A regular file is mapped rather than read, so its elements go straight from the page cache into
 * the transfer. If the file shrinks meanwhile, touching it raises SIGBUS. */
#ifndef CLIENT_FORMATS_LOADED_FILE_H
#define CLIENT_FORMATS_LOADED_FILE_H

#include "client/formats/container.h"
#include "client/formats/recognise.h"

#include <limits.h>

/* It starts zeroed, apart from the source's reporter and error. */
typedef struct {
    source source;
    const char *variable;     /* the NAME of FILE:NAME until it has been used, or NULL */
    char file_name[PATH_MAX]; /* the name whose extension describes the present content */
    char path[PATH_MAX];
    span mapping;    /* The content lies in this memory, unless it belongs to the caller. */
    bool is_decoded; /* The mapping is not the file itself. */
    bool is_sheet;
    file_kind kind;
} loaded_file;

/* Returns the length of the FILE in FILE:NAME. If a file has the whole word as its name, or none
 * has a part of it, that is the length of the word. */
size_t loaded_file_path_length(const char *word);

/* The word "-" is standard input. */
status loaded_file_open(loaded_file *f, const char *word);

/* Removes any compression and converts UTF-16, and then sets the kind. */
status loaded_file_decode(loaded_file *f, const file_flags *flags);

/* Replaces the content by a file that it holds, and takes over that file's memory. */
void loaded_file_enter(loaded_file *f, const char *name, inner_file *inner);

/* Hands the memory to a matrix that points into it, and otherwise frees it. `m` may be NULL. */
void loaded_file_release(loaded_file *f, matrix *m);

#endif
