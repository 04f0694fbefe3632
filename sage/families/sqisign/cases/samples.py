"""One honest signature of each set, and the curves, hints and matrices that vary it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count, product
from types import MappingProxyType

from isokat.backends.elements import element_field
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import RefusedError, outcome
from isokat.base.randomness import Stream
from isokat.curves.hinted_basis import root, seed
from isokat.curves.xline import y_squared
from isokat.deuring.gaussians import two_squares
from isokat.deuring.matrices import Matrix, image_of, times
from isokat.deuring.norm_equations import NoSolutionError
from isokat.deuring.quaternions import combination, quaternion
from isokat.fields.encoding import Pair
from isokat.kat.table import Case, Group
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.exposed import commitment_of
from isokat.protocols.sqisign.format import Claim, SigningKey
from isokat.protocols.sqisign.old_secrets import old_ideal
from isokat.protocols.sqisign.sampling import ROOT_BYTES, RootStream, is_odd
from isokat.protocols.sqisign.signer import ResponseCurves

MESSAGE = b"isokat: SQIsign"


# The roots with which each set's cases have the comments and the numbers that they always had.
_FIRST_ROOT = MappingProxyType({"sqisign-1": 0, "sqisign-3": 2, "sqisign-5": 2, "sqisign-toy": 0})


class Sample:
    """It does not depend on a file's seed. Its key is that of the first release's cases."""

    def __init__(self, sqisign: SQIsign) -> None:
        self.sqisign, self.signer, self.parameters = sqisign, sqisign.signer, sqisign.parameters
        self.field, name = element_field(self.parameters.p, 2, "native"), self.parameters.name
        I_sk = old_ideal(self.parameters.p, stream := Stream("sqisign sample", name))
        self.image = self.signer.start.isogeny(I_sk, stream.between)
        self.key = self.signer.key(I_sk, self.image)
        self.response = self.respond(self.key, MESSAGE, Stream(name, _FIRST_ROOT[name]))
        self.claim = self.signer.claim(self.key, self.response)
        self.A_chl = self.response.challenge.A
        self.start_commitment = self.models(self.signer.start.basis)[-1].A

    def respond(
        self, key: SigningKey, message: bytes, stream: Stream, flipped: int = 0
    ) -> ResponseCurves:
        """Commit, and respond to the hash with the bits of `flipped` changed."""
        while True:
            with suppress(NoSolutionError):
                commitment = self.signer.commit(stream.take(ROOT_BYTES))
                c = format.challenge(self.parameters, key.public, commitment.image.A, message)
                return self.signer.respond(key, commitment, c ^ flipped)

    def sign(self, key: SigningKey, message: bytes, stream: Stream) -> Claim:
        """Return the values of a signature by any key."""
        return self.signer.claim(key, self.respond(key, message, stream))

    def answer(self, key: SigningKey, c: int, stream: Stream) -> Claim:
        """Return the response to any c that leads to `start_commitment`. It has A_aux = 0.

        E_com is E_0, and the auxiliary isogeny is an endomorphism x + y i of degree 2^e - q. The
        key must not be E_0 itself, whose challenge curves have no odd q below 2^e.
        """
        signer, start, e = self.signer, self.signer.start, self.parameters.response_bits
        I = signer.challenge_ideal(key.ideal, *image_of(key.S, (1, c)))
        _, J = signer.sampler.small(I, RootStream(stream.take(ROOT_BYTES), "def"), is_odd)
        image, basis = start.isogeny(J, stream.between), J.reduced_basis()
        while True:
            alpha = combination((stream.between(-8, 8) for _ in range(4)), basis)
            if not (xy := two_squares(nu := 2**e - alpha.norm() // J.N)):
                continue
            endomorphism = quaternion(start.p, *xy[:: stream.below(2) or -1])
            W = start.matrix(alpha.conjugate() * endomorphism, J.N * nu)
            curves = (start.scaled(x, e + 2) for x in (start.applied(W, image), start.basis))
            claim = signer.claim(key, ResponseCurves(c, *curves), hint_aux=2)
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
