"""Signing, verifying, and changing between a signature's two forms.

See Yoo et al., "A Post-Quantum Digital Signature Scheme Based on Supersingular Isogenies" (IACR
ePrint 2017/186).
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from isokat.backends.batching import Batch
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import RefusedError
from isokat.base.progress import Progress, silent
from isokat.base.randomness import Seed, or_random
from isokat.fields.encoding import Pair, encode
from isokat.parameters.families.yoo import YooParameters, read_rounds
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.inputs import read_bytes, read_list
from isokat.protocols.scheme_base import SchemeBase
from isokat.protocols.signatures import InvalidSignatureError, read_message
from isokat.protocols.yoo.format import Round
from isokat.protocols.yoo.identification import WRONG_ORDER, Identification, Transcript
from isokat.protocols.yoo.unruh import Unruh, shake


def _ones(rounds: Sequence[Round]) -> dict[int, Any]:
    """Return the responses to challenge 1 by round."""
    return {i: round.response for i, round in enumerate(rounds) if round.challenge == 1}


def _with_responses(rounds: Sequence[Round], responses: dict[int, Pair]) -> list[Round]:
    return [r._replace(response=responses.get(i, r.response)) for i, r in enumerate(rounds)]


class Yoo(SchemeBase):
    """The signature of Yoo et al. on one parameter set. Broken, and not for real secrets.

    Its public key is SIDH's, from which Castryck and Decru, Maino and Martindale, and Robert
    recover the secret (2022). De Feo, Dobson, Galbraith and Zobernig had refuted an assumption of
    its soundness proof (2021).

    Keys and signatures are bytes, and text is signed as UTF-8. `rounds` replaces the set's count.
    The methods' `jobs` is a number of threads, and `batched=False` gives each inversion its own
    exponentiation; neither changes a byte. `transform` is its `Unruh`.

    >>> yoo = Yoo("yoo-toy")
    >>> secret, public = yoo.keygen(seed="alice")
    >>> signature = yoo.sign(secret, b"hello", seed="once")
    >>> yoo.verify(public, b"hello", signature), yoo.verify(public, b"jello", signature)
    (True, False)
    >>> yoo.verify(public, b"hello", yoo.compress(signature))
    True
    """

    _options = ("rounds",)

    def __init__(
        self, parameters: SetLike, *, backend: str = "native", rounds: int | None = None
    ) -> None:
        self.parameters = lookup(parameters, YooParameters)
        if rounds is not None:
            self.parameters = replace(self.parameters, rounds=read_rounds(rounds))
        self.backend, self.rounds = backend, self.parameters.rounds
        self.identification = Identification(self.parameters, backend=backend)
        self.transform = Unruh(self.identification)
        self._format, self._torsion = self.transform.format, self.identification.torsion

    def random_secret(self, seed: Seed | None = None) -> bytes:
        """Draw the scalar s of S = P3 + [s]Q3; the same seed gives the same key."""
        size = self.parameters.secret_bytes
        draw = shake("secret", or_random(seed), length=size + 16)
        return encode(int.from_bytes(draw, "little") % self._torsion.order, size)

    def public_key(self, secret: Any) -> bytes:
        """Return SIDH's public key of side b for a secret, which is bytes or the integer s."""
        return self.identification.public_key(secret)

    def public_keys(self, secrets: Iterable[Any]) -> list[bytes]:
        """Return the public key of each secret."""
        return [self.public_key(secret) for secret in read_list(secrets, "secrets")]

    def keygen(self, seed: Seed | None = None) -> tuple[bytes, bytes]:
        """Return a secret and its public key."""
        secret = self.random_secret(seed)
        return secret, self.public_key(secret)

    def sign(
        self,
        secret: Any,
        message: bytes | str,
        seed: Seed | None = None,
        *,
        compressed: bool = False,
        jobs: int = 1,
        batched: bool = True,
        progress: Progress = silent,
    ) -> bytes:
        """Return the signature that the key, the message and the seed determine.

        Without a seed, the system's randomness gives one.
        """
        batch, message = self._batch(jobs, batched, progress), read_message(message)
        key = encode(self.identification.read_secret(secret), self.parameters.secret_bytes)
        scalars, orders = zip(*self.transform.coins(key, message, or_random(seed)), strict=True)
        runs = self.identification.commit_all(key, scalars, batch)
        rounds = self.transform.prove(self.public_key(key), message, runs, orders)
        if compressed:
            rounds = self._compress(rounds, self._bases(rounds, batch), batch)
        return self._format.encode(rounds, compressed)

    def verify(
        self,
        public: bytes,
        message: bytes | str,
        signature: bytes,
        *,
        jobs: int = 1,
        batched: bool = True,
        progress: Progress = silent,
    ) -> bool:
        """Tell whether a signature in either form is valid; `require_valid` says why not."""
        public, message = read_bytes(public, "a public key"), read_message(message)
        batch = self._batch(jobs, batched, progress)
        try:
            rounds = self._plain_rounds(signature, batch)
            self._require_challenge(public, message, rounds)  # the cheap test first
            self._require_rounds(public, rounds, batch)
        except RefusedError:
            return False
        return True

    def require_valid(
        self,
        public: bytes,
        message: bytes | str,
        signature: bytes,
        *,
        jobs: int = 1,
        batched: bool = True,
        progress: Progress = silent,
    ) -> None:
        """Raise `InvalidSignatureError`, with the reason and any round at fault, unless `verify`.

        A public key that is not valid raises SIDH's refusal instead.
        """
        public, message = read_bytes(public, "a public key"), read_message(message)
        batch = self._batch(jobs, batched, progress)
        rounds = self._plain_rounds(signature, batch)
        self._require_rounds(public, rounds, batch)  # first, since the digest can name no round
        self._require_challenge(public, message, rounds)

    def compress(
        self, signature: bytes, *, jobs: int = 1, batched: bool = True, progress: Progress = silent
    ) -> bytes:
        """Return a signature in the compressed form. It needs no key, and does not verify."""
        batch = self._batch(jobs, batched, progress, total=0)
        rounds = self._plain_rounds(signature, batch)
        bases, ones = self._bases(rounds, batch), _ones(rounds)
        points = [(rounds[i].commitment.A1, x) for i, x in ones.items()]
        for i, fit in zip(ones, self._torsion.have_full_order(points, batch), strict=True):
            if not fit:
                raise InvalidSignatureError(WRONG_ORDER, i)
        compressed = self._compress(rounds, bases, batch)
        if self._decompress(compressed, bases, batch) != rounds:
            raise InvalidSignatureError("a curve E1 is not supersingular, so compression is lossy")
        return self._format.encode(compressed, True)

    def decompress(
        self, signature: bytes, *, jobs: int = 1, batched: bool = True, progress: Progress = silent
    ) -> bytes:
        """Return a signature in the plain form: the exact inverse of `compress`."""
        batch = self._batch(jobs, batched, progress, total=0)
        return self._format.encode(self._plain_rounds(signature, batch), False)

    def _batch(
        self, jobs: int, batched: bool, progress: Progress, total: int | None = None
    ) -> Batch:
        total = self.parameters.rounds if total is None else total
        p = self.parameters.p
        return Batch(p, self.backend, jobs=jobs, batched=batched, progress=progress, total=total)

    def _require_challenge(self, public: bytes, message: bytes, rounds: Sequence[Round]) -> None:
        if not self.transform.opens_as_challenged(public, message, rounds):
            raise InvalidSignatureError(
                "the digest picks other challenges than were answered: the message, the key, an "
                "order or a response's hash is not the one that was signed"
            )

    def _require_rounds(self, public: bytes, rounds: Sequence[Round], batch: Batch) -> None:
        transcripts = [Transcript(r.commitment, r.challenge, r.response) for r in rounds]
        for i, fault in enumerate(self.identification.faults(public, transcripts, batch)):
            if fault:
                raise InvalidSignatureError(fault, i)

    def _plain_rounds(self, signature: bytes, batch: Batch) -> list[Round]:
        rounds, compressed = self._format.decode(read_bytes(signature, "a signature"))
        if not compressed:
            return rounds
        for i, (a, b) in _ones(rounds).items():
            if a % 3 == 0 and b % 3 == 0:
                raise InvalidSignatureError(WRONG_ORDER, i)
            if not self._torsion.has_chosen_sign((a, b)):
                raise InvalidSignatureError("the coordinates of psi(S) have the wrong sign", i)
        return self._decompress(rounds, self._bases(rounds, batch), batch)

    def _bases(self, rounds: Sequence[Round], batch: Batch) -> list[TorsionBasis]:
        """Return the basis of E1[3^e3] for each round that opens challenge 1."""
        curves = {i: rounds[i].commitment.A1 for i in _ones(rounds)}
        bases = []
        for i, found in zip(curves, self._torsion.bases([*curves.values()], batch), strict=True):
            if found is None:
                raise InvalidSignatureError("E1 has no basis: it is singular or ordinary", i)
            bases.append(found.basis)
        return bases

    def _compress(
        self, rounds: Sequence[Round], bases: list[TorsionBasis], batch: Batch
    ) -> list[Round]:
        ones = _ones(rounds)
        found = self._torsion.coordinates(bases, [[x] for x in ones.values()], batch)
        return _with_responses(rounds, {i: pair for i, (pair,) in zip(ones, found, strict=True)})

    def _decompress(
        self, rounds: Sequence[Round], bases: list[TorsionBasis], batch: Batch
    ) -> list[Round]:
        ones = _ones(rounds)
        xs = self._torsion.points(bases, [*ones.values()], batch)
        return _with_responses(rounds, dict(zip(ones, xs, strict=True)))
