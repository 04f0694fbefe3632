"""x-line keys: a scalar in either byte order, and one element of F_p^2."""

from contextlib import suppress
from typing import Any

from isokat.base.errors import InputError, RefusedError
from isokat.kat.identification import Findings, Match
from isokat.kat.identification.elements import STANDARD, readings


def search(dh: Any, secret: bytes, public: bytes) -> Findings:
    """Find the readings under which the secret's multiple of the base point is the public key."""
    if len(secret) != dh.key_length:
        raise InputError(f"the secret key has {len(secret)} bytes, and should have {dh.key_length}")
    keys, matches = readings(dh.parameters.p, 1, public), []
    for text, scalar in ("little-endian", secret), ("big-endian", secret[::-1]):
        with suppress(RefusedError):
            ours = dh.public_key(scalar)
            matches += [
                Match(["isokat"] if (scalar, reading) == (secret, STANDARD) else [], text, reading)
                for reading, key in keys.items()
                if key == ours
            ]
    return Findings(matches)
