/* gpublas-cli: the table of commands, usage, and leaving nothing behind. */
#include "client/cli/say.h"
#include "client/cli/work.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

#define WRITES (FLAG(OUTPUT) | FLAG(FORMAT) | FLAG(PUBLIC) | FLAG(SERVER))
#define READS (FLAG(SHAPE) | FLAG(TYPE) | FLAG(ORDER))
#define COMPUTES (READS | WRITES)
#define SCALES (COMPUTES | FLAG(ALPHA))
#define MULTIPLIES (SCALES | FLAG(BETA) | FLAG(TRANS_A) | FLAG(TRANS_B))

typedef struct {
    const char *name, *operands;
    int least_words, most_words;
    unsigned flags; /* with --shape, its words, other than a NAME, are inputs */
    status (*run)(work *w);
    const char *summary;
} command;

static const command commands[] = {
    {"gemm", "A B [C]", 2, 3, MULTIPLIES, run_gemm, "alpha op(A) op(B) + beta C"},
    {"qgemm", "A B [C]", 2, 3, MULTIPLIES | FLAG(METHOD), run_qgemm,
     "the same, of quaternions: (rows, cols, 4)"},
    {"gemv", "A X [Y]", 2, 3, SCALES | FLAG(BETA) | FLAG(TRANS), run_gemv,
     "alpha op(A) X + beta Y"},
    {"ger", "X Y [A]", 2, 3, SCALES | FLAG(CONJ), run_ger, "alpha X Y^T + A"},
    {"axpy", "X Y", 2, 2, SCALES, run_axpy, "alpha X + Y"},
    {"scal", "X", 1, 1, SCALES, run_scal, "alpha X"},
    {"dot", "X Y", 2, 2, COMPUTES, run_dot, "the dot product"},
    {"dotc", "X Y", 2, 2, COMPUTES, run_dotc, "the dot product, with X conjugated"},
    {"nrm2", "X", 1, 1, COMPUTES, run_nrm2, "the Euclidean norm"},
    {"asum", "X", 1, 1, COMPUTES, run_asum, "the sum of |Re| + |Im|"},
    {"iamax", "X", 1, 1, COMPUTES, run_iamax, "the index, from 0, of the largest |Re| + |Im|"},
    {"show", "FILE", 1, 1, READS | WRITES, run_show, "a file's matrix, as text"},
    {"convert", "FILE -o OUT", 1, 1, READS | WRITES, run_show,
     "a file's matrix, in another format"},
    {"random", "RxC", 1, 1, WRITES | FLAG(TYPE) | FLAG(ORDER) | FLAG(SEED), run_random,
     "a matrix of values that are uniform in [-1, 1)"},
    {"put", "NAME FILE", 2, 2, READS | FLAG(PUBLIC) | FLAG(SERVER), run_put,
     "keeps a file's matrix on the GPU, as @NAME"},
    {"get", "NAME", 1, 1, WRITES, run_get, "a named matrix"},
    {"ls", "", 0, 0, FLAG(SERVER), run_ls, "the named matrices that you may read"},
    {"rm", "NAME", 1, 1, FLAG(SERVER), run_rm, "removes one of your names"},
    {"info", "", 0, 0, FLAG(SERVER), run_info, "the daemon's back end, device and versions"},
    {"status", "", 0, 0, FLAG(SERVER) | FLAG(JSON), run_status,
     "its health, memory and clients; exits with 1 unless it is well"},
    {"kick", "CLIENT", 1, 1, FLAG(SERVER), run_kick, "disconnects a client; for administrators"},
    {"bench", "[SIZE]", 0, 1, FLAG(SERVER) | FLAG(TYPE), run_bench,
     "times gemm on the CPU and the GPU, by size"},
    {"run", "-- PROGRAM...", 1, INT_MAX, FLAG(SERVER), run_program,
     "runs a program, whose large BLAS calls then go to the GPU"},
};

static work current;

static void print_help(const command *c)
{
    if (c) {
        printf("Usage: gpublas-cli %s %s [OPTION]...\n  %s\n\n", c->name, c->operands, c->summary);
        arguments_print_help(c->flags);
        return;
    }
    printf("Usage: gpublas-cli COMMAND [FILE]... [OPTION]...\n"
           "Runs BLAS on matrix files, through gpublasd.\n\n");
    for (c = commands; c < commands + COUNT_OF(commands); c++)
        printf("  %-8s%-14s%s\n", c->name, c->operands, c->summary);
    printf("\nFiles are .npy, whatever their names, or headerless. @NAME is a matrix on the "
           "GPU.\nCOMMAND --help has its options.\n\n"
           "  gpublas-cli gemm a.bin b.bin -o c.bin\n"
           "  gpublas-cli gemm a.raw b.raw --shape 2x3,3x4 --type f64 --order col\n");
}

static void on_fatal_signal(int number)
{
    static const char changed[] = "gpublas-cli: a file shrank, or its disk failed, while in use\n";
    if (*current.output.temporary)
        unlink(current.output.temporary);
    daemon_remove_files(&current.daemon); // NOLINT(*-signal-handler,cert-sig30-c): it is safe
    if (number == SIGBUS && write(STDERR_FILENO, changed, sizeof changed - 1) > 0)
        _exit(EXIT_FAILURE);
    signal(number, SIG_DFL);
    raise(number);
}

static void do_nothing(int number)
{
    (void)number;
}

/* One that is ignored, as under nohup, stays so. */
static void catch_signal(int number, void (*handler)(int))
{
    if (signal(number, handler) == SIG_IGN)
        signal(number, SIG_IGN);
}

static void clean_up_on_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGBUS};
    for (int i = 0; i < COUNT_OF(fatal); i++)
        catch_signal(fatal[i], on_fatal_signal);
    /* So that a file past ulimit -f is an ordinary error. Unlike SIG_IGN, a handler does not pass
     * to the program that `run` starts. */
    catch_signal(SIGXFSZ, do_nothing);
}

static status run(work *w, const command *c)
{
    const arguments *a = &w->arguments;
    if (!c)
        return a->command ? work_misuse(w, "unknown command \"%s\"", a->command)
                          : work_misuse(w, "a command is missing");
    const char *stray = arguments_stray_flag(a, c->flags);
    if (stray)
        return work_misuse(w, "%s does not take --%s", c->name, stray);
    if (a->word_count < c->least_words || a->word_count > c->most_words ||
        (strstr(c->operands, "-o") && !a->output))
        return work_misuse(w, "usage: gpublas-cli %s %s", c->name, c->operands);
    const int skipped = c->run == run_put;
    if ((c->flags & FLAG(SHAPE)) &&
        work_read(w, a->words + skipped, a->word_count - skipped) != STATUS_OK)
        return w->error.code;
    const bool computes = c->run != run_show && c->run != run_put;
    for (const matrix *m = w->inputs.matrices; computes && m < w->inputs.matrices + w->inputs.count;
         m++) {
        if ((m->encoding.kind == 'q') != (c->run == run_qgemm))
            return fail(
                &w->error, STATUS_ARGUMENT,
                c->run == run_qgemm
                    ? "%s is not an array of (rows, cols, 4) reals, so it holds no quaternions"
                    : "%s has 3 dimensions; only qgemm takes that, as quaternions",
                m->name);
    }
    return c->run(w);
}

int main(int argc, char **argv)
{
    work *w = &current;
    status result = arguments_parse(&w->arguments, argc, argv, &w->error);
    w->misused = result != STATUS_OK;
    const command *c = NULL;
    for (int i = 0; w->arguments.command && i < COUNT_OF(commands); i++)
        if (strcmp(w->arguments.command, commands[i].name) == 0)
            c = &commands[i];

    if (result == STATUS_OK && (w->arguments.given & FLAG(VERSION))) {
        printf("gpublas-cli %s\n", gpublas_version());
    } else if (result == STATUS_OK && (w->arguments.given & FLAG(HELP))) {
        print_help(c);
    } else if (result == STATUS_OK) {
        clean_up_on_signals();
        result = run(w, c);
    }
    if (result != STATUS_OK)
        say("%s%s", w->error.message, w->misused ? "; see gpublas-cli --help" : "");
    output_close(&w->output);
    inputs_release(&w->inputs);
    daemon_disconnect(&w->daemon);
    return result == STATUS_OK ? EXIT_SUCCESS : w->misused ? EXIT_USAGE : EXIT_FAILURE;
}
