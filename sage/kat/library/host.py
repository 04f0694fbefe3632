"""Calling a library's functions in a child process, which starts again after each crash."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from isokat.base.errors import InputError
from isokat.kat.library.buffers import Buffer
from isokat.kat.library.linking import Loadable, missing_symbols
from isokat.kat.library.symbols import read_symbols, source_name
from isokat.kat.process import GARBLED, TIMED_OUT, Ending, IncidentError, Process

_RANDOMBYTES = re.compile(r"randombytes(?!_(uniform|random|stir|close|custom|switch|set|impl))")
_RACE_SECONDS = 0.2

Argument = Buffer | int | str
"""A pointer to a buffer, an integer by value, or the name of a buffer that is passed twice."""


class Sweep(NamedTuple):
    """The results of many calls, up to any `incident`."""

    results: Sequence[bytes]
    incident: IncidentError | None


class Host:
    """The child that holds one image. Its calls raise `IncidentError` if no reply comes.

    `initializer` is a function to call first in each new process, and `exit_status` says how the
    last process ended.
    """

    def __init__(self, image: Loadable, timeout: float) -> None:
        self.image, self.symbols, self._timeout = image, read_symbols(image.path), timeout
        self.initializer: str | None = None
        self.exit_status: int | None = None
        self._process: Process | None = None
        # An exported function goes by its name, since the loader may choose among versions of it.
        self.functions: dict[str, str | int] = {**self.symbols.addresses}
        self.functions |= {name: name for name in self.symbols.exported}
        undefined = self.symbols.undefined
        self._supplied = [name for name in undefined if _RANDOMBYTES.search(source_name(name))]
        self._replaced = [
            x for x in self.symbols.exported if source_name(x).endswith("randombytes")
        ]

    @property
    def has_randombytes(self) -> bool:
        """Whether the library defines its own, which ours replaces only where bytes are chosen."""
        return bool(self._replaced)

    def _command(self) -> list[str]:
        command = [sys.executable, "-P", "-m", f"{__package__}.child"]
        if asan := [name for name in self.symbols.needed if "asan" in name]:  # it must come first
            options = f"detect_leaks=0:{os.environ.get('ASAN_OPTIONS', '')}"
            return ["env", f"LD_PRELOAD={asan[0]}", f"ASAN_OPTIONS={options}", *command]
        return command

    def start(self) -> Process:
        """Load the library, unless it is loaded. The loader's refusal is an `InputError`."""
        if self._process is not None:
            return self._process
        process = self._process = Process(self._command())
        image = self.image
        files = {"path": str(image.path), "preloads": [*map(str, image.preloads)]}
        reply = self._exchange(files | {"supplied": self._supplied, "replaced": self._replaced})
        if "error" in reply or (image.is_fixed and reply["base"]):
            self.close()
            cause = "the address for which it is linked is taken; compile it with -fPIC"
            if "error" in reply:
                cause = missing_symbols(reply["error"], self.symbols.undefined, image.flags)
            raise InputError(f"cannot load {image.label}: {cause}")
        if self.initializer:
            self.call(self.initializer, [0] * 6)
        return process

    def restart_with(self, initializer: str | None) -> None:
        """Let the next call be made in a new process, after that function."""
        self.close()
        self.initializer = initializer

    def _exchange(self, request: Mapping[str, Any], timeout: float | None = None) -> Any:
        process, timeout = self.start(), timeout or self._timeout
        try:
            return json.loads(process.exchange(json.dumps(request).encode() + b"\n", timeout))
        except IncidentError as incident:
            self.exit_status = process.exit_status
            self.close()
            if incident.kind == TIMED_OUT:
                raise IncidentError(TIMED_OUT, f"did not return within {timeout:g} s") from None
            raise
        except ValueError:
            self.close()
            raise IncidentError(GARBLED, "wrote to a file descriptor that is not its own") from None

    def _ask(self, do: str, symbol: str, timeout: float | None = None, **members: Any) -> Any:
        return self._exchange({"do": do, "function": self.functions[symbol], **members}, timeout)

    def call(
        self, symbol: str, arguments: Sequence[Argument], seed: str = "", chosen: bytes = b""
    ) -> Any:
        """Call a function, whose `randombytes` gives `chosen` and then what follows from `seed`."""
        return self._ask("call", symbol, arguments=arguments, seed=seed, chosen=chosen.hex())

    def race(self, symbol: str, threads: Sequence[Sequence[Argument]]) -> Any:
        """Repeat calls side by side for a moment, and return the different replies to each."""
        timeout = self._timeout * len(threads)
        return self._ask("race", symbol, timeout, threads=threads, seconds=_RACE_SECONDS)

    def sweep(self, symbol: str, order: str, size: int, records: bytes, timeout: float) -> Sweep:
        """Call a field function on each record, which holds a and any b in `size` bytes each.

        They go through a file: the number of calls that have returned, the records, the results.
        """
        count, incident = len(records) // (size * (1 + ("b" in order))), None
        with tempfile.NamedTemporaryFile(prefix="isokat-", buffering=0) as file:
            Path(file.name).write_bytes(bytes(8) + records + bytes(count * size))
            try:
                members = {"order": order, "size": size, "count": count, "path": file.name}
                self._ask("sweep", symbol, timeout, **members)
            except IncidentError as error:
                incident = error
            done = min(count, int.from_bytes(file.read(8), "little"))
            file.seek(8 + len(records))
            data = file.read()
        return Sweep([data[at : at + size] for at in range(0, done * size, size)], incident)

    def finish(self) -> Ending:
        """Let the process exit, and say how it did."""
        ending = self._process.finish(self._timeout) if self._process else Ending()
        self.close()
        return ending

    def close(self) -> None:
        """End the process, and all that it started."""
        process, self._process = self._process, None
        if process is not None:
            process.kill()
