/* Starts matio, and catches its complaints. It reports most faults only in its log, and then
 * carries on with values that it has not read. Only the main thread may call. */
#ifndef CLIENT_FORMATS_MATLAB_LIBRARY_H
#define CLIENT_FORMATS_MATLAB_LIBRARY_H

#include <matio.h>

/* Call this before a piece of work. It forgets any earlier complaint. */
void matio_begin(void);

/* Returns the first error that matio has logged since, or NULL. */
const char *matio_complaint(void);

#endif
