"""The memory that a library's function is given, laid out so that a stray access shows."""

import ctypes
import mmap
import random
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

ALIGNED = 64
"""An alignment that suits every vector instruction."""

_MARGIN = 2**16  # a multiple of every page size


class Buffer(NamedTuple):
    """An input, given as hex in `content`; an output with `room` bytes; or, in place, both.

    It lies at the end of its pages, as far as `alignment` allows, or else `at_start`. On that side
    a `fenced` buffer has a guard page, which cannot be read, and any other a margin.
    """

    name: str
    content: str = ""
    room: int | None = None
    alignment: int = ALIGNED
    at_start: bool = False
    fenced: bool = False


def _noise(seed: str, size: int) -> bytes:
    return random.Random(seed).randbytes(size).replace(b"\0", b"\xa5")


@cache
def _margin_noise() -> bytes:
    return _noise("margin", _MARGIN)


@cache
def _mprotect() -> Callable[..., int]:
    return ctypes.CDLL(None).mprotect


def _extent(before: bytes, after: bytes) -> int:
    """Return the length of the shortest beginning that holds every changed byte."""
    while (half := len(before) // 2) and before[half:] == after[half:]:
        before, after = before[:half], after[:half]
    changes = int.from_bytes(before, "little") ^ int.from_bytes(after, "little")
    return (changes.bit_length() + 7) // 8


class Mapped:
    """A buffer in memory, between two margins, beyond which lie guard pages.

    An output and its margins start as noise, so that a byte written or left out shows.
    """

    def __init__(self, buffer: Buffer, seed: str) -> None:
        content = bytes.fromhex(buffer.content)
        self.name, self.is_output = buffer.name, buffer.room is not None
        self._room = buffer.room or 0
        self._size = size = max(len(content), self._room)
        slack = -size % _MARGIN
        ahead = 0 if buffer.at_start else slack - slack % buffer.alignment
        behind = slack - ahead
        ahead += 0 if buffer.fenced and buffer.at_start else _MARGIN
        behind += 0 if buffer.fenced and not buffer.at_start else _MARGIN
        margins = 2 * (_margin_noise() if self.is_output else bytes(_MARGIN))
        body = content + _noise(f"{seed} {self.name}", size - len(content))
        self._before, self._start = margins[:ahead] + body + margins[:behind], ahead
        self._memory = mmap.mmap(-1, len(self._before) + 2 * _MARGIN, flags=mmap.MAP_PRIVATE)
        self._memory[_MARGIN:-_MARGIN] = self._before
        address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        for guard in address, address + _MARGIN + len(self._before):
            _mprotect()(ctypes.c_void_p(guard), ctypes.c_size_t(_MARGIN), 0)
        self.address = address + _MARGIN + ahead

    def content(self) -> bytes:
        """Return an output's bytes as they are now."""
        return ctypes.string_at(self.address, self._room)

    def written(self) -> int:
        """Return how far it was changed, which may be past its end."""
        return _extent(self._before[self._start :], self._memory[_MARGIN + self._start : -_MARGIN])

    def damage(self) -> str | None:
        """Say what was written that should not have been."""
        what, written = f"{self.name}, which has {self._size} bytes", self.written()
        if written > self._size:
            return f"overrun: it wrote past the end of {what}, up to {written - self._size} beyond"
        if self._memory[_MARGIN : _MARGIN + self._start] != self._before[: self._start]:
            return f"overrun: it wrote before the start of {what}"
        return f"it changed its input {self.name}" if written and not self.is_output else None
