/* Reads safetensors: the length of a header, that header in JSON, and then each tensor row by row.
 * A matrix points into the file, so nothing is copied. As for every reader, source.h says who owns
 * the memory and which thread may call. */
#ifndef CLIENT_FORMATS_SAFETENSORS_H
#define CLIENT_FORMATS_SAFETENSORS_H

#include "client/formats/container.h"

bool safetensors_recognises(const source *s);

extern const container safetensors_container;

#endif
