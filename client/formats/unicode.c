#include "client/formats/unicode.h"

#include <errno.h>
#include <iconv.h>

enum { SAMPLE_BYTES = 4096, STEP_BYTES = 64 * KIB };

typedef struct {
    size_t units, letters, line_ends;
} ascii_count;

/* Counts the units that hold an ASCII letter in the byte at `place`, and zeros in their others. */
static ascii_count count_ascii(span content, size_t unit_bytes, size_t place)
{
    const span sample = span_head(content, SAMPLE_BYTES);
    ascii_count out = {.units = span_bytes(sample) / unit_bytes};
    for (size_t i = 0; i < out.units; i++) {
        const char *unit = sample.start + i * unit_bytes, letter = unit[place];
        bool is_letter = (letter >= ' ' && letter <= '~') || is_one_of(letter, "\t\r\n");
        for (size_t other = 0; other < unit_bytes; other++)
            is_letter &= other == place || unit[other] == 0;
        out.letters += is_letter;
        out.line_ends += is_letter && letter == '\n';
    }
    return out;
}

/* Bare binary numbers may start like a mark, so text must follow it. */
const char *unicode_marked_encoding(span content)
{
    static const struct {
        const char *mark, *name;
        size_t unit_bytes, place;
    } encodings[] = {{"\xff\xfe\0\0", "UTF-32", 4, 0},
                     {"\0\0\xfe\xff", "UTF-32", 4, 3},
                     {"\xff\xfe", "UTF-16", 2, 0},
                     {"\xfe\xff", "UTF-16", 2, 1}};
    for (int i = 0; i < COUNT_OF(encodings); i++) {
        if (!span_has_bytes(content, encodings[i].mark, encodings[i].unit_bytes))
            continue;
        const ascii_count found = count_ascii(content, encodings[i].unit_bytes, encodings[i].place);
        return found.letters > found.units / 4 ? encodings[i].name : NULL;
    }
    return NULL;
}

bool unicode_is_unmarked_utf_16(span content)
{
    for (size_t place = 0; place < 2; place++) {
        const ascii_count found = count_ascii(content, 2, place);
        if (found.letters == found.units && found.line_ends > 0)
            return true;
    }
    return false;
}

status unicode_convert(const source *s, byte_buffer *out)
{
    const char *name = unicode_marked_encoding(s->content);
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1)
        return source_fail(s, 0, "cannot convert it from %s: %s", name, strerror(errno));
    char *from = (char *)s->content.start;
    size_t left = span_bytes(s->content);
    status result = STATUS_OK;
    while (left > 0 && result == STATUS_OK &&
           (result = source_reserve(s, out, STEP_BYTES)) == STATUS_OK) {
        char *to = out->room.start + out->used;
        size_t room = STEP_BYTES;
        if (iconv(converter, &from, &left, &to, &room) == (size_t)-1 && errno != E2BIG)
            result =
                source_fail(s, 0, "its %s is %s at byte %td", name,
                            errno == EINVAL ? "truncated" : "damaged", from - s->content.start);
        out->used = to - out->room.start;
    }
    iconv_close(converter);
    return result;
}
