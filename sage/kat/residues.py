"""How programs store an element of F_p."""

from dataclasses import dataclass

from isokat.base.errors import InvalidCurveError, InvalidKeyError
from isokat.fields.encoding import ByteOrder


def word_length(p: int) -> int:
    """Return the bytes of a field element in whole 64-bit words."""
    return 8 * ((p.bit_length() + 63) // 64)


@dataclass(frozen=True)
class CurveFormat:
    """A in `length` bytes. If `scaled`, it is A R mod p, where R is 2^64 to the number of words."""

    p: int
    length: int
    scaled: bool
    order: ByteOrder = "little"

    def __str__(self) -> str:
        return f"{'Montgomery-scaled' if self.scaled else 'plain'}, {self.order}-endian"

    @property
    def shift(self) -> int:
        """The k for which A is stored times 2^k."""
        return 8 * word_length(self.p) if self.scaled else 0

    def encode(self, A: int) -> bytes:
        """Return the bytes of A. An A of p or more stays as far out of range."""
        stored = A - A % self.p + (A << self.shift) % self.p
        if not 0 <= stored < 256**self.length:
            raise InvalidCurveError(f"A does not fit in {self.length} bytes")
        return stored.to_bytes(self.length, self.order)

    def decode(self, data: bytes) -> int:
        """Invert `encode`, refusing a wrong length and a value of p or more."""
        if len(data) != self.length:
            raise InvalidKeyError(f"wrong key length: {len(data)} bytes, expected {self.length}")
        stored = int.from_bytes(data, self.order)
        if stored >= self.p:
            raise InvalidCurveError("unreduced coefficient: the encoded value is p or more")
        return stored * pow(2, -self.shift, self.p) % self.p
