#include "client/formats/armadillo.h"

#include "client/formats/scanner.h"

bool armadillo_recognises(const source *s)
{
    span text = span_without_bom(s->content);
    return span_bytes(text) >= strlen("ARMA_MAT_TXT") && span_skip(&text, "ARMA_") &&
           text.start[3] == '_';
}

static status read_banner(scanner *lines, bool *is_binary, matrix *m)
{
    static const char *const codes[] = {"FN002", "FN004", "FN008", "FC008", "FC016",
                                        "IS001", "IS002", "IS004", "IS008", "IU001",
                                        "IU002", "IU004", "IU008", NULL};
    scanner_next_line(lines);
    const span banner = span_trim(lines->line);
    span code = banner;
    if (span_begins(code, "ARMA_SPM"))
        return scanner_fail(lines, "this is Armadillo's sparse matrix; save mat(X) instead");
    if (!span_skip(&code, "ARMA_MAT_"))
        return scanner_fail(lines, "this is Armadillo's cube or field; save one matrix of it");
    *is_binary = span_skip(&code, "BIN_");
    if ((!*is_binary && !span_skip(&code, "TXT_")) || span_find(code, codes) < 0)
        return scanner_fail(lines, "Armadillo's type \"%s\" is unknown", span_excerpt(banner).text);
    const char *kind = span_begins(code, "FN")   ? "f"
                       : span_begins(code, "FC") ? "c"
                       : span_begins(code, "IS") ? "i"
                                                 : "u";
    m->encoding = (encoding){*kind, (code.start[3] - '0') * 10 + code.start[4] - '0', false};
    return STATUS_OK;
}

status armadillo_read(const source *s, matrix *m)
{
    scanner lines = scanner_open(s);
    bool is_binary = false;
    /* Binary data may look like any line end. */
    if (span_begins(s->content, "ARMA_MAT_BIN")) {
        lines.line_end = '\n';
        lines.rest = s->content;
    }
    if (read_banner(&lines, &is_binary, m) != STATUS_OK)
        return STATUS_ARGUMENT;
    if (!scanner_next_line(&lines))
        return scanner_fail(&lines, "the file is truncated: it has no line of sizes");
    if (scanner_count(&lines, "a number of rows", &m->rows) != STATUS_OK ||
        scanner_count(&lines, "a number of columns", &m->cols) != STATUS_OK ||
        scanner_end_line(&lines) != STATUS_OK)
        return STATUS_ARGUMENT;
    m->dimensions = 2;
    if (is_binary)
        return source_adopt_rest(s, lines.rest.start, m);
    m->encoding = encoding_of(matrix_type(m));
    m->row_major = true;
    if (source_allocate(s, lines.number, matrix_claimed_count(m), m) != STATUS_OK ||
        scanner_rows(&lines, m) != STATUS_OK)
        return s->error->code;
    if (scanner_next_content(&lines, ""))
        return scanner_fail(&lines, "the file is too long for its shape, %s", format_shape(m).text);
    return STATUS_OK;
}
