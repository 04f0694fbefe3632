"""The field for walks that consist of roots, on either backend.

A root is one long power. The native backend leaves it to GMP, and so runs the very formulas of the
reference, without Sage.
"""

from collections.abc import Callable

from isokat.backends import choose
from isokat.fields.finite import Field, prime_field
from isokat.fields.plain import PlainField


def field_for_roots(p: int, backend: str) -> Field:
    """Return F_p."""
    native: Callable[[int], Field] = PlainField
    return choose(backend, native=native, reference=prime_field)(p)
