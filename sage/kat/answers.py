"""Our answer to a request, in JSON: `{"output": ...}` or `{"refused": ...}`."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from isokat.base.errors import IsokatError, RefusedError
from isokat.kat.table import Operation, Scheme
from isokat.kat.wire import Json


def answer(scheme: Scheme, operation: Operation, given: Any) -> Json:
    """Answer one JSON input. Raises `InputError` if it cannot be understood."""
    try:
        outputs = operation.function(scheme, **operation.read_input(given))
    except RefusedError as error:
        return {"refused": str(error)}
    return operation.write_reply(outputs)


def answer_all(scheme: Scheme, operation: Operation, inputs: Sequence[Any]) -> list[Json]:
    """Answer many, by the operation's batch path where it has one and all are acceptable."""
    if operation.batch and len(inputs) > 1:
        with suppress(IsokatError):
            results = operation.batch(scheme, [operation.read_input(given) for given in inputs])
            return [operation.write_reply(outputs) for outputs in results]
    return [answer(scheme, operation, given) for given in inputs]


def trace_of(scheme: Scheme, operation: Operation, given: Any) -> Json:
    """Return the intermediate values of one JSON input, as far as the computation gets."""
    values: Json = {}
    if operation.trace:
        with suppress(RefusedError):
            for name, value in operation.trace(scheme, **operation.read_input(given)):
                values[name] = value
    return values


def result_of(reply: Json) -> str:
    """Return the `result` of a stored case with this answer: "valid" or "invalid"."""
    invalid = "refused" in reply or reply["output"].get("valid") is False
    return "invalid" if invalid else "valid"


def other_answer(scheme: Scheme, operation: Operation, given: Json, reply: Json) -> Json | None:
    """Return the second right answer, given ours, for an operation that has two."""
    if operation.other_form is None or "output" not in reply:
        return None
    values = {**operation.read_input(given), **operation.read_reply(reply)}
    return operation.write_reply(operation.other_form(scheme, **values))
