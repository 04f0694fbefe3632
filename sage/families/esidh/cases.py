"""Extended SIDH's groups of test cases: those of SIDH, and of the recipe for CRT keys."""

from collections.abc import Iterator

from isokat.base.randomness import Stream
from isokat.families.sidh import cases as sidh
from isokat.kat.table import Case, Group, RandomGroup
from isokat.protocols.sidh.esidh import ESIDH


def groups(esidh: ESIDH) -> list[Group | RandomGroup]:
    """Return the groups."""
    N3, N5 = esidh.parameters.side("b").orders

    def recipes(stream: Stream) -> Iterator[Case]:
        yield Case("the least inputs", {"n3": 1, "n5": 1}, pinned={"secret": [1, 1], "n35": 1})
        yield Case("the greatest inputs", {"n3": N3, "n5": N5})
        for _ in range(4):
            n3, n5 = stream.between(1, N3), stream.between(1, N5)
            yield Case("random inputs", {"n3": n3 - (n3 % 5 == 0), "n5": n5 - (n5 % 3 == 0)})
        yield Case("5 divides n3", {"n3": 5, "n5": 1}, ["NotInvertible"], valid=False)
        yield Case("3 divides n5", {"n3": 1, "n5": 3}, ["NotInvertible"], valid=False)

    return [*sidh.groups(esidh), Group("crt_key", "the slides' recipe", recipes)]
