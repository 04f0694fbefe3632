"""GLV and GLS scalar multiplication, each on one example curve of about 255 bits."""

from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

from isokat.backends.elements import element_field
from isokat.base.errors import InputError, RefusedError, unknown
from isokat.curves.forerunners import GlsCurve, GlvCurve, two_dimensional_multiple
from isokat.curves.glv import glv_decomposition
from isokat.curves.weierstrass import Point
from isokat.fields.encoding import Value, read_root
from isokat.protocols.inputs import read_element

PointValues = tuple[Value, Value] | None
"""(x, y), or None for the point at infinity."""


class Example(NamedTuple):
    """A field, a prime order N, the endomorphism's eigenvalue, and a point of order N."""

    p: int
    degree: int
    N: int
    eigenvalue: int
    generator: tuple[Value, Value]


EXAMPLES = MappingProxyType(
    {
        # y^2 = x^3 + 2x with 2N points, for the largest such p = 1 mod 4 below 2^255.
        "glv": Example(
            p=2**255 - 142011,
            degree=1,
            N=28948022309329048855892746252171976963521717948516924645754935205014426093633,
            eigenvalue=17295722853519555530420338330766265918211592450066040971255432832504283378000,
            generator=(
                6,
                44736550735287729922984502968847488959205551428364209541387237051136779069508,
            ),
        ),
        # The twist by 2 + i of y^2 = x^3 - 3x + 44, with N points.
        "gls": Example(
            p=2**127 - 1,
            degree=2,
            N=(2**127 - 2) ** 2 + 3604275729619761575**2,
            eigenvalue=5171690710067602648955163442769414798999710479419100435968498334550485355898,
            generator=(
                (1, 0),
                (151087255531602871207528275478402294358, 83638968173826970277585782814688657837),
            ),
        ),
    }
)


class Forerunner:
    """The example "glv" or "gls". For other curves, see `isokat.curves.forerunners`.

    `example` has its order, eigenvalue and generator. `i` is as in `SIDH`, for the points of "gls".

    >>> gls = Forerunner("gls")
    >>> P = gls.example.generator
    >>> gls.multiply(gls.example.eigenvalue, P) == gls.endomorphism(P)
    True
    """

    def __init__(self, name: str, *, backend: str = "native", i: Any = None) -> None:
        if name not in tuple(EXAMPLES):
            raise unknown("forerunner", name, EXAMPLES)
        self.example, self._made_from = EXAMPLES[name], (name, backend)
        p = self.example.p
        self.i = read_root(i, p)
        self.decomposition = glv_decomposition(self.example.N, self.example.eigenvalue)
        self._field = element_field(p, self.example.degree, backend)
        element = self._field.element
        self._model = (
            GlvCurve(element(2), kappa=element(pow(2, (p - 1) // 4, p)))
            if name == "glv"
            else GlsCurve(element(-3), element(44), u=element((2, 1)), p=p)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        name, backend = self._made_from
        return partial(type(self), backend=backend, i=self.i), (name,)

    def endomorphism(self, point: Any) -> PointValues:
        """Return the image of a point (x, y) of the curve."""
        return self._values(self._model.endomorphism(self._read(point)))

    def multiply(self, m: Any, point: Any) -> PointValues:
        """Return [m]P as [a]P + [b]endomorphism(P), for a point whose order divides N."""
        P, curve = self._read(point), self._model.curve
        # On the GLV curve the points of odd order are the doubles: those with x a nonzero square.
        if P and isinstance(self._model, GlvCurve) and not (P[0] and P[0].is_square()):
            raise RefusedError("the point has even order, where the eigenvalue does not hold")
        a, b = self.decomposition.decompose(m)
        return self._values(two_dimensional_multiple(curve, self._model.endomorphism, a, b, P))

    def _read(self, point: Any) -> Point:
        if point is None:
            return None
        if not isinstance(point, tuple | list) or len(point) != 2:
            raise InputError("a point is (x, y), or None for infinity")
        pairs = [read_element(part, self.example.p, "the point", self.i) for part in point]
        if self.example.degree == 1 and any(imaginary for _, imaginary in pairs):
            raise InputError("the GLV curve lies over F_p, so x and y must be integers")
        x, y = (self._field.element(v if self.example.degree == 2 else v[0]) for v in pairs)
        if y**2 != self._model.curve.y_squared(x):
            raise RefusedError("(x, y) does not lie on the curve")
        return x, y

    def _values(self, P: Point) -> PointValues:
        return None if P is None else (self._field.value(P[0]), self._field.value(P[1]))
