"""Field elements as plain values and as bytes. Nothing here needs Sage."""

from typing import Any, Literal

from isokat.base.errors import InputError, InvalidKeyError, RefusedError, UnnamedRootError, brief
from isokat.base.integers import characteristic
from isokat.fields.plain import PlainElement
from isokat.fields.ring import Element

Pair = tuple[int, int]
Value = int | Pair
"""An element of F_p as its least residue, or of F_p^2 as (real, imaginary)."""

ByteOrder = Literal["little", "big"]


def read_root(i: Any, p: int) -> Element | None:
    """Accept None, or a Sage element of a field of p^2 elements whose square is -1."""
    if i is not None and not (
        characteristic(i) == p and i.parent().cardinality() == p * p and i * i == -1 and i**p != i
    ):
        raise InputError(f"i must be a square root of -1 that generates F_p^2, not {brief(i)}")
    return i


def coordinates(a: Element, i: Element | None = None) -> tuple[int, ...]:
    """Return the one or two coordinates of a value or of a Sage field element.

    `i` is the root of -1 in its own field. In any other it is the generator, if that is a root.
    """
    if isinstance(a, int | tuple):
        return a if isinstance(a, tuple) else (a,)
    if isinstance(a, PlainElement):
        return a.coordinates()
    F = a.parent()
    if F.degree() == 1:
        return (int(a),)
    p = int(F.characteristic())
    if F.degree() != 2 or p % 4 != 3:
        raise InputError("only elements of F_p, or of F_p(i) with i^2 = -1, have coordinates here")
    low, high = _coefficients(a)
    if i is not None and _presentation(i.parent()) == _presentation(F):
        i_low, i_high = _coefficients(i)
        imaginary = high * pow(i_high, -1, p) % p
        return (low - imaginary * i_low) % p, imaginary
    if high and F.gen() ** 2 != -1:
        raise UnnamedRootError(
            f"the field of {F.variable_name()} has another modulus than x^2 + 1, and its two roots "
            "of -1 give different answers; name the one that you took for i with the keyword i, "
            "as in SIDH(name, i=root)",
            F,
        )
    return low, high


def _coefficients(a: Element) -> Pair:
    polynomial = a.polynomial()
    return int(polynomial[0]), int(polynomial[1])


def _presentation(F: Any) -> tuple[Any, ...]:
    """Return what the copies that Sage makes of a field have in common."""
    return F.order(), F.variable_name(), [*map(int, F.modulus())]


def to_value(a: Element, *, i: Element | None = None) -> Value:
    """Return a Sage field element as an integer or a pair.

    If the field's modulus is not x^2 + 1, an element outside F_p needs `i`, its root of -1.
    """
    real, *imaginary = coordinates(a, i if i is None else read_root(i, characteristic(a)))
    return (real, imaginary[0]) if imaginary else real


def require_reduced(value: Value, p: int, name: str) -> None:
    """Refuse a coordinate outside [0, p), which Sage would reduce silently."""
    if not all(0 <= c < p for c in coordinates(value)):
        raise RefusedError(f"{name} is not reduced: it must lie in [0, p)")


def byte_length(p: int) -> int:
    """Return the bytes that one element of F_p needs."""
    return (p.bit_length() + 7) // 8


def encode(
    a: Element, length: int, order: ByteOrder = "little", *, i: Element | None = None
) -> bytes:
    """Encode a value or a Sage element with `length` bytes a coordinate, real part first.

    `i` is as in `to_value`.

    >>> encode((1, 418), 2).hex()
    '0100a201'
    """
    return b"".join(
        c.to_bytes(length, order) for c in coordinates(a if i is None else to_value(a, i=i))
    )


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
