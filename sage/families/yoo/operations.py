"""The signature's operations, from the lowest layer up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from hashlib import sha256
from itertools import groupby
from typing import Any

from isokat.backends.batching import Batch
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import InputError, LimitError, RefusedError, brief, outcome
from isokat.families.yoo import trace
from isokat.fields.encoding import Pair, encode, require_reduced
from isokat.kat.operations import KEYGEN, SIGN, VERIFY, by_batch, by_method, byte_fields
from isokat.kat.table import Operation, Values
from isokat.kat.wire import (
    BOOLEAN,
    BYTES,
    INTEGER,
    PAIR,
    SMALL_INTEGER,
    TEXT,
    Codec,
    Json,
    list_of,
    nullable,
)
from isokat.protocols.sidh.compression import KeyCompression, require_found
from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.format import Round
from isokat.protocols.yoo.identification import WRONG_ORDER, Commitment, Transcript, read_challenge
from isokat.protocols.yoo.unruh import positions

MAX_STORED_BYTES = 4096
"""A longer signature is stored as its digest."""

MAX_BATCH = 4096

_DIGEST = "sha256:"


def _read_signature(value: Any, name: str) -> bytes:
    """Read a signature that is an output as its digest, so that both forms compare alike."""
    if isinstance(value, str) and value.startswith(_DIGEST):
        return bytes(BYTES.read(value.removeprefix(_DIGEST), name))
    return sha256(BYTES.read(value, name)).digest()


def _abridge(output: Json) -> Json:
    if len(output["signature"]) <= 2 * MAX_STORED_BYTES:
        return output
    return {"signature": _DIGEST + _read_signature(output["signature"], "signature").hex()}


_SIGNATURE = {
    "signature": Codec(
        _read_signature, bytes.hex, {"type": "string", "pattern": "^(sha256:)?([0-9a-f]{2})*$"}
    )
}


def batch_of(yoo: Yoo) -> Batch:
    """Return a batch on the scheme's backend."""
    return Batch(yoo.parameters.p, yoo.backend)


@lru_cache(maxsize=8)
def compression_of(yoo: Yoo) -> KeyCompression:
    """Return the compression of SIDH keys on the scheme's set and backend."""
    return KeyCompression(yoo.parameters, backend=yoo.backend)


def _batch_invert(yoo: Yoo, elements: list[Pair]) -> Values:
    if len(elements) > MAX_BATCH:
        raise LimitError(f"the limit is {MAX_BATCH} elements")
    for a in elements:
        require_reduced(a, yoo.parameters.p, "an element")
    [inverses] = batch_of(yoo).quotients([[((1, 0), a) for a in elements]])
    return {"inverses": inverses, "zeros": [k for k, a in enumerate(inverses) if a is None]}


def _find_basis(yoo: Yoo, A: Pair, side: str = "a") -> TorsionBasis:
    require_reduced(A, yoo.parameters.p, "A")
    return require_found(compression_of(yoo).torsion(side).bases([A], batch_of(yoo))[0]).basis


def _basis(yoo: Yoo, A: Pair, ell: int) -> Values:
    if ell not in (2, 3):
        raise InputError(f"ell must be 2 or 3, not {brief(ell)}")
    return {"basis": _find_basis(yoo, A, "a" if ell == 3 else "b")[1:]}


def _coordinates(yoo: Yoo, A: Pair, x: Pair) -> Values:
    torsion, batch, basis = yoo.identification.torsion, batch_of(yoo), _find_basis(yoo, A)
    require_reduced(x, yoo.parameters.p, "x")
    if not torsion.have_full_order([(A, x)], batch)[0]:
        raise RefusedError(WRONG_ORDER)
    [[(a, b)]] = torsion.coordinates([basis], [[x]], batch)
    return {"a": a, "b": b}


def _commit(yoo: Yoo, secret: bytes, r: int) -> Values:
    (A1, j2), _, psi_S = yoo.identification.commit(secret, r)
    return {"A1": A1, "j2": j2, "psi_S": psi_S}


def _require_round(
    yoo: Yoo, public: bytes, A1: Pair, j2: Pair, challenge: int, response: bytes
) -> None:
    decoded = yoo.transform.format.decode_response(read_challenge(challenge), response)
    transcript = Transcript(Commitment(A1, j2), challenge, decoded)
    if fault := yoo.identification.faults(public, [transcript], batch_of(yoo))[0]:
        raise RefusedError(fault)


def _check_round(yoo: Yoo, **inputs: Any) -> Values:
    return {"valid": outcome(partial(_require_round, yoo, **inputs)) is None}


def _transcript(yoo: Yoo, secret: bytes, message: bytes, seed: bytes, round: int) -> Values:
    if not 0 <= round < yoo.parameters.rounds:
        raise RefusedError(f"the round must lie in [0, {yoo.parameters.rounds})")
    key = encode(yoo.identification.read_secret(secret), yoo.parameters.secret_bytes)
    r, order = yoo.transform.coins(key, message, seed)[round]
    values = _commit(yoo, secret, r)
    hashes = [yoo.transform.response_hash(round, *pair) for pair in enumerate((r, values["psi_S"]))]
    return {"r": r, "order": order, **values, "hashes": hashes}


def _positions(yoo: Yoo, digest: bytes) -> Values:
    rounds = yoo.parameters.rounds
    if len(digest) != (length := (rounds + 7) // 8):
        raise RefusedError(f"wrong length: the digest has {len(digest)} bytes, expected {length}")
    return {"positions": positions(digest, rounds)}


class _Sparing(Yoo):
    """Tests equal rounds once, since many cases have one run in every round."""

    def _require_rounds(self, public: bytes, rounds: Sequence[Round], batch: Batch) -> None:
        distinct = {(each.commitment, each.challenge, each.response): each for each in rounds}
        super()._require_rounds(public, [*distinct.values()], batch)


@lru_cache(maxsize=8)
def _verifier(yoo: Yoo) -> Yoo:
    return _Sparing(yoo.parameters, backend=yoo.backend)


def _verify(yoo: Yoo, **given: bytes) -> Values:
    return VERIFY.function(_verifier(yoo), **given)


def _key_operation(name: str, given: str, result: str) -> Operation:
    """Return `compress_key` or `decompress_key`."""

    def convert(yoo: Yoo, inputs: Sequence[Values]) -> list[Values]:
        method = getattr(compression_of(yoo), f"{name}_all")
        runs = groupby(inputs, key=lambda each: each["side"])
        return [{result: k} for side, run in runs for k in method(side, [x[given] for x in run])]

    return by_batch(f"{name}_key", {"side": TEXT, given: BYTES}, {result: BYTES}, convert)


_COMMITMENT = {"A1": PAIR, "j2": PAIR}

OPERATIONS = (
    Operation(
        "batch_invert",
        {"elements": list_of(PAIR)},
        {"inverses": list_of(nullable(PAIR)), "zeros": list_of(SMALL_INTEGER)},
        _batch_invert,
    ),
    Operation("positions", {"digest": BYTES}, {"positions": list_of(SMALL_INTEGER)}, _positions),
    Operation("basis", {"A": PAIR, "ell": SMALL_INTEGER}, {"basis": list_of(PAIR)}, _basis),
    Operation("coordinates", {"A": PAIR, "x": PAIR}, {"a": INTEGER, "b": INTEGER}, _coordinates),
    _key_operation("compress", "public", "compressed"),
    _key_operation("decompress", "compressed", "public"),
    replace(KEYGEN, trace=trace.keygen_trace),
    Operation(
        "commit",
        {"secret": BYTES, "r": INTEGER},
        _COMMITMENT | {"psi_S": PAIR},
        _commit,
        trace=trace.commit_trace,
    ),
    Operation(
        "check_round",
        {"public": BYTES, **_COMMITMENT, "challenge": SMALL_INTEGER, "response": BYTES},
        {"valid": BOOLEAN},
        _check_round,
        explain=_require_round,
    ),
    Operation(
        "transcript",
        byte_fields("secret message seed") | {"round": SMALL_INTEGER},
        {
            "r": INTEGER,
            "order": SMALL_INTEGER,
            **_COMMITMENT,
            "psi_S": PAIR,
            "hashes": list_of(BYTES),
        },
        _transcript,
    ),
    replace(SIGN, outputs=_SIGNATURE, optional={"compressed": BOOLEAN}, abridge=_abridge),
    by_method("compress", {"signature": BYTES}, _SIGNATURE, abridge=_abridge),
    by_method("decompress", {"signature": BYTES}, _SIGNATURE, abridge=_abridge),
    replace(VERIFY, function=_verify, trace=trace.verify_trace),
)
