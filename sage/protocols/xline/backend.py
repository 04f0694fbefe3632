"""Scalar multiplication with Smith's endomorphism on either backend."""

from collections.abc import Callable

from isokat.backends import choose
from isokat.backends.elements import element_field
from isokat.backends.line import ReferenceLine
from isokat.curves.differential_chains import CHAINS, TotalLine, total_ladder
from isokat.curves.smith import SmithCurve
from isokat.curves.twisted_edwards import FixedBase, from_montgomery
from isokat.curves.xline import y_squared
from isokat.fields import semi_reduced
from isokat.fields.encoding import Pair
from isokat.native import core
from isokat.parameters.families.xline import XLineParameters

X = Pair | None
"""An x-coordinate, or None for the point at infinity."""

Images = tuple[X, X, X]
"""The x of psi(P), psi(P) - P and psi(P) + P."""


def curve_of_set(parameters: XLineParameters, backend: str) -> SmithCurve:
    """Return the set's curve over the backend's field."""
    F = element_field(parameters.p, 2, backend)
    return SmithCurve(F.element(parameters.A), F.element(parameters.rho), parameters.p)


class ReferenceSmithLine:
    """The loops on Sage's field elements. They are right for every x, on the curve or its twist."""

    def __init__(self, parameters: XLineParameters) -> None:
        self.parameters = parameters
        self.values = ReferenceLine[Pair](parameters.p, 2)
        self.curve = curve_of_set(parameters, "reference")
        self.line = TotalLine(self.curve.doubling_constants)

    def decompose(self, m: int) -> Pair:
        """Return the (a, b) of slide 32."""
        return self.parameters.decomposition.decompose(m)

    def images(self, x: X) -> Images:
        """Return what a chain starts from."""
        if x is None:
            return None, None, None
        Q, minus, plus = map(self.values.affine, self.curve.images(self.values.element(x)))
        return Q, minus, plus

    def ladder(self, m: int, x: X) -> X:
        """Return x([m]P)."""
        return self.values.ladder(self.parameters.A, m, x)

    def chain(self, a: int, b: int, x: X, algorithm: str, images: Images | None = None) -> X:
        """Return x([a]P + [b]psi(P)) for |a|, |b| < 2^128; `images` may be precomputed."""
        P, Q, minus, plus = map(self.values.point, (x, *(images or self.images(x))))
        if a and b:
            difference = minus if (a < 0) == (b < 0) else plus
            result = CHAINS[algorithm](self.line, abs(a), abs(b), P, Q, difference)
        else:
            result = total_ladder(self.line, abs(a + b), P if a else Q)
        return self.values.affine(result)

    def endo(self, m: int, x: X, algorithm: str) -> X:
        """Decompose m and run a chain: the routine of slide 36."""
        return self.chain(*self.decompose(m), x, algorithm)


SmithLine = ReferenceSmithLine | core.SmithLine


def _native_smith_line(parameters: XLineParameters) -> SmithLine:
    curve = curve_of_set(parameters, "native")
    c, K = curve.c.coordinates(), curve.K.coordinates()
    return core.SmithLine(parameters.p, parameters.A, c, K, parameters.u)


def smith_line(parameters: XLineParameters, backend: str) -> SmithLine:
    """Return the loops for a set."""
    return choose(backend, native=_native_smith_line, reference=ReferenceSmithLine)(parameters)


def edwards_multiples(parameters: XLineParameters, backend: str) -> Callable[[int], X]:
    """Return the map from m in [0, N) to x([m]G), by a table on the twisted Edwards form."""
    F = element_field(parameters.p, 2, backend)
    A, x = F.element(parameters.A), F.element(parameters.base)
    constants = (A + 2, A - 2, *from_montgomery(x, F.root(y_squared(x, A))))
    if backend == "native":
        return core.EdwardsTable(parameters.p, *map(F.value, constants)).multiple
    table = FixedBase(*constants, bits=parameters.N.bit_length())
    values = ReferenceLine[Pair](parameters.p, 2)
    return lambda m: values.affine(table.multiple(m))


def semi_reduced_operation(name: str, backend: str) -> Callable[[int, int], int]:
    """Return `semi_add`, `semi_sub` or `semi_mul` modulo 2^127 - 1."""
    module = choose(backend, native=core, reference=semi_reduced)
    operation: Callable[[int, int], int] = getattr(module, name)
    return operation
