"""The byte formats of the CSIDH reference code, which CIRCL shares."""

from isokat.base.errors import InvalidCurveError, InvalidKeyError


def scaled_length(p: int) -> int:
    """Return the bytes of a field element in whole 64-bit words; R is 256 to that power."""
    return 8 * ((p.bit_length() + 63) // 64)


def encode_scaled(A: int, p: int) -> bytes:
    """Return A R mod p, little-endian."""
    length = scaled_length(p)
    return ((A << 8 * length) % p).to_bytes(length, "little")


def decode_scaled(data: bytes, p: int) -> int:
    """Invert `encode_scaled`, refusing a wrong length and a value of p or more."""
    length = scaled_length(p)
    if len(data) != length:
        raise InvalidKeyError(f"wrong key length: {len(data)} bytes, expected {length}")
    scaled = int.from_bytes(data, "little")
    if scaled >= p:
        raise InvalidCurveError("unreduced coefficient: the encoded value is p or more")
    return scaled * pow(2, -8 * length, p) % p


def decode_nibbles(data: bytes, primes: int) -> list[int]:
    """Return the exponents in 4-bit two's complement, high nibble first.

    >>> decode_nibbles(bytes.fromhex("1f80"), 3)
    [1, -1, -8]
    """
    if len(data) != (primes + 1) // 2:
        raise InvalidKeyError(f"wrong key length: {len(data)} bytes, expected {(primes + 1) // 2}")
    return [(int(digit, 16) ^ 8) - 8 for digit in data.hex()[:primes]]
