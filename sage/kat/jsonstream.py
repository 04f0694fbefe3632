"""Reading a JSON file with long lists of records, without holding them in memory."""

import re
from collections.abc import Iterator
from typing import IO, Any

import ijson

from isokat.base.errors import InputError, LimitError
from isokat.base.integers import MAX_DIGITS

MAX_DEPTH = 32

# ijson's C backend crashes on an integer that is too long for Python to convert.
_LONG_NUMBER = re.compile(rf'(?<![0-9A-Za-z"])[0-9]{{{MAX_DIGITS + 1}}}')


class _Utf8:
    """The bytes that the parser wants, from a text file of any encoding."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._tail = " "
        text.seek(0)

    def read(self, size: int) -> bytes:
        block = self._text.read(size)
        window = self._tail + block
        if _LONG_NUMBER.search(window, 1):
            raise LimitError(f"a number has more than {MAX_DIGITS} digits")
        self._tail = window[-MAX_DIGITS - 1 :]
        return block.encode()


def _build(
    events: Iterator[tuple[str, Any]], first: tuple[str, Any], path: list[str], skipped: list[str]
) -> Any:
    kind, value = first
    if len(path) > MAX_DEPTH:
        raise LimitError(f"the JSON is nested more than {MAX_DEPTH} deep")
    if kind == "start_map":
        members = {}
        while (event := next(events))[0] != "end_map":
            if event[1] in members:
                raise InputError(f"the key {event[1][:60]!r} appears twice in one object")
            members[event[1]] = _build(events, next(events), [*path, event[1]], skipped)
        return members
    if kind == "start_array":
        starts = iter(lambda: next(events), ("end_array", None))
        items = (_build(events, start, [*path, "item"], skipped) for start in starts)
        return range(sum(1 for _ in items)) if path == skipped else list(items)
    return value


def outline(text: IO[str], records: str) -> Any:
    """Check the whole file's syntax, and return it with `range(length)` for each list of records.

    `records` is the path of those lists, such as "testGroups.item.tests".
    """
    try:
        events = ijson.basic_parse(_Utf8(text))
        document = _build(events, next(events), [], records.split("."))
        next(events, None)  # anything after the document is an error
    except (InputError, LimitError):
        raise
    except (ijson.JSONError, ValueError, ArithmeticError, SystemError) as error:
        detail = error.args[0] if error.args else "unreadable value"
        detail = detail.decode(errors="replace") if isinstance(detail, bytes) else str(detail)
        cause = "truncated" if "EOF" in detail or "Incomplete" in detail else "not valid JSON"
        raise InputError(f"the file is {cause} ({detail.splitlines()[0].strip()})") from None
    return document


def items(text: IO[str], records: str) -> Iterator[Any]:
    """Yield the records of a file that `outline` has accepted."""
    yield from ijson.items(_Utf8(text), f"{records}.item")
