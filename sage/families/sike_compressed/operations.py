"""Compressed SIKE's operations. The layers below compression are in the SIKE sets."""

from dataclasses import replace
from functools import partial

from isokat.base.errors import InvalidKeyError
from isokat.families.sike.operations import DECAPSULATE, ENCAPSULATE, KEYGEN, why_rejected
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BYTES, TEXT
from isokat.protocols.sike.scheme import SIKE


def _compress(sike: SIKE, side: str, public: bytes) -> Values:
    key = sike.sidh.require_valid(side, public)
    form = sike.compression.pk_format if side == "a" else sike.compression.c0_format
    return {"compressed": form.compress([key])[0]}


def _require_valid_c0(sike: SIKE, c0: bytes) -> None:
    [key] = sike.compression.c0_format.decompress([c0])
    sike.sidh.require_valid("b", key)
    if sike.compression.c0_format.compress([key])[0][-2:] != c0[-2:]:
        raise InvalidKeyError("wrong basis: the last two bytes are not those that A gives")


OPERATIONS = (
    Operation("compress_key", {"side": TEXT, "public": BYTES}, {"compressed": BYTES}, _compress),
    KEYGEN,
    # Nothing determines the sign of a ciphertext's coordinates, so either is right.
    replace(ENCAPSULATE, other_form=lambda sike, m, ct, **_: sike.other_sign(ct, m)._asdict()),
    replace(DECAPSULATE, explain=partial(why_rejected, _require_valid_c0)),
)
