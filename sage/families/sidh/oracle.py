"""SIDH by Sage's generic curves and isogenies, with full points: no formula of ours is used."""

from collections.abc import Sequence
from typing import Any

from isokat import _sage
from isokat.fields.encoding import Pair, encode
from isokat.fields.finite import from_value, quadratic_field
from isokat.parameters.families.sidh import SIDES, Side, SidhParameters

SagePoints = Sequence[Any]
"""Points of a Sage curve; a public key is two of them."""


def start_curve(parameters: SidhParameters) -> Any:
    """Return the start curve over F_p^2."""
    F = quadratic_field(parameters.p)
    return _sage.EllipticCurve(F, [0, from_value(F, parameters.start), 0, 1, 0])


def lift_basis(E: Any, xs: Sequence[Pair]) -> SagePoints:
    """Return P and Q with the given x(P), x(Q) and x(P - Q), or no points if there are none."""
    x_P, x_Q, x_D = (from_value(E.base_field(), x) for x in xs)
    for P in E.lift_x(x_P, all=True)[:1]:
        for Q in E.lift_x(x_Q, all=True):
            if P != Q and (P - Q)[0] == x_D:
                return P, Q
    return ()


def isogeny_by(K: Any, order: int) -> Any:
    """Return Sage's isogeny whose kernel K generates."""
    K.set_order(order, check=False)
    return K.curve().isogeny(K, algorithm="factored")


def _quotient(
    own: Side, secret: Sequence[int], basis: SagePoints, pushed: SagePoints
) -> tuple[Any, SagePoints]:
    """Divide by P + [n]Q in one piece, where n is each scalar modulo its own prime power."""
    P, Q = basis
    K = P + _sage.crt([*map(_sage.ZZ, secret)], [*map(_sage.ZZ, own.orders)]) * Q
    isogeny = isogeny_by(K, own.order)
    return isogeny.codomain(), [isogeny(point) for point in pushed]


@_sage.without_primality_proofs()
def textbook_key(parameters: SidhParameters, side: str, secret: Sequence[int]) -> SagePoints:
    """Return the images of the other side's P and Q, on Sage's model of the quotient."""
    E = start_curve(parameters)
    own, other = (parameters.side(name) for name in (SIDES if side == "a" else SIDES[::-1]))
    return _quotient(own, secret, lift_basis(E, own.basis), lift_basis(E, other.basis))[1]


@_sage.without_primality_proofs()
def textbook_shared_secret(
    parameters: SidhParameters, side: str, secret: Sequence[int], key: SagePoints
) -> bytes:
    """Return the encoded j-invariant, given the other side's `textbook_key`.

    >>> from isokat.parameters import lookup
    >>> toy = lookup("sidh-toy")
    >>> textbook_shared_secret(toy, "a", [11], textbook_key(toy, "b", [2])).hex()
    '3c010000'
    """
    E, _ = _quotient(parameters.side(side), secret, key, ())
    return encode(E.j_invariant(), parameters.field_bytes)


@_sage.without_primality_proofs()
def is_same_key(key: SagePoints, xs: Sequence[Pair]) -> bool:
    """Tell whether an isomorphism takes a `textbook_key` to the x(P), x(Q), x(P - Q) of ours."""
    P, Q = key
    u, v, w = (from_value(P.curve().base_field(), x) for x in xs)
    A = (1 - u * v - u * w - v * w) ** 2 / (4 * u * v * w) - u - v - w
    maps = P.curve().isomorphisms(_sage.EllipticCurve([0, A, 0, 1, 0]))
    return any([to_ours(T)[0] for T in (P, Q, P - Q)] == [u, v, w] for to_ours in maps)
