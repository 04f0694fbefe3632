"""`isokat generate` as a function."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.files import PathLike, is_stored, require_own_paths
from isokat.base.integers import as_integer
from isokat.base.plugins import plugin
from isokat.base.progress import Progress, silent
from isokat.kat.building import Scope
from isokat.kat.field.selected import file_name, home_of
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
    the stored one, and the file of its field's cases is written beside it. Any other file holds
    those too. `key_space` keeps to those secrets, by default those of the encoding's program.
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
    for part in in_writing_order(split(checked(order), format)):
        plugin(WRITERS, format, "format").write(part)
    return path


def split(order: Order, format: str) -> list[Order]:
    """Return an order, and if it is for the stored files, another for the file of its field."""
    narrowing = order.encoding, order.key_space, order.ops, order.smoke or None
    is_whole = format == "json" and order.has_stored_cases and narrowing == (None,) * 4
    if not (is_whole and (home := home_of(order.parameters))):
        return [order]
    path = order.path.with_name(file_name(home))
    field = replace(order, parameters=home, path=path, scope=Scope.CHOSEN_FIELD)
    return [replace(order, scope=Scope.FAMILY), field]


def in_writing_order(orders: Iterable[Order]) -> list[Order]:
    """Put files that are there first: each is only compared, so a refusal finds nothing written.

    A field's file, which several sets may ask for, comes once.
    """
    distinct = {(order.path, order.parameters): order for order in orders}
    return sorted(distinct.values(), key=lambda order: not (order.force or is_stored(order.path)))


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
