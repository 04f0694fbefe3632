"""The table that drives `generate`, `verify`, `serve` and `crosscheck`.

Each family in `isokat.families` has an `OperationTable`. The four commands name no scheme.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Protocol

from isokat.base.errors import unknown
from isokat.base.plugins import family_part
from isokat.base.randomness import Stream
from isokat.kat.flags import Flag
from isokat.kat.wire import Codec, Json, object_schema, read_fields, write_fields
from isokat.parameters import ParameterSet

Values = Mapping[str, Any]

Trace = Iterator[tuple[str, Any]]
OwnCases = Iterator[tuple[str, str, Values, Sequence[str]]]
"""The op, comment, inputs and flags of cases that only some programs are sent."""

OUR_SOURCE = "isokat"
DEFAULT_REPEATS = 20
_REPEATS_OF_ANY_INVALID_CASE = 3


class Scheme(Protocol):
    """The object that a family's operations compute with."""

    @property
    def parameters(self) -> ParameterSet: ...

    @property
    def backend(self) -> str: ...


@dataclass(frozen=True)
class Operation:
    """One `op`. `function(scheme, **inputs)` returns its outputs by name, or raises `RefusedError`.

    `batch(scheme, list of inputs)`, if given, returns the same for many at once. It may raise for
    the whole list, which is then taken one by one. `abridge` shortens a JSON output before it is
    stored; the output's codec must then read the short and the full form as equal. `explain` is for
    an operation that answers a bad input rather than refuse it: it raises the refusal instead.
    `trace(scheme, **inputs)` yields named intermediate values as JSON, until any refusal.
    `other_form(scheme, **inputs, **outputs)` gives the second right answer, if each input has two.

    An inner function has a `precondition(inputs)`. Other code may take it for granted, so any
    answer is a policy where it fails, and for an invalid case.
    """

    name: str
    inputs: Mapping[str, Codec]
    outputs: Mapping[str, Codec]
    function: Callable[..., Values]
    optional: Mapping[str, Codec] = field(default_factory=dict)
    batch: Callable[[Any, Sequence[Values]], Sequence[Values]] | None = None
    abridge: Callable[[Json], Json] | None = None
    explain: Callable[..., object] | None = None
    trace: Callable[..., Trace] | None = None
    precondition: Callable[[Values], bool] | None = None
    other_form: Callable[..., Values] | None = None

    def read_input(self, given: Any) -> Values:
        """Return a JSON input as Python values, or raise `InputError`."""
        return read_fields(given, "input", self.inputs, self.optional)

    def write_input(self, given: Values) -> Json:
        """Invert `read_input`."""
        return write_fields(given, {**self.inputs, **self.optional})

    def read_reply(self, reply: Json) -> Values:
        """Return the outputs of an answer as Python values."""
        return read_fields(reply["output"], "output", self.outputs, {})

    def write_reply(self, outputs: Values) -> Json:
        """Invert `read_reply`."""
        return {"output": write_fields(outputs, self.outputs)}

    def is_open(self, inputs: Values, is_valid: bool) -> bool:
        """Tell whether a case is outside an inner function's precondition."""
        return self.precondition is not None and not (is_valid and self.precondition(inputs))

    def schemas(self) -> Json:
        """Return the JSON Schemas of the input and the output, as we write them."""
        return {
            "input": object_schema(self.inputs, self.optional),
            "output": object_schema(self.outputs, {}),
        }


def always(inputs: Values) -> bool:
    """The precondition of an inner function that must answer every valid input."""
    return True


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
    source: str = OUR_SOURCE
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
    source: str = OUR_SOURCE


def pinned_to(
    source: str, ops: Collection[str], groups: Iterable[Group | RandomGroup]
) -> list[Group | RandomGroup]:
    """Name the outside source with which a test compares the stored cases of some operations."""
    return [replace(group, source=source) if group.op in ops else group for group in groups]


@dataclass(frozen=True)
class OperationTable:
    """A family's operations, from the lowest layer up, its groups of test cases, and their flags.

    `scheme(parameters, backend=backend)` makes the object that the rest receive.
    `may_refuse(parameters, op, inputs)` allows a refusal for a reason that no flag states.
    `key_spaces(scheme, declared)` gives a `DeclaredKeys`, if a program may take only some secrets.
    A faulty program often passes the cases with a `repeated` flag by chance, and never the invalid
    ones with a flag of `sent_once`.
    """

    scheme: Callable[..., Scheme]
    operations: Sequence[Operation]
    groups: Callable[[Any], Sequence[Group | RandomGroup]]
    flags: Mapping[str, Flag]
    may_refuse: Callable[[Any, str, Values], bool] | None = None
    key_spaces: Callable[[Any, Any], Any] | None = None
    repeated: Collection[str] = ()
    sent_once: Collection[str] = ()

    def attempts(self, flags: Collection[str], valid: bool, repeats: int = DEFAULT_REPEATS) -> int:
        """Return how often to run a case: more than once if it could pass by chance."""
        if any(flag in self.repeated for flag in flags):
            return repeats
        if valid or any(flag in self.sent_once for flag in flags):
            return 1
        return min(repeats, _REPEATS_OF_ANY_INVALID_CASE)

    def operation(self, name: object) -> Operation:
        """Return the operation of that name."""
        for operation in self.operations:
            if operation.name == name:
                return operation
        raise unknown("op", name, (operation.name for operation in self.operations))


def table_of(parameters: ParameterSet) -> OperationTable:
    """Return the table of a set's family."""
    table: OperationTable = family_part(parameters.family, "table")
    return table


@lru_cache(maxsize=32)
def scheme_for(parameters: ParameterSet, backend: str) -> Scheme:
    """Return the scheme object for a set. Schemes are immutable, so one serves every request."""
    return table_of(parameters).scheme(parameters, backend=backend)
