"""Searching the combinations of CSIDH's known mistakes for one that gives a program's answers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from isokat.base.errors import IsokatError, RefusedError, outcome
from isokat.families.csidh.crosscheck import mistakes
from isokat.families.csidh.crosscheck.mistakes import CurveMistake, ExponentVector, KeyMistake
from isokat.fields.encoding import ByteOrder
from isokat.kat.crosscheck.diagnosis import Diagnosis, FaultModel, first_fit, unexplained
from isokat.kat.crosscheck.forms import Notation, usual_lengths
from isokat.kat.crosscheck.trials import Observation, rejects
from isokat.kat.wire import BYTES
from isokat.protocols.csidh import CSIDH

# So many single steps weed out the orders, signs and forms before limits are tried on the rest.
_SCREEN = 8
# A model makes no claim about a key that it would turn into a longer walk than this.
_MAX_STEPS = 2000


class _Answer(NamedTuple):
    """An observation as integers on the wire. `found` is None unless a curve came back."""

    A: int
    key: ExponentVector
    found: int | None


class _ModelSearch:
    """The actions of one diagnosis, each computed once."""

    def __init__(self, csidh: CSIDH, encoding: Any, evidence: Sequence[Observation]) -> None:
        self._csidh, self._encoding = csidh, encoding
        self._parameters, p = csidh.parameters, csidh.parameters.p
        self._declared = Notation(p, encoding.curve.shift if encoding else 0)
        lengths = [encoding.curve.length] if encoding else usual_lengths(p)
        self.forms = list(mistakes.curve_forms(self._declared, lengths))
        self._curves = [
            *self.forms,
            *mistakes.other_invariants(csidh, self._declared),
            *mistakes.hashes(self._declared, lengths),
        ]
        self._is_valid, self._act = cache(csidh.validate), cache(self._action)
        answers = ((o, self._answer(o)) for o in evidence if o.trial.op in ("action", "validate"))
        self._answers = {id(o): answer for o, answer in answers if answer}
        usable = [o for o in evidence if id(o) in self._answers]
        self.validations = [o for o in usable if o.trial.op == "validate"]
        actions = (o for o in usable if o.trial.op == "action")
        self.actions = sorted(actions, key=lambda o: sum(map(abs, self._answers[id(o)].key)))

    def _action(self, A: int, key: ExponentVector) -> int | None:
        image = outcome(self._csidh.action, A, key)
        return None if isinstance(image, RefusedError) else int(image)

    def _number(self, value: Any) -> int:
        order: ByteOrder = self._encoding.curve.order if self._encoding else "big"
        return int.from_bytes(value, order) if isinstance(value, bytes) else int(value)

    def _answer(self, observation: Observation) -> _Answer | None:
        trial, output = observation.trial, observation.reply.get("output", {})
        if trial.plain is None or "WrongLength" in trial.flags or "OutOfRange" in trial.flags:
            return None
        codec, found = trial.operation.inputs["A"], None
        if trial.op == "action" and not rejects(observation.reply):
            for reading in BYTES, codec:  # a digest may come as bare hex
                with suppress(IsokatError):
                    found = self._number(reading.read(output.get("A"), "A"))
            if found is None:
                return None
        A = self._number(codec.read(trial.input["A"], "A"))
        return _Answer(A, tuple(trial.plain.get("exponents", ())), found)

    def _agrees(
        self, keys: Sequence[KeyMistake], curve: CurveMistake, observation: Observation
    ) -> bool | None:
        """A model says nothing of how invalid curves are treated, or of why a valid one is not.

        But a right answer to an input that the model takes for invalid contradicts it.
        """
        written, key, found = self._answers[id(observation)]
        A = curve.read(written)
        if A is None or not self._is_valid(A):
            return True if found is None else unexplained(observation)
        if found is None:
            return None
        for mistake in keys:
            key = mistake.apply(key)
        if sum(map(abs, key)) > _MAX_STEPS:
            return unexplained(observation)
        image = self._act(A, key)
        return image is not None and curve.writes(image, self._parameters.start != A, found)

    def agrees_on_validity(self, curve: CurveMistake, observation: Observation) -> bool | None:
        """Tell whether a verdict is right for the curve that `curve` reads."""
        A = curve.read(self._answers[id(observation)].A)
        if A is None or A == 0:
            return unexplained(observation) if A is None else None
        return bool(self._is_valid(A)) != rejects(observation.reply)

    def _single_steps(self) -> list[Observation]:
        answers = ((o, self._answers[id(o)]) for o in self.actions if o.trial.valid)
        return [o for o, a in answers if a.found is not None and sum(map(abs, a.key)) == 1]

    def _observed_order(self, sign: int) -> Iterator[KeyMistake]:
        """Yield the order of the primes that single steps from the start show, if they do."""
        start, n = self._parameters.start, len(self._parameters.primes)
        steps = [self._answers[id(o)] for o in self._single_steps()]
        found = {a.key: a.found for a in steps if self._declared.read(a.A) == start}
        units = [tuple(int(i == j) for j in range(n)) for i in range(n)]
        first = self._declared.read(found.get(units[0]) or 0)
        if len(found) < n or first is None or not self._is_valid(first):
            return
        images = self._csidh.actions((start, [sign * e for e in unit]) for unit in units)
        index: dict[int | None, int] = {
            self._declared.write(image): i for i, image in enumerate(images)
        }
        order = [index.get(found.get(unit), -1) for unit in units]
        if sorted(order) == list(range(n)) and order != sorted(order):
            i = next(i for i, to in enumerate(order) if i != to)
            meant, taken = self._parameters.primes[i], self._parameters.primes[order[i]]
            text = f"The primes are in another order: the exponent of {meant} acts at {taken}"
            yield mistakes.reordering(order, text)

    def _screen(self) -> list[Observation]:
        steps = self._single_steps()
        at_start = [o for o in steps if (o.trial.plain or {})["A"] == self._parameters.start]
        screen = at_start[:_SCREEN] + [o for o in steps if o.failed][:_SCREEN]
        screen += steps[:: len(steps) // _SCREEN + 1]
        return screen or [o for o in self.actions if _is_wrong_curve(o)][:2]

    def _combinations(self) -> Iterator[tuple[Sequence[KeyMistake], CurveMistake]]:
        """Yield those that survive the screen. Where it says nothing, keys are taken as read."""
        screen, limits = self._screen(), list(mistakes.limits(self._parameters))
        orders = [*mistakes.orders(self._parameters), *self._observed_order(1)]
        for keys in product([*orders, *self._observed_order(-1)], mistakes.signs()):
            curves = self._curves
            for observation in screen:
                curves = [c for c in curves if self._agrees(keys, c, observation) is not False]
            for curve in curves:
                is_supported = any(self._agrees(keys, curve, o) for o in screen)
                if is_supported and curve in self.forms:
                    yield from (((limit, *keys), curve) for limit in limits)
                elif is_supported or not any(key.causes for key in keys):
                    yield keys, curve

    def models(self) -> list[tuple[FaultModel, CurveMistake]]:
        """Return the plausible mistakes, those with the fewest causes first."""
        found = [
            (FaultModel(causes, partial(self._agrees, keys, curve)), curve)
            for keys, curve in self._combinations()
            if (causes := [cause for key in keys for cause in key.causes] + [*curve.causes])
        ]
        return sorted(found, key=lambda pair: (len(pair[0].causes), len(pair[1].causes)))


def _is_wrong_curve(observation: Observation) -> bool:
    trial = observation.trial
    is_answered = trial.op == "action" and trial.valid and not rejects(observation.reply)
    return is_answered and observation.failed


def diagnose(csidh: CSIDH, encoding: Any, evidence: Sequence[Observation]) -> list[Diagnosis]:
    """Return the conventions that explain all the answers, or else those of each algorithm."""
    if not any(observation.failed and observation.trial.valid for observation in evidence):
        return []
    if found := _explain(csidh, encoding, evidence):
        return found
    algorithms = dict.fromkeys(
        o.trial.input.get("algorithm") for o in evidence if _is_wrong_curve(o)
    )
    for algorithm in algorithms:
        own = [o for o in evidence if o.trial.input.get("algorithm") == algorithm]
        scope = f"With {f'the algorithm {algorithm}' if algorithm else 'no algorithm named'}:"
        for cause, explained in _explain(csidh, encoding, own) if len(own) < len(evidence) else ():
            found.append(Diagnosis(cause._replace(text=f"{scope} {cause.text}"), explained))
    return found


def _explain(csidh: CSIDH, encoding: Any, evidence: Sequence[Observation]) -> list[Diagnosis]:
    """Fit a model to the actions or, failing that, a way of reading curves to the validations."""
    search, p = _ModelSearch(csidh, encoding, evidence), csidh.parameters.p
    wrong = [observation for observation in search.actions if _is_wrong_curve(observation)]
    for model, curve in search.models() if wrong else ():
        is_plausible = all(model.agrees(o) is not False for o in wrong[:_SCREEN])
        if is_plausible and (found := first_fit([model], search.actions, p)):
            return list(_with_validations(search, curve, found))
    models = (
        FaultModel(c.causes, partial(search.agrees_on_validity, c)) for c in search.forms[1::3]
    )
    return first_fit(models, search.validations, p)


def _with_validations(
    search: _ModelSearch, curve: CurveMistake, found: Sequence[Diagnosis]
) -> Iterator[Diagnosis]:
    """Add the wrong verdicts of `validate` that follow from the way that curves are read."""
    follow = [o for o in search.validations if o.failed and search.agrees_on_validity(curve, o)]
    for cause, explained in found:
        yield Diagnosis(cause, [*explained, *(follow if cause in curve.causes else ())])
