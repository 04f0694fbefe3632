"""Comparing two answers by value, so that "0x9E", "0x9e" and 158 are the same."""

import json
import re
from os.path import commonprefix
from typing import Any, NamedTuple

from isokat.base.errors import IsokatError
from isokat.kat.table import Operation
from isokat.kat.wire import Codec, Json

_HEX = re.compile(r"(?:[0-9a-fA-F]{2}){4,}")
_WIDTH, _WINDOW = 260, 96


class Difference(NamedTuple):
    """A field whose `found` value is not the `expected` one."""

    field: str
    expected: str
    found: str

    def lines(self) -> list[str]:
        """Return both values for a report. Long ones are cut around their first difference.

        >>> print(*Difference("ss", "00112233aabbccdd", "00112233aabb0cdd").lines(), sep="\\n")
        expected 00112233aabbccdd
        found    00112233aabb0cdd
                             ^^ byte 6
        """
        values = self.expected, self.found
        if not all(map(_HEX.fullmatch, values)):
            return [f"expected {_cut(self.expected, 0)}", f"found    {_cut(self.found, 0)}"]
        byte = len(commonprefix([value.lower() for value in values])) // 2
        start = max(0, 2 * byte - _WINDOW // 4) if max(map(len, values)) > _WIDTH else 0
        indent = len("expected ") + 2 * byte - start + len("...") * bool(start)
        sizes = [len(value) // 2 for value in values]
        lengths = f"; {sizes[1]} bytes for {sizes[0]}" if sizes[0] != sizes[1] else ""
        return [
            f"expected {_cut(self.expected, start)}",
            f"found    {_cut(self.found, start)}",
            f"{' ' * indent}^^ byte {byte}{lengths}",
        ]


def _cut(text: str, start: int) -> str:
    if not start and len(text) <= _WIDTH:
        return text
    end = start + _WINDOW
    return "..." * bool(start) + text[start:end] + "..." * (end < len(text))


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
    """Return the mismatches between `found` and `expected`; each holds `output` or `refused`.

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
