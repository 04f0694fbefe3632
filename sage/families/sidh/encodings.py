"""The bytes of SIDH's and eSIDH's secrets. Public keys and shared secrets are bytes anyway."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from isokat.base.errors import InvalidKeyError
from isokat.kat.encoding import Encoding
from isokat.kat.table import Values
from isokat.parameters.families.sidh import SIDES, SidhParameters
from isokat.protocols.sidh.keys import read_secret


def signed(n: int, bits: int) -> int:
    """Read the low bits of n as two's complement.

    >>> signed(0b1_110, 3)
    -2
    """
    half = 1 << bits - 1
    return (n + half) % (2 * half) - half


@dataclass(frozen=True)
class ScalarFormat:
    """A scalar modulo `order`, in the low `bits` of `length` little-endian bytes.

    Higher bits are never read.
    """

    order: int
    bits: int
    length: int
    is_signed: bool = False

    def encode(self, n: int) -> bytes:
        """Return the bytes that act as n."""
        if self.is_signed and n >> self.bits - 1:
            n += 2**self.bits - self.order
        if n >> self.bits:
            raise InvalidKeyError(f"the format holds scalars of {self.bits} bits only")
        return n.to_bytes(self.length, "little")

    def decode(self, data: bytes) -> int:
        """Return the scalar in [0, order) that the bytes act as."""
        n = int.from_bytes(data, "little") % 2**self.bits
        return (signed(n, self.bits) if self.is_signed else n) % self.order


@dataclass(frozen=True)
class SidhEncoding(Encoding):
    """The formats of the scalars of side a and of side b. A secret is its scalars in a row."""

    parameters: SidhParameters
    sides: Sequence[Sequence[ScalarFormat]]

    ops = ("public_key", "shared_secret")
    key_fields = ("secret",)

    def _formats(self, side: str) -> Sequence[ScalarFormat]:
        self.parameters.side(side)  # refuses an unknown one
        return self.sides[SIDES.index(side)]

    def encode_input(self, given: Values) -> Values:
        secret = read_secret(given["secret"], self.parameters.side(given["side"]))
        pairs = zip(self._formats(given["side"]), secret, strict=True)
        return {**given, "secret": b"".join(form.encode(n) for form, n in pairs)}

    def decode_input(self, given: Values) -> Values:
        formats, data = self._formats(given["side"]), given["secret"]
        size = formats[0].length
        if len(data) != size * len(formats):
            expected = size * len(formats)
            raise InvalidKeyError(f"wrong key length: {len(data)} bytes, expected {expected}")
        scalars = [form.decode(data[k * size :][:size]) for k, form in enumerate(formats)]
        return {**given, "secret": scalars}


def masked(order: int, length: Callable[[int], int] = lambda bits: (bits + 7) // 8) -> ScalarFormat:
    """Return the format of SIKE's scalars, which have floor(log2(order)) bits."""
    bits = order.bit_length() - 1
    return ScalarFormat(order, bits, length(bits))


def encodings(parameters: SidhParameters) -> list[SidhEncoding]:
    """Return the formats of the NIST submission and of CIRCL."""
    orders = [parameters.side(side).order for side in SIDES]
    nist = [[masked(order)] for order in orders]
    circl = [[masked(order, lambda bits: bits // 8 + 1)] for order in orders]
    return [
        SidhEncoding("nist", "SIKE's submission to NIST", parameters, nist),
        SidhEncoding("circl", "Cloudflare's CIRCL", parameters, circl),
    ]
