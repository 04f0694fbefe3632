"""Compressed SIKE keys, which have the one format of NIST's files."""

from isokat.base.errors import InputError, RefusedError
from isokat.kat.identification import Findings, Match
from isokat.kat.identification.typed import TypedKey
from isokat.protocols.sike import SIKE


def search(sike: SIKE, secret: TypedKey, public: TypedKey) -> Findings:
    """Recompute the public key from the secret key's scalar."""
    for name, key, length in ("secret", secret, "sk"), ("public", public, "pk"):
        if isinstance(key, tuple):
            raise InputError(f"the {name} key must be hex or bytes")
        if len(key) != (wanted := sike.parameters.lengths[length]):
            raise InputError(f"the {name} key has {len(key)} bytes, and should have {wanted}")
    try:
        is_pair = sike.public_key(secret) == public
    except RefusedError as error:
        return Findings([], [f"The secret key is not valid: {error}."])
    match = Match(["nist"], "s || scalar || pk || x(kernel), side a", "compressed")
    return Findings([match] if is_pair else [])
