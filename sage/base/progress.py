"""How library code reports progress: it calls back, and the caller decides what to show."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the work done so far and the total."""


def silent(done: int, total: int) -> None:
    """Show nothing."""
