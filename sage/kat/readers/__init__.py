"""One module for each kind of file that `verify` reads. A family may bring further ones."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Any, Protocol

from isokat.kat.census import Fingerprint
from isokat.kat.compare import Difference
from isokat.parameters import ParameterSet


@dataclass(frozen=True)
class Finding:
    """The verdict on one record: right if it has no differences.

    `case` names the record as the file does. Right records are counted by `kind`.
    """

    case: str
    kind: str
    differences: Sequence[Difference] = ()


@dataclass(frozen=True)
class Reading:
    """A file's set, its number of records, the records as a stream, and how to judge them.

    `judge(scheme, records)` returns a finding for each of up to `chunk` records. It runs in worker
    processes, so it and the records must be picklable.

    `identity(record)` is what must not recur. Records are numbered under `number_name`, from
    `first_number`, and a whole file has `usual_total` of them.
    """

    parameters: ParameterSet
    total: int
    records: Iterable[Any]
    judge: Callable[[Any, Sequence[Any]], Sequence[Finding]]
    identity: Callable[[Any], Fingerprint]
    number_name: str
    first_number: int = 0
    usual_total: int | None = None
    chunk: int = 64
    notes: Sequence[str] = ()


class Reader(Protocol):
    """A module that reads one kind of file. `DESCRIPTION` names the kind in messages."""

    DESCRIPTION: str

    def recognises(self, head: str) -> bool:
        """Tell from the start of the text whether the file is of this kind."""

    def read(self, text: IO[str], parameters: ParameterSet | None) -> Reading:
        """Open the file. `parameters` is the user's `--set`."""
