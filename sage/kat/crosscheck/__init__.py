"""Checking another implementation against our vectors, and saying what is wrong with it.

The exports load on first use, because pytest imports this package for its plugin.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from isokat.kat.crosscheck.report import Report
    from isokat.kat.crosscheck.running import crosscheck

__all__ = ["Report", "crosscheck"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.running"), name)
