"""SIDH's policies, mistakes and shrinking."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import ClassVar

from isokat.families.sidh.encodings import signed
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.mistakes import Mistake, Truth, element_mistakes, fit, hash_mistakes
from isokat.kat.crosscheck.rules import ACCEPTANCES, Rules, smaller_integers
from isokat.kat.crosscheck.trials import Observation, Trial
from isokat.kat.table import Values
from isokat.parameters.families.sidh import SidhParameters

_ELEMENTS = ("a", "b", "c", "A", "j", "x", "basis", "kernel", "points", "public", "shared", "pk")
_NON_BASIS = Cause("accepts-non-basis", "Points that are not a basis of the torsion are accepted.")
_SIGNED = Cause(
    "signed-scalars",
    "A b-bit scalar n with its top bit set acts as n - 2^b, as when a ladder omits its last swap.",
)
_DROPPED = Cause("top-bit-dropped", "The ladder stops short of the scalar's top bit.")

# How many bits a program reads for a scalar below N: all, those of SIKE's mask, or whole bytes.
_WIDTHS: Sequence[Callable[[int], int]] = (
    lambda N: (N - 1).bit_length(),
    lambda N: N.bit_length() - 1,
    lambda N: 8 * (((N - 1).bit_length() + 7) // 8),
)


class SidhRules(Rules):
    """A refusal is a policy for a kernel over (0, 0), and for a scalar beyond SIKE's mask."""

    parameters: SidhParameters

    protocol: ClassVar[Sequence[str]] = ("public_key", "shared_secret")
    dishonest = ("OverOrigin",)
    take_public_keys = ("shared_secret", "encapsulate", "compress_key")
    acceptances = {
        **ACCEPTANCES,
        **dict.fromkeys(("Dependent", "WrongOrder"), _NON_BASIS),
        "OutOfRange": Cause("accepts-out-of-range", "Secrets of l^e or more are accepted."),
    }

    def lenient_answer(self, trial: Trial) -> Values | None:
        """A scalar that is too large still names a kernel."""
        given = trial.plain or {}
        if "OutOfRange" not in trial.flags or "secret" not in given:
            return None
        pairs = zip(given["secret"], self.parameters.side(given["side"]).orders, strict=True)
        reduced = {**given, "secret": [n % order for n, order in pairs]}
        return self.table.operation(trial.op).function(self.scheme, **reduced)

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        return fit(self, evidence, self.mistakes())

    def mistakes(self) -> list[Mistake]:
        """Return the known mistakes, the likeliest first."""
        readings = (_SIGNED, signed), (_DROPPED, lambda n, bits: n % 2 ** (bits - 1))
        return [
            *(
                self._misreading(cause, read, width, sides)
                for (cause, read), width, sides in product(readings, _WIDTHS, ("ab", "a", "b"))
            ),
            *hash_mistakes(2 * self.parameters.field_bytes),
            *element_mistakes(self.parameters.p, 2, _ELEMENTS),
        ]

    def _misreading(
        self, cause: Cause, read: Callable[[int, int], int], width: Callable[[int], int], sides: str
    ) -> Mistake:
        def outputs(truth: Truth, op: str, given: Values) -> Values:
            if "secret" in given and given["side"] in sides:
                pairs = zip(
                    given["secret"], self.parameters.side(given["side"]).orders, strict=False
                )
                given = {**given, "secret": [read(n, width(N)) % N for n, N in pairs]}
            return truth(op, given)

        return Mistake([cause], outputs)

    def simpler(self, op: str, given: Values) -> Iterator[Values]:
        secret = given.get("secret", [])
        for index, n in enumerate(secret):
            for smaller in smaller_integers(n):
                yield {**given, "secret": [*secret[:index], smaller, *secret[index + 1 :]]}

    def describe(self, op: str, given: Values) -> str:
        return f"side {given['side']}, secret [{', '.join(map(hex, given['secret']))}]"
