"""Reading text however it was saved, and writing files whole or not at all."""

import bz2
import filecmp
import gzip
import io
import json
import os
import re
import secrets
import shutil
import stat
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from isokat.base.destinations import PathLike as PathLike
from isokat.base.destinations import is_stream, open_stream
from isokat.base.errors import InputError, LimitError

MAX_FILE_BYTES = 2**30
MAX_LINE_LENGTH = 2**22

_COMPRESSIONS: Mapping[str, tuple[bytes, Callable[[Any], Any]]] = {
    "gzip": (b"\x1f\x8b", gzip.open),
    "bzip2": (b"BZh[1-9]1AY&SY", bz2.open),
}


def _require_size(binary: Any, path: PathLike, limit: int, copy: IO[bytes] | None = None) -> None:
    """Read through a stream of unknown length, giving up as soon as it passes the limit."""
    size = 0
    while block := binary.read(2**20):
        size += len(block)
        if size > limit:
            raise _too_large(path, limit)
        if copy is not None:
            copy.write(block)


def _too_large(path: PathLike, limit: int) -> LimitError:
    return LimitError(f"{path}: larger than the limit of {limit // 2**20} MiB")


def _open_binary(path: PathLike, limit: int, stack: ExitStack) -> Any:
    """Open the file's content, decompressed, as a stream that can be rewound."""
    binary: Any = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
    status = os.fstat(binary.fileno())
    if status.st_size > limit:
        raise _too_large(path, limit)
    if not stat.S_ISREG(status.st_mode):
        pipe, binary = binary, stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        _require_size(pipe, path, limit, copy=binary)
        binary.seek(0)
    start = binary.read(10)
    for name, (magic, unpack) in _COMPRESSIONS.items():
        if re.match(magic, start):
            binary.seek(0)
            binary = stack.enter_context(unpack(binary))
            try:
                _require_size(binary, path, limit)
            except (EOFError, OSError, zlib.error) as error:
                raise InputError(f"{path}: truncated or damaged {name} data ({error})") from None
    binary.seek(0)
    return binary


@contextmanager
def open_text(
    path: PathLike, limit: int = MAX_FILE_BYTES, is_log: bool = False
) -> Iterator[IO[str]]:
    """Open a user's text file: compressed or not, UTF-8, -16 or -32, with any line endings.

    `seek(0)` rewinds it. A byte that is not of the encoding, such as a Windows-1252 letter in a
    comment, reads as U+FFFD, which no number or name accepts. A device's log may begin with zero
    bytes, which say nothing of its encoding.
    """
    with ExitStack() as stack:
        try:
            binary = _open_binary(path, limit, stack)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        start = binary.read(4)
        encoding = json.detect_encoding(start.replace(b"\0", b" ") if is_log else start)
        binary.seek(0)
        yield io.TextIOWrapper(binary, encoding=encoding, errors="replace")


def read_lines(text: IO[str]) -> Iterator[tuple[int, str]]:
    """Yield each line with its number from 1, refusing one that is too long."""
    number = 0
    while line := text.readline(MAX_LINE_LENGTH + 1):
        number += 1
        if len(line) > MAX_LINE_LENGTH:
            raise LimitError(f"line {number} is longer than {MAX_LINE_LENGTH // 2**20} MiB")
        yield number, line.rstrip("\n")


def _identity(path: PathLike) -> object:
    """Return what two names of one file share, whether or not it exists yet."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def require_own_paths(outputs: Iterable[PathLike], inputs: Iterable[object] = ()) -> None:
    """Refuse an output that is an input file, another output, or no place for a file.

    Inputs that are not files are passed over.
    """
    paths = (x for x in inputs if isinstance(x, str | os.PathLike) and os.path.isfile(x))  # noqa: PTH113
    taken = {_identity(path): f"the input {path}" for path in paths}
    for path in outputs:
        is_stream(path)
        if other := taken.get(_identity(path)):
            raise InputError(f"writing {path} would overwrite {other}")
        taken[_identity(path)] = "another output of this call; write them to different folders"


def is_stored(path: PathLike) -> bool:
    """Tell whether writing there would replace a file."""
    return not is_stream(path) and Path(path).exists()


def write_atomically(path: PathLike, *, replace: bool = True) -> AbstractContextManager[IO[str]]:
    """Open a UTF-8 file that goes to `path` only if the block ends without an exception.

    Line endings are written as given. A stream such as /dev/stdout keeps what it holds. Without
    `replace`, a file that is there stays, and writing is refused as soon as it differs from it.
    """
    if is_stream(path):
        return _adding(path)
    return _replacing(path, replace) if replace or not is_stored(path) else _comparing(path)


@contextmanager
def _naming_failure(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _adding(path: PathLike) -> Iterator[IO[str]]:
    with _naming_failure(path):
        stream = open_stream(path)
    with stream, tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as draft:
        yield draft
        draft.seek(0)
        for printed in sys.stdout, sys.stderr:  # what was printed earlier comes first
            printed.flush()
        shutil.copyfileobj(cast(IO[bytes], draft.buffer), stream)


@contextmanager
def _replacing(path: PathLike, replace: bool) -> Iterator[IO[str]]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        with _naming_failure(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            file = draft.open("x", encoding="utf-8", newline="")
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            if not replace and not filecmp.cmp(draft, target, shallow=False):  # made meanwhile
                raise _other_content(path)
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _other_content(path: PathLike) -> InputError:
    return InputError(
        f"{path} exists and has other content; choose another folder, or replace it with --force "
        "(in Python, force=True)"
    )


class _Comparison(io.BytesIO):
    """Takes only the bytes that come next in a file, and stores none."""

    def __init__(self, stored: IO[bytes]) -> None:
        self._stored = stored

    def write(self, data: Any, /) -> int:
        if self._stored.read(len(data)) != data:
            raise _other_content(self._stored.name)
        return len(data)


@contextmanager
def _comparing(path: PathLike) -> Iterator[IO[str]]:
    with _naming_failure(path):
        stored = Path(path).open("rb")  # noqa: SIM115
    with stored:
        yield io.TextIOWrapper(_Comparison(stored), "utf-8", newline="", write_through=True)
        if stored.read(1):
            raise _other_content(path)
