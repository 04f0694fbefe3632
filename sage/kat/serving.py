"""`isokat serve`: a JSON request on each line in, a reply on each line out."""

import json
from collections.abc import Iterator
from typing import IO, Any, NoReturn

from isokat.backends import BACKENDS
from isokat.base.errors import InputError, IsokatError, brief, unknown
from isokat.base.files import MAX_LINE_LENGTH
from isokat.base.integers import MAX_DIGITS
from isokat.kat.answers import answer, trace_of
from isokat.kat.encoding import encoding_for
from isokat.kat.table import scheme_for, table_of
from isokat.kat.wire import BOOLEAN, Json
from isokat.parameters import built_in_sets, lookup


def _hello() -> Json:
    sets = built_in_sets()
    ops = {operation.name: None for s in sets for operation in table_of(s).operations}
    return {"name": "isokat", "sets": [s.name for s in sets], "ops": list(ops)}


def respond(request: Json, backend: str = "native") -> Json:
    """Return the reply to a request. `backend` serves requests that name none.

    >>> respond({"id": 1, "set": "csidh-toy", "op": "validate", "input": {"A": "0x9e"}})
    {'id': 1, 'output': {'valid': True}}
    """
    try:
        reply = _answer(request, backend)
    except IsokatError as error:
        reply = {"error": str(error)}
    return {"id": request.get("id")} | reply


def _answer(request: Json, default_backend: str) -> Json:
    if request.get("op") == "hello":
        return {"output": _hello()}
    for key in ("op", "set", "input"):
        if key not in request:
            raise InputError(f"the request lacks the field {key!r}")
    backend = default_backend if request.get("backend") is None else request["backend"]
    if backend not in BACKENDS:
        raise unknown("backend", backend, BACKENDS)
    parameters = lookup(request["set"])
    operation = table_of(parameters).operation(request["op"])
    if request.get("encoding") is not None:
        operation = encoding_for(parameters, request["encoding"]).operation(operation)
    scheme = scheme_for(parameters, backend)
    reply = answer(scheme, operation, request["input"])
    if request.get("trace") is not None and BOOLEAN.read(request["trace"], "trace"):
        reply["trace"] = trace_of(scheme, operation, request["input"])
    return reply


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def _parse_int(digits: str) -> int | str:
    """Leave a long integer as text, for `parse_integer` to refuse by our limit and not Python's."""
    return digits if len(digits) > MAX_DIGITS else int(digits)


def _parse(line: bytes | None) -> Json:
    if line is None:
        raise InputError(f"the line is longer than the limit of {MAX_LINE_LENGTH // 2**20} MiB")
    try:
        request: Any = json.loads(
            line.decode("utf-8-sig"), parse_int=_parse_int, parse_constant=_refuse_constant
        )
    except (ValueError, RecursionError) as error:
        raise InputError(f"the line is not valid JSON: {error}") from None
    if not isinstance(request, dict):
        raise InputError(f"a request must be a JSON object, not {brief(request)}")
    if not isinstance(request.get("id"), int | str | None) and not _is_finite(request["id"]):
        raise InputError(f"the id must be a number or a string, not {brief(request['id'])}")
    return request


def _is_finite(value: Any) -> bool:
    return isinstance(value, float) and abs(value) != float("inf")


def _lines(source: IO[bytes]) -> Iterator[bytes | None]:
    """Yield each line that is not blank, and None at once for one that is too long."""
    while line := source.readline(MAX_LINE_LENGTH + 1):
        if len(line) <= MAX_LINE_LENGTH or line.endswith(b"\n"):
            if line.strip():
                yield line
            continue
        yield None
        while line and not line.endswith(b"\n"):
            line = source.readline(MAX_LINE_LENGTH)


def serve(source: IO[bytes], sink: IO[str], backend: str = "native") -> None:
    """Answer until the input ends. No line, however broken, stops it."""
    for line in _lines(source):
        try:
            reply = respond(_parse(line), backend)
        except InputError as error:
            reply = {"id": None, "error": str(error)}
        sink.write(json.dumps(reply) + "\n")
        sink.flush()
