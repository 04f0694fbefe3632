"""A user's kernel as an argument: generators, an x, or a polynomial."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from isokat import _sage
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import characteristic
from isokat.fields.finite import Field
from isokat.fields.ring import Element
from isokat.isogenies.extensions import degree_over, descend, field_over
from isokat.isogenies.models import read_point, read_x, unwrapped

NOT_RATIONAL = (
    "the kernel is not defined over the curve's field, since Frobenius moves it; "
    "extend the curve, with E.change_ring"
)


class KernelPoints(NamedTuple):
    """Generators, over the field or an extension, and the orders that Sage knew for them."""

    points: list[Any]
    orders: list[int | None]


class KernelX(NamedTuple):
    """The x, in the curve's field, of a generator on the curve or its twist."""

    x: Element


class KernelPolynomial(NamedTuple):
    """A monic polynomial, and the point that its three coefficients may mean if it is no kernel."""

    h: Any
    otherwise: KernelPoints | None = None


def read_kernel(E: Any, K: Any) -> KernelPoints | KernelX | KernelPolynomial:
    """Tell the forms of a kernel apart. Two field elements are always a point's coordinates."""
    F, K = E.base_ring(), unwrapped(K)
    if _is_polynomial(K):
        return KernelPolynomial(read_polynomial(F, K))
    if hasattr(K, "curve"):
        return _generators(E, [K])
    if not isinstance(K, list | tuple):
        if isinstance(K, Iterator | set | frozenset) or hasattr(K, "gens"):
            raise InputError(f"give the kernel's generators as a list, not as {brief(K)}")
        if not characteristic(K) or F.has_coerce_map_from(K.parent()):
            return KernelX(read_x(F, K, "the kernel's x"))
        degree_over(F, K.parent(), "the kernel's x")
        x = descend(F, K)
        return KernelPoints([lift(E, K)], [None]) if x is None else KernelX(x)
    points = [unwrapped(P) for P in K]
    if not K or any(hasattr(P, "curve") or isinstance(P, list | tuple) for P in points):
        return _generators(E, points)
    if len(K) == 2:
        return _generators(E, [K])
    try:
        point = _generators(E, [K]) if len(K) == 3 else None
    except InputError:
        point = None
    if point and (isinstance(K, tuple) or K[2] != 1):
        return point
    return KernelPolynomial(read_polynomial(F, K), point)


def lift(E: Any, x: Element) -> Any:
    """Return a point above x, over its field or the quadratic extension of that."""
    curve = E.change_ring(x.parent())
    if not curve.is_x_coord(x):
        curve = E.change_ring(field_over(x.parent(), 2))
    return curve.lift_x(curve.base_ring()(x))


def _is_polynomial(K: Any) -> bool:
    return isinstance(K, _sage.load("sage.rings.polynomial.polynomial_element").Polynomial) or (
        hasattr(K, "is_univariate") and K.is_univariate()
    )


def read_polynomial(F: Field, h: Any) -> Any:
    """Return a polynomial, or its coefficients from the constant up, as a monic one over F."""
    if _is_polynomial(h):
        h = (h.univariate_polynomial() if hasattr(h, "is_univariate") else h).list()
    if not isinstance(h, list | tuple):
        raise InputError(f"expected a kernel polynomial or its coefficients, not {brief(h)}")
    polynomial = F["x"]([_read_coefficient(F, c) for c in h])
    if not polynomial:
        raise InputError("a kernel polynomial must not be zero")
    return polynomial.monic()


def _read_coefficient(F: Field, c: Any) -> Element:
    name = "a coefficient of the kernel polynomial"
    if isinstance(c, type(_sage.QQ(0))) and F(c.denominator()):
        return F(c)
    if not characteristic(c) or F.has_coerce_map_from(c.parent()):
        return read_x(F, c, name)
    degree_over(F, c.parent(), name)
    if (coefficient := descend(F, c)) is None:
        raise RefusedError(NOT_RATIONAL)
    return coefficient


def _generators(E: Any, given: Any) -> KernelPoints:
    orders = [int(P._order) if hasattr(P, "_order") else None for P in given]
    return KernelPoints([_read_generator(E, P) for P in given], orders)


def _read_generator(E: Any, P: Any) -> Any:
    """Return a point of E, over E's own field if its coordinates lie there."""
    F, name = E.base_ring(), "the kernel's generator"
    values = list(P) if hasattr(P, "curve") or isinstance(P, list | tuple) else []
    fields = (c.parent() for c in values if characteristic(c) == F.characteristic())
    L = next((L for L in fields if not F.has_coerce_map_from(L)), None)
    if L is None:
        return read_point(E, P, name)
    degree_over(F, L, name)
    point = read_point(E.change_ring(L), P, name)
    coordinates = [descend(F, c) for c in point]
    return point if any(c is None for c in coordinates) else E(coordinates)
