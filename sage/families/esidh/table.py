"""Extended SIDH's table of operations: those of SIDH, and the slides' recipe for CRT keys."""

from collections.abc import Iterator
from itertools import chain

from isokat.base.randomness import Stream
from isokat.families.sidh import table as sidh
from isokat.families.sidh.table import exchanges, extremes, layers, validation
from isokat.kat.flags import Bug, Flag
from isokat.kat.table import Case, Group, Operation, OperationTable, RandomGroup, Values
from isokat.kat.wire import INTEGER, list_of
from isokat.protocols.sidh.esidh import ESIDH


def _crt_key(esidh: ESIDH, n3: int, n5: int) -> Values:
    key = esidh.crt_key(n3, n5)
    return {"secret": key.secret, "n35": key.n35}


def _groups(esidh: ESIDH) -> list[Group | RandomGroup]:
    N3, N5 = esidh.parameters.side("b").orders

    def recipes(stream: Stream) -> Iterator[Case]:
        yield Case("the least inputs", {"n3": 1, "n5": 1}, pinned={"secret": [1, 1], "n35": 1})
        yield Case("the greatest inputs", {"n3": N3, "n5": N5})
        for _ in range(4):
            n3, n5 = stream.between(1, N3), stream.between(1, N5)
            yield Case("random inputs", {"n3": n3 - (n3 % 5 == 0), "n5": n5 - (n5 % 3 == 0)})
        yield Case("5 divides n3", {"n3": 5, "n5": 1}, ["NotInvertible"], valid=False)
        yield Case("3 divides n5", {"n3": 1, "n5": 3}, ["NotInvertible"], valid=False)

    recipe = Group("crt_key", "the slides' recipe", recipes)
    parts = layers.groups(esidh), exchanges.groups(esidh), validation.groups(esidh)
    return [*chain(*parts), recipe, *extremes.groups(esidh)]


TABLE = OperationTable(
    lambda parameters, backend: ESIDH(parameters, backend=backend),
    (
        *sidh.TABLE.operations,
        Operation(
            "crt_key",
            {"n3": INTEGER, "n5": INTEGER},
            {"secret": list_of(INTEGER), "n35": INTEGER},
            _crt_key,
        ),
    ),
    _groups,
    {
        **sidh.TABLE.flags,
        "NotInvertible": Flag(
            Bug.VALIDATION,
            "The recipe needs an inverse that does not exist.",
            cause="the recipe needs",
        ),
    },
)
