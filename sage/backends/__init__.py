"""The readable reference and the native loops behind one interface: values in, values out.

Backends trust their arguments; `isokat.protocols` validates them first.
"""

from typing import TypeVar

from isokat.base.errors import unknown

__all__ = ["BACKENDS", "choose"]

BACKENDS = ("native", "reference")

T = TypeVar("T")


def choose(backend: str, *, native: T, reference: T) -> T:
    """Return what belongs to the named backend. There is no fallback from one to the other."""
    if backend not in BACKENDS:
        raise unknown("backend", backend, BACKENDS)
    return native if backend == "native" else reference
