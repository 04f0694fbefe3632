"""An isogeny between two curves that is known only by its values."""

from collections.abc import Callable
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError
from isokat.isogenies.models import read_point

_POINTS_COMPARED = 128


def outline(f: Any) -> tuple[Any, Any, Any]:
    """Return the domain, the codomain and the degree."""
    return f.domain(), f.codomain(), f.degree()


@_sage.own_settings()
def agree_on_points(f: Any, g: Any, draw: Callable[[], Any]) -> bool:
    """Tell whether two isogenies have one outline, and the same values over their field.

    False is proved. True is probable: homomorphisms that differ do so on half of all points.
    """
    points = (draw() for _ in range(_POINTS_COMPARED))
    return f is g or (outline(f) == outline(g) and all(f(R) == g(R) for R in points))


class IsogenyOnPoints:
    """An isogeny of any degree, which maps the points over its curve's field.

    It comes from `ProductIsogeny.component` or `Deuring.isogeny`, and has no rational maps.
    """

    def __init__(
        self, domain: Any, codomain: Any, degree: int, image: Callable[[Any], Any]
    ) -> None:
        self._domain, self._codomain, self._degree, self._image = domain, codomain, degree, image

    def domain(self) -> Any:
        """Return the Sage curve from which it starts."""
        return self._domain

    def codomain(self) -> Any:
        """Return the Sage curve on which it ends."""
        return self._codomain

    def degree(self) -> Any:
        """Return the degree."""
        return _sage.ZZ(self._degree)

    def __call__(self, R: Any) -> Any:
        """Return the image of a point of the domain."""
        with _sage.without_primality_proofs():
            return self._image(read_point(self._domain, R, "the point"))

    def __eq__(self, other: object) -> bool:
        hom = _sage.load("sage.schemes.elliptic_curves.hom").EllipticCurveHom
        if not isinstance(other, IsogenyOnPoints | hom):
            return NotImplemented
        return agree_on_points(self, other, self._domain.random_point)

    def __hash__(self) -> int:
        return hash(outline(self))

    def __mul__(self, other: object) -> Any:
        raise InputError("this isogeny is known only on points, so compose by calls: f(g(R))")

    def __repr__(self) -> str:
        return f"Isogeny of degree {self.degree()} from {self._domain} to {self._codomain}"
