"""The source of a formula, to be read beside its paper."""

import inspect
import re
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from isokat.base.errors import InputError, brief

_EXAMPLES = re.compile(r'\n\n *>>> .*?(?=\n *""")', re.DOTALL)


@dataclass(frozen=True, repr=False)
class Listing:
    """Python code, which a notebook highlights."""

    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.code))])
        return f"{fence}python\n{self.code}\n{fence}"


def source(*functions: Any) -> Listing:
    """Return the code that these functions or classes run, without their docstrings' examples.

    >>> from isokat.curves.glv import nearest
    >>> source(nearest).code.splitlines()[-1]
    '    return (2 * numerator + denominator) // (2 * denominator)'
    """
    texts = []
    for function in functions:
        try:
            texts.append(_EXAMPLES.sub("", dedent(inspect.getsource(function))).rstrip())
        except (OSError, TypeError):
            raise InputError(f"{brief(function)} has no Python source to show") from None
    return Listing("\n\n\n".join(texts))
