"""SQIsign's `.rsp` files, which are read and never written."""

from collections.abc import Iterator, Mapping, Sequence

from isokat.base.errors import RefusedError
from isokat.kat.compare import Difference
from isokat.kat.nist import Record, RspFormat
from isokat.kat.readers import Finding
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.sqisign import SQIsign, format

_KIND = "sm is a valid signature and then msg, and sk has its length and begins with pk"
_NOTES = ("Not checked: that the keys and the signature follow from the seed, and the rest of sk.",)
_SIZES: Mapping[str, str] = {"mlen": "msg", "smlen": "sm"}
# The official secrets, by lambda.
_SECRET_BYTES: Mapping[int, int] = {128: 270, 192: 417, 256: 549}


def _lengths(parameters: SqisignParameters) -> dict[str, int]:
    secret = _SECRET_BYTES.get(parameters.challenge_bits)
    return {"pk": parameters.public_bytes} | ({"sk": secret} if secret else {})


def _differences(sqisign: SQIsign, record: Record) -> Iterator[Difference]:
    fields, size = record.fields, sqisign.parameters.signature_bytes
    lengths = _lengths(sqisign.parameters) | {"sm": size + len(fields["msg"])}
    for key, length in lengths.items():
        if len(fields[key]) != length:
            yield Difference(key, f"{length} bytes", f"{len(fields[key])} bytes")
    for name, key in _SIZES.items():
        if record.stated_lengths.get(key, len(fields[key])) != len(fields[key]):
            yield Difference(name, str(len(fields[key])), str(record.stated_lengths[key]))
    for name, right, found in (
        ("the start of sk", fields["pk"], fields["sk"][: len(fields["pk"])]),
        ("the end of sm", fields["msg"], fields["sm"][size:]),
    ):
        if right != found:
            yield Difference(name, right.hex().upper(), found.hex().upper())
    try:
        sqisign.require_valid(fields["pk"], fields["msg"], fields["sm"][:size])
    except RefusedError as error:
        yield Difference("sm", "a valid signature of msg under pk", str(error))


def _judge(sqisign: SQIsign, records: Sequence[Record]) -> list[Finding]:
    return [Finding(record.name, _KIND, list(_differences(sqisign, record))) for record in records]


def _older_version(parameters: SqisignParameters, lengths: Mapping[str, int]) -> str | None:
    return format.older_version(public=lengths["pk"], signature=lengths["sm"] - lengths["msg"])


FORMAT = RspFormat(
    ("msg", "pk", "sk", "sm"), _lengths, _judge, _older_version, None, _SIZES, _NOTES
)
