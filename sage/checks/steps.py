"""What a family gives `isokat check`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from isokat.checks.results import Check

CheckStep = Callable[[], Iterable[Check]]


@dataclass(frozen=True)
class Options:
    """`slow` asks for checks that recompute a stored figure, and may take minutes."""

    backend: str = "native"
    slow: bool = False


@dataclass(frozen=True)
class Checks:
    """Each member takes the set first. Progress is counted in steps.

    `notes` are sentences for the report of a set that passed. `of_curve` and `certificate` take a
    user's curve as text or as an object; for a certificate, None is the start curve.
    """

    of_set: Callable[[Any, Options], Sequence[CheckStep]]
    notes: Callable[[Any], Sequence[str]] | None = None
    of_curve: Callable[[Any, Any, Options], Sequence[CheckStep]] | None = None
    certificate: Callable[[Any, Any], str] | None = None
