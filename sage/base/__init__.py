"""Plain-Python groundwork for every layer. Its errors are public: each is a `ValueError`."""

from isokat.base.errors import (
    InputError,
    InvalidCurveError,
    InvalidKeyError,
    IsokatError,
    LimitError,
    RefusedError,
)

__all__ = [
    "InputError",
    "InvalidCurveError",
    "InvalidKeyError",
    "IsokatError",
    "LimitError",
    "RefusedError",
]
