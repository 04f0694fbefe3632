"""One module or package a family, named after it.

Each has `checks(parameters, options)`, which returns a list of functions without arguments. Each
of those returns some `Check`s; progress is counted in functions. A family may also have

- `notes(parameters)`, sentences for the report of a set that passed;
- `curve_checks(parameters, curve, options)`, like `checks`, for a user's text or object;
- `certificate(parameters, curve)`, a PARI/GP script, where None stands for the start curve.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from isokat.checks.results import Check

Step = Callable[[], Iterable[Check]]


@dataclass(frozen=True)
class Options:
    """`slow` asks for checks that recompute a stored figure, and may take minutes."""

    backend: str = "native"
    slow: bool = False
