#include "client/formats/recognise.h"

#include "client/formats/armadillo.h"
#include "client/formats/file_names.h"
#include "client/formats/mat_layout.h"
#include "client/formats/matrix_market.h"
#include "client/formats/npy.h"
#include "client/formats/octave.h"
#include "client/formats/raw.h"
#include "client/formats/safetensors.h"
#include "client/formats/unicode.h"
#include "client/formats/unsupported.h"

#include <ctype.h>

enum { SAMPLE_BYTES = 64 * KIB };

/* Bare data need not have a control character: 0.1 is 9a 99 99 99 99 99 b9 3f. */
static bool is_text(span content, bool expects_bare_data)
{
    content = span_without_bom(content);
    const int64_t bytes = min64((int64_t)span_bytes(content), SAMPLE_BYTES);
    int64_t high = 0, wordy = 0, line_ends = 0;
    for (const char *at = content.start; at < content.start + bytes; at++) {
        const unsigned char letter = (unsigned char)*at;
        if (letter < ' ' && !is_one_of(*at, "\t\n\r") && (letter != 0x1a || at + 1 < content.end))
            return false;
        high += letter >= 0x7f;
        line_ends += letter == '\n' || letter == '\r';
        wordy += !is_digit(*at) && !is_one_of(*at, "+-.,;| \t\"()eEdDijkNnafI");
    }
    if (line_ends == 0)
        return bytes > 0 && (expects_bare_data ? wordy == 0 : high == 0 && wordy < bytes / 4 + 1);
    return !expects_bare_data || 4 * high < bytes;
}

/* The signature follows a user block of 512 bytes or a higher power of two, if there is one. */
static bool is_hdf5(span content)
{
    for (size_t at = 0; at < span_bytes(content); at = at ? 2 * at : 512)
        if (span_has_magic(((span){content.start + at, content.end}), "\x89HDF\r\n\x1a\n"))
            return true;
    return false;
}

static bool is_compressed(span content)
{
    const bool is_bzip2 =
        span_has_magic(content, "BZh") && (span_has(span_head(content, 10), "1AY&SY") ||
                                           span_has(span_head(content, 10), "\x17rE8P"));
    return is_bzip2 || span_has_magic(content, "\x1f\x8b\x08") ||
           span_has_magic(content, "\3757zXZ\0") || span_has_magic(content, "\x28\xb5\x2f\xfd") ||
           span_has_magic(content, "\x50\x2a\x4d\x18");
}

/* Bare data could start like the formats after the first few, so flags that fit it come first. */
static file_kind declared_binary_kind(const source *s, bool may_be_raw)
{
    const span content = s->content;
    if (npy_recognises(s))
        return KIND_NPY;
    if (armadillo_recognises(s))
        return KIND_ARMADILLO;
    if (is_compressed(content))
        return KIND_COMPRESSED;
    if (may_be_raw)
        return KIND_NONE;
    if (span_has_magic(content, "PK\3\4") || span_has_magic(content, "PK\5\6"))
        return KIND_ZIP;
    if (mat_layout_version_5(content) != MAT_NONE || mat_layout_version_4(content) == MAT_WHOLE)
        return KIND_MATLAB;
    if (safetensors_recognises(s))
        return KIND_SAFETENSORS;
    if (is_hdf5(content))
        return KIND_HDF5;
    return unicode_marked_encoding(content) ? KIND_UNICODE : KIND_NONE;
}

/* MATLAB and Octave write every number as 1.5000000e+00 for `save -ascii`, under any name. */
static bool is_saved_as_ascii(const source *s)
{
    scanner lines = scanner_open(s);
    scanner_next_content(&lines, "");
    const span word = scanner_word(&lines);
    const char *point = memchr(word.start, '.', span_bytes(word));
    return point && word.end - point >= 12 && word.end[-4] == 'e' &&
           number_parse(word, 0, &(number){0});
}

static status check_table(const source *s, const name_promise *promise, const file_flags *flags)
{
    const char *description = unsupported_text(s->content);
    if (description)
        return source_fail(s, 0, "it is %s", description);
    if (!promise || promise->kind == PROMISES_TABLE || flags->delimiter ||
        (promise->format == FORMAT_MAT && is_saved_as_ascii(s)))
        return STATUS_OK;
    scanner lines = scanner_open(s);
    scanner_next_content(&lines, "");
    return source_fail(
        s, 0,
        "its name promises %s, but it is text that starts with \"%s\"; only if it is "
        "a plain table, add --delimiter auto",
        promise->description, span_excerpt(lines.line).text);
}

static bool is_printable(span content)
{
    while (content.start < content.end && isprint((unsigned char)*content.start))
        content.start++;
    return content.start == content.end;
}

static status refuse_binary(const source *s, const name_promise *promise)
{
    const char *description = unsupported_binary(s->content);
    if (span_bytes(s->content) == 0)
        return source_fail(s, 0, "it is empty");
    if (is_printable(s->content))
        return source_fail(s, 0, "it is only the text \"%s\"; a download may have failed",
                           span_excerpt(s->content).text);
    if (description)
        return source_fail(s, 0, "it is %s", description);
    return source_fail(
        s, 0,
        "its name promises %s, but it is %zu bytes of binary data in no format that gpublas reads",
        promise->description, span_bytes(s->content));
}

status recognise(const source *s, span file_name, const file_flags *flags, file_kind *out)
{
    const name_promise *promise = file_name_promise(file_name);
    const bool flags_fit = raw_flags_fit(flags, s->content);
    *out = declared_binary_kind(s, flags_fit && !promise);
    if (*out != KIND_NONE)
        return STATUS_OK;
    if (is_text(s->content, flags->shape)) {
        *out = matrix_market_recognises(s) ? KIND_MATRIX_MARKET
               : octave_recognises(s)      ? KIND_OCTAVE
                                           : KIND_TABLE;
        return *out == KIND_TABLE ? check_table(s, promise, flags) : STATUS_OK;
    }
    *out = file_name_has_extension(file_name, "fbin") ? KIND_FBIN : KIND_RAW;
    if (*out == KIND_FBIN || flags_fit)
        return STATUS_OK;
    if (unsupported_text(s->content))
        return source_fail(s, 0, "it is %s", unsupported_text(s->content));
    return promise ? refuse_binary(s, promise) : STATUS_OK;
}
