"""An isogeny from a Sage curve, kept as its map f on the x-line and its scaling factor u.

Those two fix it. With Y = 2y + a1 x + a3, the invariant differential is dx / Y, and the isogeny
multiplies it by u. So (x, Y) goes to (f(x), Y f'(x) / u), and f' comes from dual numbers.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

from isokat import _sage
from isokat.backends.maps import Maps, ReferenceMaps, maps_for
from isokat.base.errors import InputError, LimitError, RefusedError, brief
from isokat.base.integers import as_integer
from isokat.fields.counting import Cost, Tally
from isokat.fields.ring import Element
from isokat.isogenies.duals import dual_links
from isokat.isogenies.links import (
    Link,
    Quotient,
    affine,
    leading_coefficient,
    load_curve,
    load_point,
    move,
    move_back,
)
from isokat.isogenies.models import land, read_curve, read_point, read_x, require_model
from isokat.isogenies.orders import check_order, find_order
from isokat.isogenies.sage_protocol import compare, inseparable_dual, rational_maps
from isokat.isogenies.walk import Route, links_of, walk_from

MAX_EXPANDED_DEGREE = 2**15

_Hom: Any = _sage.load("sage.schemes.elliptic_curves.hom").EllipticCurveHom
_Isomorphism = _sage.load(
    "sage.schemes.elliptic_curves.weierstrass_morphism"
).WeierstrassIsomorphism


class IsogenyStep(NamedTuple):
    """A step from the curve B y^2 = x^3 + A x^2 + x, whose kernel's generator has this x.

    In a dual, `kernel_x` is None if it lies outside the field, and `A` is None if the step undoes
    a quotient by (0, 0).
    """

    degree: int
    A: Element | None
    kernel_x: Element | None


class Isogeny(_Hom):  # type: ignore[misc]
    """The isogeny from the Sage curve E with the cyclic kernel that K generates.

    E is in any Weierstrass form over a finite field, and has a model B y^2 = x^3 + A x^2 + x. K is
    a point of smooth order, or an x of E or of its twist. `degree` is that order: it is found if it
    is not given, and checked if it is. The attribute `backend` says which one ran.

    >>> from isokat import _sage
    >>> E = _sage.EllipticCurve(_sage.GF(419), [1, 0])
    >>> phi = Isogeny(E, E(178, 52))
    >>> phi.degree(), phi.codomain().a2(), phi.backend
    (3, 158, 'native')
    >>> R = E.lift_x(20)
    >>> phi.dual()(phi(R)) == 3 * R
    True
    """

    def __init__(self, E: Any, K: Any, degree: Any = None, *, backend: str | None = None) -> None:
        maps = maps_for(read_curve(E), backend)
        with _sage.without_primality_proofs():
            x, (A, s, r) = _read_kernel(E, K), require_model(E)
            one, curve = maps.field.one(), load_curve(maps, A)
            generator = maps.load(one, 0 * one) if x is None else load_point(maps, (x - r) / s)
            if degree is None:
                hint = getattr(K, "_order", None)
                order = find_order(maps, curve, generator, E, hint and int(hint))
            else:
                order = check_order(maps, curve, generator, degree)
            if x is None:
                self._assemble(E, E, maps, [], one, [])
                return
            steps, route = links_of(maps, A, (x - r) / s, order)
            links = [*move_back(maps, s, r), *steps]
            end = land(*steps[-1].target, leading_coefficient(maps, links))
            self._assemble(
                E, end.curve, maps, links + move(maps, end.s, end.r), end.scaling, [route]
            )

    def _assemble(
        self,
        domain: Any,
        codomain: Any,
        maps: Maps,
        links: Sequence[Link],
        scaling: Element,
        routes: Sequence[Route] | None = None,
    ) -> None:
        self._domain, self._codomain, self._scaling = domain, codomain, scaling
        self._maps, self._routes = maps, routes
        self._links = [link if link.maps.name == maps.name else link.on(maps) for link in links]
        self._degree = _sage.ZZ(prod(link.degree for link in links))
        self._dual: Any = None
        self.backend = maps.name
        with _sage.without_primality_proofs():
            _Hom.__init__(self, domain, codomain)

    @classmethod
    def _from_links(cls, *parts: Any) -> "Isogeny":
        """Return the isogeny with the parts of `_assemble`, which are trusted."""
        phi: Isogeny = cls.__new__(cls)
        phi._assemble(*parts)
        return phi

    def __call__(self, P: Any) -> Any:
        """Return the image of a point of the domain."""
        with _sage.without_primality_proofs():
            return self._image(
                read_point(self._domain, P, "the point"), self._codomain, self._links
            )

    _call_ = __call__

    @_sage.without_primality_proofs()
    def _eval(self, P: Any) -> Any:
        """Return the image of a point over an extension field, as Sage's own algorithms ask."""
        field = _sage.Sequence(tuple(P)).universe()
        if field is self._maps.field:
            return self(tuple(P))
        point = self._domain.base_extend(field)(*P)
        return self._image(point, self._codomain.base_extend(field), self._reference_links)

    def _image(self, P: Any, codomain: Any, links: Sequence[Link]) -> Any:
        if not P:
            return codomain(0)
        x, y = P.xy()
        one, maps = x.parent().one(), links[0].maps if links else ReferenceMaps(x.parent())
        X, X_slope, Z, Z_slope = maps.push_tangent([k.map for k in links], (x, one, one, 0 * one))
        if not Z:
            return codomain(0)
        image_x = X / Z
        derivative = (X_slope - image_x * Z_slope) / Z
        Y = (2 * y + self._domain.a1() * x + self._domain.a3()) * derivative / self._scaling
        image_y = (Y - codomain.a1() * image_x - codomain.a3()) / 2
        if not codomain.is_on_curve(image_x, image_y):
            raise RuntimeError("the image does not lie on the codomain")
        return codomain.point([image_x, image_y, one], check=False)

    @_sage.without_primality_proofs()
    def x(self, x: Any) -> Element | None:
        """Return the image of an x of the domain or of its twist. None stands for infinity."""
        if x is None:
            return None
        P = load_point(self._maps, read_x(self._maps.field, x, "x"))
        return affine(self._maps, self._maps.push([link.map for link in self._links], P))

    def steps(self) -> list[IsogenyStep]:
        """Return the steps in order. Each has a prime degree, or 4."""
        return [
            IsogenyStep(link.degree, link.source[0] if link.source[1] == 1 else None, link.kernel_x)
            for link in self._links
            if link.degree > 1
        ]

    def factors(self) -> tuple["Isogeny", ...]:
        """Return the steps as isogenies between Sage curves, the first one first."""
        with _sage.without_primality_proofs():
            return tuple(self._factors())

    def _factors(self) -> Iterator["Isogeny"]:
        maps, curve = self._maps, self._domain
        links: list[Link] = []
        leading = scaling = maps.field.one()
        for link in self._links:
            if link.degree > 1 and any(earlier.degree > 1 for earlier in links):
                end = land(*link.source, leading)
                links += move(maps, end.s, end.r)
                yield self._from_links(curve, end.curve, maps, links, end.scaling / scaling)
                curve, scaling, links = end.curve, end.scaling, move_back(maps, end.s, end.r)
            links.append(link)
            leading *= leading_coefficient(maps, [link])
        yield self._from_links(curve, self._codomain, maps, links, self._scaling / scaling)

    def dual(self) -> Any:
        """Return the isogeny back, which after this one is multiplication by the degree.

        If the characteristic divides the degree, the dual is inseparable, and is one of Sage's own.
        """
        if self._dual is not None:
            return self._dual
        with _sage.without_primality_proofs():
            if self._degree % self._maps.field.characteristic() == 0:
                return inseparable_dual(self.factors())
            links = [back for link in reversed(self._links) for back in dual_links(link)]
            scaling = self._degree / self._scaling
            self._dual = self._from_links(self._codomain, self._domain, self._maps, links, scaling)
        self._dual._dual = self
        return self._dual

    def _walked(self) -> Sequence[Route]:
        if self._routes is not None:
            return self._routes
        steps = (link for link in self._links if isinstance(link, Quotient))
        return [Route(link.source[0], link.kernel_x, (link.degree,)) for link in steps]

    def cost(self, points: int = 0) -> Cost:
        """Count the field operations that reach the codomain's x-line and push so many x to it.

        The reference formulas are run again on the counting field. Finding the order, the twist and
        a dual's kernel are left out, as are y-coordinates and the final inversions.
        """
        if (points := as_integer(points, "points")) < 0:
            raise InputError(f"points must not be negative, as {brief(points)} is")
        maps, walking, pushing = ReferenceMaps(self._maps.field), Tally(), Tally()
        for A, x, degrees in self._walked():
            curve, K = walking.wrap((load_curve(maps, A), load_point(maps, x)))
            walk_from(maps, curve, K, degrees)
        if points:
            P = pushing.wrap(load_point(maps, maps.field.one()))
            maps.push([link.map for link in self._reference_links], P)
        return walking.total + points * pushing.total

    @cached_property
    def _reference_links(self) -> list[Link]:
        maps = ReferenceMaps(self._maps.field)
        return [link.on(maps) for link in self._links]

    def scaling_factor(self) -> Element:
        """Return the u by which the isogeny multiplies the invariant differential."""
        return self._scaling

    def inseparable_degree(self) -> Any:
        """Return 1: the isogeny is separable."""
        return _sage.ZZ(1)

    @_sage.without_primality_proofs()
    def x_rational_map(self) -> Any:
        """Return the map on the x-line as a rational function."""
        if self._degree > MAX_EXPANDED_DEGREE:
            raise LimitError(
                f"polynomials are written out up to degree {MAX_EXPANDED_DEGREE}; ask the factors()"
            )
        maps, x = ReferenceMaps(self._maps.field), _sage.PolynomialRing(self._maps.field, "x").gen()
        X, Z = maps.push([link.map for link in self._reference_links], maps.load(x, x**0))
        return (X / Z.leading_coefficient()) / Z.monic()

    @_sage.without_primality_proofs()
    def rational_maps(self) -> tuple[Any, Any]:
        """Return the images of x and y as rational functions."""
        return rational_maps(self)

    @_sage.without_primality_proofs()
    def kernel_polynomial(self) -> Any:
        """Return the monic polynomial whose roots are the x of the kernel's finite points."""
        denominator = self.x_rational_map().denominator().monic()
        two_torsion = denominator.gcd(
            self._domain.two_division_polynomial(denominator.parent().gen())
        )
        return (denominator * two_torsion).sqrt().monic()

    def __neg__(self) -> "Isogeny":
        parts = self._maps, self._links, -self._scaling, self._routes
        return self._from_links(self._domain, self._codomain, *parts)

    @staticmethod
    def _composition_impl(left: Any, right: Any) -> Any:
        """Join two of ours, or one of ours and an isomorphism. Sage joins anything else."""
        if not all(isinstance(phi, Isogeny | _Isomorphism) for phi in (left, right)):
            return NotImplemented
        maps = (right if isinstance(right, Isogeny) else left)._maps
        links: list[Link] = []
        routes: list[Route] = []
        for phi in right, left:
            links += phi._links if isinstance(phi, Isogeny) else move_back(maps, phi.u**2, phi.r)
            routes += phi._walked() if isinstance(phi, Isogeny) else []
        scaling = prod(phi._scaling if isinstance(phi, Isogeny) else phi.u for phi in (left, right))
        return Isogeny._from_links(right.domain(), left.codomain(), maps, links, scaling, routes)

    _comparison_impl = staticmethod(compare)

    def __hash__(self) -> int:
        if self._degree <= MAX_EXPANDED_DEGREE:  # as Sage's own isogenies
            return hash((self._domain, self._codomain, self.kernel_polynomial(), self._scaling))
        return hash((self._domain, self._codomain, self._degree, self._scaling))

    def __reduce__(self) -> tuple[Any, ...]:
        recipes = [link.recipe() for link in self._links]
        curves = self._domain, self._codomain
        return _rebuild, (*curves, self.backend, recipes, self._scaling, self._routes)

    def __copy__(self) -> "Isogeny":
        return self

    def _repr_(self) -> str:
        degree = prod(
            (_sage.ZZ(k.degree).factor() for k in self._links), start=_sage.ZZ(1).factor()
        )
        return (
            f"Isogeny of degree {degree} ({self.backend}) from {self._domain} to {self._codomain}"
        )


def _rebuild(
    domain: Any, codomain: Any, backend: str, recipes: Sequence[Any], *rest: Any
) -> Isogeny:
    maps = maps_for(domain.base_ring(), backend)
    links = [make(maps, *arguments) for make, arguments in recipes]
    return Isogeny._from_links(domain, codomain, maps, links, *rest)


def _read_kernel(E: Any, K: Any) -> Element | None:
    """Return the x of the kernel's generator, or None for the point at infinity."""
    if isinstance(K, list | tuple) and any(hasattr(P, "curve") for P in K):
        if len(K) > 1:
            raise RefusedError("the kernel needs one generator; for more, compose their isogenies")
        [K] = K
    if hasattr(K, "curve") or isinstance(K, list | tuple):
        K = read_point(E, K, "the kernel's generator")
        return K.xy()[0] if K else None
    return read_x(E.base_ring(), K, "the kernel's x")
