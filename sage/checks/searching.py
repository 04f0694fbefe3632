"""Searches for new parameter sets: one module a family, named after it.

Each has `search(bits, *, name=None, progress=silent, ...)`, which returns a validated set whose p
has exactly that many bits, and `OPTIONS`, its further keywords as `isokat search` offers them. Its
docstring is its help. All are imported at each start of the command, so none may load Sage then.
"""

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


def search(
    family: str, bits: int, *, name: str | None = None, progress: Progress = silent, **options: Any
) -> ParameterSet:
    """Find a parameter set of a family whose prime has `bits` bits. The result is reproducible.

    >>> search("csidh", 16).primes
    (3, 5, 7, 79)
    """
    modules = family_parts("search")
    if (module := modules.get(str(family).lower())) is None:
        raise unknown("family with a search", family, modules)
    known = [option.name for option in module.OPTIONS]
    for keyword in options:
        if keyword not in known:
            raise unknown("search option", keyword, known)
    found: ParameterSet = module.search(
        as_integer(bits, "bits"), name=name, progress=progress, **options
    )
    return found
