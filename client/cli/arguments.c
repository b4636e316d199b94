#include "client/cli/arguments.h"

#include "client/cli/suggest.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

/* getopt returns this plus a flag's number, which cannot collide with its own codes. */
enum { FIRST_CODE = 256 };

enum { HELP_COLUMN = 23, MAX_BLOCK = 16384 };

static const struct {
    const char *name, *value, *help;
} flags[FLAG_COUNT] = {
    [FLAG_ALPHA] = {"alpha", "X", "a factor, such as 2.5 or 1+2j (default 1)"},
    [FLAG_BETA] = {"beta", "X", "the factor of the last operand (default 1)"},
    [FLAG_TRANS] = {"trans", "n|t|c", "use A as it is, transposed, or conjugate-transposed"},
    [FLAG_TRANS_A] = {"trans-a", "n|t|c", "use A as it is, transposed, or conjugate-transposed"},
    [FLAG_TRANS_B] = {"trans-b", "n|t|c", "the same for B"},
    [FLAG_UPLO] = {"uplo", "u|l", "the triangle of A that counts: upper or lower"},
    [FLAG_SIDE] = {"side", "l|r", "A stands on the left (the default) or on the right"},
    [FLAG_UNIT] = {"unit", NULL, "take A's diagonal as ones"},
    [FLAG_CONJ] = {"conj", NULL, "conjugate Y, or the transpose"},
    [FLAG_METHOD] = {"method", "direct|eight", "eight real products are faster, and less accurate"},
    [FLAG_RCOND] = {"rcond", "X", "singular values up to X times the largest count as 0"},
    [FLAG_LOG] = {"log", NULL, "give the sign, and the logarithm of the size"},
    [FLAG_VECTORS] = {"vectors", "FILE", "save the eigenvectors, as columns"},
    [FLAG_Q_FACTOR] = {"q-factor", "FILE", "save Q"},
    [FLAG_U] = {"u", "FILE", "save the left singular vectors, as columns"},
    [FLAG_VT] = {"vt", "FILE", "save V^H, whose rows are the right singular vectors"},
    [FLAG_SEED] = {"seed", "N", "the same seed gives the same values (default: a new one)"},
    [FLAG_PRECISION] = {"precision", "f32|f64|c64|c128",
                        "the type to work in; complex stays complex"},
    [FLAG_CHECK] = {"check", NULL, "verify the result on the CPU, with a random probe"},
    [FLAG_TIME] = {"time", NULL, "print how long each part took"},
    [FLAG_OUTPUT] = {"output", "FILE", "also -o (default: standard output)"},
    [FLAG_FORMAT] = {"format", "npy|raw|txt|csv|tsv|mtx|octave|mat|h5|npz",
                     "of the output (default: by extension)"},
    [FLAG_PUBLIC] = {"public", NULL, "let other users read the named result, as @USER/NAME"},
    [FLAG_SHAPE] = {"shape", "RxC", "of headerless files: one for all, or a list, 2x3,3x4"},
    [FLAG_TYPE] = {"type", "T", "f32, f64, c64, c128, q128, q256; or, if headerless, i32"},
    [FLAG_ORDER] = {"order", "row|col", "whether rows or columns are stored together"},
    [FLAG_DELIMITER] = {"delimiter", "comma|semicolon|tab|space|bar",
                        "of text, where that cannot be told"},
    [FLAG_DECIMAL] = {"decimal", "point|comma", "the same; the other mark may separate thousands"},
    [FLAG_SKIP_LINES] = {"skip-lines", "N", "the same: how many lines stand above the numbers"},
    [FLAG_ROW_NAMES] = {"row-names", "yes|no", "the same: whether the first column names the rows"},
    [FLAG_COLUMNS] = {"columns", "LIST",
                      "of text, by name or number: x,y,4-6; or once for each file"},
    [FLAG_MISSING] = {"missing", "nan|refuse", "what to make of an empty cell or an NA"},
    [FLAG_QUATERNIONS] = {"quaternions", NULL, "take an array of (rows, cols, 4) as quaternions"},
    [FLAG_BLOCK] = {"block", "N", "the edge of the blocks that the ranks are dealt"},
    [FLAG_JSON] = {"json", NULL, "print JSON"},
    [FLAG_DURATION] = {"duration", "TIME",
                       "kick the whole user, and keep them out for 15m or 2h; 0 ends that"},
    [FLAG_REPORT] = {"report", NULL, "at the end, print where each routine ran, and why"},
    [FLAG_SERVER] = {"server", "ADDRESS", "a socket's path, or tls://HOST:PORT; or a list of them"},
    [FLAG_HELP] = {"help", NULL, NULL},
    [FLAG_VERSION] = {"version", NULL, NULL},
};

/* getopt takes any beginning that only one flag has. Released commands may use these, which later
 * flags have come to share. */
static const struct {
    const char *name;
    flag_id flag;
} abbreviations[] = {{"co", FLAG_CONJ},     {"m", FLAG_METHOD},  {"q", FLAG_QUATERNIONS},
                     {"r", FLAG_ROW_NAMES}, {"v", FLAG_VERSION}, {"ve", FLAG_VERSION}};

/* Returns the index of `value` among the choices in the flag's help, such as "n|t|c", or -1. */
static int find_choice(int flag, const char *value)
{
    const char *list = flags[flag].value;
    for (int index = 0; *list; index++) {
        const size_t length = strcspn(list, "|");
        if (span_is((span){list, list + length}, value))
            return index;
        list += length + (list[length] == '|');
    }
    return -1;
}

static const char *choose(int flag, const char *value, int first, const char *wanted, int *out)
{
    *out = first + find_choice(flag, value);
    return *out < first ? wanted : NULL;
}

static const char *parse_scalar(const char *value, scalar *out)
{
    number n;
    const bool is_good = number_parse(span_of(value), 0, &n);
    *out = (scalar){n.parts[0], n.parts[1]};
    return is_good && n.part_count <= 2 && !(n.spelling & (SPELT_COMMA | SPELT_TOO_LARGE))
               ? NULL
               : "a number such as 2.5 or 1+2j";
}

static const char *parse_fraction(const char *value, double *out)
{
    scalar number;
    const bool is_good = !parse_scalar(value, &number) && number.im == 0;
    *out = number.re;
    return is_good && *out > 0 && *out < 1 ? NULL : "a number between 0 and 1, such as 1e-10";
}

static const char *add_columns(file_flags *files, const char *value)
{
    for (int i = 0; i < MAX_INPUTS; i++) {
        if (!files->columns[i]) {
            files->columns[i] = value;
            return *value ? NULL : "something";
        }
    }
    return "given no more often than there are files";
}

/* Returns what the value should have been, or NULL if it is good. */
static const char *apply(arguments *out, int flag, const char *value)
{
    const char **texts[FLAG_COUNT] = {[FLAG_OUTPUT] = &out->output,
                                      [FLAG_VECTORS] = &out->vectors,
                                      [FLAG_Q_FACTOR] = &out->q_factor,
                                      [FLAG_U] = &out->u,
                                      [FLAG_VT] = &out->vt,
                                      [FLAG_SHAPE] = &out->files.shape,
                                      [FLAG_TYPE] = &out->files.type,
                                      [FLAG_ORDER] = &out->files.order,
                                      [FLAG_DELIMITER] = &out->files.delimiter,
                                      [FLAG_DECIMAL] = &out->files.decimal,
                                      [FLAG_SKIP_LINES] = &out->files.skip_lines,
                                      [FLAG_ROW_NAMES] = &out->files.row_names,
                                      [FLAG_MISSING] = &out->files.missing,
                                      [FLAG_DURATION] = &out->duration,
                                      [FLAG_SERVER] = &out->server};
    char *end;
    out->given |= UINT64_C(1) << flag;
    switch (flag) {
    case FLAG_ALPHA:
    case FLAG_BETA:
        return parse_scalar(value, flag == FLAG_ALPHA ? &out->alpha : &out->beta);
    case FLAG_RCOND:
        return parse_fraction(value, &out->rcond);
    case FLAG_TRANS:
    case FLAG_TRANS_A:
    case FLAG_TRANS_B:
        return choose(flag, value, TRANS_NONE, "n, t or c",
                      flag == FLAG_TRANS_B ? &out->trans_b : &out->trans_a);
    case FLAG_UPLO:
        return choose(flag, value, UPLO_UPPER, "u or l", &out->uplo);
    case FLAG_SIDE:
        return choose(flag, value, SIDE_LEFT, "l or r", &out->side);
    case FLAG_METHOD:
        return choose(flag, value, METHOD_DIRECT, "direct or eight", &out->method);
    case FLAG_PRECISION:
        value = strcmp(value, "single") == 0 ? "f32" : strcmp(value, "double") == 0 ? "f64" : value;
        return choose(flag, value, TYPE_F32, "f32, f64, c64 or c128", &out->precision);
    case FLAG_FORMAT:
        out->format = format_by_word(value);
        return out->format == FORMAT_UNKNOWN
                   ? "npy, raw, txt, csv, tsv, mtx, octave, mat, h5 or npz"
                   : NULL;
    case FLAG_COLUMNS:
        return add_columns(&out->files, value);
    case FLAG_SEED:
        errno = 0;
        out->seed = strtoull(value, &end, 10);
        return !isdigit((unsigned char)*value) || *end || errno ? "a whole number" : NULL;
    case FLAG_BLOCK:
        return number_parse_count(span_of(value), &out->block) && out->block > 0 &&
                       out->block <= MAX_BLOCK
                   ? NULL
                   : "from 1 to 16384";
    default:
        if (!texts[flag])
            return NULL;
        *texts[flag] = value;
        return *value ? NULL : "something";
    }
}

static status refuse_option(const char *word, failure *error)
{
    suggestion best = suggestion_for(word + strspn(word, "-"));
    for (int i = 0; i < FLAG_COUNT; i++)
        suggestion_consider(&best, flags[i].name, flags[i].name);
    if (!best.word)
        return fail(error, STATUS_ARGUMENT, "unknown option %s", word);
    return fail(error, STATUS_ARGUMENT, "unknown option %s (did you mean --%s?)", word, best.word);
}

status arguments_parse(arguments *out, int argc, char **argv, failure *error)
{
    *out = (arguments){.alpha = {1, 0},
                       .beta = {1, 0},
                       .trans_a = TRANS_NONE,
                       .trans_b = TRANS_NONE,
                       .side = SIDE_LEFT,
                       .method = METHOD_DIRECT,
                       .precision = -1};
    struct option options[FLAG_COUNT + COUNT_OF(abbreviations) + 1] = {0};
    for (int i = 0; i < FLAG_COUNT; i++)
        options[i] = (struct option){flags[i].name, flags[i].value != NULL, NULL, FIRST_CODE + i};
    for (int i = 0; i < COUNT_OF(abbreviations); i++) {
        options[FLAG_COUNT + i] = options[abbreviations[i].flag];
        options[FLAG_COUNT + i].name = abbreviations[i].name;
    }

    for (int code; (code = getopt_long(argc, argv, ":o:h", options, NULL)) != -1;) {
        if (code == ':')
            return fail(error, STATUS_ARGUMENT, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            return fail(error, STATUS_ARGUMENT, "unknown option -%c", optopt);
        if (code == '?')
            return refuse_option(argv[optind - 1], error);
        const int flag = code == 'o' ? FLAG_OUTPUT : code == 'h' ? FLAG_HELP : code - FIRST_CODE;
        const char *expected = apply(out, flag, optarg);
        if (expected)
            return fail(error, STATUS_ARGUMENT, "--%s is \"%s\", must be %s", flags[flag].name,
                        optarg, expected);
    }
    out->command = optind < argc ? argv[optind++] : NULL;
    out->word_count = argc - optind;
    out->words = argv + optind;
    return STATUS_OK;
}

const char *arguments_unexpected_flag(const arguments *a, flag_set allowed)
{
    for (int i = 0; i < FLAG_COUNT; i++)
        if (UINT64_C(1) << i & a->given & ~allowed)
            return flags[i].name;
    return NULL;
}

void arguments_print_help(flag_set allowed)
{
    for (int i = 0; i < FLAG_COUNT; i++) {
        if (UINT64_C(1) << i & allowed) {
            const int columns =
                printf("  --%s %s", flags[i].name, flags[i].value ? flags[i].value : "");
            if (columns >= HELP_COLUMN)
                printf("\n");
            printf("%*s%s\n", columns < HELP_COLUMN ? HELP_COLUMN - columns : HELP_COLUMN, "",
                   flags[i].help);
        }
    }
}
