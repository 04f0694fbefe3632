"""`isokat generate` as a function."""

from pathlib import Path

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.files import PathLike
from isokat.base.integers import as_integer
from isokat.base.plugins import plugin
from isokat.base.progress import Progress, silent
from isokat.kat.workers import Workers
from isokat.kat.writers import Order
from isokat.parameters import ParameterSet, built_in_sets, lookup
from isokat.parameters.registry import SetLike

MAX_COUNT = 10**7

WRITERS = "isokat.kat.writers"


def sets_for(format: str) -> list[ParameterSet]:
    """Return the built-in sets that a format can hold."""
    return list(filter(plugin(WRITERS, format, "format").supports, built_in_sets()))


def require_format(parameters: ParameterSet, format: str) -> None:
    """Refuse a set that the format cannot hold."""
    if not plugin(WRITERS, format, "format").supports(parameters):
        names = ", ".join(s.name for s in sets_for(format))
        raise InputError(f"the format {format} cannot hold {parameters.name}; it is for {names}")


def generate(
    parameters: SetLike,
    folder: PathLike = ".",
    *,
    seed: str | None = None,
    count: int | None = None,
    format: str = "json",
    encoding: str | None = None,
    backend: str = "native",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Path:
    """Write one set's vectors into a folder, and return the file's path.

    `count` is the number of cases in each random group. Without a seed and a count, the file is
    the stored one. An earlier file is replaced only once the new one is whole.
    """
    found = lookup(parameters)
    require_format(found, format)
    if count is not None:
        count = as_integer(count, "count")
        if not 0 <= count <= MAX_COUNT:
            raise LimitError(f"count must lie between 0 and {MAX_COUNT}, not {brief(count)}")
    seed = None if seed is None else str(seed)
    workers = workers or Workers()
    workers.require_backend(backend)
    order = Order(found, Path(folder), seed, count, encoding, backend, workers, progress)
    path: Path = plugin(WRITERS, format, "format").write(order)
    return path
