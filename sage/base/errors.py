"""The errors that bad input raises. All are subclasses of `ValueError` and name their cause."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, TypeVar

T = TypeVar("T")


class IsokatError(ValueError):
    """Any error that isokat raises on purpose."""


class InputError(IsokatError):
    """The call or the input could not be understood. `serve` answers with `error`."""


class UnnamedRootError(InputError):
    """The answer depends on which root of -1 in the user's `field` is i, and none was named."""

    def __init__(self, message: str, field: object = None) -> None:
        super().__init__(message)
        self.field = field


class RefusedError(IsokatError):
    """The input was understood and is not acceptable. `serve` answers with `refused`."""


class InvalidCurveError(RefusedError):
    """A coefficient is not that of a valid curve of the parameter set."""


class InvalidKeyError(RefusedError):
    """A secret key, public key or ciphertext has the wrong length, range or structure."""


class LimitError(RefusedError):
    """The input is larger than a documented limit."""


class SageMissingError(InputError):
    """The work needs Sage, and neither distribution is installed."""


def outcome(function: Callable[..., T], *arguments: Any) -> T | RefusedError:
    """Return the function's result, or its refusal."""
    try:
        return function(*arguments)
    except RefusedError as error:
        return error


def accepts(require: Callable[..., object], *arguments: Any) -> bool:
    """Tell whether the function does not refuse its arguments."""
    return not isinstance(outcome(require, *arguments), RefusedError)


def unrefused(result: T | RefusedError) -> T:
    """Invert `outcome`."""
    if isinstance(result, RefusedError):
        raise result
    return result


def brief(value: object, width: int = 60) -> str:
    """Quote a user's value on one short line, however large it is.

    >>> brief("x" * 100, width=12)
    "'xxxxxxxx..."
    """
    try:
        text = hex(value) if isinstance(value, int) and value.bit_length() > 64 else repr(value)
    except (ValueError, RecursionError):
        text = f"a very large {type(value).__name__}"
    return text if len(text) <= width else text[: width - 3] + "..."


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """Return the error for a name that is not among `choices`, with the nearest ones.

    >>> print(unknown("backend", "nativ", ["native", "reference"]))
    unknown backend 'nativ'; did you mean native?
    """
    names = list(choices)
    nearest = get_close_matches(name[:100].lower(), names) if isinstance(name, str) else []
    hint = f"did you mean {' or '.join(nearest)}?" if nearest else f"choose from {', '.join(names)}"
    return InputError(f"unknown {kind} {brief(name)}; {hint}")
