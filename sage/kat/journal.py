"""A record of the tasks that a long run has finished, so that an interrupted one can resume.

A journal is a scratch SQLite file, not a format. Each row holds a digest of the release, the
function and the task, so only the very same work is ever reused.
"""

import io
import os
import pickle
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any

from isokat.parameters import ParameterSet

KEPT_DAYS = 7
# An interrupted run that was shorter than this is not worth resuming.
_WORTHWHILE_SECONDS = 1

_SETUP = """
    PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS done (digest BLOB PRIMARY KEY, result BLOB)
"""
_FIND, _STORE = "SELECT result FROM done WHERE digest = ?", "REPLACE INTO done VALUES (?, ?)"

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
        if (rows := self._open(path)) is None:
            yield from compute(function, pending)
            return
        started, complete = time.monotonic(), False
        try:
            for task in pending if self.resume else ():
                try:
                    [[stored]] = rows.execute(_FIND, [_digest(key, task)])
                    result = pickle.loads(zlib.decompress(stored))  # which has a checksum
                except (ValueError, TypeError, sqlite3.Error, zlib.error):  # none, or damaged
                    pending = chain([task], pending)
                    break
                yield result
            ahead, behind = tee((_digest(key, task), task) for task in pending)
            results = compute(function, (task for _, task in ahead))
            for result, (digest, _) in zip(results, behind, strict=True):
                try:
                    rows.execute(_STORE, [digest, zlib.compress(pickle.dumps(result), 1)])
                except sqlite3.Error:  # a journal is optional: give its room back, and go on
                    _discard(rows, path)
                yield result
            complete = True
        finally:
            if complete or not (self.resume or time.monotonic() - started > _WORTHWHILE_SECONDS):
                _discard(rows, path)
            rows.close()

    def _open(self, path: Path) -> sqlite3.Connection | None:
        """Return None if the folder cannot be written, or the same run is going on elsewhere."""
        with ExitStack() as on_failure, suppress(OSError, sqlite3.Error):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for old in self.folder.glob("*.journal*"):
                with suppress(FileNotFoundError):
                    if time.time() - old.stat().st_mtime > KEPT_DAYS * 86400:
                        old.unlink()
            path.touch(mode=0o600)
            rows = sqlite3.connect(path, timeout=0, isolation_level=None)
            on_failure.callback(rows.close)
            rows.executescript(_SETUP)
            on_failure.pop_all()
            return rows
        return None


def _discard(rows: sqlite3.Connection, path: Path) -> None:
    rows.close()
    for file in path, path.with_suffix(".journal-wal"):
        file.unlink(missing_ok=True)
