"""Verify a CSIDH file in the format of Cloudflare's CIRCL."""

from collections.abc import Iterator, Mapping, Sequence
from typing import IO, NamedTuple

from isokat.base.errors import InputError, IsokatError, RefusedError, brief, unknown
from isokat.families.csidh.encodings import CsidhEncoding, encodings
from isokat.kat import jsonstream
from isokat.kat.census import Fingerprint
from isokat.kat.compare import Difference
from isokat.kat.readers import Finding, Reading
from isokat.kat.wire import BYTES
from isokat.parameters import ParameterSet, lookup
from isokat.parameters.families.csidh import CsidhParameters
from isokat.protocols.csidh import CSIDH

DESCRIPTION = "CIRCL's CSIDH vectors"

_TOTAL = 328

# What each status claims; every claim is checked.
_STATUSES: Mapping[str, str] = {
    "valid": "Pr1 gives Pk1, and Ss from Pk2",
    "invalid_shared_secret": "Pk1 and Pk2 are sound, and Ss is not the shared secret",
    "invalid_public_key1": "Pk1 is a valid curve that does not belong to Pr1",
    "invalid_public_key2": "Pr1 gives Pk1, and Pk2 must be refused",
    "valid_public_key2": "Pr1 gives Pk1, and Pk2 is a valid curve",
}
_EXCHANGES = ("valid", "invalid_shared_secret")
# An absent field would pass for the wrong one that these statuses claim.
_SUBJECTS: Mapping[str, str] = {"invalid_shared_secret": "Ss", "invalid_public_key2": "Pk2"}


class _CirclRecord(NamedTuple):
    name: str
    number: int | None
    status: str
    secret: list[int]
    Pk1: bytes
    Pk2: bytes
    Ss: bytes


def recognises(head: str) -> bool:
    """Look for the name of the list."""
    return head.lstrip().startswith("{") and '"Vectors"' in head


def read(text: IO[str], parameters: ParameterSet | None) -> Reading:
    """Read the file as csidh-512, the only set that CIRCL has, unless another is named."""
    csidh = lookup(parameters or "csidh-512", CsidhParameters)
    records = jsonstream.outline(text, "Vectors").get("Vectors")
    if not isinstance(records, range):
        raise InputError("the file has no list named Vectors")
    return Reading(csidh, len(records), _records(text, csidh), _judge, _identity, "Id", 0, _TOTAL)


def _identity(record: _CirclRecord) -> Fingerprint:
    """Leave out the fields of which the status claims nothing."""
    Pk2 = None if record.status == "invalid_public_key1" else record.Pk2
    Ss = record.Ss if record.status in _EXCHANGES else None
    return Fingerprint(
        record.number, {"content": (record.status, record.secret, record.Pk1, Pk2, Ss)}
    )


def _encoding(parameters: CsidhParameters) -> CsidhEncoding:
    return next(encoding for encoding in encodings(parameters) if encoding.name == "circl")


def _records(text: IO[str], parameters: CsidhParameters) -> Iterator[_CirclRecord]:
    secret = _encoding(parameters).secret
    for position, entry in enumerate(jsonstream.items(text, "Vectors")):
        if not isinstance(entry, dict):
            raise InputError(f"record {position} is not a JSON object")
        name = f"Id {brief(entry.get('Id', position))}"
        try:
            status = entry.get("status")
            if not isinstance(status, str) or status not in _STATUSES:
                raise unknown("status", status, _STATUSES)
            if status in _SUBJECTS and not entry.get(_SUBJECTS[status]):
                raise InputError(f"it lacks {_SUBJECTS[status]}, which its status is about")
            Pr1, *keys = (
                BYTES.read(entry.get(key, ""), key) for key in ("Pr1", "Pk1", "Pk2", "Ss")
            )
            number = entry.get("Id") if isinstance(entry.get("Id"), int) else None
            yield _CirclRecord(name, number, status, secret.decode(Pr1), *keys)
        except IsokatError as error:
            raise InputError(f"{name}: {error}") from None


def _judge(csidh: CSIDH, records: Sequence[_CirclRecord]) -> list[Finding]:
    curve = _encoding(csidh.parameters).curve
    publics = [curve.encode(int(A)) for A in csidh.public_keys(r.secret for r in records)]
    exchanges = [
        index
        for index, record in enumerate(records)
        if record.status in _EXCHANGES and not _fault(csidh, record.Pk2)
    ]
    curves = csidh.actions((curve.decode(records[i].Pk2), records[i].secret) for i in exchanges)
    shared = {index: curve.encode(A) for index, A in zip(exchanges, curves, strict=True)}
    return [
        Finding(
            f"{record.name} ({record.status})",
            f"{record.status}: {_STATUSES[record.status]}",
            list(_differences(csidh, record, publics[index], shared.get(index))),
        )
        for index, record in enumerate(records)
    ]


def _fault(csidh: CSIDH, public: bytes) -> str | None:
    """Return why the bytes are not a valid public key, if they are not."""
    try:
        csidh.require_valid(_encoding(csidh.parameters).curve.decode(public))
    except RefusedError as error:
        return str(error)
    return None


def _differences(
    csidh: CSIDH, record: _CirclRecord, public: bytes, shared: bytes | None
) -> Iterator[Difference]:
    if record.status == "invalid_public_key1":
        if record.Pk1 == public:
            yield Difference("Pk1", "a key that does not belong to Pr1", f"its own, {public.hex()}")
        elif fault := _fault(csidh, record.Pk1):
            yield Difference("Pk1", "a valid curve", f"{record.Pk1.hex()} ({fault})")
        return
    if record.Pk1 != public:
        yield Difference("Pk1", public.hex(), record.Pk1.hex() or "nothing")
    if shared is None:
        fault = _fault(csidh, record.Pk2)
        if record.status == "invalid_public_key2" and not fault:
            yield Difference("Pk2", "an invalid key", f"the valid key {record.Pk2.hex()}")
        elif record.status != "invalid_public_key2" and fault:
            yield Difference("Pk2", "a valid curve", f"{record.Pk2.hex()} ({fault})")
    elif record.status == "valid" and record.Ss != shared:
        yield Difference("Ss", shared.hex(), record.Ss.hex() or "nothing")
    elif record.status == "invalid_shared_secret" and record.Ss == shared:
        yield Difference("Ss", "a wrong shared secret", f"the right one, {shared.hex()}")
