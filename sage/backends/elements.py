"""Field elements with operators on either backend, for formulas that need no native loop.

The same readable code then runs on Sage's elements, or on plain ones without Sage.
"""

from typing import Any, NamedTuple

from isokat.backends import choose
from isokat.fields.encoding import Value, to_value
from isokat.fields.finite import Field, from_value, prime_field, quadratic_field, square_root
from isokat.fields.plain import PlainField
from isokat.fields.ring import Element


class ElementField(NamedTuple):
    """Converts between values and elements."""

    field: Field

    def element(self, value: Value) -> Element:
        return from_value(self.field, value)

    def value(self, element: Element) -> Any:
        return to_value(self.field(element))

    def root(self, element: Element) -> Element:
        """Return the root of a square that `isokat.fields.square_root` chooses."""
        return square_root(element)


def element_field(p: int, degree: int, backend: str) -> ElementField:
    """Return F_p or F_p(i)."""
    if choose(backend, native=True, reference=False):
        return ElementField(PlainField(p, degree))
    return ElementField(prime_field(p) if degree == 1 else quadratic_field(p))
