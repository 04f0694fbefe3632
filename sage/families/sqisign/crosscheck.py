"""What a verifier or a signer of SQIsign does wrongly, and the mistakes of its lower layers."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from hashlib import shake_256
from math import inf, log2, sqrt

from isokat.backends.elements import element_field
from isokat.backends.together import alone
from isokat.base.errors import IsokatError, accepts
from isokat.curves.hinted_basis import root, signers_hint
from isokat.curves.theta.canonical_model import coefficients
from isokat.curves.xline import y_squared
from isokat.families.sqisign import trace
from isokat.families.sqisign.operations import signing, verifying
from isokat.fields.encoding import Pair, coordinates, encode
from isokat.kat import forgeries
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import Mistake, Truth, element_mistakes, fit
from isokat.kat.crosscheck.rules import ACCEPTANCES, FORGED
from isokat.kat.crosscheck.signer_rules import SecretKind, SignerFacts, SignerRules
from isokat.kat.crosscheck.trials import Observation, Trial, rejects
from isokat.kat.table import Values
from isokat.kat.wire import Json
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.exposed import commitment_of, degree_of
from isokat.protocols.sqisign.sampling import ROOT_BYTES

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
# On the toy set the law of the degrees is approximate, and was measured on so many signatures.
_TOY_SIGNATURES = 5000
_NO_SIGNATURE = Cause(
    "refuses-every-signature", "No valid signature passes. A lower layer, or a trace, shows where."
)


def _older_version(observation: Observation) -> str | None:
    """Name a version by a program's own key or signature. Its secret may have any size."""
    output = observation.reply.get("output", {})
    parts = ("public", "secret") if observation.trial.op == "keygen" else ("signature",)
    sizes = {k: len(output[k]) // 2 for k in parts if isinstance(output.get(k), str)}
    return format.older_version(**sizes) or format.older_version(public=sizes.get("public"))


def skew_of_degrees(sizes: Sequence[float], trusted: float = inf) -> str | None:
    """Say how the t = q / 2^(e - 1) break their law, by which t^2 is uniform below 1.

    The last test is Dvoretzky, Kiefer, Wolfowitz and Massart's. It is no sharper than for `trusted`
    signatures. Given the law, a false alarm has a chance below 4 10^-10 + 2 exp(-22) < 10^-9.
    """
    n, squares = len(sizes), sorted(t * t for t in sizes)
    if large := sum(t >= 1 for t in sizes):
        return f"{large} of {n} responses have a degree of 2^(e-1) or more"
    if squares[0] < 4e-10 / n:
        return f"a response has the degree 2^(e - 1 - {-log2(min(sizes)):.0f}), which is too small"
    gap = max(max((k + 1) / n - u, u - k / n) for k, u in enumerate(squares))
    if gap > (allowed := sqrt(11 / min(n, trusted))):
        return (
            f"the degrees of {n} responses are {gap:.3f} from their law, of {allowed:.3f} allowed"
        )
    return None


class SqisignRules(SignerRules):
    """A signer may sample in its own way, and the search for index 0 is disputed."""

    scheme: SQIsign
    parameters: SqisignParameters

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

    @property
    def facts(self) -> SignerFacts:
        """A commitment is one of some p / 24 curves. The toy shows a skew more slowly."""
        parameters, is_toy = self.parameters, self.parameters.name.endswith("toy")
        bits = parameters.challenge_bits, parameters.p.bit_length() - 8
        return SignerFacts(ROOT_BYTES, ROOT_BYTES, *bits, 64 if is_toy else 24, may_fail=is_toy)

    def commitments(self, public: bytes, message: bytes, signature: bytes) -> Sequence[Hashable]:
        self.scheme.require_valid(public, message, signature)
        claim = format.decode(self.parameters, public, signature)
        return [commitment_of(self.scheme.verifier, claim)]

    def statistic(self, public: bytes, signature: bytes) -> float:
        q = degree_of(self.scheme.signer, format.decode(self.parameters, public, signature))
        return q / (1 << self.parameters.response_bits - 1)

    def skew(self, statistics: Sequence[float]) -> str | None:
        return skew_of_degrees(statistics, _TOY_SIGNATURES if self.facts.may_fail else inf)

    def secret_kind(self, secret: bytes) -> SecretKind:
        if len(secret) != format.secret_bytes(self.parameters):
            return SecretKind.OTHER_LENGTH
        is_official = accepts(format.decode_secret, self.parameters, secret)
        return SecretKind.OFFICIAL if is_official else SecretKind.OTHER_CONTENT

    def starts_officially(self, ours: Values, theirs: Values) -> bool:
        """The same large ideal gives the same public curve, or the same commitment and so c."""
        if "public" in ours:
            return bool(ours["public"][:-1] == theirs["public"][:-1])
        c = slice(-2 - self.parameters.challenge_bits // 8, -2)
        return bool(ours["signature"][c] == theirs["signature"][c])

    def where_to_compare(self, given: Values, theirs: Values) -> str:
        return str(trace.first_suspect(self.scheme, given, theirs))

    def exposed(self, trial: Trial, reply: Json) -> Json | None:
        with suppress(IsokatError):
            if trial.op in ("keygen", "sign") and trial.plain and "output" in reply:
                return trace.exposed(self.scheme, trial.plain, trial.operation.read_reply(reply))
        return None

    def is_also_right(self, trial: Trial, reply: Json) -> bool:
        """Any solution of the norm equation will do."""
        with suppress(IsokatError):
            if trial.op == "norm_equation":
                ours, theirs = map(trial.operation.read_reply, (trial.expected, reply))
                return ours["J"] == theirs["J"] and signing.solves_norm_equation(
                    self.scheme, **theirs
                )
        return False

    def alternatives(self, trial: Trial) -> Iterator[Values]:
        """Yield the answer of a search from index 1, which is the signer's hint."""
        if "HintZero" in trial.flags and trial.op == "basis" and (given := trial.plain):
            hint = signers_hint(element_field(self.parameters.p, 2, "native").element(given["A"]))
            yield trial.operation.function(self.scheme, **{**given, "hint": hint})

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        names = {op.name for op in verifying.LAYERS} - {"chain_images"}
        layers = [o for o in evidence if o.trial.op in names]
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
