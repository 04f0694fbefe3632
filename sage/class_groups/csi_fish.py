"""The class group of the CSIDH-512 prime, from the figures that the authors of CSI-FiSh published.

`csi_fish.json` holds them with their credit, and the basis that `reduce_afresh` made from them.

See Beullens, Kleinjung and Vercauteren, "CSI-FiSh: Efficient Isogeny based Signatures through Class
Group Computations" (IACR ePrint 2019/498).
"""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from isokat.class_groups.lattice import LatticeBasis, relation_basis

BLOCK_SIZE = 24


class Figures(NamedTuple):
    """The class number, its primes, and each ideal's logarithm to the base of that above 3."""

    p: int
    class_number: int
    factors: tuple[int, ...]
    logarithms: dict[int, int]
    basis: LatticeBasis


@cache
def figures() -> Figures:
    """Return what the package carries."""
    stored = json.loads(files(__package__).joinpath("csi_fish.json").read_text(encoding="utf-8"))
    return Figures(
        int(stored["p"]),
        int(stored["class_number"]),
        tuple(map(int, stored["factors"])),
        {int(ell): int(logarithm) for ell, logarithm in stored["logarithms"].items()},
        tuple(map(tuple, stored["basis"])),
    )


def reduce_afresh(published: Figures) -> LatticeBasis:
    """Build the relation lattice from the logarithms, and reduce it by BKZ."""
    logarithms = [(logarithm,) for logarithm in published.logarithms.values()]
    return relation_basis(logarithms, (published.class_number,), BLOCK_SIZE)
