"""`isokat verify` as a function: tell a file's kind from its content, and recompute it."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import IO, Any

from isokat.base.errors import InputError, IsokatError
from isokat.base.files import PathLike, open_text
from isokat.base.plugins import family_parts, plugins
from isokat.base.progress import Progress, silent
from isokat.base.tables import Table, Tabular
from isokat.kat.census import Census, is_toy
from isokat.kat.compare import Difference
from isokat.kat.readers import Finding, Reader, Reading
from isokat.kat.table import scheme_for
from isokat.kat.wire import Json
from isokat.kat.workers import Workers, chunks
from isokat.parameters import ParameterSet, built_in_sets, lookup
from isokat.parameters.registry import SetLike

_HEAD_LENGTH = 2**18
_SHOWN = 5


@dataclass(frozen=True, repr=False)
class Verification(Tabular):
    """What `verify` found in one file. It is true if every record is right.

    `notes` tell of gaps, repeats and a short file.
    """

    path: str
    format: str
    set: str
    confirmed: Mapping[str, int]
    wrong: Sequence[Finding]
    notes: Sequence[str] = ()

    @property
    def checked(self) -> int:
        """The number of records."""
        return sum(self.confirmed.values()) + len(self.wrong)

    @property
    def passed(self) -> bool:
        """Whether every record is right."""
        return not self.wrong

    def __bool__(self) -> bool:
        return self.passed

    def tables(self) -> Sequence[Table]:
        notes = [
            line
            for finding in self.wrong[:_SHOWN]
            for difference in finding.differences
            for line in (
                f"WRONG {finding.case}: {difference.field}",
                *(f"  {line}" for line in difference.lines()),
            )
        ]
        if len(self.wrong) > _SHOWN:
            notes.append(f"... and {len(self.wrong) - _SHOWN} more; --json lists them all.")
        notes += self.notes
        if self.passed:
            notes.append(f"PASS: all {self.checked} records confirmed")
        else:
            notes.append(f"FAIL: {len(self.wrong)} of {self.checked} records wrong")
        rows = [(number, kind) for kind, number in self.confirmed.items()]
        return [
            Table(f"{self.path}: {self.format}, {self.set}", ("confirmed", "kind"), rows, notes)
        ]

    def to_json(self) -> Json:
        """Return the report that `--json` prints."""
        wrong = [
            {"case": finding.case, "differences": [d._asdict() for d in finding.differences]}
            for finding in self.wrong
        ]
        return {
            "file": self.path,
            "format": self.format,
            "set": self.set,
            "passed": self.passed,
            "checked": self.checked,
            "confirmed": dict(self.confirmed),
            "wrong": wrong,
            "notes": list(self.notes),
        }


def _reader_for(text: IO[str]) -> Reader:
    head = text.read(_HEAD_LENGTH)
    text.seek(0)
    if not head.strip():
        raise InputError("the file is empty")
    readers: list[Reader] = [
        *chain(*family_parts("readers").values()),
        *plugins("isokat.kat.readers"),
    ]
    for reader in readers:
        if reader.recognises(head):
            return reader
    known = "; ".join(reader.DESCRIPTION for reader in readers)
    raise InputError(f"the file is truncated or of no known format ({known})")


def _judge_chunk(
    judge: Callable[[Any, Sequence[Any]], Sequence[Finding]],
    parameters: ParameterSet,
    backend: str,
    records: Sequence[Any],
) -> Sequence[Finding]:
    return judge(scheme_for(parameters, backend), records)


def verify(
    path: PathLike,
    parameters: SetLike | None = None,
    *,
    backend: str = "native",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Verification:
    """Recompute every record of a file. One that cannot be read, or has no records, is an error."""
    named = None if parameters is None else lookup(parameters)
    workers = workers or Workers()
    workers.require_backend(backend)
    with open_text(path) as text:
        try:
            reader = _reader_for(text)
            reading = reader.read(text, named)
            with closing(Census(reading.number_name)) as census:
                confirmed, wrong = _judge_all(reading, census, backend, workers, progress)
        except IsokatError as error:
            raise type(error)(f"{path}: {error}") from None
    if not confirmed and not wrong:
        raise InputError(f"{path}: the file holds no records, so nothing was checked")
    notes = [*reading.notes, *census.notes(reading.first_number, reading.usual_total)]
    name = reading.parameters.name
    return Verification(str(path), reader.DESCRIPTION, name, confirmed, wrong, notes)


def _judge_all(
    reading: Reading, census: Census, backend: str, workers: Workers, progress: Progress
) -> tuple[Counter[str], list[Finding]]:
    confirmed: Counter[str] = Counter()
    wrong: list[Finding] = []
    repeats: deque[list[Difference]] = deque()

    def counted() -> Iterator[Any]:
        for record in reading.records:
            repeats.append(census.add(reading.identity(record)))
            yield record

    judge = partial(_judge_chunk, reading.judge, reading.parameters, backend)
    for findings in workers.map(judge, chunks(counted(), reading.chunk)):
        for finding in findings:
            differences = [*finding.differences, *repeats.popleft()]
            if not repeats and census.total == reading.total:  # the last record
                differences += _too_few_inputs(reading.parameters, census)
            if differences:
                wrong.append(replace(finding, differences=differences))
            else:
                confirmed[finding.kind] += 1
        progress(confirmed.total() + len(wrong), reading.total)
    return confirmed, wrong


def _too_few_inputs(parameters: ParameterSet, census: Census) -> list[Difference]:
    """Fail the last record of a file that is one input over and over, or mostly repeats."""
    distinct = census.total - census.repeated_contents
    is_large = parameters in built_in_sets() and not is_toy(parameters)
    if distinct == 1 < census.total or (is_large and 2 * distinct < census.total):
        return [Difference("input", "a new one", f"only {distinct} in {census.total} records")]
    return []
