"""CSIDH's policies and shrinking."""

from collections.abc import Iterator, Sequence
from typing import Any

from isokat.families.csidh.cases.key_spaces import CsidhKeys, key_policy
from isokat.families.csidh.cases.samples import neighbour, single
from isokat.families.csidh.crosscheck.bounds import beyond_bounds
from isokat.families.csidh.crosscheck.models import diagnose
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import element_mistakes, fit
from isokat.kat.crosscheck.rules import ACCEPTANCES, Probe, Rules, shorter_runs
from isokat.kat.crosscheck.trials import Observation, Trial
from isokat.kat.table import Values
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.key_spaces import KeySet
from isokat.protocols.csidh import CSIDH

_BASE_CURVE = "refusing the valid curve A = 0"
_ELEMENTS = ("a", "b", "c", "A", "x", "kernel", "points", "alpha")


class CsidhRules(Rules):
    """A refusal is a policy for the curve A = 0, and for the keys of `key_policy`."""

    scheme: CSIDH
    parameters: CsidhParameters
    keys: CsidhKeys | None

    protocol = ("validate", "action")
    sweeping = (_BASE_CURVE,)
    take_public_keys = ("two_torsion", "action", "two_torsion_action")
    acceptances = {
        **ACCEPTANCES,
        "WrongLevel": Cause("accepts-wrong-level", "Floor and surface are not told apart."),
        "OtherOrbit": Cause("accepts-other-orbit", "Keys with A + 2 a square are accepted."),
        "OutOfRange": Cause(
            "accepts-out-of-range", "A key outside the algorithm's space gives a wrong curve."
        ),
    }

    _refuses_base_curve: bool | None = None

    def has_invalid_public_key(self, trial: Trial) -> bool:
        exponents = trial.input.get("exponents")
        encoding: Any = self.encoding
        primes = len(self.parameters.primes)
        length = 2 * encoding.secret.length if isinstance(exponents, str) else primes
        has_sound_secret = exponents is None or len(exponents) == length
        return has_sound_secret and super().has_invalid_public_key(trial)

    def lenient_answer(self, trial: Trial) -> Values | None:
        if "OutOfRange" not in trial.flags or trial.plain is None:
            return None
        right = {"A": self.scheme.action(trial.plain["A"], trial.plain["exponents"])}
        return self.encoding.encode_output(right) if self.encoding else right

    def policy(self, trial: Trial, probe: Probe) -> str | None:
        given = trial.plain or {}
        on_zero = trial.op in self.protocol and given.get("A") == 0
        if on_zero and (trial.op == "validate" or self._has_base_curve_policy(probe)):
            return _BASE_CURVE
        if self.keys or "exponents" not in given:
            return None
        return key_policy(self.parameters, given["exponents"]) or super().policy(trial, probe)

    def restatements(self, op: str, given: Values) -> Iterator[tuple[str, Values]]:
        if op != "action":
            return
        if given["A"] == 0:
            yield "from another curve", {**given, "A": neighbour(self.scheme)}
        key, bounds = list(given["exponents"]), self.parameters.bounds
        if not self.keys and len(key) == len(bounds) and sum(map(bool, key)) > 1:
            if (inside := list(map(_within, key, bounds))) != key:
                yield "within the usual bounds", {**given, "exponents": inside}
            if (inside := _within_batches(key, self.parameters.keys)) != key:
                yield "within the batches' bounds", {**given, "exponents": inside}

    def probes(self) -> Iterator[tuple[str, Values]]:
        key = self.keys.space.smallest() if self.keys else single(self.scheme, 0, 1)
        return (("action", {"A": A, "exponents": key}) for A in (0, neighbour(self.scheme)))

    def _has_base_curve_policy(self, probe: Probe) -> bool:
        """Tell whether it is the curve that is refused: the same key must work on another."""
        if self._refuses_base_curve is None:
            on_zero, on_other = (probe(op, given) for op, given in self.probes())
            self._refuses_base_curve = on_other and not on_zero
        return self._refuses_base_curve

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        known = diagnose(self.scheme, self.encoding, evidence)
        yield from known
        declared = self.keys.space if self.keys else None
        yield from beyond_bounds(self.parameters, declared, evidence, known)
        layers = [o for o in evidence if o.trial.op not in self.protocol]
        yield from fit(self, layers, element_mistakes(self.parameters.p, 1, _ELEMENTS))

    def size(self, trial: Trial) -> int:
        steps = sum(map(abs, (trial.plain or {}).get("exponents", ())))
        return 10**6 * (steps + len(trial.options)) + super().size(trial)

    def simpler(self, op: str, given: Values) -> Iterator[Values]:
        if op != "action":
            return
        if "algorithm" in given:
            yield {"A": given["A"], "exponents": given["exponents"]}
        if given["A"] != self.parameters.start:
            yield {**given, "A": self.parameters.start}
        yield from ({**given, "exponents": key} for key in _shorter_keys(given["exponents"]))

    def describe(self, op: str, given: Values) -> str:
        pairs = zip(given["exponents"], self.parameters.primes, strict=True)
        steps = [f"{e:+} at {ell}" for e, ell in pairs if e]
        key = ", ".join(steps) if len(steps) <= 6 else f"steps at {len(steps)} primes"
        curve = "the start curve" if given["A"] == self.parameters.start else "another curve"
        return f"{key or 'the zero key'}, from {curve}"


def _within(e: int, bound: int) -> int:
    """Return the nearest exponent within the bound that has e's parity."""
    size = min(abs(e), max(0, bound - (e - bound) % 2))
    return size if e > 0 else -size


def _within_batches(key: Sequence[int], space: KeySet) -> list[int]:
    """Take steps off each batch's largest exponent until the batch keeps its bound."""
    inside = list(key)
    for batch, bound in space.batches:
        for _ in range(sum(abs(key[i]) for i in batch) - bound):
            largest = max(batch, key=lambda i: abs(inside[i]))
            inside[largest] -= 1 if inside[largest] > 0 else -1
    return inside


def _shorter_keys(key: Sequence[int]) -> Iterator[list[int]]:
    """Drop ever smaller runs of primes, and then shorten single exponents."""
    used = [index for index, e in enumerate(key) if e]
    for dropped in shorter_runs(used):
        yield [0 if index in dropped else e for index, e in enumerate(key)]
    for index in used:
        size, sign = abs(key[index]), 1 if key[index] > 0 else -1
        for smaller in dict.fromkeys((1, size // 2, size - 1)):
            if 0 < smaller < size:
                yield [*key[:index], sign * smaller, *key[index + 1 :]]
