"""Our answer to a request, in JSON: `{"output": ...}` or `{"refused": ...}`."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from isokat.base.errors import IsokatError, RefusedError
from isokat.kat.table import Operation, Scheme, Values
from isokat.kat.wire import Json, read_fields, write_fields


def _read_input(operation: Operation, given: Any) -> Values:
    return read_fields(given, "input", operation.inputs, operation.optional)


def answer(scheme: Scheme, operation: Operation, given: Any) -> Json:
    """Answer one JSON input. Raises `InputError` if it cannot be understood."""
    try:
        outputs = operation.function(scheme, **_read_input(operation, given))
    except RefusedError as error:
        return {"refused": str(error)}
    return {"output": write_fields(outputs, operation.outputs)}


def answer_all(scheme: Scheme, operation: Operation, inputs: Sequence[Any]) -> list[Json]:
    """Answer many, by the operation's batch path where it has one and all are acceptable."""
    if operation.batch and len(inputs) > 1:
        with suppress(IsokatError):
            results = operation.batch(scheme, [_read_input(operation, given) for given in inputs])
            return [{"output": write_fields(outputs, operation.outputs)} for outputs in results]
    return [answer(scheme, operation, given) for given in inputs]


def trace_of(scheme: Scheme, operation: Operation, given: Any) -> Json:
    """Return the intermediate values of one JSON input, as far as the computation gets."""
    values: Json = {}
    if operation.trace:
        with suppress(RefusedError):
            for name, value in operation.trace(scheme, **_read_input(operation, given)):
                values[name] = value
    return values


def result_of(reply: Json) -> str:
    """Return the `result` of a stored case with this answer: "valid" or "invalid"."""
    invalid = "refused" in reply or reply["output"].get("valid") is False
    return "invalid" if invalid else "valid"
