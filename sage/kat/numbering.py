"""The `tcId` of each stored case, which never changes.

A family's `numbers.json` holds the numbers of each group of each built-in set, as in "1-17,40".
A group may grow at its end, and `scripts/case_numbers.py` then records its new numbers.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from itertools import chain, count

from isokat.kat.format import Vector
from isokat.kat.wire import Json
from isokat.parameters import ParameterSet, built_in_sets

FILE = "numbers.json"
FIRST_RELEASE = "the cases of release 0.1.0"
"""A label for the cases that `grade` may expect in a file of requests from that release."""

CaseNumbers = Mapping[str, list[int]]
"""The numbers of a set's groups, by `group_label`."""


def group_label(group: Json) -> str:
    """Return the name under which a group's numbers are recorded."""
    return f"{group['op']}: {group['comment']}"


def read_ranges(text: str) -> list[int]:
    """Return the numbers in a list of ranges.

    >>> read_ranges("1-3,7")
    [1, 2, 3, 7]
    """
    ranges = (part.split("-") for part in text.split(","))
    return [n for ends in ranges for n in range(int(ends[0]), int(ends[-1]) + 1)]


def recorded_numbers(parameters: ParameterSet) -> CaseNumbers:
    """Return what is recorded for a set. A user's set has nothing."""
    path = files(f"isokat.families.{parameters.family}") / FILE
    if parameters not in built_in_sets() or not path.is_file():
        return {}
    groups = json.loads(path.read_text()).get(parameters.name, {})
    return {label: read_ranges(text) for label, text in groups.items()}


def numbered(vectors: Iterable[Vector], recorded: CaseNumbers, after: int = 0) -> Iterator[Vector]:
    """Give each case the next number of its group, or else one above all of those and `after`."""
    new = count(max(chain([after], *recorded.values())) + 1)
    unused = {label: chain(numbers, new) for label, numbers in recorded.items()}
    for group, test in vectors:
        yield Vector(group, {"tcId": next(unused.get(group_label(group), new))} | test)
