"""What users may pass to any scheme as bytes, a list, or an element of F_p(i)."""

from collections.abc import Iterable
from typing import Any

from isokat.base.errors import InputError, InvalidKeyError, brief
from isokat.base.integers import as_integer
from isokat.fields.encoding import Pair, coordinates


def read_bytes(given: Any, name: str, length: int | None = None) -> bytes:
    """Accept bytes, of exactly that length if one is given."""
    if not isinstance(given, bytes | bytearray | memoryview):
        raise InputError(f"{name} must be bytes, not {brief(given)}")
    data = bytes(given)
    if length is not None and len(data) != length:
        raise InvalidKeyError(f"wrong length: {name} has {len(data)} bytes, expected {length}")
    return data


def read_list(given: Any, name: str) -> list[Any]:
    """Accept any iterable but text and bytes, which are one item rather than many."""
    if isinstance(given, str | bytes | bytearray) or not isinstance(given, Iterable):
        raise InputError(f"{name} must be a list, not {brief(given)}")
    return list(given)


def read_pairs(given: Any) -> list[tuple[Any, Any]]:
    """Accept a batch whose items are each a method's two arguments."""
    items = [read_list(item, "each pair") for item in read_list(given, "pairs")]
    if wrong := [item for item in items if len(item) != 2]:
        raise InputError(f"each pair must have two entries, not {len(wrong[0])}")
    return [(first, second) for first, second in items]


def read_triples(given: Any) -> list[list[Any]]:
    """Accept a batch of signatures to verify."""
    items = [read_list(item, "each triple") for item in read_list(given, "triples")]
    if any(len(item) != 3 for item in items):
        raise InputError("each triple must be a public key, a message and a signature")
    return items


def read_pair(given: Any, p: int, name: str, i: Any = None) -> Pair:
    """Accept (real, imaginary), an integer, or an element of F_p or F_p^2. Nothing is reduced.

    Outside F_p, an element of a field with another modulus than x^2 + 1 needs its root `i`.
    """
    if not isinstance(given, tuple | list):
        real, *imaginary = _coordinates(given, p, name, i)
        return real, sum(imaginary)
    parts = [c for part in given for c in _coordinates(part, p, name, i)]
    if len(given) != 2 or len(parts) != 2:
        raise InputError(f"{name} must be (real, imaginary), not {brief(given)}")
    return parts[0], parts[1]


def read_element(given: Any, p: int, name: str, i: Any = None) -> Pair:
    """Accept what `read_pair` does, if both coordinates lie in [0, p)."""
    real, imaginary = read_pair(given, p, name, i)
    if not (0 <= real < p and 0 <= imaginary < p):
        raise InvalidKeyError(f"unreduced coordinate: {name} is not reduced modulo p")
    return real, imaginary


def _coordinates(given: Any, p: int, name: str, i: Any) -> tuple[int, ...]:
    F: Any = given.parent() if hasattr(given, "is_square") else None
    if F is None or not F.characteristic():
        return (as_integer(given, name),)
    if F.order() == p:
        return (int(given),)
    if F.order() != p * p or F.characteristic() != p or not F.is_field():
        raise InputError(f"{name} lies in another field than the set's F_p^2")
    return coordinates(given, i)
