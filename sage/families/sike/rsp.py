"""SIKE's `.rsp` files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from isokat.base.errors import RefusedError
from isokat.kat.compare import Difference
from isokat.kat.nist import Fields, Record, RspFormat, RspWriter
from isokat.kat.readers import Finding
from isokat.parameters.families.sike import SETS, SikeParameters
from isokat.protocols.sike import SIKE

FIELDS = ("pk", "sk", "ct", "ss")

_UNSEEDED = "no seed: pk belongs to sk, and ct decapsulates to ss"

# The bytes of pk, sk, ct and ss. The first round had another start curve and a shorter ss.
_FIRST_ROUND: Mapping[tuple[int, ...], str] = {
    (378, 434, 402, 16): "SIKEp503",
    (564, 644, 596, 24): "SIKEp751",
    (726, 826, 766, 32): "SIKEp964",
}


Forms = Callable[[SIKE, bytes, Fields], Mapping[str, Fields]]
"""Takes a seed and our record for it, and gives each right record by its description."""


def _title(parameters: SikeParameters) -> str:
    return parameters.name.replace("sike-", "SIKE") if parameters in SETS else parameters.name


def _build(sike: SIKE, seeds: Sequence[bytes]) -> list[Fields]:
    keys = sike.keygens(seeds)
    pairs = [(key.pk, sike.draw(seed)[2]) for key, seed in zip(keys, seeds, strict=True)]
    sent = sike.encapsulations(pairs)
    return [key._asdict() | each._asdict() for key, each in zip(keys, sent, strict=True)]


def judge(forms: Forms, sike: SIKE, records: Sequence[Record]) -> list[Finding]:
    """Compare each seeded record with the nearest of its right forms."""
    built = iter(_build(sike, [record.seed for record in records if record.seed is not None]))
    findings = []
    for name, seed, fields, *_ in records:
        if seed is None:
            findings.append(Finding(name, _UNSEEDED, list(_inconsistencies(sike, fields))))
            continue
        compared = {
            kind: [_wrong(key, right[key], fields) for key in FIELDS if right[key] != fields[key]]
            for kind, right in forms(sike, seed, next(built)).items()
        }
        kind, wrong = min(compared.items(), key=lambda item: len(item[1]))
        if len(wrong) == len(FIELDS) and not any(_inconsistencies(sike, fields)):
            expected = "the seed of this record, whose other fields agree with each other"
            wrong.insert(0, Difference("seed", expected, seed.hex().upper()))
        findings.append(Finding(name, kind, wrong))
    return findings


def _one_form(sike: SIKE, seed: bytes, ours: Fields) -> Mapping[str, Fields]:
    return {"pk, sk, ct and ss all follow from the seed": ours}


def _wrong(key: str, expected: bytes | str, fields: Fields) -> Difference:
    shown = expected if isinstance(expected, str) else expected.hex().upper()
    return Difference(key, shown, fields[key].hex().upper())


def _inconsistencies(sike: SIKE, fields: Fields) -> Iterator[Difference]:
    """Check a record by its secret key alone."""
    lengths = sike.parameters.lengths
    if misfits := [key for key in FIELDS if len(fields[key]) != lengths[key]]:
        yield from (_wrong(key, f"{lengths[key]} bytes", fields) for key in misfits)
        return
    try:
        pk = sike.public_key(fields["sk"])
    except RefusedError as error:
        yield _wrong("sk", f"a secret key ({error})", fields)
        return
    if not fields["sk"].startswith(pk, sike.parameters.message_bytes + sike.parameters.key_bytes):
        yield _wrong("sk", "a secret key that holds the public key of its scalar", fields)
        return
    if fields["pk"] != pk:
        yield _wrong("pk", pk, fields)
    ss = sike.decapsulate(fields["sk"], fields["ct"])
    if fields["ss"] != ss:
        rejected = ss == sike.rejection_secret(fields["sk"], fields["ct"])
        if rejected:
            yield _wrong("ct", "a ciphertext for this key, or ss to be its rejection value", fields)
        yield _wrong("ss", ss, fields)


def _older_version(parameters: SikeParameters, lengths: Mapping[str, int]) -> str | None:
    name = _FIRST_ROUND.get(tuple(lengths[key] for key in FIELDS))
    return name and f"{name} of NIST's first round"


WRITER = RspWriter(lambda sike: f"PQCkemKAT_{sike.lengths['sk']}.rsp", _title, "\r\n", _build)
FORMAT = RspFormat(
    FIELDS, lambda sike: sike.lengths, partial(judge, _one_form), _older_version, WRITER
)
