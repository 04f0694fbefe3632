"""Write our own format, or its flat sibling whose keys are in another project's encoding."""

import json
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import IO

from isokat.base.files import write_atomically
from isokat.kat import transcoding
from isokat.kat.encodings import encoding_for
from isokat.kat.format import Vector, write_vectors
from isokat.kat.table import family_of
from isokat.kat.writers import Order
from isokat.parameters import ParameterSet


def supports(parameters: ParameterSet) -> bool:
    """The format holds every set."""
    return True


def write(order: Order) -> Path:
    """Write `<set>.json`, or `<set>.<encoding>.json`."""
    parameters, vectors = order.parameters, transcoding.ordered_vectors(order)
    if order.encoding is None:
        path = order.folder / f"{parameters.name}.json"
        with write_atomically(path) as file, closing(vectors):
            write_vectors(file, parameters, transcoding.seed_of(order), vectors)
        return path
    encoding = encoding_for(parameters, order.encoding).name
    path = order.folder / f"{parameters.name}.{encoding}.json"
    with write_atomically(path) as file, closing(vectors):
        _write_encoded(file, order, encoding, vectors)
    return path


def _write_encoded(file: IO[str], order: Order, encoding: str, vectors: Iterable[Vector]) -> None:
    head = {
        "format": transcoding.FORMAT,
        "version": transcoding.VERSION,
        "set": order.parameters.name,
        "encoding": encoding,
        "seed": transcoding.seed_of(order),
        "parameters": order.parameters.definition(),
        "notes": dict(family_of(order.parameters).flags),
    }
    file.write("{\n")
    file.writelines(f' "{key}": {json.dumps(value)},\n' for key, value in head.items())
    file.write(' "tests": [')
    total = 0
    for total, (group, test) in enumerate(vectors, start=1):
        file.write(f"{',' if total > 1 else ''}\n  {json.dumps({'op': group['op']} | test)}")
    file.write(f'\n ],\n "numberOfTests": {total}\n}}\n')
