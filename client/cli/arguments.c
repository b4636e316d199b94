#include "client/cli/arguments.h"

#include "client/formats/text.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

/* getopt returns this plus a flag's number, clear of its own codes. */
enum { FIRST_CODE = 256 };

static const struct {
    const char *name, *value, *help;
} flags[FLAG_COUNT] = {
    [FLAG_ALPHA] = {"alpha", "X", "a factor, such as 2.5 or 1+2j (default 1)"},
    [FLAG_BETA] = {"beta", "X", "the factor of the last operand (default 1)"},
    [FLAG_TRANS] = {"trans", "n|t|c", "use A as it is, transposed, or conjugate-transposed"},
    [FLAG_TRANS_A] = {"trans-a", "n|t|c", "use A as it is, transposed, or conjugate-transposed"},
    [FLAG_TRANS_B] = {"trans-b", "n|t|c", "the same for B"},
    [FLAG_CONJ] = {"conj", NULL, "conjugate Y"},
    [FLAG_METHOD] = {"method", "M", "direct (the default), or eight: faster, and less accurate"},
    [FLAG_PUBLIC] = {"public", NULL, "let other users read the named result, as @USER/NAME"},
    [FLAG_SEED] = {"seed", "N", "the same seed gives the same values (default: a new one)"},
    [FLAG_OUTPUT] = {"output", "FILE",
                     "also -o; @NAME keeps it on the GPU (default: standard output)"},
    [FLAG_FORMAT] = {"format", "F", "npy, raw, txt, csv or mtx (default: by extension)"},
    [FLAG_SHAPE] = {"shape", "RxC", "of headerless files: one for all, or a list, 2x3,3x4"},
    [FLAG_TYPE] = {"type", "T", "f32, f64, c64, c128, q128 or q256; for headerless files also i32"},
    [FLAG_ORDER] = {"order", "row|col", "whether rows or columns are stored together"},
    [FLAG_JSON] = {"json", NULL, "print JSON"},
    [FLAG_SERVER] = {"server", "ADDRESS",
                     "a socket's path, or tcp://HOST:PORT (default $GPUBLAS_SERVER)"},
    [FLAG_HELP] = {"help", NULL, NULL},
    [FLAG_VERSION] = {"version", NULL, NULL},
};

static const char *parse_trans(const char *text, int *out)
{
    static const char letters[] = "ntc";
    const char *found = strlen(text) == 1 ? strchr(letters, tolower((unsigned char)*text)) : NULL;
    *out = found ? TRANS_NONE + (int)(found - letters) : TRANS_NONE;
    return found ? NULL : "n, t or c";
}

/* Returns what the value should have been, or NULL if it is good. */
static const char *apply(arguments *out, int flag, const char *value)
{
    const char **texts[FLAG_COUNT] = {[FLAG_OUTPUT] = &out->output,
                                      [FLAG_SHAPE] = &out->raw.shape,
                                      [FLAG_TYPE] = &out->raw.type,
                                      [FLAG_ORDER] = &out->raw.order,
                                      [FLAG_SERVER] = &out->server};
    char *end;
    out->given |= 1U << flag;
    switch (flag) {
    case FLAG_ALPHA:
    case FLAG_BETA:
        return text_parse_scalar(value, flag == FLAG_ALPHA ? &out->alpha : &out->beta)
                   ? NULL
                   : "a number such as 2.5 or 1+2j";
    case FLAG_TRANS:
    case FLAG_TRANS_A:
    case FLAG_TRANS_B:
        return parse_trans(value, flag == FLAG_TRANS_B ? &out->trans_b : &out->trans_a);
    case FLAG_FORMAT:
        out->format = format_by_word(value);
        return out->format == FORMAT_UNKNOWN ? "npy, raw, txt, csv or mtx" : NULL;
    case FLAG_METHOD:
        out->eight_products = strcmp(value, "eight") == 0;
        return out->eight_products || strcmp(value, "direct") == 0 ? NULL : "direct or eight";
    case FLAG_SEED:
        errno = 0;
        out->seed = strtoull(value, &end, 10);
        return !isdigit((unsigned char)*value) || *end || errno ? "a whole number" : NULL;
    default:
        if (!texts[flag])
            return NULL;
        *texts[flag] = value;
        return *value ? NULL : "something";
    }
}

status arguments_parse(arguments *out, int argc, char **argv, failure *error)
{
    *out =
        (arguments){.alpha = {1, 0}, .beta = {1, 0}, .trans_a = TRANS_NONE, .trans_b = TRANS_NONE};
    struct option options[FLAG_COUNT + 1] = {0};
    for (int i = 0; i < FLAG_COUNT; i++)
        options[i] = (struct option){flags[i].name, flags[i].value != NULL, NULL, FIRST_CODE + i};

    for (int code; (code = getopt_long(argc, argv, ":o:h", options, NULL)) != -1;) {
        if (code == ':')
            return fail(error, STATUS_ARGUMENT, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            return fail(error, STATUS_ARGUMENT, "unknown option -%c", optopt);
        if (code == '?')
            return fail(error, STATUS_ARGUMENT, "unknown option %s", argv[optind - 1]);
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

const char *arguments_stray_flag(const arguments *a, unsigned allowed)
{
    for (int i = 0; i < FLAG_COUNT; i++)
        if (1U << i & a->given & ~allowed)
            return flags[i].name;
    return NULL;
}

void arguments_print_help(unsigned allowed)
{
    for (int i = 0; i < FLAG_COUNT; i++) {
        if (1U << i & allowed) {
            const int columns =
                printf("  --%s %s", flags[i].name, flags[i].value ? flags[i].value : "");
            printf("%*s%s\n", 20 - columns, "", flags[i].help);
        }
    }
}
