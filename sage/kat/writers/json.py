"""Write our own format, or its flat sibling whose keys are in another project's encoding."""

import json
from collections.abc import Iterable
from contextlib import closing
from typing import IO

from isokat.kat import transcoding
from isokat.kat.encoding import Encoding, encoding_for
from isokat.kat.format import Vector, write_head, write_vectors
from isokat.kat.selection import selected_vectors
from isokat.kat.table import table_of
from isokat.kat.writers import Order, stem
from isokat.parameters import ParameterSet


def supports(parameters: ParameterSet) -> bool:
    """The format holds every set."""
    return True


def file_name(parameters: ParameterSet, encoding: str | None) -> str:
    """Return `<set>.json`, or `<set>.<encoding>.json`."""
    return f"{stem(parameters, encoding)}.json"


def write(order: Order) -> None:
    """Write the vectors as they are computed."""
    parameters, vectors = order.parameters, selected_vectors(order)
    with order.open() as file, closing(vectors):
        if order.encoding is None:
            write_vectors(file, parameters, transcoding.seed_of(order), vectors)
        else:
            _write_encoded(file, order, encoding_for(parameters, order.encoding), vectors)


def _write_encoded(
    file: IO[str], order: Order, encoding: Encoding, vectors: Iterable[Vector]
) -> None:
    head = {
        "format": transcoding.FORMAT,
        "version": transcoding.VERSION,
        "set": order.parameters.name,
        "encoding": encoding.name,
        "seed": transcoding.seed_of(order),
    }
    plain = (op for op in table_of(order.parameters).operations if op.name in encoding.ops)
    write_head(file, head, order.parameters, map(encoding.operation, plain))
    file.write(' "tests": [')
    total = 0
    for total, (group, test) in enumerate(vectors, start=1):
        file.write(f"{',' if total > 1 else ''}\n  {json.dumps({'op': group['op']} | test)}")
    file.write(f'\n ],\n "numberOfTests": {total}\n}}\n')
