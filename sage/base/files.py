"""Reading text however it was saved, and writing files whole or not at all."""

import codecs
import gzip
import io
import os
import secrets
import shutil
import stat
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from isokat.base.errors import InputError, LimitError

MAX_FILE_BYTES = 2**30
MAX_LINE_LENGTH = 2**22

PathLike = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _encoding(head: bytes) -> str:
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    if len(head) == 4 and head.count(0) == 2 and head[0] + head[2] == 0:
        return "utf-16-be"
    if len(head) == 4 and head.count(0) == 2 and head[1] + head[3] == 0:
        return "utf-16-le"
    return "utf-8-sig"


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
    is_gzip = binary.read(2) == b"\x1f\x8b"
    binary.seek(0)
    if is_gzip:
        binary = stack.enter_context(gzip.GzipFile(fileobj=binary, mode="rb"))
        _require_size(binary, path, limit)
        binary.seek(0)
    return binary


@contextmanager
def open_text(path: PathLike, limit: int = MAX_FILE_BYTES) -> Iterator[IO[str]]:
    """Open a user's text file: gzipped or not, UTF-8, -16 or -32, with any line endings.

    `seek(0)` rewinds it. A byte that is not of the encoding, such as a Windows-1252 letter in a
    comment, reads as U+FFFD, which no number or name accepts.
    """
    with ExitStack() as stack:
        try:
            binary = _open_binary(path, limit, stack)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path}: truncated or damaged gzip data ({error})") from None
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        encoding = _encoding(binary.read(4))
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
    except (OSError, ValueError):
        return os.path.realpath(path) if "\0" not in str(path) else path
    return status.st_dev, status.st_ino


def require_own_paths(outputs: Iterable[PathLike], inputs: Iterable[object] = ()) -> None:
    """Refuse an output that is an input file, or another output. Other inputs are passed over."""
    paths = (x for x in inputs if isinstance(x, str | os.PathLike) and os.path.isfile(x))  # noqa: PTH113
    taken = {_identity(path): f"the input {path}" for path in paths}
    for path in outputs:
        if other := taken.get(_identity(path)):
            raise InputError(f"writing {path} would overwrite {other}")
        taken[_identity(path)] = "another output of this call; write them to different folders"


@contextmanager
def write_atomically(path: PathLike) -> Iterator[IO[str]]:
    """Open a UTF-8 file that replaces `path` only if the block ends without an exception.

    Line endings are written as given.
    """
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            file = draft.open("x", encoding="utf-8", newline="")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
