#include "tests/support/check.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

void check_failed(const char *file, int line, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vprint_error(format, values);
    va_end(values);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_status(const char *file, int line, gpublas_status got, gpublas_status wanted,
                  const char *text)
{
    if (got != wanted || !strstr(gpublas_last_error(), text))
        check_failed(file, line, "wanted status %d with \"%s\", got %d with \"%s\"", wanted, text,
                     got, gpublas_last_error());
}

void check_doubles(const char *file, int line, const double *got, const double *wanted, int count)
{
    for (int i = 0; i < count; i++)
        if (got[i] != wanted[i] && !(isnan(got[i]) && isnan(wanted[i])))
            check_failed(file, line, "element %d is %.17g, not %.17g", i, got[i], wanted[i]);
}

void *must_calloc(int64_t count, int64_t bytes)
{
    void *memory = calloc((size_t)max64(count, 1), (size_t)bytes);
    require(memory, "out of memory");
    return memory;
}

double *filled(int64_t count, double value)
{
    double *values = must_calloc(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = value;
    return values;
}

void assert_all(const double *values, int64_t count, double wanted)
{
    for (int64_t i = 0; i < count; i++)
        require(values[i] == wanted, "element %" PRId64 " is %.17g, not %.17g", i, values[i],
                wanted);
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

void keep_waiting(int *tries, const char *what)
{
    require(++*tries < 30000, "gave up waiting for %s", what);
    usleep(2000);
}
