"""How a computation tells its intermediate values, for a trace."""

from collections.abc import Callable
from typing import Any

Note = Callable[[str, Any], object]
"""Is given each value with its name."""


def unnoted(name: str, value: Any) -> None:
    """Keep no trace."""
