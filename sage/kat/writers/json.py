"""Write our own format, or its flat sibling whose keys are in another project's encoding."""

import bz2
import io
import json
from collections.abc import Iterable
from contextlib import closing
from itertools import groupby
from typing import IO, cast

from isokat.kat.building import Scope
from isokat.kat.field import selected
from isokat.kat.flags import FIELD_FLAGS
from isokat.kat.format import ENCODED_FORMAT, FORMAT, VERSION, Vector
from isokat.kat.layers import BASE_OPS
from isokat.kat.selection import Order, selected_vectors
from isokat.kat.table import table_of
from isokat.kat.wire import Json
from isokat.kat.writers import stem
from isokat.parameters import ParameterSet


def supports(parameters: ParameterSet) -> bool:
    """The format holds every set."""
    return True


def file_name(parameters: ParameterSet, encoding: str | None) -> str:
    """Return `<set>.json`, or `<set>.<encoding>.json`."""
    return f"{stem(parameters, encoding)}.json"


def write(order: Order) -> None:
    """Write the vectors, a case on each line, as they are computed."""
    if order.scope is Scope.CHOSEN_FIELD:
        _write_compressed(order)
        return
    with order.open() as file:
        _write_document(file, order)


def _write_compressed(order: Order) -> None:
    """Use bzip2, which gives the same bytes everywhere. Those of gzip depend on its library."""
    _write_document(text := io.StringIO(), order)
    with order.open() as file:
        cast(io.TextIOWrapper, file).buffer.write(bz2.compress(text.getvalue().encode()))


def _write_document(file: IO[str], order: Order) -> None:
    with closing(selected_vectors(order)) as vectors:
        _write_head(file, order)
        total = (_write_groups if order.encoding is None else _write_list)(file, vectors)
        file.write(f'\n ],\n "numberOfTests": {total}\n}}\n')


def _write_head(file: IO[str], order: Order) -> None:
    parameters, table = order.parameters, table_of(order.parameters)
    head: Json = {"format": FORMAT, "version": VERSION, "set": parameters.name}
    operations, flags = table.operations, table.flags
    if order.scope is Scope.FAMILY and (home := selected.home_of(parameters)):
        head["fieldFile"] = selected.file_name(home)
        operations = [op for op in operations if op.name not in BASE_OPS]
    elif order.scope is Scope.CHOSEN_FIELD:
        head["sharedBy"] = selected.sharers(parameters)
        flags = {"Carry": FIELD_FLAGS["Carry"]}
        operations = [op for op in operations if op.name.startswith(("base_", "field_"))]
    if encoding := order.key_format:
        head |= {"format": ENCODED_FORMAT, "encoding": encoding.name}
        operations = [encoding.operation(op) for op in operations if op.name in encoding.ops]
    head |= {"seed": order.case_seed, "parameters": parameters.definition()}
    file.write("{\n")
    for key, value in head.items():
        file.write(f' "{key}": {json.dumps(value)},\n')
    for key, entries in (
        ("notes", {name: flag.meaning for name, flag in flags.items()}),
        ("flags", {name: flag.to_json() for name, flag in flags.items()}),
        ("schemas", {operation.name: operation.schemas() for operation in operations}),
    ):
        lines = ",\n".join(f'  "{name}": {json.dumps(entry)}' for name, entry in entries.items())
        file.write(f' "{key}": {{\n{lines}\n }},\n')


def _write_groups(file: IO[str], vectors: Iterable[Vector]) -> int:
    file.write(' "testGroups": [')
    total = 0
    for group, members in groupby(vectors, key=lambda vector: vector.group):
        file.write(f'{"," if total else ""}\n  {json.dumps(group)[:-1]}, "tests": [')
        for index, vector in enumerate(members):
            file.write(f"{',' if index else ''}\n   {json.dumps(vector.test)}")
            total += 1
        file.write("\n  ]}")
    return total


def _write_list(file: IO[str], vectors: Iterable[Vector]) -> int:
    file.write(' "tests": [')
    total = 0
    for total, (group, test) in enumerate(vectors, start=1):
        file.write(f"{',' if total > 1 else ''}\n  {json.dumps({'op': group['op']} | test)}")
    return total
