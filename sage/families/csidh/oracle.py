"""Answers from Sage's generic curve arithmetic, which shares no formula with ours."""

from collections.abc import Sequence
from math import prod
from typing import Any

from isokat import _sage
from isokat.base.randomness import Stream
from isokat.checks.primality import check_prime
from isokat.fields.finite import prime_field
from isokat.parameters.families.csidh import CsidhParameters


def textbook_action(parameters: CsidhParameters, A: int, exponents: Sequence[int]) -> int:
    """Apply a key to a valid curve with full points and Sage's `E.isogeny`.

    Negative exponents are positive ones on the twist, which x -> -x gives as -1 is a non-square.

    >>> from isokat.parameters import lookup
    >>> textbook_action(lookup("csidh-toy"), 0, [1, 0, 0])
    158
    """
    F = prime_field(parameters.p)
    if hasattr(F.is_field, "set_cache") and check_prime(parameters.p):
        # Recent Sage's `E.isogeny` asks for a proof whatever the setting: slow from 2,048 bits.
        F.is_field.set_cache(True, proof=True)
    with _sage.without_primality_proofs():
        E = _sage.EllipticCurve(F, [0, A, 0, 1, 0])
        for sign in 1, -1:
            steps = {ell: sign * e for ell, e in zip(parameters.primes, exponents, strict=True)}
            E = _walk_forwards(E, steps)
            E = _sage.EllipticCurve(E.base_field(), [0, -E.a2(), 0, E.a4(), -E.a6()])
        return _coefficient(E, parameters.on_surface)


def _walk_forwards(E: Any, steps: dict[int, int]) -> Any:
    F, stream = E.base_field(), Stream("textbook action")
    p = int(F.order())
    while pending := [ell for ell in reversed(steps) if steps[ell] > 0]:
        x = F(stream.below(p))
        if not E.is_x_coord(x):
            continue
        k = prod(pending)
        P = (p + 1) // k * E.lift_x(x)
        for ell in pending:
            k //= ell
            if K := k * P:
                K.set_order(ell, check=False)
                isogeny = E.isogeny(K)
                E, P = isogeny.codomain(), isogeny(P)
                steps[ell] -= 1
    return E


def _coefficient(E: Any, on_surface: bool) -> int:
    """Return the Montgomery coefficient of E over F_p; on the surface, the one of orbit 1."""
    for r in E.two_division_polynomial().roots(multiplicities=False):
        for u_squared in (3 * r**2 + 2 * E.a2() * r + E.a4()).sqrt(all=True, extend=False):
            A = (3 * r + E.a2()) / u_squared
            if u_squared.is_square() and not (on_surface and (A + 2).is_square()):
                return int(A)
    raise ValueError("the curve has no Montgomery model on the set's level")
