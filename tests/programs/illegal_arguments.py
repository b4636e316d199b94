"""Gives each routine of levels 2 and 3 each wrong argument in turn, and prints what the handlers
were told. The arguments are a library with those handlers, and the BLAS."""

import ctypes
import itertools
import pathlib
import re
import sys

handlers = ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
blas = ctypes.CDLL(sys.argv[2], ctypes.RTLD_GLOBAL)
heard = (ctypes.c_char * 64).in_dll(handlers, "heard")

TRANSPOSES = {111: b"n", 112: b"T", 113: b"c"}
CHOICES = {
    "layout": {101: None, 102: None},
    "uplo": {121: b"U", 122: b"l"},
    "diag": {131: b"n", 132: b"U"},
    "side": {141: b"L", 142: b"r"},
    **dict.fromkeys(("trans", "trans_a", "trans_b"), TRANSPOSES),
}
LEGAL = {
    "m": 2,
    "n": 3,
    "k": 4,
    "kl": 1,
    "ku": 2,
    "incx": 1,
    "incy": 1,
    "lda": 9,
    "ldb": 9,
    "ldc": 9,
}


def convert(routine, name, value, is_fortran):
    if name in CHOICES:
        return CHOICES[name].get(value, b"/") if is_fortran else value
    if name in LEGAL:
        return ctypes.byref(ctypes.c_int(value)) if is_fortran else value
    is_real = routine[0] in "sd" or f"{routine[1:]} {name}" in (
        "her alpha", "hpr alpha", "herk alpha", "herk beta", "her2k beta",
    )  # fmt: skip
    if name in ("alpha", "beta") and is_real and not is_fortran:
        return (ctypes.c_float if routine[0] in "sc" else ctypes.c_double)(0)
    return (ctypes.c_double * 200)()


def attempt(routine, names, values, is_fortran):
    if re.fullmatch("[cz]g[eb]mv", routine) and (
        values["layout"],
        values["trans"],
        values["m"],
    ) == (101, 113, -1):
        return  # the reference hangs
    heard.value = b""
    words = [convert(routine, name, values.get(name), is_fortran) for name in names[is_fortran:]]
    if is_fortran:
        getattr(blas, f"{routine}_")(*words, *[ctypes.c_size_t(1)] * 4)
    else:
        getattr(blas, f"cblas_{routine}")(*words)
    if heard.value:
        case = " ".join(f"{name}={value}" for name, value in values.items())
        print(f"{'' if is_fortran else 'cblas_'}{routine} {case}: {heard.value.decode()}")


def try_routine(routine, names):
    chosen = [name for name in names if name in CHOICES]
    for choices in itertools.product(*(CHOICES[name] for name in chosen)):
        base = {name: LEGAL[name] for name in names if name in LEGAL}
        base.update(zip(chosen, choices, strict=True))
        # The reference's CBLAS takes either kind of transpose for these, if they are row-major.
        if re.fullmatch("[cz](he|sy)r2?k", routine) and base["trans"] == (
            112 if "he" in routine else 113
        ):
            if base["layout"] == 102:
                attempt(routine, names, base, False)
                attempt(routine, names, base, True)
            continue
        for name in base:
            for wrong in range(6) if name.startswith("ld") else [0 if "inc" in name else -1]:
                # The reference's CBLAS misnumbers some choices, so those are left to its testers.
                if name not in CHOICES:
                    attempt(routine, names, {**base, name: wrong}, False)
                if base["layout"] == 102 and name != "layout":
                    attempt(routine, names, {**base, name: wrong}, True)


page = (pathlib.Path(__file__).parent.parent.parent / "docs/routines.md").read_text()
for routines, names in re.findall(
    r"^\| (`.*`) \|.*\| (layout.*) \|$", page.split("## Extensions")[0], re.M
):
    for routine in routines.replace("`", "").split():
        try_routine(routine, names.split(", "))
