"""SQIsign's bytes, the rules on them, and the hash."""

from collections.abc import Sequence
from hashlib import shake_256
from types import MappingProxyType
from typing import NamedTuple

from isokat.base.byte_strings import integers
from isokat.base.errors import InvalidKeyError, accepts
from isokat.deuring.ideals import Ideal
from isokat.fields.encoding import Pair, encode
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.signatures import InvalidSignatureError

# The bytes of a public key, a signature and a secret key, in the api.h of each official release.
_SIZES = MappingProxyType(
    {
        ("3.0", "I"): (83, 200, 270),
        ("3.0", "III"): (129, 306, 417),
        ("3.0", "V"): (169, 406, 549),
        ("2.0", "I"): (65, 148, 353),
        ("2.0", "III"): (97, 224, 529),
        ("2.0", "V"): (129, 292, 701),
        ("1.0", "I"): (64, 177, 782),
        ("1.0", "III"): (96, 263, 1138),
        ("1.0", "V"): (128, 335, 1509),
    }
)


class Claim(NamedTuple):
    """A key and a signature, decoded."""

    A_pk: Pair
    hint_pk: int
    A_aux: Pair
    M: Sequence[int]
    c: int
    hint_aux: int
    hint_chl: int


class SigningKey(NamedTuple):
    """A secret, decoded: the public key as bytes and as values, I_sk, and the matrix S."""

    public: bytes
    A: Pair
    hint: int
    ideal: Ideal
    S: Sequence[int]


def older_version(
    *, public: int | None = None, signature: int | None = None, secret: int | None = None
) -> str | None:
    """Name the earlier version that has all the given sizes in bytes, unless 3.0 has them too.

    >>> older_version(public=65), older_version(public=129), older_version(public=129, secret=701)
    ('SQIsign 2.0 at level I', None, 'SQIsign 2.0 at level V')
    """
    given = public, signature, secret
    for (version, level), sizes in _SIZES.items():
        if all(size in (None, known) for size, known in zip(given, sizes, strict=True)):
            return None if version == "3.0" else f"SQIsign {version} at level {level}"
    return None


def version_remark(**sizes: int) -> str:
    """Return the end of a refusal, which names any `older_version`."""
    older = older_version(**sizes)
    return f"; that is the size in {older}, and only 3.0 is supported" if older else ""


def unpack(parameters: SqisignParameters, public: bytes, signature: bytes) -> Claim:
    """Cut a key and a signature of the right lengths into their values, which are not checked."""
    sizes = {"public": len(public), "signature": len(signature)}
    for name, part, length in (
        ("key", "public", parameters.public_bytes),
        ("signature", "signature", parameters.signature_bytes),
    ):
        if sizes[part] != length:
            remark = version_remark(**sizes) or version_remark(**{part: sizes[part]})
            raise InvalidSignatureError(
                f"R1: wrong length: the {name} has {sizes[part]} bytes, not {length}{remark}"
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


def secret_bytes(parameters: SqisignParameters) -> int:
    """Return the length of a secret key."""
    return parameters.public_bytes + 3 * parameters.field_bytes + parameters.challenge_bits // 2


def pack_secret(parameters: SqisignParameters, key: SigningKey) -> bytes:
    """Return the public key, then N, x and y of the ideal, and then the entries of S."""
    ideal = encode((key.ideal.N, key.ideal.x, key.ideal.y), parameters.field_bytes)
    return key.public + ideal + encode(tuple(key.S), parameters.challenge_bits // 8)


def unpack_secret(parameters: SqisignParameters, secret: bytes) -> SigningKey:
    """Invert `pack_secret`, for a secret of the right length. Nothing is checked."""
    size, public = parameters.field_bytes, secret[: parameters.public_bytes]
    (a, b), rest = integers(public[:-1], size), secret[len(public) :]
    N, x, y = integers(rest[: 3 * size], size)
    S = integers(rest[3 * size :], parameters.challenge_bits // 8)
    return SigningKey(public, (a, b), public[-1], Ideal(parameters.p, N, x, y), S)


def decode_secret(parameters: SqisignParameters, secret: bytes) -> SigningKey:
    """Return the values of a secret, each of which is checked, though not against the others."""
    if len(secret) != (length := secret_bytes(parameters)):
        remark = version_remark(secret=len(secret))
        raise InvalidKeyError(
            f"wrong length: the secret has {len(secret)} bytes, not {length}{remark}"
        )
    key = unpack_secret(parameters, secret)
    s0, s1, s2, s3 = key.S
    if not (key.ideal.is_canonical() and key.ideal.N % 2):
        raise InvalidKeyError("damaged secret: its N, x and y are no ideal of odd norm")
    if (s0 * s3 - s1 * s2) % 2 == 0:
        raise InvalidKeyError("damaged secret: its matrix has an even determinant")
    if not accepts(require_curve, parameters, key.A, "A_pk"):
        raise InvalidKeyError("damaged secret: its public key is singular or not reduced")
    return key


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
