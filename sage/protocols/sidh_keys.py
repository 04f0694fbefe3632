"""SIDH's keys as users give them and as bytes."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from isokat.base.errors import InputError, InvalidKeyError, brief
from isokat.base.integers import as_scalar
from isokat.fields.encoding import Pair, encode
from isokat.parameters.families.sidh import Basis, Side, SidhParameters
from isokat.protocols.inputs import read_bytes, read_element

_TEXT_OR_UNORDERED = (str, bytes, bytearray, memoryview, Mapping, Set)

Secret = tuple[int, ...]
"""A scalar n for each prime power l^e of the side, with 0 <= n < l^e."""


def read_secret(given: Any, side: Side) -> Secret:
    """Accept a list of scalars, or a lone scalar where the side has one prime."""
    if isinstance(given, _TEXT_OR_UNORDERED):
        raise InputError(f"a secret scalar must be an integer, not {brief(given)}")
    listed = hasattr(given, "__len__")
    scalars = list(given) if listed else [given]
    if len(scalars) != len(side.powers):
        form = ", ".join(f"n{ell}" for ell, _ in side.powers)
        raise InvalidKeyError(f"wrong length: this side's secret is [{form}], not {brief(given)}")
    pairs = zip(scalars, side.orders, strict=True)
    secret = tuple(as_scalar(n, "a secret scalar", order) for n, order in pairs)
    for n, (ell, e) in zip(secret, side.powers, strict=True):
        if not 0 <= n < ell**e:
            raise InvalidKeyError(f"secret out of range: n{ell} must lie in [0, {ell}^{e})")
    return secret


def encode_elements(values: Iterable[Pair], parameters: SidhParameters) -> bytes:
    """Write elements of F_p^2 little-endian, each real part first."""
    return b"".join(encode(value, parameters.field_bytes) for value in values)


def decode_public(given: Any, parameters: SidhParameters) -> Basis:
    """Return the three x-coordinates of bytes or of a triple, refusing a wrong length or range."""
    if isinstance(given, list | tuple) and len(given) == 3:
        return tuple(read_element(x, parameters.p, "an x of the public key") for x in given)
    size = parameters.field_bytes
    data = read_bytes(given, "the public key", 6 * size)
    parts = [int.from_bytes(data[k : k + size], "little") for k in range(0, len(data), size)]
    if max(parts) >= parameters.p:
        raise InvalidKeyError("unreduced coordinate: each must lie in [0, p)")
    return tuple(zip(parts[::2], parts[1::2], strict=True))
