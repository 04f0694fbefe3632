"""CSI-FiSh sets: a CSIDH set with a known class group, and the authors' triple (d, t, k)."""

from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar

from isokat.base.errors import InputError, unknown
from isokat.base.integers import as_between
from isokat.parameters.definition import Definition, ParameterSet
from isokat.parameters.families import csidh

GROUPS = MappingProxyType({s.name: s for s in csidh.SETS if s.name in ("csidh-512", "csidh-toy")})
VARIANTS = ("simple", "merkle")
MIN_CHALLENGE_BITS = 32

_RANGES = MappingProxyType({"d": (1, 18), "t": (1, 128), "k": (0, 20)})


@dataclass(frozen=True, repr=False)
class CsiFishParameters(ParameterSet):
    """A key has 2^d curves, a signature has t rounds, and the challenges take 2^k extra hashes."""

    family: ClassVar[str] = "csi_fish"
    group: str
    variant: str
    d: int
    t: int
    k: int

    @property
    def p(self) -> int:
        return GROUPS[self.group].p

    @property
    def curves(self) -> int:
        """The number of curves in a key."""
        return 1 << self.d

    @property
    def is_merkle(self) -> bool:
        """Whether the public key is the root of a tree over the curves."""
        return self.variant == "merkle"

    def summary(self) -> str:
        variant = "Merkle" if self.is_merkle else "simple"
        return f"CSI-FiSh signature, {variant}, {self.curves} curves, {self.t} rounds"

    def entries(self) -> dict[str, Any]:
        return {"group": self.group, "variant": self.variant, "d": self.d, "t": self.t, "k": self.k}


# The authors' t and k for each d, with t (d + 1) + k = 128.
_AUTHORS = {1: (56, 16), 2: (38, 14), 3: (28, 16), 4: (23, 13), 6: (16, 16), 8: (13, 11)}

SETS = (
    *(
        CsiFishParameters(f"csi-fish-{variant}-{2**d}", "csidh-512", variant, d, *_AUTHORS[d])
        for variant, depths in (("simple", tuple(_AUTHORS)), ("merkle", (4, 8)))
        for d in depths
    ),
    CsiFishParameters("csi-fish-toy", "csidh-toy", "simple", 3, 10, 2),
    CsiFishParameters("csi-fish-merkle-toy", "csidh-toy", "merkle", 4, 12, 2),
)


def from_definition(definition: Definition) -> CsiFishParameters:
    """Validate and build the set that a table describes."""
    definition.allow(("group", "variant", *_RANGES))
    group = definition.value("group") if "group" in definition else "csidh-512"
    variant = definition.value("variant")
    for kind, name, choices in ("group", group, tuple(GROUPS)), ("variant", variant, VARIANTS):
        if name not in choices:
            raise unknown(kind, name, choices)
    sizes = {key: as_between(definition.integer(key), key, *ends) for key, ends in _RANGES.items()}
    if sizes["t"] * (sizes["d"] + 1) < MIN_CHALLENGE_BITS:
        raise InputError(f"t (d + 1) must be at least {MIN_CHALLENGE_BITS}, or forgeries pass")
    return CsiFishParameters(definition.name(), group, variant, **sizes)
