"""Comparing two answers by value, so that "0x9E", "0x9e" and 158 are the same."""

import json
from typing import Any, NamedTuple

from isokat.base.errors import IsokatError
from isokat.kat.table import Operation
from isokat.kat.wire import Codec, Json


class Difference(NamedTuple):
    """A field whose `found` value is not the `expected` one."""

    field: str
    expected: str
    found: str


def _show(value: Any) -> str:
    plain = isinstance(value, str) and value.isprintable()
    return str(value) if plain else json.dumps(value, default=str)


def _describe(reply: Json) -> str:
    if "refused" in reply:
        return f"a refusal ({_show(reply['refused'])})"
    return _show(reply.get("output"))


def _same(codec: Codec, expected: Any, found: Any) -> bool:
    try:
        return bool(codec.read(expected, "") == codec.read(found, ""))
    except IsokatError:
        return False


def differences(operation: Operation, expected: Json, found: Json) -> list[Difference]:
    """Return where `found` departs from `expected`; each holds `output` or `refused`.

    The wording of a refusal is never compared, nor are outputs that `expected` lacks.
    """
    if "refused" in expected and "refused" in found:
        return []
    if "refused" in expected or "refused" in found or not isinstance(found.get("output"), dict):
        return [Difference("outcome", _describe(expected), _describe(found))]
    output = found["output"]
    return [
        Difference(name, _show(value), _show(output[name]) if name in output else "nothing")
        for name, value in expected["output"].items()
        if name not in output or not _same(operation.outputs[name], value, output[name])
    ]
