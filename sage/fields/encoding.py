"""Field elements as plain values and as bytes. Nothing here needs Sage."""

from typing import Literal

from isokat.base.errors import InputError, InvalidKeyError, RefusedError
from isokat.fields.plain import PlainElement
from isokat.fields.ring import Element

Pair = tuple[int, int]
Value = int | Pair
"""An element of F_p as its least residue, or of F_p^2 as (real, imaginary)."""

ByteOrder = Literal["little", "big"]


def coordinates(a: Element) -> tuple[int, ...]:
    """Return the one or two coordinates of a value or of a Sage field element."""
    if isinstance(a, int | tuple):
        return a if isinstance(a, tuple) else (a,)
    if isinstance(a, PlainElement):
        return a.coordinates()
    F = a.parent()
    if F.degree() == 1:
        return (int(a),)
    if F.degree() != 2 or F.gen() ** 2 != -1:
        raise InputError("only elements of F_p, or of F_p(i) with i^2 = -1, have coordinates here")
    polynomial = a.polynomial()
    return int(polynomial[0]), int(polynomial[1])


def to_value(a: Element) -> Value:
    """Return a Sage field element as an integer or a pair."""
    real, *imaginary = coordinates(a)
    return (real, imaginary[0]) if imaginary else real


def require_reduced(value: Value, p: int, name: str) -> None:
    """Refuse a coordinate outside [0, p), which Sage would reduce silently."""
    if not all(0 <= c < p for c in coordinates(value)):
        raise RefusedError(f"{name} is not reduced: it must lie in [0, p)")


def byte_length(p: int) -> int:
    """Return the bytes that one element of F_p needs."""
    return (p.bit_length() + 7) // 8


def encode(a: Element, length: int, order: ByteOrder = "little") -> bytes:
    """Encode a value or a Sage element with `length` bytes a coordinate, real part first.

    >>> encode((1, 418), 2).hex()
    '0100a201'
    """
    return b"".join(c.to_bytes(length, order) for c in coordinates(a))


def decode(
    data: bytes, p: int, *, degree: int = 1, length: int | None = None, order: ByteOrder = "little"
) -> Value:
    """Invert `encode`, refusing a wrong length and an unreduced coordinate.

    >>> decode(bytes.fromhex("0100a201"), 419, degree=2)
    (1, 418)
    """
    length = length or byte_length(p)
    if len(data) != degree * length:
        raise InvalidKeyError(f"wrong length: {len(data)} bytes, expected {degree * length}")
    real = int.from_bytes(data[:length], order)
    value = real if degree == 1 else (real, int.from_bytes(data[length:], order))
    require_reduced(value, p, "the encoded field element")
    return value
