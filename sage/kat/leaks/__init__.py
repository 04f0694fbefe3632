"""Finding branches that depend on a secret, in a built library.

The exports load on first use, because each family imports this package for its `classes`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from isokat.kat.leaks.running import find_leaks

__all__ = ["find_leaks"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.running"), name)
