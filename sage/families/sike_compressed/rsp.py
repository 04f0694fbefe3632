"""Compressed SIKE's `.rsp` files, in which each ciphertext may have either sign."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from isokat.families.sike import rsp as sike
from isokat.kat.nist import Fields
from isokat.parameters.families.sike_compressed import SETS, SikeCompressedParameters
from isokat.protocols.sike import SIKE

OUR_SIGN = "pk, sk, ct and ss all follow from the seed, with the sign of our rule in ct"
OTHER_SIGN = "the same with the other sign in ct, which the format leaves open, and ss to match"


def _title(parameters: SikeCompressedParameters) -> str:
    name = parameters.name
    return name.replace("sike-", "SIKE").replace("-", "_") if parameters in SETS else name


def _both_signs(scheme: SIKE, seed: bytes, ours: Fields) -> Mapping[str, Fields]:
    other = scheme.other_sign(ours["ct"], scheme.draw(seed)[2])
    return {OUR_SIGN: ours, OTHER_SIGN: {**ours, **other._asdict()}}


def _older_version(parameters: SikeCompressedParameters, lengths: Mapping[str, int]) -> str | None:
    """Before the third round, sk ended with pk, and ct had three coordinates."""
    short_sk = parameters.message_bytes + parameters.key_bytes + lengths["pk"]
    if lengths["sk"] == short_sk and 0 <= parameters.lengths["pk"] - lengths["pk"] <= 4:
        return f"{_title(parameters)} in the older format of NIST's second round"
    return None


_JUDGE = partial(sike.judge, _both_signs)
_WRITER = replace(sike.WRITER, title=_title, newline="\n")
FORMAT = replace(sike.FORMAT, judge=_JUDGE, older_version=_older_version, writer=_WRITER)
