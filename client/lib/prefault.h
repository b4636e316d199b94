/* Shares out the faulting in of memory that the copy threads are about to write. The system may
 * have put no pages behind it yet, as with an array fresh from malloc.
 *
 * Threads that first write to the same huge page at once each clear 2 MiB, and Linux keeps only one
 * of those pages. On small pages they contend for one page table's lock instead. So each step of
 * the work goes to a single thread, ahead of the copies. A list only points to the memory. Only one
 * thread at a time may use it, but any may read `left_bytes`. */
#ifndef CLIENT_LIB_PREFAULT_H
#define CLIENT_LIB_PREFAULT_H

#include "client/lib/transfer.h"

typedef struct {
    char *start;
    int64_t bytes;
} prefault_step;

typedef struct {
    char *start;
    int64_t bytes;
    int64_t claimed_bytes; /* Threads have taken this much, from the start. */
    int64_t urgent_bytes;  /* This much must be taken before more is copied. */
} prefault_range;

/* It starts zeroed, which is empty. */
typedef struct {
    prefault_range ranges[MAX_OPERANDS];
    int64_t step_bytes;
    _Atomic int64_t left_bytes;
} prefault_list;

/* Each of these replaces what the list held. The slots start at a page boundary. */
void prefault_set_slots(prefault_list *list, char *slots, int64_t bytes);
void prefault_set_outputs(prefault_list *list, const transfer *t);
void prefault_clear(prefault_list *list);

/* Says that this many threads are starting to write this part of an output. Its pages become
 * urgent, and so does one more step for each thread. The steps that are still being worked on are
 * then those that no copy has reached yet. */
void prefault_note_write(prefault_list *list, const transfer *t, int operand, rect part,
                         int threads);

/* Takes the next step, or returns false if there is none. */
bool prefault_claim(prefault_list *list, bool only_urgent, prefault_step *out);

/* Whether any of the step's pages is not in memory. On small pages that are all there, this is many
 * times as fast as `prefault_run`. Any thread may call. */
bool prefault_lacks_pages(prefault_step step);

/* Faults the step's pages in, which changes none of their bytes. Any thread may call. */
void prefault_run(prefault_step step);

#endif
