/* Recognises text in UTF-16 and UTF-32, as Windows programs export it, and converts it to UTF-8. As
 * for every reader, source.h says who owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_UNICODE_H
#define CLIENT_FORMATS_UNICODE_H

#include "client/formats/source.h"

/* Returns iconv's name for the encoding of text that has a byte-order mark, or NULL. */
const char *unicode_marked_encoding(span content);

bool unicode_is_unmarked_utf_16(span content);

/* The caller frees the buffer, whatever the result. */
status unicode_convert(const source *s, byte_buffer *out);

#endif
