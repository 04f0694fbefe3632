"""The table that drives `generate`, `verify`, `serve` and `crosscheck`.

A scheme describes itself as a `Family` in `isokat.kat.families`, and edits none of the four.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from isokat.base.errors import unknown
from isokat.base.plugins import family_part
from isokat.base.randomness import Stream
from isokat.kat.wire import Codec, Json
from isokat.parameters import ParameterSet

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Operation:
    """One `op`. `function(scheme, **inputs)` returns its outputs by name, or raises `RefusedError`.

    `batch(scheme, list of inputs)`, if given, returns the same for many at once. It may raise for
    the whole list, which is then taken one by one. `abridge` shortens a JSON output before it is
    stored; the output's codec must then read the short and the full form as equal. `explain` is for
    an operation that answers a bad input rather than refuse it: it raises the refusal instead.
    """

    name: str
    inputs: Mapping[str, Codec]
    outputs: Mapping[str, Codec]
    function: Callable[..., Values]
    optional: Mapping[str, Codec] = field(default_factory=dict)
    batch: Callable[[Any, Sequence[Values]], Sequence[Values]] | None = None
    abridge: Callable[[Json], Json] | None = None
    explain: Callable[..., object] | None = None


@dataclass(frozen=True)
class Case:
    """A case before its answer is computed. `inputs` holds Python values.

    Generation stops unless the answer is `valid` as stated (an invalid case is refused, or has the
    output `valid` false) and has any outputs that are `pinned` from elsewhere.
    """

    comment: str
    inputs: Values
    flags: Sequence[str] = ()
    valid: bool = True
    pinned: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Group:
    """Chosen cases of one operation. `cases(stream)` draws any randomness from the stream.

    A group that is not `stored`, for its size, is in no file: `crosscheck` computes it when needed.
    """

    op: str
    comment: str
    cases: Callable[[Stream], Iterable[Case]]
    source: str = "isokat"
    stored: bool = True


@dataclass(frozen=True)
class RandomGroup:
    """As many random cases as are asked for, by default `count`.

    `cases(streams)` returns one case a stream, which depends on that stream alone. It is given up
    to `chunk` at a time, so that it can compute their inputs as a batch.
    """

    op: str
    comment: str
    cases: Callable[[Sequence[Stream]], Iterable[Case]]
    count: int
    chunk: int = 64
    source: str = "isokat"


@dataclass(frozen=True)
class Family:
    """A scheme's rows of the table.

    `scheme(parameters, backend)` makes the object, with its `parameters`, that the rest receive.
    Operations are listed from the lowest layer up, and `flags` explains each flag of the cases.
    `causes` has, for each flag that names a fault, a pattern that our refusal then matches.
    """

    scheme: Callable[[Any, str], Any]
    operations: Sequence[Operation]
    groups: Callable[[Any], Sequence[Group | RandomGroup]]
    flags: Mapping[str, str]
    causes: Mapping[str, str] = field(default_factory=dict)

    def operation(self, name: object) -> Operation:
        """Return the operation of that name."""
        for operation in self.operations:
            if operation.name == name:
                return operation
        raise unknown("op", name, (operation.name for operation in self.operations))


def family_of(parameters: ParameterSet) -> Family:
    """Return the rows for a set's family."""
    family: Family = family_part(parameters.family, "table").FAMILY
    return family


@lru_cache(maxsize=32)
def scheme_for(parameters: ParameterSet, backend: str) -> Any:
    """Return the scheme object for a set. Schemes are immutable, so one serves every request."""
    return family_of(parameters).scheme(parameters, backend)
