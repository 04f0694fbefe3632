"""Searches for new parameter sets."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from isokat.base.errors import InputError, LimitError, brief, unknown
from isokat.base.integers import as_integer
from isokat.base.plugins import family_parts
from isokat.base.progress import Progress, silent
from isokat.parameters.definition import Definition, ParameterSet


class Option(NamedTuple):
    """A keyword of a search. `kind` is `bool` for a switch, `int`, or `list` for integers."""

    name: str
    kind: type
    help: str


class Search(NamedTuple):
    """`find(bits, name, progress, **options)` returns a set whose p has that many bits.

    `sizes` are the bits that it takes, and `smallest` names the least prime of the family.
    """

    find: Callable[..., ParameterSet]
    options: Sequence[Option]
    help: str
    sizes: range
    smallest: str


def search(
    family: str, bits: int, *, name: str | None = None, progress: Progress = silent, **options: Any
) -> ParameterSet:
    """Find a parameter set of a family whose prime has `bits` bits. The result is reproducible.

    >>> search("csidh", 16).primes
    (3, 5, 7, 79)
    """
    searches: dict[str, Search] = family_parts("search")
    if (own := searches.get(key := str(family).lower())) is None:
        raise unknown("family with a search", family, searches)
    known = [option.name for option in own.options]
    for keyword in options:
        if keyword not in known:
            raise unknown("search option", keyword, known)
    if (bits := as_integer(bits, "bits")) > own.sizes[-1]:
        raise LimitError(f"bits is {brief(bits)}, and the limit is {own.sizes[-1]}")
    if bits < own.sizes[0]:
        raise InputError(f"bits must be at least {own.sizes[0]}: the smallest {own.smallest}")
    name = Definition({"name": f"custom-{key}-{bits}" if name is None else name}).name()
    return own.find(bits, name, progress, **options)
