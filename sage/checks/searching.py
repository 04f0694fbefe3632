"""Searches for new parameter sets."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from isokat.base.errors import unknown
from isokat.base.integers import as_integer
from isokat.base.plugins import family_parts
from isokat.base.progress import Progress, silent
from isokat.parameters.definition import ParameterSet


class Option(NamedTuple):
    """A keyword of a search. `kind` is `bool` for a switch, `int`, or `list` for integers."""

    name: str
    kind: type
    help: str


class Search(NamedTuple):
    """`find(bits, *, name, progress, **options)` returns a set whose p has that many bits."""

    find: Callable[..., ParameterSet]
    options: Sequence[Option]
    help: str


def search(
    family: str, bits: int, *, name: str | None = None, progress: Progress = silent, **options: Any
) -> ParameterSet:
    """Find a parameter set of a family whose prime has `bits` bits. The result is reproducible.

    >>> search("csidh", 16).primes
    (3, 5, 7, 79)
    """
    searches: dict[str, Search] = family_parts("search")
    if (own := searches.get(str(family).lower())) is None:
        raise unknown("family with a search", family, searches)
    known = [option.name for option in own.options]
    for keyword in options:
        if keyword not in known:
            raise unknown("search option", keyword, known)
    return own.find(as_integer(bits, "bits"), name=name, progress=progress, **options)
