"""Moduli and operands that stress a kernel's carries."""

from isokat.base.randomness import Stream


def moduli(bits):
    """Odd moduli, 3 mod 4, that stress carries. Sums and products do not need them prime."""
    sparse = Stream("modulus", bits).below(2 ** (bits - bits // 2)) | 2 ** (bits - bits // 2 - 1)
    like_sqisign = [2**bits - 2 ** (bits - 3) - 1] if 256 < bits <= 704 else []
    return [2**bits - 5, 2 ** (bits - 1) + 3, max((sparse << bits // 2) - 1, 7) | 3, *like_sqisign]


def operands(p):
    stream, top = Stream("operands", p), p.bit_length() - 1
    plain = [0, 1, p - 1, p - 2, p // 2, 2**top - 1, 2**top, stream.below(p)]
    radices = [64 * (top // 64 + 1), 52 * ((top + 58) // 52)]
    return plain + [a * pow(2, -r, p) % p for r in radices for a in (p - 1, 2**top - 1)]


# Each limb count with a full and a nearly empty top limb, and each limit of the spare bits.
SIZES = sorted(
    {64 * n - spare for n in (*range(1, 18), 24, 25, 32, 33, 48, 64) for spare in (0, 1, 4, 60)}
    | {52 * n - spare for n in (2, 5, 7, 9, 10, 12, 13, 15, 20, 30, 40, 70) for spare in (5, 6)}
)
