"""The native validation of SIDH public keys. Every verdict is proved, given that p is prime.

A basis of order N puts N^2 points on the curve, and a further point of order M, where M divides
p + 1, raises that to N lcm(N, M). This number divides both the curve's order and (p + 1)^2, which
by Hasse's theorem differ by at most 4p. Once it exceeds 4p they are equal, and the curve is
supersingular. Conversely p + 1 kills every point of a supersingular curve with such a basis.

Where the known factors of p + 1 are too few for that, Sutherland's walk decides.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from math import lcm, prod
from typing import Any

from isokat.backends.sidh import load_columns
from isokat.backends.sidh_loops import Curves, Fractions, SidhLoops
from isokat.base.errors import InvalidCurveError, InvalidKeyError, RefusedError
from isokat.base.integers import small_factors
from isokat.base.randomness import Stream
from isokat.curves.supersingular import is_supersingular
from isokat.fields.encoding import Pair
from isokat.native import core
from isokat.parameters.families.sidh import Basis, Side, SidhParameters

Fault = RefusedError | None
Factorisation = dict[int, int]

# Looking for this much more order than the proof needs, one point nearly always has enough.
_MARGIN = 2**6
# In a smaller field, one point of an ordinary curve can pass for that of a supersingular one.
_LUCKY_BELOW = 2**16


class NativeValidation:
    """Tests keys for being bases of one side's torsion."""

    def __init__(self, parameters: SidhParameters, side: Side) -> None:
        self.p, self.side, self.N = parameters.p, side, side.order
        self._sought = self._missing_factors()
        self._M = prod(q**e for q, e in self._sought.items())
        self._cleared = {q: e - self._sought.get(q, 0) for q, e in parameters.order_factors}
        self._k = _elligator_constant(self.p)

    def faults(self, loops: SidhLoops, keys: Sequence[Basis]) -> list[Fault]:
        """Return why each key is not a basis for the side on a supersingular curve, or None."""
        P, Q, D = load_columns(loops, keys)
        [coefficients] = loops.affine([loops.coefficient(loops.curve_through(P, Q, D))])
        As = [A or (0, 0) for A in coefficients[: len(keys)]]  # A is infinite only where an x is 0
        found = [self._curve_fault(key, A) for key, A in zip(keys, As, strict=True)]
        if all(found):
            return found
        curve = loops.curves(As)  # with an affine coefficient, multiples are cheaper
        on_curve = loops.on_curve(curve, [key[0] for key in keys])
        points = _points(loops, curve, As, self.p, self._k)
        all_but_one = {ell: e - 1 for ell, e in self.side.powers}
        products = [(P, all_but_one), (Q, all_but_one)]
        if not self._is_proof(1):  # a further point is needed, and shares the basis's doublings
            products.append((next(points), self._cleared))
        P, Q, *first = _multiples(loops, curve, products)
        later = (_multiples(loops, curve, [(X, self._cleared)])[0] for X in points)
        faults = self._basis_faults(loops, curve, P, Q)
        live = [not fault for fault in found]
        has_basis = [a and b and not c for a, b, c in zip(live, on_curve, faults, strict=False)]
        ordinary = self._prove_orders(loops, curve, As, chain(first, later), live, has_basis)
        for lane in range(len(keys)):
            if ordinary[lane]:
                found[lane] = InvalidCurveError("ordinary curve: it is not supersingular")
            elif live[lane] and not on_curve[lane]:
                found[lane] = InvalidKeyError("wrong twist: the points are not on the curve")
            elif live[lane]:
                found[lane] = faults[lane]
        return found

    def _curve_fault(self, key: Basis, A: Pair) -> Fault:
        if (0, 0) in key:
            return InvalidKeyError("degenerate point: x = 0 has order 2 and determines no curve")
        is_singular = A in ((2, 0), (self.p - 2, 0))
        return InvalidCurveError("singular curve: A^2 = 4") if is_singular else None

    def _basis_faults(
        self, loops: SidhLoops, curve: Curves, P: Fractions, Q: Fractions
    ) -> list[Fault]:
        """P and Q come multiplied by each l^(e - 1). Their l-parts U and V must span E[l]."""
        found: list[Fault] = [None] * loops.lanes
        radical = prod(ell for ell, _ in self.side.powers)
        for ell, _ in self.side.powers:
            U, V = (loops.multiply(curve, T, radical // ell) for T in (P, Q))
            killed_U, killed_V, zero_U, zero_V = _infinite_lanes(
                loops, [loops.multiply(curve, U, ell), loops.multiply(curve, V, ell), U, V]
            )
            exact, dependent = killed_U & killed_V & ~zero_U & ~zero_V, 0
            for k in range(1, ell // 2 + 1):
                dependent |= loops.equal_lanes(V, loops.multiply(curve, U, k))
            found = [
                old or self._torsion_fault(ell, exact >> lane & 1, dependent >> lane & 1)
                for lane, old in enumerate(found)
            ]
        return found

    def _torsion_fault(self, ell: int, has_exact_order: int, is_dependent: int) -> Fault:
        if not has_exact_order:
            order = " * ".join(f"{q}^{e}" for q, e in self.side.powers)
            return InvalidKeyError(f"wrong order: P and Q must both have order {order}")
        if is_dependent:
            return InvalidKeyError(f"dependent points: P and Q do not span the {ell}-torsion")
        return None

    def _is_proof(self, M: int, margin: int = 1) -> bool:
        """Tell whether a basis and a point of order M are enough; 4 divides every order."""
        return lcm(self.N * lcm(self.N, M), 4) > 4 * self.p * margin

    def _missing_factors(self) -> Factorisation:
        """Return the factors of a small divisor M of p + 1 that completes the proof."""
        sought: Factorisation = {}
        M = 1
        for q, e in sorted(small_factors(self.p + 1), key=lambda factor: self.N % factor[0] == 0):
            for power in range(1, e + 1):
                if self._is_proof(M, _MARGIN):
                    return sought
                sought[q], M = power, M * q
        return sought

    def _prove_orders(
        self,
        loops: SidhLoops,
        curve: Curves,
        As: Sequence[Pair],
        points: Iterator[Fractions],
        live: Sequence[bool],
        has_basis: Sequence[bool],
    ) -> list[bool]:
        """Return the live lanes that are proved ordinary; the others with a basis are proved not.

        Each point is [(p + 1) / M]X for an X of the curve. A lane without a basis is refused
        anyway, and gets one point, so that the cause is better named.
        """
        lanes = range(len(live))
        orders, ordinary = [1 for _ in lanes], [False for _ in lanes]

        def unproved(lane: int) -> bool:
            return has_basis[lane] and not ordinary[lane] and not self._is_proof(orders[lane])

        if live == has_basis and self._is_proof(1):
            return ordinary
        for R in points:
            T, multiples, witnessed = R, [], []
            for q, e in self._sought.items():
                T = loops.multiply(curve, R, self._M // q**e)
                for power in range(1, e + 1):  # if [q^(power - 1)]T is finite, q^power divides
                    multiples.append(T)
                    witnessed.append(q**power)
                    T = loops.multiply(curve, T, q)
            killed, *zeros = _infinite_lanes(loops, [T, *multiples])  # T is now [p + 1]X
            for lane in lanes:
                if killed >> lane & 1:
                    rows = zip(witnessed, zeros, strict=True)
                    orders[lane] = lcm(orders[lane], *(n for n, z in rows if not z >> lane & 1))
                else:
                    ordinary[lane] = live[lane]
            if not any(map(unproved, lanes)) or not self._is_proof(self._M):
                break
        by_chance = [k for k in lanes if live[k] and not has_basis[k] and self.p < _LUCKY_BELOW]
        for lane in [*filter(unproved, lanes), *by_chance]:
            ordinary[lane] = not is_supersingular(self.p, As[lane])
        return ordinary


def _multiples(
    loops: SidhLoops, curve: Curves, products: Sequence[tuple[Fractions, Factorisation]]
) -> list[Fractions]:
    """Multiply each point by its own powers. They take their common power of 2 side by side."""
    shared = min(exponents.get(2, 0) for _, exponents in products)
    points = [P for P, _ in products]
    if shared:
        points = loops.multiply_each(curve, points, 2, shared)
    for k, (_, exponents) in enumerate(products):
        for q, e in exponents.items():
            if times := e - shared * (q == 2):
                points[k] = loops.multiply(curve, points[k], q, times)
    return points


def _infinite_lanes(loops: SidhLoops, points: Sequence[Fractions]) -> list[int]:
    infinity = loops.points([None])
    return [loops.equal_lanes(T, infinity) for T in points]


def _elligator_constant(p: int) -> int:
    """Return a k for which w (w + 1) is no square, where w = k + i. Its norm tells."""
    return next(k for k in count() if core.jacobi_symbol((k * k + 1) * ((k + 1) ** 2 + 1), p) < 0)


def _points(
    loops: SidhLoops, curve: Curves, As: Sequence[Pair], p: int, k: int
) -> Iterator[Fractions]:
    """Yield points of the curves: Elligator's, which takes one test, and then random ones.

    At x = w A and at -x - A, the values of y^2 differ by the factor -(w + 1) / w, a non-square.
    """
    first = [(k * a - b, k * b + a) for a, b in As]
    rows = zip(first, As, loops.on_curve(curve, first), strict=True)
    yield loops.points([(u, v) if lies else (-u - a, -v - b) for (u, v), (a, b), lies in rows])
    stream = Stream("sidh validation")
    while True:
        xs: list[Any] = [None] * len(As)
        while None in xs:
            x = stream.below(p), stream.below(p)
            lies = loops.on_curve(curve, [x] * len(As))
            xs = [old or (x if new else None) for old, new in zip(xs, lies, strict=True)]
        yield loops.points(xs)
