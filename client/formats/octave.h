/* Reads Octave's text format, which `save` writes by default. As for every reader, source.h says
 * who owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_OCTAVE_H
#define CLIENT_FORMATS_OCTAVE_H

#include "client/formats/container.h"

bool octave_recognises(const source *s);

extern const container octave_container;

#endif
