"""What a verifier of SQIsign wrongly accepts or refuses, and the mistakes of its lower layers."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import shake_256

from isokat.backends.elements import element_field
from isokat.backends.together import alone
from isokat.curves.hinted_basis import root, signers_hint
from isokat.curves.theta.canonical_model import coefficients
from isokat.curves.xline import y_squared
from isokat.fields.encoding import Pair, coordinates, encode
from isokat.kat import forgeries
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import Mistake, Truth, element_mistakes, fit
from isokat.kat.crosscheck.rules import ACCEPTANCES, FORGED, Rules
from isokat.kat.crosscheck.trials import Observation, Trial, rejects
from isokat.kat.table import Values
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.sqisign import SQIsign, format

_ELEMENTS = ("a", "b", "root", "A", "x1", "x2", "x", "basis", "null", "A1", "A2", "T1", "T2")
_REFUSALS = {
    "OtherHint": Cause("refuses-other-hints", "A usable hint is refused. Are hints recomputed?"),
    "HintFlag": Cause("compares-hint-flag", "A hint's flag must not be compared with its curve."),
    "BaseCurve": Cause(
        "refuses-base-curve", "A = 0 needs a case of its own, with the fixed basis."
    ),
    "OtherModel": Cause("refuses-other-models", "A_pk and A_aux need not be canonical."),
    "Alias": Cause("refuses-aliases", "A matrix with other top bits, which is valid, is refused."),
}
_NO_SIGNATURE = Cause(
    "refuses-every-signature", "No valid signature passes. A lower layer, or a trace, shows where."
)


def _older_version(observation: Observation) -> str | None:
    """Name a version by a program's own key or signature. Its secret may have any size."""
    output = observation.reply.get("output", {})
    parts = ("public", "secret") if observation.trial.op == "keygen" else ("signature",)
    sizes = {k: len(output[k]) // 2 for k in parts if isinstance(output.get(k), str)}
    return format.older_version(**sizes) or format.older_version(public=sizes.get("public"))


class SqisignRules(Rules):
    """Secrets are each program's own, and the search for index 0 is disputed."""

    scheme: SQIsign
    parameters: SqisignParameters

    protocol = ("keygen", "sign", "verify")
    signs_in_its_own_way = True
    acceptances = {
        **ACCEPTANCES,
        "Message": FORGED["OtherMessage"],
        forgeries.LONG_MESSAGE: FORGED[forgeries.LONG_MESSAGE],
        "MatrixRange": Cause("masks-matrix", "Entries of 2^(e+2) or more are accepted."),
        "MatrixSign": Cause("accepts-negated-matrix", "The sign of the matrix is not checked."),
        "SwappedFactors": Cause("accepts-either-factor", "E_com is accepted as the second factor."),
        "SplitPosition": Cause("searches-splitting", "A product in another position is accepted."),
        "WrongChallenge": Cause(
            "challenge-not-compared", "Not all of c is compared with the hash."
        ),
        "ZeroCommitment": Cause(
            "hashes-failed-chain", "A failed chain leaves A_com = 0, so anyone can forge."
        ),
        "NotIsotropic": Cause("no-isotropy-test", "A kernel that is not isotropic is accepted."),
        "NotSplit": Cause("no-splitting-test", "A chain that ends on no product is accepted."),
    }

    def require_public_key(self, public: bytes) -> None:
        claim = format.unpack(self.parameters, public, bytes(self.parameters.signature_bytes))
        format.require_curve(self.parameters, claim.A_pk, "A_pk")
        alone(self.scheme.verifier.challenge_curves, (claim.A_pk, claim.hint_pk, 0))

    def alternatives(self, trial: Trial) -> Iterator[Values]:
        """Yield the answer of a search from index 1, which is the signer's hint."""
        if "HintZero" in trial.flags and trial.op == "basis" and (given := trial.plain):
            hint = signers_hint(element_field(self.parameters.p, 2, "native").element(given["A"]))
            yield trial.operation.function(self.scheme, **{**given, "hint": hint})

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        layers = [o for o in evidence if o.trial.op not in self.protocol]
        forms = element_mistakes(self.parameters.p, 2, _ELEMENTS)
        yield from fit(self, layers, [*self._mistakes(), *forms])

        valid = [o for o in evidence if o.trial.op == "verify" and o.trial.valid]
        refused = [o for o in valid if o.failed and rejects(o.reply)]
        own = [o for o in evidence if o.trial.op in ("keygen", "sign") and o.failed]
        if older := next(filter(None, map(_older_version, own)), None):
            text = f"Its sizes are those of {older}, which is another scheme than 3.0."
            yield Diagnosis(Cause("older-version", text), [*own, *refused])
        elif refused and len(refused) == len(valid):
            yield Diagnosis(_NO_SIGNATURE, refused)
        elif all(_REFUSALS.keys() & o.trial.flags for o in refused):
            for flag, cause in _REFUSALS.items():
                if cases := [o for o in refused if flag in o.trial.flags]:
                    yield Diagnosis(cause, cases)

    def _mistakes(self) -> list[Mistake]:
        parameters, verifier = self.parameters, self.scheme.verifier
        field = element_field(parameters.p, 2, "native")

        def mistake(name: str, text: str, **wrong: Callable[..., Values]) -> Mistake:
            def outputs(truth: Truth, op: str, given: Values) -> Values:
                right = truth(op, given)
                return wrong[op](**given) if op in wrong else right

            return Mistake([Cause(name, text)], outputs)

        def difference(A: Pair, x1: Pair, x2: Pair, sign: int, is_scaled: bool) -> Values:
            a, u, v = map(field.element, (A, x1, x2))
            D, B = (u - v) ** 2, (u * v + 1) * (u + v) + 2 * a * u * v
            scale = D.conjugate() if is_scaled else D**0
            radical = root(4 * y_squared(u, a) * y_squared(v, a) * scale**2)
            return {"x": field.value((B * scale + sign * radical) / (D * scale))}

        def late_difference(A: Pair, n: int, hint: int) -> Values:
            points, scale = verifier.basis(A, parameters.f, hint), 2 ** (parameters.f - n)
            return {"basis": [self.scheme.line.ladder(A, scale, x) for x in points]}

        def unexchanged(A: Pair, n: int, hint: int) -> Values:
            P, Q, D = verifier.basis(A, n, hint)
            return {"basis": [P, D, Q] if any(A) else [P, Q, D]}

        def model(null: Sequence[Pair], pick: Callable[..., Pair], order: int) -> Values:
            six = map(coordinates, coefficients([*map(field.element, null)]))
            return {"A": pick(six, key=lambda A: A[::order])}

        def without_hint(public: bytes, A: Pair, message: bytes) -> Values:
            data = b"SQI" + public[:-1] + encode(A, parameters.field_bytes) + message
            digest = shake_256(data).digest(parameters.challenge_bits // 8)
            return {"c": int.from_bytes(digest, "little")}

        return [
            mistake(
                "even-root",
                "The root is the even one of SQIsign 2.0.",
                square_root=lambda a: {"root": field.value(field.root(field.element(a)))},
            ),
            mistake(
                "difference-without-conjugate",
                "The conjugate of D is left out of the difference's root.",
                difference=lambda **given: difference(**given, sign=-1, is_scaled=False),
            ),
            mistake(
                "difference-adds-root",
                "The difference adds its root, where it must subtract it.",
                difference=lambda **given: difference(**given, sign=1, is_scaled=True),
            ),
            mistake(
                "difference-before-doubling",
                "The difference is taken at order 2^f, before the doublings.",
                basis=late_difference,
            ),
            mistake("basis-not-exchanged", "Q and P - Q are not exchanged.", basis=unexchanged),
            mistake(
                "real-part-first",
                "The order of the models compares real parts first.",
                canonical_model=lambda null: model(null, max, 1),
            ),
            mistake(
                "smallest-model",
                "The smallest of the six models is taken.",
                canonical_model=lambda null: model(null, min, -1),
            ),
            mistake(
                "hash-omits-hint", "The hash omits the key's hint.", challenge_hash=without_hint
            ),
        ]
