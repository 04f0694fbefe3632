"""What users may pass as a coordinate, a secret or a public key on the x-line."""

from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, InvalidKeyError, LimitError, UnnamedRootError
from isokat.base.integers import as_scalar
from isokat.curves.montgomery_models import completed_square, models
from isokat.fields.encoding import Pair
from isokat.fields.quadratic import imaginary_unit
from isokat.parameters.families.xline import XLineParameters
from isokat.protocols.inputs import read_element

MAX_SUBSCALAR_BITS = 128

XLineSecret = bytes | int | Pair
"""A scalar m, as little-endian bytes or an integer, or the two scalars (a, b)."""


def read_x(value: Any, parameters: XLineParameters, i: Any, name: str = "x") -> Pair | None:
    """Return what `read_element` does, None for infinity, or the x of a Sage point of the curve."""
    if hasattr(value, "curve") and hasattr(value, "xy"):
        return _point_x(value, parameters, i, name)
    return None if value is None else read_element(value, parameters.p, name, i)


@_sage.without_primality_proofs()
def _point_x(P: Any, parameters: XLineParameters, i: Any, name: str) -> Pair | None:
    """Return the x on the set's own model of a point on any model of its curve.

    Where the root of -1 is not known, the curve tells it, unless it is isomorphic to its conjugate.
    """
    F, p = P.curve().base_ring(), parameters.p
    read_element(F.one(), p, name)
    found = [model for model in models(completed_square(P.curve())) if model.s.is_square()]

    def x_under(root: Any) -> list[Pair | None]:
        fitting = [(s, r) for A, s, r in found if read_element(A, p, name, root) == parameters.A]
        return [read_element((P[0] - r) / s, p, name, root) if P else None for s, r in fitting[:1]]

    try:
        xs = x_under(i)
    except UnnamedRootError:
        xs = x_under(imaginary_unit(F)) + x_under(-imaginary_unit(F))
        if len(set(xs)) > 1:
            raise
    if not xs:
        raise InputError(f"{name} is a point of another curve than that of {parameters.name}")
    return xs[0]


def read_subscalars(a: Any, b: Any, order: int | None) -> Pair:
    """Return two integers of either sign, refusing long ones. `order` is as in `as_scalar`."""
    a, b = as_scalar(a, "a", order), as_scalar(b, "b", order)
    if max(a.bit_length(), b.bit_length()) > MAX_SUBSCALAR_BITS:
        raise LimitError(f"a and b may have at most {MAX_SUBSCALAR_BITS} bits; decompose them")
    return a, b


def read_secret(secret: Any, length: int, order: int | None) -> int | Pair:
    """Return m or (a, b). `order` is as in `as_scalar`."""
    if isinstance(secret, bytes | bytearray):
        if len(secret) != length:
            raise InvalidKeyError(f"wrong length: the secret has {len(secret)} bytes, not {length}")
        return int.from_bytes(secret, "little")
    if isinstance(secret, tuple | list) and len(secret) == 2:
        return read_subscalars(secret[0], secret[1], order)
    return as_scalar(secret, "a secret that is neither bytes nor a pair (a, b)", order)


def read_public(
    public: Any, parameters: XLineParameters, length: int, i: Any = None
) -> Pair | None:
    """Return the x of a public key: `length` bytes, or anything that `read_x` takes."""
    if not isinstance(public, bytes | bytearray):
        if isinstance(public, str):
            raise InputError("the public key is text; pass bytes, as from bytes.fromhex")
        return read_x(public, parameters, i, "the public key")
    if len(public) != length:
        raise InvalidKeyError(f"wrong length: the public key has {len(public)} bytes, not {length}")
    real = int.from_bytes(public[: length // 2], "little")
    imaginary = int.from_bytes(public[length // 2 :], "little")
    if real >= parameters.p or imaginary >= parameters.p:
        raise InvalidKeyError("the public key is not reduced: each coordinate must lie in [0, p)")
    return real, imaginary
