"""The process that loads a library, and calls its functions as `Host` asks.

The first request says what to load. Each later one names its kind in `do`.
"""

import ctypes
import json
import mmap
import os
import random
import resource
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from isokat.kat.library.buffers import Buffer, Mapped
from isokat.kat.library.supplier import HEADER_BYTES, supplier

_MAX_DRAWS_LISTED = 16
_MAX_RESULTS_OF_A_THREAD = 4
_ROOM_FOR_AN_ELEMENT = 2**13
_RANDOMBYTES = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p)


class _Randomness:
    """`randombytes`: the chosen bytes, and after them a seeded stream.

    A library's own function, in `own`, answers in every call for which no bytes were chosen.
    """

    def __init__(self) -> None:
        self.own: dict[str, Callable[..., int]] = {}
        self._callbacks: list[Any] = []
        self.start(b"", "")

    def start(self, chosen: bytes, seed: str) -> None:
        self._chosen, self._stream, self._has_choice = chosen, random.Random(seed), bool(chosen)
        self.draws: list[int] = []

    def _address(self, name: str) -> int:
        def fill(target: int, length: int, third: int) -> int:
            if "_init" in name:
                return 0
            if name in self.own and not self._has_choice:
                return self.own[name](target, length, third)
            data, self._chosen = self._chosen[:length], self._chosen[length:]
            ctypes.memmove(target, data + self._stream.randbytes(length - len(data)), length)
            if len(self.draws) < _MAX_DRAWS_LISTED:
                self.draws.append(length)
            return 0

        self._callbacks.append(_RANDOMBYTES(fill))
        return ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value or 0

    def supply(self, names: Sequence[str]) -> None:
        """Define the names for every library loaded later. `randombytes_init` does nothing."""
        addresses = {name: self._address(name) for name in names}
        with Path(sys.executable).open("rb") as python, tempfile.NamedTemporaryFile() as file:
            file.write(supplier(addresses, python.read(HEADER_BYTES)))
            file.flush()
            ctypes.CDLL(file.name, ctypes.RTLD_GLOBAL)


class _Prepared:
    """A function with its arguments in memory: integers, buffers, and names of earlier buffers."""

    def __init__(self, address: int, arguments: Sequence[Any], seed: str) -> None:
        buffers = [Mapped(Buffer(*x), seed) for x in arguments if isinstance(x, list)]
        self._buffers = {buffer.name: buffer for buffer in buffers}
        keys = (x[0] if isinstance(x, list) else x for x in arguments)
        self._words = [x if isinstance(x, int) else self._buffers[x].address for x in keys]
        self._function = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_size_t] * len(arguments))(
            address
        )
        self._outputs = [buffer for buffer in buffers if buffer.is_output]

    def run(self) -> tuple[int, tuple[bytes, ...]]:
        return self._function(*self._words), tuple(buffer.content() for buffer in self._outputs)

    def result(self, status: int, contents: Sequence[bytes]) -> dict[str, Any]:
        return {
            "status": status,
            "outputs": {
                b.name: data.hex() for b, data in zip(self._outputs, contents, strict=True)
            },
            "written": {buffer.name: buffer.written() for buffer in self._outputs},
            "damage": next(filter(None, (b.damage() for b in self._buffers.values())), None),
        }


class _Loaded:
    """The library. A function is given by its exported name, or by its offset."""

    def __init__(
        self, path: str, preloads: Sequence[str], supplied: Sequence[str], replaced: Sequence[str]
    ) -> None:
        self._randomness = _Randomness()
        if supplied or replaced:
            self._randomness.supply([*supplied, *replaced])
        refusals = []  # the library itself may find such a file elsewhere
        for preload in preloads:
            try:
                ctypes.CDLL(preload, ctypes.RTLD_GLOBAL)
            except OSError as error:
                refusals.append(error)
        try:
            self._library = ctypes.CDLL(path)
        except OSError as error:
            raise [*refusals, error][0] from None
        # The handle is the loader's link_map, which begins with the offset of all addresses.
        self.base = ctypes.c_size_t.from_address(self._library._handle).value
        self._randomness.own = {name: _RANDOMBYTES(self._address(name)) for name in replaced}

    def _address(self, function: str | int) -> int:
        if isinstance(function, int):
            return self.base + function
        return ctypes.cast(self._library[function], ctypes.c_void_p).value or 0

    def call(
        self, function: str | int, arguments: Sequence[Any], seed: str, chosen: str
    ) -> Mapping[str, Any]:
        call = _Prepared(self._address(function), arguments, seed)
        self._randomness.start(bytes.fromhex(chosen), seed)
        return call.result(*call.run()) | {"draws": self._randomness.draws}

    def sweep(self, function: str | int, order: str, size: int, count: int, path: str) -> None:
        """Call a field function on each record of a file, as `Host.sweep` lays that out."""
        room = max(_ROOM_FOR_AN_ELEMENT, 2 * size)
        buffers = {name: Mapped(Buffer(name, room=room), "sweep") for name in "abc"}
        names = [argument[-1] for argument in order.split()]
        is_binary, is_in_place = "b" in names, "c" not in names
        # One that is not in place after all finds a buffer, and one that takes a length finds 0.
        addresses = [buffers[name].address for name in names + ["c"] * is_in_place] + [0] * 4
        call = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 6)(self._address(function))
        arguments = [*map(ctypes.c_void_p, addresses[:6])]
        a, b, c = (
            memoryview((ctypes.c_char * size).from_address(x.address)).cast("B")
            for x in buffers.values()
        )
        noise, result, step = bytes(c), a if is_in_place else c, size * (1 + is_binary)
        self._randomness.start(b"", "sweep")
        with Path(path).open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:
            end = 8 + count * step
            for done, at in enumerate(range(8, end, step)):
                a[:], c[:] = data[at : at + size], noise
                if is_binary:
                    b[:] = data[at + size : at + step]
                call(*arguments)
                data[end + done * size : end + done * size + size] = result
                data[:8] = (done + 1).to_bytes(8, "little")

    def race(
        self, function: str | int, threads: Sequence[Sequence[Any]], seconds: float
    ) -> list[list[Mapping[str, Any]]]:
        """Repeat each call in a thread of its own, and return its first few different results."""
        calls = [_Prepared(self._address(function), arguments, "") for arguments in threads]
        seen: dict[_Prepared, dict[Any, None]] = {call: {} for call in calls}
        start, deadline = threading.Barrier(len(calls)), time.monotonic() + seconds

        def repeat(call: _Prepared) -> None:
            start.wait()
            while not seen[call] or time.monotonic() < deadline:
                result = call.run()
                if len(seen[call]) < _MAX_RESULTS_OF_A_THREAD:
                    seen[call][result] = None

        self._randomness.start(b"", "race")
        running = [threading.Thread(target=repeat, args=[call]) for call in calls]
        for thread in running:
            thread.start()
        for thread in running:
            thread.join()
        return [[call.result(*result) for result in seen[call]] for call in calls]


def main(holder: type[_Loaded] = _Loaded) -> None:
    """Answer on private copies of the pipes, so that the library may print and read freely."""
    requests, replies = map(json.loads, os.fdopen(os.dup(0))), os.fdopen(os.dup(1), "w", 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # probing crashes it on purpose
    try:
        loaded = holder(**next(requests))
    except OSError as error:
        replies.write(json.dumps({"error": str(error)}) + "\n")
        return
    replies.write(json.dumps({"base": loaded.base}) + "\n")
    for request in requests:
        replies.write(json.dumps(getattr(loaded, request.pop("do"))(**request)) + "\n")


if __name__ == "__main__":
    main()
