"""Answers from Sage's full points and its own isogenies, which share no formula with ours."""

from functools import cached_property
from typing import Any

from isokat import _sage
from isokat.base.randomness import Stream
from isokat.curves.glv import Decomposition
from isokat.fields.encoding import Pair, coordinates
from isokat.fields.finite import from_value, quadratic_field
from isokat.parameters.families.xline import XLineParameters


class FullPoints:
    """The curve or twist B y^2 = f(x), as Y^2 = X^3 + A B X^2 + B^2 X with X = B x, Y = B^2 y."""

    def __init__(self, parameters: XLineParameters, *, twist: bool = False) -> None:
        self.F = quadratic_field(parameters.p)
        A = from_value(self.F, parameters.A)
        self.lattice: Decomposition = (
            parameters.twist_decomposition if twist else parameters.decomposition
        )
        self.cofactor = 8 if twist else 4
        with _sage.without_primality_proofs():
            self.B = 12 / A if twist else self.F(1)
            self.E = _sage.EllipticCurve(self.F, [0, A * self.B, 0, self.B**2, 0])

    def lift(self, x: Pair) -> Any:
        """Return a point above x, or None if x lies on the other curve alone."""
        points = self.E.lift_x(self.B * from_value(self.F, x), all=True)
        return points[0] if points else None

    def x(self, P: Any) -> Pair | None:
        """Return a point's x on the Montgomery model."""
        if not P:
            return None
        real, imaginary = coordinates(P[0] / self.B)
        return real, imaginary

    @cached_property
    def generator(self) -> Any:
        """A point other than infinity, times the cofactor: of prime order, if the set is right."""
        stream, p = Stream("full points"), int(self.F.characteristic())
        while True:
            P = self.lift((stream.below(p), stream.below(p)))
            if P and self.cofactor * P:
                return self.cofactor * P

    @cached_property
    def _to_conjugate(self) -> Any:
        """The isogeny with kernel (0, 0) onto the conjugate; the eigenvalue fixes its sign."""
        with _sage.without_primality_proofs():
            conjugate = _sage.EllipticCurve([a.conjugate() for a in self.E.a_invariants()])
            isogeny = self.E.isogeny(self.E(0, 0), codomain=conjugate)
            G = self.generator
            matches = self._conjugate(isogeny(G)) == self.lattice.eigenvalue * G
            return isogeny if matches else -isogeny

    def _conjugate(self, P: Any) -> Any:
        return self.E([coordinate.conjugate() for coordinate in P])

    def psi(self, P: Any) -> Any:
        """Return psi(P)."""
        return self._conjugate(self._to_conjugate(P))
