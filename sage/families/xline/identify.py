"""x-line keys: a scalar in either byte order, and one element of F_p^2."""

from contextlib import suppress
from typing import Any

from isokat.base.errors import InputError, RefusedError
from isokat.kat.identification import Findings, Match
from isokat.kat.identification.elements import STANDARD, readings
from isokat.kat.identification.typed import TypedKey
from isokat.protocols.xline import XLineDH


def search(dh: XLineDH, secret: TypedKey, public: TypedKey) -> Findings:
    """Find the readings under which the secret's multiple of the base point is the public key."""
    scalars: dict[str, Any] = {"little-endian": secret, "big-endian": secret[::-1]}
    if isinstance(secret, tuple):
        if len(secret) > 2:
            raise InputError("in decimal, the secret key must be m, or a and b")
        scalars = {"decimal": secret if len(secret) == 2 else secret[0]}
    elif len(secret) != dh.key_length:
        raise InputError(f"the secret key has {len(secret)} bytes, and should have {dh.key_length}")
    keys, matches = readings(dh.parameters.p, 1, public), []
    for text, scalar in scalars.items():
        with suppress(RefusedError):
            ours = dh.public_key(scalar)
            for reading in (reading for reading, key in keys.items() if key == ours):
                is_ours = (text, reading) == ("little-endian", STANDARD)
                matches.append(Match(["isokat"] if is_ours else [], text, reading))
    return Findings(matches)
