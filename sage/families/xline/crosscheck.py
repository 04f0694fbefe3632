"""The x-line's policies, mistakes and shrinking."""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import Mistake, Truth, element_mistakes, fit, hash_mistakes
from isokat.kat.crosscheck.rules import Rules, smaller_integers
from isokat.kat.crosscheck.trials import Observation
from isokat.kat.table import Values
from isokat.parameters.families.xline import XLineParameters
from isokat.protocols.xline import XLineDH

_ELEMENTS = ("a", "b", "c", "x", "y", "r", "minus", "plus", "public", "shared")
_SIGN = "psi has the wrong sign{}: the result is [a]P - [b]psi(P). Is x(psi(P) - P) the right root?"
_CAUSES = {
    "endo-as-ladder": "endo gives x([m]P), which is right only on the subgroup of order N.",
    "ladder-as-endo": "ladder uses the endomorphism, which is right only on the subgroup.",
    "twist-lattice": "Points of the twist get the twist's own decomposition, unlike on the slides.",
    "missing-offset": "The subscalars are Babai's, without the offset that makes them positive.",
}


class XLineRules(Rules):
    """The slides leave exceptional inputs open, so treating them otherwise is a policy."""

    scheme: XLineDH
    parameters: XLineParameters

    protocol = ("ladder", "endo", "decompose")
    take_public_keys = ("shared_secret",)

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        sides = ("", (False, True)), (" on the twist", (True,)), (" on the curve", (False,))
        named = self._as_ladder, self._as_endo, self._by_twist_lattice, self._without_offset
        mistakes = [
            *(
                Mistake([Cause("psi-sign", _SIGN.format(where))], partial(self._wrong_sign, twists))
                for where, twists in sides
            ),
            *(Mistake([Cause(*cause)], f) for cause, f in zip(_CAUSES.items(), named, strict=True)),
            *hash_mistakes(self.scheme.key_length),
            *element_mistakes(self.parameters.p, 2, _ELEMENTS),
        ]
        return fit(self, evidence, mistakes)

    def _on_twist(self, given: Values) -> bool:
        return given.get("x") is not None and bool(self.scheme.on_twist(given["x"]))

    def _wrong_sign(self, twists: Sequence[bool], truth: Truth, op: str, given: Values) -> Values:
        right = truth(op, given)
        if self._on_twist(given) not in twists:
            return right
        if op in ("endo", "chain"):
            parts = truth("decompose", {"m": given["m"]}) if op == "endo" else given
            return truth("chain", {"a": parts["a"], "b": -parts["b"], "x": given["x"]})
        if op == "psi_difference":
            return {"minus": right["plus"], "plus": right["minus"]}
        if op == "psi_point" and right["y"]:
            return {**right, "y": tuple(-c % self.parameters.p for c in right["y"])}
        return {**right, "b": -right["b"]} if op == "decompose" else right

    def _as_ladder(self, truth: Truth, op: str, given: Values) -> Values:
        if op != "endo":
            return truth(op, given)
        return truth("ladder", {"m": given["m"], "x": given["x"]})

    def _as_endo(self, truth: Truth, op: str, given: Values) -> Values:
        return truth("endo" if op == "ladder" else op, given)

    def _by_twist_lattice(self, truth: Truth, op: str, given: Values) -> Values:
        if op != "endo" or not self._on_twist(given):
            return truth(op, given)
        return truth("chain", {**truth("decompose_twist", {"m": given["m"]}), "x": given["x"]})

    def _without_offset(self, truth: Truth, op: str, given: Values) -> Values:
        if op not in ("decompose", "endo"):
            return truth(op, given)
        a, b = self.parameters.decomposition._replace(offset=(0, 0)).decompose(given["m"])
        parts = {"a": a, "b": b}
        return parts if op == "decompose" else truth("chain", {**parts, "x": given["x"]})

    def simpler(self, op: str, given: Values) -> Iterator[Values]:
        if op not in self.protocol:
            return
        if given.get("x", self.parameters.base) != self.parameters.base:
            yield {**given, "x": self.parameters.base}
        yield from ({**given, "m": m} for m in smaller_integers(given["m"]) if abs(m) > 1)

    def describe(self, op: str, given: Values) -> str:
        at_base = given.get("x") == self.parameters.base
        return f"m = {given['m']:#x}{', at the base point' if at_base else ''}"
