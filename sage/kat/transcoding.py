"""Vectors in another project's encoding."""

from collections.abc import Generator, Iterable, Iterator, Sequence

from isokat.base.errors import RefusedError
from isokat.kat.answers import answer, result_of
from isokat.kat.building import DEFAULT_SEED, build_vectors
from isokat.kat.encoding import Encoding, encoding_for
from isokat.kat.format import Vector, stored_vectors
from isokat.kat.numbering import numbered, recorded_numbers
from isokat.kat.table import Operation, Scheme, Values, scheme_for, table_of
from isokat.kat.wire import Json, read_fields, write_fields
from isokat.kat.writers import Order

FORMAT = "isokat-encoded-vectors"
VERSION = 1


def read_input(operation: Operation, given: Json) -> Values:
    """Return a case's inputs as Python values."""
    return read_fields(given, "input", operation.inputs, operation.optional)


def write_input(operation: Operation, given: Values) -> Json:
    """Invert `read_input`."""
    return write_fields(given, {**operation.inputs, **operation.optional})


def transcode(encoding: Encoding, plain: Operation, test: Json) -> Json | None:
    """Return a case with its keys as bytes, or None if the encoding cannot hold them."""
    if plain.name not in encoding.ops:
        return test
    encoded = encoding.operation(plain)
    try:
        given = encoding.encode_input(read_input(plain, test["input"]))
    except RefusedError:
        return None
    test = test | {"input": write_input(encoded, given)}
    if "output" in test:
        outputs = encoding.encode_output(read_fields(test["output"], "output", plain.outputs, {}))
        test["output"] = write_fields(outputs, encoded.outputs)
    return test


def computed_test(
    scheme: Scheme, operation: Operation, comment: str, given: Values, flags: Iterable[str] = ()
) -> Json:
    """Return a case with our answer to it."""
    written = write_input(operation, given)
    reply = answer(scheme, operation, written)
    test = {"comment": comment, "flags": list(flags), "result": result_of(reply), "input": written}
    return test | reply


def byte_vectors(encoding: Encoding, scheme: Scheme) -> Iterator[Vector]:
    """Yield the encoding's own cases, without numbers."""
    for op, comment, given, flags in encoding.byte_cases(scheme):
        operation = encoding.operation(table_of(scheme.parameters).operation(op))
        group = {"op": op, "comment": "lengths and byte forms"}
        yield Vector(group, computed_test(scheme, operation, comment, given, flags))


def key_space_vectors(
    scheme: Scheme, cases: Iterable[tuple[str, str, Values, Sequence[str]]]
) -> Iterator[Vector]:
    """Yield a key space's own cases, without numbers."""
    for op, comment, given, flags in cases:
        test = computed_test(
            scheme, table_of(scheme.parameters).operation(op), comment, given, flags
        )
        yield Vector({"op": op, "comment": "keys from the declared space"}, test)


def seed_of(order: Order) -> str:
    """Return the seed that an order asks for."""
    return DEFAULT_SEED if order.seed is None else order.seed


def _plain_vectors(order: Order) -> Generator[Vector]:
    """Compute the cases, or read them if they are the stored ones and need a Sage that we lack."""
    asked = seed_of(order), order.count, order.key_space, order.backend
    is_stored = asked == (DEFAULT_SEED, None, None, "native")
    if is_stored and table_of(order.parameters).lacks_sage():
        yield from stored_vectors(order.parameters)
        return
    yield from build_vectors(
        order.parameters,
        seed=seed_of(order),
        count=order.count,
        key_space=order.key_space,
        backend=order.backend,
        workers=order.workers,
        progress=order.progress,
    )


def ordered_vectors(order: Order) -> Generator[Vector]:
    """Return the vectors that an order asks for.

    In an encoding they are the cases of the operations with keys, less those that it cannot hold
    or that name an algorithm, and its own. A case keeps its `tcId`.
    """
    vectors = _plain_vectors(order)
    if order.encoding is None:
        return vectors
    scheme = scheme_for(order.parameters, order.backend)
    return in_encoding(scheme, encoding_for(order.parameters, order.encoding), vectors)


def in_encoding(scheme: Scheme, encoding: Encoding, vectors: Iterable[Vector]) -> Generator[Vector]:
    """Yield what a file in the encoding holds, given the cases of the plain one."""
    recorded, taken = recorded_numbers(scheme.parameters), set[int]()
    for group, test in vectors:
        taken.add(test["tcId"])
        plain = table_of(scheme.parameters).operation(group["op"])
        wanted = plain.name in encoding.ops and test["input"].keys() <= plain.inputs.keys()
        if wanted and (encoded := transcode(encoding, plain, test)):
            yield Vector(group, encoded)
    free = {label: numbers for label, numbers in recorded.items() if taken.isdisjoint(numbers)}
    yield from numbered(byte_vectors(encoding, scheme), free, after=max(taken, default=0))
