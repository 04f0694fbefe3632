"""Operations that are a scheme's methods, and those that several families share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from isokat.kat.table import Operation, Values
from isokat.kat.wire import BOOLEAN, BYTES, Codec

Codecs = Mapping[str, Codec]


def _call(method: str, inputs: Iterable[str], scheme: Any, /, **given: Any) -> Any:
    arguments = [given.pop(name) for name in inputs]
    return getattr(scheme, method)(*arguments, **given)


def _singly(batch: Callable[..., Sequence[Values]], scheme: Any, /, **given: Any) -> Values:
    return batch(scheme, [given])[0]


def by_method(
    name: str, inputs: Codecs, outputs: Codecs, method: str = "", **more: Any
) -> Operation:
    """Return the operation that calls a method, by default the one of its name.

    The method takes the inputs in order, and optional ones by keyword. It returns the one output,
    or a tuple of them all, for which None stands for the point at infinity.
    """

    def function(scheme: Any, **given: Any) -> Values:
        result = _call(method or name, inputs, scheme, **given)
        results = [result] if len(outputs) == 1 else result or [None] * len(outputs)
        return dict(zip(outputs, results, strict=True))

    return Operation(name, inputs, outputs, function, **more)


def by_batch(
    name: str, inputs: Codecs, outputs: Codecs, batch: Callable[..., Sequence[Values]], **more: Any
) -> Operation:
    """Return the operation that takes even one input by its batch path."""
    return Operation(name, inputs, outputs, partial(_singly, batch), batch=batch, **more)


def verdict(name: str, inputs: Codecs) -> Operation:
    """Return `validate` or `verify`, for which the scheme's `require_valid` gives the reason."""
    explain = partial(_call, "require_valid", inputs)
    return by_method(name, inputs, {"valid": BOOLEAN}, explain=explain)


@lru_cache(maxsize=32)
def with_algorithm(scheme: Any, algorithm: str | None) -> Any:
    """Return the scheme that serves an input which may name an algorithm."""
    if algorithm is None:
        return scheme
    return type(scheme)(scheme.parameters, backend=scheme.backend, algorithm=algorithm)


def byte_fields(names: str) -> dict[str, Codec]:
    """Return the codecs of fields that all hold bytes."""
    return dict.fromkeys(names.split(), BYTES)


def verifications(scheme: Any, inputs: Sequence[Values]) -> list[Values]:
    """Answer many inputs of `VERIFY`, by a signature scheme's `verify_many`."""
    triples = ((given["public"], given["message"], given["signature"]) for given in inputs)
    return [{"valid": valid} for valid in scheme.verify_many(triples)]


KEYGEN = by_method("keygen", byte_fields("seed"), byte_fields("secret public"))
SIGN = by_method("sign", byte_fields("secret message seed"), byte_fields("signature"))
VERIFY = verdict("verify", byte_fields("public message signature"))
