"""Measuring what a call allocates."""

import gc
import tracemalloc


def peak(function, *arguments, **options):
    """Return the most bytes that Python holds during a call, above those it held before."""
    gc.collect()
    tracemalloc.start()
    try:
        assert function(*arguments, **options) is not None
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
