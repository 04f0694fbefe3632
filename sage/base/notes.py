"""The one way in which inner values leave a computation, to be traced or counted.

A function takes the keyword `note`, and calls it on a line of its own, once the value is there.
"""

from collections.abc import Callable
from typing import Any

Note = Callable[[str, Any], object]
"""Is given each value with its name. A loop gives the same name again."""


def unnoted(name: str, value: Any) -> None:
    """Keep no trace."""
