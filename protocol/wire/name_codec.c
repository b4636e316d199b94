#include "protocol/wire/name_codec.h"

#include "protocol/wire/call_codec.h"

void name_encode(const matrix_name *id, field_writer *w)
{
    if (*id->owner)
        field_put_text(w, "owner", id->owner);
    if (*id->name)
        field_put_text(w, "name", id->name);
}

void name_decode(field_reader r, matrix_name *out)
{
    *out = (matrix_name){0};
    if (field_find(r, "owner"))
        field_text(r, "owner", out->owner, sizeof out->owner);
    if (field_find(r, "name"))
        field_text(r, "name", out->name, sizeof out->name);
}

void named_matrix_encode(const named_matrix *m, field_writer *w)
{
    name_encode(&m->id, w);
    field_put_text(w, "type", choice_word(&named_types, m->type));
    field_put_text(w, "layout", choice_word(&layouts, m->layout));
    field_put_int(w, "rows", m->rows);
    field_put_int(w, "cols", m->cols);
    field_put_int(w, "ld", m->ld);
    field_put_flag(w, "public", m->is_public);
    field_put_flag(w, "vector", m->is_vector);
    if (m->is_shaped)
        field_put_ints(w, "shape", m->shape, m->axes);
}

void named_matrix_decode(field_reader r, named_matrix *out)
{
    name_decode(r, &out->id);
    out->type = field_choice(r, "type", &named_types);
    out->layout = field_choice(r, "layout", &layouts);
    out->rows = field_int(r, "rows");
    out->cols = field_int(r, "cols");
    out->ld = field_int(r, "ld");
    out->is_public = field_flag(r, "public");
    out->is_vector = field_flag(r, "vector");
    out->is_shaped = field_find(r, "shape");
    out->axes = out->is_shaped ? field_ints(r, "shape", out->shape, MAX_NAMED_AXES) : 0;
}
