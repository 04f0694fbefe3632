"""The process that loads a library, and calls its functions as `Host` asks.

Its arguments are the library, and then the undefined names to supply.
"""

import ctypes
import json
import mmap
import os
import random
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from isokat.kat.crosscheck.library.supplier import HEADER_BYTES, supplier

_MARGIN = 2**16
_MAX_DRAWS_LISTED = 16
_RANDOMBYTES = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)


class _Buffer:
    """Bytes between two margins, beyond which lie pages that cannot be touched.

    An output and its margins start as noise, so that a byte written or left out shows.
    """

    def __init__(self, name: str, content: bytes | int, noise: random.Random) -> None:
        self.name, self.is_output = name, isinstance(content, int)
        self._size = content if isinstance(content, int) else len(content)
        room = 2 * _MARGIN + self._size + -self._size % _MARGIN
        if isinstance(content, int):
            self._before = noise.randbytes(room).replace(b"\0", b"\xa5")
        else:
            self._before = (bytes(_MARGIN) + content).ljust(room, b"\0")
        self._memory = mmap.mmap(-1, room + 2 * _MARGIN, flags=mmap.MAP_PRIVATE)
        self._memory[_MARGIN:-_MARGIN] = self._before
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        for fence in start, start + _MARGIN + room:
            ctypes.CDLL(None).mprotect(ctypes.c_void_p(fence), ctypes.c_size_t(_MARGIN), 0)
        self.pointer = ctypes.c_void_p(start + 2 * _MARGIN)

    def content(self) -> bytes:
        return self._memory[2 * _MARGIN : 2 * _MARGIN + self._size]

    def damage(self) -> str | None:
        """Say what was written that should not have been."""
        before, after, end = self._before, self._memory[_MARGIN:-_MARGIN], _MARGIN + self._size
        what = f"{self.name}, which has {self._size} bytes"
        if after[end:] != before[end:]:
            last = max(k for k in range(end, len(after)) if after[k] != before[k])
            return f"overrun: it wrote past the end of {what}, up to {last + 1 - end} beyond"
        if after[:_MARGIN] != before[:_MARGIN]:
            return f"overrun: it wrote before the start of {what}"
        return None if self.is_output or after == before else f"it changed its input {self.name}"


class _Randomness:
    """`randombytes`: the chosen bytes, and after them a seeded stream."""

    def __init__(self) -> None:
        self.start(b"", "")
        self._draw, self._ignore = _RANDOMBYTES(self._fill), _RANDOMBYTES(lambda *_: 0)

    def start(self, chosen: bytes, seed: str) -> None:
        self._chosen, self._stream = chosen, random.Random(seed)
        self.draws: list[int] = []

    def _fill(self, target: int, length: int) -> int:
        data, self._chosen = self._chosen[:length], self._chosen[length:]
        ctypes.memmove(target, data + self._stream.randbytes(length - len(data)), length)
        if len(self.draws) < _MAX_DRAWS_LISTED:
            self.draws.append(length)
        return 0

    def supply(self, names: Sequence[str]) -> None:
        """Define the names for every library loaded later. `randombytes_init` does nothing."""
        functions = {name: self._ignore if "_init" in name else self._draw for name in names}
        addresses = {k: ctypes.cast(f, ctypes.c_void_p).value or 0 for k, f in functions.items()}
        with Path(sys.executable).open("rb") as python, tempfile.NamedTemporaryFile() as file:
            file.write(supplier(addresses, python.read(HEADER_BYTES)))
            file.flush()
            ctypes.CDLL(file.name, ctypes.RTLD_GLOBAL)


def _call(library: ctypes.CDLL, randomness: _Randomness, request: Any) -> dict[str, Any]:
    noise = random.Random(f"noise {request['seed']}")
    buffers = {
        name: _Buffer(name, bytes.fromhex(value) if kind == "input" else value, noise)
        for kind, name, value in request["arguments"]
        if kind != "length"
    }
    arguments = [
        ctypes.c_size_t(value) if kind == "length" else buffers[name].pointer
        for kind, name, value in request["arguments"]
    ]
    function = library[request["symbol"]]
    function.restype = ctypes.c_uint8 if request["returns_bool"] else ctypes.c_int
    randomness.start(bytes.fromhex(request["chosen"]), request["seed"])
    return {
        "status": function(*arguments),
        "outputs": {name: b.content().hex() for name, b in buffers.items() if b.is_output},
        "draws": randomness.draws,
        "damage": next(filter(None, (buffer.damage() for buffer in buffers.values())), None),
    }


def main(path: str, *supplied: str) -> None:
    """Answer on private copies of the pipes, so that the library may print and read freely."""
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    randomness = _Randomness()
    try:
        if supplied:
            randomness.supply(supplied)
        library = ctypes.CDLL(path)
    except OSError as error:
        replies.write(json.dumps({"error": str(error)}) + "\n")
        replies.flush()
        return
    for line in requests:
        request = json.loads(line)
        output = _call(library, randomness, request) if "symbol" in request else {}
        replies.write(json.dumps({"id": request["id"], "output": output}) + "\n")
        replies.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
