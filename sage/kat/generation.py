"""`isokat generate` as a function."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.files import PathLike, require_own_paths
from isokat.base.integers import as_integer
from isokat.base.plugins import plugin
from isokat.base.progress import Progress, silent
from isokat.kat.key_spaces import keys_of, typed_key_space
from isokat.kat.selection import Order
from isokat.kat.table import table_of
from isokat.kat.workers import Workers
from isokat.parameters import ParameterSet, built_in_sets, lookup
from isokat.parameters.registry import SetLike

MAX_COUNT = 10**7

WRITERS = "isokat.kat.writers"


def sets_for(format: str) -> list[ParameterSet]:
    """Return the built-in sets that a format can hold."""
    return list(filter(plugin(WRITERS, format, "format").supports, built_in_sets()))


def output_path(
    parameters: ParameterSet, folder: PathLike, format: str, encoding: str | None
) -> Path:
    """Return the file that `generate` writes, or refuse a set that the format cannot hold."""
    writer = plugin(WRITERS, format, "format")
    if not writer.supports(parameters):
        names = ", ".join(s.name for s in sets_for(format))
        raise InputError(f"the format {format} cannot hold {parameters.name}; it is for {names}")
    name: str = writer.file_name(parameters, encoding)
    return Path(folder) / name


def generate(
    parameters: SetLike,
    folder: PathLike = ".",
    *,
    seed: str | None = None,
    count: int | None = None,
    format: str = "json",
    encoding: str | None = None,
    key_space: Any = None,
    ops: Collection[str] | None = None,
    smoke: bool = False,
    force: bool = False,
    backend: str = "native",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Path:
    """Write one set's vectors into a folder, and return the file's path.

    `count` is the number of cases in each random group. Without a seed and a count, the file is
    the stored one. `key_space` keeps to those secrets, by default those of the encoding's program.
    `ops` keeps those operations, and `smoke` a few cases of each kind. A file of that name with
    other content is refused, unless `force` is true; it is then replaced once the new one is whole.
    """
    found = lookup(parameters)
    path = output_path(found, folder, format, encoding)
    require_own_paths([path], [parameters])
    workers = workers or Workers()
    order = Order(
        found, path, seed, count, encoding, backend, workers, progress, key_space, ops, smoke, force
    )
    plugin(WRITERS, format, "format").write(checked(order))
    return path


def checked(order: Order) -> Order:
    """Return an order with its options as the writers take them, or refuse it."""
    found, count, ops = order.parameters, order.count, order.ops
    if count is not None:
        count = as_integer(count, "count")
        if not 0 <= count <= MAX_COUNT:
            raise LimitError(f"count must lie between 0 and {MAX_COUNT}, not {brief(count)}")
    seed = None if order.seed is None else str(order.seed)
    order.workers.require_backend(order.backend)
    table, key_space = table_of(found), typed_key_space(order.key_space)
    if key_space is None and order.key_format:
        key_space = order.key_format.key_space
    if key_space is not None:  # refuse one that does not fit
        keys_of(order.scheme, key_space)
    if ops is not None:
        ops = [table.operation(op).name for op in ([ops] if isinstance(ops, str) else ops)]
    if order.smoke and count is not None:
        raise InputError("a smoke test has as few cases as will do, so it takes no count")
    return replace(order, seed=seed, count=count, key_space=key_space, ops=ops)
