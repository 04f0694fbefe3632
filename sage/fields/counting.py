"""A field that counts: run any function of ring elements and learn what it cost."""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Number, Rational
from typing import Any

from isokat.base.errors import InputError, brief


@dataclass(frozen=True, repr=False)
class Cost:
    """Operations in one field.

    M counts products, S squarings (`x**2`), a additions, subtractions and negations, I inversions,
    and c multiples by an integer (`6 * x`).

    >>> Cost(M=4, S=2) + 2 * Cost(a=3)
    4M + 2S + 6a
    """

    M: int = 0
    S: int = 0
    a: int = 0
    I: int = 0
    c: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(*map(operator.add, vars(self).values(), vars(other).values()))

    def __sub__(self, other: "Cost") -> "Cost":
        return self + -1 * other

    def __rmul__(self, times: int) -> "Cost":
        return Cost(*(int(times) * number for number in vars(self).values()))

    __mul__ = __rmul__

    def __repr__(self) -> str:
        return " + ".join(f"{n}{unit}" for unit, n in vars(self).items() if n) or "0"

    def _latex_(self) -> str:
        terms = (rf"{n}\mathbf{{{unit}}}" for unit, n in vars(self).items() if n)
        return " + ".join(terms) or "0"

    def _repr_latex_(self) -> str:
        return f"${self._latex_()}$"

    def in_products(self, *, S: float = 1.0, a: float = 0.0, I: float = 0.0) -> float:
        """Return the cost in products, given the others' prices; c is priced as an addition."""
        return float(self.M + S * self.S + a * (self.a + self.c) + I * self.I)


class Tally:
    """The running count that some wrapped elements share.

    >>> tally = Tally()
    >>> x = tally.wrap(5)
    >>> with tally.part("cube"):
    ...     y = x**2 * x
    >>> unwrap(y + x), tally.total, tally.parts
    (130, 1M + 1S + 1a, {'cube': 1M + 1S})
    """

    def __init__(self) -> None:
        self._current = dict(vars(Cost()))
        self._counts: dict[str | None, dict[str, int]] = {None: self._current}

    def wrap(self, value: Any) -> Any:
        """Wrap a ring element, or each one in nested tuples, lists and dicts."""
        return _map_leaves(value, lambda x: x if isinstance(x, Counted) else Counted(x, self))

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """Book the operations of a `with` block under `name`."""
        outer, self._current = self._current, self._counts.setdefault(name, dict(vars(Cost())))
        try:
            yield
        finally:
            self._current = outer

    @property
    def parts(self) -> dict[str, Cost]:
        """The cost of each named part."""
        return {name: Cost(**n) for name, n in self._counts.items() if name is not None}

    @property
    def total(self) -> Cost:
        """The cost of everything, inside a part or not."""
        return sum((Cost(**n) for n in self._counts.values()), Cost())


def _is_integer(value: Any) -> bool:
    """Tell Python and Sage integers from residues, which also convert to indices."""
    return isinstance(value, int) or type(value).__name__ == "Integer"


def _lies_in(constant: Any, element: Any) -> bool:
    """Tell whether a constant belongs to the ring of an element, or is a fraction."""
    if not (hasattr(constant, "parent") and hasattr(element, "parent")):
        return isinstance(constant, Number)
    ring = element.parent()
    return isinstance(constant, Rational) or bool(ring.has_coerce_map_from(constant.parent()))


class UncountableError(InputError, AttributeError):
    """A counted function asked an element for something that has no price."""


class Counted:
    """An immutable ring element that books each operation on its tally. Comparisons are free."""

    __slots__ = ("_tally", "_value")

    def __init__(self, value: Any, tally: Tally) -> None:
        self._value = value
        self._tally = tally

    def _after(self, unit: str, value: Any, times: int = 1) -> "Counted":
        self._tally._current[unit] += times
        return Counted(value, self._tally)

    def _operand(self, other: Any) -> Any:
        """Return the other operand's value. A polynomial, say, would hide many operations."""
        if isinstance(other, Counted):
            return other._value
        if _is_integer(other) or _lies_in(other, self._value):
            return other
        raise InputError(
            f"cannot count an operation with {brief(other)}, which lies outside the ring of the "
            "arguments: write polynomials, vectors and points out in their coordinates"
        )

    def __add__(self, other: Any) -> "Counted":
        return self._after("a", self._value + self._operand(other))

    def __sub__(self, other: Any) -> "Counted":
        return self._after("a", self._value - self._operand(other))

    def __rsub__(self, other: Any) -> "Counted":
        return self._after("a", self._operand(other) - self._value)

    def __neg__(self) -> "Counted":
        return self._after("a", -self._value)

    def __mul__(self, other: Any) -> "Counted":
        if isinstance(other, Counted):
            return self._after("M", self._value * other._value)
        return self._after("c" if _is_integer(other) else "M", self._value * self._operand(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __invert__(self) -> "Counted":
        return self._after("I", self._value**-1)

    def __truediv__(self, other: Any) -> "Counted":
        if isinstance(other, Counted):
            return self * ~other
        return self._after("M", self._value / self._operand(other))  # its inverse is precomputed

    def __rtruediv__(self, other: Any) -> "Counted":
        return ~self if _is_integer(other) and other == 1 else ~self * other

    def __pow__(self, exponent: int) -> "Counted":
        """Raise to an integer power, at the cost of left-to-right square-and-multiply."""
        exponent = operator.index(exponent)
        if exponent == 2:
            return self._after("S", self._value * self._value)
        if exponent < 0:
            return (~self) ** -exponent
        self._tally._current["M"] += max(exponent.bit_count() - 1, 0)
        return self._after("S", self._value**exponent, max(exponent.bit_length() - 1, 0))

    def is_square(self) -> bool:
        """Decide it in a finite field, at the cost of Euler's criterion."""
        return self ** ((int(self.parent().order()) - 1) // 2) != -1

    def is_zero(self) -> bool:
        """Tell whether the element is 0."""
        return not self

    def parent(self) -> Any:
        """Return the ring. Its elements are constants: work among them alone is not counted."""
        return self._value.parent()

    def __getattr__(self, name: str) -> Any:
        raise UncountableError(
            f"cannot count {brief(name)}: a counted element has + - * / **, ==, is_zero, "
            "is_square and parent"
        )

    def __eq__(self, other: object) -> bool:
        return bool(self._value == _plain(other))

    def __hash__(self) -> int:
        return hash(self._value)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __repr__(self) -> str:
        return f"Counted({self._value!r})"


def _plain(value: Any) -> Any:
    return value._value if isinstance(value, Counted) else value


def _map_leaves(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, Mapping):
        return {key: _map_leaves(item, change) for key, item in value.items()}
    if isinstance(value, tuple | list):
        items = [_map_leaves(item, change) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    return change(value)


def unwrap(value: Any) -> Any:
    """Invert `Tally.wrap`."""
    return _map_leaves(value, _plain)


def wrap_like(value: Any, model: Any) -> Any:
    """Wrap a value on the tally of `model`, if that is counted."""
    return model._tally.wrap(value) if isinstance(model, Counted) else value


def count(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Cost:
    """Return what `function` costs on these arguments.

    Sage ring elements are counted, also inside tuples, lists and dicts. Integers, such as a scalar
    or a degree, and everything else are passed as they are.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> count(lambda x, y: (x + y) ** 2 / (3 * x), F(2), F(5))
    1M + 1S + 1a + 1I + 1c
    """
    tally, wrapped = Tally(), []

    def wrap_element(value: Any) -> Any:
        if not hasattr(value, "is_unit") or _is_integer(value):
            return value
        wrapped.append(value)
        return Counted(value, tally)

    arguments, keywords = _map_leaves((arguments, keywords), wrap_element)
    if not wrapped:
        raise InputError("nothing to count: pass field elements, such as prime_field(419)(2)")
    function(*arguments, **keywords)
    return tally.total
