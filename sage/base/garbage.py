"""Keeping Python's cycle collector off our helper threads.

It runs on whichever thread happens to allocate. PARI's memory belongs to the main thread, so a
collection elsewhere that frees one of Sage's elements makes Sage crash later.
"""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_FULL_COLLECTIONS = 10


@contextmanager
def collected_on_this_thread() -> Iterator[Callable[[], None]]:
    """Pause automatic collection while threads run, and give a function that collects here."""
    if not gc.isenabled():
        yield lambda: None
        return
    last_full = time.monotonic()

    def collect() -> None:
        nonlocal last_full
        if time.monotonic() - last_full > _SECONDS_BETWEEN_FULL_COLLECTIONS:
            gc.collect()
            last_full = time.monotonic()
        else:
            gc.collect(1)

    gc.disable()
    try:
        yield collect
    finally:
        gc.enable()
