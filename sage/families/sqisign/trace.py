"""The intermediate values of a verification. Points are affine x, and elements are their bytes."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from isokat.backends.together import alone
from isokat.base.errors import RefusedError
from isokat.curves.theta.structure import normalised
from isokat.curves.xline import XPoint
from isokat.fields.encoding import encode
from isokat.kat.table import Trace
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.backend import ReadableVerifier
from isokat.protocols.sqisign.scheme import verify

_THETA_VECTORS = ("gluing_dual_null", "T1_glued", "T2_glued", "dual_nulls", "product_null")


def _written(value: Any, size: int, is_theta: bool) -> Any:
    if isinstance(value, XPoint):
        return encode(value.affine(), size).hex() if value.Z else None
    if isinstance(value, Mapping):
        return {str(key): _written(item, size, is_theta) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_written(item, size, False) for item in (normalised(value) if is_theta else value)]
    return encode(value, size).hex()


def verification(sqisign: SQIsign, public: bytes, message: bytes, signature: bytes) -> Trace:
    """Yield the decoded input, and each value of the readable code until a rule fails."""
    parameters, size = sqisign.parameters, sqisign.parameters.field_bytes
    claim = format.decode(parameters, public, signature)
    decoded = claim._asdict() | {"M": [*map(hex, claim.M)], "c": hex(claim.c)}
    decoded |= {name: encode(decoded[name], size).hex() for name in ("A_pk", "A_aux")}
    yield from decoded.items()
    values: dict[str, Any] = {}
    readable = ReadableVerifier(parameters, sqisign.backend, note=values.__setitem__)
    with suppress(RefusedError):
        verify(alone, readable, public, message, signature)
    e = parameters.response_bits
    for name, value in values.items():
        if name == "dual_nulls":
            value = {s: Delta for s, Delta in value.items() if s in (2, 3, e // 2, e - 1, e)}
        yield name, _written(value, size, name in _THETA_VECTORS)
