"""An isogeny from a Sage curve, as one of Sage's own maps. It is kept as a list of legs."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial, reduce
from math import prod
from operator import add
from typing import Any

from isokat import _sage
from isokat.backends.maps import maps_for
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import as_integer
from isokat.curves.morphisms import composite
from isokat.fields.counting import Cost
from isokat.fields.ring import Element
from isokat.isogenies.arguments import IsogenyOptions, legs_for
from isokat.isogenies.extensions import is_countable
from isokat.isogenies.homomorphisms import LargeHom
from isokat.isogenies.kernels import read_polynomial
from isokat.isogenies.leg_duals import dual_legs
from isokat.isogenies.legs import (
    IsogenyStep,
    Leg,
    LineLeg,
    SageLeg,
    flattened,
    image_under,
    is_isomorphism,
    is_kind,
    is_multiplication,
    joined,
    push_polynomial,
    push_x,
    require_expandable,
)
from isokat.isogenies.models import isomorphism, read_point, read_x
from isokat.isogenies.sage_protocol import (
    are_equal,
    formal_series,
    is_fixed_by_x,
    preimages,
    rational_maps,
)
from isokat.isogenies.subgroups import Span, span
from isokat.isogenies.traces import backtracks_wholly

_SOLVED_DEGREE = 2**5  # up to which roots are quicker than logarithms
_PUSHED_DEGREE = 2**10  # up to which a kernel is handled as a polynomial


class Isogeny(LargeHom):
    """The isogeny from the Sage curve E, over a finite field, with the kernel K.

    K is a point of smooth order or several, also over an extension; an x of E or of its twist; or
    a kernel polynomial. `degree` is the kernel's order: it is found if it is not given, and checked
    if it is. With `codomain` or `model`, the curve and the images are those of Sage's `E.isogeny`,
    whose other arguments are taken too; the kernel is checked whatever `check` says. The attribute
    `backend` says whose steps ran.

    >>> from isokat import _sage
    >>> E = _sage.EllipticCurve(_sage.GF(419), [1, 0])
    >>> phi = Isogeny(E, E(178, 52))
    >>> phi.degree(), phi.codomain().a2(), phi.backend
    (3, 158, 'native')
    >>> R = E.lift_x(20)
    >>> phi.dual()(phi(R)) == 3 * R
    True
    """

    @_sage.own_settings()
    def __init__(
        self,
        E: Any,
        K: Any = None,
        degree: Any = None,
        *,
        codomain: Any = None,
        model: str | None = None,
        check: bool = True,
        algorithm: str | None = None,
        velu_sqrt_bound: Any = None,
        kernel: Any = None,
        backend: str | None = None,
    ) -> None:
        if K is not None and kernel is not None:
            raise InputError("`kernel` is Sage's name for K; give only one of them")
        options = IsogenyOptions(degree, codomain, model, algorithm, velu_sqrt_bound, backend)
        self._assemble(legs_for(E, kernel if K is None else K, options))

    def _assemble(self, legs: Iterable[Leg]) -> None:
        self._legs = joined(legs)
        self._domain, self._codomain = self._legs[0].domain, self._legs[-1].codomain
        self._degree = _sage.ZZ(prod(leg.degree for leg in self._legs))
        self._dual: Any = None
        ran = {leg.backend for leg in self._legs if leg.degree > 1} or {self._legs[0].backend}
        self.backend = "+".join(sorted(ran))
        with _sage.without_primality_proofs():
            super().__init__(self._domain, self._codomain)

    @classmethod
    def _from_legs(cls, legs: Iterable[Leg]) -> "Isogeny":
        """Return the isogeny with these legs, which are trusted."""
        phi: Isogeny = cls.__new__(cls)
        phi._assemble(legs)
        return phi

    def __call__(self, P: Any) -> Any:
        """Return the image of a point of the domain."""
        with _sage.without_primality_proofs():
            return image_under(self._legs, read_point(self._domain, P, "the point"))

    _call_ = __call__

    @_sage.without_primality_proofs()
    def _eval(self, P: Any) -> Any:
        """Return the image of a point over an extension field, as Sage's own algorithms ask."""
        field = _sage.Sequence(tuple(P)).universe()
        if field is self._domain.base_ring() or not field.has_coerce_map_from(self.base_ring()):
            return self(tuple(P))
        return image_under(self._legs, self._domain.change_ring(field)(*P))

    @_sage.without_primality_proofs()
    def x(self, x: Any) -> Element | None:
        """Return the image of an x of the domain or of its twist. None stands for infinity."""
        if x is None:
            return None
        X, Z = push_x(self._legs, read_x(self._domain.base_ring(), x, "x"))
        return X / Z if Z else None

    def steps(self) -> list[IsogenyStep]:
        """Return the steps in order. Ours have a prime degree, or 4."""
        return [step for leg in self._legs for step in leg.steps()]

    def factors(self) -> tuple["Isogeny", ...]:
        """Return the steps as isogenies between Sage curves, the first one first."""
        return self._factors

    @cached_property
    @_sage.own_settings()
    def _factors(self) -> tuple["Isogeny", ...]:
        groups: list[list[Leg]] = [[]]
        for part in (part for leg in self._legs for part in leg.factors()):
            if part.degree > 1 and any(earlier.degree > 1 for earlier in groups[-1]):
                groups.append([])
            groups[-1].append(part)
        return tuple(map(self._from_legs, groups))

    def _pieces(self) -> list[Any]:
        """Return each leg as a map."""
        return [x.hom if isinstance(x, SageLeg) else self._from_legs([x]) for x in self._legs]

    @_sage.own_settings()
    def dual(self) -> Any:
        """Return the isogeny back, which after this one is multiplication by the degree."""
        if self._dual is None:
            self._dual = self._from_legs(x for leg in self._legs[::-1] for x in dual_legs(leg))
            self._dual._dual = self
        return self._dual

    def cost(self, points: int = 0) -> Cost:
        """Count the field operations that reach the codomain's x-line and push so many x to it.

        The reference formulas are run again on the counting field. Finding the order, the twist and
        a dual's kernel are left out, as are y-coordinates and the final inversions.
        """
        if (points := as_integer(points, "points")) < 0:
            raise InputError(f"points must not be negative, as {brief(points)} is")
        return reduce(add, (leg.cost(points) for leg in self._legs))

    def scaling_factor(self) -> Element:
        """Return the u by which the isogeny multiplies the invariant differential."""
        return prod(leg.scaling for leg in self._legs)

    def inseparable_degree(self) -> Any:
        """Return 1, unless Frobenius is among the steps, as in the dual of a step of degree p."""
        return _sage.ZZ(prod(leg.inseparable_degree for leg in self._legs))

    @_sage.own_settings()
    def x_rational_map(self) -> Any:
        """Return the map on the x-line as a rational function."""
        return self._x_rational_map

    @cached_property
    def _x_rational_map(self) -> Any:
        require_expandable(self._degree)
        X, Z = push_x(self._legs, self._domain.base_ring()["x"].gen())
        return (X / Z.leading_coefficient()) / Z.monic()

    @_sage.own_settings()
    def rational_maps(self) -> tuple[Any, Any]:
        """Return the images of x and y as rational functions."""
        require_expandable(self._degree)
        if is_fixed_by_x(self):
            return rational_maps(self)
        image_x, image_y = composite(self._domain, self._pieces()).rational_maps()
        return image_x, image_y

    @_sage.own_settings()
    def kernel_polynomial(self) -> Any:
        """Return the monic polynomial whose roots are the x of the kernel's finite points."""
        return self.x_rational_map().denominator().radical().monic()

    @_sage.own_settings()
    def minimal_polynomial(self) -> Any:
        """Return a factor of the kernel polynomial that fixes a kernel of prime order."""
        return super().minimal_polynomial()

    @_sage.own_settings()
    def push_subgroup(self, f: Any) -> Any:
        """Return the polynomial of the image of the points whose x are the roots of f."""
        h = read_polynomial(self._domain.base_ring(), f).radical()
        x = h.parent().gen()
        rational = [x - root for root in (h.roots(multiplicities=False) if h.degree() else [])]
        parts = [*rational, h // _sage.prod(rational, x**0)]
        image = _sage.prod({push_polynomial(self._legs, part) for part in parts}).radical().monic()
        return (
            image.change_variable_name(f.variable_name()) if hasattr(f, "variable_name") else image
        )

    @_sage.own_settings()
    def formal(self, prec: int = 20) -> Any:
        """Return the map of formal groups as a series in t = -x / y, to the precision of Sage's."""
        precision = as_integer(prec, "prec") + 3
        if self._domain.base_ring().characteristic() > precision and self.scaling_factor():
            return formal_series(self, precision)
        series = [LargeHom.formal(step, prec) for step in self.factors()]
        return reduce(lambda inner, outer: outer(inner), series)

    def _is_solved_by_roots(self) -> bool:
        return bool(self._degree <= _SOLVED_DEGREE) or not is_countable(self._domain)

    def _preimage(self, R: Any) -> Any:
        if self._is_solved_by_roots():
            return next(preimages(self.factors(), R), None)
        return super()._preimage(R)

    def _rational_kernel(self) -> Span:
        if not self._is_solved_by_roots():
            return super()._rational_kernel()
        points = list(preimages(self.factors(), self._codomain(0)))
        return span(len(points), lambda: points[_sage.ZZ.random_element(len(points))])

    @_sage.own_settings()
    def divide_right(self, psi: Any) -> Any:
        """Return the chi with self = chi * psi."""
        if psi.domain() != self._domain:
            raise InputError("the two isogenies must have the same domain")
        divisor = _as_isogeny(psi)
        if divisor is None or not (self.scaling_factor() and psi.scaling_factor()):
            require_expandable(self._degree)
            return super().divide_right(psi)
        return _divide(self, divisor)

    @_sage.own_settings()
    def divide_left(self, psi: Any) -> Any:
        """Return the chi with self = psi * chi."""
        if psi.codomain() != self._codomain:
            raise InputError("the two isogenies must have the same codomain")
        return self.dual().divide_right((_as_isogeny(psi) or psi).dual()).dual()

    def __truediv__(self, n: Any) -> Any:
        if not isinstance(n, int | _sage.Integer):
            return NotImplemented
        if not n:
            raise ZeroDivisionError("an isogeny cannot be divided by zero")
        with _sage.own_settings():
            return self.divide_right(self._domain.scalar_multiplication(n))

    @_sage.without_primality_proofs()
    def __neg__(self) -> "Isogeny":
        E = self._codomain
        return self._from_legs([*self._legs, SageLeg(isomorphism(E, -1, 0, -E.a1(), -E.a3()))])

    @staticmethod
    @_sage.without_primality_proofs()
    def _composition_impl(left: Any, right: Any) -> Any:
        """Join the legs of both. Sage joins a map that has none, such as a sum."""
        first, second = _legs_of(right), _legs_of(left)
        return Isogeny._from_legs(first + second) if first and second else NotImplemented

    @staticmethod
    def _equals(left: Any, right: Any) -> bool:
        f, g = _as_isogeny(left), _as_isogeny(right)
        if f is None or g is None or 4 * left.degree() < left.base_ring().characteristic():
            return are_equal(left, right)
        if is_multiplication(left) or is_multiplication(right):
            ours = g if is_multiplication(left) else f
            return backtracks_wholly(ours.factors()) or are_equal(left, right)
        if _links_of(f) is not None and _links_of(f) == _links_of(g):
            return True
        steps = (leg.degree for leg in f._legs + g._legs if isinstance(leg, SageLeg))
        on_x = [partial(push_x, phi._legs) for phi in (f, g)]
        return are_equal(f, g, on_x if max(steps, default=1) <= _PUSHED_DEGREE else ())

    def __reduce__(self) -> tuple[Any, ...]:
        first, *others = self._legs
        if isinstance(first, LineLeg) and not others:
            return _rebuild, first.parts()
        return _rejoin, tuple(self._pieces())

    def __copy__(self) -> "Isogeny":
        return self

    def _repr_(self) -> str:
        powers = (_sage.ZZ(step.degree).factor(limit=2**16) for step in self.steps())
        degree = prod(powers, start=_sage.ZZ(1).factor())
        return (
            f"Isogeny of degree {degree} ({self.backend}) from {self._domain} to {self._codomain}"
        )


def _rebuild(
    domain: Any, codomain: Any, backend: str, recipes: Sequence[Any], *rest: Any
) -> Isogeny:
    maps = maps_for(domain.base_ring(), backend)
    links = [make(maps, *arguments) for make, arguments in recipes]
    return Isogeny._from_legs([LineLeg(domain, codomain, maps, links, *rest)])


def _rejoin(*pieces: Any) -> Isogeny:
    return Isogeny._from_legs(leg for hom in pieces for leg in _legs_of(hom) or [SageLeg(hom)])


def _links_of(phi: Isogeny) -> list[Any] | None:
    """Return what fixes the map on the x-line, if all its steps are ours."""
    first, *others = phi._legs
    return first.parts()[3] if isinstance(first, LineLeg) and not others else None


def _legs_of(hom: Any) -> list[Leg]:
    """Return the legs of any of Sage's maps, or none if it is not made of such steps."""
    legs: list[Leg] = []
    for part in flattened(hom):
        is_step = is_kind(part, "ell_curve_isogeny", "EllipticCurveIsogeny") or is_kind(
            part, "hom_velusqrt", "EllipticCurveHom_velusqrt"
        )
        if isinstance(part, Isogeny):
            legs += part._legs
        elif (
            is_isomorphism(part)
            or is_kind(part, "hom_frobenius", "EllipticCurveHom_frobenius")
            or (is_multiplication(part) and part.degree())
            or (is_step and (part.degree() == 1 or part.degree().is_prime()))
        ):
            legs.append(SageLeg(part))
        else:
            return []
    return legs


def _as_isogeny(hom: Any) -> Isogeny | None:
    if isinstance(hom, Isogeny):
        return hom
    return Isogeny._from_legs(legs) if (legs := _legs_of(hom)) else None


def _onto(first: Isogeny, second: Isogeny) -> Any:
    """Return the isomorphism w with second = w * first, or None."""
    if first.degree() != second.degree():
        return None
    ontos = first.codomain().isomorphisms(second.codomain())
    return next((w for w in ontos if w * first == second), None)


def _divide(phi: Isogeny, psi: Isogeny) -> Isogeny:
    """Cancel the steps that both begin with. The quotient's kernel is then psi of phi's."""
    refusal = RefusedError("the isogeny is not divisible: its kernel does not hold the other's")
    if phi.degree() % psi.degree():
        raise refusal
    ours, theirs = list(phi.factors()), list(psi.factors())
    while theirs and ours and (w := _onto(theirs[0], ours[0])) is not None:
        del ours[0], theirs[0]
        ours[:1] = [ours[0] * w if ours else _rejoin(w)]
    phi = _rejoin(*ours)
    if not theirs:
        return phi
    if (psi := _rejoin(*theirs)).degree() == 1:
        return _rejoin(psi.dual(), phi)
    if phi.degree() <= _PUSHED_DEGREE:
        kernel = psi.push_subgroup(phi.kernel_polynomial())
    else:
        kernel = [psi._eval(K) for K in phi.kernel_gens(extend=True)]
    chi = Isogeny(psi.codomain(), kernel)
    if (w := _onto(chi * psi, phi)) is None:
        raise refusal
    quotient: Isogeny = w * chi
    return quotient
