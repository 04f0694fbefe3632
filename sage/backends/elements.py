"""Field elements with operators on either backend, for formulas that need no native loop.

The same readable code then runs on Sage's elements, or on the native field without Sage.
"""

from typing import Any, Protocol

from isokat.backends import choose
from isokat.backends.line import Line, ReferenceLine, prime_line, quadratic_line
from isokat.fields.encoding import Value, coordinates
from isokat.fields.finite import square_root
from isokat.fields.ring import Element


class ElementField(Protocol):
    """Converts between values and elements."""

    def element(self, value: Any) -> Element: ...
    def value(self, element: Element) -> Any: ...

    def root(self, element: Element) -> Element:
        """Return the root of a square that `isokat.fields.square_root` chooses."""


class _ReferenceField(ReferenceLine[Any]):
    def root(self, element: Element) -> Element:
        return square_root(element)


class _NativeField:
    def __init__(self, p: int, degree: int) -> None:
        self.p, self.degree = p, degree
        self.line: Line[Any] = (prime_line if degree == 1 else quadratic_line)(p, "native")

    def element(self, value: Value) -> "_NativeElement":
        if isinstance(value, int):
            value = value % self.p if self.degree == 1 else (value % self.p, 0)
        return _NativeElement(self, value)

    def value(self, element: Any) -> Any:
        return (element if isinstance(element, _NativeElement) else self.element(element)).value

    def root(self, element: Element) -> Element:
        return _NativeElement(self, self.line.square_root(element.value))


class _NativeElement:
    """The part of the interface of Sage's elements that the formulas use."""

    __slots__ = ("field", "value")

    def __init__(self, field: _NativeField, value: Any) -> None:
        self.field, self.value = field, value

    def _apply(self, operation: Any, other: Any) -> "_NativeElement":
        return _NativeElement(self.field, operation(self.value, self.field.value(other)))

    def __add__(self, other: Any) -> "_NativeElement":
        return self._apply(self.field.line.add, other)

    def __sub__(self, other: Any) -> "_NativeElement":
        return self._apply(self.field.line.subtract, other)

    def __mul__(self, other: Any) -> "_NativeElement":
        return self._apply(self.field.line.multiply, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: int) -> "_NativeElement":
        return self.field.element(other) - self

    def __neg__(self) -> "_NativeElement":
        return 0 - self

    def __truediv__(self, other: Any) -> "_NativeElement":
        return self * (1 / _NativeElement(self.field, self.field.value(other)))

    def __rtruediv__(self, other: int) -> "_NativeElement":
        if not self:
            raise ZeroDivisionError("division by zero in a finite field")
        return _NativeElement(self.field, self.field.line.invert(self.value)) * other

    def __pow__(self, exponent: int) -> "_NativeElement":
        if exponent < 0:
            return (1 / self) ** -exponent
        result = self if exponent else self.field.element(1)
        for bit in bin(exponent)[3:]:
            result = result * result * self if bit == "1" else result * result
        return result

    def __eq__(self, other: object) -> bool:
        return bool(self.value == self.field.value(other))

    def __bool__(self) -> bool:
        return any(coordinates(self.value))

    def conjugate(self) -> "_NativeElement":
        real, imaginary = self.value
        return _NativeElement(self.field, (real, -imaginary % self.field.p))

    def is_square(self) -> bool:
        return self.field.line.is_square(self.value)


def element_field(p: int, degree: int, backend: str) -> ElementField:
    """Return F_p or F_p(i)."""
    make: Any = choose(backend, native=_NativeField, reference=_ReferenceField)
    field: ElementField = make(p, degree)
    return field
