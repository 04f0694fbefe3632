"""SQIsign's bytes, the rules on them, and the hash."""

from collections.abc import Sequence
from hashlib import shake_256

from isokat.backends.sqisign import Claim
from isokat.base.byte_strings import integers
from isokat.fields.encoding import Pair, encode
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.signatures import InvalidSignatureError


def unpack(parameters: SqisignParameters, public: bytes, signature: bytes) -> Claim:
    """Cut a key and a signature of the right lengths into their values, which are not checked."""
    for name, data, length in (
        ("key", public, parameters.public_bytes),
        ("signature", signature, parameters.signature_bytes),
    ):
        if len(data) != length:
            raise InvalidSignatureError(
                f"R1: wrong length: the {name} has {len(data)} bytes, not {length}"
            )
    size, entry = parameters.field_bytes, parameters.entry_bytes
    (a, b), (a_aux, b_aux) = (integers(data[: 2 * size], size) for data in (public, signature))
    M = integers(signature[2 * size :][: 4 * entry], entry)
    c = int.from_bytes(signature[2 * size + 4 * entry : -2], "little")
    return Claim((a, b), public[-1], (a_aux, b_aux), M, c, signature[-2], signature[-1])


def pack(parameters: SqisignParameters, claim: Claim) -> tuple[bytes, bytes]:
    """Invert `unpack`."""
    signature = (
        encode(claim.A_aux, parameters.field_bytes)
        + encode(tuple(claim.M), parameters.entry_bytes)
        + encode(claim.c, parameters.challenge_bits // 8)
        + bytes([claim.hint_aux, claim.hint_chl])
    )
    return pack_key(parameters, claim.A_pk, claim.hint_pk), signature


def pack_key(parameters: SqisignParameters, A: Pair, hint: int) -> bytes:
    """Return the bytes of a public key."""
    return encode(A, parameters.field_bytes) + bytes([hint])


def normalised_matrix(parameters: SqisignParameters, M: Sequence[int]) -> list[int]:
    """Return the smaller of M and -M, modulo 2^(e + 2)."""
    order = 4 << parameters.response_bits
    return min([m % order for m in M], [-m % order for m in M])


def require_curve(parameters: SqisignParameters, A: Pair, name: str) -> None:
    """Apply R2."""
    if not all(0 <= part < parameters.p for part in A):
        raise InvalidSignatureError(f"R2: {name} is not reduced modulo p")
    if A in ((2, 0), (parameters.p - 2, 0)):
        raise InvalidSignatureError(f"R2: {name} is a singular curve")


def decode(parameters: SqisignParameters, public: bytes, signature: bytes) -> Claim:
    """Return the values, after the rules R1 to R3."""
    claim = unpack(parameters, public, signature)
    require_curve(parameters, claim.A_pk, "A_pk")
    require_curve(parameters, claim.A_aux, "A_aux")
    if max(claim.M) >> parameters.response_bits + 2:
        raise InvalidSignatureError("R3: an entry of the matrix is 2^(e+2) or more")
    if normalised_matrix(parameters, claim.M) != claim.M:
        raise InvalidSignatureError("R3: the matrix has the wrong sign")
    return claim


def challenge(parameters: SqisignParameters, public: bytes, A_com: Pair, message: bytes) -> int:
    """Return c, from SHAKE256("SQI" || key || A_com || message)."""
    data = b"SQI" + public + encode(A_com, parameters.field_bytes) + message
    return int.from_bytes(shake_256(data).digest(parameters.challenge_bits // 8), "little")
