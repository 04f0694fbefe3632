"""What the name of an output stands for: a file to replace, or a stream to add to."""

import fcntl
import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import IO

from isokat.base.errors import InputError

PathLike = str | os.PathLike[str]

_DESCRIPTOR = re.compile(r"(?:/dev|/proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d+)")


def _descriptor_name(path: PathLike) -> re.Match[str] | None:
    """Follow links that have no loop as far as a name such as /dev/fd/3, if they lead to one."""
    link = Path(path)
    while True:
        link = Path(os.path.realpath(link.parent), link.name)
        if (found := _DESCRIPTOR.fullmatch(str(link))) or not link.is_symlink():
            return found
        link = link.parent / link.readlink()


def _standard_descriptor(path: PathLike) -> int | None:
    """Return 1 or 2 if standard output or standard error goes to this file."""
    for number in 1, 2:
        with suppress(OSError, ValueError):
            if os.path.samestat(Path(path).stat(), os.fstat(number)):
                return number
    return None


def is_standard_output(path: PathLike) -> bool:
    """Tell whether what is written there would mix with what is printed."""
    return _standard_descriptor(path) == 1 and not Path(path).samefile(os.devnull)


def is_stream(path: PathLike) -> bool:
    """Tell a pipe, a terminal or an open file from a file's own name. Refuse what is neither."""
    try:
        mode = Path(path).stat().st_mode
    except FileNotFoundError:
        return False
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
    if stat.S_ISDIR(mode) or stat.S_ISBLK(mode):
        raise InputError(f"cannot write {path}: it is not a regular file")
    return not stat.S_ISREG(mode) or bool(_descriptor_name(path) or _standard_descriptor(path))


def open_stream(path: PathLike) -> IO[bytes]:
    """Open a stream, to write after what it holds.

    Our own descriptor is shared: opened again by name, it would have a position of its own.
    """
    name = _descriptor_name(path)
    is_ours = name and name["process"] in (None, str(os.getpid()))
    number = int(name["number"]) if name and is_ours else _standard_descriptor(path)
    if number is None:
        return Path(path).open("ab")
    if fcntl.fcntl(number, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
        raise InputError(f"cannot write {path}: it is open for reading only")
    return os.fdopen(os.dup(number), "wb")
