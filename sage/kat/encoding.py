"""Other projects' byte formats for keys."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from isokat.base.errors import InputError, RefusedError, unknown
from isokat.base.plugins import family_part
from isokat.kat.table import Operation, OwnCases, Scheme, Values, table_of
from isokat.kat.wire import BYTES, Codec
from isokat.parameters import ParameterSet, lookup
from isokat.parameters.registry import SetLike, canonical_name


@dataclass(frozen=True)
class Encoding:
    """One project's bytes for the keys of one set. Fields keep their names, and become bytes.

    Each method raises a `RefusedError` for a value that the format cannot hold.
    """

    name: str
    description: str

    ops: ClassVar[Collection[str]]
    """The operations that carry keys."""
    key_fields: ClassVar[Collection[str]]
    """Their inputs and outputs that become bytes."""

    @property
    def derived(self) -> Mapping[str, str]:
        """Further outputs of the format, each with the output that it may stand in for."""
        return {}

    @property
    def key_space(self) -> str | None:
        """The key space of its program, if that takes only some of the keys that it can state."""
        return None

    def encode_input(self, given: Values) -> Values:
        """Return an operation's inputs with their keys as bytes."""
        raise NotImplementedError

    def decode_input(self, given: Values) -> Values:
        """Invert `encode_input`."""
        raise NotImplementedError

    def encode_output(self, outputs: Values) -> Values:
        """Return an operation's outputs with their keys as bytes."""
        return outputs

    def byte_cases(self, scheme: Scheme) -> OwnCases:
        """Yield the cases that exist only as bytes. Their inputs are encoded."""
        return iter(())

    def operation(self, plain: Operation) -> Operation:
        """Return an operation as it is in this format."""
        if plain.name not in self.ops:
            return plain

        def as_bytes(codecs: Mapping[str, Codec]) -> dict[str, Codec]:
            return {name: BYTES if name in self.key_fields else c for name, c in codecs.items()}

        def function(scheme: Scheme, **given: Any) -> Values:
            try:
                decoded = self.decode_input(given)
            except RefusedError:
                if "valid" in plain.outputs:
                    return {"valid": False}
                raise
            return self.encode_output(plain.function(scheme, **decoded))

        def batch(scheme: Scheme, inputs: Sequence[Values]) -> list[Values]:
            if plain.batch is None:
                return [function(scheme, **given) for given in inputs]
            decoded = [self.decode_input(given) for given in inputs]
            return [self.encode_output(outputs) for outputs in plain.batch(scheme, decoded)]

        def explain(scheme: Scheme, **given: Any) -> object:
            return (plain.explain or plain.function)(scheme, **self.decode_input(given))

        def trace(scheme: Scheme, **given: Any) -> Any:
            return plain.trace(scheme, **self.decode_input(given)) if plain.trace else ()

        outputs = as_bytes(plain.outputs)
        outputs |= {name: BYTES for name, source in self.derived.items() if source in outputs}
        encoded = replace(plain, inputs=as_bytes(plain.inputs), outputs=outputs, trace=trace)
        return replace(encoded, function=function, batch=batch, explain=plain.explain and explain)


def encodings_of(source: SetLike) -> Sequence[Encoding]:
    """Return the named encodings of a set: none if its keys are bytes already.

    >>> [encoding.name for encoding in encodings_of("csidh-1024")][:3]
    ['reference', 'reference-demo', 'ioerror']
    """
    parameters = lookup(source)
    encodings = family_part(parameters.family, "encodings")
    found: Sequence[Encoding] = encodings(parameters) if encodings else ()
    return found


def encoding_for(source: SetLike, name: object) -> Encoding:
    """Return a set's encoding of that name."""
    known = encodings_of(source)
    if not known:
        raise InputError(f"{lookup(source).name} has no named encodings")
    for encoding in known:
        if isinstance(name, str) and canonical_name(name) == canonical_name(encoding.name):
            return encoding
    raise unknown(f"{lookup(source).name} encoding", name, (encoding.name for encoding in known))


def operation_in(parameters: ParameterSet, encoding: Encoding | None, op: object) -> Operation:
    """Return a set's operation of that name, as any encoding has it."""
    plain = table_of(parameters).operation(op)
    return encoding.operation(plain) if encoding else plain
