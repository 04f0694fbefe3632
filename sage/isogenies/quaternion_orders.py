"""Sage's quaternions, orders and ideals as arguments, in the algebra (-1, -p) with p = 3 mod 4."""

from math import isqrt
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import as_integer, is_probable_prime
from isokat.base.randomness import Seed, Stream
from isokat.deuring.ideals import Ideal, spanned
from isokat.deuring.lattices import determinant
from isokat.deuring.quaternions import Quaternion
from isokat.deuring.representations import element_of_norm

_STANDARD = "<1, i, (i + j)/2, (1 + k)/2>"
_STANDARD_PARTS = (2, 0, 0, 0), (0, 2, 0, 0), (0, 1, 1, 0), (1, 0, 0, 1)


def to_sage(algebra: Any, parts: tuple[int, ...]) -> Any:
    """Return (a + b i + c j + d k) / 2."""
    return algebra([_sage.QQ(x) / 2 for x in parts])


def standard_order(p: int) -> Any:
    """Return O as Sage's order."""
    algebra = _sage.QuaternionAlgebra(_sage.QQ, -1, -p)
    return algebra.quaternion_order([to_sage(algebra, parts) for parts in _STANDARD_PARTS])


def _in_order(p: int, alpha: Any) -> Quaternion | None:
    doubled = [2 * x for x in alpha.coefficient_tuple()]
    if any(x.denominator() != 1 for x in doubled):
        return None
    gamma = Quaternion(p, tuple(map(int, doubled)))
    return gamma if gamma.is_integral() else None


def _require_algebra(algebra: Any, p: int, name: str) -> None:
    if algebra.base_ring() is not _sage.QQ or tuple(algebra.invariants()) != (-1, -p):
        raise InputError(f"{name} must lie in the algebra (-1, -p) over Q, with p = {brief(p)}")


def read_quaternion(p: int, alpha: Any) -> Quaternion:
    """Return an integer, or a Sage quaternion that lies in O."""
    if not hasattr(alpha, "reduced_norm"):
        return Quaternion(p, (2 * as_integer(alpha, "alpha, if not a quaternion,"), 0, 0, 0))
    _require_algebra(alpha.parent(), p, "alpha")
    if (gamma := _in_order(p, alpha)) is None:
        raise RefusedError(f"{brief(alpha)} does not lie in the order {_STANDARD}")
    return gamma


def read_ideal(p: int, I: Any) -> Ideal:
    """Return a Sage ideal, which is proved to be an integral left ideal of O."""
    if not (hasattr(I, "quaternion_algebra") and hasattr(I, "basis")):
        raise InputError(f"I must be a Sage ideal of a quaternion algebra, not {brief(I)}")
    _require_algebra(I.quaternion_algebra(), p, "the ideal")
    basis = [gamma for alpha in I.basis() if (gamma := _in_order(p, alpha)) and any(gamma.parts)]
    if len(basis) != 4:
        raise RefusedError(
            f"the ideal is not a lattice of rank 4 within the order {_STANDARD}; scale a "
            "fractional ideal, and make ideals from D.order, not from maximal_order()"
        )
    index = abs(determinant([gamma.parts for gamma in basis])) // 4
    norm = isqrt(index)
    if index and norm**2 == index and all(gamma.norm() % norm == 0 for gamma in basis):
        try:
            found = spanned(basis, norm)
        except ZeroDivisionError:
            pass
        else:  # a lattice within an ideal of the same index is that ideal
            if found.norm == norm and found.is_canonical() and all(map(found.holds, basis)):
                return found
    raise RefusedError(f"the ideal is not a left ideal of the order {_STANDARD}")


def sage_ideal(order: Any, I: Ideal) -> Any:
    """Invert `read_ideal`."""
    i, algebra = Quaternion(I.p, (0, 2, 0, 0)), order.quaternion_algebra()
    basis = [to_sage(algebra, gamma.parts) for v in I.generators for gamma in (v, i * v)]
    return order.left_ideal(basis, is_basis=True)


@_sage.own_settings()
def represent_integer(order: Any, n: Any, seed: Seed = "") -> Any:
    """Return an element of norm n of a maximal order that holds i and j, in the algebra (-1, -p).

    Those are `Deuring(p).order` and <1, i, (1 + j)/2, (i + k)/2>, for any prime p = 3 mod 4. The
    same seed gives the same element, and a primitive one is preferred. The search is all but sure
    once n without its factors p is 2^8 p or more. Below that there may be no element, and it raises
    `LimitError`.

    >>> order = standard_order(431)
    >>> gamma = represent_integer(order, 2**20)
    >>> gamma.reduced_norm() == 2**20, gamma in order, gamma / 2 in order
    (True, True, False)
    """
    if not (hasattr(order, "quaternion_algebra") and hasattr(order, "unit_ideal")):
        raise InputError(f"order must be a Sage order of a quaternion algebra, not {brief(order)}")
    algebra = order.quaternion_algebra()
    a, b = algebra.invariants()
    p = -int(b) if algebra.base_ring() is _sage.QQ and b in _sage.ZZ else 0
    if a != -1 or p % 4 != 3 or not is_probable_prime(p):
        raise RefusedError("the algebra must be (-1, -p) over Q, for a prime p = 3 mod 4")
    if (n := as_integer(n, "n")) < 1:
        raise InputError(f"n must be positive, not {brief(n)}")
    is_standard = all(to_sage(algebra, parts) in order for parts in _STANDARD_PARTS)
    if not (is_standard or all(to_sage(algebra, _turned(x)) in order for x in _STANDARD_PARTS)):
        raise RefusedError(f"the order must be {_STANDARD} or <1, i, (1 + j)/2, (i + k)/2>")
    parts = element_of_norm(p, n, Stream("represent integer", seed)).parts
    return to_sage(algebra, parts if is_standard else _turned(parts))


def _turned(parts: tuple[int, ...]) -> tuple[int, ...]:
    """Conjugate by 1 + i, which exchanges the two orders."""
    a, b, c, d = parts
    return a, b, -d, c
