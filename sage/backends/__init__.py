"""The readable reference and the native loops behind one interface: values in, values out.

The readable class of each pair documents the methods, and the native one has the same.
Backends trust their arguments; `isokat.protocols` validates them first.
"""

from typing import TypeVar

from isokat.base.errors import unknown

BACKENDS = ("native", "reference")

Native = TypeVar("Native")
Reference = TypeVar("Reference")


def choose(backend: str, *, native: Native, reference: Reference) -> Native | Reference:
    """Return what belongs to the named backend. There is no fallback from one to the other."""
    if backend not in BACKENDS:
        raise unknown("backend", backend, BACKENDS)
    return native if backend == "native" else reference
