"""The names for what a verifier of CSI-FiSh lets through, and the mistakes of its layers."""

from collections.abc import Iterator, Sequence

from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import Mistake, element_mistakes, fit
from isokat.kat.crosscheck.rules import ACCEPTANCES, FORGED, Rules
from isokat.kat.crosscheck.trials import Observation

_NEGATED = Mistake(
    [Cause("inverse-action", "The class n acts as -n does.")],
    lambda truth, op, given: truth(op, {**given, "n": -given["n"]}),
)


class CsiFishRules(Rules):
    """A verifier must be strict: the authors' leniency makes their signatures malleable."""

    protocol = ("keygen", "sign", "verify")
    take_public_keys = ("class_action",)
    acceptances = {
        **ACCEPTANCES,
        "OutOfRange": Cause("malleable-response", "A response outside [h, 2h) is accepted."),
        **FORGED,
        "RepeatedIndex": Cause(
            "accepts-disagreeing-rounds", "Rounds that challenge one curve need not agree."
        ),
    }

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        actions = [o for o in evidence if o.trial.op == "class_action"]
        return fit(self, actions, [_NEGATED, *element_mistakes(self.parameters.p, 1, ("A",))])
