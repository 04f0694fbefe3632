"""Finding keys and secrets that begin or end with a zero byte, as one in 256 does.

A family's `zero_bytes.json` holds where each search of a built-in set ends, which only saves the
time of searching. `scripts/zero_bytes.py` writes it.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from importlib.resources import files
from itertools import chain
from typing import Any, TypeVar

from isokat.base.randomness import Stream
from isokat.kat.flags import Bug, Flag
from isokat.kat.table import Case, Group, Scheme
from isokat.parameters import ParameterSet, built_in_sets

FLAG = "ZeroByte"
MEANING = Flag(
    Bug.ENCODING,
    "A value begins or ends with a zero byte, which code must neither strip nor stop at.",
)

_TOY_BITS = 32
_MAX_SEARCHED_BITS = 1024
_MAX_TRIES = 4096

T = TypeVar("T")


@cache
def stored_searches() -> Mapping[str, list[int]]:
    """Return the numbers of the successful candidates, by set and label."""
    paths = (folder / "zero_bytes.json" for folder in files("isokat.families").iterdir())
    stored = (json.loads(path.read_text()) for path in paths if path.is_file())
    return {title: numbers for searches in stored for title, numbers in searches.items()}


def has_zero_byte_cases(parameters: ParameterSet) -> bool:
    """Toy sets meet zero bytes anyway, and for a user's largest sets the search is too slow."""
    bits = parameters.p.bit_length()
    return bits > _TOY_BITS and (bits <= _MAX_SEARCHED_BITS or parameters in built_in_sets())


def zero_byte_groups(
    scheme: Scheme, ops: str, comment: str, cases: Callable[[Any, str, Stream], Iterable[Case]]
) -> list[Group]:
    """Return a group of `cases(scheme, op, stream)` for each of the ops, if the set has any."""
    wanted = ops.split() if has_zero_byte_cases(scheme.parameters) else ()
    return [Group(op, comment, partial(cases, scheme, op)) for op in wanted]


def search(
    title: str, candidate: Callable[[Stream], tuple[Mapping[str, bytes], T]]
) -> Iterator[tuple[int, str, T]]:
    """Yield the number, a comment and the result of each candidate that shows a new zero.

    A candidate gives byte strings by name. Each must begin with a zero once, and end with one once.
    """
    found: set[str] = set()
    for number in chain(stored_searches().get(title, ()), range(_MAX_TRIES)):
        strings, result = candidate(Stream("zero bytes", title, number))
        zeros = {
            f"{name} {where} with 00": data[index] == 0
            for name, data in strings.items()
            for where, index in (("begins", 0), ("ends", -1))
        }
        if new := [name for name, is_zero in zeros.items() if is_zero and name not in found]:
            found.update(new)
            yield number, ", ".join(new), result
        if len(found) == len(zeros):
            return


def with_zero_bytes(
    parameters: ParameterSet,
    label: str,
    candidate: Callable[[Stream], tuple[Mapping[str, bytes], T]],
) -> list[tuple[str, T]]:
    """Return the comments and results of `search`. They do not depend on a file's seed."""
    return [
        (comment, result) for _, comment, result in search(f"{parameters.name}: {label}", candidate)
    ]
