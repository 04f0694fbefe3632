"""The mistaken forms in which a residue or a shared secret gets written, in any family."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from isokat.fields.encoding import byte_length
from isokat.kat.crosscheck.diagnosis import Cause

_WORD_BITS = (64, 32, 16, 8, 52, 28, 29, 1)
# A program written for one size may keep that size's R for every set.
_FIXED_SHIFTS = (512, 256, 128, 1024, 2048)
_HASHES = ("sha256", "sha512", "sha384", "sha3_256", "sha3_512", "blake2b", "blake2s")


class Notation(NamedTuple):
    """A residue times 2^shift mod p, with the order of `reversed_length` bytes reversed."""

    p: int
    shift: int = 0
    reversed_length: int = 0

    def write(self, residue: int) -> int:
        """Return the integer that stands for a residue."""
        return self._reverse(residue * pow(2, self.shift, self.p) % self.p)

    def read(self, written: int) -> int | None:
        """Invert `write`, or return None for an integer that it never gives."""
        if written < 0 or (self.reversed_length and written >= 256**self.reversed_length):
            return None
        stored = self._reverse(written)
        return stored * pow(2, -self.shift, self.p) % self.p if stored < self.p else None

    def _reverse(self, n: int) -> int:
        length = self.reversed_length
        return int.from_bytes(n.to_bytes(length, "little"), "big") if length else n

    def causes(self, declared: "Notation", where: str) -> list[Cause]:
        """Say how this form of the values at `where` differs from the declared one."""
        causes = []
        if self.shift != declared.shift:
            found, due = (
                f"times 2^{k} mod p" if k else "plain" for k in (self.shift, declared.shift)
            )
            text = f"{where} are {found}, and should be {due}: check the Montgomery conversions."
            causes.append(Cause("montgomery-scaled", text))
        if self.reversed_length:
            text = f"{where} have their {self.reversed_length} bytes in the opposite order."
            causes.append(Cause("byte-reversed", text))
        return causes


def usual_lengths(p: int) -> list[int]:
    """Return the numbers of bytes in which programs keep a residue."""
    words = (bits // 8 * -(-p.bit_length() // bits) for bits in (64, 32))
    return list(dict.fromkeys((byte_length(p), *words, max(64, byte_length(p)))))


def other_forms(declared: Notation, lengths: Sequence[int]) -> list[Notation]:
    """Return the forms that get mixed up with the declared one, the likeliest first."""
    p = declared.p
    sizes = [bits * -(-p.bit_length() // bits) for bits in _WORD_BITS]
    sizes += [shift for shift in _FIXED_SHIFTS if shift >= p.bit_length()]
    shifts = [declared.shift, 0, *sizes, -sizes[0], 2 * sizes[0]]
    forms = (Notation(p, shift, length) for length in (0, *lengths) for shift in shifts)
    return [form for form in dict.fromkeys(forms) if form != declared]


def digests(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield the usual hashes of a shared secret, by name."""
    for shake in hashlib.shake_256, hashlib.shake_128:
        for length in dict.fromkeys((len(data), 32, 64, 16)):
            yield f"{shake().name} to {length} bytes", shake(data).digest(length)
    for name in _HASHES:
        yield name, hashlib.new(name, data).digest()


def hashed(name: str) -> Cause:
    """Return the cause for a shared secret that went through the named hash."""
    return Cause("hashed-secret", f"The result is hashed ({name}); the raw value is compared.")
