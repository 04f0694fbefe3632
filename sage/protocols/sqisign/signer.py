"""A signer for test vectors. It makes no attempt at the right distribution, so it leaks its key."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from isokat import _sage
from isokat.backends.batching import Batch
from isokat.backends.elements import element_field
from isokat.backends.line import quadratic_line
from isokat.backends.together import alone
from isokat.backends.torsion_groups import TorsionGroup
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import RefusedError
from isokat.base.integers import is_probable_prime, next_prime
from isokat.base.randomness import Stream
from isokat.curves.hinted_basis import signers_hint
from isokat.deuring.ideal_isogeny import Matrix, StartCurve, inverse, times
from isokat.deuring.quaternions import (
    Ideal,
    Quaternion,
    combination,
    ideal,
    ideal_of_norm,
    order_basis,
    shortest_vectors,
    two_squares,
)
from isokat.fields.encoding import Pair
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.sqisign.backend import Verifier
from isokat.protocols.sqisign.format import Claim, challenge, normalised_matrix, pack_key
from isokat.protocols.sqisign.rules import numbered_rules

_MAX_RESPONSES = 1000


class SigningKey(NamedTuple):
    """The secret ideal, the key's curve with the image of B0, and its hint and bytes."""

    ideal: Ideal
    image: TorsionBasis
    hint: int
    public: bytes


class ResponseCurves(NamedTuple):
    """E_chl and E_aux, each with the image of B0, and the matrix W that links those bases."""

    c: int
    challenge: TorsionBasis
    auxiliary: TorsionBasis
    W: Matrix


@numbered_rules()
def commitment_of(verifier: Verifier, claim: Claim) -> Pair:
    """Return the A_com that `verify` would hash, whether or not c is that hash."""
    A_pk, hint_pk, A_aux, M, c, hint_aux, hint_chl = claim
    A_chl = alone(verifier.challenge_curves, (A_pk, hint_pk, c))
    return alone(verifier.commitment_curves, (A_chl, hint_chl, A_aux, hint_aux, tuple(M)))


class TestSigner:
    """The steps of signing, which the vectors also use to reach rare cases."""

    __test__ = False

    def __init__(self, parameters: SqisignParameters, backend: str, verifier: Verifier) -> None:
        self.parameters, self.p, self._verifier = parameters, parameters.p, verifier
        self.start = StartCurve(parameters, backend)
        self._line, self._field = quadratic_line(self.p, backend), element_field(self.p, 2, backend)
        self.key_from = lru_cache(maxsize=16)(self._key_from)
        self.in_hinted_basis = lru_cache(maxsize=64)(self._in_hinted_basis)

    def hint(self, A: Pair) -> int:
        """Return the hint that a signer writes for a curve."""
        return signers_hint(self._field.element(A))

    def fresh(self, stream: Stream) -> tuple[Ideal, TorsionBasis]:
        """Return a random ideal of small odd prime norm, and its isogeny."""
        while True:
            large = ideal_of_norm(self.p, next_prime(self.p), stream)
            small = large.small_equivalent(lambda N: N > 2 and is_probable_prime(N), stream)
            with suppress(RefusedError):
                return small, self.start.isogeny(small, stream)

    def key(self, I_sk: Ideal, image: TorsionBasis, hint: int | None = None) -> SigningKey:
        """Return a key on any model of its curve, with any usable hint."""
        hint = self.hint(image.A) if hint is None else hint
        return SigningKey(I_sk, image, hint, pack_key(self.parameters, image.A, hint))

    def _key_from(self, secret: bytes) -> SigningKey:
        return self.key(*self.fresh(Stream("sqisign key", self.parameters.name, secret)))

    def _in_hinted_basis(self, image: TorsionBasis, n: int, hint: int) -> Matrix:
        """Return the matrix of the image of B0, scaled to order 2^n, up to sign."""
        A, scale = image.A, 2 ** (self.parameters.f - 1 - n)
        scaled = [self._line.ladder(A, scale, x) or (0, 0) for x in image[1:]]
        basis = TorsionBasis(A, *self._verifier.basis(A, n, hint))
        torsion = TorsionGroup(self.p, 2, n, "reference")
        [[(a, c), (b, d)]] = torsion.coordinates([basis], [scaled], Batch(self.p, "reference"))
        return a, b, c, d

    def _challenge_ideal(self, key: SigningKey, c: int) -> Ideal:
        """Return the elements of O that kill the challenge's kernel, pulled back to E_0."""
        lam, pari, basis = self.parameters.challenge_bits, _sage.pari, order_basis(self.p)
        S = inverse(self.in_hinted_basis(key.image, lam + 2, key.hint), 2**lam)
        images = [times(self.start.matrix(v), times(S, (1, 0, c, 0)))[::2] for v in basis]
        system = pari.matrix(2, 4, [image[row] % 2**lam for row in (0, 1) for image in images])
        kernel = system.matsolvemod(2**lam, pari([0, 0]).Col(), 1)[1]
        generators = [combination(map(int, column), basis) for column in kernel]
        return ideal(generators + [2**lam * v for v in basis], 2**lam)

    def _connection(self, I_com: Ideal, J: Ideal, stream: Stream) -> tuple[Quaternion, int]:
        """Return an alpha in conj(I_com) J, and its degree q."""
        e, norm = self.parameters.response_bits, I_com.norm * J.norm
        basis: Sequence[Quaternion] = [u.conjugate() * v for u in I_com.basis for v in J.basis]
        basis = shortest_vectors(basis)
        for _ in range(_MAX_RESPONSES):
            alpha = combination((stream.between(-2, 2) for _ in range(4)), basis)
            q = alpha.norm() // norm
            if q % 2 and q < 2**e and gcd(2**e - q, I_com.norm) == 1:
                return alpha, q
        raise RefusedError("no response is short enough")

    def _to_challenge(self, key: SigningKey, c: int, stream: Stream) -> Ideal:
        """Return a small ideal of odd norm that leads to E_chl."""
        large = key.ideal.intersection(self._challenge_ideal(key, c))
        return large.small_equivalent(lambda N: N % 2 == 1, stream)

    def respond(self, key: SigningKey, I_com: Ideal, c: int, stream: Stream) -> ResponseCurves:
        """Answer any challenge."""
        J = self._to_challenge(key, c, stream)
        alpha, q = self._connection(I_com, J, stream)
        I_aux = ideal_of_norm(self.p, 2**self.parameters.response_bits - q, stream)
        curves = (self.start.isogeny(each, stream) for each in (J, I_com.intersection(I_aux)))
        return ResponseCurves(
            c, next(curves), next(curves), self.start.matrix(alpha.conjugate(), J.norm)
        )

    def respond_on_start(self, key: SigningKey, c: int, stream: Stream) -> ResponseCurves:
        """Answer any challenge with E_com = E_aux = E_0, which needs one isogeny and not three.

        The auxiliary isogeny is an endomorphism x + y i, of degree 2^e - q. The key must not be
        E_0 itself, whose challenge curves have no odd q below 2^e.
        """
        J, xy = self._to_challenge(key, c, stream), None
        while not xy:
            alpha = combination((stream.between(-8, 8) for _ in range(4)), J.basis)
            degree = 2**self.parameters.response_bits - alpha.norm() // J.norm
            xy = two_squares(degree)
        dual = self.start.matrix(2 * Quaternion(self.p, (*xy, 0, 0)).conjugate(), degree)
        W = times(self.start.matrix(alpha.conjugate(), J.norm), dual)
        return ResponseCurves(c, self.start.isogeny(J, stream), self.start.B0, W)

    def claim(
        self,
        key: SigningKey,
        response: ResponseCurves,
        hint_aux: int | None = None,
        hint_chl: int | None = None,
    ) -> Claim:
        """Write a response in the bases of any usable hints: M = U W / V."""
        n, (c, E_chl, E_aux, W) = self.parameters.response_bits + 2, response
        hint_aux = self.hint(E_aux.A) if hint_aux is None else hint_aux
        hint_chl = self.hint(E_chl.A) if hint_chl is None else hint_chl
        U = self.in_hinted_basis(E_chl, n, hint_chl)
        V = self.in_hinted_basis(E_aux, n, hint_aux)
        M = normalised_matrix(self.parameters, times(times(U, W), inverse(V, 2**n)))
        return Claim(key.image.A, key.hint, E_aux.A, M, c, hint_aux, hint_chl)

    def answer(
        self, key: SigningKey, message: bytes, stream: Stream, flipped: int = 0
    ) -> ResponseCurves:
        """Commit, and respond to the hash with the bits of `flipped` changed."""
        while True:
            I_com, commitment = self.fresh(stream)
            c = challenge(self.parameters, key.public, commitment.A, message) ^ flipped
            with suppress(RefusedError):
                response = self.respond(key, I_com, c, stream)
                if commitment_of(self._verifier, self.claim(key, response)) == commitment.A:
                    return response

    def sign(self, key: SigningKey, message: bytes, stream: Stream) -> Claim:
        """Return the values of a valid signature."""
        return self.claim(key, self.answer(key, message, stream))
