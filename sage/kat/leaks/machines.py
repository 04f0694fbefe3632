"""Counting needs x86-64 code, and x86-64 Linux to run it."""

import platform
import sys
from collections.abc import Iterable
from pathlib import Path

from isokat.base.files import PathLike

_ELF = b"\x7fELF"
_X86_64 = b"\x3e\0"
_SEARCHED_BYTES = 2**24  # an archive's first member comes after its index


def unfit_machine() -> str | None:
    """Say why nothing can be counted here, if that is so."""
    if sys.platform == "linux" and platform.machine() == "x86_64" and sys.maxsize > 2**32:
        return None
    return f"counting needs x86-64 Linux, and this is {platform.machine()} {platform.system()}"


def foreign_file(paths: Iterable[PathLike]) -> str | None:
    """Say which of these files, or of those in these folders, is for another processor."""
    for path in map(Path, paths):
        for file in filter(Path.is_file, [path, *sorted(path.rglob("*.[aos]*"))]):
            with file.open("rb") as opened:
                _, found, header = opened.read(_SEARCHED_BYTES).partition(_ELF)
            if found and header[:1] in (b"\1", b"\2") and header[14:16] not in (_X86_64, b""):
                return f"{file.name} is for another processor than x86-64"
    return None
