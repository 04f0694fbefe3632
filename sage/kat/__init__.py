"""Known-answer tests: generating vectors, verifying files, and answering requests.

The exports load on first use, because pytest imports our plugin at each of its starts.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from isokat.kat.format import stored_vectors
    from isokat.kat.generation import generate
    from isokat.kat.verification import verify
    from isokat.kat.workers import Workers

__all__ = ["Workers", "generate", "stored_vectors", "verify"]


def __getattr__(name: str) -> Any:
    homes = {
        "Workers": "workers",
        "generate": "generation",
        "stored_vectors": "format",
        "verify": "verification",
    }
    if name not in homes:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{homes[name]}"), name)
