"""Extended SIDH sets, whose side b has degree 3^e3 * 5^e5."""

from dataclasses import dataclass
from typing import ClassVar

from isokat.parameters.definition import Definition
from isokat.parameters.families import sidh

AUTHORS_SETS = ("esidh-p443", "esidh-p765")
"""These have the start curve and the bases of the authors' program, and not those of our rule."""


@dataclass(frozen=True, repr=False)
class EsidhParameters(sidh.SidhParameters):
    """p = cofactor * 2^e2 * 3^e3 * 5^e5 - 1. `basis_b` holds S = P3 + P5 and T = Q3 + Q5."""

    family: ClassVar[str] = "esidh"
    scheme: ClassVar[str] = "eSIDH"
    e5: int

    @property
    def odd_powers(self) -> sidh.Powers:
        return (3, self.e3), (5, self.e5)

    def summary(self) -> str:
        if self.name == "esidh-p1013":
            return f"{super().summary()}; with the slides' 2^512, 11 divides it"
        unused = f"; side a has degree 2^{self.e2}" if self.cofactor % 2 == 0 else ""
        return super().summary() + unused


SETS = tuple(
    EsidhParameters(name, e2, e3, cofactor, start, *sidh.stored_bases(name), e5)
    for name, e2, e3, e5, cofactor, start in (
        ("esidh-p443", 216, 73, 45, 2**6, 0),
        ("esidh-p508", 258, 74, 57, 1, 6),
        ("esidh-p557", 280, 86, 61, 1, 6),
        ("esidh-p764", 391, 121, 78, 1, 6),
        ("esidh-p765", 372, 119, 81, 2**16, 0),
        ("esidh-p1013", 513, 157, 108, 1, 6),
        ("esidh-toy", 4, 3, 2, 1, 6),
    )
)


def from_definition(definition: Definition) -> EsidhParameters:
    """Validate and build the set that a table describes. Missing bases follow SIKE's rule."""
    definition.allow((*sidh.KEYS, "e5"))
    return EsidhParameters(**sidh.read_shared_keys(definition, (3, 5)))
