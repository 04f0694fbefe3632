"""`isokat verify` as a function: tell a file's kind from its content, and recompute it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import IO, Any

from isokat.base.errors import InputError, IsokatError
from isokat.base.files import PathLike, open_text
from isokat.base.plugins import plugins
from isokat.base.progress import Progress, silent
from isokat.base.tables import Table, Tabular
from isokat.kat.readers import Finding
from isokat.kat.table import scheme_for
from isokat.kat.wire import Json
from isokat.kat.workers import Workers, chunks
from isokat.parameters import ParameterSet, lookup
from isokat.parameters.registry import SetLike

_HEAD_LENGTH = 2**18


@dataclass(frozen=True, repr=False)
class Verification(Tabular):
    """What `verify` found in one file. It is true if every record is right."""

    path: str
    format: str
    set: str
    confirmed: Mapping[str, int]
    wrong: Sequence[Finding]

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
            for finding in self.wrong
            for field, expected, found in finding.differences
            for line in (
                f"WRONG {finding.case}: {field}",
                f"  expected {expected}",
                f"  found    {found}",
            )
        ]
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
        }


def _reader_for(text: IO[str]) -> ModuleType:
    head = text.read(_HEAD_LENGTH)
    text.seek(0)
    if not head.strip():
        raise InputError("the file is empty")
    readers = plugins("isokat.kat.readers")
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
    confirmed: Counter[str] = Counter()
    wrong: list[Finding] = []
    with open_text(path) as text:
        try:
            reader = _reader_for(text)
            reading = reader.read(text, named)
            judge = partial(_judge_chunk, reading.judge, reading.parameters, backend)
            tasks = chunks(reading.records, reading.chunk)
            for findings in workers.map(judge, tasks):
                wrong += (finding for finding in findings if finding.differences)
                confirmed.update(finding.kind for finding in findings if not finding.differences)
                progress(confirmed.total() + len(wrong), reading.total)
        except IsokatError as error:
            raise type(error)(f"{path}: {error}") from None
    if not confirmed and not wrong:
        raise InputError(f"{path}: the file holds no records, so nothing was checked")
    return Verification(str(path), reader.DESCRIPTION, reading.parameters.name, confirmed, wrong)
