#include "client/cli/command_table.h"

#include "client/cli/commands/commands.h"
#include "client/cli/suggest.h"

#include <limits.h>

#define WRITES (FLAG(OUTPUT) | FLAG(FORMAT) | FLAG(PUBLIC) | FLAG(SERVER) | FLAG(TIME))
#define DESCRIBES                                                                                  \
    (FLAG(SHAPE) | FLAG(TYPE) | FLAG(ORDER) | FLAG(DELIMITER) | FLAG(DECIMAL) | FLAG(SKIP_LINES) | \
     FLAG(ROW_NAMES) | FLAG(COLUMNS) | FLAG(MISSING))
#define READS (DESCRIBES | FLAG(PRECISION))
#define COPIES (READS | WRITES | FLAG(QUATERNIONS))
#define COMPUTES (READS | WRITES | FLAG(CHECK))
#define SCALES (COMPUTES | FLAG(ALPHA))
#define MULTIPLIES (SCALES | FLAG(BETA) | FLAG(TRANS_A) | FLAG(TRANS_B))

// clang-format off
static const command commands[] = {
    {"gemm", "A B [C]", 2, 3, MULTIPLIES, run_gemm, "alpha op(A) op(B) + beta C",
     {"a.npy b.csv -o c.npy --check", "a.bin b.bin --shape 2x3,3x4 --type f64 --order col"}},
    {"qgemm", "A B [C]", 2, 3, MULTIPLIES | FLAG(METHOD), run_qgemm,
     "the same, of quaternions: (rows, cols, 4)", {"a.npy b.npy --method eight -o c.npy"}},
    {"gemv", "A X [Y]", 2, 3, SCALES | FLAG(BETA) | FLAG(TRANS), run_gemv, "alpha op(A) X + beta Y",
     {"a.mtx x.txt --trans t", "@weights x.npy -o y.npy"}},
    {"trsm", "A B --uplo u|l", 2, 2, SCALES | FLAG(UPLO) | FLAG(SIDE) | FLAG(TRANS) | FLAG(UNIT), run_trsm,
     "the X of op(A) X = alpha B; A is triangular",
     {"l.npy b.npy --uplo l -o x.npy", "u.csv b.csv --uplo u --side r --unit"}},
    {"solve", "A B", 2, 2, COMPUTES, run_solve, "the X of A X = B; A is square",
     {"a.npy b.npy -o x.npy --check", "@stiffness loads.csv"}},
    {"lstsq", "A B", 2, 2, COMPUTES | FLAG(RCOND), run_lstsq, "the shortest X that brings A X closest to B",
     {"design.csv y.csv", "a.npy b.npy --rcond 1e-8 -o x.npy"}},
    {"inv", "A", 1, 1, COMPUTES, run_inv, "the inverse", {"a.npy -o inverse.npy"}},
    {"det", "A", 1, 1, COMPUTES | FLAG(LOG), run_det, "the determinant", {"a.csv", "covariance.npy --log"}},
    {"chol", "A", 1, 1, COMPUTES | FLAG(UPLO), run_chol, "the L of A = L L^H; with --uplo u, the U of U^H U",
     {"covariance.npy -o l.npy"}},
    {"qr", "A", 1, 1, COMPUTES | FLAG(Q_FACTOR), run_qr, "the R of A = Q R",
     {"a.npy -o r.npy --q-factor q.npy"}},
    {"eigh", "A", 1, 1, COMPUTES | FLAG(UPLO) | FLAG(VECTORS), run_eigh,
     "the eigenvalues of a symmetric or Hermitian A", {"h.npy", "h.npy -o w.npy --vectors v.npy"}},
    {"eig", "A", 1, 1, COMPUTES | FLAG(VECTORS), run_eig, "the eigenvalues of any square A",
     {"a.mtx --vectors v.npy"}},
    {"svd", "A", 1, 1, COMPUTES | FLAG(U) | FLAG(VT), run_svd, "the singular values",
     {"a.npy", "a.npy -o s.npy --u u.npy --vt vt.npy"}},
    {"transpose", "A", 1, 1, COMPUTES | FLAG(CONJ), run_transpose, "the transpose", {"a.csv -o t.csv"}},
    {"ger", "X Y [A]", 2, 3, SCALES | FLAG(CONJ), run_ger, "alpha X Y^T + A", {"x.txt y.txt -o a.csv"}},
    {"axpy", "X Y", 2, 2, SCALES, run_axpy, "alpha X + Y", {"x.npy y.npy --alpha -1"}},
    {"scal", "X", 1, 1, SCALES, run_scal, "alpha X", {"x.npy --alpha 1+2j"}},
    {"dot", "X Y", 2, 2, COMPUTES, run_dot, "the dot product", {"data.txt:x data.txt:y"}},
    {"dotc", "X Y", 2, 2, COMPUTES, run_dotc, "the dot product, with X conjugated", {"x.npy y.npy"}},
    {"nrm2", "X", 1, 1, COMPUTES, run_nrm2, "the Euclidean norm", {"x.csv"}},
    {"asum", "X", 1, 1, COMPUTES, run_asum, "the sum of |Re| + |Im|", {"x.csv"}},
    {"iamax", "X", 1, 1, COMPUTES, run_iamax, "the index, from 0, of the largest |Re| + |Im|", {"x.csv"}},
    {"show", "FILE", 1, 1, COPIES, run_show, "a file's matrix, as text",
     {"a.npy", "sheet.csv --skip-lines 2 --row-names yes"}},
    {"convert", "FILE -o OUT", 1, 1, COPIES, run_show, "a file's matrix, in another format",
     {"a.csv -o a.npy --precision f32", "data.h5:/run1/x -o x.mat"}},
    {"random", "RxC", 1, 1, WRITES | FLAG(TYPE) | FLAG(ORDER) | FLAG(SEED), run_random,
     "a matrix of values that are uniform in [-1, 1)", {"2000x1500 --type f32 --seed 1 -o a.npy"}},
    {"put", "NAME FILE", 2, 2, COPIES & ~(FLAG(OUTPUT) | FLAG(FORMAT)), run_put,
     "keeps a file's matrix on the GPU, as @NAME", {"weights w.npy --public"}},
    {"get", "NAME", 1, 1, WRITES | FLAG(PRECISION), run_get, "a named matrix", {"weights -o w.npy"}},
    {"ls", "", 0, 0, FLAG(SERVER) | FLAG(JSON), run_ls, "the named matrices that you may read", {"", "--json"}},
    {"rm", "NAME", 1, 1, FLAG(SERVER), run_rm, "removes one of your names", {"weights"}},
    {"info", "[FILE]", 0, 1, FLAG(SERVER) | DESCRIBES, run_info,
     "describes the daemon, or lists what a file holds", {"", "results.mat"}},
    {"status", "", 0, 0, FLAG(SERVER) | FLAG(JSON), run_status,
     "its health, memory and clients; exits with 1 unless well", {"--json"}},
    {"top", "[COUNT]", 0, 1, FLAG(SERVER), run_top, "who uses the GPU, second by second", {"", "10"}},
    {"kick", "CLIENT|USER", 1, 1, FLAG(SERVER) | FLAG(DURATION), run_kick,
     "disconnects a client, or keeps a user out; for administrators", {"17", "uid:1000 --duration 2h"}},
    {"bench", "[SIZE]", 0, 1, FLAG(SERVER) | FLAG(TYPE), run_bench,
     "times gemm on the CPU and the GPU, by size", {"4096 --type f32"}},
    {"run", "-- PROGRAM...", 1, INT_MAX, FLAG(REPORT) | FLAG(SERVER), run_program,
     "runs a program, whose large calls of BLAS and LAPACK go to the GPU",
     {"-- python3 script.py", "--report -- Rscript script.R"}},
};

static const char *const synonyms[][2] = {
    {"multiply", "gemm"}, {"matmul", "gemm"}, {"mul", "gemm"}, {"norm", "nrm2"},
    {"add", "axpy"}, {"print", "show"}, {"cat", "show"}, {"list", "ls"}, {"remove", "rm"},
    {"delete", "rm"}, {"rand", "random"}, {"version", "--version"}, {"inverse", "inv"},
    {"determinant", "det"}, {"cholesky", "chol"}, {"eigvals", "eig"}, {"eigvalsh", "eigh"},
};
// clang-format on

const command *command_table_find(const char *name)
{
    for (int i = 0; name && i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

const char *command_table_suggest(const char *typed)
{
    suggestion best = suggestion_for(typed);
    for (int i = 0; i < COUNT_OF(commands); i++)
        suggestion_consider(&best, commands[i].name, commands[i].name);
    for (int i = 0; i < COUNT_OF(synonyms); i++)
        suggestion_consider(&best, synonyms[i][0], synonyms[i][1]);
    return best.word;
}

static void print_examples(const command *c)
{
    printf("\nExamples:\n");
    for (int i = 0; i < COUNT_OF(c->examples) && c->examples[i]; i++)
        printf("    gpublas-cli %s%s%s\n", c->name, *c->examples[i] ? " " : "", c->examples[i]);
}

void command_table_print_help(const command *c)
{
    if (c) {
        printf("Usage: gpublas-cli %s%s%s [OPTION]...\n    %s\n\n", c->name,
               *c->operands ? " " : "", c->operands, c->summary);
        arguments_print_help(c->flags);
        print_examples(c);
        return;
    }
    printf("Usage: gpublas-cli COMMAND [FILE]... [OPTION]...\n"
           "Runs BLAS and LAPACK on matrix files, through gpublasd.\n\n");
    for (c = commands; c < commands + COUNT_OF(commands); c++)
        printf("  %-10s%-15s%s\n", c->name, c->operands, c->summary);
    printf(
        "\nA file is known by its content: .npy, .npz, MATLAB, HDF5, Matrix Market, CSV and other\n"
        "delimited text, xlsx, safetensors, Octave's text, Armadillo, .fbin, or headerless data.\n"
        "It may be compressed, and FILE:NAME picks a variable, a data set or a sheet.\n"
        "- is standard input, and @NAME a matrix on the GPU, also after -o.\n"
        "COMMAND --help has a command's options, and man gpublas-cli has the rest.\n");
    print_examples(&commands[0]);
}
