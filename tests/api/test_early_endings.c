/* Ends calls early in every way that there is, on every path, at random moments. The victims check
 * that each call either reports a failure or is exactly right.
 *
 * GPUBLAS_TEST_ENDINGS=10000 asks for at least that many endings in all, and GPUBLAS_TEST_SEED
 * gives other choices. An argument picks the ways whose names match it. */
#include "tests/support/victim.h"

#include "client/lib/connection.h"
#include "protocol/os/backoff.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_VICTIMS = 4 * PATH_COUNT,
    MOMENT_US = 3000,       /* several calls' time */
    DEADLINE_US = 10000000, /* well past the one-second timeouts here */
    MAX_ROUNDS_IN_VAIN = 20,
};

typedef struct {
    rng choices;
    test_daemon daemon;
    gpublas_handle admin;
    victim *victims[MAX_VICTIMS];
    int count;
} scene;

typedef struct {
    const char *name;
    void (*cause)(scene *s);
    const char *message; /* some victim must be told this, or the ending has not been tried */
    const char *flag;    /* a timeout to set to one second */
    bool takes_seconds;
    bool needs_hold; /* the device must finish nothing, or the calls would end by themselves */
    bool ends_daemon, spares_connections;
    int exit_code;
} ending;

static void pause_a_moment(scene *s)
{
    usleep((useconds_t)rng_between(&s->choices, 0, MOMENT_US));
}

static const reply *ask(scene *s, request_op op, int64_t client)
{
    request_queue *x = &s->admin->connection->requests;
    failure error;
    const status result =
        request_queue_request(x, &(request){.op = op, .client = client}, -1, &error);
    require(result == STATUS_OK || result == STATUS_NOT_FOUND, "%s", error.message);
    return &x->answer;
}

/* Counts the daemon's other clients that have had this many calls answered, and this many not. */
static int count_clients(scene *s, int64_t calls, int64_t pending)
{
    int count = 0;
    for (const reply *r = ask(s, REQUEST_CLIENTS, 0); r->has_client;
         r = ask(s, REQUEST_CLIENTS, r->client.id))
        count += r->client.calls >= calls && r->client.pending >= pending;
    return count;
}

static void signal_all(const scene *s, int number)
{
    for (int i = 0; i < s->count; i++)
        kill(s->victims[i]->pid, number);
}

static void await_first_victim(const scene *s)
{
    for (int tries = 0; !s->victims[0]->has_ended;)
        keep_waiting(&tries, "the first victim's call to end");
}

/* A drop-in connects again, so this goes no further than the clients that are there now. */
static void kick_all(scene *s)
{
    int64_t ids[2 * MAX_VICTIMS];
    int count = 0;
    for (const reply *r = ask(s, REQUEST_CLIENTS, 0); r->has_client && count < COUNT_OF(ids);
         r = ask(s, REQUEST_CLIENTS, r->client.id))
        ids[count++] = r->client.id;
    for (int i = 0; i < count; i++) {
        usleep((useconds_t)rng_between(&s->choices, 0, MOMENT_US / 10));
        ask(s, REQUEST_KICK, ids[i]);
    }
}

static void cut_links(scene *s)
{
    signal_all(s, SIGUSR1);
}

/* A timeout does not apply to every path, so the other victims are kicked. */
static void await_a_drop(scene *s)
{
    const int64_t start_us = clock_us();
    while (count_clients(s, 1, 0) == s->count && clock_us() - start_us < DEADLINE_US)
        usleep(20000);
    kick_all(s);
}

static void stall(scene *s)
{
    signal_all(s, SIGSTOP);
    daemon_set_fault(&s->daemon, "hold", false);
    await_a_drop(s);
}

static void terminate(scene *s)
{
    kill(s->daemon.pid, SIGTERM);
}

static void terminate_and_outwait(scene *s)
{
    terminate(s);
    await_first_victim(s);
}

/* The socket goes when the daemon has taken the first signal. */
static void terminate_twice(scene *s)
{
    terminate(s);
    for (int tries = 0; access(s->daemon.socket, F_OK) == 0;)
        keep_waiting(&tries, "the socket to go");
    terminate_and_outwait(s);
}

static void kill_daemon(scene *s)
{
    kill(s->daemon.pid, SIGKILL);
}

static void silence_daemon(scene *s)
{
    kill(s->daemon.pid, SIGSTOP);
    await_first_victim(s);
    kill(s->daemon.pid, SIGCONT);
    kick_all(s);
}

static void fail_device(scene *s)
{
    daemon_set_fault(&s->daemon, "fail", true);
}

static void reject_launches(scene *s, const char *fault)
{
    daemon_set_fault(&s->daemon, "hold", false);
    daemon_set_fault(&s->daemon, fault, true);
    signal_all(s, SIGCONT);
    for (int i = 0; i < s->count; i++) {
        const victim *v = s->victims[i];
        const int drop_in_rounds = v->rounds + 8;
        for (int tries = 0; v->is_drop_in ? v->rounds < drop_in_rounds : v->failures == 0;) {
            require(!v->has_ended || v->failures > 0, "\"%s\" has failed", v->path_name);
            keep_waiting(&tries, "every victim to meet the fault");
        }
    }
    daemon_set_fault(&s->daemon, fault, false);
}

static void refuse_launches(scene *s)
{
    reject_launches(s, "refuse");
}

static void fail_launches(scene *s)
{
    reject_launches(s, "error");
}

static const ending endings[] = {
    {"kick", kick_all, .message = "kicked by"},
    {"broken_link", cut_links, .message = "closed the connection"},
    {"call_timeout", await_a_drop, "call-timeout", "--call-timeout", true, .needs_hold = true},
    {"stall_timeout", stall, "stall-timeout", "--stall-timeout", true, .needs_hold = true},
    {"client_timeout", silence_daemon, "has been silent", .takes_seconds = true},
    {"sigterm", terminate, "closed the connection", .ends_daemon = true},
    {"shutdown_timeout", terminate_and_outwait, "cannot wait", "--shutdown-timeout", true,
     .needs_hold = true, .ends_daemon = true},
    {"second_sigterm", terminate_twice, "cannot wait", .needs_hold = true, .ends_daemon = true},
    {"sigkill", kill_daemon, "closed the connection", .ends_daemon = true, .exit_code = -1},
    {"device_failure", fail_device, "injected fault", .ends_daemon = true, .exit_code = 1},
    {"launch_refusal", refuse_launches, "injected launch error", .spares_connections = true},
    {"launch_error", fail_launches, "injected launch error", .spares_connections = true},
};

static void start_victims(scene *s, const ending *e)
{
    /* A daemon at work speaks once a second, so only a silent one is given up. */
    setenv("GPUBLAS_TIMEOUT_MS", e->cause == silence_daemon ? "2000" : "60000", 1);
    for (int i = 0; i < s->count; i++)
        s->victims[i] = victim_start(&s->daemon, i % PATH_COUNT, &s->choices);
    unsetenv("GPUBLAS_TIMEOUT_MS");
    for (int i = 0; i < s->count; i++)
        for (int tries = 0; s->victims[i]->rounds < 3; keep_waiting(&tries, "a victim to start"))
            require(!s->victims[i]->has_ended, "the victim \"%s\" ended too soon: %s",
                    s->victims[i]->path_name, s->victims[i]->message);
    assert_int_equal(count_clients(s, 1, 0), s->count);
}

/* A caller that is off its core when its call ends finds the ring and the socket both changed. The
 * first victim keeps running, so that it can tell when the ending has come. */
static void interrupt(scene *s, const ending *e)
{
    pause_a_moment(s);
    if (e->needs_hold || rng_one_in(&s->choices, 3)) {
        daemon_set_fault(&s->daemon, "hold", true);
        for (int tries = 0; count_clients(s, 1, 1) < s->count;)
            keep_waiting(&tries, "every victim to be in a call");
    }
    for (int i = 1; i < s->count; i++)
        if (rng_one_in(&s->choices, 2))
            kill(s->victims[i]->pid, SIGSTOP);
    pause_a_moment(s);
    e->cause(s);
    daemon_set_fault(&s->daemon, "hold", false);
    for (int64_t moments = rng_between(&s->choices, 0, 10); moments > 0; moments--)
        pause_a_moment(s);
    signal_all(s, SIGCONT);
}

typedef struct {
    int reported, recovered; /* by the library; by the drop-in */
    bool was_told;
} totals;

static void finish_victims(scene *s, const ending *e, totals *sum)
{
    for (int i = 0; i < s->count; i++)
        if (s->victims[i]->is_drop_in || e->spares_connections)
            s->victims[i]->last_round = s->victims[i]->rounds + 3;
    for (int i = 0; i < s->count; i++) {
        const victim v = victim_finish(s->victims[i]);
        sum->reported += v.failures > 0;
        sum->recovered += v.is_drop_in;
        sum->was_told |= strstr(v.message, e->message) != NULL;
    }
}

/* A daemon that goes on must have given everything back. */
static void finish_daemon(scene *s, const ending *e)
{
    for (int tries = 0; !e->ends_daemon; keep_waiting(&tries, "the victims' memory to come back")) {
        const daemon_health *h = &ask(s, REQUEST_HEALTH, 0)->health;
        if (h->connections + h->device_used_bytes + h->pinned_used_bytes == 0)
            return;
    }
    const int outcome = daemon_end(&s->daemon, 0);
    assert_int_equal(WIFEXITED(outcome) ? WEXITSTATUS(outcome) : -1, e->exit_code);
    gpublas_close(s->admin);
    s->admin = NULL;
}

static void a_call_that_ends_early_fails_or_is_right(void **state)
{
    const ending *e = *state;
    const char *asked = getenv("GPUBLAS_TEST_ENDINGS");
    const int64_t wanted = asked ? divide_up(strtol(asked, NULL, 10), COUNT_OF(endings))
                           : e->takes_seconds ? 1
                                              : 5 * PATH_COUNT;
    scene s = {rng_new((unsigned short)(e - endings)), .count = asked ? MAX_VICTIMS : PATH_COUNT};
    totals sum = {0};
    for (int round = 0; sum.reported + sum.recovered < wanted || !sum.was_told; round++) {
        require(sum.was_told || round < MAX_ROUNDS_IN_VAIN, "nobody was told \"%s\"", e->message);
        if (!s.admin) {
            s.daemon = daemon_start_faulty_with_tls(e->flag, "1");
            s.admin = daemon_connect(&s.daemon);
        }
        start_victims(&s, e);
        interrupt(&s, e);
        finish_victims(&s, e, &sum);
        finish_daemon(&s, e);
    }
    if (s.admin) {
        assert_ok(gpublas_close(s.admin));
        daemon_stop(&s.daemon);
    }
    print_message("%s: %d endings reported by the library, %d survived by the drop-in\n", e->name,
                  sum.reported, sum.recovered);
}

int main(int argc, char **argv)
{
    setenv("GPUBLAS_COPY_THREADS", "2", 1);
    struct CMUnitTest tests[COUNT_OF(endings)];
    for (int i = 0; i < COUNT_OF(endings); i++)
        tests[i] = (struct CMUnitTest){endings[i].name, a_call_that_ends_early_fails_or_is_right,
                                       .initial_state = (void *)&endings[i]};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
