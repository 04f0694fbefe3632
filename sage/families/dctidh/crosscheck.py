"""dCTIDH's policies, mistakes and shrinking."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from isokat.base.errors import RefusedError
from isokat.curves.dctidh_layout import Choice
from isokat.families.dctidh.flags import SECRET_FAULTS
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis, FaultModel, first_fit
from isokat.kat.crosscheck.mistakes import Mistake, Truth, element_mistakes, fit, hash_mistakes
from isokat.kat.crosscheck.rules import ACCEPTANCES, Rules, shorter_runs
from isokat.kat.crosscheck.trials import Observation, Trial
from isokat.kat.table import Values
from isokat.parameters.families.dctidh import DctidhParameters
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.keys import decode_public, decode_secret, encode_public, encode_secret

Conversion = Callable[[Sequence[Choice]], Sequence[tuple[int, int]]]

_AUTHORS = Cause(
    "authors-signs",
    "The signs are those that the authors' dCTIDH program applies, not those that the key states: "
    "it swaps back the wrong pair of points. To keep them on purpose, declare the encoding "
    "'authors'.",
)
_STATED = Cause(
    "stated-signs", "The signs are those that the key states, so do not declare the encoding."
)
_OPPOSITE = Cause(
    "opposite-signs", "Directions 1 and 2 are exchanged: 1 takes the rational kernel."
)
_DUMMY = Cause("dummy-kept", "A dummy slot's isogeny is kept, as if its direction were 1.")
_SEED = Cause(
    "seed-not-least", "A public key has the right curve and a good seed, but not the least."
)
_MALFORMED = Cause(
    "accepts-malformed-secret", "Secret keys with bad indices or directions are accepted."
)


class DctidhRules(Rules):
    """Validation has no randomness, so no case is right by chance."""

    scheme: DCTIDH
    parameters: DctidhParameters

    protocol = ("validate", "public_key", "shared_secret")
    take_public_keys = ("shared_secret",)
    dishonest = ("OtherSeed",)
    acceptances = {
        **ACCEPTANCES,
        "SecretLength": ACCEPTANCES["WrongLength"],
        "Surface": Cause("accepts-surface", "Curves on the surface are accepted."),
        "BadSeed": Cause("accepts-bad-seed", "Seeds without points of full order are accepted."),
        "BadIndex": _MALFORMED,
        "BadDirection": _MALFORMED,
    }

    def has_invalid_public_key(self, trial: Trial) -> bool:
        return trial.op in self.take_public_keys and not SECRET_FAULTS.keys() & set(trial.flags)

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        p = self.parameters.p
        if self.encoding:
            as_sent = self.encoding.encode_input
            signs = [Mistake([_STATED], lambda truth, op, given: truth(op, as_sent(given)))]
        else:
            named = {"signs": "authors"}  # always, or only where the request names no others
            signs = [
                Mistake([_AUTHORS], lambda truth, op, given: truth(op, {**given, **named})),
                Mistake([_AUTHORS], lambda truth, op, given: truth(op, {**named, **given})),
            ]
        mistakes = [
            *signs,
            Mistake([_OPPOSITE], partial(self._read_as, lambda key: [(q, -s) for q, s in key])),
            Mistake([_DUMMY], partial(self._read_as, lambda key: [(q, s or 1) for q, s in key])),
            *hash_mistakes(self.parameters.curve_bytes),
        ]
        keyed = [o for o in evidence if "secret" in o.trial.input]
        yield from fit(self, keyed, mistakes)
        lower = [o for o in evidence if o.trial.op.startswith("field_") or o.trial.op == "ladder"]
        yield from fit(self, lower, element_mistakes(p, 1, ("a", "b", "c", "A", "x")))
        yield from first_fit([FaultModel([_SEED], self._has_another_seed)], keyed, p)

    def _read_as(self, convert: Conversion, truth: Truth, op: str, given: Values) -> Values:
        """Answer for the key that a program makes of the one that it is sent."""
        key = decode_secret(given["secret"], self.parameters)
        converted = [Choice(*choice) for choice in convert(key)]
        return truth(op, {**given, "secret": encode_secret(converted, self.parameters)})

    def _has_another_seed(self, observation: Observation) -> bool | None:
        trial, output = observation.trial, observation.reply.get("output")
        if not (observation.failed and trial.valid and trial.op == "public_key" and output):
            return None
        try:
            found = self.scheme.require_valid(bytes.fromhex(output["public"]))
        except (RefusedError, KeyError, TypeError, ValueError):
            return False
        due = decode_public(bytes.fromhex(trial.expected["output"]["public"]), self.parameters)
        return found[0] == due[0]

    def size(self, trial: Trial) -> int:
        secret = (trial.plain or {}).get("secret", b"")
        return super().size(trial) + sum(secret[len(secret) // 2 :])

    def simpler(self, op: str, given: Values) -> Iterator[Values]:
        """Go to the start curve, and turn half of the slots, or one, into dummies or to +."""
        if op not in ("public_key", "shared_secret"):
            return
        start = encode_public(0, self.parameters.base_seed, self.parameters)
        if given.get("public", start) != start:
            yield {**given, "public": start}
        key = decode_secret(given["secret"], self.parameters)
        plainest = int(self.parameters.hardened)
        others = [i for i, choice in enumerate(key) if choice.sign != plainest]
        for dropped in shorter_runs(others):
            simple = [Choice(q, plainest if i in dropped else s) for i, (q, s) in enumerate(key)]
            yield {**given, "secret": encode_secret(simple, self.parameters)}

    def describe(self, op: str, given: Values) -> str:
        key, hardened = decode_secret(given["secret"], self.parameters), self.parameters.hardened
        steps = [f"{sign:+d} at {ell}" for ell, sign in key if sign != hardened]
        rest = "+1" if hardened else "a dummy"
        return f"{', '.join(steps)}; every other slot {rest}" if steps else f"every slot {rest}"
