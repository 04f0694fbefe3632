"""Vectors in another project's encoding, and those that only some programs are sent."""

from collections.abc import Generator, Iterable, Iterator

from isokat.base.errors import RefusedError
from isokat.kat.answers import answer, result_of
from isokat.kat.encoding import Encoding, operation_in
from isokat.kat.format import Vector
from isokat.kat.key_spaces import DeclaredKeys
from isokat.kat.numbering import numbered, recorded_numbers
from isokat.kat.table import Operation, OwnCases, Scheme, Values, table_of
from isokat.kat.wire import Json


def transcode(encoding: Encoding | None, plain: Operation, test: Json) -> Json | None:
    """Return a case with its keys as bytes, or None if the encoding cannot hold them."""
    if encoding is None or plain.name not in encoding.ops:
        return test
    encoded = encoding.operation(plain)
    try:
        given = encoding.encode_input(plain.read_input(test["input"]))
    except RefusedError:
        return None
    test = test | {"input": encoded.write_input(given)}
    if "output" in test:
        test |= encoded.write_reply(encoding.encode_output(plain.read_reply(test)))
    return test


def computed_test(
    scheme: Scheme, operation: Operation, comment: str, given: Values, flags: Iterable[str] = ()
) -> Json:
    """Return a case with our answer to it."""
    written = operation.write_input(given)
    reply = answer(scheme, operation, written)
    test = {"comment": comment, "flags": list(flags), "result": result_of(reply), "input": written}
    return test | reply


def _computed(
    scheme: Scheme, encoding: Encoding | None, group: str, cases: OwnCases
) -> Iterator[Vector]:
    for op, comment, given, flags in cases:
        operation = operation_in(scheme.parameters, encoding, op)
        test = computed_test(scheme, operation, comment, given, flags)
        yield Vector({"op": op, "comment": group}, test)


def byte_vectors(encoding: Encoding, scheme: Scheme) -> Iterator[Vector]:
    """Yield the encoding's own cases, without numbers."""
    return _computed(scheme, encoding, "lengths and byte forms", encoding.byte_cases(scheme))


def key_space_vectors(keys: DeclaredKeys, scheme: Scheme) -> Iterator[Vector]:
    """Yield a key space's own cases, without numbers."""
    return _computed(scheme, None, "keys from the declared space", keys.cases())


def in_encoding(scheme: Scheme, encoding: Encoding, vectors: Iterable[Vector]) -> Generator[Vector]:
    """Yield what a file in the encoding holds, given the cases of the plain one.

    They are the cases of the operations with keys, less those that it cannot hold or that name an
    algorithm, and its own. A case keeps its `tcId`.
    """
    recorded, taken = recorded_numbers(scheme.parameters), set[int]()
    for group, test in vectors:
        taken.add(test["tcId"])
        plain = table_of(scheme.parameters).operation(group["op"])
        wanted = plain.name in encoding.ops and test["input"].keys() <= plain.inputs.keys()
        if wanted and (encoded := transcode(encoding, plain, test)):
            yield Vector(group, encoded)
    free = {label: numbers for label, numbers in recorded.items() if taken.isdisjoint(numbers)}
    yield from numbered(byte_vectors(encoding, scheme), free, after=max(taken, default=0))
