/* Writes a valid input for each routine and op into the folders `messages` and `records`. */
#include "tests/fuzz/fuzz.h"

#include "protocol/messages.h"
#include "protocol/ring.h"

#include <stdio.h>
#include <stdlib.h>

static void save(const char *folder, const void *data, size_t bytes)
{
    static int number;
    char path[64];
    snprintf(path, sizeof path, "%s/seed-%d", folder, number++);
    FILE *file = fopen(path, "w");
    if (!file || fwrite(data, bytes, 1, file) != 1 || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    char message[MAX_ENCODED_BYTES];
    const named_matrix named = {{"", "name"}, FIRST_TYPE_CONSTANT, LAYOUT_COL, 2, 2, 2, true,
                                false};
    for (int routine = 0; routine < fuzz_routine_count(); routine++) {
        const request r = {.op = REQUEST_CALL, .call = fuzz_valid_call(routine, 0)};
        ring_record record = {.op = RECORD_CALL};
        record_encode(&r.call, &record);
        save("records", &record, sizeof record);
        save("messages", message, request_encode(&r, message));
    }
    for (request_op op = REQUEST_HELLO; op < REQUEST_COUNT; op++)
        if (op != REQUEST_CALL)
            save("messages", message,
                 request_encode(
                     &(request){.op = op, .payload_bytes = 3, .token = "token", .named = named},
                     message));
    const reply full = {.has_info = true,
                        .has_health = true,
                        .has_client = true,
                        .has_named = true,
                        .named = named};
    save("messages", message, reply_encode(&full, message));
    return EXIT_SUCCESS;
}
