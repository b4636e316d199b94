/* Defines what every reader of a file format is given: the whole file in memory, and where to
 * report. The caller owns the file's content. The reader fills in a matrix, whose data either
 * points into that content or is memory that the matrix owns. Readers keep no state of their own,
 * and one thread at a time may use a source. */
#ifndef CLIENT_FORMATS_SOURCE_H
#define CLIENT_FORMATS_SOURCE_H

#include "client/formats/matrix.h"
#include "client/formats/span.h"

typedef struct {
    void (*note)(const char *format, ...) __attribute__((format(printf, 1, 2)));
    /* This is the progress through the current file. Any thread may read it. */
    _Atomic int64_t done, total;
} reporter;

typedef struct {
    const char *name;
    span content;
    reporter *reporter;
    failure *error;
    const char *path;     /* a regular file with exactly this content, or NULL if there is none */
    int64_t memory_bytes; /* the most that the content may expand to, or 0 for all the RAM */
} source;

/* Holds bytes that were decoded from a file. It starts zeroed, and its owner frees `room`. */
typedef struct {
    storage room;
    int64_t used;
} byte_buffer;

static inline span buffer_span(const byte_buffer *b)
{
    return b->room.start ? (span){b->room.start, b->room.start + b->used} : span_of("");
}

/* Records the failure "NAME, line N: ...". If `line` is 0, it is left out. */
void source_set_failure(const source *s, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define source_fail(s, line, ...) (source_set_failure(s, line, __VA_ARGS__), STATUS_ARGUMENT)

/* For a binary format, this points the matrix at `start`, after checking that the rest of the file
 * has exactly the size of its elements. */
status source_adopt_rest(const source *s, const char *start, matrix *m);

/* For a text format, this gives the matrix zeroed memory for the shape that the file claims. It
 * fails if the file is too short to hold `listed` numbers, or if the matrix is sparse and its dense
 * form would not fit in RAM. */
status source_allocate(const source *s, int64_t line, int64_t listed, matrix *m);

/* For a compressed format, this gives the matrix zeroed memory, unless it would not fit in RAM. */
status source_allocate_expanded(const source *s, matrix *m);

int64_t source_memory_bytes(const source *s);

/* Fails if content that expands to this size would not fit in RAM. */
status source_check_expansion(const source *s, int64_t bytes);

/* Makes room for this many bytes after those in use, within the limit on expansion. */
status source_reserve(const source *s, byte_buffer *to, int64_t bytes);
status source_append(const source *s, byte_buffer *to, span bytes);

#endif
