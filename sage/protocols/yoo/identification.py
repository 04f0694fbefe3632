"""The identification protocol of De Feo, Jao and Plut, which the signature repeats.

This module reads, validates and compares. A round's isogenies are `isokat.curves.yoo_round`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from isokat.backends import choose
from isokat.backends.batching import Batch
from isokat.backends.torsion_groups import TorsionGroup, finite
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import as_scalar
from isokat.base.randomness import Seed, Stream
from isokat.fields.encoding import Pair
from isokat.parameters.families.yoo import YooParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.either_root import under_either_root
from isokat.protocols.inputs import read_bytes, read_pair
from isokat.protocols.scheme_base import SchemeBase
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import read_secret
from isokat.protocols.yoo.backend import NativeRounds, ReferenceRounds

WRONG_ORDER = "psi(S) does not have order 3^e3"
_WRONG_E2 = ("phi(R) does not lead from E/<S> to E2", "psi(S) does not lead from E1 to E2")

Response = int | Pair
"""To challenge 0 the scalar r, which gives R and phi(R); to challenge 1, x(psi(S))."""


class Commitment(NamedTuple):
    """E1 by its Montgomery coefficient, on which psi(S) is given, and E2 by its j-invariant."""

    A1: Pair
    j2: Pair


class Run(NamedTuple):
    """What the prover knows of one round. Only the commitment is sent before the challenge."""

    commitment: Commitment
    r: int
    psi_S: Pair


class Transcript(NamedTuple):
    """What the verifier sees of one round."""

    commitment: Commitment
    challenge: int
    response: Response


def read_challenge(given: Any) -> int:
    """Accept 0 or 1."""
    challenge = as_scalar(given, "the challenge", 2)
    if challenge not in (0, 1):
        raise InputError(f"the challenge must be 0 or 1, not {brief(challenge)}")
    return challenge


class Identification(SchemeBase):
    """One round: commit, challenge, respond, check. It is as broken as `Yoo`, which says why.

    `i` is as in `SIDH`.

    >>> protocol = Identification("yoo-toy")
    >>> public = protocol.public_key(5)
    >>> run = protocol.commit(5, r=3)
    >>> challenge = protocol.challenge(seed="verifier")
    >>> protocol.check(public, run.commitment, challenge, protocol.respond(run, challenge))
    True
    """

    _options = ("i",)

    def __init__(self, parameters: SetLike, *, backend: str = "native", i: Any = None) -> None:
        self.parameters = lookup(parameters, YooParameters)
        self.backend, self.i = backend, i
        self.torsion = TorsionGroup(self.parameters.p, 3, self.parameters.e3, backend)
        self._sidh = SIDH(self.parameters, backend=backend, i=i)
        self._rounds = choose(backend, native=NativeRounds, reference=ReferenceRounds)(
            self.parameters
        )

    def read_secret(self, secret: Any) -> int:
        """Return the scalar s of a secret, which is s or its little-endian bytes."""
        if isinstance(secret, bytes | bytearray | memoryview):
            data = read_bytes(secret, "the secret", self.parameters.secret_bytes)
            secret = int.from_bytes(data, "little")
        return read_secret(secret, self.parameters.side("b"))[0]

    def public_key(self, secret: Any) -> bytes:
        """Return x(phi(P2)), x(phi(Q2)) and x(phi(P2 - Q2)), which determine E/<S>."""
        return self._sidh.public_key("b", self.read_secret(secret))

    def commit(self, secret: Any, r: int) -> Run:
        """Start a round with R = P2 + [r]Q2. The scalar r is random, below 2^e2, and used once."""
        return self.commit_all(secret, [r], Batch(self.parameters.p, self.backend))[0]

    def challenge(self, seed: Seed | None = None) -> int:
        """Toss the verifier's coin."""
        return Stream.seeded(seed, "yoo challenge").below(2)

    def respond(self, run: Run, challenge: int) -> Response:
        """Open one side of the square. Both answers together give away the secret."""
        return run.psi_S if read_challenge(challenge) else run.r

    @under_either_root
    def check(self, public: bytes, commitment: Any, challenge: int, response: Any) -> bool:
        """Tell whether the verifier accepts one round."""
        if not isinstance(commitment, tuple | list) or len(commitment) != 2:
            raise InputError(f"a commitment is (A1, j2), not {brief(commitment)}")
        challenge = read_challenge(challenge)
        p, N2 = self.parameters.p, 2**self.parameters.e2
        response = (
            read_pair(response, p, "x", self.i) if challenge else as_scalar(response, "r", N2)
        )
        A1, j2 = (
            read_pair(value, p, "each part of the commitment", self.i) for value in commitment
        )
        transcript = Transcript(Commitment(A1, j2), challenge, response)
        try:
            return not self.faults(public, [transcript], Batch(p, self.backend))[0]
        except RefusedError:
            return False

    def commit_all(self, secret: Any, scalars: Sequence[int], batch: Batch) -> list[Run]:
        """Start many rounds. Their three divisions each share one batched inversion.

        :meta private:
        """
        rs = [read_secret(r, self.parameters.side("a"))[0] for r in scalars]
        commit = self._rounds.committer(self.read_secret(secret))
        values = finite(batch.quotients(batch.map(commit, rs)))
        return [
            Run(Commitment(A1, j2), r, psi_S) for r, (A1, j2, psi_S) in zip(rs, values, strict=True)
        ]

    def faults(
        self, public: bytes, transcripts: Sequence[Transcript], batch: Batch
    ) -> list[str | None]:
        """Return for each round why it fails, or None. An invalid public key is refused.

        The key is checked to be a basis, so R and phi(R) have order 2^e2 for every r.

        :meta private:
        """
        open_sides = self._rounds.side_opener(self._sidh.require_valid("b", public))
        found = [self._range_fault(transcript) for transcript in transcripts]
        sound = {i: transcript for i, transcript in enumerate(transcripts) if not found[i]}
        zeros: dict[int, Any] = {i: t.response for i, t in sound.items() if t.challenge == 0}
        ones: dict[int, Any] = {
            i: (t.commitment.A1, t.response) for i, t in sound.items() if t.challenge == 1
        }
        fractions = batch.map(open_sides, [*zeros.values()])
        fractions += batch.map(self._rounds.open_bottoms, [*ones.values()])
        for i, values in zip([*zeros, *ones], batch.quotients(fractions), strict=True):
            A1, j2 = transcripts[i].commitment
            if not values:
                found[i] = WRONG_ORDER
            elif i in zeros and values[0] != A1:
                found[i] = "R does not lead from E to E1"
            elif values[-1] != j2:
                found[i] = _WRONG_E2[transcripts[i].challenge]
        return found

    def _range_fault(self, transcript: Transcript) -> str | None:
        (A1, j2), _, response = transcript
        p = self.parameters.p
        if isinstance(response, int):
            if not 0 <= response < 2**self.parameters.e2:
                return "the scalar r is not below 2^e2"
        elif not all(0 <= c < p for c in response):
            return "x(psi(S)) is not reduced modulo p"
        if not all(0 <= c < p for c in (*A1, *j2)):
            return "the commitment is not reduced modulo p"
        return "E1 is singular" if A1 in ((2, 0), (p - 2, 0)) else None
