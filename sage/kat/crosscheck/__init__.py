"""Checking another implementation against our vectors, and saying what is wrong with it.

The exports load on first use, because pytest imports this package for its plugin.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from isokat.kat.crosscheck.grading import grade
    from isokat.kat.crosscheck.report import Report
    from isokat.kat.crosscheck.requests import write_requests
    from isokat.kat.crosscheck.running import crosscheck
    from isokat.kat.library.loading import Library

__all__ = ["Library", "Report", "crosscheck", "grade", "write_requests"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = {"grade": "grading", "write_requests": "requests"}.get(name, "running")
    return getattr(import_module(f"{__name__}.{home}"), name)
