"""Compressed SIKE's `.rsp` files, in which each ciphertext may have either sign."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from isokat.families.sike import rsp as sike
from isokat.families.sike.rsp import FIELDS
from isokat.kat.compare import Difference
from isokat.kat.nist import Record
from isokat.kat.readers import Finding
from isokat.parameters.families.sike_compressed import SETS, SikeCompressedParameters
from isokat.protocols.sike import SIKE

OUR_SIGN = "pk, sk, ct and ss all follow from the seed, with the sign of our rule in ct"
OTHER_SIGN = "the same with the other sign in ct, which the format leaves open, and ss to match"


def _title(parameters: SikeCompressedParameters) -> str:
    name = parameters.name
    return name.replace("sike-", "SIKE").replace("-", "_") if parameters in SETS else name


def _judge_seeded(scheme: SIKE, record: Record, ours: Any) -> Finding:
    """Compare with whichever of the two right records is nearer."""
    m = scheme.draw(record.seed or b"")[2]
    twin = {**ours, **scheme.other_sign(ours["ct"], m)._asdict()}
    findings = [
        Finding(
            record.name,
            kind,
            [
                Difference(key, right[key].hex().upper(), record.fields[key].hex().upper())
                for key in FIELDS
                if right[key] != record.fields[key]
            ],
        )
        for kind, right in ((OUR_SIGN, ours), (OTHER_SIGN, twin))
    ]
    return min(findings, key=lambda finding: len(finding.differences))


def _judge(scheme: SIKE, records: Sequence[Record]) -> list[Finding]:
    seeds = [record.seed for record in records if record.seed is not None]
    built = iter(sike.build(scheme, seeds))
    findings = []
    for record in records:
        finding = None if record.seed is None else _judge_seeded(scheme, record, next(built))
        if finding is None or len(finding.differences) == len(FIELDS):
            [finding] = sike.FORMAT.judge(scheme, [record])  # it can blame the seed
        findings.append(finding)
    return findings


def _older_version(parameters: SikeCompressedParameters, lengths: Mapping[str, int]) -> str | None:
    """Before the third round, sk ended with pk, and ct had three coordinates."""
    short_sk = parameters.message_bytes + parameters.key_bytes + lengths["pk"]
    if lengths["sk"] == short_sk and 0 <= parameters.lengths["pk"] - lengths["pk"] <= 4:
        return f"{_title(parameters)} in the older format of NIST's second round"
    return None


_WRITER = replace(sike.WRITER, title=_title, newline="\n")
FORMAT = replace(sike.FORMAT, judge=_judge, older_version=_older_version, writer=_WRITER)
