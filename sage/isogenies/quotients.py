"""The quotient of a curve by one subgroup after another, in our steps or else in Sage's."""

from collections.abc import Sequence
from itertools import combinations
from math import lcm, prod
from typing import Any

from isokat import _sage
from isokat.backends.maps import maps_for
from isokat.base.errors import RefusedError, unknown
from isokat.base.integers import Factors, multiply_out
from isokat.curves.montgomery_models import Model, completed_square, montgomery_model
from isokat.fields.ring import Element
from isokat.isogenies.extensions import degree_over, descend, point_order
from isokat.isogenies.kernels import NOT_RATIONAL, lift
from isokat.isogenies.legs import (
    Leg,
    LineLeg,
    SageLeg,
    flattened,
    image_under,
    push_polynomial,
)
from isokat.isogenies.links import leading_coefficient, load_curve, load_point, move, move_back
from isokat.isogenies.models import isomorphism, land
from isokat.isogenies.orders import MAX_PRIME, check_order, find_order, order_within
from isokat.isogenies.subgroups import order_dividing
from isokat.isogenies.walk import links_of

_BACKENDS = "native", "reference", "sage"
_NO_SUBGROUP = "the polynomial's roots are not the x-coordinates of a subgroup of the curve"


class Quotients:
    """The `legs` taken so far, the `curve` that they reach, and the `points` that they carry along.

    With `as_velu`, each quotient is Velu's own map: it is x + O(1 / x), and keeps a1, a2 and a3.
    That does not depend on how a kernel is cut into steps.
    """

    def __init__(self, E: Any, backend: str | None, *, as_velu: bool) -> None:
        if backend is not None and backend not in _BACKENDS:
            raise unknown("backend", backend, _BACKENDS)
        self.domain = self.curve = E
        self.legs: list[Leg] = []
        self.points: list[Any] = []
        self._field, self._backend, self._as_velu = E.base_ring(), backend, as_velu
        self._p = int(self._field.characteristic())
        self._models: dict[Any, Model | None] = {}
        self._maps: Any = None
        if self._p == 2:
            self._allow_sage("a curve in characteristic 2 has no Montgomery model")
        elif backend != "sage":
            self._maps = maps_for(self._field, backend)

    def _allow_sage(self, reason: str) -> None:
        if self._backend not in (None, "sage"):
            raise RefusedError(f"{reason}, so Sage's own steps are needed; leave `backend` out")

    def _model(self) -> Model | None:
        """Return a Montgomery model of the curve, or None if Sage's steps are to run."""
        if self._maps is None:
            return None
        if self.curve not in self._models:
            self._models[self.curve] = montgomery_model(completed_square(self.curve))
        if self._models[self.curve] is None:
            self._allow_sage("the curve has no Montgomery model over its field")
        return self._models[self.curve]

    def _on_line(self, x: Element, model: Model) -> tuple[Any, Any, Any]:
        maps, (A, s, r) = self._maps, model
        return maps, load_curve(maps, A), load_point(maps, (x - r) / s)

    def _add(self, leg: Leg) -> None:
        self.legs.append(leg)
        self.curve, self.points = leg.codomain, [leg.image(P) for P in self.points]

    def follow(self, hom: Any) -> None:
        """Go on along one of Sage's maps."""
        for part in flattened(hom):
            self._add(SageLeg(part))

    def finished(self) -> list[Leg]:
        """Return the legs, of which there is at least one."""
        E = self.domain
        if any(leg.degree > 1 for leg in self.legs):
            return self.legs
        if self._maps is None:
            return self.legs or [SageLeg(isomorphism(E, 1, 0, 0, 0))]
        return [LineLeg(E, E, self._maps, [], self._field.one(), []), *self.legs]

    def order(self, K: Any, degree: Any = None, hint: int | None = None) -> Factors:
        """Return the order of a point. It must equal a `degree`, and may divide a `hint`."""
        x = descend(self._field, K[0]) if K else None
        if x is not None and (model := self._model()):
            return self._order(self._on_line(x, model), degree, hint)
        return point_order(self.domain, K, degree, hint)

    def _order(self, point: tuple[Any, Any, Any], degree: Any, hint: int | None) -> Factors:
        if degree is None:
            return find_order(*point, self.domain, hint)
        return check_order(*point, degree)

    def by_x(self, x: Element, degree: Any) -> None:
        """Take the quotient by a point of the curve or its twist."""
        if model := self._model():
            self._walk(x, model, self._order(self._on_line(x, model), degree, None))
        else:
            self.by_point(K := lift(self.curve, x), self.order(K, degree))

    def by_point(self, K: Any, order: Factors) -> None:
        """Take the quotient by a point of this order, over the field or an extension."""
        while order:
            x = descend(self._field, K[0])
            if x is not None and (model := self._model()):
                return self._walk(x, model, order)
            if K.curve() == self.curve:
                return self._walk_in_sage(K, multiply_out(order))
            (ell, e), start = order[0], len(self.legs)
            self._step(self._polynomial_of(multiply_out(order) // ell * K, ell), ell)
            K = image_under(self.legs[start:], K)
            order = ((ell, e - 1), *order[1:]) if e > 1 else order[1:]
        return None

    def _polynomial_of(self, T: Any, ell: int) -> Any:
        x = T.curve().base_ring()["x"].gen()
        multiples = _sage.load("sage.groups.generic").multiples(T, ell // 2, T)
        coefficients = [descend(self._field, c) for c in _sage.prod([x - R[0] for R in multiples])]
        if any(c is None for c in coefficients):
            raise RefusedError(NOT_RATIONAL)
        return self._field["x"](coefficients)

    def by_whole_torsion(self, hints: Sequence[int | None]) -> None:
        """Take the quotient by the largest E[m] in the span of the points, which leaves it cyclic.

        Frobenius may move every cyclic part of E[m]. The Weil pairings have the order m together.
        """
        if len(self.points) < 2 or all(P.curve() == self.curve for P in self.points):
            return
        fields = (P.curve().base_ring() for P in self.points)
        L = max(fields, key=lambda field: field.cardinality())
        for P in self.points:
            degree_over(P.curve().base_ring(), L, "a generator")
        orders = (self.order(P, hint=hint) for P, hint in zip(self.points, hints, strict=True))
        n = lcm(*map(multiply_out, orders))
        pairs = combinations([self.curve.change_ring(L)(*P) for P in self.points], 2)
        m = lcm(*(order_dividing(P.weil_pairing(Q, n), n, "*") for P, Q in pairs))
        for ell, e in _sage.ZZ(m).factor():
            for _ in range(e):
                self._multiply(ell)

    def by_polynomial(self, h: Any) -> None:
        """Take the quotient by the subgroup of a kernel polynomial, and prove that it is one.

        Each step's kernel lies among the roots. If its degree also divides their number exactly,
        they are whole cosets, and so form a subgroup if their images do.
        """
        if not h.is_squarefree():
            raise RefusedError(f"{_NO_SUBGROUP}: one is repeated")
        size = self._size(h)
        while size > 1:
            start, ell = len(self.legs), int(_sage.ZZ(size).trial_division())
            if not self._by_a_root(h, size):
                torsion = self.curve.division_polynomial(ell, h.parent().quotient(h).gen())
                self._by_torsion(h.gcd(h.parent().quotient(h)(torsion).lift()), ell)
            h, expected = push_polynomial(self.legs[start:], h), size
            if (size := self._size(h)) * prod(leg.degree for leg in self.legs[start:]) != expected:
                raise RefusedError(_NO_SUBGROUP)

    def _size(self, h: Any) -> int:
        """Count infinity, one point for each root of order 2, and two for any other."""
        of_order_two = h.gcd(self.curve.two_division_polynomial(h.parent().gen()))
        return int(1 + 2 * h.degree() - of_order_two.degree())

    def _by_a_root(self, h: Any, size: int) -> bool:
        """Take the quotient by a root that has the whole subgroup's order, if there is one."""
        if not (model := self._model()):
            return False
        factors = tuple((int(ell), int(e)) for ell, e in _sage.ZZ(size).factor())
        for x in sorted(h.roots(multiplicities=False)):
            if order_within(*self._on_line(x, model), factors) == factors:
                self._walk(x, model, factors)
                return True
        return False

    def _by_torsion(self, h: Any, ell: int) -> None:
        """Take the quotient by points of prime order, if they are a subgroup."""
        module = _sage.load("sage.schemes.elliptic_curves.isogeny_small_degree")
        if self._size(h) == ell**2:
            self._multiply(ell)
        elif self._size(h) == ell and module.is_kernel_polynomial(self.curve, _sage.ZZ(ell), h):
            self._step(h, ell)
        else:
            raise RefusedError(_NO_SUBGROUP)

    def _step(self, h: Any, ell: int) -> None:
        if (model := self._model()) and (roots := h.roots(multiplicities=False)):
            self._walk(min(roots), model, ((ell, 1),))
        else:
            self._allow_sage(f"a kernel of order {ell} has no x in the curve's field")
            self.follow(self.curve.isogeny(h, check=False))

    def _multiply(self, ell: int) -> None:
        """Velu's quotient by E[l] is [l], whose x is (x + b2 / 12) / l^2 - b2 / 12 + O(1 / x)."""
        self._allow_sage(f"the kernel holds all of E[{ell}], with points outside the field")
        E, F, n = self.curve, self._field, _sage.QQ(ell)
        r, s = F((n**2 - 1) / 12) * E.b2(), F((n - 1) / 2) * E.a1()
        t = F((n**3 - 1) / 2) * E.a3() - F((n**2 - 1) / 24) * E.a1() * E.b2()
        u = 1 / F(ell)
        self.follow(E.scalar_multiplication(ell))
        self.follow(isomorphism(E, u, -r * u**2, -s * u, (r * s - t) * u**3))

    def _walk(self, x: Element, model: Model, order: Factors) -> None:
        maps, (A, s, r) = self._maps, model
        steps, route = links_of(maps, A, (x - r) / s, order)
        links = [*move_back(maps, s, r), *steps]
        end = land(*steps[-1].target, leading_coefficient(maps, links))
        links += move(maps, end.s, end.r)
        self._add(LineLeg(self.curve, end.curve, maps, links, end.scaling, [route]))
        if self._as_velu:
            self._move_to_velu(self.legs[-1:])

    def _walk_in_sage(self, K: Any, order: int) -> None:
        """Sage's steps are Velu's, but for those by square-root Velu, which need p > 3."""
        K, start = self.curve.point(list(K), check=False), len(self.legs)  # Sage writes on it
        K.set_order(order, check=False)
        bound = None if self._p > 3 else MAX_PRIME
        self.follow(self.curve.isogeny(K, algorithm="factored", velu_sqrt_bound=bound))
        if self._as_velu and self._p > 3:
            self._move_to_velu(self.legs[start:])

    def _move_to_velu(self, legs: Sequence[Leg]) -> None:
        """Undo the scaling factor, and bring back a1, a2 and a3: table 3.1 of Silverman's book."""
        E, image, u = legs[0].domain, self.curve, 1 / prod(leg.scaling for leg in legs)
        s = (u * E.a1() - image.a1()) / 2
        if self._p > 3:
            r = (u**2 * E.a2() - image.a2() + s * image.a1() + s**2) / 3
        else:  # a2 does not tell r, which is the constant term of the map at infinity
            X = _sage.PowerSeriesRing(self._field, "e")(1, 3)
            Z = X * X.parent().gen()
            for leg in legs:
                X, Z = leg.push_x(X, Z)
            r = (X / Z.shift(-1))[1]
        t = (u**3 * E.a3() - image.a3() - r * image.a1()) / 2
        self.follow(isomorphism(image, u, r, s, t))
