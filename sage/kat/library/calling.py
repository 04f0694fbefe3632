"""Calling conventions, and calls whose inputs lie against guard pages."""

import random
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from isokat.kat.library.buffers import ALIGNED, Buffer
from isokat.kat.library.host import Argument, Host
from isokat.kat.library.symbols import source_name
from isokat.kat.process import CRASHED, IncidentError

_WORDS = 10  # every call passes so many, so that no argument is left to chance
_LENGTH_BYTES = 8
_COINS_BYTES = 1024
_ALIGNMENTS = (16, 32, ALIGNED)


class Success(Enum):
    """How a function's value says that it succeeded. Only the low byte of a `bool` is defined."""

    ZERO = "0 for success"
    ONE = "1 for success"
    NONZERO = "any value but 0 for success"
    VOID = "no value"

    def holds(self, status: int) -> bool:
        """Tell whether a value is a success."""
        if self is Success.ZERO:
            return status == 0
        if self is Success.ONE:
            return status % 256 == 1
        return self is Success.VOID or status % 256 != 0


class Convention(NamedTuple):
    """`order` names the arguments, and `layout` the encoding of keys, where there is a choice.

    `xlen` is the length of x: by value for an input, and a pointer for an output. `ctx` is an empty
    context, and `coins` are random bytes.
    """

    order: str
    success: Success
    layout: str | None = None

    @property
    def arguments(self) -> list[str]:
        """The names, in order."""
        return self.order.split()


class Call(NamedTuple):
    """Inputs and the room for outputs, by name. A convention takes those that it names.

    Our `randombytes` gives `chosen`, and then what follows from `seed`.
    """

    inputs: Mapping[str, bytes]
    outputs: Mapping[str, int]
    seed: str = ""
    chosen: bytes = b""


class Returned(NamedTuple):
    """A function's value and outputs, how far it wrote each, and what it wrote that it must not.

    It gave its outputs these `lengths`, and first asked `draws` bytes of our `randombytes`.
    """

    succeeded: bool
    status: int
    outputs: Mapping[str, bytes]
    lengths: Mapping[str, int]
    written: Mapping[str, int]
    damage: str | None
    draws: Sequence[int] = ()


class Placement(NamedTuple):
    """Where the inputs lie. By default that is well aligned, between margins.

    Those named in `fenced` have a guard page after them, or before them if they lie `at_start`.
    The input `shortened` lacks its last byte. The output and the input in `same` are one buffer.
    `filler` is the value of the arguments beyond the convention's.
    """

    fenced: Collection[str] = ()
    alignment: int = ALIGNED
    at_start: bool = False
    shortened: str | None = None
    same: tuple[str, str] | None = None
    filler: int = 0


_LOOSE = Placement()


@dataclass(eq=False)
class Function:
    """A library's function under one convention. `origin` tells it from others of its name.

    The functions of one implementation have the same `host` and `stem`. `example` is a right
    answer that it gave, if any, and `alignment` what its inputs were found to need.
    """

    host: Host
    symbol: str
    origin: str
    role: str
    stem: str
    convention: Convention
    example: Returned | None = None
    alignment: int = 1

    @property
    def name(self) -> str:
        """What a report calls it."""
        return source_name(self.symbol) + self.origin

    def __str__(self) -> str:
        arguments, success = ", ".join(self.convention.arguments), self.convention.success.value
        needs = f", and crashes unless its inputs are aligned to {self.alignment} bytes"
        signature = f"{source_name(self.symbol)}({arguments}){self.origin}"
        return f"{signature} returns {success}{needs * (self.alignment > 1)}"

    def _arguments(self, call: Call, placement: Placement) -> list[Argument]:
        names = self.convention.arguments
        inputs = {"ctx": b"", **call.inputs}
        if "coins" in names:
            inputs["coins"] = random.Random(call.seed).randbytes(_COINS_BYTES)
        target, source = placement.same or ("", "")

        def argument(name: str) -> Argument:
            if name == source:
                return target
            if name in call.outputs:
                return Buffer(
                    name, inputs[source].hex() if name == target else "", call.outputs[name]
                )
            if name in inputs:
                data = inputs[name][:-1] if name == placement.shortened else inputs[name]
                where = placement.alignment, placement.at_start, name in placement.fenced
                return Buffer(name, data.hex(), None, *where)
            measured = name.removesuffix("len")
            return len(inputs[measured]) if measured in inputs else Buffer(name, "", _LENGTH_BYTES)

        return [*map(argument, names), *[placement.filler] * (_WORDS - len(names))]

    def _read(self, reply: dict[str, Any]) -> Returned:
        raw = {name: bytes.fromhex(data) for name, data in reply.pop("outputs").items()}
        lengths = {
            name.removesuffix("len"): int.from_bytes(data, sys.byteorder)
            for name, data in raw.items()
            if name.endswith("len")
        }
        outputs = {k: x[: lengths.get(k)] for k, x in raw.items() if not k.endswith("len")}
        succeeded = self.convention.success.holds(reply["status"])
        return Returned(succeeded, outputs=outputs, lengths=lengths, **reply)

    def send(self, call: Call, placement: Placement = _LOOSE) -> Returned:
        """Make one call. It raises `IncidentError` for a crash or a hang."""
        arguments = self._arguments(call, placement)
        return self._read(self.host.call(self.symbol, arguments, call.seed, call.chosen))

    def attempt(self, call: Call, placement: Placement = _LOOSE) -> Returned | None:
        """Do the same, but return None for those."""
        with suppress(IncidentError):
            return self.send(call, placement)
        return None

    def race(self, calls: Sequence[Call]) -> list[list[Returned]]:
        """Repeat each call in a thread of its own, and return the different answers to each."""
        threads = [self._arguments(call, _LOOSE) for call in calls]
        return [[*map(self._read, results)] for results in self.host.race(self.symbol, threads)]

    def guarded(self, call: Call, at_start: bool = False) -> Returned:
        """Make a call with a guard page after each input, or before it.

        Any access outside a buffer is an `IncidentError` that names the buffer. To tell that from
        another crash, or from a need of alignment, the call is repeated with the inputs elsewhere.
        """
        names = [name for name in self.convention.arguments if name in call.inputs]
        placement = Placement(names, self.alignment, at_start)
        try:
            returned = self.send(call, placement)
        except IncidentError as incident:
            if incident.kind != CRASHED or not names:
                raise
            if not self.attempt(call, placement._replace(fenced=())):
                if at_start or not self._realign(call):
                    raise
                return self.guarded(call)
            for name in names:
                if not self.attempt(call, placement._replace(fenced=[name])):
                    where = "before the start" if at_start else "past the end"
                    what = f"{name}, which has {len(call.inputs[name])} bytes"
                    text = f"overrun: it read or wrote {where} of {what}, and {incident.text}"
                    raise IncidentError(CRASHED, text) from None
            raise
        if returned.damage:
            raise IncidentError(CRASHED, returned.damage)
        return returned

    def _realign(self, call: Call) -> bool:
        """Take the least alignment that ends a crash, and tell whether there is one."""
        lengths = [len(data) for data in call.inputs.values()]
        moves = [n for n in _ALIGNMENTS if n > self.alignment and any(k % n for k in lengths)]
        if not moves or not self.attempt(call):
            return False
        working = (n for n in moves if self.attempt(call, Placement(alignment=n)))
        self.alignment = next(working, self.alignment)
        return self.alignment in moves
