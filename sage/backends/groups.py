"""Multiples, pairings and logarithms for the points of Sage curves over a user's field.

Each method takes several items, which may lie on different curves, so that they share the lanes.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from isokat import _sage
from isokat.backends import choose
from isokat.backends.maps import maps_for
from isokat.curves.montgomery_models import completed_square
from isokat.curves.pohlig_hellman import logarithm
from isokat.fields.finite import Field, chosen_root, square_root
from isokat.fields.quadratic import GaussianCoordinates
from isokat.fields.ring import Element
from isokat.native import core

PointsToPair = Sequence[tuple[Any, Any]]


def completed(P: Any) -> tuple[Element, Element]:
    """Return x and Y = y + (a1 x + a3) / 2, the finite point P on `completed_square`."""
    (a1, _, a3, _, _), (x, y) = P.curve().a_invariants(), P.xy()
    return x, y + (a1 * x + a3) / 2 if a1 or a3 else y


def from_completed(E: Any, x: Element, Y: Element) -> Any:
    """Invert `completed`. The point is trusted."""
    a1, _, a3, _, _ = E.a_invariants()
    y = Y - (a1 * x + a3) / 2 if a1 or a3 else Y
    return E.point([x, y, E.base_ring().one()], check=False)


class ReferenceGroups:
    """Sage's group law and PARI's pairings."""

    name = "reference"

    def __init__(self, field: Field) -> None:
        self.field = field

    def root(self, a: Element) -> Element:
        """Return the root of a square that `isokat.fields.square_root` chooses."""
        return square_root(a)

    def multiples(self, items: Sequence[tuple[int, Any]]) -> list[Any]:
        """Return [m]P for each (m, P), with m >= 0."""
        return [m * P for m, P in items]

    def _by_pari(self, pairing: Any, P: Any, Q: Any, n: int) -> Element:
        if not (P and Q):
            return self.field.one()
        curve = _sage.pari.ellinit(list(P.curve().a_invariants()), self.field.gen())
        return self.field(pairing(curve, list(P.xy()), list(Q.xy()), n))

    def weil_pairings(self, pairs: PointsToPair, n: int) -> list[Element] | None:
        """Return e_n(P, Q) for each pair, or None unless n kills every point."""
        if any(n * P for P in {id(P): P for pair in pairs for P in pair}.values()):
            return None
        return [self._by_pari(_sage.pari.ellweilpairing, P, Q, n) for P, Q in pairs]

    def tate_pairing(self, P: Any, Q: Any, n: int) -> Element | None:
        """Return f_{n,P}(Q) up to an n-th power, or None unless n kills P."""
        return None if n * P else self._by_pari(_sage.pari.elltatepairing, P, Q, n)

    def logarithms(self, powers: Sequence[Element], g: Element, ell: int, e: int) -> list[int]:
        """Return the logarithms of powers of g, which has order ell^e."""
        return [logarithm(h, g, ell, e) for h in powers]


class NativeGroups(ReferenceGroups):
    """The same by the native Miller loop. `value` and `element` convert for it."""

    name = "native"

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.p, degree = int(field.characteristic()), int(field.degree())
        self._single = core.CurveLoops(self.p, degree)
        self._wide = core.CurveLoops(self.p, degree, batch=True)
        self._line = core.Line(self.p, degree) if self.p % 4 == 3 else None
        self.value: Callable[[Element], Any] = int
        self.element: Callable[[Any], Element] = field
        if degree == 2:
            chart = GaussianCoordinates(field)
            self.value, self.element = chart.pair, chart.element

    def root(self, a: Element) -> Element:
        value = self._line.square_root(self.value(a)) if self._line else None
        return square_root(a) if value is None else chosen_root(self.element(value))

    def _miller(self, items: Sequence[tuple[int, Any, Sequence[Any]]]) -> list[Sequence[Any]]:
        """Return the rows of the native loop for each (m, P, points), all finite."""
        if not items:
            return []
        finite = {id(Q): Q for _, P, points in items for Q in (P, *points)}
        xy = {key: [*map(self.value, completed(Q))] for key, Q in finite.items()}
        curves = {id(P.curve()): P.curve() for _, P, _ in items}
        a2_a4 = {key: [*map(self.value, completed_square(E)[:2])] for key, E in curves.items()}
        width, results = max(len(points) for _, _, points in items), []
        for start in range(0, len(items), self._wide.lanes):
            batch = items[start : start + self._wide.lanes]
            rows = [
                a2_a4[id(P.curve())]
                + [c for Q in (P, *points, *[P] * (width - len(points))) for c in xy[id(Q)]]
                for _, P, points in batch
            ]
            loops = self._wide if len(batch) > 1 else self._single
            results += loops.miller([int(m) for m, _, _ in batch], rows)
        return results

    def multiples(self, items: Sequence[tuple[int, Any]]) -> list[Any]:
        rows = iter(self._miller([(m, P, ()) for m, P in items if m > 2 and P]))
        return [
            self._point(P.curve(), next(rows)) if m > 2 and P else _small_multiple(m, P)
            for m, P in items
        ]

    def _point(self, E: Any, row: Sequence[Any]) -> Any:
        X, Y, Z = map(self.element, row)
        if not Z:
            return E(0)
        scale = ~Z
        return from_completed(E, X * scale, Y * scale)

    def _functions(self, n: int, jobs: Sequence[tuple[Any, Sequence[Any]]]) -> list[Any] | None:
        """Return f_{n,P} as a fraction at each point of each (P, points), if n kills every P."""
        rows = self._miller([(n, P, points) for P, points in jobs])
        if any(self.element(row[2]) for row in rows):
            return None
        return [
            [(self.element(row[3 + 2 * k]), self.element(row[4 + 2 * k])) for k in range(len(Qs))]
            for row, (_, Qs) in zip(rows, jobs, strict=True)
        ]

    def weil_pairings(self, pairs: PointsToPair, n: int) -> list[Element] | None:
        """That is (-1)^n f_P(Q) / f_Q(P). Only dependent points meet a zero or a pole."""
        if n == 2:
            if any(P and completed(P)[1] for pair in pairs for P in pair):
                return None
            return [self.field(-1 if P and Q and P[0] != Q[0] else 1) for P, Q in pairs]
        partners: dict[int, list[Any]] = {id(P): [] for pair in pairs for P in pair if P}
        places = []
        for P, Q in pairs:
            for R, S in ((P, Q), (Q, P)) if P and Q else ():
                places.append((id(R), len(partners[id(R)])))
                partners[id(R)].append(S)
        points = {id(P): P for pair in pairs for P in pair}
        # A function with many points is run several times, so that the lanes stay even.
        jobs = [(key, k) for key, Qs in partners.items() for k in range(0, len(Qs) or 1, 2)]
        rows = self._functions(n, [(points[key], partners[key][k : k + 2]) for key, k in jobs])
        if rows is None:
            return None
        by_job = dict(zip(jobs, rows, strict=True))
        fractions, results = (by_job[key, k - k % 2][k % 2] for key, k in places), []
        for P, Q in pairs:
            (a, b), (c, d) = (next(fractions), next(fractions)) if P and Q else ((0, 0), (0, 0))
            is_regular = a and b and c and d
            results.append((-1) ** (n % 2) * a * d / (b * c) if is_regular else self.field.one())
        return results

    def tate_pairing(self, P: Any, Q: Any, n: int) -> Element | None:
        """Where Q is a zero or a pole, the divisor (Q + S) - (S) serves, for almost any S."""
        if not (P and Q):
            return None if any(self.multiples([(n, P)])) else self.field.one()
        if (rows := self._functions(n, [(P, [Q])])) is None:
            return None
        [[(a, b)]] = rows
        if a and b:
            return a / b
        E = P.curve()
        curve = completed_square(E)
        for x in (self.field.gen() + k for k in range(32)):
            if (square := curve.y_squared(x)).is_square():
                S = from_completed(E, x, self.root(square))
                if Q + S and (rows := self._functions(n, [(P, [Q + S, S])])):
                    [[(a, b), (c, d)]] = rows
                    if a and b and c and d:
                        return a * d / (b * c)
        return super().tate_pairing(P, Q, n)  # a tiny group, which P may generate

    def logarithms(self, powers: Sequence[Element], g: Element, ell: int, e: int) -> list[int]:
        """The native loop takes the groups of norm 1 whose order is a power of 2 or 3."""
        if not powers or self.field.degree() == 1 or ell > 3 or (self.p + 1) % ell**e:
            return super().logarithms(powers, g, ell, e)
        [found] = core.Pairings(self.p, ell, e).logarithms([[*map(self.value, (g, *powers))]])
        return list(found)


def _small_multiple(m: int, P: Any) -> Any:
    return P.curve()(0) if m == 0 else P if m == 1 else P + P


Groups = ReferenceGroups | NativeGroups


def groups_for(field: Field, backend: str | None) -> Groups:
    """Return the named backend. Without a name it is the native one, where that serves."""
    if backend is not None:
        choose(backend, native=None, reference=None)  # before the cache meets a stray argument
    return _groups(field, backend)


@lru_cache(maxsize=16)
def _groups(field: Field, backend: str | None) -> Groups:
    is_native = maps_for(field, backend).name == "native"
    return NativeGroups(field) if is_native else ReferenceGroups(field)
