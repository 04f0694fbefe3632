"""SIDH's keys as users give them and as bytes."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from isokat import _sage
from isokat.base.byte_strings import integers
from isokat.base.errors import InputError, InvalidKeyError, brief
from isokat.base.integers import as_scalar
from isokat.curves.montgomery_models import completed_square, montgomery_model
from isokat.fields.encoding import Pair
from isokat.parameters.families.sidh import Basis, Side, SidhParameters
from isokat.protocols.inputs import read_bytes, read_element

_TEXT_OR_UNORDERED = (str, bytes, bytearray, memoryview, Mapping, Set)

Scalars = tuple[int, ...]
"""A scalar n for each prime power l^e of the side, with 0 <= n < l^e."""


def read_secret(given: Any, side: Side) -> Scalars:
    """Accept a list of scalars, or a lone scalar where the side has one prime."""
    orders = side.orders
    if type(given) is int and len(orders) == 1 and 0 <= given < orders[0]:
        return (given,)
    if isinstance(given, _TEXT_OR_UNORDERED):
        raise InputError(f"a secret scalar must be an integer, not {brief(given)}")
    listed = hasattr(given, "__len__")
    scalars = list(given) if listed else [given]
    if len(scalars) != len(side.powers):
        form = ", ".join(f"n{ell}" for ell, _ in side.powers)
        raise InvalidKeyError(f"wrong length: this side's secret is [{form}], not {brief(given)}")
    pairs = zip(scalars, orders, strict=True)
    secret = tuple(as_scalar(n, "a secret scalar", order) for n, order in pairs)
    for n, (ell, e) in zip(secret, side.powers, strict=True):
        if not 0 <= n < ell**e:
            raise InvalidKeyError(f"secret out of range: n{ell} must lie in [0, {ell}^{e})")
    return secret


def encode_elements(values: Iterable[Pair], parameters: SidhParameters) -> bytes:
    """Write elements of F_p^2 little-endian, each real part first."""
    size = parameters.field_bytes
    return b"".join([part.to_bytes(size, "little") for value in values for part in value])


@_sage.without_primality_proofs()
def _montgomery_xs(points: Sequence[Any], p: int) -> list[Any]:
    if len(points) not in (2, 3) or not all(hasattr(P, "curve") for P in points):
        raise InputError("as Sage points, a public key is (P, Q) or (P, Q, P - Q)")
    P, Q, *difference = points
    if any(R.curve() != P.curve() for R in points):
        raise InvalidKeyError("the points lie on different curves")
    read_element(P.curve().base_ring().one(), p, "the public key")
    triple = [P, Q, *(difference or [P - Q])]
    if not all(triple):
        raise InvalidKeyError("dependent points: P, Q or P - Q is at infinity")
    if (model := montgomery_model(completed_square(P.curve()))) is None:
        raise InvalidKeyError("the curve has no Montgomery model")
    if difference and difference[0] not in (P - Q, Q - P, P + Q, -P - Q):
        raise InvalidKeyError("the third point is not the difference of the first two")
    return [(R[0] - model.r) / model.s for R in triple]


def decode_public(given: Any, parameters: SidhParameters, i: Any = None) -> Basis:
    """Return the three x-coordinates of a key, refusing a wrong length or range.

    A key is bytes, three x, or the Sage points (P, Q) or (P, Q, P - Q) on any model of its curve.
    """
    if isinstance(given, list | tuple) and any(hasattr(P, "curve") for P in given):
        given = _montgomery_xs(given, parameters.p)
    if isinstance(given, list | tuple) and len(given) == 3:
        return tuple(read_element(x, parameters.p, "an x of the public key", i) for x in given)
    size = parameters.field_bytes
    data = read_bytes(given, "the public key", 6 * size)
    parts = integers(data, size)
    if max(parts) >= parameters.p:
        raise InvalidKeyError("unreduced coordinate: each must lie in [0, p)")
    return tuple(zip(parts[::2], parts[1::2], strict=True))
