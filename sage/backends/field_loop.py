"""One native field operation in a loop, so that it can be timed without Python's overhead."""

from collections.abc import Callable

from isokat.native import core


def field_loop(p: int) -> Callable[[str, int, int], int]:
    """Return `run(operation, x, times)`, which starts at r = x and returns the last r.

    The operations are "add" (r + x), "subtract" (r - x), "multiply" (r x), "square" (r^2) and
    "root" (r^((p + 1) / 4)).

    >>> field_loop(419)("multiply", 2, 7)
    256
    """
    return core.FieldLoop(p).run
