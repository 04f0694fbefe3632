"""Whether a file's records are distinct, and whether any are missing."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from typing import NamedTuple

from isokat.kat.compare import Difference
from isokat.parameters import ParameterSet

_TOY_BITS = 64


def is_toy(parameters: ParameterSet) -> bool:
    """Tell whether a set is so small that random records coincide by chance."""
    return parameters.p.bit_length() <= _TOY_BITS


class Fingerprint(NamedTuple):
    """What sets a record apart: its `number`, if it has one, and other values by name.

    Its content is only what is checked, in one spelling, or copies could pass for new records.
    """

    number: int | None
    unique: Mapping[str, object] = {}
    content: object = None
    """Inputs that may recur, but not in most of the file."""


class Census:
    """Remembers a short digest of each record's identity."""

    def __init__(self, number_name: str) -> None:
        self._number_name = number_name
        self._seen = sqlite3.connect(":memory:")
        self._seen.execute("CREATE TABLE seen (digest BLOB PRIMARY KEY) WITHOUT ROWID")
        self.total = self.repeated_contents = 0
        self._numbers, self._ends = 0, (0, 0)

    def close(self) -> None:
        self._seen.close()

    def _is_new(self, *value: object) -> bool:
        text = json.dumps(value, sort_keys=True, default=str)
        digest = blake2b(text.encode(), digest_size=12).digest()
        return self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [digest]).rowcount == 1

    def add(self, identity: Fingerprint) -> list[Difference]:
        """Count a record, and return what it shares with an earlier one and must not."""
        number, unique, content = identity
        self.total += 1
        self.repeated_contents += content is not None and not self._is_new(None, content)
        repeated = [name for name, value in unique.items() if not self._is_new(name, value)][:1]
        if number is not None and not self._is_new(self._number_name, number):
            repeated.insert(0, self._number_name)
        elif number is not None:
            low, high = self._ends if self._numbers else (number, number)
            self._numbers, self._ends = self._numbers + 1, (min(low, number), max(high, number))
        return [
            Difference(name, "one of its own", "that of an earlier record") for name in repeated
        ]

    def notes(self, first_number: int, usual_total: int | None) -> Iterator[str]:
        """Say what is missing or recurs."""
        low, high = self._ends
        if self.total == usual_total:
            return  # a stored file skips some numbers, and repeats some cases
        if self._numbers and (missing := high - min(low, first_number) + 1 - self._numbers):
            yield f"Gaps: {missing} values of {self._number_name} below {high} are missing."
        if usual_total is not None and self.total < usual_total:
            yield f"A short file: {self.total} records, where the usual one has {usual_total}."
        if self.repeated_contents:
            yield f"Repeats: {self.repeated_contents} records have the input of an earlier one."
