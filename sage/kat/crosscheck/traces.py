"""Our intermediate values for a failing input, and the first at which a program's differ."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from isokat.base.errors import IsokatError
from isokat.base.integers import parse_integer
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.trials import Observation, incident_of
from isokat.kat.wire import Json

MAX_VALUES = 5000
_FIRST_SHOWN, _LAST_SHOWN = 30, 10


class Divergence(NamedTuple):
    """A named value as we have it and as the program has it."""

    name: str
    expected: Any
    found: Any


class TraceReport(NamedTuple):
    """`compared` counts the values that the program gave too."""

    values: Json
    compared: int = 0
    divergence: Divergence | None = None

    def lines(self) -> Iterator[str]:
        """Yield the ends of the trace, and the result of the comparison."""
        lines = [f"  {name} = {json.dumps(value)}" for name, value in self.values.items()]
        if (hidden := len(lines) - _FIRST_SHOWN - _LAST_SHOWN) > 1:
            lines[_FIRST_SHOWN:-_LAST_SHOWN] = [f"  ... and {hidden} more, which --json has"]
        yield from ("Our trace of it:", *lines)
        if self.divergence:
            yield f"The first value of its trace that differs is {self.divergence.name}:"
            yield f"  expected {json.dumps(self.divergence.expected)}"
            yield f"  found    {json.dumps(self.divergence.found, default=str)}"
        elif self.compared:
            yield f"The {self.compared} values that its trace shares with ours agree."


def _agree(ours: Any, theirs: Any) -> bool:
    """Integers may be written in any way that a reply allows, and bytes in either case."""
    if isinstance(ours, dict):
        is_mapping = isinstance(theirs, Mapping)
        return is_mapping and all(_agree(ours[k], x) for k, x in theirs.items() if k in ours)
    if isinstance(ours, list):
        is_alike = isinstance(theirs, list | tuple) and len(ours) == len(theirs)
        return is_alike and all(map(_agree, ours, theirs))
    if isinstance(ours, bool | None):
        return ours is theirs
    if isinstance(ours, str) and "0x" not in ours:
        return ours == (theirs.hex() if isinstance(theirs, bytes) else str(theirs).lower())
    with suppress(IsokatError):
        return parse_integer(ours, "a value") == parse_integer(theirs, "a value")
    return False


def trace_of_failure(session: Session, failure: Observation) -> TraceReport | None:
    """Return our trace, if the operation has one. A program that gave none is asked for its own."""
    trial, values = failure.trial, {}
    steps = session.rules.table.operation(trial.op).trace
    if steps is None or trial.plain is None:
        return None
    with suppress(IsokatError):
        for name, value in islice(steps(session.scheme, **trial.plain), MAX_VALUES):
            values[name] = value
    if not values:
        return None
    theirs = failure.reply.get("trace")
    if theirs is None and not incident_of(failure.reply):
        theirs = session.ask_for_trace(trial)
    theirs = {**(session.rules.exposed(trial, failure.reply) or {}), **(theirs or {})}
    shared = [Divergence(k, x, theirs[k]) for k, x in values.items() if k in theirs]
    first = next((each for each in shared if not _agree(each.expected, each.found)), None)
    return TraceReport(values, len(shared), first)
