"""A client can be written from docs/protocol.md and the routine table, routines.json, alone."""

import json
import re

import numpy as np
import pytest
from conftest import BUILD, ROOT, assert_same
from wire import Client, doubles, inline

PAGE = (ROOT / "docs/protocol.md").read_text()
TABLE = json.loads((BUILD / "share/gpublas/routines.json").read_text())["routines"]
ROUTINES = {routine["name"]: routine for routine in TABLE}

# No two are alike, so the daemon refuses an array that was measured by the wrong one.
SIZES = dict(m=5, n=7, k=3, nrhs=2, kl=1, ku=2, batch_count=4, bytes=24, width=6, height=9)
STRIDE, BATCH_STRIDE = 11, 200


def test_the_exchanges_on_the_page_are_what_the_daemon_does(daemon):
    steps = re.findall(r"^    (->|<-) (.*(?:\n {8}.*)*)", PAGE, re.MULTILINE)
    assert len(steps) == len(re.findall(r"^ +(->|<-)", PAGE, re.MULTILINE)) > 0
    with Client(daemon, greet=False) as client:
        for arrow, text in steps:
            if text.startswith("bin:"):
                shown = doubles(*map(float, text.split()[1:]))
            else:
                shown = json.loads(text.replace("{...}", "{}"))
            if arrow == "->":
                client.send(shown)
                continue
            while (got := client.next_object()) == {"op": "progress"}:
                pass
            assert ({**got, "info": {}} if "{...}" in text else got) == shown


def test_the_page_shows_a_true_entry_and_names_every_key_and_word():
    shown = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
    assert shown == ROUTINES[shown["name"]]
    arguments = [each for routine in TABLE for each in routine["arguments"]]
    words = {key for entry in (*TABLE, *arguments) for key in entry}
    words |= {each[key] for each in arguments for key in ("kind", "shape", "role") if key in each}
    assert {word for word in words if f"`{word}`" not in PAGE} == set()


def test_the_table_lists_exactly_the_librarys_routines():
    """test_library.py checks that the header declares exactly what the library exports."""
    header = (ROOT / "client/include/gpublas.h").read_text()
    generated = "".join(re.findall(r"BEGIN GENERATED.*?END GENERATED", header, re.DOTALL))
    declared = [
        (name, re.findall(r"(\w+)\s*[,)]", parameters))
        for name, parameters in re.findall(
            r"gpublas_(\w+)\(\s*gpublas_handle \w+,(.*?\));", generated, re.DOTALL
        )
    ]
    listed = [
        (each["name"], [argument["name"] for argument in each["arguments"]]) for each in TABLE
    ]
    assert sorted(listed) == sorted(declared) != []


def arrays_for_job(name, values):
    """Applies the table in lapack.md."""
    arrays = {each["name"]: dict(each) for each in ROUTINES[name]["arguments"] if "shape" in each}
    job, unused = values.get("jobz", values.get("jobvr")), []
    if name.endswith("geev"):
        unused = ["vl", "vr"] if job == "n" else ["vl"]
    elif name.endswith("gesdd"):
        unused = {"n": ["u", "vt"], "o": ["u" if values["m"] >= values["n"] else "vt"]}.get(job, [])
        arrays["a"]["role"] = "update" if job == "o" else "input"
        if job == "s":
            arrays["u"]["cols"] = arrays["vt"]["rows"] = "min(m, n)"
    elif job == "n":
        arrays["a"]["role"] = "input"
    elif name.endswith("mqr") and values["side"] == "r":
        arrays["a"]["rows"] = "n"
    return [each | {"shape": "unused"} if key in unused else each for key, each in arrays.items()]


def inline_bytes(array, values):
    sizes = [values[key] for key in "mn" if key in values] or [0]
    values = {"min(m, n)": min(sizes), "max(m, n)": max(sizes), **values}
    rows, cols = values.get(array.get("rows"), array.get("length")), values.get(array.get("cols"))
    if values.get(array.get("swapped_by"), "n") not in ("n", "l"):
        rows, cols = cols, rows
    count = {
        "unused": lambda: 0,
        "matrix": lambda: rows * cols,
        "vector": lambda: rows,
        "flat": lambda: rows,
        "triangle": lambda: rows * rows,
        "packed": lambda: rows * (rows + 1) // 2,
        "band": lambda: (values["kl"] + values["ku"] + 1)
        * (rows if values["layout"] == "row" else cols),
        "half band": lambda: (values["k"] + 1) * rows,
    }[array["shape"]]()
    word = array.get("type") or values[array["type_from"]]
    element_bytes = 1 if word == "byte" else int(re.search(r"\d+", word)[0]) // 8
    return count * element_bytes * values.get("batch_count", 1)


def call(client, name, **values):
    """Sends each array inline, as zeros unless it is given. Returns the outputs' bytes by name."""
    arrays = arrays_for_job(name, values)
    request, chunks = {"op": "call", "routine": name, **values}, []
    for array in arrays:
        count = 0 if array["role"] == "output" else inline_bytes(array, values)
        request[array["name"]] = inline(count)
        chunks += [bytes(values.get(array["name"], count))] if count else []
    reply = client.ask(request, *chunks)
    assert reply["status"] == 0, reply["message"]
    rest, outputs = reply["data"], {}
    for array in arrays:
        if array["role"] != "input":
            count = inline_bytes(array, values)
            outputs[array["name"]], rest = rest[:count], rest[count:]
            assert len(outputs[array["name"]]) == count, name
    assert rest == b"", name
    return outputs


def legal_value(argument, which):
    if argument["kind"] == "choice":
        forbidden = "v" if argument["name"] == "jobvl" else None
        words = [word for word in argument["choices"] if word != forbidden]
        return words[which % len(words)]
    if argument["kind"] == "size":
        return SIZES[argument["name"]]
    if argument["name"] in ("high", "vu"):
        return 3
    return {"stride": STRIDE, "batch stride": BATCH_STRIDE}.get(argument["kind"], 2)


def call_on_views(client, routine):
    """Gives each array a resident buffer, and each axis two elements."""
    request = {"op": "call", "routine": routine["name"]}
    for each in routine["arguments"]:
        if each["kind"] == "array":
            handle = client.ask({"op": "alloc", "bytes": 256})["handle"]
            request[each["name"]] = {"kind": "buffer", "handle": handle}
        else:
            number = 4 >> each["axis"] if each["kind"] == "view stride" else 2
            request[each["name"]] = next(iter(each.get("choices", [number])))
    reply = client.ask(request)
    assert reply["status"] == 0, reply["message"]


@pytest.mark.parametrize("which", [0, 1, -1], ids=["first", "second", "last"])
def test_the_daemon_accepts_a_call_of_every_routine_built_from_the_table(daemon, which):
    with Client(daemon) as client:
        for name, routine in ROUTINES.items():
            if routine.get("views"):
                call_on_views(client, routine)
                continue
            others = [each for each in routine["arguments"] if each["kind"] != "array"]
            values = {each["name"]: legal_value(each, which) for each in others}
            if re.fullmatch(".(org|ung)qr", name):
                values["m"] = values["n"]
            if re.fullmatch(".(getrs|getri|sytrs)", name):
                values["ipiv"] = np.arange(1, values["n"] + 1)
            assert call(client, name, **values)


def test_calls_built_from_the_table_give_the_right_values(daemon):
    a, x, y = np.arange(6.0).reshape(2, 3) * (1 + 2j), np.array([1j, 2]), np.array([3, 4j, 5])
    with Client(daemon) as client:
        outputs = call(
            client, "zgemv", layout="row", trans="c", m=2, n=3, alpha=[0, 1], a=a, lda=3,
            x=x, incx=1, beta=2, y=y, incy=1,
        )  # fmt: skip
        assert_same(np.frombuffer(outputs["y"], complex), 1j * a.conj().T @ x + 2 * y)
        outputs = call(client, "izamax", n=3, x=y, incx=1)
        assert_same(np.frombuffer(outputs["result"], np.int64), [2])
