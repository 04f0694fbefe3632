"""How a library may lay an element of F_p or F_p^2 out in memory."""

import struct
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from operator import lshift
from typing import NamedTuple

from isokat.fields.encoding import ByteOrder
from isokat.kat.field.recipe import Components

FILLER = b"\xa7"
"""What lies between and behind the parts, so that a function that reads it gives nonsense."""

_CODES = {4: "I", 8: "Q"}
_SPARE_WORDS = 4


class Limbs(NamedTuple):
    """`count` words of `size` bytes, each worth `width` bits; the top one takes what is left.

    Over F_p^2 the imaginary part starts `stride` bytes after the real one. With a `span`, the words
    share that many bits as evenly as they can, as in the radix 2^25.5.
    """

    size: int
    width: int
    count: int  # type: ignore[assignment]
    stride: int = 0
    order: ByteOrder = "little"
    span: int = 0

    def __str__(self) -> str:
        if self.size == 1:
            return f"{self.count} bytes, {self.order}-endian"
        within = "" if self.is_saturated else f" in {8 * self.size}"
        return f"{self.count} words of {self.radix_bits} bits{within}"

    @property
    def radix_bits(self) -> float:
        """The bits that a word is worth, on average."""
        return round(self.span / self.count, 2) if self.span else self.width

    @property
    def is_saturated(self) -> bool:
        """Whether every bit of a word is used."""
        return self.width == 8 * self.size

    @property
    def degree(self) -> int:
        """The number of parts."""
        return 2 if self.stride else 1

    @property
    def extent(self) -> int:
        """The bytes of a whole element."""
        return self.stride + self.size * self.count

    @property
    def base(self) -> "Limbs":
        """The same for one part."""
        return self._replace(stride=0)

    def quadratic(self) -> list["Limbs"]:
        """Return the ways to lay out two parts: next to each other, or with padding."""
        length = self.size * self.count
        strides = {length + -length % alignment for alignment in (1, 8, 16, 32, 64)}
        return [self._replace(stride=stride) for stride in sorted(strides | {length + self.size})]

    def words(self, x: int) -> list[int]:
        """Return the words of an integer, from the lowest up."""
        starts, masks = _places(self.count, self.span or self.width * self.count)
        return [x >> at & mask for at, mask in zip(starts, masks, strict=True)]

    def pack(self, parts: Components) -> bytes:
        """Return an element's bytes."""
        size, width, count, stride, order, _ = self
        if width == 8 * size:
            packed = [x.to_bytes(size * count, order) for x in parts]
        else:
            packed = [struct.pack(f"<{count}{_CODES[size]}", *self.words(x)) for x in parts]
        return packed[0].ljust(stride, FILLER) + packed[1] if stride else packed[0]

    def unpack(self, data: bytes, is_signed: bool = False) -> Components:
        """Return the integers that some bytes start with. Words with spare bits may have a sign."""
        size, width, count, stride, order, _ = self
        starts = (0, stride) if stride else (0,)
        if width == 8 * size:
            return tuple([int.from_bytes(data[at : at + size * count], order) for at in starts])
        code = f"<{count}{_CODES[size].lower() if is_signed else _CODES[size]}"
        places, _ = _places(count, self.span or width * count)
        parts = (struct.unpack_from(code, data, at) for at in starts)
        return tuple([sum(map(lshift, words, places)) for words in parts])


@cache
def _places(count: int, bits: int) -> tuple[list[int], list[int]]:
    """Return the bit at which each word starts, and its mask. The top word keeps all."""
    starts = [-(-k * bits // count) for k in range(count)]
    return starts, [*((1 << high - low) - 1 for low, high in pairwise(starts)), -1]


def usual_limbs(p: int) -> Limbs:
    """Return the fewest whole 64-bit words."""
    return Limbs(8, 64, -(-p.bit_length() // 64))


def all_limbs(p: int) -> Iterator[Limbs]:
    """Yield the layouts of an element of F_p that probing tries, the likeliest first."""
    bits = p.bit_length()
    for spare in range(_SPARE_WORDS + 1):
        yield from (Limbs(size, 8 * size, -(-bits // (8 * size)) + spare) for size in (8, 4))
    for size, widths in (8, range(63, 23, -1)), (4, range(31, 15, -1)):
        for width in (width for width in widths if width < bits):
            count = -(-bits // width)
            has_room = bits - width * (count - 2) < 8 * size and count > 2
            yield from (
                Limbs(size, width, n) for n in (count, count + 1, count - 1)[: 2 + has_room]
            )
    if ((1 << bits) - p) ** 2 < 2 << bits:  # 2^bits is small modulo p, so it may end the top word
        for size, count in product((8, 4), range(2, bits // 16)):
            if bits % count and 4 * size <= (width := -(-bits // count)) < 8 * size:
                yield Limbs(size, width, count, span=bits)
    for length in dict.fromkeys([-(-bits // 8), usual_limbs(p).extent]):
        yield from (Limbs(1, 8, length, 0, "little"), Limbs(1, 8, length, 0, "big"))
