"""The exceptions. Each carries the C library's sentence about what went wrong."""


class Error(Exception):
    """Any failure of gpublas."""

    __module__ = "gpublas"


class ArgumentError(Error, ValueError):
    """An argument is illegal, or past a limit."""

    __module__ = "gpublas"


class IndexingError(ArgumentError, IndexError):
    """An index or an axis is out of range, or is of the wrong kind."""

    __module__ = "gpublas"


class DTypeError(Error, TypeError):
    """The GPU cannot compute with elements of this type."""

    __module__ = "gpublas"


class OutOfMemoryError(Error, MemoryError):
    """Memory or a quota ran out. Nothing has changed."""

    __module__ = "gpublas"


class NoDaemonError(Error, ConnectionError):
    """No daemon answers, or it does not admit this user."""

    __module__ = "gpublas"


class ConnectionLostError(Error, ConnectionError):
    """The connection has ended, and its resident arrays are gone. The next call connects again."""

    __module__ = "gpublas"


class NotFoundError(Error, LookupError):
    """There is no matrix of this name."""

    __module__ = "gpublas"


class AccuracyError(Error, ArithmeticError):
    """A result overflows, or no method gave one that passed its check."""

    __module__ = "gpublas"


class NotFiniteError(ArgumentError):
    """An array holds a NaN or an infinity, which the daemon's LAPACK refuses."""
