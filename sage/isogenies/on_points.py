"""An isogeny between two curves that is known only by its values."""

from collections.abc import Callable
from typing import Any

from isokat import _sage
from isokat.isogenies.models import read_point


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

    def __repr__(self) -> str:
        return f"Isogeny of degree {self._degree} from {self._domain} to {self._codomain}"
