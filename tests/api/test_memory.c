/* Shared and resident arrays, quotas, and slots. */
#include "tests/support/daemon.h"

#include "client/lib/connection.h"
#include "protocol/os/machine_limits.h"
#include "tests/support/proxy.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGE = 1 << 18 }; /* doubles: enough to be staged */

static void double_large_array(gpublas_handle h)
{
    double *x = filled(LARGE, 3);
    assert_ok(gpublas_dscal(h, LARGE, 2, x, 1));
    assert_all(x, LARGE, 6);
    free(x);
}

static void multiply_ones(gpublas_handle h, int64_t n)
{
    double *ones = filled(n * n, 1), *c = filled(n * n, -1);
    assert_ok(gpublas_dgemm(h, GPUBLAS_COL_MAJOR, GPUBLAS_NO_TRANS, GPUBLAS_TRANS, n, n, n, 1, ones,
                            n, ones, n, 0, c, n));
    assert_all(c, n * n, (double)n);
    free(ones);
    free(c);
}

static void resident_memory_is_zero_even_when_it_was_used_before(void **state)
{
    gpublas_handle other = daemon_connect(&common_daemon);
    for (int64_t count = 1; count < LARGE; count = count * 7 + 1) {
        void *fresh;
        double sum = -1;
        assert_ok(gpublas_free(other, resident_doubles(other, count, 42)));
        assert_ok(gpublas_device_alloc(common, count * 8, &fresh));
        assert_ok(gpublas_dasum(common, count, fresh, 1, &sum));
        assert_doubles(&sum, 0);
        assert_ok(gpublas_free(common, fresh));
    }
    assert_ok(gpublas_close(other));
}

static void a_view_must_end_inside_its_buffer(void **state)
{
    double *arrays[] = {shared_doubles(common, 10, 1), resident_doubles(common, 10, 1)};
    for (int i = 0; i < COUNT_OF(arrays); i++) {
        assert_ok(gpublas_dscal(common, 4, 2, arrays[i], 3));
        assert_fails(gpublas_dscal(common, 4, 2, arrays[i] + 1, 3), GPUBLAS_ERR_POINTER,
                     "dscal: x is out of range: it spans 80 bytes from offset 8 in a buffer of 80");
        assert_fails(gpublas_free(common, arrays[i] + 1), GPUBLAS_ERR_POINTER, "not the start");
    }
    assert_fails(gpublas_dscal(common, 1, 2, arrays[1] - 1, 1), GPUBLAS_ERR_POINTER, "offset -8");
    assert_fails(gpublas_dscal(common, 1, 2, arrays[1] + 11, 1), GPUBLAS_ERR_POINTER, "offset 88");
    assert_ok(gpublas_free(common, arrays[0]));
    assert_ok(gpublas_free(common, arrays[1]));
}

static void stale_and_foreign_pointers_are_errors(void **state)
{
    gpublas_handle other = daemon_connect(&common_daemon);
    double *foreign = resident_doubles(other, 4, 1), *freed = resident_doubles(common, 4, 1), plain;
    assert_ok(gpublas_free(common, freed));
    assert_fails(gpublas_dscal(common, 4, 2, freed, 1), GPUBLAS_ERR_POINTER, "was freed");
    assert_fails(gpublas_free(common, freed), GPUBLAS_ERR_POINTER, "was freed");
    assert_fails(gpublas_free(common, &plain), GPUBLAS_ERR_POINTER, "is not from gpublas");
    assert_fails(gpublas_dscal(common, 4, 2, foreign, 1), GPUBLAS_ERR_POINTER,
                 "another connection");
    assert_ok(gpublas_close(other));
    for (int i = 0; i < 20; i++) {
        other = daemon_connect(&common_daemon);
        assert_ptr_not_equal(resident_doubles(other, 4, 1), foreign);
        assert_fails(gpublas_dscal(other, 4, 2, foreign, 1), GPUBLAS_ERR_POINTER, "closed");
        assert_ok(gpublas_close(other));
    }
}

static void a_connection_reuses_its_own_address_ranges(void **state)
{
    void *first, *later = NULL;
    assert_ok(gpublas_device_alloc(common, MIB, &first));
    assert_ok(gpublas_free(common, first));
    for (int i = 0; i < 100 && later != first; i++) {
        assert_ok(gpublas_device_alloc(common, MIB, &later));
        assert_ok(gpublas_free(common, later));
    }
    assert_ptr_equal(later, first);
}

static int64_t mapped_pages(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    require(file && fgets(line, sizeof line, file), "cannot read statm");
    fclose(file);
    return strtoll(line, NULL, 10);
}

static void use_every_kind_of_memory(int64_t resident_bytes)
{
    gpublas_handle h = daemon_connect(&common_daemon);
    static double staged[LARGE / 4];
    void *freed, *kept;
    assert_ok(gpublas_device_alloc(h, resident_bytes, &freed));
    assert_ok(gpublas_device_alloc(h, resident_bytes, &kept));
    assert_ok(gpublas_free(h, freed));
    assert_ok(gpublas_host_alloc(h, MIB, &kept));
    assert_ok(gpublas_dscal(h, LARGE / 4, 2, staged, 1));
    assert_ok(gpublas_close(h));
}

/* Each round maps over 16 MiB, and its resident ranges come to 32 MiB. */
static void a_closed_connection_keeps_no_address_space(void **state)
{
    use_every_kind_of_memory(8 * MIB);
    const int64_t before = mapped_pages();
    for (int round = 0; round < 16; round++)
        use_every_kind_of_memory(8 * MIB);
    assert_true((mapped_pages() - before) * sysconf(_SC_PAGESIZE) < 16 * MIB);
}

static void resident_ranges_start_over_and_avoid_those_in_use(void **state)
{
    const int64_t huge_bytes = INT64_C(1) << 50;
    range_owner lasting, brief;
    pointer_map_init_owner(&lasting);
    pointer_map_init_owner(&brief);
    const char *kept = pointer_map_add_resident(&lasting, huge_bytes, 1), *last = kept;
    int restarts = 0;
    for (int i = 0; i < 40; i++) {
        const char *start = pointer_map_add_resident(&brief, huge_bytes, 2);
        assert_int_equal(pointer_map_find(start + huge_bytes - 1).handle, 2);
        assert_int_equal(pointer_map_find(kept).handle, 1);
        restarts += (uintptr_t)start < (uintptr_t)last;
        last = start;
        pointer_map_release_all(&brief);
        assert_int_equal(pointer_map_find(start).kind, RANGE_DEAD);
    }
    assert_in_range(restarts, 2, 4);
    pointer_map_release_all(&lasting);
}

static void another_connections_shared_array_works_as_ordinary_memory(void **state)
{
    gpublas_handle other = daemon_connect(&common_daemon);
    double *x = shared_doubles(other, 2, 4);
    assert_ok(gpublas_dscal(common, 2, 2, x, 1));
    assert_doubles(x, 8, 8);
    assert_ok(gpublas_close(other));
}

static void a_resident_pointer_cannot_be_read(void **state)
{
    int ends[2];
    double *x = resident_doubles(common, 1, 1);
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], x, 8), -1);
    close(ends[0]);
    close(ends[1]);
    assert_ok(gpublas_free(common, x));
}

static void calls_still_run_when_resident_buffers_fill_the_quota(void **state)
{
    test_daemon d = daemon_start("--device-memory", "64M", "--user-memory", "1M", NULL);
    gpublas_handle h = daemon_connect(&d), same_user = daemon_connect(&d);
    const gpublas_info info = info_of(h);
    void *all, *more;
    assert_int_equal(info.quota_bytes, MIB);
    assert_ok(gpublas_device_alloc(h, info.resident_quota_bytes, &all));
    assert_fails(
        gpublas_device_alloc(same_user, 1, &more), GPUBLAS_ERR_NO_MEMORY,
        "256 bytes wanted, but 0 bytes of the user's quota of 1 MiB is free, besides 128 KiB "
        "that is kept for running calls (setting: user-memory)");
    assert_null(more);
    assert_fails(gpublas_device_alloc(h, INT64_MAX, &more), GPUBLAS_ERR_NO_MEMORY,
                 "cannot allocate");
    multiply_ones(same_user, 300);
    assert_ok(gpublas_free(h, all));
    assert_ok(gpublas_device_alloc(same_user, 1, &more));
    assert_ok(gpublas_close(h));
    assert_ok(gpublas_close(same_user));
    daemon_stop(&d);
}

static void calls_use_smaller_tiles_when_the_device_has_less_than_the_quota(void **state)
{
    test_daemon d = daemon_start_faulty();
    gpublas_handle h = daemon_connect(&d);
    void *memory;
    daemon_set_fault(&d, "scarce", true);
    multiply_ones(h, 300);
    assert_fails(gpublas_device_alloc(h, MIB, &memory), GPUBLAS_ERR_NO_MEMORY,
                 "out of device memory");
    assert_int_equal(info_of(h).used_bytes, 0);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void a_routine_that_runs_whole_says_when_it_cannot_fit(void **state)
{
    enum { ORDER = 400, WIDE = 1500 };
    test_daemon d = daemon_start("--device-memory", "512K", NULL);
    gpublas_handle h = daemon_connect(&d);
    double *a = filled((int64_t)ORDER * ORDER, 0), *b = filled((int64_t)ORDER * WIDE, 3);
    assert_fails(gpublas_dtrsv(h, GPUBLAS_COL_MAJOR, GPUBLAS_UPPER, GPUBLAS_NO_TRANS, GPUBLAS_UNIT,
                               ORDER, a, ORDER, b, 1),
                 GPUBLAS_ERR_NO_MEMORY,
                 "dtrsv: out of device memory: this routine needs 1.224 MiB there at once");
    /* In level 3, the same triangle goes in tiles. */
    assert_ok(gpublas_dtrsm(h, GPUBLAS_COL_MAJOR, GPUBLAS_LEFT, GPUBLAS_UPPER, GPUBLAS_NO_TRANS,
                            GPUBLAS_UNIT, ORDER, WIDE, 2, a, ORDER, b, ORDER));
    assert_all(b, (int64_t)ORDER * WIDE, 6);
    free(a);
    free(b);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void without_pinned_memory_large_calls_go_inline(void **state)
{
    test_daemon d = daemon_start("--user-pinned-memory", "4M", "--user-inline-memory", "8M", NULL);
    gpublas_handle h = daemon_connect(&d);
    void *all, *more;
    assert_ok(gpublas_host_alloc(h, 4 * MIB, &all));
    assert_fails(gpublas_host_alloc(h, 1, &more), GPUBLAS_ERR_NO_MEMORY,
                 "out of pinned host memory");
    assert_fails(gpublas_host_alloc(h, INT64_MAX, &more), GPUBLAS_ERR_NO_MEMORY,
                 "the quota is 4 MiB");
    double_large_array(h);

    double *too_large = filled(MIB, 1);
    assert_fails(gpublas_dscal(h, MIB, 2, too_large, 1), GPUBLAS_ERR_NO_MEMORY,
                 "dscal: the inline operands need 16 MiB, past the user's limit of 8 MiB");
    assert_all(too_large, MIB, 1);
    assert_ok(gpublas_free(h, all));
    assert_ok(gpublas_dscal(h, MIB, 2, too_large, 1));
    assert_all(too_large, MIB, 2);
    free(too_large);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void slots_come_with_the_first_large_call_and_go_when_idle(void **state)
{
    test_daemon d = daemon_start("--user-pinned-memory", "16M", NULL);
    gpublas_handle h = daemon_connect(&d);
    multiply_ones(h, 8);
    assert_int_equal(info_of(h).pinned_used_bytes, 0);
    assert_int_equal(h->connection->staged_transfer.thread_pool.count, 0);
    double_large_array(h);
    assert_true(info_of(h).pinned_used_bytes > 0);
    for (int tries = 0; info_of(h).pinned_used_bytes > 0;)
        keep_waiting(&tries, "the slots to go");
    unsigned char present = 1;
    assert_int_equal(
        mincore(h->connection->staged_transfer.memory + SLOTS_HEADER_BYTES, 1, &present), 0);
    assert_int_equal(present & 1, 0);

    void *all;
    assert_ok(gpublas_host_alloc(h, 16 * MIB, &all));
    double_large_array(h);
    assert_ok(gpublas_free(h, all));
    double_large_array(h);
    assert_true(info_of(h).pinned_used_bytes > 0);
    assert_ok(gpublas_close(h));
    daemon_stop(&d);
}

static void a_file_size_limit_raises_no_signal(void **state)
{
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    gpublas_handle h = daemon_connect(&common_daemon);
    double *x = filled(LARGE, 3);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, before.rlim_max});
    void *y = NULL;
    const gpublas_status allocated = gpublas_host_alloc(h, INT64_C(8) * LARGE, &y);
    const gpublas_status copied = gpublas_dcopy(h, LARGE, x, 1, y, 1);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_ok(allocated);
    assert_ok(copied);
    assert_all(y, LARGE, 3);
    free(x);
    assert_ok(gpublas_close(h));
}

static void an_input_given_twice_is_sent_once(void **state)
{
    proxy p;
    proxy_connect(&p, &common_daemon);
    multiply_ones(p.handle, 100);
    proxy_close(&p);
    assert_in_range(p.request_bytes, 80000, 81000);
}

static void the_tightest_cgroup_quota_bounds_the_cores(void **state)
{
    char paths[3][96];
    const char *const names[] = {"a", "a/b", "a/b/c"};
    const char *const quotas[] = {"250000 100000\n", "800000 100000\n", "max 100000\n"};
    for (int i = 0; i < 3; i++) {
        snprintf(paths[i], sizeof paths[i], "%s/%s", common_daemon.folder, names[i]);
        mkdir(paths[i], 0700);
        snprintf(paths[i], sizeof paths[i], "%s/%s/cpu.max", common_daemon.folder, names[i]);
        write_file(paths[i], quotas[i]);
    }
    assert_int_equal(machine_cgroup_limit(common_daemon.folder, "/a/b/c", "cpu.max"), 3);
    assert_int_equal(machine_cgroup_limit(common_daemon.folder, "/", "cpu.max"), INT64_MAX);
    for (int i = 2; i >= 0; i--) {
        unlink(paths[i]);
        *strrchr(paths[i], '/') = '\0';
        rmdir(paths[i]);
    }
}

static void a_cgroup_may_give_the_largest_number_for_no_limit(void **state)
{
    char path[96];
    snprintf(path, sizeof path, "%s/memory.limit_in_bytes", common_daemon.folder);
    write_file(path, "9223372036854775807\n");
    assert_int_equal(machine_cgroup_limit(common_daemon.folder, "/", "memory.limit_in_bytes"),
                     INT64_MAX);
    unlink(path);
}

static void a_cgroup_is_found_by_its_controller_and_not_by_its_name(void **state)
{
    char text[] = "5:pids:/job10::x:memory:y\n4:cpuset,memory:/a:b\n0::/c\n", line[PATH_MAX];
    FILE *groups = fmemopen(text, strlen(text), "r");
    require(groups, "cannot open a stream");
    assert_string_equal(machine_find_cgroup(groups, "memory", line), "/a:b");
    require(fseek(groups, 0, SEEK_SET) == 0, "cannot seek");
    assert_string_equal(machine_find_cgroup(groups, "", line), "/c");
    require(fseek(groups, 0, SEEK_SET) == 0, "cannot seek");
    assert_null(machine_find_cgroup(groups, "cpu", line));
    fclose(groups);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resident_memory_is_zero_even_when_it_was_used_before),
        cmocka_unit_test(a_view_must_end_inside_its_buffer),
        cmocka_unit_test(stale_and_foreign_pointers_are_errors),
        cmocka_unit_test(a_connection_reuses_its_own_address_ranges),
        cmocka_unit_test(a_closed_connection_keeps_no_address_space),
        cmocka_unit_test(resident_ranges_start_over_and_avoid_those_in_use),
        cmocka_unit_test(another_connections_shared_array_works_as_ordinary_memory),
        cmocka_unit_test(a_resident_pointer_cannot_be_read),
        cmocka_unit_test(calls_still_run_when_resident_buffers_fill_the_quota),
        cmocka_unit_test(calls_use_smaller_tiles_when_the_device_has_less_than_the_quota),
        cmocka_unit_test(a_routine_that_runs_whole_says_when_it_cannot_fit),
        cmocka_unit_test(without_pinned_memory_large_calls_go_inline),
        cmocka_unit_test(slots_come_with_the_first_large_call_and_go_when_idle),
        cmocka_unit_test(a_file_size_limit_raises_no_signal),
        cmocka_unit_test(an_input_given_twice_is_sent_once),
        cmocka_unit_test(the_tightest_cgroup_quota_bounds_the_cores),
        cmocka_unit_test(a_cgroup_may_give_the_largest_number_for_no_limit),
        cmocka_unit_test(a_cgroup_is_found_by_its_controller_and_not_by_its_name),
    };
    return cmocka_run_group_tests(tests, start_common, stop_common);
}
