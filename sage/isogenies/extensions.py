"""A curve over the extensions of its field: going up, coming down, and counting."""

from math import isqrt
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, brief
from isokat.base.integers import Factors
from isokat.curves.eigenvalues import count_points
from isokat.fields.finite import Field
from isokat.fields.ring import Element
from isokat.isogenies.orders import MAX_COUNTED_BITS, WholePoints, check_order, find_order

MAX_EXTENSION_BITS = 4096
MAX_EXTENSION_DEGREE = 256


def field_over(F: Field, k: int) -> Field:
    """Return the extension of degree k, into which Sage converts the elements of F."""
    return F if k == 1 else F.extension(k, "w")


def curve_over(E: Any, k: int) -> Any:
    """Return E over the extension of degree k."""
    return E if k == 1 else E.change_ring(field_over(E.base_ring(), k))


def extension_degrees(F: Field) -> range:
    """Return the degrees, from 1, of the extensions in which points are sought."""
    most = min(MAX_EXTENSION_DEGREE, MAX_EXTENSION_BITS // int(F.order()).bit_length())
    return range(1, max(2, most) + 1)


def degree_over(F: Field, L: Field, name: str) -> int:
    """Return the degree of a user's field L over F, or refuse one that is no extension of it."""
    if not (L.is_finite() and L.has_coerce_map_from(F)):
        raise InputError(
            f"{name} lies in {brief(L)}, not the curve's field or an extension() of it"
        )
    return int(_sage.ZZ(L.cardinality()).exact_log(F.order()))


def descend(F: Field, a: Element) -> Element | None:
    """Return an element of an extension as one of F, or None if it lies outside."""
    L = a.parent()
    if L is F:
        return a
    if not hasattr(a, "polynomial"):  # L is a quotient of a polynomial ring
        return descend(F, a.lift()[0]) if a.lift().is_constant() else None
    powers = [F.gen() ** k for k in range(F.degree())]
    *rows, target = (b.polynomial().padded_list(L.degree()) for b in (*map(L, powers), a))
    try:
        digits = _sage.matrix(rows).solve_left(_sage.vector(target))
    except ValueError:
        return None
    return sum(int(digit) * power for digit, power in zip(digits, powers, strict=True))


def is_countable(E: Any) -> bool:
    """Tell whether the order is at hand: known, small, or that of a curve which PARI recognises."""
    F = E.base_ring()
    p, q = int(F.characteristic()), int(F.order())
    if hasattr(E, "_order") or q.bit_length() <= MAX_COUNTED_BITS or E.j_invariant() in (0, 1728):
        return True
    R = E.random_point()
    return p < 2**8 or any(not n * R for n in (q + 1, isqrt(q) + 1, isqrt(q) - 1))


def order_over(E: Any, k: int = 1) -> int:
    """Return the number of points over the extension of degree k."""
    q = int(E.base_ring().order())
    t = q + 1 - (int(E.order()) if is_countable(E) else count_points(E))
    previous, trace = 2, t
    for _ in range(k - 1):
        previous, trace = trace, t * trace - q * previous
    return int(q**k + 1 - trace)


def point_order(E: Any, P: Any, degree: Any, hint: Any) -> Factors:
    """Return the smooth order of a point over any extension: a `degree`, or by way of a `hint`."""
    F, L = E.base_ring(), P.curve().base_ring()
    if degree is not None:
        return check_order(WholePoints(L), None, P, degree)
    if L is not F and not hint and is_countable(E):
        hint = order_over(E, degree_over(F, L, "the point"))
    return find_order(WholePoints(L), None, P, E, hint and int(hint))
