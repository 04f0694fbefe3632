"""A record of the tasks that a long run has finished, so that an interrupted one can resume.

A journal is a scratch file, not a format. Each entry holds a digest of the release, the function
and the task, so only the very same work is ever reused.
"""

import fcntl
import io
import os
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from isokat.parameters import ParameterSet

KEPT_DAYS = 7
# An interrupted run that was shorter than this is not worth resuming.
_WORTHWHILE_SECONDS = 1

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


def default_folder() -> Path:
    """Return isokat's folder in the user's cache."""
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "isokat"


class _ByValue(pickle.Pickler):
    """Pickles equal work to equal bytes, whatever its objects share or have cached."""

    def reducer_override(self, value: Any) -> Any:
        return (dict, (value.definition(),)) if isinstance(value, ParameterSet) else NotImplemented


def _digest(*work: Any) -> bytes:
    buffer = io.BytesIO()
    pickler = _ByValue(buffer)
    pickler.fast = True
    pickler.dump(work)
    return sha256(buffer.getvalue()).digest()


def _replay(file: IO[bytes], key: bytes, tasks: Iterator[Any]) -> Generator[Any, None, list[Any]]:
    """Yield stored results while they match; return the first task that has none, in a list."""
    for task in tasks:
        position = file.tell()
        try:
            digest, checksum, data = pickle.load(file)
        except Exception:  # the end, or an entry that the interruption cut short
            digest = checksum = data = b""
        if digest != _digest(key, task) or checksum != sha256(data).digest():
            file.seek(position)
            return [task]
        yield pickle.loads(data)
    return []


@dataclass(frozen=True)
class Journal:
    """Journals in a folder. With `resume`, a run starts from the one that it left there."""

    folder: Path
    resume: bool = False

    def map(
        self, compute: Mapper, function: Callable[[Any], Any], tasks: Iterable[Any]
    ) -> Iterator[Any]:
        """Yield what `compute(function, tasks)` does. The journal goes once the run is complete.

        :meta private:
        """
        pending = iter(tasks)
        first = list(islice(pending, 1))
        key, pending = _digest(version("isokat"), function, first), chain(first, pending)
        path = self.folder / f"{key.hex()[:32]}.journal"
        if (file := self._open(path)) is None:
            yield from compute(function, pending)
            return
        started, complete = time.monotonic(), False
        try:
            if self.resume:
                unfinished = yield from _replay(file, key, pending)
                pending = chain(unfinished, pending)
            file.truncate()
            yield from _record(file, key, compute, function, pending)
            complete = True
        finally:
            if complete or not (self.resume or time.monotonic() - started > _WORTHWHILE_SECONDS):
                path.unlink(missing_ok=True)
            file.close()

    def _open(self, path: Path) -> IO[bytes] | None:
        """Return None if the folder cannot be written, or the same run is going on elsewhere."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for old in self.folder.glob("*.journal"):
                with suppress(FileNotFoundError):
                    if time.time() - old.stat().st_mtime > KEPT_DAYS * 86400:
                        old.unlink()
            path.touch(mode=0o600)
            file = path.open("r+b")
        except OSError:
            return None
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            file.close()
            return None
        return file


def _record(
    file: IO[bytes], key: bytes, compute: Mapper, function: Any, tasks: Iterable[Any]
) -> Iterator[Any]:
    digests: deque[bytes] = deque()

    def noted() -> Iterator[Any]:
        for task in tasks:
            digests.append(_digest(key, task))
            yield task

    for result in compute(function, noted()):
        data = pickle.dumps(result)
        entry = digests.popleft(), sha256(data).digest(), data
        if not file.closed:
            try:
                pickle.dump(entry, file)
                file.flush()
            except OSError:  # a journal is optional: give its room back, and go on without it
                with suppress(OSError), file:
                    os.ftruncate(file.fileno(), 0)
        yield result
