#include "protocol/wire/call_codec.h"

#include <assert.h>
#include <string.h>

enum { WORD_BYTES = 40 };

static const char *const kind_words[] = {[OPERAND_INLINE] = "inline",
                                         [OPERAND_STAGED] = "staged",
                                         [OPERAND_BUFFER] = "buffer",
                                         [OPERAND_SAME] = "same"};

static void encode_operand(const call *c, const arg_spec *arg, field_writer *w)
{
    const operand *o = &c->operands[arg->index];
    assert(o->kind != OPERAND_POINTER);
    if (o->kind == OPERAND_NULL)
        return;
    field_writer inner;
    field_open_map(w, arg->name, &inner);
    field_put_text(&inner, "kind", kind_words[o->kind]);
    if (o->kind == OPERAND_INLINE)
        field_put_int(&inner, "bytes", o->inline_bytes);
    if (o->kind == OPERAND_SAME)
        field_put_text(&inner, "as", call_operand_name(c, o->same_as));
    if (o->kind == OPERAND_BUFFER) {
        field_put_int(&inner, "handle", o->handle);
        field_put_int(&inner, "offset", o->offset_bytes);
    }
    field_close_map(w, &inner);
}

void call_encode(const call *c, field_writer *w)
{
    field_put_text(w, "routine", call_name(c));
    for (const arg_spec *arg = call_family(c)->args; arg->kind != ARG_END; arg++) {
        if (arg->kind == ARG_CHOICE)
            field_put_text(w, arg->name, choice_word(arg->choices, c->params[arg->index]));
        else if (call_integer(c, arg))
            field_put_int(w, arg->name, *call_integer(c, arg));
        else if (arg->kind == ARG_ARRAY)
            encode_operand(c, arg, w);
        else
            field_put_scalar(w, arg->name, c->scalars[arg->index]);
    }
}

int64_t field_choice(field_reader r, const char *key, const choice_spec *choices)
{
    char word[WORD_BYTES], legal[4 * WORD_BYTES] = "one of";
    int64_t value = 0;
    field_text(r, key, word, sizeof word);
    if (choice_find(choices, word, &value))
        return value;
    for (int i = 0; choices->words[i]; i++)
        if (*choices->words[i])
            snprintf(legal + strlen(legal), sizeof legal - strlen(legal), " \"%s\"",
                     choices->words[i]);
    field_reject(r, key, strlen(legal) + 1 < sizeof legal ? legal : "a word from routines.json");
    return 0;
}

static int decode_same_as(field_reader r, const call *c)
{
    char name[WORD_BYTES];
    field_text(r, "as", name, sizeof name);
    for (int i = 0; i < family_operand_count(call_family(c)); i++)
        if (strcmp(name, call_operand_name(c, i)) == 0)
            return i;
    field_reject(r, "as", "the name of an array of this routine");
    return 0;
}

static void decode_operand(field_reader r, const arg_spec *arg, call *c)
{
    const msgpack_object *value = field_find(r, arg->name);
    if (!value || r.error->code != STATUS_OK)
        return;
    if (value->type != MSGPACK_OBJECT_MAP) {
        field_reject(r, arg->name, "a map with a \"kind\"");
        return;
    }
    const field_reader inner = {value, r.error};
    operand *o = &c->operands[arg->index];
    char word[WORD_BYTES];
    field_text(inner, "kind", word, sizeof word);
    for (int kind = OPERAND_INLINE; kind < COUNT_OF(kind_words); kind++)
        if (strcmp(word, kind_words[kind]) == 0)
            o->kind = (operand_kind)kind;

    if (o->kind == OPERAND_NULL)
        field_reject(inner, "kind", "one of \"inline\" \"staged\" \"buffer\" \"same\"");
    if (o->kind == OPERAND_INLINE)
        o->inline_bytes = field_int_or(inner, "bytes", 0);
    if (o->kind == OPERAND_SAME)
        o->same_as = decode_same_as(inner, c);
    if (o->kind == OPERAND_BUFFER) {
        o->handle = field_int(inner, "handle");
        o->offset_bytes = field_int_or(inner, "offset", 0);
    }
    if (r.error->code != STATUS_OK) {
        failure_prefix(r.error, arg->name);
        snprintf(r.error->argument, sizeof r.error->argument, "%s", arg->name);
    }
}

void call_decode(field_reader r, call *out)
{
    char name[WORD_BYTES];
    *out = (call){0};
    field_text(r, "routine", name, sizeof name);
    if (r.error->code != STATUS_OK)
        return;
    if (!routine_find(name, &out->family, &out->type)) {
        failure_set(r.error, STATUS_UNSUPPORTED, "routine", "unknown routine \"%s\"", name);
        return;
    }
    for (const arg_spec *arg = call_family(out)->args; arg->kind != ARG_END; arg++) {
        if (arg->kind == ARG_CHOICE)
            out->params[arg->index] = field_choice(r, arg->name, arg->choices);
        else if (call_integer(out, arg))
            *call_integer(out, arg) = field_int(r, arg->name);
        else if (arg->kind == ARG_ARRAY)
            decode_operand(r, arg, out);
        else if (!call_set_scalar(out, arg, field_scalar(r, arg->name)))
            field_reject(r, arg->name, "real");
    }
    if (r.error->code != STATUS_OK)
        failure_prefix(r.error, name);
}
