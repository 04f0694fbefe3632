"""One module for each `--format` of `generate`, named after it. Each has

- `supports(parameters)`, which tells whether the format can hold the set;
- `file_name(parameters, encoding)`;
- `write(order)`, which writes that file through `order.open()`.
"""

from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from isokat.base.files import write_atomically
from isokat.base.progress import Progress
from isokat.kat.encoding import encoding_for
from isokat.kat.workers import Workers
from isokat.parameters import ParameterSet


@dataclass(frozen=True)
class Order:
    """What `generate` was asked for. A seed, count or encoding of None is the format's default."""

    parameters: ParameterSet
    path: Path
    seed: str | None
    count: int | None
    encoding: str | None
    backend: str
    workers: Workers
    progress: Progress
    key_space: Any = None
    ops: Collection[str] | None = None
    smoke: bool = False
    force: bool = False

    def open(self) -> AbstractContextManager[IO[str]]:
        """Open the file. Its name is our choice, so only `force` replaces other content."""
        return write_atomically(self.path, replace=self.force)


def stem(parameters: ParameterSet, encoding: str | None) -> str:
    """Return `<set>`, or `<set>.<encoding>`."""
    name = parameters.name
    return name if encoding is None else f"{name}.{encoding_for(parameters, encoding).name}"
