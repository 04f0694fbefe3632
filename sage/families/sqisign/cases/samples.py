"""One honest signature of each set, and the curves, hints and matrices that vary it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count, product

from isokat.backends.elements import element_field
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import RefusedError, outcome
from isokat.base.randomness import Stream
from isokat.curves.hinted_basis import root, seed
from isokat.curves.xline import y_squared
from isokat.deuring.ideal_isogeny import Matrix, times
from isokat.fields.encoding import Pair
from isokat.kat.table import Case, Group
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.format import Claim
from isokat.protocols.sqisign.signer import SigningKey, commitment_of

MESSAGE = b"isokat: SQIsign"


class Sample:
    """It does not depend on a file's seed, since each signature takes seconds."""

    def __init__(self, sqisign: SQIsign) -> None:
        self.sqisign, self.signer, self.parameters = sqisign, sqisign.signer, sqisign.parameters
        self.field = element_field(self.parameters.p, 2, "native")
        stream = Stream("sqisign sample", self.parameters.name)
        self.key = self.signer.key(*self.signer.fresh(stream))
        self.response = self.signer.answer(self.key, MESSAGE, stream)
        self.claim = self.signer.claim(self.key, self.response)
        self.A_chl = self.response.challenge.A
        self.start_commitment = self.models(self.signer.start.B0)[-1].A

    def answer(self, key: SigningKey, c: int, stream: Stream) -> Claim:
        """Return the response to any c that leads to `start_commitment`. It has A_aux = 0."""
        while True:
            claim = self.signer.claim(key, self.signer.respond_on_start(key, c, stream), hint_aux=2)
            if outcome(commitment_of, self.sqisign.verifier, claim) == self.start_commitment:
                return claim

    def case(
        self, comment: str, flag: str, claim: Claim, message: bytes = MESSAGE, valid: bool = False
    ) -> Case:
        """Return a case of `verify`."""
        public, signature = format.pack(self.parameters, claim)
        inputs = {"public": public, "message": message, "signature": signature}
        return Case(comment, inputs, flag.split(), valid)

    def with_matrix(self, M: Matrix, claim: Claim | None = None) -> Claim:
        """Return the honest claim, or another, with M or its negative."""
        return (claim or self.claim)._replace(M=format.normalised_matrix(self.parameters, M))

    def rule(self, claim: Claim) -> str:
        """Return the rule from R4 to R12 that a claim breaks, or "R13" if it reaches the hash."""
        A_com = outcome(commitment_of, self.sqisign.verifier, claim)
        return str(A_com).partition(":")[0] if isinstance(A_com, RefusedError) else "R13"

    def hints(self, A: Pair, on_curve: bool = True, is_square: bool = False) -> Iterator[int]:
        """Yield the hints, from the largest, whose seed is so. By default they are usable."""
        a = self.field.element(A)
        for hint in range(255, 1, -1):
            x = seed(a, *divmod(hint, 2))
            if (y_squared(x, a).is_square(), x.is_square()) == (on_curve, is_square):
                yield hint

    def other_hint(self, A: Pair) -> int:
        """Return the largest usable hint that has the signer's flag."""
        return next(hint for hint in self.hints(A) if (hint - self.signer.hint(A)) % 2 == 0)

    def models(self, basis: TorsionBasis) -> list[TorsionBasis]:
        """Return the basis on each of its curve's six models, from the smallest."""
        A, *xs = map(self.field.element, basis)
        radical, found = root(A**2 - 4), []
        for rho, sign in product((A - A, (radical - A) / 2, (-radical - A) / 2), (1, -1)):
            scale = sign * root(3 * rho**2 + 2 * A * rho + 1)
            moved = A + 3 * rho, *(x - rho for x in xs)
            found.append(TorsionBasis(*(self.field.value(x / scale) for x in moved)))
        return sorted(found, key=lambda model: model.A[::-1])

    def endless_curve(self) -> Pair:
        """Return a square A with Re(A^2) = 2, on which no index passes with the flag 1."""
        p = self.parameters.p
        curves = (
            ((t * t + 2) * (u := pow(2 * t, -1, p)) % p, (2 - t * t) * u % p) for t in count(1)
        )
        return next(A for A in curves if self.field.element(A).is_square())

    def small_seed_curve(self) -> Pair:
        """Return an A with A^2 = -1/2, on which x = A has order 2."""
        A: Pair = self.field.value(root(-1 / self.field.element((2, 0))))
        return A

    def changed_matrices(self) -> Iterator[tuple[str, str, Sequence[int]]]:
        """Yield a comment, a flag and M, for kernels that only one test of the chain refuses."""
        e, M = self.parameters.response_bits, self.claim.M
        for k in 2, 12, e - 2, e - 1:
            comment = f"the first column is multiplied by 1 + 2^{k}"
            yield comment, "NotIsotropic", times(M, (1 + 2**k, 0, 0, 1))
        inverse = pow(17, -1, 4 << e)
        yield "the columns are multiplied by 17 and 1/17", "NotSplit", times(M, (17, 0, 0, inverse))
        for comment, change in (
            ("2^e times the first column is added to the second", (1, 2**e, 0, 1)),
            ("2^e times the second column is added to the first", (1, 0, 2**e, 1)),
            ("2^e times each column is added to the other", (1, 2**e, 2**e, 1)),
        ):
            if self.rule(self.with_matrix(times(M, change))) == "R11":
                yield comment, "SplitPosition", times(M, change)


@lru_cache(maxsize=4)
def sample_of(sqisign: SQIsign) -> Sample:
    """Return the sample of a scheme."""
    return Sample(sqisign)


def sample_group(
    sqisign: SQIsign,
    comment: str,
    cases: Callable[[Sample, Stream], Iterator[Case]],
    op: str = "verify",
) -> Group:
    """Return a group whose cases are made from the sample."""
    return Group(op, comment, lambda stream: cases(sample_of(sqisign), stream))
