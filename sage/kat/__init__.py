"""Known-answer tests: generating vectors, verifying files, and other projects' encodings.

The exports load on first use, because pytest imports our plugin at each of its starts.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from isokat.kat.encoding import encoding_for, encodings_of
    from isokat.kat.format import stored_vectors
    from isokat.kat.generation import generate
    from isokat.kat.identification import identify
    from isokat.kat.verification import Verification, verify
    from isokat.kat.workers import Workers

__all__ = [
    "Verification",
    "Workers",
    "encoding_for",
    "encodings_of",
    "generate",
    "identify",
    "stored_vectors",
    "verify",
]

_HOMES = (
    "workers",
    "encoding",
    "format",
    "generation",
    "verification",
    "identification",
)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
