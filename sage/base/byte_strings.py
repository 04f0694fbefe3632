"""Cutting bytes up, and changing one bit of them."""


def cut(data: bytes, size: int) -> list[bytes]:
    """Split bytes into pieces of one size."""
    return [data[start : start + size] for start in range(0, len(data), size)]


def integers(data: bytes, size: int) -> list[int]:
    """Read each piece as a little-endian integer."""
    return [int.from_bytes(piece, "little") for piece in cut(data, size)]


def flipped(data: bytes, bit: int) -> bytes:
    """Flip a bit, counted from the lowest of the first byte.

    >>> flipped(bytes(2), 9).hex()
    '0002'
    """
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")
