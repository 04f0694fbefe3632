"""One module for each `--format` of `generate`, named after it. Each has

- `supports(parameters)`, which tells whether the format can hold the set;
- `write(order)`, which writes one file atomically and returns its path.
"""

from dataclasses import dataclass
from pathlib import Path

from isokat.base.progress import Progress
from isokat.kat.workers import Workers
from isokat.parameters import ParameterSet


@dataclass(frozen=True)
class Order:
    """What `generate` was asked for. A seed, count or encoding of None is the format's default."""

    parameters: ParameterSet
    folder: Path
    seed: str | None
    count: int | None
    encoding: str | None
    backend: str
    workers: Workers
    progress: Progress
