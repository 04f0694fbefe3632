"""What a family says of its NIST known-answer files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from isokat.base.plugins import family_part
from isokat.kat.readers import Finding
from isokat.parameters import ParameterSet

NIST_COUNT = 100
NIST_EMPTY = b"\0"
"""What NIST's program writes for a field of no bytes. The stated length, 0, tells it apart."""

Fields = Mapping[str, bytes]


class Record(NamedTuple):
    """A record as a file has it. It has all of the format's fields, of any length.

    `stated_lengths` has what its decimal fields say of those lengths.
    """

    name: str
    seed: bytes | None
    fields: Fields
    number: int | None = None
    stated_lengths: Mapping[str, int] = {}


@dataclass(frozen=True)
class RspWriter:
    """`build(scheme, seeds)` returns the fields for each 48-byte seed. The others take the set.

    With `message_bytes`, record n draws n + 1 times as many after its seed, and `build` is given
    the messages too. `holds` tells which of the family's sets have a file.
    """

    file_name: Callable[[Any], str]
    title: Callable[[Any], str]
    newline: str
    build: Callable[..., Sequence[Fields]]
    message_bytes: int = 0
    holds: Callable[[Any], bool] = lambda parameters: True


@dataclass(frozen=True)
class RspFormat:
    """The hex `fields` of a record, after `count` and `seed`, and how to check them.

    `lengths(parameters)` has those lengths that a set fixes, and `sizes` the decimal fields, each
    with the field whose length it states. `judge(scheme, records)` gives a finding for each record.
    `older_version(parameters, lengths)` names the version that has other lengths, if one does.
    A family without a `writer` has its files only read.
    """

    fields: Sequence[str]
    lengths: Callable[[Any], Mapping[str, int]]
    judge: Callable[[Any, Sequence[Record]], Sequence[Finding]]
    older_version: Callable[[Any, Mapping[str, int]], str | None]
    writer: RspWriter | None
    sizes: Mapping[str, str] = field(default_factory=dict)

    def lines(self, record: Fields) -> Iterator[str]:
        """Yield a record's lines as NIST's program writes them, each size before its field."""
        for key, value in record.items():
            yield from (f"{size} = {len(value)}" for size, of in self.sizes.items() if of == key)
            yield f"{key} = {(value or NIST_EMPTY).hex().upper()}"


def rsp_format_of(parameters: ParameterSet) -> RspFormat | None:
    """Return the format of a set's family, if it has one."""
    found: RspFormat | None = family_part(parameters.family, "rsp")
    return found
