"""Field elements with operators on either backend, for formulas that need no native loop.

The same readable code then runs on Sage's elements, or on plain ones without Sage.
"""

from typing import Any, NamedTuple

from isokat.backends import choose
from isokat.fields.encoding import Value, to_value
from isokat.fields.finite import Field, from_value, prime_field, quadratic_field, square_root
from isokat.fields.plain import PlainField
from isokat.fields.ring import Element
from isokat.native import core


class ElementField(NamedTuple):
    """Converts between values and elements."""

    field: Field
    line: core.Line | None = None

    def element(self, value: Value) -> Element:
        if isinstance(self.field, PlainField):
            return self.field(value)
        return from_value(self.field, value)

    def value(self, element: Element) -> Any:
        return to_value(self.field(element))

    def root(self, element: Element) -> Element:
        """Return the root of a square that `isokat.fields.square_root` chooses."""
        value = self.line.square_root(self.value(element)) if self.line else None
        return square_root(element) if value is None else self.element(value)


def element_field(p: int, degree: int, backend: str) -> ElementField:
    """Return F_p or F_p(i)."""
    if choose(backend, native=True, reference=False):
        return ElementField(PlainField(p, degree), core.Line(p, degree) if p % 4 == 3 else None)
    return ElementField(prime_field(p) if degree == 1 else quadratic_field(p))
