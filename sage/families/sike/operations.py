"""SIKE's operations: the layers of SIDH, NIST's generator, and the encapsulation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from isokat.base.errors import LimitError, RefusedError
from isokat.families.sidh.operations import OPERATIONS as SIDH_OPERATIONS
from isokat.families.sike import trace
from isokat.kat.operations import by_batch, byte_fields
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BYTES, SMALL_INTEGER, list_of
from isokat.protocols.drbg import NistGenerator
from isokat.protocols.sike.scheme import SIKE

MAX_CALLS = 256
MAX_CALL_BYTES = 4096


def _on_sidh(operation: Operation) -> Operation:
    function, batch, explain = operation.function, operation.batch, operation.explain
    steps = operation.trace
    return replace(
        operation,
        function=lambda sike, **given: function(sike.sidh, **given),
        batch=batch and (lambda sike, inputs: batch(sike.sidh, inputs)),
        explain=explain and (lambda sike, **given: explain(sike.sidh, **given)),
        trace=steps and (lambda sike, **given: steps(sike.sidh, **given)),
    )


def _random_bytes(sike: SIKE, seed: bytes, lengths: list[int]) -> Values:
    if len(lengths) > MAX_CALLS or not all(0 <= length <= MAX_CALL_BYTES for length in lengths):
        raise LimitError(f"the limits are {MAX_CALLS} calls of 0 to {MAX_CALL_BYTES} bytes")
    return {"bytes": list(map(NistGenerator(seed).take, lengths))}


def _keygens(sike: SIKE, inputs: Sequence[Values]) -> list[Values]:
    return [keys._asdict() for keys in sike.keygens(given["seed"] for given in inputs)]


def _encapsulations(sike: SIKE, inputs: Sequence[Values]) -> list[Values]:
    return [sent._asdict() for sent in sike.encapsulations((x["pk"], x["m"]) for x in inputs)]


def _decapsulations(sike: SIKE, inputs: Sequence[Values]) -> list[Values]:
    return [{"ss": ss} for ss in sike.decapsulations((x["sk"], x["ct"]) for x in inputs)]


def why_rejected(
    require_valid: Callable[[Any, bytes], object], sike: SIKE, sk: bytes, ct: bytes
) -> None:
    """Raise the cause of an implicit rejection. `require_valid(sike, c0)` tests the first part."""
    if sike.decapsulate(sk, ct) == sike.rejection_secret(sk, ct):
        try:
            require_valid(sike, ct[: -sike.parameters.message_bytes])
        except RefusedError as error:
            raise RefusedError(f"rejected: {error}") from None
        raise RefusedError("rejected: re-encryption gives another ciphertext")


def _kem(name: str, inputs: str, outputs: str, batch: Any, **more: Any) -> Operation:
    return by_batch(name, byte_fields(inputs), byte_fields(outputs), batch, **more)


_WHY = partial(why_rejected, lambda sike, c0: sike.sidh.require_valid("a", c0))
KEYGEN = _kem("keygen", "seed", "pk sk", _keygens, trace=trace.keygen_trace)
ENCAPSULATE = _kem("encapsulate", "pk m", "ct ss", _encapsulations, trace=trace.encapsulate_trace)
DECAPSULATE = _kem(
    "decapsulate", "sk ct", "ss", _decapsulations, explain=_WHY, trace=trace.decapsulate_trace
)
OPERATIONS = (
    *map(_on_sidh, SIDH_OPERATIONS),
    Operation(
        "random_bytes",
        {"seed": BYTES, "lengths": list_of(SMALL_INTEGER)},
        {"bytes": list_of(BYTES)},
        _random_bytes,
    ),
    KEYGEN,
    ENCAPSULATE,
    DECAPSULATE,
)
