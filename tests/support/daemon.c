#include "tests/support/daemon.h"

#include "client/lib/connection.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 24 };

test_daemon common_daemon;
gpublas_handle common;

static const char *backend_name(void)
{
    const char *name = getenv("GPUBLAS_TEST_BACKEND");
    return name ? name : "cpu";
}

static test_daemon launch(const char *program, const char *backend, const char *const *flags)
{
    test_daemon d = {.folder = "/tmp/gpublas-test-XXXXXX"};
    require(mkdtemp(d.folder), "cannot make a folder");
    snprintf(d.socket, sizeof d.socket, "%s/socket", d.folder);
    const char *words[MAX_WORDS] = {"compute-sanitizer",
                                    "--error-exitcode=99",
                                    "--max-connections=64",
                                    program,
                                    "--listen",
                                    d.socket,
                                    "--log-level",
                                    "warning",
                                    "--backend",
                                    backend};
    int count = 10;
    if (getenv("GPUBLAS_TEST_EMULATED") && strcmp(program, BUILD_FOLDER "/bin/gpublasd") == 0)
        words[count++] = "--fp64=emulated";
    while (*flags)
        words[count++] = *flags++;
    char **command = (char **)words + (getenv("GPUBLAS_TEST_MEMCHECK") ? 0 : 3);
    d.child = fork();
    require(d.child >= 0, "cannot fork");
    if (d.child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (chdir(d.folder) == 0)
            execvp(command[0], command);
        _exit(127);
    }
    gpublas_handle h;
    for (int tries = 0; gpublas_connect(d.socket, &h) != GPUBLAS_OK;) {
        require(waitpid(d.child, NULL, WNOHANG) == 0, "the %s daemon did not start", backend);
        keep_waiting(&tries, "the daemon to start");
    }
    struct ucred peer;
    assert_int_equal(getsockopt(h->connection->requests.transport.channel.socket, SOL_SOCKET,
                                SO_PEERCRED, &peer, &(socklen_t){sizeof peer}),
                     0);
    d.pid = peer.pid;
    assert_ok(gpublas_close(h));
    return d;
}

static test_daemon check_backend(test_daemon d)
{
    gpublas_handle h = daemon_connect(&d);
    const gpublas_info info = info_of(h);
    assert_string_equal(info.backend, backend_name());
    assert_ok(gpublas_close(h));
    return d;
}

test_daemon daemon_start(const char *flag, ...)
{
    const char *flags[MAX_WORDS] = {flag};
    va_list more;
    va_start(more, flag);
    for (int i = 0; flags[i]; i++)
        flags[i + 1] = va_arg(more, const char *);
    va_end(more);
    return check_backend(launch(BUILD_FOLDER "/bin/gpublasd", backend_name(), flags));
}

/* That copy of the daemon finds the fault back end where it looks for the CUDA module. */
test_daemon daemon_start_faulty_with(const char *flag, const char *value)
{
    return check_backend(launch(BUILD_FOLDER "/tests/faulty/bin/gpublasd", "cuda",
                                (const char *[]){flag, value, NULL}));
}

/* The port stays bound until the daemon listens on it, so that no other test can take it. */
test_daemon daemon_start_faulty_with_tls(const char *flag, const char *value)
{
    if (!HAS_TLS)
        return daemon_start_faulty_with(flag, value);
    struct sockaddr_in port = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                bind(holder, (struct sockaddr *)&port, sizeof port) == 0 &&
                getsockname(holder, (struct sockaddr *)&port, &(socklen_t){sizeof port}) == 0,
            "cannot find a port");
    char address[sizeof common_daemon.tls_address];
    snprintf(address, sizeof address, "tls://127.0.0.1:%d", ntohs(port.sin_port));
    setenv("GPUBLAS_TOKEN_FILE", BUILD_FOLDER "/tests/token", 1);
    setenv("GPUBLAS_TLS_CA", BUILD_FOLDER "/tests/certificate.pem", 1);
    const char *key = BUILD_FOLDER "/tests/key.pem";
    test_daemon d =
        launch(BUILD_FOLDER "/tests/faulty/bin/gpublasd", "cuda",
               (const char *[]){"--listen", address, "--token-file", getenv("GPUBLAS_TOKEN_FILE"),
                                "--tls-cert", getenv("GPUBLAS_TLS_CA"), "--tls-key", key, flag,
                                value, NULL});
    close(holder);
    memcpy(d.tls_address, address, sizeof address);
    return check_backend(d);
}

test_daemon daemon_start_stand_in(const char *flag, const char *value)
{
    return launch(BUILD_FOLDER "/tests/stand_in/bin/gpublasd", "cuda",
                  (const char *[]){flag, value, NULL});
}

test_daemon daemon_start_faulty(void)
{
    return daemon_start_faulty_with(NULL, NULL);
}

void daemon_set_fault(const test_daemon *d, const char *fault, bool on)
{
    char path[64];
    snprintf(path, sizeof path, "%s/%s", d->folder, fault);
    if (on)
        assert_int_equal(close(creat(path, 0600)), 0);
    else
        unlink(path);
}

int64_t daemon_largest_batch(const test_daemon *d)
{
    char path[64];
    struct stat file;
    snprintf(path, sizeof path, "%s/batch", d->folder);
    assert_int_equal(stat(path, &file), 0);
    return file.st_size;
}

int daemon_end(test_daemon *d, int signal_number)
{
    int outcome = 0;
    kill(d->pid, signal_number);
    for (int tries = 0; waitpid(d->child, &outcome, WNOHANG) == 0;)
        keep_waiting(&tries, "the daemon to end");
    const char *const leftovers[] = {"socket", "hold",   "fail",    "refuse",
                                     "error",  "scarce", "lacking", "batch"};
    for (int i = 0; i < COUNT_OF(leftovers); i++)
        daemon_set_fault(d, leftovers[i], false);
    rmdir(d->folder);
    return outcome;
}

void daemon_stop(test_daemon *d)
{
    assert_int_equal(daemon_end(d, SIGTERM), 0);
}

gpublas_handle daemon_connect(const test_daemon *d)
{
    gpublas_handle h;
    assert_ok(gpublas_connect(d->socket, &h));
    return h;
}

void stage_everything(gpublas_handle h, int64_t slot_bytes)
{
    h->connection->options.max_inline_bytes = 0;
    h->connection->options.slot_bytes = slot_bytes;
}

void inline_everything(gpublas_handle h)
{
    h->connection->options.max_inline_bytes = INT64_MAX;
    h->connection->options.avoids_ring = true;
}

gpublas_info info_of(gpublas_handle h)
{
    gpublas_info info = {.size = sizeof info};
    assert_ok(gpublas_get_info(h, &info));
    return info;
}

static double *fill_new(gpublas_handle h, gpublas_status (*alloc)(gpublas_handle, int64_t, void **),
                        int64_t count, double value)
{
    void *array;
    double *values = filled(count, value);
    assert_ok(alloc(h, count * 8, &array));
    assert_ok(gpublas_memcpy(h, array, values, count * 8));
    free(values);
    return array;
}

double *shared_doubles(gpublas_handle h, int64_t count, double value)
{
    return fill_new(h, gpublas_host_alloc, count, value);
}

double *resident_doubles(gpublas_handle h, int64_t count, double value)
{
    return fill_new(h, gpublas_device_alloc, count, value);
}

int start_common(void **state)
{
    (void)state;
    common_daemon = daemon_start(NULL);
    common = daemon_connect(&common_daemon);
    return 0;
}

/* cmocka does not count a failed tear-down as a failure, so this exits. */
int stop_common(void **state)
{
    (void)state;
    if (gpublas_close(common) != GPUBLAS_OK || daemon_end(&common_daemon, SIGTERM) != 0) {
        print_error("the daemon did not stop cleanly\n");
        exit(EXIT_FAILURE);
    }
    return 0;
}
