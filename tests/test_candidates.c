/* Which daemon a process picks, and which it tries next. */
#include "client/candidates.h"
#include "protocol/allowance.h"
#include "tests/support/check.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/gpublas-test-XXXXXX";
static candidates list;

static const char *joined(void)
{
    static char text[256];
    *text = '\0';
    for (int i = 0; i < list.count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", i ? " " : "",
                 list.each[i]);
    return text;
}

static const char *named(const char *addresses)
{
    failure error;
    assert_int_equal(candidates_list(addresses, &list, &error), STATUS_OK);
    return joined();
}

static const char *gpus(const char *visible)
{
    if (visible)
        setenv("CUDA_VISIBLE_DEVICES", visible, 1);
    list.count = 0;
    candidates_add_gpus(&list, ".", "driver");
    return joined();
}

static void a_list_starts_at_the_local_rank_or_else_by_the_pid(void **state)
{
    assert_string_equal(named("a,b"), getpid() % 2 ? "b a" : "a b");
    setenv("SLURM_LOCALID", "4", 1);
    assert_string_equal(named("a,tcp://b:1, c,"), "tcp://b:1 c a");
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", "2", 1);
    assert_string_equal(named("a,b,c"), "c a b");
}

static void a_bad_list_is_refused(void **state)
{
    char many[2 * MAX_CANDIDATES + 1] = "";
    for (size_t i = 0; i + 1 < sizeof many; i++)
        many[i] = "a,"[i % 2];
    failure error;
    assert_int_equal(candidates_list(many, &list, &error), STATUS_LIMIT);
    assert_int_equal(candidates_list(",", &list, &error), STATUS_ARGUMENT);
    assert_int_equal(candidates_list("a,tcp://b", &list, &error), STATUS_ARGUMENT);
}

static void the_units_sockets_are_kept_to_the_visible_gpus(void **state)
{
    write_file("gpu0.sock", "");
    write_file("gpu2.sock", "");
    write_file("gpu10.sock", "");
    mkdir("driver", 0700);
    for (int i = 0; i < 3; i++) {
        char path[64], text[64];
        snprintf(path, sizeof path, "driver/0000:%d0:00.0", i);
        mkdir(path, 0700);
        snprintf(path, sizeof path, "driver/0000:%d0:00.0/information", i);
        snprintf(text, sizeof text, "Model: \t\t Some GPU\nGPU UUID: \t GPU-%dabc-def\n", 7 + i);
        write_file(path, text);
    }
    setenv("MPI_LOCALRANKID", "1", 1);
    assert_string_equal(gpus(NULL), "./gpu2.sock ./gpu10.sock ./gpu0.sock");
    assert_string_equal(gpus("10,1,0"), "./gpu0.sock ./gpu10.sock");
    assert_string_equal(gpus("GPU-9abc,GPU-7abc-def"), "./gpu0.sock ./gpu2.sock");
    assert_string_equal(gpus("2,-1,0"), "./gpu2.sock");
    assert_string_equal(gpus("GPU-1,0"), "");
    assert_string_equal(gpus(""), "");
}

static void a_rank_takes_only_its_share_of_the_cores(void **state)
{
    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "100000", 1);
    assert_int_equal(usable_cores(), 1);
}

static int start_afresh(void **state)
{
    return clearenv();
}

static int remove_one(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    return remove(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_list_starts_at_the_local_rank_or_else_by_the_pid, start_afresh),
        cmocka_unit_test_setup(a_bad_list_is_refused, start_afresh),
        cmocka_unit_test_setup(the_units_sockets_are_kept_to_the_visible_gpus, start_afresh),
        cmocka_unit_test_setup(a_rank_takes_only_its_share_of_the_cores, start_afresh),
    };
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return nftw(folder, remove_one, 4, FTW_DEPTH | FTW_PHYS) != 0 || failures;
}
