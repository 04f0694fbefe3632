"""One module for each kind of file that `verify` reads. Each has

- `DESCRIPTION`, a few words for messages;
- `recognises(head)`, which tells from the start of the text whether the file is of its kind;
- `read(text, parameters)`, which returns a `Reading`. `parameters` is the user's `--set` or None.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from isokat.kat.census import Identity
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
    identity: Callable[[Any], Identity]
    number_name: str
    first_number: int = 0
    usual_total: int | None = None
    chunk: int = 64
