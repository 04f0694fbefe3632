"""One module for each family that has NIST `.rsp` files, named after it, with its `KEM`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from isokat.base.plugins import family_part
from isokat.kat.readers import Finding
from isokat.parameters import ParameterSet

NIST_COUNT = 100

FIELDS = ("pk", "sk", "ct", "ss")

Fields = Mapping[str, bytes]


class Record(NamedTuple):
    """A record as a file has it. It has all of `FIELDS`, but their lengths may be wrong."""

    name: str
    seed: bytes | None
    fields: Fields
    number: int | None = None


@dataclass(frozen=True)
class Kem:
    """A family's files. `title` and `lengths` take a set; the others take its scheme first.

    `build(scheme, seeds)` returns the fields for each 48-byte seed, and is None if the family's
    files can only be read. `judge(scheme, records)` returns a finding for each record.
    `older_version(parameters, lengths)` names the version that has other lengths, if one does.
    """

    title: Callable[[Any], str]
    newline: str
    lengths: Callable[[Any], Mapping[str, int]]
    build: Callable[[Any, Sequence[bytes]], Sequence[Fields]] | None
    judge: Callable[[Any, Sequence[Record]], Sequence[Finding]]
    older_version: Callable[[Any, Mapping[str, int]], str | None]


def kem_of(parameters: ParameterSet) -> Kem | None:
    """Return the description for a set's family, if it has one."""
    module = family_part(parameters.family, "rsp")
    kem: Kem | None = module and module.KEM
    return kem
