"""Finding a sanitizer's report in a program's standard error, and quoting what locates the bug."""

import re
from itertools import takewhile

_START = re.compile(
    rb"(?:ERROR|WARNING|SUMMARY): \w+Sanitizer"
    rb"|(?<!\S)\S{0,200}:\d+: runtime error: |WARNING: DATA RACE"
)
_ACCESS = re.compile(r"(?im)^\s*((?:read|write) of size \d+)|caused by a (\w+ memory access)")
# AddressSanitizer writes "#0 0x4f in f a.c:1", ThreadSanitizer "#0 f a.c:1", and Go two lines.
_FRAME = re.compile(r"(?m)^\s*#\d+ +(?:0x\w+ +)?(?:in )?(.*\S)|^  (\S+\(\))\n\s+(\S+:\d+)")
_ADDRESSES = re.compile(r" (?:on (?:unknown )?address|at pc|\(pc) 0x.*| \(pid=\d+\)")
_CALLER = re.compile(r"libffi|ffi_call|_ctypes|__libc_start")
_FRAMES, _WIDTH = 5, 160
_OVERLAP_BYTES, _KEPT_BYTES = 256, 2**14


class SanitizerLog:
    """Takes the stream in pieces, and keeps the beginning of the first report."""

    def __init__(self) -> None:
        self._kept, self._has_begun = b"", False

    def add(self, data: bytes) -> None:
        """Take in the next piece."""
        text = self._kept + data
        if not self._has_begun and (start := _START.search(text)):
            text, self._has_begun = text[start.start() :], True
        self._kept = text[:_KEPT_BYTES] if self._has_begun else text[-_OVERLAP_BYTES:]

    @property
    def report(self) -> str | None:
        """The headline, the access and the top of the first stack, on one line.

        >>> log = SanitizerLog()
        >>> log.add(b"==7==ERROR: AddressSanitizer: stack-overflow on address 0x7f\\n    #0 0x5")
        >>> log.add(b"5 in walk a.c:9\\n    #1 0x56 in main a.c:20\\n\\nShadow byte legend\\n")
        >>> log.report
        'ERROR: AddressSanitizer: stack-overflow; in walk a.c:9, called by main a.c:20'
        """
        if not self._has_begun:
            return None
        headline, _, rest = self._kept.decode(errors="replace").partition("\n")
        parts = [_ADDRESSES.sub("", headline)[: 2 * _WIDTH]]
        if first := _FRAME.search(rest):
            stack = rest[first.start() :].strip("\n").partition("\n\n")[0]
            frames = (" ".join(filter(None, frame)) for frame in _FRAME.findall(stack))
            own = [*takewhile(lambda frame: not _CALLER.search(frame), frames)][:_FRAMES]
            parts += ["".join(access) for access in _ACCESS.findall(rest[: first.start()])[:1]]
            parts += [f"in {', called by '.join(frame[:_WIDTH] for frame in own)}"] * bool(own)
        return "; ".join(parts)
