"""Calling a library's functions in a child process."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from isokat.base.errors import InputError
from isokat.base.files import PathLike
from isokat.kat.crosscheck.library.symbols import read_symbols, source_name
from isokat.kat.crosscheck.program import Program
from isokat.kat.crosscheck.trials import Outcome, incident_of
from isokat.kat.table import Operation
from isokat.kat.wire import Json

_RANDOMBYTES = re.compile(r"randombytes(?!_(uniform|random|stir|close|custom|switch|set|impl))")


@dataclass(frozen=True)
class Library:
    """A shared library for `crosscheck`. Only functions with `symbols` in their names are used."""

    path: PathLike
    symbols: str | None = None


Argument = tuple[str, str, str | int]


def given(name: str, data: bytes) -> Argument:
    """A pointer to constant bytes."""
    return "input", name, data.hex()


def output(name: str, size: int) -> Argument:
    """A pointer to a guarded buffer."""
    return "output", name, size


def length(data: bytes) -> Argument:
    """The number of bytes, by value."""
    return "length", "", len(data)


class Returned(NamedTuple):
    """A function's value and outputs, and the lengths that it first asked of our `randombytes`."""

    status: int
    outputs: Mapping[str, bytes]
    draws: Sequence[int]


class CallError(Exception):
    """A call gave no result. `reply` is the incident or the refusal that stands for it."""

    def __init__(self, kind: str, text: str) -> None:
        self.reply: Json = {kind: text}


class Host(Program):
    """The child. The library defines `functions`, and leaves `imports` undefined."""

    def __init__(self, library: Library, timeout: float) -> None:
        self.library, symbols = library, read_symbols(library.path)
        self.functions = [name for name in symbols.functions if (library.symbols or "") in name]
        self.imports = symbols.undefined
        supplied = [name for name in symbols.undefined if _RANDOMBYTES.search(source_name(name))]
        self.supplies_randomness = any("_init" not in name for name in supplied)
        path = str(Path(library.path).resolve())
        command = [sys.executable, "-P", "-m", f"{__package__}.child", path, *supplied]
        if asan := [name for name in symbols.needed if "asan" in name]:  # it must be loaded first
            command = ["env", f"LD_PRELOAD={asan[0]}", "ASAN_OPTIONS=detect_leaks=0", *command]
        super().__init__(command, timeout)
        self.name, self.command = Path(library.path).name, None

    def hello(self) -> Json:
        """Load the library. One that the loader refuses is the caller's mistake, not a finding."""
        if "error" in (reply := super().hello()):
            raise InputError(f"cannot load the library: {reply['error']}")
        return reply

    def ask_for_trace(self, set_name: str, operation: Operation, given: Json) -> None:
        """A C interface has no trace."""

    def call(
        self,
        symbol: str,
        arguments: Sequence[Argument],
        seed: str = "",
        chosen: bytes = b"",
        returns_bool: bool = False,
    ) -> Returned:
        """Call a function, whose `randombytes` gives `chosen` and then what follows from `seed`."""
        call = {"symbol": symbol, "arguments": arguments, "returns_bool": returns_bool}
        reply = self.request(call | {"seed": seed, "chosen": chosen.hex()})
        if incident := incident_of(reply):
            what = reply[incident]
            if incident is Outcome.TIMED_OUT:
                what = f"did not return within {self._timeout:g} s"
            raise CallError(incident, f"{symbol}: {what}")
        if "output" not in reply:
            raise CallError(Outcome.CRASHED, f"{symbol}: {reply}")
        result = reply["output"]
        if result["damage"]:
            raise CallError(Outcome.CRASHED, f"{symbol}: {result['damage']}")
        outputs = {name: bytes.fromhex(data) for name, data in result["outputs"].items()}
        return Returned(result["status"], outputs, result["draws"])
