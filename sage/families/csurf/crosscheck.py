"""The mistakes of CSURF's programs, each as a model that predicts their answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import Mistake, Truth, element_mistakes, fit
from isokat.kat.crosscheck.rules import ACCEPTANCES, Rules, smaller_integers
from isokat.kat.crosscheck.trials import Observation, Trial
from isokat.kat.table import Values

_Change = Callable[[int, list[int]], tuple[int, list[int]]]


def _plus_one_remainder(e: int) -> int:
    return e + 2 if e < 0 and e % 2 else e


def _remainders(places: Sequence[int], A: int, key: list[int]) -> tuple[int, list[int]]:
    return A, [_plus_one_remainder(e) if i in places else e for i, e in enumerate(key)]


def _changed_input(change: _Change, truth: Truth, op: str, given: Values) -> Values:
    A, exponents = change(given["A"], given["exponents"])
    return truth(op, {**given, "A": A, "exponents": exponents})


def _changed_model(conversion: str, truth: Truth, op: str, given: Values) -> Values:
    return truth(conversion, truth(op, given))


_FORGETS = Cause("forgets-curve", "When the exponent at 2 is 0, the walk starts from a = 0.")
_NEGATED = Cause("inverse-action", "Every exponent has the opposite sign.")
_NEGATED_TWO = Cause("negated-two", "The exponent at 2 has the opposite sign.")
_REMAINDER = Cause("positive-remainder", "The last step of an odd negative exponent goes forwards.")
_FLOOR = Cause("floor-coefficient", "The result is the A of the Montgomery curve below.")
_SURFACE = Cause("surface-coefficient", "The result is the curve's Montgomery coefficient.")

_CHANGES: tuple[tuple[Cause, _Change], ...] = (
    (_FORGETS, lambda A, key: (A if any(key[:1]) else 0, key)),
    (_NEGATED, lambda A, key: (A, [-e for e in key])),
    (_NEGATED_TWO, lambda A, key: (A, [e if i else -e for i, e in enumerate(key)])),
    *((_REMAINDER, partial(_remainders, places)) for places in ((0, 1), (0,), (1,))),
)
_OF_ACTIONS = (
    *(Mistake([cause], partial(_changed_input, change)) for cause, change in _CHANGES),
    Mistake([_FLOOR], partial(_changed_model, "to_floor")),
    Mistake([_SURFACE], partial(_changed_model, "to_surface")),
)


class CsurfRules(Rules):
    """The authors fix no bytes, so there are no encodings."""

    protocol = ("validate", "action")
    take_public_keys = ("to_floor", "to_surface", "action")
    acceptances = {
        **ACCEPTANCES,
        "WrongLevel": Cause("accepts-wrong-level", "Curves off the surface are accepted."),
    }

    def has_invalid_public_key(self, trial: Trial) -> bool:
        return trial.op in self.take_public_keys and "WrongLength" not in trial.flags

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        forms = element_mistakes(self.parameters.p, 1, ("A", "a", "b", "c", "state"))
        yield from fit(self, [o for o in evidence if o.trial.op != "action"], forms)
        yield from fit(
            self, [o for o in evidence if o.trial.op == "action"], [*_OF_ACTIONS, *forms]
        )

    def simpler(self, op: str, given: Values) -> Iterator[Values]:
        if op != "action":
            return
        key = given["exponents"]
        if given["A"]:
            yield {**given, "A": 0}
        used = [i for i, e in enumerate(key) if e]
        for half in (used[: len(used) // 2], used[len(used) // 2 :]) if len(used) > 1 else ():
            yield {**given, "exponents": [e if i in half else 0 for i, e in enumerate(key)]}
        for i in used:
            for e in smaller_integers(key[i]):
                yield {**given, "exponents": [*key[:i], e, *key[i + 1 :]]}
