#include "client/formats/mat_layout.h"

#include <endian.h>

enum { V4_HEADER_BYTES = 20, V5_HEADER_BYTES = 128, V5_TAG_BYTES = 8, V5_COMPRESSED = 15 };

static int64_t word_at(const char *at, bool is_big_endian)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return is_big_endian ? be32toh(word) : le32toh(word);
}

/* Returns the size of the variable that starts the span, or 0 if none does. The header's five words
 * are the type, the rows, the columns, whether it is complex, and the length of the name. The
 * type's decimal digits are the byte order, 0, the precision, and 0 to 2 for full, text or sparse.
 */
static int64_t version_4_bytes(span rest)
{
    static const int64_t element_bytes[] = {8, 4, 4, 2, 2, 1};
    if (span_bytes(rest) < V4_HEADER_BYTES)
        return 0;
    const bool is_big_endian = word_at(rest.start, false) >= 1000;
    int64_t words[5], bytes;
    for (int64_t i = 0; i < COUNT_OF(words); i++)
        words[i] = word_at(rest.start + 4 * i, is_big_endian);
    const int64_t type = words[0] - (is_big_endian ? 1000 : 0), name_bytes = words[4];
    const char *name = rest.start + V4_HEADER_BYTES;
    if (type < 0 || type / 10 >= COUNT_OF(element_bytes) || type % 10 > 2 || words[3] > 1 ||
        name_bytes < 2 || name_bytes > rest.end - name || *name <= ' ' ||
        memchr(name, 0, (size_t)name_bytes) != name + name_bytes - 1 ||
        __builtin_mul_overflow(words[1], words[2] * element_bytes[type / 10] * (1 + words[3]),
                               &bytes) ||
        __builtin_add_overflow(bytes, V4_HEADER_BYTES + name_bytes, &bytes))
        return 0;
    return bytes;
}

mat_extent mat_layout_version_4(span content)
{
    if (version_4_bytes(content) == 0)
        return MAT_NONE;
    while (span_bytes(content) > 0) {
        const int64_t bytes = version_4_bytes(content);
        if (bytes == 0 || bytes > (int64_t)span_bytes(content))
            return MAT_TRUNCATED;
        content.start += bytes;
    }
    return MAT_WHOLE;
}

/* Takes the next data element with its tag. Returns false if the rest does not hold a whole one. */
static bool take_element(span content, span *rest, span *element)
{
    if (span_bytes(*rest) < V5_TAG_BYTES)
        return false;
    const bool is_big_endian = content.start[V5_HEADER_BYTES - 2] == 'M';
    const int64_t bytes = V5_TAG_BYTES + word_at(rest->start + 4, is_big_endian);
    if (bytes > (int64_t)span_bytes(*rest))
        return false;
    const bool is_compressed = word_at(rest->start, is_big_endian) == V5_COMPRESSED;
    *element = (span){rest->start + (is_compressed ? V5_TAG_BYTES : bytes), rest->start + bytes};
    rest->start += bytes;
    return true;
}

mat_extent mat_layout_version_5(span content)
{
    if (span_bytes(content) < V5_HEADER_BYTES)
        return span_has_magic(content, "MATLAB 5.0 MAT-file") ? MAT_TRUNCATED : MAT_NONE;
    const span version = {content.start + V5_HEADER_BYTES - 4, content.end};
    if (!span_has_magic(version, "\0\1IM") && !span_has_magic(version, "\1\0MI"))
        return MAT_NONE;
    span rest = {content.start + V5_HEADER_BYTES, content.end}, element;
    while (take_element(content, &rest, &element))
        continue;
    return span_bytes(rest) == 0 ? MAT_WHOLE : MAT_TRUNCATED;
}

span mat_layout_compressed(span content, int64_t index)
{
    span rest = {content.start + V5_HEADER_BYTES, content.end}, element = span_of("");
    for (int64_t i = 0; i <= index; i++)
        if (!take_element(content, &rest, &element))
            return span_of("");
    return element;
}
