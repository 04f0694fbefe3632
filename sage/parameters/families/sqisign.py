"""The three sets of SQIsign 3.0, and a toy."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from isokat.base.errors import InputError
from isokat.curves.hinted_basis import Torsion
from isokat.curves.weierstrass import Point, WeierstrassCurve
from isokat.fields.encoding import byte_length, coordinates
from isokat.fields.plain import PlainField
from isokat.parameters.definition import Definition, ParameterSet


@dataclass(frozen=True, repr=False)
class SqisignParameters(ParameterSet):
    """p = cofactor * 2^f - 1, with a challenge of lambda bits and a chain of e steps.

    Each point of the fixed basis is the sum of the L(t) for the t in `fixed_basis`. L(t) is the
    cofactor times the point of y^2 = x^3 + x with x = 1 + t i and the smaller y.
    """

    family: ClassVar[str] = "sqisign"
    cofactor: int
    f: int
    challenge_bits: int
    response_bits: int
    fixed_basis: tuple[tuple[int, ...], tuple[int, ...]]

    @cached_property
    def p(self) -> int:
        return (self.cofactor << self.f) - 1

    @property
    def official_name(self) -> str:
        """The name in NIST's files."""
        return f"SQIsign_p{self.f}_{self.cofactor}"

    def other_names(self) -> tuple[str, ...]:
        return (self.official_name,)

    @cached_property
    def fixed_points(self) -> list[Point]:
        """P0 and Q0, on plain elements."""
        F = PlainField(self.p, 2)
        E, points = WeierstrassCurve(F(0), F(1), F(0)), []
        for terms in self.fixed_basis:
            total: Point = None
            for x in (F((1, t)) for t in terms):
                y = E.y_squared(x).sqrt()
                total = E.add(total, E.multiply(self.cofactor, (x, min(y, -y, key=coordinates))))
            points.append(total)
        return points

    @cached_property
    def torsion(self) -> Torsion:
        """What a basis needs of the set."""
        P0, Q0 = (P[0].coordinates() for P in self.fixed_points if P)
        return Torsion(self.cofactor, self.f, P0, Q0)

    @cached_property
    def field_bytes(self) -> int:
        """The length of an element of F_p."""
        return byte_length(self.p)

    @property
    def entry_bytes(self) -> int:
        """The length of an entry of the matrix."""
        return (self.response_bits + 9) // 8

    @property
    def public_bytes(self) -> int:
        """The length of a public key."""
        return 2 * self.field_bytes + 1

    @property
    def signature_bytes(self) -> int:
        """The length of a signature."""
        return 2 * self.field_bytes + 4 * self.entry_bytes + self.challenge_bits // 8 + 2

    def summary(self) -> str:
        return f"SQIsign 3.0, p = {self.cofactor} * 2^{self.f} - 1, {self.signature_bytes} bytes"

    def entries(self) -> dict[str, Any]:
        return {
            "p": hex(self.p),
            "challenge_bits": self.challenge_bits,
            "response_bits": self.response_bits,
        }


SETS = (
    SqisignParameters("sqisign-1", 3, 324, 128, 196, ((2,), (2, 3))),
    SqisignParameters("sqisign-3", 27, 500, 192, 302, ((4,), (4, 5))),
    SqisignParameters("sqisign-5", 17, 664, 256, 400, ((20,), (9,))),
    SqisignParameters("sqisign-toy", 3, 64, 24, 40, ((2,), (4,))),
)


def from_definition(definition: Definition) -> SqisignParameters:
    """Return the built-in set with these values. SQIsign has no others."""
    definition.allow(SETS[0].entries())
    values = [definition.integer(key) for key in SETS[0].entries()]
    for s in SETS:
        if values == [s.p, s.challenge_bits, s.response_bits]:
            return s
    raise InputError("SQIsign has its built-in sets only")
