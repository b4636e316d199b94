/* Which pages of a call's outputs are faulted in, and in what order. */
#include "tests/support/check.h"

#include "client/lib/prefault.h"

#include <sys/mman.h>

#define STEP (2 * MIB)

enum { ROWS = 4096, COLS = 1024, COLUMN_BYTES = 8 * ROWS, THREADS = 3 };

/* An input and two outputs, of 32 MiB each. No memory is behind their addresses. Like a block from
 * malloc, each starts 16 bytes into a page. */
typedef struct {
    call call;
    footprint footprint;
    transfer transfer;
    prefault_list list;
} scene;

static char *page_of(int operand)
{
    return (char *)(uintptr_t)((operand + 1) * GIB); // NOLINT(performance-no-int-to-ptr)
}

static void describe(scene *s)
{
    *s = (scene){.footprint.count = 3, .transfer = {&s->call, &s->footprint, NULL, NULL}};
    for (int i = 0; i < s->footprint.count; i++) {
        s->call.operands[i] = (operand){.kind = OPERAND_STAGED, .pointer = page_of(i) + 16};
        s->footprint.operands[i] =
            (extent){.region = {.rows = ROWS, .cols = COLS, .ld = ROWS, .element_bytes = 8},
                     .read = i == 0,
                     .written = i > 0};
    }
}

/* Takes steps until they reach `end`. They must follow each other and share no huge page. */
static void claim_range(scene *s, bool only_urgent, const char *start, const char *end)
{
    for (prefault_step step; start != end; start += step.bytes) {
        assert_true(prefault_claim(&s->list, only_urgent, &step));
        assert_ptr_equal(step.start, start);
        assert_in_range(step.bytes, 1, end - start);
        assert_int_equal((uintptr_t)start / STEP, (uintptr_t)(start + step.bytes - 1) / STEP);
    }
}

static const char *end_of(int operand)
{
    return page_of(operand) + 16 + (int64_t)COLS * COLUMN_BYTES;
}

static void assert_none_left(scene *s, bool only_urgent)
{
    assert_false(prefault_claim(&s->list, only_urgent, &(prefault_step){0}));
}

static void every_output_is_taken_once_and_no_input(void **state)
{
    scene s;
    describe(&s);
    s.footprint.operands[2].region.only.slope = 1;
    prefault_set_outputs(&s.list, &s.transfer);
    assert_none_left(&s, true);
    claim_range(&s, false, page_of(1), end_of(1));
    claim_range(&s, false, page_of(2), end_of(2));
    assert_none_left(&s, false);
    assert_int_equal(s.list.left_bytes, 0);
}

static void a_write_makes_its_pages_urgent_and_a_step_more_for_each_thread(void **state)
{
    scene s;
    describe(&s);
    prefault_set_outputs(&s.list, &s.transfer);

    /* These 100 columns end in the second step. */
    prefault_note_write(&s.list, &s.transfer, 2, (rect){0, ROWS, 0, 100}, THREADS);
    prefault_note_write(&s.list, &s.transfer, 2, (rect){0, 1, 0, 1}, THREADS);
    const char *reached = page_of(2) + (2 + THREADS) * STEP;
    claim_range(&s, true, page_of(2), reached);
    assert_none_left(&s, true);

    prefault_note_write(&s.list, &s.transfer, 2, (rect){0, 8, COLS - 1, 1}, THREADS);
    claim_range(&s, true, reached, end_of(2));
    assert_none_left(&s, true);
    claim_range(&s, false, page_of(1), end_of(1));
}

static void an_output_that_is_read_or_mostly_padding_is_left_alone(void **state)
{
    scene s;
    describe(&s);
    s.footprint.operands[1].read = true;
    s.footprint.operands[2].region.ld = INT64_C(3) * ROWS;
    prefault_set_outputs(&s.list, &s.transfer);
    for (int i = 1; i <= 2; i++)
        prefault_note_write(&s.list, &s.transfer, i, (rect){0, ROWS, 0, COLS}, THREADS);
    assert_none_left(&s, true);
    assert_none_left(&s, false);
}

static void clearing_the_list_drops_what_a_call_left_undone(void **state)
{
    scene s;
    describe(&s);
    prefault_set_outputs(&s.list, &s.transfer);
    prefault_note_write(&s.list, &s.transfer, 1, (rect){0, ROWS, 0, 1}, THREADS);
    prefault_clear(&s.list);
    assert_none_left(&s, true);
    assert_none_left(&s, false);
    assert_int_equal(s.list.left_bytes, 0);
}

static void a_step_supplies_the_missing_pages_and_keeps_the_others(void **state)
{
    char *memory = mmap(NULL, STEP, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    madvise(memory, STEP, MADV_NOHUGEPAGE);
    memory[0] = memory[STEP - 1] = 7;
    const prefault_step step = {memory, STEP};
    assert_true(prefault_lacks_pages(step));
    prefault_run(step);
    assert_false(prefault_lacks_pages(step));
    for (int64_t i = 0; i < STEP; i++)
        assert_int_equal(memory[i], i == 0 || i == STEP - 1 ? 7 : 0);
    munmap(memory, STEP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_output_is_taken_once_and_no_input),
        cmocka_unit_test(a_write_makes_its_pages_urgent_and_a_step_more_for_each_thread),
        cmocka_unit_test(an_output_that_is_read_or_mostly_padding_is_left_alone),
        cmocka_unit_test(a_step_supplies_the_missing_pages_and_keeps_the_others),
        cmocka_unit_test(clearing_the_list_drops_what_a_call_left_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
