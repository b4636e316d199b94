/* The back end under test, with faults that files in the working directory switch on:
 *   hold     no work is seen to finish
 *   fail     the device fails
 *   freeze   the executor does not come back from the back end
 *   scarce   allocations over 256 KiB fail, as if other programs had the memory
 *   skew     alpha is a thousandth too large, other than in a batch
 *   boast    if it is there at the start, even the CPU back end says that it is a GPU
 * The file `batch` there is as long as the largest batch so far. */
#include "server/backend/cpu/cpu.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const backend *real;

static bool is_on(const char *fault)
{
    return access(fault, F_OK) == 0;
}

static void *rigged_alloc(int64_t bytes)
{
    return bytes > 256 * KIB && is_on("scarce") ? NULL : real->alloc(bytes);
}

static int64_t rigged_marks_reached(backend_stream *stream)
{
    static struct {
        backend_stream *stream;
        int64_t reached;
    } seen[16];
    int i = 0;
    while (seen[i].stream && seen[i].stream != stream)
        i++;
    seen[i].stream = stream;
    if (!is_on("hold"))
        seen[i].reached = real->marks_reached(stream);
    return seen[i].reached;
}

static void rigged_run(backend_stream *stream, const primitive *p)
{
    primitive skewed = *p;
    skewed.alpha.re *= is_on("skew") ? 1.001 : 1;
    real->run(stream, &skewed);
}

static void rigged_run_batch(backend_stream *stream, const primitive *items, int count)
{
    static int largest;
    const int file = count > largest ? creat("batch", 0600) : -1;
    if (file >= 0 && ftruncate(file, count) == 0)
        largest = count;
    if (file >= 0)
        close(file);
    real->run_batch(stream, items, count);
}

static const char *rigged_failure(void)
{
    while (is_on("freeze"))
        usleep(10000);
    return is_on("fail") ? "testing: a rigged fault" : real->failure();
}

__attribute__((visibility("default"))) backend_open BACKEND_ENTRY;

const backend *BACKEND_ENTRY(int device_index, failure *error)
{
    static backend rigged;
    union {
        backend_open *open;
        void *symbol;
    } entry = {cpu_backend_open};
    const char *name = getenv("GPUBLAS_TEST_BACKEND");
    if (name && strcmp(name, "cuda") == 0) {
        void *module = dlopen(BUILD_FOLDER "/lib/gpublas/backend-cuda.so", RTLD_NOW);
        entry.symbol = module ? dlsym(module, BACKEND_ENTRY_NAME) : NULL;
    }
    failure_set(error, STATUS_SYSTEM, "", "there is no CUDA module");
    real = entry.symbol ? entry.open(device_index, error) : NULL;
    if (!real)
        return NULL;
    rigged = *real;
    if (is_on("boast"))
        strcpy(rigged.info.backend, "cuda");
    rigged.alloc = rigged_alloc;
    rigged.marks_reached = rigged_marks_reached;
    rigged.run = rigged_run;
    rigged.run_batch = rigged_run_batch;
    rigged.failure = rigged_failure;
    return &rigged;
}
