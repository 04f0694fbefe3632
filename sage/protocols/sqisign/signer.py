"""SQIsign 3.0's key generation and signing, with the official bytes. It is not constant time.

The steps are numbered as in docs/sqisign-signing.md, and the notes have the names of its trace.
"""

from math import gcd
from typing import NamedTuple

from isokat.backends.theta import Product
from isokat.backends.together import alone
from isokat.backends.torsion_groups import TorsionGroup
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import InvalidKeyError, outcome
from isokat.base.notes import Note, unnoted
from isokat.curves.hinted_basis import signers_hint
from isokat.deuring.ideal_isogeny import StartCurve
from isokat.deuring.ideals import Ideal, generated
from isokat.deuring.matrices import Matrix, image_of, inverse, times
from isokat.deuring.norm_equations import NoSolutionError, represent
from isokat.deuring.quaternions import quaternion
from isokat.fields.encoding import Pair
from isokat.protocols.sqisign.backend import Verifier
from isokat.protocols.sqisign.format import (
    Claim,
    SigningKey,
    challenge,
    normalised_matrix,
    pack_key,
)
from isokat.protocols.sqisign.sampling import RootStream, Sampler, is_odd, is_odd_prime


class Committed(NamedTuple):
    """I_com, its curve with the image of (P0, Q0), and the two streams that signing reads on."""

    ideal: Ideal
    image: TorsionBasis
    res: RootStream
    default: RootStream


class ResponseCurves(NamedTuple):
    """E_chl and E_aux, with the images on each of one basis of E_com[2^(e+2)]."""

    c: int
    challenge: TorsionBasis
    auxiliary: TorsionBasis


def _prefixed(note: Note, prefix: str) -> Note:
    return lambda name, value: note(prefix + name, value)


class OfficialSigner:
    """`keygen` and `sign`, and their steps, from which the vectors also build rare cases."""

    def __init__(self, verifier: Verifier, backend: str) -> None:
        self.verifier, self.parameters = verifier, verifier.parameters
        self.p, self.lam = self.parameters.p, self.parameters.challenge_bits
        self.e, self.sampler = self.parameters.response_bits, Sampler(self.parameters)
        P0, Q0 = (
            (T[0].coordinates(), T[1].coordinates()) for T in self.parameters.fixed_points if T
        )
        self.start = StartCurve(self.p, P0, Q0, backend)
        self.torsion = TorsionGroup(self.p, 2, self.e + 2, backend)  # for the test of degrees

    def hint(self, A: Pair) -> int:
        """Return the hint that a signer writes for a curve."""
        return signers_hint(self.start.chains.field.element(A))

    def keygen(self, root: bytes, *, note: Note = unnoted) -> SigningKey:
        """Return the key of a root."""
        stream, default = RootStream(root, "key"), RootStream(root, "def")
        note = _prefixed(note, "key.")
        while True:
            # 1. The secret ideal.
            large = self.sampler.large(stream, default, note=note)
            _, I_sk = self.sampler.small(large, stream, is_odd_prime, note=note)
            # 2. Its isogeny. If that fails, the streams go on where they were.
            try:
                image = self.start.isogeny(I_sk, default.draw, note=note)
            except NoSolutionError:
                continue
            note("image", image)
            return self.key(I_sk, image, note=note)

    def key(
        self, I_sk: Ideal, image: TorsionBasis, hint: int | None = None, *, note: Note = unnoted
    ) -> SigningKey:
        """Finish a key, on any model of its curve and with any usable hint."""
        A, n, start = image.A, self.lam + 2, self.start
        # 3. The public basis.
        hint = self.hint(A) if hint is None else hint
        note("hint", hint)
        basis = self.verifier.basis(A, n, hint)
        # 4. Its matrix on the image of (P0, Q0), once that is scaled to the same order.
        [[(s0, s2), (s1, s3)]] = start.torsion.coordinates([image], [basis], start.batch)
        S = [s >> start.f - n for s in (s0, s1, s2, s3)]
        S = min([s % 2**self.lam for s in S], [-s % 2**self.lam for s in S])
        note("S", S)
        return SigningKey(pack_key(self.parameters, A, hint), A, hint, I_sk, S)

    def sign(self, key: SigningKey, message: bytes, root: bytes, *, note: Note = unnoted) -> Claim:
        """Return the values of a signature, or raise `NoSolutionError`: there is no retry."""
        # 1. The commitment, and its challenge.
        commitment = self.commit(root, note=note)
        c = challenge(self.parameters, key.public, commitment.image.A, message)
        note("c", c)
        response = self.respond(key, commitment, c, note=note)
        if (
            outcome(alone, self.verifier.challenge_curves, (key.A, key.hint, c))
            != response.challenge.A
        ):
            raise InvalidKeyError("damaged secret: its ideal and matrix are not its public key's")
        return self.claim(key, response, note=note)

    def commit(self, root: bytes, *, note: Note = unnoted) -> Committed:
        """Draw the commitment, which depends on neither the key nor the message."""
        com, res, default = (RootStream(root, tag) for tag in ("com", "res", "def"))
        large = self.sampler.large(com, default, note=_prefixed(note, "com."))
        _, I_com = self.sampler.small(large, com, is_odd, note=_prefixed(note, "com."))
        image = self.start.isogeny(I_com, default.draw, note=_prefixed(note, "com."))
        note("com.image", image)
        note("A_com", image.A)
        return Committed(I_com, image, res, default)

    def challenge_ideal(self, I_sk: Ideal, c1: int, c2: int) -> Ideal:
        """Return the inert ideal that leads to E_chl, for the challenge's kernel on E_0."""
        I = I_sk.intersection(self.start.kernel_ideal((c1, c2), self.lam))
        return I if c1 % 2 else I.times(quaternion(self.p, 1, 1), 2)

    def respond(
        self, key: SigningKey, commitment: Committed, c: int, *, note: Note = unnoted
    ) -> ResponseCurves:
        """Answer any challenge."""
        p, e, start, sampler = self.p, self.e, self.start, self.sampler
        I_com, commitment_image, res, default = commitment
        # 2. The challenge's ideal.
        c1, c2 = (x % 2**self.lam for x in image_of(key.S, (1, c)))
        note("kernel", [c1, c2])
        I = self.challenge_ideal(key.ideal, c1, c2)
        note("chl.large", I)
        # 3. An equivalent one of prime norm.
        delta, I_prime = sampler.small(I, default, is_odd_prime, note=_prefixed(note, "chl."))
        if I_com.N % I_prime.N == 0:
            raise NoSolutionError("the norms of the commitment and the challenge share a prime")
        # 4. The response's lattice.
        box = sampler.box(I_prime, I_com)
        note("dual_gram", [x for row in box.dual_gram for x in row])
        note("box", box.X)
        note("response_basis", box.sigma)
        # 5. The response.
        x, alpha, q = sampler.response(box, I_prime.N * I_com.N, res, note=note)
        note("x", x)
        note("alpha", alpha)
        note("q", q)
        note("bytes_ball", res.position)
        # 6. The auxiliary ideal.
        nu = 2**e - q
        if gcd(nu, I_prime.N * key.ideal.N) != 1:
            raise NoSolutionError("the auxiliary degree shares a prime with another norm")
        gamma = represent(p, sampler.m * nu, res.draw, note=note)
        note("gamma", gamma)
        note("bytes_gamma", res.position)
        rho = sampler.unit(nu, res, note=note)
        note("rho", rho)
        note("bytes_rho", res.position)
        I_aux = generated(gamma * rho * delta.conjugate(), nu)
        # 7. The curve E', and the kernel on E_com x E'.
        both = I_aux.intersection(I_prime)
        note("aux.ideal", both.inert)
        note("aux.z", both.z)
        chi = start.isogeny(both.inert, default.draw, note=_prefixed(note, "aux."))
        note("aux.image", chi)
        W = start.matrix(quaternion(p, *both.z) * alpha, I_prime.N * q)
        first = start.scaled(commitment_image, e + 2)
        note("last_chain_com", first)
        second = start.applied([w << start.f - e - 2 for w in W], chi)
        note("last_chain_aux", second)
        # 8. The chain to E_chl x E_aux.
        T1, T2 = (first.x1, second.x1), (first.x2, second.x2)
        end = start.split(Product(first.A, second.A, T1, T2, first[1:]), e)
        on_chl, on_aux = start.on_factor(end), start.on_factor(end, second=True)
        note("image_chl", on_chl)
        note("image_aux", on_aux)
        note("A_chl", on_chl.A)
        note("A_aux", on_aux.A)
        return ResponseCurves(c, on_chl, on_aux)

    def claim(
        self,
        key: SigningKey,
        response: ResponseCurves,
        hint_aux: int | None = None,
        hint_chl: int | None = None,
        *,
        note: Note = unnoted,
    ) -> Claim:
        """Write a response in the bases of any usable hints."""
        n, (c, on_chl, on_aux) = self.e + 2, response
        # 9. The matrix M = U / V.
        hint_chl = self.hint(on_chl.A) if hint_chl is None else hint_chl
        note("hint_chl", hint_chl)
        hint_aux = self.hint(on_aux.A) if hint_aux is None else hint_aux
        note("hint_aux", hint_aux)
        U, V = self._in_hinted_basis(on_chl, hint_chl), self._in_hinted_basis(on_aux, hint_aux)
        note("U", U)
        note("V", V)
        M = normalised_matrix(self.parameters, times(U, inverse(V, 2**n)))
        note("M", M)
        return Claim(key.A, key.hint, on_aux.A, M, c, hint_aux, hint_chl)

    def _in_hinted_basis(self, image: TorsionBasis, hint: int) -> Matrix:
        """Return the matrix of points of order 2^(e + 2), by pairings with the basis of order 2^f.

        A basis takes its difference last, so the scaled Q may be 2P - Q, or -Q if A = 0.
        """
        A, n, start = image.A, self.e + 2, self.start
        whole = TorsionBasis(A, *self.verifier.basis(A, start.f, hint))
        [[(m0, m2), (m1, m3)]] = start.torsion.coordinates([whole], [image[1:]], start.batch)
        M: Matrix = [m >> start.f - n for m in (m0, m1, m2, m3)]
        _, P, Q, D = start.scaled(whole, n)
        partner, third = (D, Q) if any(A) else (Q, D)
        if self.verifier.difference(A, P, partner) != third:
            M = times((1, 2 * any(A), 0, -1), M)
        return normalised_matrix(self.parameters, M)
