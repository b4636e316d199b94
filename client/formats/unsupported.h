/* Recognises files that gpublas does not read, so that the error can say what to do instead. The
 * strings that it returns are constants, and any thread may call. */
#ifndef CLIENT_FORMATS_UNSUPPORTED_H
#define CLIENT_FORMATS_UNSUPPORTED_H

#include "client/formats/span.h"

/* These return the words that follow "it is" in the message, or NULL if nothing is recognised. */

/* This is for text that must not be taken for a table, such as a web page. */
const char *unsupported_text(span content);

/* Magic numbers are short, and bare data can start with one. So this is only for a binary file that
 * the flags do not explain. */
const char *unsupported_binary(span content);

#endif
