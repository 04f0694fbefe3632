"""The process that holds a library, and runs a counted copy of its code in place of the original.

The original loses the right to execute, so whatever arrives there faults, and is sent on to the
copy. The handler is Python. That is safe, since each fault comes from the library's own code and
never interrupts the interpreter.
"""

import ctypes
import mmap
import os
import re
import signal
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from isokat.kat.leaks.copying import WATCHED, Copy
from isokat.kat.library import child

# Calls into these are not followed, unless the user names the file.
_GENERAL_PURPOSE = re.compile(
    r"lib(c|m|mvec|dl|rt|pthread|gcc_s|atomic|g?omp|[a-z]+san|stdc\+\+|c\+\+(abi)?|python[\d.]*"
    r"|gmp(xx)?|mpfr|flint|ntl|pari[\w-]*|crypto|ssl|sodium)(-[\d.]+)?\.so"
)
_GO = b"\xff Go buildinf:"
_STARTS_THREADS = re.compile(rb"\0(pthread_create|thrd_create|GOMP_|__kmpc_|_ZNSt6thread)")

_HANDLER = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_SA_SIGINFO = 4
_RAX, _RIP = 40 + 8 * 13, 40 + 8 * 16  # in a ucontext_t


class _Sigaction(ctypes.Structure):
    _fields_ = (
        ("handler", _HANDLER),
        ("mask", ctypes.c_char * 128),
        ("flags", ctypes.c_int),
        ("restorer", ctypes.c_void_p),
    )


class _Segment(NamedTuple):
    """Executable memory, which holds a file from `offset` on."""

    span: range
    path: str
    offset: int
    is_writable: bool


def _segments() -> Iterator[_Segment]:
    maps = os.fsdecode(Path("/proc/self/maps").read_bytes())
    for line in re.finditer(r"(?m)^(\w+)-(\w+) r(.)x. (\w+) \S+ \d+ +(/.*)$", maps):
        span = range(int(line[1], 16), int(line[2], 16))
        yield _Segment(span, line[5], int(line[4], 16), line[3] == "w")


class _Counted(child._Loaded):
    """The library, and each file that it calls and that is neither Python's nor general-purpose."""

    def __init__(self, path: str, preloads: Sequence[str], **rest: Any) -> None:
        self._pythons = {segment.path for segment in _segments()}
        super().__init__(path, preloads, **rest)
        self._named = {os.path.realpath(file) for file in (path, *preloads) if os.sep in file}
        self._libc = libc = ctypes.CDLL(None)
        names = [name for name in reversed(WATCHED) if hasattr(libc, name)]
        self._known = {ctypes.cast(libc[x], ctypes.c_void_p).value or 0: x for x in names}
        self._copies: dict[_Segment, Copy] = {}
        self._passed_over: dict[_Segment, None] = {}
        self._has_threads = False
        self._lock = threading.Lock()
        self._action = _Sigaction(_HANDLER(self._on_fault), b"", _SA_SIGINFO)

    def begin(self) -> str | None:
        """Count from now on, or say why not."""
        try:
            self._adopt([segment for segment in _segments() if segment.path in self._named])
        except OSError as error:
            return str(error)
        self._libc.sigaction(signal.SIGSEGV, ctypes.byref(self._action), None)
        return None

    def _adopt(self, segments: Sequence[_Segment]) -> None:
        for path in {segment.path for segment in segments}:
            content = Path(path).read_bytes()
            if _GO in content:
                raise OSError("Go's runtime has its own stacks and signal handlers")
            self._has_threads |= bool(_STARTS_THREADS.search(content))
        for segment in segments:
            self._copies[segment] = Copy(segment.span, self._has_threads, self._known)
            start, size = map(ctypes.c_size_t, (segment.span.start, len(segment.span)))
            if self._libc.mprotect(
                start, size, mmap.PROT_READ | mmap.PROT_WRITE * segment.is_writable
            ):
                raise OSError("the system does not let its code be replaced")

    def _copy_holding(self, address: int) -> Copy | None:
        return next((copy for copy in self._copies.values() if address in copy.span), None)

    def _follow(self, target: int) -> int:
        """Return where a jump to that address is to go."""
        if not any(target in segment.span for segment in (*self._copies, *self._passed_over)):
            for segment in [x for x in _segments() if target in x.span]:
                is_pythons = segment.path in self._pythons
                if is_pythons or _GENERAL_PURPOSE.match(Path(segment.path).name):
                    self._passed_over[segment] = None
                else:
                    self._adopt([segment])
        copy = self._copy_holding(target)
        return copy.place_of(target) if copy else target

    def _resumption(self, fault: int, rax: int) -> int | None:
        for copy in [*self._copies.values()]:
            if fault in copy.chains:
                return copy.add_target(fault, rax, self._follow(rax))
        original = self._copy_holding(fault)
        return original.place_of(fault) if original else None

    def _on_fault(self, number: int, information: int, context: int) -> None:
        rip, rax = (ctypes.c_size_t.from_address(context + at) for at in (_RIP, _RAX))
        try:
            with self._lock:
                place = self._resumption(rip.value, rax.value)
        except Exception as error:  # to return would be to fault again
            os.write(2, os.fsencode(f"cannot count it: {error}"))
            os._exit(1)
        if place is None:  # the library's own crash, which now ends the process
            self._libc.signal(signal.SIGSEGV, None)
        else:
            rip.value = place

    def counts(self) -> dict[str, Any]:
        """Return each counter that has moved since the last time, and the files passed over."""
        files = []
        for segment, copy in self._copies.items():
            shift = segment.offset - segment.span.start
            counted = zip(copy.counters, copy.arena.take_counts(), strict=True)
            moved = [(site + shift, *what, count) for (site, *what), count in counted if count]
            files.append((segment.path, moved))
        others = [Path(segment.path).name for segment in self._passed_over]
        return {"files": files, "others": [x for x in others if _GENERAL_PURPOSE.match(x)]}


if __name__ == "__main__":
    child.main(_Counted)
