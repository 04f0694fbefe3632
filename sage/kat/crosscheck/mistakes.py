"""Mistakes that can be stated for any operation, and fitting them to one operation at a time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from isokat.base.byte_strings import integers
from isokat.base.errors import IsokatError, RefusedError
from isokat.fields.encoding import byte_length
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis, FaultModel, first_fit, unexplained
from isokat.kat.crosscheck.forms import Notation, digests, hashed, other_forms
from isokat.kat.crosscheck.rules import Rules
from isokat.kat.crosscheck.trials import Observation, rejects
from isokat.kat.layers import BASE_OPS
from isokat.kat.table import Values

Truth = Callable[[str, Values], Values]
"""Our outputs for an op and its inputs. It raises `RefusedError` as the operation does."""

Residues = tuple[int, ...]

_SWAPPED = Cause("swapped-halves", "Elements of F_p^2 have their two halves the wrong way round.")
_CONJUGATED = Cause("conjugated", "Elements of F_p^2 have the sign of their imaginary part wrong.")


class Mistake(NamedTuple):
    """`outputs(truth, op, inputs)` is what a program with these causes answers."""

    causes: Sequence[Cause]
    outputs: Callable[[Truth, str, Values], Values]


def fit(
    rules: Rules, evidence: Sequence[Observation], mistakes: Sequence[Mistake]
) -> Iterator[Diagnosis]:
    """Yield the causes of the first mistake that matches each operation's answers."""
    known: dict[str, Values] = {}

    def truth(op: str, given: Values) -> Values:
        if (key := repr((op, given))) not in known:
            operation = rules.table.operation(op)
            outputs = operation.function(rules.scheme, **given)
            known[key] = operation.read_reply(operation.write_reply(outputs))
        return known[key]

    def agrees(mistake: Mistake, observation: Observation) -> bool | None:
        trial = observation.trial
        try:
            outputs = mistake.outputs(truth, trial.op, trial.plain or {})
        except IsokatError:
            return True if rejects(observation.reply) else unexplained(observation)
        if not trial.differences(observation.reply, trial.operation.write_reply(outputs)):
            return True
        return None if rejects(observation.reply) or not trial.valid else False

    found: dict[Cause, list[Observation]] = defaultdict(list)
    for op in dict.fromkeys(o.trial.op for o in evidence if o.failed and not rejects(o.reply)):
        own = [o for o in evidence if o.trial.op == op and o.trial.plain is not None]
        if not any(observation.failed and observation.trial.valid for observation in own):
            continue
        models = (FaultModel(mistake.causes, partial(agrees, mistake)) for mistake in mistakes)
        for cause, explained in first_fit(models, own, rules.parameters.p):
            found[cause] += explained
    return (Diagnosis(*item) for item in found.items())


class _Elements(NamedTuple):
    """Where a family keeps field elements: in which fields, as integers, pairs or bytes."""

    p: int
    degree: int
    fields: Collection[str]

    def mapped(self, function: Callable[[Residues], Residues], values: Values) -> Values:
        return {k: self._map(function, x) if k in self.fields else x for k, x in values.items()}

    def _map(self, function: Callable[[Residues], Residues], value: Any) -> Any:
        if isinstance(value, list):
            return [self._map(function, item) for item in value]
        if isinstance(value, bytes):
            size = byte_length(self.p)
            if len(value) % (2 * size):
                raise RefusedError("not whole elements")
            numbers = integers(value, size)
            pairs = map(function, zip(numbers[::2], numbers[1::2], strict=True))
            return b"".join(c.to_bytes(size, "little") for pair in pairs for c in pair)
        if isinstance(value, int) and self.degree == 1:
            return function((value,))[0]
        return function(value) if isinstance(value, tuple) else value


def element_mistakes(p: int, degree: int, fields: Collection[str]) -> list[Mistake]:
    """Return the wrong forms of field elements: in and out, out only, and in only."""
    elements, plain = _Elements(p, degree, fields), Notation(p)

    def mistakes(form: Notation, twist: Cause | None) -> Iterator[Mistake]:
        def turn(x: Residues) -> Residues:
            if len(x) == 1:
                return x
            return x[::-1] if twist is _SWAPPED else (x[0], -x[1] % p) if twist else x

        def read(x: Residues) -> Residues:
            residues = [residue for c in x if (residue := form.read(c)) is not None]
            if len(residues) < len(x):
                raise RefusedError("not reduced")
            return turn(tuple(residues))

        def write(x: Residues) -> Residues:
            return tuple(map(form.write, turn(x)))

        def outputs(reads: bool, writes: bool, truth: Truth, op: str, given: Values) -> Values:
            own = _Elements(p, 1, ("a", "b", "c")) if op in BASE_OPS else elements
            result = truth(op, own.mapped(read, given) if reads else given)
            return own.mapped(write, result) if writes else result

        causes = [*form.causes(plain, "Field elements"), *([twist] if twist else [])]
        for sides in (True, True), (False, True), (True, False):
            yield Mistake(causes, partial(outputs, *sides))

    forms = other_forms(plain, [byte_length(p)])
    combinations: list[tuple[Notation, Cause | None]] = [(form, None) for form in forms]
    if degree == 2:
        combinations = [(plain, _SWAPPED), (plain, _CONJUGATED), *combinations]
        combinations += [(form, _SWAPPED) for form in forms]
    return [mistake for combination in combinations for mistake in mistakes(*combination)]


def hash_mistakes(length: int) -> list[Mistake]:
    """Return the mistakes of hashing the output `shared`, which has `length` bytes."""

    def outputs(name: str, truth: Truth, op: str, given: Values) -> Values:
        result = truth(op, given)
        return {k: dict(digests(x))[name] if k == "shared" else x for k, x in result.items()}

    return [Mistake([hashed(name)], partial(outputs, name)) for name, _ in digests(bytes(length))]
