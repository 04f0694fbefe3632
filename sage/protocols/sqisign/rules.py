"""The rules R8 to R12, which are SQIsign's names for the ways in which a chain stops."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import MappingProxyType

from isokat.curves.theta import errors
from isokat.protocols.signatures import InvalidSignatureError

_RULES = MappingProxyType(
    {
        errors.KernelError: "R8",
        errors.GluingError: "R9",
        errors.StepError: "R10",
        errors.SplittingError: "R11",
        errors.SingularFactorError: "R12",
    }
)


@contextmanager
def numbered_rules() -> Iterator[None]:
    """Begin the refusal of a chain with its rule, as every other refusal begins."""
    try:
        yield
    except errors.ChainError as error:
        raise InvalidSignatureError(f"{_RULES[type(error)]}: {error}") from None
