/* A span is a piece of a file's text. It owns no memory, and has no terminating zero. Any thread
 * may call these functions. */
#ifndef CLIENT_FORMATS_SPAN_H
#define CLIENT_FORMATS_SPAN_H

#include "protocol/call/numbers.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *start, *end;
} span;

static inline span span_of(const char *text)
{
    return (span){text, text + strlen(text)};
}

static inline size_t span_bytes(span s)
{
    return (size_t)(s.end - s.start);
}

static inline bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static inline span span_trim(span s)
{
    while (s.start < s.end && is_blank(*s.start))
        s.start++;
    while (s.start < s.end && is_blank(s.end[-1]))
        s.end--;
    return s;
}

static inline bool span_equals(span a, span b)
{
    return span_bytes(a) == span_bytes(b) && memcmp(a.start, b.start, span_bytes(a)) == 0;
}

/* Returns the span's first bytes, or all of it if it is shorter. */
static inline span span_head(span s, size_t bytes)
{
    return (span){s.start, bytes < span_bytes(s) ? s.start + bytes : s.end};
}

/* Returns whether the span starts with exactly the bytes of a string literal, which may include
 * zeros. */
#define span_has_magic(s, literal) span_has_bytes(s, literal, sizeof(literal) - 1)

static inline bool span_has_bytes(span s, const char *first, size_t count)
{
    return span_bytes(s) >= count && memcmp(s.start, first, count) == 0;
}

/* These three ignore case. */
static inline bool span_begins(span s, const char *text)
{
    return span_bytes(s) >= strlen(text) && strncasecmp(s.start, text, strlen(text)) == 0;
}

static inline bool span_is(span s, const char *text)
{
    return span_bytes(s) == strlen(text) && span_begins(s, text);
}

/* Returns the span's index in a list that ends with NULL, or -1. */
static inline int span_find(span s, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (span_is(s, words[i]))
            return i;
    return -1;
}

/* Skips `text` if the span starts with it, and returns whether it did. */
static inline bool span_skip(span *s, const char *text)
{
    const bool found = span_begins(*s, text);
    s->start += found ? strlen(text) : 0;
    return found;
}

static inline span span_without_bom(span s)
{
    span_skip(&s, "\xef\xbb\xbf");
    return s;
}

static inline bool span_has(span s, const char *text)
{
    return memmem(s.start, span_bytes(s), text, strlen(text));
}

/* Holds the beginning of a span, for a message. The text lasts as long as the returned struct. */
enum { EXCERPT_BYTES = 40 };
typedef struct {
    char text[EXCERPT_BYTES + 8];
} excerpt;

static inline excerpt span_excerpt(span s)
{
    excerpt out;
    int bytes = (int)min64((int64_t)span_bytes(s), EXCERPT_BYTES);
    const bool is_cut = span_bytes(s) > EXCERPT_BYTES;
    while (is_cut && bytes > 0 && (s.start[bytes] & 0xc0) == 0x80) /* not inside a character */
        bytes--;
    memcpy(out.text, s.start, (size_t)bytes);
    snprintf(out.text + bytes, sizeof out.text - (size_t)bytes, "%s", is_cut ? "..." : "");
    return out;
}

#endif
