/* Messages and framing, without a socket. */
#include "tests/support/check.h"

#include "protocol/wire/messages.h"
#include "tests/support/random_call.h"

typedef struct {
    const char *data;
    size_t bytes, at;
    rng *rng; /* if set, reads are short, and some find nothing */
} source;

static size_t read_source(void *context, char *into, size_t capacity)
{
    source *s = context;
    int64_t bytes = min64((int64_t)capacity, (int64_t)(s->bytes - s->at));
    bytes = s->rng ? min64(bytes, rng_between(s->rng, 0, 9)) : bytes;
    memcpy(into, s->data + s->at, (size_t)bytes);
    s->at += (size_t)bytes;
    return (size_t)bytes;
}

static frame_result frame_of(const char *data, size_t bytes, failure *error, request *decoded)
{
    source s = {data, bytes, 0, NULL};
    framer f = {.read = read_source, .context = &s};
    frame message;
    const frame_result result = framer_message(&f, MAX_MESSAGE_BYTES, &message, error);
    if (result == FRAME_DONE && request_decode(message, decoded, error) == STATUS_OK &&
        decoded->op == REQUEST_CALL) {
        footprint unused;
        validate_call(&decoded->call, &unused, error);
    }
    return result;
}

static request random_request(rng *d, family_id family, element_type type)
{
    request r = {.op = REQUEST_CALL,
                 .id = rng_between(d, 1, INT64_C(1) << 40),
                 .queued = rng_one_in(d, 2),
                 .call = random_call(d, family, type, (test_case_shape){.most_size = 300})};
    for (int i = 0; i < family_operand_count(&families[family]); i++) {
        operand *o = &r.call.operands[i];
        o->kind = rng_one_in(d, 2) ? OPERAND_BUFFER : OPERAND_STAGED;
        o->handle = o->kind == OPERAND_BUFFER ? rng_between(d, 1, 1000) : 0;
        o->offset_bytes = o->kind == OPERAND_BUFFER ? rng_between(d, 0, INT64_C(1) << 36) : 0;
    }
    return r;
}

static void assert_same_call(const call *a, const call *b)
{
    assert_string_equal(call_name(a), call_name(b));
    assert_memory_equal(a->params, b->params, sizeof a->params);
    assert_memory_equal(a->scalars, b->scalars, sizeof a->scalars);
    for (int i = 0; i < MAX_OPERANDS; i++) {
        assert_int_equal(a->operands[i].kind, b->operands[i].kind);
        assert_memory_equal(a->operands[i].view_strides, b->operands[i].view_strides,
                            sizeof a->operands[i].view_strides);
        assert_int_equal(a->operands[i].handle, b->operands[i].handle);
        assert_int_equal(a->operands[i].offset_bytes, b->operands[i].offset_bytes);
    }
}

static void every_routine_survives_the_wire(void **state)
{
    rng d = rng_new(1);
    family_id family;
    element_type type;
    for (int position = 0; next_routine(&position, &family, &type);) {
        for (int round = 0; round < 20; round++) {
            const request sent = random_request(&d, family, type);
            char wire[MAX_ENCODED_BYTES];
            request got;
            failure error;
            require(frame_of(wire, request_encode(&sent, wire), &error, &got) == FRAME_DONE &&
                        error.code == STATUS_OK,
                    "%s", error.message);
            assert_int_equal(got.id, sent.id);
            assert_int_equal(got.queued, sent.queued);
            assert_same_call(&got.call, &sent.call);
        }
    }
}

static void a_stream_may_be_cut_anywhere(void **state)
{
    static const char chunks[] = "\xc4\x03"
                                 "abc\xc4\x00\xc5\x00\x02"
                                 "de\xc6\x00\x00\x00\x01"
                                 "f\x80";
    char wire[2 * MAX_ENCODED_BYTES];
    const size_t bytes = request_encode(&(request){.op = REQUEST_SYNC, .payload_bytes = 6}, wire);
    memcpy(wire + bytes, chunks, sizeof chunks);
    rng d = rng_new(2);
    for (int round = 0; round < 500; round++) {
        source s = {wire, bytes + sizeof chunks - 1, 0, &d};
        framer f = {.read = read_source, .context = &s};
        frame message = {0};
        failure error;
        char payload[7] = "";
        int64_t done = 0;
        while (framer_message(&f, MAX_MESSAGE_BYTES, &message, &error) == FRAME_MORE)
            continue;
        assert_int_equal(message.bytes, bytes);
        framer_expect(&f, 6);
        while (framer_payload(&f, payload, 6, &done, &error) == FRAME_MORE)
            continue;
        assert_string_equal(payload, "abcdef");
        while (framer_message(&f, MAX_MESSAGE_BYTES, &message, &error) == FRAME_MORE)
            continue;
        assert_int_equal(message.bytes, 1);
    }
}

static void huge_counts_are_refused_from_their_header(void **state)
{
    const char *const headers[] = {"\xdf\xff\xff\xff\xff\x01\x01\x01",
                                   "\x81\xa1x\xdd\xff\xff\xff\xff", "\x81\xa1x\xdb\x7f\xff\xff\xff",
                                   "\x81\xa1x\xc6\xff\xff\xff\xff"};
    for (int i = 0; i < COUNT_OF(headers); i++) {
        failure error;
        request unused;
        assert_int_equal(frame_of(headers[i], 8, &error, &unused), FRAME_BAD);
        assert_string_equal(error.message, "a message is longer than the limit of 8192 bytes");
    }
}

/* The sanitizers judge most of this one. */
static void damaged_messages_fail_with_a_sentence_or_decode(void **state)
{
    rng d = rng_new(3);
    const family_id targets[] = {FAMILY_GEMM, FAMILY_GBMV, FAMILY_TPSV, FAMILY_GEMM_BATCHED,
                                 FAMILY_CONVERT};
    int refused = 0;
    for (int round = 0; round < 30000; round++) {
        const request sent = random_request(&d, targets[round % COUNT_OF(targets)], TYPE_F32);
        char wire[MAX_ENCODED_BYTES];
        const size_t bytes = request_encode(&sent, wire);
        for (int64_t hits = rng_between(&d, 1, 3); hits > 0; hits--)
            wire[rng_between(&d, 0, (int64_t)bytes - 1)] = (char)rng_between(&d, 0, 255);
        request got;
        failure error = {0};
        frame_of(wire, bytes, &error, &got);
        refused += error.code != STATUS_OK;
        assert_true(error.code == STATUS_OK || *error.message);
    }
    assert_true(refused > 10000);
}

static void the_longest_replies_fit_their_buffer(void **state)
{
    reply longest = {.id = INT64_MAX, .has_info = true}, got;
    char *texts[] = {longest.info.note, longest.info.device.libraries, longest.error.message};
    const size_t sizes[] = {sizeof longest.info.note, sizeof longest.info.device.libraries,
                            sizeof longest.error.message};
    for (int i = 0; i < COUNT_OF(texts); i++)
        memset(texts[i], 'x', sizes[i] - 1);
    char wire[MAX_ENCODED_BYTES];
    failure error;
    assert_int_equal(reply_decode((frame){wire, reply_encode(&longest, wire)}, &got, &error), 0);
    assert_string_equal(got.info.note, longest.info.note);
    longest.error.code = STATUS_ARGUMENT;
    assert_int_equal(reply_decode((frame){wire, reply_encode(&longest, wire)}, &got, &error), 0);
    assert_string_equal(got.error.message, longest.error.message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_routine_survives_the_wire),
        cmocka_unit_test(a_stream_may_be_cut_anywhere),
        cmocka_unit_test(huge_counts_are_refused_from_their_header),
        cmocka_unit_test(damaged_messages_fail_with_a_sentence_or_decode),
        cmocka_unit_test(the_longest_replies_fit_their_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
