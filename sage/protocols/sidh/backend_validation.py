"""The native validation of SIDH public keys. Every verdict is proved, given that p is prime.

A basis of order N puts N^2 points on the curve, and a further point of order M, where M divides
p + 1, raises that to N lcm(N, M). This number divides both the curve's order and (p + 1)^2, which
by Hasse's theorem differ by at most 4p. Once it exceeds 4p they are equal, and the curve is
supersingular. Conversely p + 1 kills every point of a supersingular curve with such a basis.

Where the known factors of p + 1 are too few for that, Sutherland's walk decides.
"""

from collections.abc import Iterator, Sequence
from math import lcm, prod
from typing import Any

from isokat.backends.sidh import load_columns
from isokat.backends.sidh_loops import Curves, Fractions, SidhLoops
from isokat.base.errors import InvalidCurveError, InvalidKeyError, RefusedError
from isokat.base.integers import small_factors
from isokat.base.randomness import Stream
from isokat.curves.supersingular import is_supersingular
from isokat.fields.encoding import Pair
from isokat.parameters.families.sidh import Basis, Powers, Side, SidhParameters

Fault = RefusedError | None

# Looking for this much more order than the proof needs, one point nearly always has enough.
_MARGIN = 2**6
# In a smaller field, one point of an ordinary curve can pass for that of a supersingular one.
_LUCKY_BELOW = 2**16


def faults(
    loops: SidhLoops, parameters: SidhParameters, side: Side, keys: Sequence[Basis]
) -> list[Fault]:
    """Return why each key is not a basis for `side` on a supersingular curve, or None."""
    P, Q, D = load_columns(loops, keys)
    curve = loops.curve_through(P, Q, D)
    [js] = loops.affine([loops.j_invariant(curve)])
    found = [_curve_fault(key, j) for key, j in zip(keys, js, strict=False)]
    if all(found):
        return found
    on_curve = loops.on_curve(curve, [key[0] for key in keys])
    basis_faults = _basis_faults(loops, curve, P, Q, side)
    live = [not fault for fault in found]
    has_basis = [a and b and not c for a, b, c in zip(live, on_curve, basis_faults, strict=False)]
    ordinary = _prove_orders(loops, curve, parameters, side.order, live, has_basis)
    for lane in range(len(keys)):
        if ordinary[lane]:
            found[lane] = InvalidCurveError("ordinary curve: it is not supersingular")
        elif live[lane] and not on_curve[lane]:
            found[lane] = InvalidKeyError("wrong twist: the points are not on the curve")
        elif live[lane]:
            found[lane] = basis_faults[lane]
    return found


def _curve_fault(key: Basis, j: Pair | None) -> Fault:
    if (0, 0) in key:
        return InvalidKeyError("degenerate point: x = 0 has order 2 and determines no curve")
    return InvalidCurveError("singular curve: A^2 = 4") if j is None else None


def _times(loops: SidhLoops, curve: Curves, P: Fractions, powers: Powers) -> Fractions:
    for q, e in powers:
        P = loops.multiply(curve, P, q, e)
    return P


def _basis_faults(
    loops: SidhLoops, curve: Curves, P: Fractions, Q: Fractions, side: Side
) -> list[Fault]:
    """Look at U = [N / l]P and V = [N / l]Q, which must be a basis of the l-torsion."""
    found: list[Fault] = [None] * loops.lanes
    P, Q = (_times(loops, curve, T, tuple((q, e - 1) for q, e in side.powers)) for T in (P, Q))
    radical = prod(ell for ell, _ in side.powers)
    for ell, _ in side.powers:
        U, V = (loops.multiply(curve, T, radical // ell) for T in (P, Q))
        killed = [loops.multiply(curve, T, ell) for T in (U, V)]
        multiples = [loops.multiply(curve, U, k) for k in range(1, ell // 2 + 1)]
        rows = zip(*loops.affine([*killed, V, *multiples]), strict=True)
        found = [
            old or _torsion_fault(side, ell, row) for old, row in zip(found, rows, strict=True)
        ]
    return found


def _torsion_fault(side: Side, ell: int, row: Sequence[Pair | None]) -> Fault:
    ell_U, ell_V, V, *multiples_of_U = row
    if ell_U or ell_V or not V or not multiples_of_U[0]:
        order = " * ".join(f"{q}^{e}" for q, e in side.powers)
        return InvalidKeyError(f"wrong order: P and Q must both have order {order}")
    if V in multiples_of_U:
        return InvalidKeyError(f"dependent points: P and Q do not span the {ell}-torsion")
    return None


def _divides_order(N: int, M: int) -> int:
    """Return what a basis of order N and a point of order M prove; 4 divides every order."""
    return lcm(N * lcm(N, M), 4)


def _sought(parameters: SidhParameters, N: int) -> dict[int, int]:
    """Return the factors of a small divisor M of p + 1 that completes the proof."""
    sought: dict[int, int] = {}
    M = 1
    for q, e in sorted(small_factors(parameters.p + 1), key=lambda factor: N % factor[0] == 0):
        for power in range(1, e + 1):
            if _divides_order(N, M) > 4 * parameters.p * _MARGIN:
                return sought
            sought[q], M = power, M * q
    return sought


def _random_points(loops: SidhLoops, curve: Curves, p: int, lanes: int) -> Iterator[Fractions]:
    stream = Stream("sidh validation")
    while True:
        xs: list[Any] = [None] * lanes
        while None in xs:
            x = stream.below(p), stream.below(p)
            lies = loops.on_curve(curve, [x] * lanes)
            xs = [old or (x if new else None) for old, new in zip(xs, lies, strict=True)]
        yield loops.points(xs)


def _prove_orders(
    loops: SidhLoops,
    curve: Curves,
    parameters: SidhParameters,
    N: int,
    live: Sequence[bool],
    has_basis: Sequence[bool],
) -> list[bool]:
    """Return the live lanes that are proved ordinary. The others with a basis are supersingular.

    A lane without a basis is refused anyway, and gets one point, so that the cause is better named.
    """
    p, lanes = parameters.p, range(len(live))
    orders, ordinary = [1 for _ in lanes], [False for _ in lanes]

    def unproved(lane: int) -> bool:
        return has_basis[lane] and not ordinary[lane] and _divides_order(N, orders[lane]) <= 4 * p

    if live == has_basis and not any(map(unproved, lanes)):
        return ordinary
    sought = _sought(parameters, N)
    M = prod(q**e for q, e in sought.items())
    cleared = tuple((q, e - sought.get(q, 0)) for q, e in parameters.order_factors)
    for X in _random_points(loops, curve, p, len(live)):
        R = _times(loops, curve, X, cleared)
        multiples, witnessed = [loops.multiply(curve, R, M)], []
        for q, e in sought.items():
            T = loops.multiply(curve, R, M // q**e)
            for power in range(1, e + 1):  # if [q^(power - 1)]T is finite, q^power divides
                multiples.append(T)
                witnessed.append(q**power)
                T = loops.multiply(curve, T, q)
        for lane, (end, *xs) in zip(
            lanes, zip(*loops.affine(multiples), strict=True), strict=False
        ):
            if end is not None:
                ordinary[lane] = live[lane]
            else:
                finite = (n for n, x in zip(witnessed, xs, strict=True) if x)
                orders[lane] = lcm(orders[lane], *finite)
        if not any(map(unproved, lanes)) or _divides_order(N, M) <= 4 * p:
            break
    by_chance = [k for k in lanes if live[k] and not has_basis[k] and p < _LUCKY_BELOW]
    if undecided := [*filter(unproved, lanes), *by_chance]:
        coefficients: Any = loops.affine([loops.coefficient(curve)])[0]
        for lane in undecided:
            ordinary[lane] = not is_supersingular(p, coefficients[lane])
    return ordinary
