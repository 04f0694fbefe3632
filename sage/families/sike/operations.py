"""SIKE's operations: the layers of SIDH, NIST's generator, and the encapsulation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from isokat.base.errors import LimitError, RefusedError
from isokat.families.sidh.operations import OPERATIONS as SIDH_OPERATIONS
from isokat.families.sidh.operations import singly
from isokat.families.sike import trace
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BYTES, SMALL_INTEGER, Codec, list_of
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


def _bytes(names: str) -> dict[str, Codec]:
    return dict.fromkeys(names.split(), BYTES)


OPERATIONS = (
    *map(_on_sidh, SIDH_OPERATIONS),
    Operation(
        "random_bytes",
        {"seed": BYTES, "lengths": list_of(SMALL_INTEGER)},
        {"bytes": list_of(BYTES)},
        _random_bytes,
    ),
    *(
        Operation(name, _bytes(inputs), _bytes(outputs), singly(batch), batch=batch, trace=steps)
        for name, inputs, outputs, batch, steps in (
            ("keygen", "seed", "pk sk", _keygens, trace.keygen_trace),
            ("encapsulate", "pk m", "ct ss", _encapsulations, trace.encapsulate_trace),
        )
    ),
    Operation(
        "decapsulate",
        _bytes("sk ct"),
        _bytes("ss"),
        singly(_decapsulations),
        batch=_decapsulations,
        trace=trace.decapsulate_trace,
        explain=partial(why_rejected, lambda sike, c0: sike.sidh.require_valid("a", c0)),
    ),
)
