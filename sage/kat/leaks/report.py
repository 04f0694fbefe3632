"""What `leaks` found, as text, JSON and JUnit XML."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import NamedTuple
from xml.etree import ElementTree

from isokat.kat.wire import Json

VERSION = 1

FALSE_ALARM = 1e-6
"""The most that the chances of all of a run's confirmations add up to."""

NOT_COVERED = (
    "secret addresses, as in a table look-up",
    "instructions whose time varies, such as division",
    "code in general-purpose libraries such as GMP",
    "leaks at rare keys, or too faint for this number of calls",
    "a change of order with equal counts",
    "branches on values that the library randomises",
    "power and speculation",
)

_RESULTS = ("NONE FOUND", "LEAK", "INCOMPLETE")
_SHOWN = 5
_WIDTH = 4000


def _plain(text: str) -> str:
    """Keep a library's names and messages on one line, and free of control characters."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:_WIDTH])


def _spread(counts: Sequence[int]) -> str:
    low, high = min(counts, default=0), max(counts, default=0)
    if low == high:
        return f"{low} in each of {len(counts)} calls"
    return f"{low} to {high} in {len(counts)} calls, mean {fmean(counts):.1f}"


@dataclass(frozen=True)
class Leak:
    """A branch that depends on a secret, met in the library's function `entry`.

    `classes` names two secrets, `inputs` has a call with each, in hex, and `counts` has what was
    `counted` in each of their fresh calls. Where that tells more, `shares` has each count as a part
    of the times that the branch was reached. It is `degenerate` if it was seen only at a key that
    no honest user draws, and `joint` if it only weighs most among counts that differ together.
    """

    op: str
    entry: str
    function: str
    caller: str | None
    library: str
    address: str
    symbol: str | None
    file: str | None
    line: int | None
    inlined_at: Sequence[str]
    degenerate: bool
    joint: bool
    counted: str
    public: str
    classes: Sequence[str]
    inputs: Sequence[Mapping[str, str]]
    counts: Sequence[Sequence[int]]
    shares: Sequence[Sequence[float]] | None
    rerun: str

    @property
    def place(self) -> str:
        """The function, with its line or else its address."""
        called = f", within {self.caller}" if self.caller else ""
        address = f"{self.symbol or self.address} of {self.library}"
        return f"{self.function}{called}, at {f'{self.file}:{self.line}' if self.file else address}"

    def _lines(self, with_inputs: bool) -> Iterator[str]:
        yield f"{self.op}: {self.place}"
        yield from (f"  Inlined at {place}" for place in self.inlined_at)
        if self.joint:
            yield "  Several counts differ together, and this one weighs most."
        yield f"  {self.counted.capitalize()}, on {self.public}:"
        for side, (name, inputs) in enumerate(zip(self.classes, self.inputs, strict=True)):
            share = f", or {fmean(self.shares[side]):.3%} of its runs" if self.shares else ""
            yield f"    with {name}: {_spread(self.counts[side])}{share}"
            yield from (f"      {k} = {data}" for k, data in inputs.items() if with_inputs)
        if with_inputs:
            yield f"  Again: {self.rerun}"


class Examined(NamedTuple):
    """A function that had so many counted calls. If it `is_steady`, one secret gave one count."""

    op: str
    function: str
    calls: int
    branches: int
    is_steady: bool


@dataclass(frozen=True, repr=False)
class LeakReport:
    """`leaks` has the likeliest cause first, and `unshown` says what could not be run or counted.

    The report is true if the verdict is NONE FOUND.
    """

    set: str
    library: str
    seed: str
    false_alarm: float
    examined: Sequence[Examined] = ()
    leaks: Sequence[Leak] = ()
    unshown: Sequence[str] = ()
    notes: Sequence[str] = ()

    @property
    def status(self) -> int:
        """The command's exit status."""
        return 1 if self.leaks else 2 if self.unshown else 0

    @property
    def result(self) -> str:
        """NONE FOUND, LEAK or INCOMPLETE."""
        return _RESULTS[self.status]

    def __bool__(self) -> bool:
        return not self.status

    def _verdict(self) -> str:
        if self.leaks:
            only = ", but only at a degenerate key" * all(x.degenerate for x in self.leaks)
            chance = f"The chance of a false alarm is at most {self.false_alarm:g}."
            return f"LEAK: a branch depends on a secret{only}. {chance}"
        if self.unshown:
            return "INCOMPLETE: an operation could not be run or counted."
        return "NONE FOUND: no branch was seen to depend on a secret."

    def _lines(self) -> Iterator[str]:
        yield f"{self.set}: {self.library}, with the seed {self.seed}"
        for op, function, calls, branches, is_steady in self.examined:
            kind = "fixed by the input" if is_steady else "random"
            yield f"  {op}: {function}, {calls} calls, {branches} branches, with counts {kind}"
        yield from self.notes
        for heading, is_degenerate in (
            ("Branches that depend on a secret, the likeliest cause first:", False),
            ("Seen only at a degenerate key:", True),
        ):
            leaks = [leak for leak in self.leaks if leak.degenerate == is_degenerate]
            yield from ("", heading) if leaks else ()
            for k, leak in enumerate(leaks[:_SHOWN]):
                is_new = all(leak.inputs != earlier.inputs for earlier in leaks[:k])
                yield from (f"  {line}" for line in leak._lines(with_inputs=is_new))
            if leaks[_SHOWN:]:
                yield f"  --json lists {len(leaks) - _SHOWN} more, which may follow from these."
        yield ""
        yield from (f"Not shown: {why}." for why in self.unshown)
        yield self._verdict()
        yield f"No verdict here means constant time. Not covered: {'; '.join(NOT_COVERED)}."

    def __repr__(self) -> str:
        return "\n".join(map(_plain, self._lines()))

    def to_json(self) -> Json:
        """Return all of it."""
        return {
            "version": VERSION,
            "set": self.set,
            "library": self.library,
            "result": self.result,
            "seed": self.seed,
            "false_alarm": self.false_alarm,
            "functions": [x._asdict() for x in self.examined],
            "leaks": [*map(asdict, self.leaks)],
            "unshown": [*self.unshown],
            "notes": [*self.notes],
            "not_covered": [*NOT_COVERED],
        }

    def to_junit(self) -> str:
        """Return JUnit XML: a test for each function, and one for what was not shown."""
        suite = ElementTree.Element("testsuite", name=_plain(f"isokat leaks {self.set}"))
        for op, function, *_ in self.examined:
            names = {"classname": _plain(f"{self.set}.{op}"), "name": _plain(function)}
            test = ElementTree.SubElement(suite, "testcase", names)
            if leaks := [leak for leak in self.leaks if leak.entry == function]:
                failure = ElementTree.SubElement(test, "failure", message=_plain(leaks[0].place))
                failure.text = "\n".join(map(_plain, leaks[0]._lines(with_inputs=True)))
        test = ElementTree.SubElement(suite, "testcase", classname=_plain(self.set), name="verdict")
        if self.unshown:
            ElementTree.SubElement(test, "error", message=_plain("; ".join(self.unshown)))
        ElementTree.SubElement(suite, "system-out").text = repr(self)
        for attribute, tag in ("tests", "."), ("failures", "failure"), ("errors", "error"):
            suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
        root = ElementTree.Element("testsuites", dict(suite.attrib))
        root.append(suite)
        ElementTree.indent(root)
        return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
