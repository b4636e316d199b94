/* Reads and writes typed values under the keys of a msgpack map, on top of msgpack-c. The caller
 * owns the map and the buffer. Any thread may call, with a reader or a writer of its own. */
#ifndef PROTOCOL_WIRE_FIELDS_H
#define PROTOCOL_WIRE_FIELDS_H

#include "protocol/call/numbers.h"
#include "protocol/call/status.h"

#include <msgpack.h>

/* Reads one map. The first failure stays in `*error`, and a read that fails gives zero, so a
 * decoder needs to check only once, at its end. */
typedef struct {
    const msgpack_object *map;
    failure *error;
} field_reader;

/* Returns the key's value, or NULL if the key is absent or nil. A key that appears twice is a
 * failure. */
const msgpack_object *field_find(field_reader r, const char *key);

/* Records the failure "KEY must be EXPECTED", unless there is a failure already. */
void field_reject(field_reader r, const char *key, const char *expected);

/* These two and `field_text` fail if the key is absent. */
int64_t field_int(field_reader r, const char *key);
scalar field_scalar(field_reader r, const char *key); /* a number, or [re, im] */

/* The text is truncated to fit, and each byte that is not printable ASCII becomes '?', so that the
 * result is safe in messages. */
void field_text(field_reader r, const char *key, char *out, size_t capacity);

int64_t field_int_or(field_reader r, const char *key, int64_t fallback);
bool field_flag(field_reader r, const char *key); /* false if absent */

/* Reads a list of at most `most` integers that are not negative, and returns their number. */
int64_t field_ints(field_reader r, const char *key, int64_t *out, int64_t most);

/* Writes one map into a buffer that the caller has made large enough. */
typedef struct {
    msgpack_packer packer;
    char *data;
    size_t bytes, capacity;
    unsigned keys;
} field_writer;

void field_writer_open(field_writer *w, char *data, size_t capacity);
size_t field_writer_close(field_writer *w);

void field_put_int(field_writer *w, const char *key, int64_t value);
void field_put_ints(field_writer *w, const char *key, const int64_t *values, int64_t count);
void field_put_flag(field_writer *w, const char *key, bool value); /* A false flag is left out. */
void field_put_text(field_writer *w, const char *key, const char *value);
void field_put_scalar(field_writer *w, const char *key, scalar value);

/* Starts a nested map under `key`. Write its keys to `inner`, and close it before you use `w`
 * again. */
void field_open_map(field_writer *w, const char *key, field_writer *inner);
void field_close_map(field_writer *w, field_writer *inner);

#endif
