"""SQIsign's `.rsp` files. A record's seed starts NIST's generator, which gives the two roots."""

import json
from collections.abc import Iterator, Mapping, Sequence

from isokat.base.errors import RefusedError, outcome
from isokat.base.randomness import Stream
from isokat.families.sqisign.trace import first_suspect
from isokat.kat.compare import Difference
from isokat.kat.nist import Fields, Record, RspFormat, RspWriter
from isokat.kat.readers import Finding
from isokat.kat.table import Values
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.drbg import NistGenerator
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.sampling import ROOT_BYTES

_SEEDED = "pk, sk and sm all follow from the seed and msg"
_UNSEEDED = "no seed: sm is a valid signature and then msg, and sk is a secret of pk"
_SIZES: Mapping[str, str] = {"mlen": "msg", "smlen": "sm"}


def _lengths(parameters: SqisignParameters) -> dict[str, int]:
    return {"pk": parameters.public_bytes, "sk": format.secret_bytes(parameters)}


def _roots(seed: bytes) -> tuple[bytes, bytes]:
    generator = NistGenerator(seed)
    return generator.take(ROOT_BYTES), generator.take(ROOT_BYTES)


def _build(sqisign: SQIsign, seeds: Sequence[bytes], messages: Sequence[bytes]) -> list[Fields]:
    records: list[Fields] = []
    for (key_root, root), msg in zip(map(_roots, seeds), messages, strict=True):
        sk, pk = sqisign.keygen(key_root)
        records.append({"msg": msg, "pk": pk, "sk": sk, "sm": sqisign.sign(sk, msg, root) + msg})
    return records


def _hex(name: str, right: bytes, found: bytes) -> Iterator[Difference]:
    if right != found:
        yield Difference(name, right.hex().upper(), found.hex().upper())


def _inner_value(sqisign: SQIsign, given: Values, theirs: Values) -> Difference:
    shown, name, ours = first_suspect(sqisign, given, theirs)
    where = f"{'sign' if 'secret' in given else 'keygen'} with the root {given['seed'].hex()}"
    found = f"bytes which show that {shown} differs, in {where}"
    return Difference(f"the first inner value to compare, {name}", json.dumps(ours), found)


def _against_seed(sqisign: SQIsign, seed: bytes, fields: Fields) -> Iterator[Difference]:
    """The signature is compared under the right key, unless the record's is another."""
    (key_root, root), msg = _roots(seed), fields["msg"]
    sk, pk = sqisign.keygen(key_root)
    if (sk, pk) != (fields["sk"], fields["pk"]):
        yield from (*_hex("pk", pk, fields["pk"]), *_hex("sk", sk, fields["sk"]))
        theirs = {"secret": fields["sk"], "public": fields["pk"]}
        yield _inner_value(sqisign, {"seed": key_root}, theirs)
    if pk != fields["pk"]:
        return
    found, signature = (
        fields["sm"][: sqisign.parameters.signature_bytes],
        outcome(sqisign.sign, sk, msg, root),
    )
    if isinstance(signature, RefusedError):
        yield Difference("sm", f"none: {signature}", found.hex().upper())
    elif signature != found:
        yield from _hex("the start of sm", signature, found)
        given = {"secret": sk, "message": msg, "seed": root}
        yield _inner_value(sqisign, given, {"signature": found})


def _against_public_key(sqisign: SQIsign, sk: bytes) -> Iterator[Difference]:
    """Without a seed, the rest of a secret must still follow from its ideal."""
    try:
        I_sk = format.decode_secret(sqisign.parameters, sk).ideal
        key = sqisign.signer.key(I_sk, sqisign.signer.start.isogeny(I_sk, Stream().between))
    except RefusedError as error:
        yield Difference("sk", "a secret", str(error))
    else:
        yield from _hex("sk", format.pack_secret(sqisign.parameters, key), sk)


def _differences(sqisign: SQIsign, record: Record) -> Iterator[Difference]:
    fields, size = record.fields, sqisign.parameters.signature_bytes
    lengths = _lengths(sqisign.parameters) | {"sm": size + len(fields["msg"])}
    for key, length in lengths.items():
        if len(fields[key]) != length:
            yield Difference(key, f"{length} bytes", f"{len(fields[key])} bytes")
    for name, key in _SIZES.items():
        if record.stated_lengths.get(key, len(fields[key])) != len(fields[key]):
            yield Difference(name, str(len(fields[key])), str(record.stated_lengths[key]))
    yield from _hex("the start of sk", fields["pk"], fields["sk"][: len(fields["pk"])])
    yield from _hex("the end of sm", fields["msg"], fields["sm"][size:])
    try:
        sqisign.require_valid(fields["pk"], fields["msg"], fields["sm"][:size])
    except RefusedError as error:
        yield Difference("sm", "a valid signature of msg under pk", str(error))
    if record.seed is None:
        yield from _against_public_key(sqisign, fields["sk"])
    else:
        yield from _against_seed(sqisign, record.seed, fields)


def _judge(sqisign: SQIsign, records: Sequence[Record]) -> list[Finding]:
    return [
        Finding(x.name, _SEEDED if x.seed else _UNSEEDED, list(_differences(sqisign, x)))
        for x in records
    ]


def _older_version(parameters: SqisignParameters, lengths: Mapping[str, int]) -> str | None:
    return format.older_version(public=lengths["pk"], signature=lengths["sm"] - lengths["msg"])


_WRITER = RspWriter(
    lambda parameters: (
        f"PQCsignKAT_{format.secret_bytes(parameters)}_{parameters.official_name}.rsp"
    ),
    lambda parameters: parameters.official_name,
    "\n",
    _build,
    message_bytes=33,
    holds=lambda parameters: not parameters.name.endswith("toy"),  # on which signing may fail
)
FORMAT = RspFormat(("msg", "pk", "sk", "sm"), _lengths, _judge, _older_version, _WRITER, _SIZES)
