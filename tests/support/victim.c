#include "tests/support/victim.h"

#include "client/lib/connection.h"
#include "tests/support/lapack_case.h"
#include "tests/support/test_case.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CALLS = 24, MAX_DESCRIPTORS = 64 };

typedef struct {
    const char *name;
    memory_kind kind;
    int least_size, most_size;
    int calls; /* in each round; more than one are queued */
    bool has_own_outputs, avoids_ring, stages, allocates, is_drop_in, is_lapack, uses_tls;
} call_path;

static const call_path paths[] = {
    {"socket", KIND_ORDINARY, 2, 120, 1, .avoids_ring = true},
    {"ring", KIND_ORDINARY, 2, 100, .calls = 1},
    {"staged", KIND_ORDINARY, 40, 160, 1, .stages = true},
    {"shared", KIND_SHARED, 2, 200, .calls = 1},
    {"resident", KIND_RESIDENT, 2, 200, .calls = 1},
    {"resident, allocated anew", KIND_RESIDENT, 2, 60, 1, .allocates = true},
    {"queued, shared", KIND_SHARED, 2, 100, .calls = 6},
    {"queued, resident", KIND_RESIDENT, 2, 140, .calls = 6},
    {"queued, socket", KIND_SHARED, 2, 100, 6, .avoids_ring = true},
    {"batched", KIND_RESIDENT, 2, 16, MAX_CALLS, .has_own_outputs = true},
    {"drop-in, ring", KIND_ORDINARY, 2, 100, 1, .is_drop_in = true},
    {"drop-in, staged", KIND_ORDINARY, 120, 200, 1, .is_drop_in = true},
    {"drop-in's LAPACK, inline", KIND_ORDINARY, 10, 60, 1, .is_drop_in = true, .is_lapack = true},
    {"drop-in's LAPACK, staged", KIND_ORDINARY, 182, 190, 1, .is_drop_in = true, .is_lapack = true},
    {"TLS", KIND_ORDINARY, 2, 200, 1, .uses_tls = true},
    {"TLS, queued", KIND_RESIDENT, 2, 100, 6, .uses_tls = true},
    {"drop-in, TLS", KIND_ORDINARY, 2, 200, 1, .is_drop_in = true, .uses_tls = true},
};

typedef void cblas_dgemm_function(int, int, int, int, int, int, double, const double *, int,
                                  const double *, int, double, double *, int);

/* Each call adds A B to an output, so an output is right if it is A B times its calls so far. A
 * call that is lost, or that runs twice, therefore shows. */
typedef struct {
    victim *self;
    const call_path *path;
    gpublas_handle handle;
    cblas_dgemm_function *drop_in;
    int64_t size, elements, outputs;
    double *a, *b, *c;
    double *product;
    double *seen; /* the outputs, or a copy of resident ones */
    int64_t calls_done[MAX_CALLS];
} workload;

/* cmocka's own checks would carry on with the parent's tests in this child. */
static void insist(const workload *w, bool holds, const char *complaint)
{
    if (holds)
        return;
    fprintf(stderr, "%s, size %" PRId64 ", round %d: %s (last error: %s)\n", w->path->name, w->size,
            w->self->rounds, complaint, gpublas_last_error());
    w->self->has_ended = true;
    _exit(EXIT_FAILURE);
}

static double *copy_to(const workload *w, memory_kind kind, double *values, int64_t count)
{
    void *array = values;
    if (kind != KIND_ORDINARY)
        insist(w,
               (kind == KIND_SHARED ? gpublas_host_alloc : gpublas_device_alloc)(
                   w->handle, count * 8, &array) == GPUBLAS_OK &&
                   gpublas_memcpy(w->handle, array, values, count * 8) == GPUBLAS_OK,
               "cannot make an array");
    return array;
}

/* No other thread has seen these arrays yet, so TSan would only make this loop slow. */
__attribute__((no_sanitize("thread"))) static double *product_of(const double *a, const double *b,
                                                                 int64_t n)
{
    double *product = filled(n * n, 0);
    for (int64_t j = 0; j < n; j++)
        for (int64_t l = 0; l < n; l++)
            for (int64_t i = 0; i < n; i++)
                product[i + j * n] += a[i + l * n] * b[l + j * n];
    return product;
}

/* No element of the product is 0, so every element tells how many calls have reached it. */
static void make_arrays(workload *w, rng *choices)
{
    const int64_t all = w->outputs * w->elements;
    double *a = filled(w->elements, 0), *b = filled(w->elements, 0);
    for (int64_t i = 0; i < w->elements; i++) {
        a[i] = (double)rng_between(choices, 1, 4);
        b[i] = (double)rng_between(choices, 1, 4);
    }
    w->product = product_of(a, b, w->size);
    w->a = copy_to(w, w->path->kind, a, w->elements);
    w->b = copy_to(w, w->path->kind, b, w->elements);
    w->c = copy_to(w, w->path->kind, filled(all, 0), all);
    w->seen = w->path->kind == KIND_RESIDENT
                  ? copy_to(w, w->path->uses_tls ? KIND_ORDINARY : KIND_SHARED, filled(all, 0), all)
                  : w->c;
}

static any_function *load_from_drop_in(const workload *w, const test_daemon *d, const char *symbol)
{
    setenv("GPUBLAS_SERVER", w->path->uses_tls ? d->tls_address : d->socket, 1);
    setenv("GPUBLAS_OFFLOAD", "always", 1);
    void *library = dlopen(BUILD_FOLDER "/lib/libgpublas-blas.so.1", RTLD_NOW);
    any_function *function = function_at(library ? dlsym(library, symbol) : NULL);
    insist(w, function, "cannot load the drop-in");
    return function;
}

static void connect_by_path(workload *w, const test_daemon *d)
{
    if (w->path->is_drop_in) {
        w->drop_in = (cblas_dgemm_function *)load_from_drop_in(w, d, "cblas_dgemm");
        return;
    }
    insist(w,
           gpublas_connect(w->path->uses_tls ? d->tls_address : d->socket, &w->handle) ==
               GPUBLAS_OK,
           "cannot connect");
    if (w->path->avoids_ring)
        inline_everything(w->handle);
    if (w->path->stages)
        stage_everything(w->handle, 8 * KIB);
}

/* How many of a round's first `calls` calls write to this output. */
static int64_t calls_on(const workload *w, int64_t output, int calls)
{
    return w->path->has_own_outputs ? output < calls : calls;
}

/* Whether each element is as it would be after one of these two numbers of the round's calls. */
static bool shows(const workload *w, int calls, int or_calls)
{
    for (int64_t output = 0; output < w->outputs; output++) {
        const double one = (double)(w->calls_done[output] + calls_on(w, output, calls));
        const double other = (double)(w->calls_done[output] + calls_on(w, output, or_calls));
        const double *seen = w->seen + output * w->elements;
        for (int64_t i = 0; i < w->elements; i++)
            if (seen[i] != one * w->product[i] && seen[i] != other * w->product[i])
                return false;
    }
    return true;
}

static gpublas_status note(workload *w, gpublas_status result)
{
    if (result != GPUBLAS_OK) {
        snprintf(w->self->message, sizeof w->self->message, "%s", gpublas_last_error());
        w->self->failures++;
    }
    return result;
}

static gpublas_status fetch(const workload *w, gpublas_handle h)
{
    return w->seen == w->c ? GPUBLAS_OK
                           : gpublas_memcpy(h, w->seen, w->c, w->outputs * w->elements * 8);
}

static gpublas_status multiply(const workload *w, gpublas_handle h, double *c)
{
    const int n = (int)w->size;
    if (!w->drop_in)
        return gpublas_dgemm(h, GPUBLAS_COL_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS, n, n, n, 1,
                             w->a, n, w->b, n, 1, c, n);
    w->drop_in(LAYOUT_COL, TRANS_NONE, TRANS_NONE, n, n, n, 1, w->a, n, w->b, n, 1, c, n);
    return GPUBLAS_OK;
}

/* Queued calls are checked only through gpublas_wait, which must be enough here. */
static gpublas_status make_calls(const workload *w)
{
    if (w->path->calls == 1)
        return multiply(w, w->handle, w->c);
    gpublas_handle queue = gpublas_async(w->handle);
    for (int i = 0; i < w->path->calls; i++)
        multiply(w, queue, w->c + i % w->outputs * w->elements);
    if (w->path->uses_tls) { /* A copy to ordinary memory cannot be queued. */
        const gpublas_status result = gpublas_wait(queue);
        return result != GPUBLAS_OK ? result : fetch(w, w->handle);
    }
    fetch(w, queue);
    return gpublas_wait(queue);
}

/* False once the connection has ended. */
static bool run_round(workload *w)
{
    const int all = w->path->calls;
    const gpublas_status result = note(w, make_calls(w));
    if (status_is_fatal((status)result)) {
        insist(w, w->path->kind != KIND_ORDINARY || shows(w, 0, all),
               "a lost call left a value that is neither old nor final");
        return false;
    }
    for (bool is_fetched = all > 1 && result == GPUBLAS_OK; !is_fetched;) {
        const gpublas_status fetched = note(w, fetch(w, w->handle));
        if (status_is_fatal((status)fetched))
            return false;
        is_fetched = fetched == GPUBLAS_OK;
    }
    /* A queue does not say which of its calls was refused, so any first part of it may have run. */
    int done = result == GPUBLAS_OK || all > 1 ? all : 0;
    while (result != GPUBLAS_OK && done > 0 && !shows(w, done, done))
        done--;
    insist(w, shows(w, done, done),
           result == GPUBLAS_OK ? "success was reported for a wrong result"
                                : "a refused or skipped call changed its output");
    for (int64_t output = 0; output < w->outputs; output++)
        w->calls_done[output] += calls_on(w, output, done);
    return true;
}

/* Replaces the output with a new buffer, which is likely to get the memory of the one before last.
 * The next round's check then shows whether it was zeroed. False once the connection has ended. */
static bool replace_output(workload *w)
{
    void *fresh;
    gpublas_status result = note(w, gpublas_device_alloc(w->handle, w->elements * 8, &fresh));
    if (result == GPUBLAS_OK) {
        result = note(w, gpublas_free(w->handle, w->c));
        w->c = fresh;
        w->calls_done[0] = 0;
    }
    return !status_is_fatal((status)result);
}

static void cut_link(int number)
{
    (void)number;
    const int saved_errno = errno;
    for (int fd = STDERR_FILENO + 1; fd < MAX_DESCRIPTORS; fd++)
        shutdown(fd, SHUT_RDWR);
    errno = saved_errno;
}

static void run_products(workload *w, const test_daemon *d, rng *choices)
{
    connect_by_path(w, d);
    make_arrays(w, choices);
    while (w->self->rounds < w->self->last_round && (!w->path->allocates || replace_output(w)) &&
           run_round(w))
        w->self->rounds++;
}

static void run_lapack(workload *w, const test_daemon *d, rng *choices)
{
    const lapack_variant variant = (lapack_variant)rng_between(choices, 0, VARIANT_COUNT - 1);
    lapack_case *c = lapack_case_new(variant, (int)w->size, choices);
    any_function *function = load_from_drop_in(w, d, lapack_case_symbol(variant));
    for (; w->self->rounds < w->self->last_round; w->self->rounds++)
        insist(w, lapack_case_passes(c, function), "a call of LAPACK gave a wrong result");
}

static _Noreturn void run(workload *w, const test_daemon *d, rng *choices)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    closefrom(STDERR_FILENO + 1);
    signal(SIGSEGV, SIG_DFL); /* cmocka's handler would carry on with the parent's tests */
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = cut_link}, NULL);
    (w->path->is_lapack ? run_lapack : run_products)(w, d, choices);
    w->self->has_ended = true;
    _exit(EXIT_SUCCESS);
}

victim *victim_start(const test_daemon *d, int path, rng *choices)
{
    victim *v = mmap(NULL, sizeof *v, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(v != MAP_FAILED, "out of memory");
    const call_path *p = &paths[path];
    *v = (victim){.path_name = p->name, .is_drop_in = p->is_drop_in, .last_round = INT_MAX};
    workload w = {.self = v,
                  .path = p,
                  .size = rng_between(choices, p->least_size, p->most_size),
                  .outputs = p->has_own_outputs ? p->calls : 1};
    w.elements = w.size * w.size;
    const pid_t pid = fork();
    require(pid >= 0, "cannot fork");
    if (pid == 0)
        run(&w, d, choices);
    v->pid = pid;
    return v;
}

victim victim_finish(victim *v)
{
    int outcome = -1;
    for (int tries = 0; waitpid(v->pid, &outcome, WNOHANG) == 0;)
        keep_waiting(&tries, v->path_name);
    const victim last = *v;
    munmap(v, sizeof *v);
    require(outcome == 0, "the victim \"%s\" ended with wait status %#x", last.path_name, outcome);
    return last;
}
