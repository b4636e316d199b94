"""NumPy's linear algebra on a shared GPU, through the gpublasd daemon.

c = gpublas.matmul(a, b)
x = gpublas.linalg.solve(a, b)
d = gpublas.asarray(a)  # This stays on the GPU,
z = (d - gpublas.mean(d, axis=0)) / gpublas.std(d, axis=0)  # and so does this.

The package is a namespace of the Python array API standard.

To speed up a program without changing it, run `python -m gpublas script.py`."""

from __future__ import annotations

# ruff: noqa: F401
# mypy: implicit-reexport
import importlib

from ._accelerate import accelerate, load_ipython_extension
from ._errors import (
    AccuracyError,
    ArgumentError,
    ConnectionLostError,
    DTypeError,
    Error,
    IndexingError,
    NoDaemonError,
    NotFoundError,
    OutOfMemoryError,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import linalg, random
    from ._namespace import *  # noqa: F403

__array_api_version__ = "2025.12"

# An Array's methods reach the last three of these through the package.
_LAZY_MODULES = ("linalg", "random", "_copies", "_indexing", "_map")


def __getattr__(name: str) -> object:
    """Most names need NumPy, which must not be imported before `accelerate` has had its chance."""
    if name in _LAZY_MODULES:
        return importlib.import_module("." + name, __name__)
    if name == "__version__":
        return importlib.import_module("._library", __name__).version()
    if name == "__array_namespace_info__":
        return importlib.import_module("._dtypes", __name__).NamespaceInfo
    if name == "__all__":
        return __dir__()
    if not name.startswith("_"):
        namespace = vars(importlib.import_module("._namespace", __name__))
        globals().update({key: value for key, value in namespace.items() if key[0] != "_"})
    if name not in globals():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    __getattr__("Array")
    public = {name for name in globals() if name[0] != "_"} | {"linalg", "random"}
    return sorted(public - {"TYPE_CHECKING", "annotations", "importlib"})
