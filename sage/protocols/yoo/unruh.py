"""Unruh's transform: from runs of the identification protocol to a signature's rounds.

Each round hashes both responses, in a random order. A hash of everything then picks, for each
round, the position that is opened.
"""

from collections.abc import Sequence
from typing import NamedTuple

from isokat.base.randomness import Seed, Stream
from isokat.fields.encoding import encode
from isokat.protocols.yoo.format import Round, YooFormat
from isokat.protocols.yoo.identification import Commitment, Identification, Response, Run

__all__ = ["Unruh", "positions"]

DOMAIN = "isokat yoo 1"


def shake(purpose: str, *fields: Seed, length: int) -> bytes:
    """Return SHAKE256 of the domain, the purpose and the fields, each after its length."""
    return Stream(DOMAIN, purpose, *fields).take(length)


def positions(digest: bytes, rounds: int) -> list[int]:
    """Return J_i for each round: the digest's bits, least significant first in each byte.

    >>> positions(bytes([0b101, 1]), 9)
    [1, 0, 1, 0, 0, 0, 0, 0, 1]
    """
    return [digest[i // 8] >> i % 8 & 1 for i in range(rounds)]


class Entry(NamedTuple):
    """What the digest binds of one round. `hashes[c]` is that of the response to challenge c."""

    commitment: Commitment
    order: int
    hashes: Sequence[bytes]


class Unruh:
    """The transform over one `Identification`."""

    def __init__(self, identification: Identification) -> None:
        self.identification = identification
        self.parameters = identification.parameters
        self.format = YooFormat(self.parameters)

    def coins(self, secret: bytes, message: bytes, seed: Seed) -> list[tuple[int, int]]:
        """Return each round's scalar r and order.

        They depend on the message and the number of rounds: a round that two signatures shared
        could be opened both ways, which gives away the secret.
        """
        rounds, size = self.parameters.rounds, self.format.response_bytes(0)
        nonce = shake("nonce", secret, message, seed, encode(rounds, 2), length=32)
        draws = (shake("round", nonce, encode(i, 2), length=size + 1) for i in range(rounds))
        return [
            (int.from_bytes(d[:-1], "little") % 2**self.parameters.e2, d[-1] & 1) for d in draws
        ]

    def response_hash(self, number: int, challenge: int, response: Response) -> bytes:
        """Return G of a round's response, which is in the plain form."""
        fields = encode(number, 2), bytes([challenge]), self.format.encode_response(response)
        return shake("response", *fields, length=self.parameters.hash_bytes)

    def digest(self, public: bytes, message: bytes, entries: Sequence[Entry]) -> bytes:
        """Return J = H(public key, message, every commitment, order and response hash)."""
        transcript = b"".join(
            self.format.encode_commitment(commitment) + bytes([order]) + h[order] + h[1 - order]
            for commitment, order, h in entries
        )
        return shake("challenge", public, message, transcript, length=(len(entries) + 7) // 8)

    def entries(self, runs: Sequence[Run], orders: Sequence[int]) -> list[Entry]:
        """Answer both challenges of every run, and hash the answers."""
        respond = self.identification.respond
        return [
            Entry(
                run.commitment, order, [self.response_hash(i, c, respond(run, c)) for c in (0, 1)]
            )
            for i, (run, order) in enumerate(zip(runs, orders, strict=True))
        ]

    def prove(
        self, public: bytes, message: bytes, runs: Sequence[Run], orders: Sequence[int]
    ) -> list[Round]:
        """Return the rounds of a signature, each opened where the digest says."""
        entries = self.entries(runs, orders)
        J = positions(self.digest(public, message, entries), len(entries))
        rounds = []
        for run, (commitment, order, hashes), position in zip(runs, entries, J, strict=True):
            challenge = order ^ position
            response = self.identification.respond(run, challenge)
            rounds.append(Round(commitment, order, challenge, hashes[1 - challenge], response))
        return rounds

    def opened_entries(self, rounds: Sequence[Round]) -> list[Entry]:
        """Hash the opened responses again."""
        entries = []
        for i, (commitment, order, challenge, unopened_hash, response) in enumerate(rounds):
            hashes = [unopened_hash, unopened_hash]
            hashes[challenge] = self.response_hash(i, challenge, response)
            entries.append(Entry(commitment, order, hashes))
        return entries

    def opens_as_challenged(self, public: bytes, message: bytes, rounds: Sequence[Round]) -> bool:
        """Tell whether the digest picks just the opened responses."""
        entries = self.opened_entries(rounds)
        opened = [round.order ^ round.challenge for round in rounds]
        return opened == positions(self.digest(public, message, entries), len(rounds))
