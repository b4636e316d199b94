/* One process of the load tool: a thread for each connection, until standard input ends.
 *
 *   load_client mixed CONNECTIONS RATE SEED   rounds of checked calls, RATE a second in all
 *   load_client idle CONNECTIONS 0 SEED       one round of each small kind, and then nothing
 *   load_client product CONNECTIONS SIZE 0    resident products of that size, without a pause
 *   load_client copy CONNECTIONS BYTES 0      an upload and a download of that size, twice
 *
 * It prints `KIND MICROSECONDS` for each round, and exits with 1 after any error or wrong answer.
 * If it is kicked, it exits with 3.
 */
#include "gpublas.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SMALL = 24, LARGE = 192, VECTOR = 512, QUEUED = 20, STACK_BYTES = 1 << 20, EXIT_KICKED = 3 };

#define LARGE_SHARE 0.04

typedef struct {
    pthread_t thread;
    int number;
    unsigned short dice[3];
    gpublas_handle h;
    double *resident;
} caller;

static int count;
static double amount; /* the rate or the size */
static atomic_bool is_over;

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "load_client: %s\n", what);
    _exit(EXIT_FAILURE);
}

static void check(gpublas_status status)
{
    if (status == GPUBLAS_ERR_LOST && strstr(gpublas_last_error(), "kicked"))
        _exit(EXIT_KICKED);
    require(status == GPUBLAS_OK, gpublas_last_error());
}

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Small integers, so that every result is exact. */
static void fill(caller *c, double *x, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        x[i] = (double)(nrand48(c->dice) % 17 - 8);
}

/* `a` has room for three matrices. Checks that (A B) v is A (B v), for a v with no two entries
 * alike. */
static void multiply(caller *c, double *a, int64_t n)
{
    double *b = a + n * n, *product = b + n * n, bv[LARGE] = {0};
    fill(c, a, 3 * n * n);
    check(gpublas_dgemm(c->h, GPUBLAS_ROW_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS, n, n, n, 1, a,
                        n, b, n, 0, product, n));
    for (int64_t i = 0; i < n * n; i++)
        bv[i / n] += b[i] * (double)(i % n + 1);
    for (int64_t i = 0; i < n; i++) {
        double difference = 0;
        for (int64_t j = 0; j < n; j++)
            difference += product[i * n + j] * (double)(j + 1) - a[i * n + j] * bv[j];
        require(difference == 0, "a product is wrong");
    }
}

static void small_round(caller *c)
{
    double memory[3 * SMALL * SMALL];
    multiply(c, memory, SMALL);
}

/* Only one connection in a process makes these, as each has megabytes of slots. */
static void large_round(caller *c)
{
    double *memory = malloc(sizeof(double) * 3 * LARGE * LARGE);
    require(memory, "out of memory");
    multiply(c, memory, LARGE);
    free(memory);
}

static void shared_round(caller *c)
{
    void *memory;
    const gpublas_status status =
        gpublas_host_alloc(c->h, (int64_t)sizeof(double) * 3 * SMALL * SMALL, &memory);
    if (status == GPUBLAS_ERR_UNSUPPORTED && getenv("GPUBLAS_TOKEN_FILE"))
        return;
    check(status);
    multiply(c, memory, SMALL);
    check(gpublas_free(c->h, memory));
}

static void queued_round(caller *c)
{
    double x[VECTOR], dot, wanted = 0, *y;
    fill(c, x, VECTOR);
    check(gpublas_memcpy(c->h, c->resident, x, sizeof x));
    check(gpublas_device_alloc(c->h, sizeof x, (void **)&y));
    for (int i = 0; i < QUEUED; i++)
        check(gpublas_daxpy(gpublas_async(c->h), VECTOR, 1, c->resident, 1, y, 1));
    check(gpublas_ddot(c->h, VECTOR, x, 1, y, 1, &dot));
    check(gpublas_free(c->h, y));
    for (int i = 0; i < VECTOR; i++)
        wanted += QUEUED * x[i] * x[i];
    require(dot == wanted, "a chain of queued calls is wrong");
}

/* The diagonal dominates, so the solution is close to the whole numbers from which B was made. */
static void solve_round(caller *c)
{
    double a[SMALL * SMALL], x[SMALL], b[SMALL] = {0};
    int64_t pivots[SMALL], info = -1;
    fill(c, a, (int64_t)SMALL * SMALL);
    fill(c, x, SMALL);
    for (int i = 0; i < SMALL * SMALL; i++) {
        a[i] += i / SMALL == i % SMALL ? 16 * SMALL : 0;
        b[i / SMALL] += a[i] * x[i % SMALL];
    }
    check(gpublas_dgesv(c->h, GPUBLAS_ROW_MAJOR, SMALL, 1, a, SMALL, pivots, b, 1, &info));
    for (int i = 0; i < SMALL; i++)
        require(info == 0 && fabs(b[i] - x[i]) < 1e-12, "a solution is wrong");
}

static void connect_round(caller *c)
{
    check(gpublas_connect_with(NULL, (const char *[]){"copy_threads=2", NULL}, &c->h));
}

static void visit_round(caller *c)
{
    caller visitor = *c;
    connect_round(&visitor);
    check(gpublas_close(visitor.h));
}

static void time_round(caller *c, const char *kind, void (*run)(caller *))
{
    const double start_us = now_us();
    run(c);
    printf("%s %.0f\n", kind, now_us() - start_us);
}

static void think(caller *c, double rate)
{
    const double until_us = now_us() - log(1 - erand48(c->dice)) / rate * 1e6;
    for (double left_us; !is_over && (left_us = until_us - now_us()) > 0;)
        usleep((useconds_t)fmin(left_us, 5e5));
}

static void *mix(void *context)
{
    caller *c = context;
    const bool is_large = c->number == 0;
    const double rate = amount * (is_large ? LARGE_SHARE : (1 - LARGE_SHARE) / (count - 1));
    check(gpublas_device_alloc(c->h, VECTOR * sizeof(double), (void **)&c->resident));
    for (think(c, rate); !is_over; think(c, rate)) {
        const long choice = nrand48(c->dice) % 20;
        if (is_large)
            time_round(c, "large", large_round);
        else if (choice == 0)
            time_round(c, "connect", visit_round);
        else if (choice == 1)
            time_round(c, "shared", shared_round);
        else if (choice < 4)
            time_round(c, "solve", solve_round);
        else if (choice < 12)
            time_round(c, "small", small_round);
        else
            time_round(c, "queued", queued_round);
    }
    return NULL;
}

static void *idle(void *context)
{
    caller *c = context;
    check(gpublas_device_alloc(c->h, VECTOR * sizeof(double), (void **)&c->resident));
    small_round(c);
    time_round(c, "queued", queued_round);
    return NULL;
}

static void product_round(caller *c)
{
    const int64_t n = (int64_t)amount;
    check(gpublas_dgemm(c->h, GPUBLAS_COL_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_NO_TRANS, n, n, n, 1,
                        c->resident, n, c->resident, n, 0, c->resident + n * n, n));
}

static void *repeat_product(void *context)
{
    caller *c = context;
    check(gpublas_device_alloc(c->h, (int64_t)(2 * amount * amount * sizeof(double)),
                               (void **)&c->resident));
    while (!is_over)
        time_round(c, "product", product_round);
    return NULL;
}

static void *copy(void *context)
{
    caller *c = context;
    const size_t bytes = (size_t)amount;
    char *sent = malloc(bytes), *back = calloc(bytes, 1);
    require(sent && back, "out of memory");
    for (size_t i = 0; i < bytes; i++)
        sent[i] = (char)(i % 251);
    check(gpublas_device_alloc(c->h, (int64_t)bytes, (void **)&c->resident));
    for (int round = 0; round < 2; round++) {
        const double start_us = now_us();
        check(gpublas_memcpy(c->h, c->resident, sent, (int64_t)bytes));
        const double middle_us = now_us();
        check(gpublas_memcpy(c->h, back, c->resident, (int64_t)bytes));
        printf("upload %.0f\ndownload %.0f\n", middle_us - start_us, now_us() - middle_us);
    }
    require(memcmp(sent, back, bytes) == 0, "a copy is wrong");
    free(sent);
    free(back);
    return NULL;
}

int main(int argc, char **argv)
{
    require(argc == 5, "see the top of load_client.c for its arguments");
    count = (int)strtol(argv[2], NULL, 10);
    amount = strtod(argv[3], NULL);
    void *(*run)(void *) = strcmp(argv[1], "mixed") == 0  ? mix
                           : strcmp(argv[1], "copy") == 0 ? copy
                           : strcmp(argv[1], "idle") == 0 ? idle
                                                          : repeat_product;
    caller *callers = calloc((size_t)count, sizeof *callers);
    require(callers, "out of memory");
    setvbuf(stdout, NULL, _IOLBF, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (int i = 0; i < count; i++) {
        caller *c = &callers[i];
        *c = (caller){.number = i,
                      .dice = {1, (unsigned short)i, (unsigned short)strtol(argv[4], NULL, 10)}};
        connect_round(c);
        require(pthread_create(&c->thread, &attributes, run, c) == 0, "cannot start a thread");
    }
    while (getchar() != EOF)
        continue;
    is_over = true;
    for (int i = 0; i < count; i++) {
        pthread_join(callers[i].thread, NULL);
        check(gpublas_close(callers[i].h));
    }
    free(callers);
    return EXIT_SUCCESS;
}
