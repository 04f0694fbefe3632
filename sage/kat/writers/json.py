"""Write our own format."""

from pathlib import Path

from isokat.base.errors import InputError
from isokat.base.files import write_atomically
from isokat.kat.building import DEFAULT_SEED, build_vectors
from isokat.kat.format import write_vectors
from isokat.kat.writers import Order
from isokat.parameters import ParameterSet


def supports(parameters: ParameterSet) -> bool:
    """The format holds every set."""
    return True


def write(order: Order) -> Path:
    """Write `<set>.json`."""
    if order.encoding is not None:
        raise InputError("the json format takes no encoding")
    seed = DEFAULT_SEED if order.seed is None else order.seed
    vectors = build_vectors(
        order.parameters,
        seed=seed,
        count=order.count,
        backend=order.backend,
        workers=order.workers,
        progress=order.progress,
    )
    path = order.folder / f"{order.parameters.name}.json"
    with write_atomically(path) as file:
        write_vectors(file, order.parameters, seed, vectors)
    return path
