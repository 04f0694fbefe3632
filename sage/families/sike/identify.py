"""SIKE keys: NIST's s || scalar || pk, the same without pk, or a bare scalar."""

from isokat.families.sidh import identify as sidh
from isokat.kat.identification import Findings
from isokat.kat.identification.typed import TypedKey
from isokat.protocols.sike import SIKE


def search(sike: SIKE, secret: TypedKey, public: TypedKey) -> Findings:
    """Search with the secret key's scalar. The copy of pk that it may hold proves nothing."""
    start = sike.parameters.message_bytes
    end = start + sike.parameters.key_bytes
    if isinstance(secret, tuple) or len(secret) not in (end, sike.parameters.lengths["sk"]):
        return sidh.search(sike.sidh, secret, public)
    matches, notes = sidh.search(sike.sidh, secret[start:end], public)
    layout, user = ("s || scalar", "circl") if len(secret) == end else ("s || scalar || pk", "nist")
    matches = [
        m._replace(encodings=[user] if user in m.encodings else [], secret=f"{layout}, {m.secret}")
        for m in matches
    ]
    if matches and isinstance(public, bytes) and secret[end:] not in (b"", public):
        notes = [*notes, "The copy of pk inside the secret key differs from this public key."]
    return Findings(matches, notes)
