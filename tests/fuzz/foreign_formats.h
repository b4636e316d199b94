/* The decoders inside libarchive and libhdf5 have fuzzers of their own, so ours stay out of them.
 */
#ifndef TESTS_FUZZ_FOREIGN_FORMATS_H
#define TESTS_FUZZ_FOREIGN_FORMATS_H

#include "client/formats/span.h"

static inline bool mentions_foreign_format(span content)
{
    static const char *const magics[] = {"HDF", "PK", "BZh", "7zXZ", "\x28\xb5\x2f\xfd", "P*M\x18"};
    for (int i = 0; i < COUNT_OF(magics); i++)
        if (span_has(content, magics[i]))
            return true;
    return false;
}

#endif
