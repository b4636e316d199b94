#include "client/formats/flags.h"

typedef struct {
    int index, count;
    const char *kind;
    failure *error;
} file_position;

static status pick(const file_position *t, const char *flag, const char *list,
                   char out[FLAG_WORD_BYTES])
{
    *out = '\0';
    if (!list)
        return STATUS_OK;
    int items = 1;
    for (const char *letter = list; *letter; letter++)
        items += *letter == ',';
    if (strcmp(list, ",") == 0) { /* a value, and not a list */
        snprintf(out, FLAG_WORD_BYTES, ",");
        return STATUS_OK;
    }
    if (items != 1 && items != t->count)
        return fail_argument(t->error, STATUS_ARGUMENT, flag,
                             "--%s has %d values, for %d %s file%s", flag, items, t->count, t->kind,
                             t->count == 1 ? "" : "s");
    for (int i = 0; items > 1 && i < t->index; i++)
        list += strcspn(list, ",") + 1;
    snprintf(out, FLAG_WORD_BYTES, "%.*s", (int)strcspn(list, ","), list);
    return STATUS_OK;
}

static status refuse(const file_position *t, const char *flag, const char *word, const char *wanted)
{
    return fail_argument(t->error, STATUS_ARGUMENT, flag, "--%s is \"%s\", must be %s", flag, word,
                         wanted);
}

status flags_describe_raw(const file_flags *flags, int index, int count, raw_words *words,
                          matrix *m, failure *error)
{
    const file_position t = {index, count, "headerless", error};
    if (pick(&t, "shape", flags->shape, words->shape) != STATUS_OK ||
        pick(&t, "type", flags->type, words->type) != STATUS_OK ||
        pick(&t, "order", flags->order, words->order) != STATUS_OK)
        return error->code;
    if (flags->shape && !matrix_parse_shape(words->shape, m))
        return refuse(&t, "shape", words->shape, "like 2x3, or a vector's length");
    if (flags->type && !encoding_parse(words->type, &m->encoding))
        return refuse(&t, "type", words->type, "f32, f64, c64, c128, q128, q256 or i32");
    m->row_major = strcmp(words->order, "col") != 0;
    if (flags->order && m->row_major && strcmp(words->order, "row") != 0)
        return refuse(&t, "order", words->order, "row or col");
    return STATUS_OK;
}

/* Gives the entry of `meanings` at the word's index, or 0 for "auto" and for an absent flag. */
static status choose(const file_position *t, const char *flag, const char *list,
                     const char *const *words, const char *meanings, const char *wanted, char *out)
{
    char word[FLAG_WORD_BYTES];
    if (pick(t, flag, list, word) != STATUS_OK)
        return STATUS_ARGUMENT;
    const int found = span_find(span_of(word), words);
    *out = (char)(found < 0 ? 0 : meanings[found]);
    return found >= 0 || !list || strcmp(word, "auto") == 0 ? STATUS_OK
                                                            : refuse(t, flag, word, wanted);
}

static status pick_columns(const file_position *t, const file_flags *flags, const char **out)
{
    int given = 0;
    while (given < MAX_INPUTS && flags->columns[given])
        given++;
    if (given > 1 && given != t->count)
        return fail_argument(t->error, STATUS_ARGUMENT, "columns",
                             "--columns is given %d times, for %d text file%s", given, t->count,
                             t->count == 1 ? "" : "s");
    const char *list = flags->columns[given > 1 ? t->index : 0];
    *out = list && strcmp(list, "auto") != 0 ? list : NULL;
    return STATUS_OK;
}

status flags_describe_table(const file_flags *flags, int index, int count, table_options *out,
                            failure *error)
{
    static const char *const delimiters[] = {"comma", "semicolon", "tab", "space", "bar", ",",
                                             ";",     "\t",        " ",   "|",     NULL};
    static const char *const decimals[] = {"point", "comma", ".", ",", NULL};
    static const char *const answers[] = {"yes", "no", NULL};
    static const char *const fillings[] = {"nan", "refuse", NULL};
    const file_position t = {index, count, "text", error};
    char names = UNSAID, fills = 0, lines[FLAG_WORD_BYTES];
    *out = (table_options){0};
    if (choose(&t, "delimiter", flags->delimiter, delimiters, ",;\t |,;\t |",
               "comma, semicolon, tab, space, bar or auto", &out->delimiter) != STATUS_OK ||
        choose(&t, "decimal", flags->decimal, decimals, ".,.,", "point, comma or auto",
               &out->decimal) != STATUS_OK ||
        choose(&t, "row-names", flags->row_names, answers, (const char[]){SAID_YES, SAID_NO},
               "yes, no or auto", &names) != STATUS_OK ||
        choose(&t, "missing", flags->missing, fillings, (const char[]){1, 0}, "nan or refuse",
               &fills) != STATUS_OK ||
        pick_columns(&t, flags, &out->columns) != STATUS_OK ||
        pick(&t, "skip-lines", flags->skip_lines, lines) != STATUS_OK)
        return error->code;
    out->row_names = (answer)names;
    out->fills_missing = fills;
    out->has_skipped_lines = flags->skip_lines && strcmp(lines, "auto") != 0;
    if (out->has_skipped_lines && !number_parse_count(span_of(lines), &out->skipped_lines))
        return refuse(&t, "skip-lines", lines, "a number of lines, or auto");
    return STATUS_OK;
}
