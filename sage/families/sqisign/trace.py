"""The intermediate values of signing and verifying. Points are affine x, and elements bytes."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from isokat.backends.together import alone
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import RefusedError
from isokat.curves.theta.structure import normalised
from isokat.curves.xline import XPoint
from isokat.deuring.ideals import Ideal
from isokat.deuring.quaternions import Quaternion
from isokat.fields.encoding import encode
from isokat.kat.table import Trace, Values
from isokat.kat.wire import Json
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.backend import ReadableVerifier
from isokat.protocols.sqisign.exposed import commitment_of, degree_of
from isokat.protocols.sqisign.scheme import verify

_THETA_VECTORS = ("gluing_dual_null", "T1_glued", "T2_glued", "dual_nulls", "product_null")
_COUNTS = ("bit", "coefficients", "mu", "hint", "hint_chl", "hint_aux")

# Other sound methods give other values under these names, so they come last in a trace.
_OF_A_NORM_EQUATION = ("J", "g", "omega", "k", "mu", "beta1", "beta2")
_OF_A_SMALL_IDEAL = ("v", "w", "draws", "coefficients", "element", "ideal", "bytes", "image")
_FREE = frozenset(
    [f"{part}.{name}" for part in ("key", "com", "aux") for name in _OF_A_NORM_EQUATION]
    + [f"{part}.{name}" for part in ("com", "chl", "aux") for name in _OF_A_SMALL_IDEAL]
    + ["response_basis", "alpha", "aux.z", "last_chain_com", "last_chain_aux"]
    + ["image_chl", "image_aux", "U", "V"]
)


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


def _as_json(sqisign: SQIsign, name: str, value: Any) -> Any:
    """Write a value of the signer. An image is that of twice (P0, Q0), which has no freedom."""
    short, size = name.rpartition(".")[2], sqisign.parameters.field_bytes
    if isinstance(value, TorsionBasis):
        if short == "image":
            value = sqisign.signer.start.scaled(value, sqisign.parameters.f - 1)
        return [encode(x, size).hex() for x in value]
    if name.startswith("A_"):
        return encode(value, size).hex()
    if isinstance(value, Ideal | Quaternion):
        value = (value.N, value.x, value.y) if isinstance(value, Ideal) else value.parts
    if isinstance(value, Sequence):
        return [_as_json(sqisign, name, item) for item in value]
    return value if short in _COUNTS or "draws" in short or "bytes" in short else hex(value)


def noted(function: Callable[..., object], sqisign: SQIsign, **given: Any) -> Trace:
    """Yield what a part of the signer notes, until any refusal."""
    values: dict[str, Any] = {}
    with suppress(RefusedError):
        function(sqisign, **given, note=values.__setitem__)
    names = sorted(values, key=_FREE.__contains__)
    return ((name, _as_json(sqisign, name, values[name])) for name in names)


def exposed(sqisign: SQIsign, given: Values, outputs: Values) -> Json:
    """Return the inner values that the outputs of anyone's `keygen` or `sign` show."""
    parameters, values = sqisign.parameters, dict[str, Any]()
    if "secret" in outputs and len(outputs["secret"]) == format.secret_bytes(parameters):
        key = format.unpack_secret(parameters, outputs["secret"])
        values = {"key.ideal": key.ideal, "key.hint": key.hint, "key.S": key.S}
    elif "signature" in outputs:
        with suppress(RefusedError):
            claim = format.unpack(
                parameters, given["secret"][: parameters.public_bytes], outputs["signature"]
            )
            values = {k: getattr(claim, k) for k in ("c", "A_aux", "hint_chl", "hint_aux", "M")}
            format.decode(parameters, *format.pack(parameters, claim))
            values["A_com"] = commitment_of(sqisign.verifier, claim)
            values["q"] = degree_of(sqisign.signer, claim)
    return {name: _as_json(sqisign, name, value) for name, value in values.items()}


class Suspect(NamedTuple):
    """The inner value `shown` differs. `name` is the first that may be the cause, and is `ours`."""

    shown: str
    name: str
    ours: Any

    def __str__(self) -> str:
        start = "" if self.name == self.shown else f", so compare from {self.name}"
        return f"its bytes show that {self.shown} differs{start}: ours is {json.dumps(self.ours)}"


def first_suspect(sqisign: SQIsign, given: Values, outputs: Values) -> Suspect:
    """Say where to start comparing, for outputs of `keygen` or `sign` that are not ours."""
    is_key, theirs = "secret" in outputs, exposed(sqisign, given, outputs)
    ours = dict(noted(SQIsign.keygen if is_key else SQIsign.sign, sqisign, **given))
    shown = next((name for name in ours if theirs.get(name, ours[name]) != ours[name]), "")
    if not is_key:
        # Another factor in step 2 keeps q, and a signature that is not valid shows no q at all.
        causes = {"A_com": "com.large", "c": "com.large", "q": "kernel"}
        causes["A_aux"] = "chl.large" if "q" in theirs else "kernel"
        name = causes.get(shown, shown or "com.large")
    elif outputs["public"][:-1].hex() == ours["key.image"][0]:
        name = "key.v" if shown == "key.ideal" else shown or "key.ideal"
    else:  # the curve depends on the large ideal's class alone
        is_our_ideal = theirs.get("key.ideal") == ours["key.ideal"]
        shown, name = ("key.image", "key.image") if is_our_ideal else ("key.large", "key.large")
    return Suspect(shown or name, name, ours.get(name))
