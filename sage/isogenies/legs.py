"""The parts of an isogeny: runs of our steps on the x-line, and single maps of Sage's.

A run is kept as its map f on the x-line and its scaling factor u, which fix it in odd
characteristic. With Y = 2y + a1 x + a3, the invariant differential is dx / Y, and the isogeny
multiplies it by u. So (x, Y) goes to (f(x), Y f'(x) / u), and f' comes from dual numbers.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from math import prod
from typing import Any, NamedTuple

from isokat import _sage
from isokat.backends.maps import Maps, ReferenceMaps
from isokat.base.errors import LimitError, RefusedError
from isokat.fields.counting import Cost, Tally
from isokat.fields.ring import Element
from isokat.isogenies.links import (
    Link,
    Quotient,
    leading_coefficient,
    load_curve,
    load_point,
    move,
    move_back,
)
from isokat.isogenies.models import land
from isokat.isogenies.walk import Route, walk_from

MAX_EXPANDED_DEGREE = 2**15


def require_expandable(degree: int) -> None:
    """Refuse to write out the polynomials of a map of this degree, if it is too large."""
    if degree > MAX_EXPANDED_DEGREE:
        raise LimitError(
            f"polynomials are written out up to degree {MAX_EXPANDED_DEGREE}; ask the factors()"
        )


class IsogenyStep(NamedTuple):
    """A step from the curve B y^2 = x^3 + A x^2 + x, whose kernel's generator has this x.

    In a dual, `kernel_x` is None if it lies outside the field, and `A` is None if the step undoes
    a quotient by (0, 0). Both are None in one of Sage's steps.
    """

    degree: int
    A: Element | None
    kernel_x: Element | None


class LineLeg:
    """A run of links between two Sage curves. `routes` tell how it was walked."""

    inseparable_degree = 1

    def __init__(
        self,
        domain: Any,
        codomain: Any,
        maps: Maps,
        links: Sequence[Link],
        scaling: Element,
        routes: Sequence[Route] | None = None,
    ) -> None:
        self.domain, self.codomain, self.scaling = domain, codomain, scaling
        self.maps, self.backend, self.routes = maps, maps.name, routes
        self.links = [link if link.maps.name == maps.name else link.on(maps) for link in links]
        self.degree = prod(link.degree for link in links)

    def parts(self) -> tuple[Any, ...]:
        """Return what a pickle stores."""
        recipes = [link.recipe() for link in self.links]
        return self.domain, self.codomain, self.backend, recipes, self.scaling, self.routes

    @cached_property
    def _reference_links(self) -> list[Link]:
        maps = ReferenceMaps(self.maps.field)
        return [link.on(maps) for link in self.links]

    def _maps_over(self, ring: Any) -> tuple[Maps, list[Any]]:
        if ring is self.maps.field and self.links:
            return self.maps, [link.map for link in self.links]
        return ReferenceMaps(self.maps.field), [link.map for link in self._reference_links]

    def image(self, P: Any) -> Any:
        """Return the image of a point over the field or an extension."""
        field = P.curve().base_ring()
        codomain = self.codomain if field is self.maps.field else self.codomain.change_ring(field)
        if not P:
            return codomain(0)
        (x, y), one, (maps, steps) = P.xy(), field.one(), self._maps_over(field)
        X, X_slope, Z, Z_slope = maps.push_tangent(steps, (x, one, one, 0 * one))
        if not Z:
            return codomain(0)
        image_x = X / Z
        derivative = (X_slope - image_x * Z_slope) / Z
        Y = (2 * y + self.domain.a1() * x + self.domain.a3()) * derivative / self.scaling
        image_y = (Y - codomain.a1() * image_x - codomain.a3()) / 2
        if not codomain.is_on_curve(image_x, image_y):
            raise RuntimeError("the image does not lie on the codomain")
        return codomain.point([image_x, image_y, one], check=False)

    def push_x(self, X: Any, Z: Any) -> tuple[Any, Any]:
        """Return the image of (X : Z), over any ring that holds the field."""
        maps, steps = self._maps_over(X.parent())
        return maps.store(maps.push(steps, maps.load(X, Z)))

    def steps(self) -> list[IsogenyStep]:
        return [
            IsogenyStep(link.degree, link.source[0] if link.source[1] == 1 else None, link.kernel_x)
            for link in self.links
            if link.degree > 1
        ]

    def factors(self) -> Iterator["LineLeg"]:
        """Yield a leg for each step."""
        maps, curve = self.maps, self.domain
        links: list[Link] = []
        leading = scaling = maps.field.one()
        for link in self.links:
            if link.degree > 1 and any(earlier.degree > 1 for earlier in links):
                end = land(*link.source, leading)
                links += move(maps, end.s, end.r)
                yield LineLeg(curve, end.curve, maps, links, end.scaling / scaling)
                curve, scaling, links = end.curve, end.scaling, move_back(maps, end.s, end.r)
            links.append(link)
            leading *= leading_coefficient(maps, [link])
        yield LineLeg(curve, self.codomain, maps, links, self.scaling / scaling)

    def walked(self) -> Sequence[Route]:
        """Return the routes, or else one for each step."""
        if self.routes is not None:
            return self.routes
        steps = (link for link in self.links if isinstance(link, Quotient))
        return [Route(link.source[0], link.kernel_x, (link.degree,)) for link in steps]

    def cost(self, points: int) -> Cost:
        maps, walking, pushing = ReferenceMaps(self.maps.field), Tally(), Tally()
        for A, x, degrees in self.walked():
            curve, K = walking.wrap((load_curve(maps, A), load_point(maps, x)))
            walk_from(maps, curve, K, degrees)
        if points:
            P = pushing.wrap(load_point(maps, maps.field.one()))
            maps.push([link.map for link in self._reference_links], P)
        return walking.total + points * pushing.total


class SageLeg:
    """One of Sage's maps: a step of prime degree, an isomorphism, a multiplication or Frobenius."""

    backend = "sage"

    def __init__(self, hom: Any) -> None:
        self.hom, self.domain, self.codomain = hom, hom.domain(), hom.codomain()
        self.degree, self.inseparable_degree = int(hom.degree()), int(hom.inseparable_degree())
        self.scaling = self.domain.base_ring()(hom.scaling_factor())

    def image(self, P: Any) -> Any:
        if P.curve() == self.domain:
            return self.hom(P)
        try:
            return self.hom._eval(P)
        except ArithmeticError:  # at a point of the kernel, over a quotient of a polynomial ring
            return self.codomain.change_ring(P.curve().base_ring())(0)

    @cached_property
    def _coefficients(self) -> list[tuple[Element, Element]]:
        require_expandable(self.degree)
        F = self.domain.base_ring()
        f = F["x"].fraction_field()(self.hom.x_rational_map())
        return list(zip_longest(f.numerator(), f.denominator(), fillvalue=F(0)))[::-1]

    def push_x(self, X: Any, Z: Any) -> tuple[Any, Any]:
        maps = ReferenceMaps(self.domain.base_ring())
        return maps.store(maps.fraction(self._coefficients)(maps.load(X, Z)))

    def steps(self) -> list[IsogenyStep]:
        return [IsogenyStep(self.degree, None, None)] if self.degree > 1 else []

    def factors(self) -> Iterator["SageLeg"]:
        yield self

    def cost(self, points: int) -> Cost:
        raise RefusedError("the operations of Sage's own steps are not counted")


Leg = LineLeg | SageLeg


def is_kind(hom: Any, module: str, name: str) -> bool:
    """Tell whether a map has a class of one of Sage's modules on elliptic curves."""
    return isinstance(hom, getattr(_sage.load(f"sage.schemes.elliptic_curves.{module}"), name))


def is_isomorphism(hom: Any) -> bool:
    return is_kind(hom, "weierstrass_morphism", "WeierstrassIsomorphism")


def is_multiplication(hom: Any) -> bool:
    return is_kind(hom, "hom_scalar", "EllipticCurveHom_scalar")


def flattened(hom: Any) -> list[Any]:
    """Return the maps of one of Sage's composites, the first one first, or else the map alone."""
    if is_kind(hom, "hom_composite", "EllipticCurveHom_composite"):
        return [part for factor in hom.factors() for part in flattened(factor)]
    return [hom]


def joined(legs: Iterable[Leg]) -> list[Leg]:
    """Return the same map, with each run of our steps and of isomorphisms beside them as one."""
    result: list[Leg] = []
    for leg in legs:
        while result and (both := _join(result[-1], leg)):
            result.pop()
            leg = both
        result.append(leg)
    return result


def _join(first: Leg, second: Leg) -> LineLeg | None:
    ours = [leg for leg in (first, second) if isinstance(leg, LineLeg)]
    if not ours:
        return None
    maps, links = ours[0].maps, list[Link]()
    for leg in first, second:
        if isinstance(leg, LineLeg):
            links += leg.links
        elif is_isomorphism(leg.hom):
            links += move_back(maps, leg.scaling**2, maps.field(leg.hom.r))
        else:
            return None
    routes = [route for leg in ours for route in leg.walked()]
    scaling = first.scaling * second.scaling
    return LineLeg(first.domain, second.codomain, maps, links, scaling, routes)


def image_under(legs: Iterable[Leg], P: Any) -> Any:
    """Return the image of a point over the field or an extension."""
    for leg in legs:
        P = leg.image(P)
    return P


def push_x(legs: Iterable[Leg], x: Any) -> tuple[Any, Any]:
    """Return the image (X : Z) of an x, in any ring that holds the field."""
    X, Z = x, x.parent().one()
    for leg in legs:
        X, Z = leg.push_x(X, Z)
    return X, Z


def push_polynomial(legs: Sequence[Leg], h: Any) -> Any:
    """Return the polynomial whose roots are the finite images of those of a squarefree h."""
    ring = h.parent()
    if h.degree() < 1:
        return ring.one()
    if h.degree() == 1:
        X, Z = push_x(legs, -h[0] / h[1])
        return ring([-X / Z, 1]) if Z else ring.one()
    X, Z = (part.lift() for part in push_x(legs, ring.quotient(h.monic()).gen()))
    rest = (h // h.gcd(Z)).monic()
    if rest.degree() < 1:
        return ring.one()
    return ring(ring.quotient(rest)(X * Z.inverse_mod(rest)).minpoly().list())
