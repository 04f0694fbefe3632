"""A signature's bytes, in the plain and the compressed form: see docs/signatures.md."""

from collections.abc import Sequence
from typing import NamedTuple

from isokat.base.errors import RefusedError
from isokat.fields.encoding import Pair, byte_length, decode, encode
from isokat.parameters.families.yoo import YooParameters
from isokat.protocols.signatures import InvalidSignatureError
from isokat.protocols.yoo.identification import Commitment, Response

MAGIC = b"YOO"
VERSION = 1
PLAIN, COMPRESSED = b"P", b"C"
HEADER_BYTES = 7


class Round(NamedTuple):
    """One round of a signature. `order` is the challenge that stands first in it.

    The response to challenge 1 is x(psi(S)), or in the compressed form its coordinates (a, b).
    """

    commitment: Commitment
    order: int
    challenge: int
    unopened_hash: bytes
    response: Response


class YooFormat:
    """The encodings of one parameter set. Each value has one encoding, and decoding insists."""

    def __init__(self, parameters: YooParameters) -> None:
        self.parameters = parameters
        self._order_2, self._order_3 = 2**parameters.e2, 3**parameters.e3
        self._coordinate_bytes = byte_length(parameters.p)
        self._round_head_bytes = 1 + 4 * self._coordinate_bytes + parameters.hash_bytes

    def response_bytes(self, challenge: int, compressed: bool = False) -> int:
        """Return the length of a response."""
        if challenge == 0:
            return byte_length(self._order_2 - 1)
        return byte_length(self._order_3**2 - 1) if compressed else 2 * self._coordinate_bytes

    def signature_bytes(self, ones: int, compressed: bool = False) -> int:
        """Return the length of a signature in which so many rounds open challenge 1."""
        rounds = self.parameters.rounds
        responses = (rounds - ones) * self.response_bytes(0)
        responses += ones * self.response_bytes(1, compressed)
        return HEADER_BYTES + rounds * self._round_head_bytes + responses

    def encode_commitment(self, commitment: Commitment) -> bytes:
        """Return A1 and then j2."""
        return b"".join(encode(value, self._coordinate_bytes) for value in commitment)

    def encode_response(self, response: Response, compressed: bool = False) -> bytes:
        """Return the scalar r, the element x(psi(S)), or the integer a + 3^e3 b."""
        if isinstance(response, int):
            return encode(response, self.response_bytes(0))
        if compressed:
            a, b = response
            return encode(a + self._order_3 * b, self.response_bytes(1, compressed))
        return encode(response, self._coordinate_bytes)

    def encode(self, rounds: Sequence[Round], compressed: bool) -> bytes:
        """Return the signature with these rounds."""
        parts = [MAGIC, bytes([VERSION]), COMPRESSED if compressed else PLAIN]
        parts.append(encode(len(rounds), 2))
        for commitment, order, challenge, unopened_hash, response in rounds:
            parts += [bytes([challenge + 2 * order]), self.encode_commitment(commitment)]
            parts += [unopened_hash, self.encode_response(response, compressed)]
        return b"".join(parts)

    def decode(self, signature: bytes) -> tuple[list[Round], bool]:
        """Return the rounds, and whether they are compressed. Lengths and ranges are checked."""
        compressed = self._decode_header(signature[:HEADER_BYTES])
        rounds, start = [], HEADER_BYTES
        for number in range(self.parameters.rounds):
            challenge = signature[start] & 1 if start < len(signature) else 0
            end = start + self._round_head_bytes + self.response_bytes(challenge, compressed)
            if end > len(signature):
                raise InvalidSignatureError("the signature ends before this round does", number)
            try:
                rounds.append(self._decode_round(signature[start:end], compressed))
            except RefusedError as error:
                raise InvalidSignatureError(str(error), number) from None
            start = end
        if start < len(signature):
            raise InvalidSignatureError(f"{len(signature) - start} bytes follow the last round")
        return rounds, compressed

    def _decode_header(self, header: bytes) -> bool:
        if len(header) < HEADER_BYTES or not header.startswith(MAGIC):
            raise InvalidSignatureError("not a signature: it does not start with a whole header")
        version, form, rounds = header[3], header[4:5], int.from_bytes(header[5:], "little")
        if version != VERSION:
            raise InvalidSignatureError(f"the format's version is {version}, not {VERSION}")
        if form not in (PLAIN, COMPRESSED):
            raise InvalidSignatureError(f"the form is {form!r}, neither plain nor compressed")
        if rounds != self.parameters.rounds:
            raise InvalidSignatureError(f"it has {rounds} rounds, not {self.parameters.rounds}")
        return form == COMPRESSED

    def _decode_round(self, data: bytes, compressed: bool) -> Round:
        order, challenge = divmod(data[0], 2)
        if order > 1:
            raise RefusedError("the flags have a reserved bit set")
        size = 2 * self._coordinate_bytes
        A1, j2 = self._element(data[1:][:size], "A1"), self._element(data[1 + size :][:size], "j2")
        unopened_hash = data[1 + 2 * size : self._round_head_bytes]
        response = self.decode_response(challenge, data[self._round_head_bytes :], compressed)
        return Round(Commitment(A1, j2), order, challenge, unopened_hash, response)

    def decode_response(self, challenge: int, data: bytes, compressed: bool = False) -> Response:
        """Invert `encode_response`, refusing a wrong length and a value out of range."""
        if len(data) != (length := self.response_bytes(challenge, compressed)):
            raise RefusedError(f"the response has {len(data)} bytes, not {length}")
        if challenge == 1 and not compressed:
            return self._element(data, "x(psi(S))")
        number = int.from_bytes(data, "little")
        if challenge == 0:
            if number >= self._order_2:
                raise RefusedError("the scalar r is not below 2^e2")
            return number
        b, a = divmod(number, self._order_3)
        if b >= self._order_3:
            raise RefusedError("the coordinates of psi(S) are not below 3^e3")
        return a, b

    def _element(self, data: bytes, name: str) -> Pair:
        try:
            value = decode(data, self.parameters.p, degree=2)
        except RefusedError:
            raise RefusedError(f"{name} is not reduced modulo p") from None
        return (value, 0) if isinstance(value, int) else value
