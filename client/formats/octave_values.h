/* The values of one of Octave's variables, in each of the forms that it saves. */
#ifndef CLIENT_FORMATS_OCTAVE_VALUES_H
#define CLIENT_FORMATS_OCTAVE_VALUES_H

#include "client/formats/scanner.h"

/* Whether this line is "# key: ...". If so, what is left of it is the value. */
bool octave_take_key(scanner *lines, const char *key);

/* `lines` is at the variable's type, and afterwards at its last line. */
status octave_read_values(scanner *lines, span name, span type, matrix *m);

#endif
