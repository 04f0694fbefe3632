"""Naming a cause only where it matches the answers.

A `FaultModel` is a mistaken implementation of our own. It is accepted if no kept answer, right or
wrong, contradicts it, and it reproduces wrong ones exactly.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from isokat.base.errors import IsokatError, brief
from isokat.kat.crosscheck.trials import Observation, rejects

# In a field of up to this many bits a wrong model can reproduce an answer by chance.
_SMALL_BITS = 32
_ANSWERS_IN_A_SMALL_FIELD = 4


class Cause(NamedTuple):
    """A stable name, and a sentence for the reader."""

    name: str
    text: str


class Diagnosis(NamedTuple):
    """A cause and the wrong answers that it accounts for."""

    cause: Cause
    explained: Sequence[Observation]


class FaultModel(NamedTuple):
    """`agrees(observation)` tells if the model gives the same answer; None if it makes no claim."""

    causes: Sequence[Cause]
    agrees: Callable[[Observation], bool | None]


def unexplained(observation: Observation) -> bool | None:
    """Return `agrees` where a model has no answer: a right one to a valid input contradicts it."""
    return False if observation.trial.valid and not observation.failed else None


def explained_by(model: FaultModel, evidence: Iterable[Observation]) -> list[Observation] | None:
    """Return the wrong answers that a model reproduces, or None if any answer contradicts it."""
    explained = []
    for observation in evidence:
        agrees = model.agrees(observation)
        if agrees is False:
            return None
        if agrees and observation.failed:
            explained.append(observation)
    return explained


def first_fit(
    models: Iterable[FaultModel], evidence: Sequence[Observation], p: int
) -> list[Diagnosis]:
    """Return the causes of the first model that matches the answers."""
    needed = _ANSWERS_IN_A_SMALL_FIELD if p.bit_length() <= _SMALL_BITS else 1
    wrong = [observation for observation in evidence if observation.failed]
    right = [observation for observation in evidence if not observation.failed]
    for model in models if wrong else ():
        explained = explained_by(model, chain(wrong, right)) or []
        if len({str(o.trial.input) for o in explained if not rejects(o.reply)}) >= needed:
            return [Diagnosis(cause, explained) for cause in dict.fromkeys(model.causes)]
    return []


def symptoms(
    evidence: Sequence[Observation], known: Iterable[Diagnosis], acceptances: Mapping[str, Cause]
) -> Iterator[Diagnosis]:
    """Name what was wrongly accepted or refused, leaving out what `known` accounts for."""
    explained = {id(observation) for diagnosis in known for observation in diagnosis.explained}
    open_failures = [o for o in evidence if o.failed and id(o) not in explained]
    accepted = [o for o in open_failures if not o.trial.valid and _accepts(o)]
    if explained:  # a program that ignores an optional input is then wrong for the known cause
        accepted = [o for o in accepted if not o.trial.is_invalid_by_option]
    for cause in dict.fromkeys(acceptances.values()):
        flags = {flag for flag, named in acceptances.items() if named == cause}
        if cases := [o for o in accepted if flags.intersection(o.trial.flags)]:
            yield Diagnosis(cause, cases)
    yield from _malformed(open_failures)
    refused = [o for o in open_failures if o.trial.valid and rejects(o.reply)]
    if refused and all(rejects(observation.reply) for observation in evidence):
        text = "Every input is refused, the valid ones too. Is an encoding left undeclared?"
        yield Diagnosis(Cause("refuses-everything", text), refused)


def _malformed(failures: Sequence[Observation]) -> Iterator[Diagnosis]:
    """Name outputs that are missing or cannot be read, as `"valid": 1` cannot."""
    found = [(o, flaw) for o in failures if "output" in o.reply and (flaw := _flaw(o))]
    if found:
        text = f"An output is not written as isokat reads it: {found[0][1]}."
        yield Diagnosis(Cause("malformed-output", text), [o for o, _ in found])


def _flaw(observation: Observation) -> str | None:
    output, codecs = observation.reply["output"], observation.trial.operation.outputs
    if codecs.keys().isdisjoint(output):
        return f"it should have {' and '.join(codecs)}, and has {brief(list(output))}"
    try:
        for name in filter(codecs.__contains__, output):
            codecs[name].read(output[name], name)
    except IsokatError as error:
        return str(error)
    return None


def _accepts(observation: Observation) -> bool:
    """Tell whether the reply is a well-formed acceptance."""
    output, wanted = observation.reply.get("output", {}), observation.trial.operation.outputs
    return output.get("valid") is True if "valid" in wanted else bool(wanted.keys() & output.keys())
